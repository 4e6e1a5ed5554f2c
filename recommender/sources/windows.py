"""Catching up with a service that is asked by date."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from recommender.sources.source import FIRST_RUN, Position

_LONGEST = timedelta(days=13)  # so that an interrupted catch-up keeps most of its work


class DateRange(NamedTuple):
    first: date
    last: date
    resume: date
    """Where to start once this window is stored whole."""

    def position(self, *, done: bool) -> dict[str, object]:
        return {"from": (self.resume if done else self.first).isoformat()}


def windows(position: Position, now: datetime, overlap: timedelta) -> Iterator[DateRange]:
    """From the position to today. The last days are asked for again, as services index late."""
    today = now.astimezone(UTC).date()
    first = date.fromisoformat(position["from"]) if "from" in position else today - FIRST_RUN
    first = min(first, today - overlap)
    while first <= today:
        last = min(first + _LONGEST, today)
        following = last + timedelta(days=1)
        yield DateRange(first, last, min(following, today - overlap))
        first = following
