"""What a source is, what it yields, and the date ranges in which it catches up."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple, Protocol

from recommender.errors import SourceError, UsageError
from recommender.formats.reading import Reading
from recommender.paper import Paper
from recommender.secrets import expand
from recommender.settings import Settings
from recommender.sources.http import Http

FIRST_RUN = timedelta(days=7)
"""How far back a source starts."""
_MOST_REASONS = 5

Position = Mapping[str, Any]
"""Where a source has got to, as JSON. It is empty on a first run."""


@dataclass(frozen=True, slots=True)
class Batch:
    """Stored in one transaction with its position, from which it is always safe to resume."""

    papers: list[Paper]
    position: dict[str, Any]
    warnings: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    """The `entry_key` of each entry that has left the source."""
    complete: bool = False
    """These papers are the source's whole content."""
    updates: list[Paper] = field(default_factory=list)
    """Revisions and old papers: no new listings, but news of papers that may be stored."""


class Source(Protocol):
    key: str
    """Stable, free of secrets, and equal for two profiles that share the source."""
    label: str
    private: bool
    interval: timedelta
    """How long a fetch stays fresh."""

    def fetch(self, http: Http, position: Position, now: datetime) -> Iterator[Batch]:
        """Yield what is sound; then raise `SourceError` if something could not be covered."""
        ...


def losses(label: str, reading: Reading) -> list[str]:
    """A warning about the records of a reply that were left out, if any."""
    if not reading.skipped or reading.truncated:  # a truncated reply is read again
        return []
    count = len(reading.skipped)
    reasons = "; ".join(skipped.reason for skipped in reading.skipped[:_MOST_REASONS])
    more = "; …" if count > _MOST_REASONS else "."
    return [f"{label}: {count} left out: {reasons}{more}"]


def broke_off(name: str) -> SourceError:
    return SourceError(f"{name} broke off in the middle of its reply. Try again later.")


def with_secrets(text: str, settings: Settings) -> str:
    """Each `${NAME}` replaced. One that is not set fails this source alone."""
    try:
        return expand(text, settings)
    except UsageError as error:
        raise SourceError(str(error)) from None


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
