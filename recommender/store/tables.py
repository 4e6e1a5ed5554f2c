"""The tables. A change here needs a migration; a test fails until the two agree."""

import datetime as dt
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, JsonValue, TypeAdapter
from sqlalchemy import JSON, Column, DateTime, Dialect, Index, TypeDecorator, UniqueConstraint
from sqlmodel import Field, SQLModel

from recommender.interest import NamedInterest
from recommender.paper import Paper
from recommender.recommendation import Reasons, Recommendation

# Rows are never validated, and building their validators would delay every command.
SQLModel.model_config["defer_build"] = True


class UtcDateTime(TypeDecorator[datetime]):
    """An instant. SQLite drops time zones, so both databases hold plain UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Typed(TypeDecorator[Any]):
    """JSON that pydantic checks and converts."""

    impl = JSON
    cache_ok = True

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.model)

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return self._adapter.dump_python(value, mode="json")

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return self._adapter.validate_python(value)


def typed(model: Any) -> Any:
    return Field(sa_column=Column(Typed(model), nullable=False), default_factory=model)


def moment(**options: Any) -> Any:
    return Field(sa_type=UtcDateTime, **options)


def json(empty: type) -> Any:
    return Field(sa_type=JSON, default_factory=empty)


def part_of(column: str, **options: Any) -> Any:
    """A reference to a row that this one goes with when it is deleted."""
    return Field(foreign_key=column, ondelete="CASCADE", **options)


T = TypeVar("T")

PUBLIC = 0
"""The `owner` of what belongs to no reader."""
PROCEEDINGS = "proceedings:"
"""Starts the key of a source that is public, and yet read whole, like a file."""


class PaperRow(SQLModel, table=True):
    """A public paper, or one reader's own record of a paper.

    Rows that turn out to be one paper get the same `work`. Nothing that points at them moves, so
    a merge cannot lose a vote or a sent record. A negative `work` has no public row yet.
    """

    __tablename__ = "paper"

    key: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    work: int = Field(index=True)
    owner: int = Field(index=True)
    text_hash: str = Field(index=True)
    title: str
    abstract: str
    authors: list[str] = json(list)
    url: str
    identifiers: list[str] = json(list)
    venue: str
    issn: str
    year: int | None
    categories: list[str] = json(list)
    published_as: str
    withdrawn: bool
    pdf_url: str = ""
    code_url: str = ""
    references: list[str] = json(list)
    stored_at: dt.datetime = moment()
    news_at: dt.datetime | None = moment(default=None, index=True)
    """When a source told us that this known paper was published or withdrawn."""


class NameRow(SQLModel, table=True):
    """One of a paper's match keys; see `matching`."""

    __tablename__ = "paper_name"

    name: str = Field(primary_key=True)
    owner: int = Field(primary_key=True)
    paper: int = part_of("paper.key", primary_key=True, index=True)


class IndexRow(SQLModel, table=True):
    """The terms that a search finds a paper by; see `fulltext`. Rows are replaced, not updated."""

    __tablename__ = "paper_index"

    paper: int = part_of("paper.key", primary_key=True, sa_column_kwargs={"autoincrement": False})
    terms: str


class PrunedRow(SQLModel, table=True):
    """A name of a pruned paper, so that it is not new if it comes back."""

    __tablename__ = "pruned"

    name: str = Field(primary_key=True)
    seen_at: dt.datetime = moment()


class LookupRow(SQLModel, table=True):
    """An identifier that the services were asked about, whatever they answered."""

    __tablename__ = "lookup"

    identifier: str = Field(primary_key=True)
    asked_at: dt.datetime = moment()


class SourceRow(SQLModel, table=True):
    """A service's list or a file: how far it was read, and how it fares."""

    __tablename__ = "source"
    __table_args__ = (UniqueConstraint("owner", "key"),)

    id: int = Field(default=None, primary_key=True)
    owner: int
    key: str
    label: str
    position: dict[str, Any] = json(dict)
    """Each kind of source has a model of its own for this, such as `listings.FilePosition`."""
    succeeded_at: dt.datetime | None = moment(default=None)
    error: str = ""
    failures: int = 0
    failing_since: dt.datetime | None = moment(default=None)
    retry_at: dt.datetime | None = moment(default=None)
    throttled: bool = False
    """The service itself chose `retry_at`, so not even a waiting reader asks sooner."""
    loss: str = ""
    """The last warning that papers were left out, which the next digests pass on."""
    loss_at: dt.datetime | None = moment(default=None)


class ListingRow(SQLModel, table=True):
    """A paper's entry in a source."""

    __tablename__ = "listing"
    __table_args__ = (
        Index("ix_listing_listed_on", "source", "listed_on"),
        Index("ix_listing_seen_at", "source", "seen_at"),
    )

    source: int = part_of("source.id", primary_key=True)
    paper: int = part_of("paper.key", primary_key=True, index=True)
    seen_at: dt.datetime = moment()
    listed_on: dt.date
    """`date`, or else the day of `seen_at`."""
    date: dt.date | None
    added: dt.date | None
    given_id: str
    entry_key: str
    kind: str
    tags: list[str] = json(list)


class LibraryState(BaseModel, frozen=True):
    """What reading the profile's likes last gave."""

    version: str = ""
    """A hash of the profile's entries and of their files. Empty until they have been read."""
    warnings: list[str] = []
    repeats: int = 0
    """How many entries were the same paper as another."""
    told: list[str] = []
    """The warnings about the libraries' entries that a ranking has shown."""


class Override(BaseModel, frozen=True):
    """A setting that was changed in the web inbox, and what the file said at the time."""

    value: JsonValue
    file: JsonValue


class ShownPaper(NamedTuple):
    id: str
    key: int


class LinkVote(BaseModel, frozen=True):
    """A vote by a link in a message."""

    paper: int
    title: str
    action: str
    at: datetime
    before: str
    """What Undo restores, as JSON; empty if the vote changed nothing."""


class WebState(BaseModel, frozen=True):
    """What the web inbox remembers of a reader."""

    signed_out: dict[str, datetime] = {}
    """Hashes of ended sessions and used sign-in links, until they would have expired."""
    link_votes: list[LinkVote] = []
    feed_salt: str = ""
    """Part of the feed's address. Changing it revokes that alone."""
    teach_began_at: datetime | None = None
    cited_names: dict[str, str] = {}
    """The title or person behind each identifier that was added to `watch.citations` here."""


class ReaderRow(SQLModel, table=True):
    __tablename__ = "reader"

    id: int = Field(default=None, primary_key=True)
    name: str = Field(unique=True)
    path: str
    created_at: dt.datetime = moment()
    likes_state: LibraryState = typed(LibraryState)
    overrides: dict[str, Override] = typed(dict[str, Override])
    last_list: list[ShownPaper] = typed(list[ShownPaper])
    """The rows of the last list shown, which commands accept by number."""
    link_salt: str = ""
    """Part of every signed link. Changing it revokes them."""
    web: WebState = typed(WebState)
    traits: list[str] = json(list)
    """What the profile is known by under another name; see `reader.history`."""


class InterestsRow(SQLModel, table=True):
    """A reader's interests as last named and steered."""

    __tablename__ = "interests"

    reader: int = part_of("reader.id", primary_key=True)
    made_from: str = ""
    """A hash of the likes and of the profile's interests."""
    interests: list[NamedInterest] = typed(list[NamedInterest])


class VoteRow(SQLModel, table=True):
    """A like or dislike: `voted` directly, or else named in the profile."""

    __tablename__ = "statement"

    reader: int = part_of("reader.id", primary_key=True)
    paper: int = Field(foreign_key="paper.key", primary_key=True, index=True)
    voted: bool = Field(primary_key=True)
    stance: str
    interest: str = ""
    stated_at: dt.datetime = moment()
    added: dt.date | None = None
    given_id: str = ""
    stand_in: bool = False
    """See `Origin.IMPORTED`."""


class SavedRow(SQLModel, table=True):
    """A paper on a reading list."""

    __tablename__ = "saved"

    reader: int = part_of("reader.id", primary_key=True)
    paper: int = Field(foreign_key="paper.key", primary_key=True, index=True)
    saved_at: dt.datetime = moment()
    done_at: dt.datetime | None = moment(default=None)
    given_id: str = ""


class ActionRow(SQLModel, table=True):
    """When a reader last did something of one kind to a paper; see `actions.Kind`."""

    __tablename__ = "action"

    reader: int = part_of("reader.id", primary_key=True)
    paper: int = part_of("paper.key", primary_key=True, index=True)
    kind: str = Field(primary_key=True)
    at: dt.datetime = moment()


class MessageRow(SQLModel, table=True):
    """A digest, alert or best-of list in the outbox. Its `key` keeps it from being made twice."""

    __tablename__ = "message"
    __table_args__ = (UniqueConstraint("reader", "key"),)

    id: int = Field(default=None, primary_key=True)
    reader: int = part_of("reader.id")
    key: str
    kind: str
    day: dt.date
    label: str = ""
    notes: list[str] = json(list)
    public_notes: list[str] = json(list)
    """Those of the notes that a shared channel gets. A message of release 1.1 has none."""
    created_at: dt.datetime = moment()


class Verdict(BaseModel, frozen=True):
    """A recommendation without its paper."""

    score: int = 0
    reasons: Reasons = Reasons()
    interest: str = ""
    weak: bool = False
    followed: str = ""
    extra: bool = False
    cites: tuple[str, ...] = ()
    self_citation: bool = False
    draft: str = ""
    uncited: bool = False
    members: tuple[str, ...] = ()
    summary: str = ""

    def on(self, paper: Paper) -> Recommendation:
        return Recommendation(
            paper=paper, **{name: getattr(self, name) for name in Verdict.model_fields}
        )


class SentRow(SQLModel, table=True):
    """A paper in a message, with the score and reasons that it had then."""

    __tablename__ = "sent"

    message: int = part_of("message.id", primary_key=True)
    paper: int = Field(foreign_key="paper.key", primary_key=True, index=True)
    rank: int
    given_id: str = ""
    verdict: Verdict = typed(Verdict)


class DeliveryRow(SQLModel, table=True):
    """A message on its way to one channel."""

    __tablename__ = "delivery"

    message: int = part_of("message.id", primary_key=True)
    channel: str = Field(primary_key=True)
    begun: bool = False
    """Its first part has gone, and with that its notes."""
    papers: list[int] = json(list)
    """The keys of the papers that have gone to every recipient."""
    ahead: dict[str, list[int]] = json(dict)
    """Until it is done: the papers that each recipient has had, if they have had a part."""
    done_at: dt.datetime | None = moment(default=None, index=True)


class CopyRow(SQLModel, table=True):
    """A mail or a Slack thread as it was sent, for the votes that answer it."""

    __tablename__ = "copy"

    name: str = Field(primary_key=True)
    """For a mail, a hash of its token: so the store knows the token, and cannot give it away."""
    reader: int = part_of("reader.id", index=True)
    channel: str
    sent_at: dt.datetime = moment()
    papers: dict[str, int] = json(dict)
    """Each paper's key, by its number in the mail or its message's `ts` in the thread."""
    recipient: str = ""
    reply_to: list[str] = json(list)
    """Hashes of the mail's recipient, and of the addresses at which an answer may be aimed."""
    thread: str = ""
    """Slack's channel ID and the first message's `ts`, with a space between."""


class ChannelRow(SQLModel, table=True):
    """How a reader's channel fares. Its URL is never stored."""

    __tablename__ = "channel"

    reader: int = part_of("reader.id", primary_key=True)
    name: str = Field(primary_key=True)
    succeeded_at: dt.datetime | None = moment(default=None)
    error: str = ""
    failures: int = 0
    failing_since: dt.datetime | None = moment(default=None)
    retry_at: dt.datetime | None = moment(default=None)
    position: dict[str, Any] = json(dict)
    """For a mailbox or Slack's reactions: how far they were read, and which votes have acted."""


class ProgressRow(SQLModel, table=True):
    """How far the daemon has got with a reader; `progress.Progress` explains the fields."""

    __tablename__ = "progress"

    reader: int = part_of("reader.id", primary_key=True)
    turn: int
    state: dict[str, Any] = json(dict)


class LastGoodRow(SQLModel, table=True):
    """A profile as it last loaded, without its secrets."""

    __tablename__ = "last_good"

    reader: int = part_of("reader.id", primary_key=True)
    profile: dict[str, Any] = json(dict)
    saved_at: dt.datetime = moment()


class HeartbeatRow(SQLModel, table=True):
    """The daemon's own state, in a single row."""

    __tablename__ = "heartbeat"

    id: int = Field(default=1, primary_key=True, sa_column_kwargs={"autoincrement": False})
    beat_at: dt.datetime = moment()
    gaps: list[float] = json(list)
    """The seconds between the last few cycles, which tell a service from a nightly cron job."""
    pruned_at: dt.datetime | None = moment(default=None)
    model_error: str = ""
    model_failing_since: dt.datetime | None = moment(default=None)
    operator_error: str = ""
    operator_retry_at: dt.datetime | None = moment(default=None)


class IncidentRow(SQLModel, table=True):
    """Something that is broken, and whether the operator has been told."""

    __tablename__ = "incident"

    name: str = Field(primary_key=True)
    reader: int | None = part_of("reader.id", default=None)
    since: dt.datetime = moment()
    reported: bool = False


class VectorRow(SQLModel, table=True):
    __tablename__ = "vector"

    text_hash: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    data: bytes


class TermsRow(SQLModel, table=True):
    __tablename__ = "terms"

    text_hash: str = Field(primary_key=True)
    tokeniser: str = Field(primary_key=True)
    data: bytes


class SummaryRow(SQLModel, table=True):
    __tablename__ = "summary"

    text_hash: str = Field(primary_key=True)
    author: str = Field(primary_key=True)
    """A hash of the endpoint, its model and the language."""
    data: bytes


class PageRow(SQLModel, table=True):
    """arXiv's HTML page of a paper, as last asked for. Its references go to the paper."""

    __tablename__ = "page"

    paper: int = part_of("paper.key", primary_key=True, sa_column_kwargs={"autoincrement": False})
    read_at: dt.datetime = moment()
    is_missing: bool = True
    image_url: str = ""
    """Of the first figure, until it has been fetched."""
    image: bytes = b""
    caption: str = ""
    may_share: bool = False


class BackgroundRow(SQLModel, table=True):
    """The shared background, or the one made from a reader's own pool."""

    __tablename__ = "background"

    owner: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    version: str
    size: int
    made_at: dt.datetime = moment()
    data: bytes


def chunks(items: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """Split the items into lists, since databases limit the values in one statement."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
