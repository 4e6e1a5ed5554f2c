"""The days for which a service is asked: those since the last fetch, and a daily sweep.

A service may show a paper weeks after the date that it files it under. So once a day, a source
looks over the two months before its position again.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import Annotated, NamedTuple

from pydantic import Field

from recommender.paper import Paper
from recommender.sources.source import Position

DAY = timedelta(days=1)
FIRST_RUN = timedelta(days=7)
"""How far back a source starts."""
SWEEP = timedelta(days=60)
OVERLAP = timedelta(days=2)
"""Every fetch asks for these last days again."""
_LONGEST = timedelta(days=13)  # so that an interrupted catch-up keeps most of its work


class DateRange(NamedTuple):
    first: date
    last: date
    resume: date
    """Where to start once this range is stored whole."""


def date_ranges(first: date, today: date) -> Iterator[DateRange]:
    while first <= today:
        last = min(first + _LONGEST, today)
        yield DateRange(first, last, min(last + DAY, today - OVERLAP))
        first = last + DAY


class DatedPosition(Position):
    """The position of a service that is asked by date."""

    first: Annotated[date, Field(alias="from")] = date.max
    """The first day to ask for next time."""
    began: date = date.max
    """The first day that was ever asked for. Older papers are not news."""
    swept: date | None = None
    """The day of the last whole sweep."""

    def start(self, today: date, always_sweep: bool = False) -> list[DateRange]:
        """Begin a fetch. Gives the range that it must sweep after catching up, if any."""
        if self.first > today:  # a first run, or the clock was ahead
            self.first = today - FIRST_RUN
        elif self.began == date.max:  # stored before there were sweeps
            self.began = self.first + OVERLAP - FIRST_RUN
        self.first = min(self.first, today - OVERLAP)
        self.began = min(self.began, self.first)
        earliest = max(self.began, self.first - SWEEP)
        is_due = (always_sweep or self.swept != today) and earliest < self.first
        return [DateRange(earliest, self.first - DAY, self.first)] if is_due else []


class ListedPosition(DatedPosition):
    """A position that remembers the listed papers, so that a sweep fetches none again."""

    listed: dict[date, list[str]] = Field(default_factory=dict)
    """Identifiers, by the last day of the range that had them."""

    def unlisted(self, names: Iterable[str]) -> list[str]:
        known = {name for some in self.listed.values() for name in some}
        return [name for name in dict.fromkeys(names) if name not in known]

    def note_listed(self, names: Iterable[str], days: DateRange) -> None:
        listed = self.listed | {days.last: [*self.listed.get(days.last, ()), *names]}
        oldest = min(days.first, self.first - SWEEP - OVERLAP)
        self.listed = {day: some for day, some in listed.items() if some and day >= oldest}


def as_listed(papers: Iterable[Paper], last_read: date | None, today: date) -> list[Paper]:
    """Dates today each paper that an earlier fetch should have had, so that it counts as new."""
    due = min(last_read, today) - DAY if last_read else date.min
    return [replace(p, date=today) if p.date and p.date < due else p for p in papers]
