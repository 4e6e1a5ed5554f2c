"""Replies of the bioRxiv and medRxiv API."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.names import split_authors
from recommender.paper import Paper
from recommender.text import from_html, tidy

_PREPRINT = re.compile(r"doi:10\.(?:1101|64898)/[\d.]+")
_FIGURE = re.compile(r"O_(FIG|TBL)\b.{0,2000}?C_\1\b", re.DOTALL)
_RESIDUE = re.compile(r"[OCM]_(?:SCPLOW|SCPCAP|SCP)|([OCM]_(?:LI|ST_ABS|FIG|TBL|TEXTBOX|QD))")
_WITHDRAWN = re.compile(r"^withdrawn: ?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Page:
    reading: Reading
    revisions: set[Paper]
    """The papers that are a second or later version."""
    total: int | None


def matches(document: Any) -> bool:
    messages = document.get("messages") if isinstance(document, dict) else None
    return bool(messages) and isinstance(messages, list) and "status" in messages[0]


def read(document: Any) -> Reading:
    return page(document).reading


def page(document: Any) -> Page:
    message = document["messages"][0]
    status = fields.string(message["status"]).strip().lower()
    if status not in ("ok", "no posts found"):
        raise fields.service_error("bioRxiv", message["status"])
    revisions = set()

    def to_paper(record: Any) -> Paper:
        paper = _paper(record)
        if _field(record, "version") not in ("", "1"):
            revisions.add(paper)
        return paper

    records = document["collection"] if status == "ok" else []
    total = fields.string(message.get("total"))
    reading = fields.collect_json(records, to_paper, "bioRxiv reply")
    return Page(reading, revisions, int(total) if total.isdecimal() else None)


def is_preprint(identifier: str) -> bool:
    return bool(_PREPRINT.fullmatch(identifier))


def without_residue(text: str) -> str:
    """The text without the typesetter's marks, and with `{beta}` as a letter."""
    text = _RESIDUE.sub(lambda match: " " if match[1] else "", _FIGURE.sub(" ", text))
    return tidy(re.sub(r"\{([A-Za-z][a-z]+)\}", _greek, text))


def _greek(match: re.Match[str]) -> str:
    size = "CAPITAL" if match[1][0].isupper() else "SMALL"
    name = {"LAMBDA": "LAMDA", "MICRO": "MU"}.get(match[1].upper(), match[1].upper())
    try:
        return unicodedata.lookup(f"GREEK {size} LETTER {name}")
    except KeyError:
        return match[0]


def _field(record: Any, name: str) -> str:
    value = fields.string(record.get(name)).strip()
    return "" if value == "NA" else value


def _paper(record: Any) -> Paper:
    published = fields.named("doi", _field(record, "published"))
    names = fields.distinct(fields.named("doi", _field(record, "doi")), published)
    title = from_html(without_residue(_field(record, "title")))
    withdrawn = _field(record, "type").lower() == "withdrawn" or bool(_WITHDRAWN.match(title))
    listed = fields.day(record.get("date"))
    return Paper(
        title=_WITHDRAWN.sub("", title),
        # A withdrawal's abstract is a stock notice.
        abstract="" if withdrawn else from_html(without_residue(_field(record, "abstract"))),
        authors=split_authors(_field(record, "authors") + ";"),
        url=fields.page_of(names),
        identifiers=names,
        venue=_field(record, "server").lower().replace("rxiv", "Rxiv"),
        year=listed.year if listed else None,
        categories=fields.distinct(_field(record, "category").lower()),
        published_as=published or "",
        withdrawn=withdrawn,
        date=listed,
        kind="preprint",
    )
