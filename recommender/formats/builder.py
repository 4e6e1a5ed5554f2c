"""Building a Reading: each entry becomes a paper, or is skipped with its line and reason."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from recommender.formats import dates, limits
from recommender.formats.entry import to_paper, why_no_paper
from recommender.formats.fields import Fields, first
from recommender.formats.reading import Reading, Skipped
from recommender.paper import Paper
from recommender.text import clean, tidy

CUT_OFF = "the file ends in the middle of this entry"
_ENCODINGS = "two encodings. Mend its accented letters in an editor, and save it as UTF-8."
# UTF-8 read as Windows-1252 or as Mac Roman.
_MOJIBAKE = re.compile("Ã[¡-¿ŒœŽžŠš]|â€|√[©®°≠≥∂º§±]|‚Ä")


class _WrittenDate(NamedTuple):
    paper: int
    line: int
    text: str


class ReadingBuilder:
    def __init__(self, name: str, format: str, plain: Callable[[str], str] = clean) -> None:
        self._name = name
        self._plain = plain
        self._reading = Reading(format=format)
        self._dates: dict[str, list[_WrittenDate]] = defaultdict(list)
        self._garbled = False

    def add(self, line: int, fields: Fields) -> None:
        if sum(map(len, chain.from_iterable(fields.values()))) > limits.ENTRY_CHARACTERS:
            return self.skip(line, limits.LONG_ENTRY)
        texts = (*fields.get("title", ()), *fields.get("abstract", ()))
        if sum(map(len, texts)) > limits.TEXT_CHARACTERS:
            return self.skip(line, limits.LONG_TEXT)
        paper = to_paper(fields, self._plain)
        if reason := why_no_paper(paper):
            return self.skip(line, reason, paper.title or paper.given_id or paper.url)
        for field, text in (("date", _date_of(fields)), ("added", first(fields, "added"))):
            if text:
                self._dates[field].append(_WrittenDate(len(self._reading.papers), line, text[:200]))
        if not self._garbled and (garbled := _garbled_text(paper)):
            self._garbled = True
            self.warn(line, f"{_quoted(garbled)} looks garbled, as when a file mixes {_ENCODINGS}")
        self._reading.papers.append(paper)
        return self._check_size()

    def skip(self, line: int, reason: str, text: str = "") -> None:
        """Record an entry that is no paper. `text` is quoted, so that it can be recognised."""
        self._reading.skipped.append(
            Skipped(line, f"{reason}: {_quoted(text)}" if text else reason)
        )
        self._check_size()

    def cut_off(self, line: int | None = None) -> None:
        """Record that the file is truncated, within the entry that starts at `line` if given."""
        self._reading.truncated = True
        self._reading.warnings.append(f"{self._name} breaks off, as a half-written file does.")
        if line is not None:
            self.skip(line, CUT_OFF)

    def warn(self, line: int, problem: str) -> None:
        self._reading.warnings.append(f"{self._name}:{line}: {problem}")

    def close(self) -> Reading:
        for field, written in self._dates.items():
            self._fill_dates(field, written)
        given = Counter(paper.given_id for paper in self._reading.papers if paper.given_id)
        if repeated := [name for name, count in given.items() if count > 1]:
            self._reading.warnings.append(
                f"{self._name}: several entries have the id {_quoted(repeated[0])}"
                f"{_and_more(repeated)}. Give each its own, so that commands can tell them apart."
            )
        self._reading.skipped.sort(key=lambda skipped: skipped.line)
        return self._reading

    def _check_size(self) -> None:
        if self._reading.size > limits.ENTRIES:
            raise limits.too_many(self._name)

    def _fill_dates(self, field: str, written: list[_WrittenDate]) -> None:
        """Set the papers' dates. 01/02/2024 is read only if one like 13/02/2024 shows the order."""
        readings = {text: dates.readings(text) for text in {entry.text for entry in written}}
        orders = {pair.index(None) for pair in readings.values() if pair.count(None) == 1}
        ambiguous, unreadable = [], []
        papers = self._reading.papers
        for entry in written:
            pair = readings[entry.text]
            options = {date for date in pair if date}
            if len(options) == 2 and len(orders) != 1:
                ambiguous.append(entry)
            elif options:
                date = pair[1 - min(orders)] if len(options) == 2 else min(options)
                changes: dict[str, Any] = {field: date}
                if field == "date" and date:
                    changes["year"] = papers[entry.paper].year or date.year
                papers[entry.paper] = replace(papers[entry.paper], **changes)
            elif not dates.is_partial(entry.text):
                unreadable.append(entry)
        self._warn_of_dates(ambiguous, "could have its day or its month first")
        self._warn_of_dates(unreadable, "cannot be read")

    def _warn_of_dates(self, entries: list[_WrittenDate], problem: str) -> None:
        if entries:
            self.warn(
                entries[0].line,
                f"the date {_quoted(entries[0].text)} {problem}, and is left out"
                f"{_and_more(entries)}. Write dates as YYYY-MM-DD.",
            )


def _date_of(fields: Fields) -> str:
    """The entry's date as one text, from its parts or from "Mar 15" beside the year."""
    date, year, month, day = (first(fields, name) for name in ("date", "year", "month", "day"))
    if date:
        lacks_year = re.fullmatch(r"(?:\d\d? )?[^\W\d][^\d]{2,20}(?:\d\d?)?", date)
        return f"{date} {year}".strip() if lacks_year and len(year) == 4 else date
    if not (dates.year_in(year) and month):
        return ""
    if month.isdigit():
        return f"{year}-{month}-{day}" if day else ""
    return f"{year} {month} {day}"


def _garbled_text(paper: Paper) -> str:
    for text in (paper.title, paper.abstract, " ".join(paper.authors)):
        if not text.isascii() and (found := _MOJIBAKE.search(text)):
            return text[max(found.start() - 15, 0) : found.end() + 15]
    return ""


def _quoted(text: str) -> str:
    text = tidy(text[:300])
    opening = textwrap.shorten(text, 70, placeholder="…")
    return f"“{opening if len(opening) > 1 else text[:70]}”"


def _and_more(items: list[Any]) -> str:
    return f" (and {len(items) - 1} more like it)" if len(items) > 1 else ""
