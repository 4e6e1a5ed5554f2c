"""Europe PMC's search results: `core`, `lite` (no abstracts) and `idlist`."""

from typing import Any

from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.formats.replies.boilerplate import without_heading
from recommender.names import first_last
from recommender.paper import Paper
from recommender.text import from_html


def matches(document: Any) -> bool:
    return isinstance(document, dict) and bool({"resultList", "errMsg"} & document.keys())


def read(document: Any) -> Reading:
    if "errMsg" in document:
        raise fields.service_error("Europe PMC", document["errMsg"])
    return fields.collect_json(document["resultList"]["result"], _paper, "Europe PMC reply")


def _paper(result: Any) -> Paper:
    source, key = result.get("source"), result.get("id")
    pmid = result.get("pmid") or (key if source == "MED" else None)
    names = fields.distinct(fields.named("doi", result.get("doi")), fields.named("pmid", pmid))
    journal = (result.get("journalInfo") or {}).get("journal") or {}
    people = fields.string(result.get("authorString")).removesuffix(".").split(",")
    issn = fields.string(result.get("journalIssn") or journal.get("issn"))
    return Paper(
        # Markup in a title arrives escaped.
        title=from_html(from_html(fields.string(result.get("title")))),
        abstract=without_heading(from_html(fields.string(result.get("abstractText")))),
        authors=tuple(filter(None, map(first_last, people))),
        url=fields.page_of(names) or f"https://europepmc.org/article/{source}/{key}",
        identifiers=names,
        venue=from_html(fields.string(result.get("journalTitle") or journal.get("title"))),
        issn=issn.partition(";")[0].upper(),
        year=fields.year(result.get("pubYear")),
        date=fields.day(result.get("firstIndexDate")),
        kind="preprint" if source == "PPR" else "article",
    )
