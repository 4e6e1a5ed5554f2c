"""Items as Zotero's web and local APIs give them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from recommender import identifiers
from recommender.errors import FormatError
from recommender.formats.boilerplate import without_notices
from recommender.formats.entry import kind_of, own_identifiers, why_no_paper
from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.paper import Paper
from recommender.text import tidy

ATTACHED = ("note", "attachment", "annotation")
_VENUES = ("publicationTitle", "proceedingsTitle", "conferenceName", "bookTitle", "repository")


def matches(document: Any) -> bool:
    first = _items(document)[0]
    return "key" in first and bool({"itemType", "parentCollection"} & _data(first).keys())


def read(document: Any) -> Reading:
    items = _items(document)
    if items and all(isinstance(i, dict) and "parentCollection" in _data(i) for i in items):
        raise FormatError(
            "This is Zotero's list of collections, which holds no papers. "
            "Save a collection's items instead, or name it with `zotero:` in the profile."
        )
    return fields.collect_json(items, _paper, "Zotero API reply")


def papers_among(items: Iterable[Any]) -> Iterator[Paper]:
    for item in items:
        with suppress(fields.NoPaper):
            yield _paper(item)


def _items(document: Any) -> list[Any]:
    return document if isinstance(document, list) else [document]


def _data(item: Any) -> Any:
    return item.get("data", item)


def _paper(item: Any) -> Paper:
    data = _data(item)
    if data["itemType"] in ATTACHED:
        raise fields.NoPaper(f"is no paper (its type is {data['itemType']})")
    if data.get("deleted"):
        raise fields.NoPaper("is in the trash")
    names = _identifiers(data)
    titles = (data.get(key) for key in ("title", "caseName", "nameOfAct", "subject"))
    venue = tidy(next(filter(None, map(data.get, _VENUES)), ""))
    paper = Paper(
        title=fields.text(next(filter(None, titles), "")),
        abstract=without_notices(fields.text(data.get("abstractNote"))),
        authors=_authors(data.get("creators") or []),
        url=fields.web_link(data.get("url")) or fields.page_of(names),
        identifiers=names,
        venue=venue,
        issn=fields.string(data.get("ISSN")).partition(",")[0].strip(),
        year=fields.year(data.get("date")),
        entry_key=item["key"],
        added=fields.day(data.get("dateAdded")),
        kind=kind_of([data["itemType"]], venue, names),
        tags=fields.distinct(*(tidy(tag["tag"]) for tag in data.get("tags") or [])),
    )
    if reason := why_no_paper(paper):
        raise fields.NoPaper(f"(“{paper.title[:60]}”) is no paper: {reason}")
    return paper


def _identifiers(data: Any) -> tuple[str, ...]:
    """The first of each scheme, the most trusted field first."""
    places = (fields.string(data.get(key)) for key in ("archiveID", "url", "publicationTitle"))
    found = fields.distinct(
        fields.named("doi", data.get("DOI")),
        fields.named("pmid", data.get("PMID")),
        *(name for place in places for name in identifiers.find(place)),
        *own_identifiers(fields.string(data.get("extra"))),
    )
    return fields.one_of_each_scheme(found)


def _authors(creators: list[Any]) -> tuple[str, ...]:
    authors = [person for person in creators if person.get("creatorType") == "author"]
    names = (
        " ".join(fields.string(person.get(part)) for part in ("firstName", "lastName", "name"))
        for person in authors or creators
    )
    return tuple(filter(None, map(tidy, names)))
