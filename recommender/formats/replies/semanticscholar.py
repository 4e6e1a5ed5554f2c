"""Semantic Scholar's papers: one, a batch, or a page of a search."""

from typing import Any

from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.paper import Paper
from recommender.text import clean, from_html, tidy


def matches(document: Any) -> bool:
    first = next(filter(None, _records(document)), None)
    return isinstance(first, dict) and "paperId" in first


def read(document: Any) -> Reading:
    return fields.collect_json(_records(document), _paper, "Semantic Scholar reply")


def _records(document: Any) -> Any:
    return document if isinstance(document, list) else document.get("data", [document])


def _paper(record: Any) -> Paper:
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
        title=from_html(fields.string(record.get("title"))),
        abstract=from_html(fields.string(record.get("abstract"))),
        authors=tuple(filter(None, map(tidy, people))),
        url=fields.page_of(names) or fields.web_link(record.get("url")),
        identifiers=names,
        venue=clean(fields.string(record.get("venue"))),
        year=fields.year(record.get("year")),
        date=fields.day(record.get("publicationDate")),
    )
