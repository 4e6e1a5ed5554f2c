"""Crossref's works, alone or in a list."""

import re
from typing import Any

from recommender.formats.kinds import kind_of
from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.formats.replies.boilerplate import without_heading
from recommender.paper import Paper
from recommender.text import from_html, tidy

_OPENING_TITLE = re.compile(r"^\s*<(jats:|)title\b[^<>]*>.*?</\1title>", re.DOTALL)
_CONTAINERS = ("journal", "journal-issue", "journal-volume", "component", "peer-review")


def matches(document: Any) -> bool:
    return isinstance(document, dict) and {"message-type", "message"} <= document.keys()


def read(document: Any) -> Reading:
    message = document["message"]
    if document.get("status", "ok") != "ok":
        said = message[0].get("message") if isinstance(message, list) and message else message
        raise fields.service_error("Crossref", said)
    works = message.get("items", [message])
    return fields.collect_json(works, _paper, "Crossref reply")


def _paper(work: Any) -> Paper:
    if work.get("type") in _CONTAINERS or "DOI" not in work:
        raise fields.NoPaper(f"is no paper (its type is {work.get('type', 'not given')})")
    published = _related(work, "is-preprint-of")
    own = fields.named("doi", work["DOI"])
    names = fields.distinct(own, _related(work, "has-preprint"), published)
    parts = (from_html(fields.string(work.get(part))) for part in ("title", "subtitle"))
    issued = (work.get("issued") or {}).get("date-parts") or [[]]
    return Paper(
        title=": ".join(fields.distinct(*parts)),
        # The opening heading is "Abstract", or the title once more.
        abstract=without_heading(
            from_html(_OPENING_TITLE.sub("", fields.string(work.get("abstract"))))
        ),
        authors=tuple(filter(None, map(_name, work.get("author") or []))),
        url=fields.page_of(names),
        identifiers=names,
        venue=from_html(fields.string(work.get("container-title"))),
        issn=fields.string(work.get("ISSN")),
        year=fields.year(issued[0]),
        published_as=published or "",
        withdrawn=any(
            update.get("type") in ("retraction", "withdrawal")
            for update in work.get("updated-by") or []
        ),
        # Unlike the date of publication, this one is never in the future.
        date=fields.day((work.get("created") or {}).get("date-time")),
        kind=kind_of([fields.string(work.get("type"))], "", names),
    )


def _name(person: Any) -> str:
    parts = (fields.string(person.get(part)) for part in ("given", "family", "suffix", "name"))
    return tidy(" ".join(parts))


def _related(work: Any, relation: str) -> str | None:
    others = (work.get("relation") or {}).get(relation) or []
    names = (
        fields.named(other["id-type"], other.get("id"))
        for other in others
        if other.get("id-type") in ("doi", "arxiv")
    )
    return next(filter(None, names), None)
