"""What a source is, what it yields, and what the modules of the services share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any, Protocol, runtime_checkable

from pydantic import BaseModel, SecretStr

from recommender.errors import SourceError, UsageError
from recommender.formats.reading import Reading
from recommender.paper import Paper
from recommender.secrets import expand, lookup, remember
from recommender.settings import Settings
from recommender.sources.http import Http
from recommender.sources.reply import tolerating

_MOST_REASONS = 5

Stored = Mapping[str, Any]
"""A position as the store has it, in JSON. It is empty on a first run."""


class Position(BaseModel, populate_by_name=True):
    """How far a source has been read. Each kind of source has a subclass."""

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


@dataclass(frozen=True, slots=True)
class Batch:
    """Papers, and the position from which to resume after them. One transaction stores both."""

    papers: list[Paper]
    position: Position
    losses: list[str] = field(default_factory=list)
    """Warnings that papers were left out for good. Readers get these in their digests."""
    warnings: list[str] = field(default_factory=list)
    """Warnings for the operator alone."""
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
    host: str
    """Sources with the same host are fetched in turn, and others side by side."""
    interval: timedelta
    """How long a fetch stays fresh."""

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        """Yield what is sound; then raise `SourceError` if something could not be covered."""
        ...


@runtime_checkable
class HasPast(Source, Protocol):
    def past(
        self, http: Http, stored: Stored, first: date, last: date, most: int
    ) -> Iterator[list[Paper]]:
        """Pages of papers from those days, of which the caller wants the first `most`."""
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
    """The text with each `${NAME}` replaced. One that is not set fails this source alone."""
    try:
        return expand(text, settings)
    except UsageError as error:
        raise SourceError(str(error)) from None


def api_key(settings: Settings, name: str) -> str:
    """A service's optional key: the setting of that name, or else the secret `RECOMMEND_NAME`."""
    setting: SecretStr | None = getattr(settings, name)
    variable = f"RECOMMEND_{name.upper()}"
    try:
        key = setting.get_secret_value() if setting else lookup(variable, settings)
    except UsageError as error:
        raise SourceError(str(error)) from None
    remember(key := (key or "").strip())
    return key


Answers = dict[str, Paper | None]
"""A lookup's result: each identifier's paper, or `None` where the service does not know it."""
MOST_AT_ONCE = 40  # identifiers; it keeps an address well under the usual 4 KB


def one_answer(name: str, ask: Callable[[], Reading]) -> Answers:
    with tolerating(404):
        papers = ask().papers
        return {name: papers[0]} if papers else {}
    return {name: None}


def matched_answers(names: Sequence[str], reading: Reading) -> Answers:
    """Match a reply's papers to the identifiers. Of two records, the longer abstract wins."""
    papers = sorted(reading.papers, key=lambda paper: len(paper.abstract))
    known = {name: paper for paper in papers for name in paper.identifiers}
    known |= {paper.id: paper for paper in papers if paper.abstract}
    return {name: known.get(name) for name in names}
