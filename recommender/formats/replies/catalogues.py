"""The catalogues' JSON: Crossref, OpenAlex, Europe PMC, Semantic Scholar and OpenReview."""

import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from recommender import identifiers
from recommender.formats.boilerplate import without_notices
from recommender.formats.entry import kind_of
from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.names import first_last
from recommender.notices import NOTICE
from recommender.paper import Paper
from recommender.text import clean, from_html, tidy

_OPENING_TITLE = re.compile(r"^\s*<(jats:|)title\b[^<>]*>.*?</\1title>", re.DOTALL)
_CONTAINERS = ("journal", "journal-issue", "journal-volume", "component", "peer-review")
RETRACTIONS = {"retraction", "withdrawal", "removal"}
CORRECTIONS = {"correction", "erratum", "corrigendum", "addendum", "partial_retraction"}
_NOTICES = {*RETRACTIONS, *CORRECTIONS, "expression_of_concern"}


def is_crossref(document: Any) -> bool:
    return isinstance(document, dict) and {"message-type", "message"} <= document.keys()


def read_crossref(document: Any) -> Reading:
    message = document["message"]
    if document.get("status", "ok") != "ok":
        said = message[0].get("message") if isinstance(message, list) and message else message
        raise fields.service_error("Crossref", said)
    works = message.get("items", [message])
    return fields.collect_json(works, _crossref_paper, "Crossref reply")


def _crossref_paper(work: Any) -> Paper:
    if work.get("type") in _CONTAINERS or "DOI" not in work:
        raise fields.NoPaper(f"is no paper (its type is {work.get('type', 'not given')})")
    published = _related(work, "is-preprint-of")
    own = fields.named("doi", work["DOI"])
    names = fields.distinct(own, _related(work, "has-preprint"), published)
    parts = (fields.text(work.get(part)) for part in ("title", "subtitle"))
    # The opening heading is "Abstract", or the title once more.
    abstract = _OPENING_TITLE.sub("", fields.string(work.get("abstract")))
    server = _preprint_server(work)
    issued = fields.at(work, "issued", "date-parts") or [[]]
    # A paper that was corrected in place is an update to itself.
    updates = (u for u in work.get("update-to") or [] if fields.named("doi", u.get("DOI")) != own)
    is_notice = any(update.get("type") in _NOTICES for update in updates)
    return Paper(
        title=": ".join(fields.distinct(*parts)),
        abstract=without_notices(from_html(abstract)),
        authors=tuple(filter(None, map(_name, work.get("author") or []))),
        url=fields.page_of(names),
        identifiers=names,
        venue=fields.text(work.get("container-title")) or server,
        categories=fields.distinct(server and fields.string(work.get("group-title")).lower()),
        issn=fields.string(work.get("ISSN")),
        year=fields.year(issued[0]),
        published_as=published or "",
        withdrawn=any(one.get("type") in RETRACTIONS for one in work.get("updated-by") or []),
        references=fields.reference_list(map(_reference, work.get("reference") or [])),
        # Unlike the date of publication, this one is never in the future.
        date=fields.day(fields.at(work, "created", "date-time")),
        kind=NOTICE if is_notice else kind_of([fields.string(work.get("type"))], "", names),
    )


def _reference(entry: Any) -> str:
    parts = map(entry.get, ("author", "article-title", "volume-title", "unstructured"))
    return fields.named("doi", entry.get("DOI")) or tidy(". ".join(filter(None, parts)))


def _preprint_server(work: Any) -> str:
    """bioRxiv or medRxiv, which Crossref has as a preprint's institution."""
    named = work.get("institution") if work.get("type") == "posted-content" else None
    names = (one.get("name") for one in (named if isinstance(named, list) else [named]) if one)
    return next((name for name in names if name in ("bioRxiv", "medRxiv")), "")


def _name(person: Any) -> str:
    parts = (fields.string(person.get(part)) for part in ("given", "family", "suffix", "name"))
    return tidy(" ".join(parts))


def _related(work: Any, relation: str) -> str | None:
    others = fields.at(work, "relation", relation) or []
    papers = (other for other in others if other.get("id-type") in ("doi", "arxiv"))
    names = (fields.named(other["id-type"], other.get("id")) for other in papers)
    return next(filter(None, names), None)


def is_openalex(document: Any) -> bool:
    if isinstance(document, list):
        return bool(document) and _is_work(document[0])
    is_list = isinstance(document, dict) and {"meta", "results"} <= document.keys()
    if is_list and "db_response_time_ms" in document["meta"]:
        return True
    return _is_work(document["results"][0] if is_list else document)


def read_openalex(document: Any) -> Reading:
    works = document if isinstance(document, list) else document.get("results", [document])
    return fields.collect_json(works, _openalex_paper, "OpenAlex reply")


def _is_work(work: Any) -> bool:
    if not isinstance(work, dict):
        return False
    return bool({"abstract_inverted_index", "authorships"} & work.keys()) or (
        fields.string(work.get("id")).startswith("https://openalex.org/W")
        and "abstract" not in work
    )


def _openalex_paper(work: Any) -> Paper:
    if re.match(r"https://openalex\.org/[^W]", fields.string(work.get("id"))):
        raise fields.NoPaper("is an author, a journal or the like, and no work")
    pmid = fields.at(work, "ids", "pmid")
    names = fields.distinct(fields.named("doi", work.get("doi")), fields.named("pmid", pmid))
    location = work.get("primary_location") or {}
    journal = location.get("source") or {}
    people = (
        fields.at(entry, "author", "display_name") or entry.get("raw_author_name") or ""
        for entry in work.get("authorships") or []
    )
    return Paper(
        title=fields.text(work.get("title") or work.get("display_name")),
        abstract=without_notices(from_html(_abstract(work))),
        authors=tuple(filter(None, map(first_last, people))),
        url=fields.page_of(names)
        or fields.web_link(location.get("landing_page_url") or work.get("id")),
        identifiers=names,
        venue=fields.text(journal.get("display_name")),
        issn=fields.string(journal.get("issn_l")),
        year=fields.year(work.get("publication_year")),
        withdrawn=work.get("is_retracted") is True,
        date=fields.day(work.get("publication_date")),
        kind=NOTICE
        if work.get("type") in ("erratum", "retraction", "paratext")
        else kind_of([fields.string(work.get("type"))], "", names),
    )


def _abstract(work: Any) -> str:
    index = work.get("abstract_inverted_index") or {}
    placed = sorted((place, word) for word, places in index.items() for place in places)
    return " ".join(word for _, word in placed) or fields.string(work.get("abstract"))


def is_europepmc(document: Any) -> bool:
    return isinstance(document, dict) and bool({"resultList", "errMsg"} & document.keys())


def read_europepmc(document: Any) -> Reading:
    if "errMsg" in document:
        raise fields.service_error("Europe PMC", document["errMsg"])
    results = document["resultList"]["result"]
    return fields.collect_json(results, _europepmc_paper, "Europe PMC reply")


def _europepmc_paper(result: Any) -> Paper:
    source, key = result.get("source"), result.get("id")
    pmid = result.get("pmid") or (key if source == "MED" else None)
    names = fields.distinct(fields.named("doi", result.get("doi")), fields.named("pmid", pmid))
    journal = fields.at(result, "journalInfo", "journal") or {}
    people = fields.string(result.get("authorString")).removesuffix(".").split(",")
    issn = fields.string(result.get("journalIssn") or journal.get("issn"))
    return Paper(
        # Markup in a title arrives escaped.
        title=from_html(fields.text(result.get("title"))),
        abstract=without_notices(fields.text(result.get("abstractText"))),
        authors=tuple(filter(None, map(first_last, people))),
        url=fields.page_of(names) or f"https://europepmc.org/article/{source}/{key}",
        identifiers=names,
        venue=fields.text(result.get("journalTitle") or journal.get("title")),
        issn=issn.partition(";")[0].upper(),
        year=fields.year(result.get("pubYear")),
        date=fields.day(result.get("firstIndexDate")),
        kind="preprint" if source == "PPR" else "article",
    )


def is_semanticscholar(document: Any) -> bool:
    first = next(filter(None, _records(document)), None)
    return isinstance(first, dict) and "paperId" in first


def read_semanticscholar(document: Any) -> Reading:
    return fields.collect_json(_records(document), _semanticscholar_paper, "Semantic Scholar reply")


def _records(document: Any) -> Any:
    return document if isinstance(document, list) else document.get("data", [document])


def _semanticscholar_paper(record: Any) -> Paper:
    if record is None:
        raise fields.NoPaper("is null: Semantic Scholar did not know the id")
    external = record.get("externalIds") or {}
    names = fields.distinct(
        fields.named("arxiv", external.get("ArXiv")),
        fields.named("doi", external.get("DOI")),
        fields.named("pmid", external.get("PubMed")),
    )
    people = (
        person if isinstance(person, str) else person.get("name") or ""
        for person in record.get("authors") or []
    )
    return Paper(
        title=fields.text(record.get("title")),
        abstract=without_notices(fields.text(record.get("abstract"))),
        authors=tuple(filter(None, map(tidy, people))),
        url=fields.page_of(names) or fields.web_link(record.get("url")),
        identifiers=names,
        venue=clean(fields.string(record.get("venue"))),
        year=fields.year(record.get("year")),
        date=fields.day(record.get("publicationDate")),
    )


def is_openreview(document: Any) -> bool:
    if _is_error(document):
        return True
    notes = document.get("notes") if isinstance(document, dict) else document
    if not isinstance(notes, list):
        return False
    if not notes:
        return isinstance(document, dict) and document.keys() <= {"notes", "count"}
    return isinstance(notes[0].get("content"), dict) and bool({"forum", "id"} & notes[0].keys())


def read_openreview(document: Any) -> Reading:
    if _is_error(document):
        raise fields.service_error("OpenReview", document["message"])
    notes = document["notes"] if isinstance(document, dict) else document
    return fields.collect_json(notes, _openreview_paper, "OpenReview notes")


def _is_error(document: Any) -> bool:
    has_message = isinstance(document, dict) and "message" in document
    return has_message and fields.string(document.get("name")).endswith("Error")


def _openreview_paper(note: Any) -> Paper:
    if note.get("replyto"):
        raise fields.NoPaper("is a review or a comment")
    content = {
        key: value.get("value") if isinstance(value, dict) else value
        for key, value in note["content"].items()
    }
    people = content.get("authors") or []
    names = (
        person.get("fullname", "") if isinstance(person, dict) else person for person in people
    )
    milliseconds = note.get("pdate") or note.get("odate") or note.get("cdate")
    day = datetime.fromtimestamp(milliseconds / 1000, UTC).date() if milliseconds else None
    return Paper(
        title=clean(fields.string(content.get("title"))),
        abstract=clean(fields.string(content.get("abstract"))),
        authors=tuple(filter(None, map(tidy, [people] if isinstance(people, str) else names))),
        url=f"https://openreview.net/forum?id={quote(note.get('forum') or note['id'])}",
        identifiers=fields.distinct(*map(identifiers.parse, note.get("externalIds") or [])),
        venue=clean(fields.string(content.get("venue"))),
        year=day.year if day else None,
        withdrawn=fields.string(content.get("venueid")).endswith("Withdrawn_Submission"),
        date=day,
    )
