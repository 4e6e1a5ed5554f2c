"""People and journals by name. OpenAlex is asked first, but its keyless budget is small."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from recommender.errors import SourceError
from recommender.formats.replies.fields import distinct
from recommender.names import same_person
from recommender.profile.libraries import author_id
from recommender.sources import author, crossref, openalex, pubmed
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.text import fold, tidy

MOST_SHOWN = 8
_TITLES = 3
_SMALL_WORDS = ("and", "for", "in", "of", "on", "the", "de", "der", "fur", "und")


@dataclass(frozen=True, slots=True)
class Namesake:
    id: str
    """An ORCID iD, OpenAlex's id for an author, or an ISSN."""
    name: str
    details: tuple[str, ...]
    """Affiliations or the publisher, and the number of papers."""
    is_exact: bool
    titles: tuple[str, ...] = ()


Search = Callable[[Http, str], list[Namesake]]


def people(http: Http, name: str, place: str) -> list[Namesake]:
    """The people of this name whose affiliations hold `place`; the first few with titles."""
    found = [
        person
        for person in _either(http, name, _openalex_people, _orcid_people)
        if all(word in fold(" ".join(person.details)) for word in fold(place).split())
    ]
    http = http.within(http.seconds_left())
    return [_with_titles(http, person) for person in found[:MOST_SHOWN]] + found[MOST_SHOWN:]


def journals(http: Http, name: str) -> list[Namesake]:
    return _either(http, name, _openalex_journals, _crossref_journals)


def journal_called(http: Http, name: str) -> list[Namesake]:
    """The first journal that is known by this name, or else the only one that it abbreviates."""
    failure = None
    for search in (_openalex_journals, _pubmed_journals, _crossref_journals):
        try:
            found = search(http, name)
        except SourceError as error:
            failure = error
            continue
        fitting = [one for one in found if abbreviates(name, one.name)]
        if sure := [one for one in found if one.is_exact] or fitting * (len(fitting) == 1):
            return sure[:1]
    if failure:
        raise failure
    return []


def abbreviates(short: str, name: str) -> bool:
    """Whether `short` abbreviates `name` word by word. A single word is never shortened."""
    ours, theirs = (
        [w for w in fold(one).split() if w not in _SMALL_WORDS] for one in (short, name)
    )
    is_like = len(ours) == len(theirs) > 1 and all(map(str.startswith, theirs, ours))
    return is_like or ours == theirs != []


def _either(http: Http, name: str, *searches: Search) -> list[Namesake]:
    failures = []
    for search in searches:
        try:
            found = search(http, name)
        except SourceError as error:
            failures.append(str(error))
            continue
        if found:
            first = {one.id: one for one in reversed(found)}  # OpenAlex splits some people in two
            in_order = (first[key] for key in distinct(*(one.id for one in found)))
            return sorted(in_order, key=lambda one: not one.is_exact)
    if failures:
        raise SourceError(" ".join([f"The search for “{name}” is incomplete.", *failures]))
    return []


def _with_titles(http: Http, person: Namesake) -> Namesake:
    papers = []
    with suppress(SourceError):
        papers = openalex.by_author(http, person.id, "cited_by_count:desc", _TITLES)
    with suppress(SourceError):
        papers = papers or ([] if person.id[0] == "A" else author.from_orcid(http, person.id))
    return replace(person, titles=distinct(*(paper.title for paper in papers))[:_TITLES])


def _openalex_people(http: Http, name: str) -> list[Namesake]:
    def read(one: Any) -> Namesake:
        past = (entry["institution"] for entry in one.get("affiliations") or [])
        places = [*(one.get("last_known_institutions") or []), *past]
        details = _texts(f"{one['works_count']} works", *(p.get("display_name") for p in places))
        called = tidy(one["display_name"])
        key = author_id(one.get("orcid") or one["id"])
        return Namesake(key, called, details, same_person(name, called))

    wanted = "id,orcid,display_name,works_count,affiliations,last_known_institutions"
    reply = openalex.ask(http, "/authors", {"search": name, "per-page": 100, "select": wanted})
    return reply.read_json(lambda page: _each(page["results"], read))


def _orcid_people(http: Http, name: str) -> list[Namesake]:
    def read(one: Any) -> Namesake:
        called = " ".join(_texts(one.get("given-names"), one.get("family-names")))
        places = _texts(*one.get("institution-name") or [])
        return Namesake(author_id(one["orcid-id"]), called, places, same_person(name, called))

    query = {"q": f'given-and-family-names:"{name}"', "rows": 100}
    url = f"{http.settings.orcid_url}/expanded-search/"
    reply = http.get(url, Service.ORCID, query, author.JSON)
    return reply.read_json(lambda page: _each(page["expanded-result"] or [], read))


def _openalex_journals(http: Http, name: str) -> list[Namesake]:
    def read(one: Any) -> Namesake:
        others = one.get("alternate_titles") or []
        titles = _texts(one["display_name"], one.get("abbreviated_title"), *others)
        details = _texts(f"{one['works_count']} works", one.get("host_organization_name"))
        return Namesake(tidy(one["issn_l"]), titles[0], details, _is_among(name, titles))

    reply = openalex.ask(http, "/sources", {"search": name, "filter": "has_issn:true"})
    return reply.read_json(lambda page: _each(page["results"], read))


def _crossref_journals(http: Http, name: str) -> list[Namesake]:
    def read(one: Any) -> Namesake:
        title, details = tidy(one["title"]), _texts(one.get("publisher"))
        return Namesake(tidy(one["ISSN"][0]), title, details, _is_among(name, (title,)))

    # A short name such as "Cell" is in very many titles.
    reply = crossref.ask(http, "/journals", {"query": name, "rows": 200})
    return reply.read_json(lambda page: _each(page["message"]["items"], read))


def _pubmed_journals(http: Http, name: str) -> list[Namesake]:
    """The journal that PubMed knows by this abbreviation, with the ISSN of one article."""
    hits = pubmed.search(http, f'"{fold(name)}"[ta]', 1)[1]
    papers = pubmed.articles(http, [hits.papers[0].id]).papers if hits.papers else []
    is_exact = not hits.warnings  # else it has searched for the single words
    return [Namesake(one.issn, one.venue, (), is_exact) for one in papers if one.issn]


def _each(records: list[Any], read: Callable[[Any], Namesake]) -> list[Namesake]:
    """The records as read, without those that lack a valid id or name."""
    found = []
    for record in records:
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            found.append(read(record))
    return [one for one in found if one.id]


def _texts(*values: str | None) -> tuple[str, ...]:
    return distinct(*(tidy(value or "") for value in values))


def _is_among(name: str, titles: tuple[str, ...]) -> bool:
    plain = [fold(text.replace("&", " and ")).removeprefix("the ") for text in (name, *titles)]
    return plain[0] in plain[1:]
