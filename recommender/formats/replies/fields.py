"""What the parsers of all replies share: lenient fields, and one record failing alone."""

import datetime as dt
import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from recommender import identifiers
from recommender.errors import FormatError
from recommender.formats import dates, limits
from recommender.formats.markup import Document
from recommender.formats.reading import Reading, Skipped
from recommender.paper import Paper
from recommender.secrets import redact
from recommender.text import from_html, tidy

T = TypeVar("T")

_DAY = re.compile(r"\s*(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")


class NoPaper(Exception):
    """A record that is sound, but something else. The message says what."""


def _collect(
    records: Iterable[tuple[int, T]], to_paper: Callable[[T], Paper], format: str
) -> Reading:
    """A paper for each record, given with its line, or the reason why it is none."""
    reading = Reading(format=format)
    for number, (line, record) in enumerate(records, 1):
        try:
            paper = to_paper(record)
            if not (paper.title or paper.abstract or paper.identifiers):
                raise NoPaper("has no title, abstract or identifier")
            if len(paper.title) + len(paper.abstract) > limits.TEXT_CHARACTERS:
                raise NoPaper(f"is {limits.LONG_TEXT}")
            reading.papers.append(paper)
        except NoPaper as reason:
            reading.skipped.append(Skipped(line, f"record {number} {reason}"))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            reading.skipped.append(Skipped(line, f"record {number} is malformed"))
    return reading


def collect_xml(document: Document, to_paper: Callable[[str], Paper], format: str) -> Reading:
    reading = _collect(document.records, to_paper, format)
    reading.truncated = document.truncated
    if document.cut_at:
        reading.skipped.append(Skipped(document.cut_at, "the last record is cut off"))
    return reading


def collect_json(records: object, to_paper: Callable[[Any], Paper], format: str) -> Reading:
    if not isinstance(records, list):
        raise FormatError(f"The {format} holds no list of records. Fetch it again.")
    # Parsed JSON has lost its lines; the reason gives the record's number.
    return _collect(((1, record) for record in records), to_paper, format)


def service_error(service: str, said: object) -> FormatError:
    words = redact(tidy(str(said)))[:200].rstrip(".")
    return FormatError(
        f"{service} answered with an error in place of papers: “{words}”. "
        "Check what was asked for, or try again later."
    )


def string(value: object) -> str:
    """A field's text. A missing one is empty, and a list stands for its first item."""
    if isinstance(value, list):
        value = value[0] if value else None
    return str(value) if isinstance(value, str | int) else ""


def day(value: object) -> dt.date | None:
    """The day that a text starts with, with or without leading zeros."""
    match = _DAY.match(string(value))
    try:
        return dt.date(*map(int, match.groups())) if match else None
    except ValueError:
        return None


def text(value: object) -> str:
    """A field that may hold HTML or JATS, as plain text."""
    return from_html(string(value))


def at(record: Any, *path: str) -> Any:
    """The value under these nested keys, or `None` where any level is missing or null."""
    for key in path:
        record = (record or {}).get(key)
    return record


def year(value: object) -> int | None:
    return dates.year_in(string(value))


def named(scheme: str, value: object) -> str | None:
    """The identifier in a field that is known to hold a `doi`, a `pmid` or an `arxiv` id."""
    name = string(value).strip()
    return (identifiers.parse(f"{scheme}:{name}") or identifiers.parse(name)) if name else None


def distinct(*values: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))


def one_of_each_scheme(names: tuple[str, ...]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(name.partition(":")[0], name)
    return tuple(first.values())


def page_of(names: tuple[str, ...]) -> str:
    return identifiers.link(names[0]) if names else ""


def web_link(value: object) -> str:
    url = string(value).strip()
    is_web = url.lower().startswith(("http://", "https://"))
    return url if is_web and len(url) <= limits.LINK_CHARACTERS else ""


def reference_list(entries: Iterable[str | None]) -> tuple[str, ...]:
    """A paper's references, each an identifier or a text, within bounds."""
    # A long entry is long for its authors, who come first.
    return distinct(*(entry and entry[-800:] for entry in islice(entries, 500)))
