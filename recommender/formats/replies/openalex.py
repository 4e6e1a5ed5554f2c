"""OpenAlex's works, alone or in a list."""

from typing import Any

from recommender.formats.kinds import kind_of
from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.formats.replies.boilerplate import without_heading
from recommender.names import first_last
from recommender.paper import Paper
from recommender.text import from_html


def matches(document: Any) -> bool:
    if isinstance(document, list):
        return bool(document) and _is_work(document[0])
    is_list = isinstance(document, dict) and {"meta", "results"} <= document.keys()
    if is_list and "db_response_time_ms" in document["meta"]:
        return True
    return _is_work(document["results"][0] if is_list else document)


def read(document: Any) -> Reading:
    works = document if isinstance(document, list) else document.get("results", [document])
    return fields.collect_json(works, _paper, "OpenAlex reply")


def _is_work(work: Any) -> bool:
    if not isinstance(work, dict):
        return False
    return bool({"abstract_inverted_index", "authorships"} & work.keys()) or (
        fields.string(work.get("id")).startswith("https://openalex.org/W")
        and "abstract" not in work
    )


def _paper(work: Any) -> Paper:
    pmid = (work.get("ids") or {}).get("pmid")
    names = fields.distinct(fields.named("doi", work.get("doi")), fields.named("pmid", pmid))
    location = work.get("primary_location") or {}
    journal = location.get("source") or {}
    people = (
        (entry.get("author") or {}).get("display_name") or entry.get("raw_author_name") or ""
        for entry in work.get("authorships") or []
    )
    return Paper(
        title=from_html(fields.string(work.get("title") or work.get("display_name"))),
        abstract=without_heading(from_html(_abstract(work))),
        authors=tuple(filter(None, map(first_last, people))),
        url=fields.page_of(names)
        or fields.web_link(location.get("landing_page_url") or work.get("id")),
        identifiers=names,
        venue=from_html(fields.string(journal.get("display_name"))),
        issn=fields.string(journal.get("issn_l")),
        year=fields.year(work.get("publication_year")),
        withdrawn=work.get("is_retracted") is True,
        date=fields.day(work.get("publication_date")),
        kind=kind_of([fields.string(work.get("type"))], "", names),
    )


def _abstract(work: Any) -> str:
    index = work.get("abstract_inverted_index") or {}
    placed = sorted((place, word) for word, places in index.items() for place in places)
    return " ".join(word for _, word in placed) or fields.string(work.get("abstract"))
