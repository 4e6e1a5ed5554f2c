"""What the steps of one cycle share: its members, its report, and keeping failures apart."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from recommender.errors import RecommenderError, StoreError
from recommender.ingest.sources import SourceState
from recommender.messages.channels import channels_of
from recommender.profile import Profile
from recommender.profile.summaries import Summaries
from recommender.reader.readers import Reader
from recommender.secrets import redact
from recommender.sources import Source
from recommender.store import outbox
from recommender.store.progress import Progress
from recommender.store.tables import ChannelRow
from recommender.workspace import Workspace

log = logging.getLogger(__name__)

RETRY = timedelta(minutes=30)


@dataclass
class Report:
    lines: list[str] = field(default_factory=list)
    """What was done."""
    warnings: list[str] = field(default_factory=list)
    """What is wrong, unless the cycle before said so already."""
    failed: bool = False
    """No source worked, a message could not be delivered, or something unexpected happened."""
    wrong_profiles: bool = False


@dataclass
class Member:
    """A reader during one cycle."""

    reader: Reader
    version: str
    live: list[Source]
    libraries: list[Source]
    progress: Progress
    sources: list[SourceState] = field(default_factory=list)
    library_states: list[SourceState] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.reader.name

    @property
    def profile(self) -> Profile:
        return self.reader.profile


def channels_for(profile: Profile, kind: str) -> list[str]:
    """The names of the channels that take this kind of message."""
    wanted = "alerts" if kind == "alert" else "digests"
    return [name for name, channel in channels_of(profile).items() if wanted in channel.send]


def is_lab_member(profile: Profile) -> bool:
    """Whether the reader is mailed through the lab's server, and so cannot mend files."""
    return bool(profile.email)


def is_newcomer(profile: Profile) -> bool:
    """Whether it is a lab member's profile whose likes are still to come through the inbox."""
    names_taste = profile.about or profile.liked or profile.interests or profile.disliked
    return bool(profile.email and profile.sources and not (names_taste or profile.members))


@dataclass
class Cycle:
    workspace: Workspace
    beat: Callable[[], None]
    send_now: bool = False
    dry: bool = False
    """Nothing is recorded as sent or settled."""
    report: Report = field(default_factory=Report)
    standing: list[str] = field(default_factory=list)
    """Lines on what is still wrong, which a service should not log every minute."""
    model_error: str | None = None
    """`None` until the model has been needed."""
    readers: dict[str, Reader] = field(default_factory=dict)
    """Everyone who is served, by name."""
    summary_seconds: list[float] = field(default_factory=list)
    summary_errors: dict[Summaries, str] = field(default_factory=dict)

    def say(self, line: str) -> None:
        self.report.lines.append(redact(line))

    def complain(self, line: str) -> None:
        self.standing.append(redact(line))

    def withhold(self, member: Member, warnings: Iterable[str]) -> None:
        """Keep warnings out of the member's messages, and pass them to the operator."""
        for warning in map(redact, warnings):
            member.withheld.append(warning)
            self.complain(f"{member.name}: {warning}")

    def record_attempt(self, channel: ChannelRow, problem: str, at_once: bool = False) -> None:
        """Store how sending to a channel, or reading its votes, went."""
        with self.workspace.store.write() as db:
            outbox.record_attempt(db, channel, problem, self.workspace.clock(), at_once)

    @property
    def profiles(self) -> list[Profile]:
        return [reader.profile for reader in self.readers.values()]

    def is_time(self, retry_at: datetime | None) -> bool:
        """Whether a retry is due. A wait of more than a day comes from a wrong clock."""
        now = self.workspace.clock()
        return self.send_now or not retry_at or not now < retry_at < now + timedelta(days=1)

    @contextmanager
    def isolated(self, name: str, record: Callable[[str], object] | None = None) -> Iterator[None]:
        """Run a unit of work, and report its failure without raising, unless the store fails."""
        self.beat()
        try:
            yield
        except StoreError:
            raise
        except Exception as error:
            cause = str(error)
            if not isinstance(error, RecommenderError):
                log.exception("%s failed unexpectedly", name)
                cause = f"Unexpected {type(error).__name__}: {error}. The log has the details."
            self.report.failed = True
            self.complain(f"{name}: {cause}")
            if record:
                record(redact(cause))
