"""What the web inbox shows: the papers that were sent lately, and the best of the rest."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum, auto
from heapq import nlargest

from recommender.errors import ProfileError, RecommenderError
from recommender.ingest.refresh import complete, fetch_if_due, owner_of, refresh_file, source_row
from recommender.paper import StoredPaper
from recommender.profile import Profile, expand_paths
from recommender.profile.schema import FileSource, LiveSource
from recommender.reader.feedback import Feedback, current_feedback, stored_feedback
from recommender.reader.readers import Reader, open_reader
from recommender.recommend.candidates import stored_pool
from recommender.recommend.pipeline import Ranked, rank
from recommender.recommend.pool import Matcher, Pool, listed_in
from recommender.recommend.scoring import examples_of
from recommender.store import outbox, papers, search
from recommender.store.listings import Window
from recommender.store.outbox import Pick
from recommender.store.tables import MessageRow
from recommender.vote import Rating
from recommender.workspace import Workspace

LATELY = timedelta(days=7)
FEED_MESSAGES = 30
MISSED_FOR = timedelta(days=30)
MOST_MISSED = 50
VISIT = timedelta(hours=1)
"""A paper that was seen stays this long, so that a reload changes nothing."""
FRESH = timedelta(minutes=1)
"""A source that answered this recently is not asked again, however often a reader presses."""


@dataclass(frozen=True, slots=True)
class Sent:
    message: MessageRow
    picks: list[Pick]
    """With the scores and reasons that they were sent with."""


@dataclass(frozen=True, slots=True)
class Inbox:
    sent: list[Sent]
    """The latest digest and what came after it, the newest first."""
    picks: list[Pick]
    """The present ranking of what is neither sent nor voted on."""
    listed: int
    considered: int
    has_taste: bool
    has_likes: bool
    """They give no taste until their abstracts are looked up."""
    warnings: list[str] = field(default_factory=list)
    missed: list[Sent] = field(default_factory=list)
    """Earlier messages, each with only the papers that were neither seen nor rated."""

    @property
    def sent_best_first(self) -> list[Pick]:
        picks = (pick for sent in self.sent + self.missed for pick in sent.picks)
        return sorted(picks, key=lambda pick: -pick[1].score)


class Outcome(Enum):
    READ = auto()
    FRESH = auto()
    FAILED = auto()
    THROTTLED = auto()
    OFFLINE = auto()


@dataclass(frozen=True, slots=True)
class SourceCheck:
    label: str
    outcome: Outcome


def inbox(
    workspace: Workspace, reader: Reader, feedback: Feedback, count: int, keep: Collection[int] = ()
) -> Inbox:
    """Votes on the papers of `keep` are set aside, so that a list holds still while it is rated."""
    feedback = _without(workspace, feedback, keep)
    sent, pool = sent_lately(workspace, reader), stored_pool(workspace, reader)
    taste, likes = has_taste(reader, feedback), bool(feedback.rated(Rating.LIKE))
    ranked = ranking(workspace, reader, feedback, pool, count, unsent=True)
    missed = _missed(workspace, reader, feedback, {one.message.id for one in sent})
    if ranked is None:
        return Inbox(sent, [], len(pool), 0, taste, likes, missed=missed)
    picks = ranked.best(count)
    warnings = ranked.scored.warnings
    return Inbox(sent, picks, len(pool), ranked.considered, taste, likes, warnings, missed)


def has_taste(reader: Reader, feedback: Feedback) -> bool:
    return any(vote.rating is Rating.LIKE for vote in examples_of(reader, feedback))


def ranking(
    workspace: Workspace,
    reader: Reader,
    feedback: Feedback,
    pool: Pool,
    count: int,
    *,
    unsent: bool = False,
) -> Ranked | None:
    """As `rank`, but a reader who likes nothing yet is no error."""
    if not has_taste(reader, feedback):
        return None
    return rank(workspace, reader, feedback, pool, count=count, unsent=unsent)


def history(workspace: Workspace, reader: Reader, start: int, most: int) -> list[Sent]:
    """The reader's messages, the newest first."""
    with workspace.store.read() as db:
        rows = outbox.messages_of(db, reader.id)[start : start + most]
        return [Sent(row, outbox.picks_of(db, row.id)) for row in rows]


def latest_picks(workspace: Workspace, reader: Reader) -> list[tuple[datetime, Pick]]:
    """What was sent, and when. For a reader who gets no messages, also what would be sent now."""
    sent = history(workspace, reader, 0, FEED_MESSAGES)
    dated = [(one.message.created_at, pick) for one in sent for pick in one.picks]
    now, count = workspace.clock(), reader.profile.digest.papers
    if dated and now - dated[0][0] < LATELY and not reader.profile.paused:
        return dated
    feedback, pool = stored_feedback(workspace, reader), stored_pool(workspace, reader)
    ranked = ranking(workspace, reader, feedback, pool, count, unsent=True)
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    return [(today, pick) for pick in (ranked.best(count, floor=True) if ranked else [])] + dated


def one_sent(workspace: Workspace, reader: Reader, number: int) -> Sent | None:
    with workspace.store.read() as db:
        row = next((row for row in outbox.messages_of(db, reader.id) if row.id == number), None)
        return Sent(row, outbox.picks_of(db, row.id)) if row else None


def neighbours(workspace: Workspace, reader: Reader, number: int) -> list[MessageRow | None]:
    """The messages before and after this one."""
    with workspace.store.read() as db:
        rows = [None, *outbox.messages_of(db, reader.id), None]
    place = [row and row.id for row in rows].index(number)
    return [rows[place + 1], rows[place - 1]]


def mark_seen(workspace: Workspace, reader: Reader, keys: Collection[int]) -> None:
    with workspace.store.write() as db:
        outbox.mark_seen(db, reader.id, keys, workspace.clock())


def _missed(
    workspace: Workspace, reader: Reader, feedback: Feedback, shown: Collection[int]
) -> list[Sent]:
    now = workspace.clock()
    with workspace.store.read() as db:
        unseen = outbox.unseen(db, reader.id, now - MISSED_FOR, now - VISIT)
        work_of = papers.works(db, [key for _, key in unseen])
        unseen = {(m, key) for m, key in unseen if work_of[key] not in feedback.known}
        wanted = {message for message, _ in unseen}.difference(shown)
        rows = [row for row in outbox.messages_of(db, reader.id) if row.id in wanted]
        found = [(row, pick) for row in rows for pick in outbox.picks_of(db, row.id)]
    muted = Matcher([pick.paper for _, (_, pick) in found]).matches(reader.profile.mute)
    left = [
        pick
        for place, (row, pick) in enumerate(found)
        if (row.id, pick[0]) in unseen and place not in muted
    ]
    best = {key for key, _ in nlargest(MOST_MISSED, left, key=lambda pick: pick[1].score)}
    missed = (Sent(row, [p for m, p in found if m is row and p[0] in best]) for row in rows)
    return [one for one in missed if one.picks]


def sent_lately(workspace: Workspace, reader: Reader) -> list[Sent]:
    found = []
    with workspace.store.read() as db:
        for row in outbox.messages_of(db, reader.id):
            if row.created_at < workspace.clock() - LATELY:
                break
            if picks := outbox.picks_of(db, row.id):
                found.append(Sent(row, picks))
                if row.kind == "digest":
                    break
    return found


def _without(workspace: Workspace, feedback: Feedback, keys: Collection[int]) -> Feedback:
    with workspace.store.read() as db:
        works = {found.work for found in papers.load(db, keys).values()}
    return feedback.without(works)


def visible_paper(workspace: Workspace, reader: Reader, key: int) -> StoredPaper | None:
    with workspace.store.read() as db:
        return search.visible_paper(db, reader.id, key)


def prepare(workspace: Workspace, profile: Profile) -> tuple[Reader, list[str]]:
    """Store what pages need, the likes and the files of papers; gives the reader and warnings."""
    reader = open_reader(workspace, profile)
    warnings = []
    try:
        for spec in profile.sources:
            for path in expand_paths(spec.file) if isinstance(spec, FileSource) else ():
                warnings += refresh_file(workspace, reader.id, path).warnings
        warnings += current_feedback(workspace, reader).warnings
    except RecommenderError as error:
        warnings.append(str(error))
    return reader, warnings


def check_sources(workspace: Workspace, reader: Reader) -> tuple[list[SourceCheck], int]:
    """Ask each of the profile's sources now; gives how each fared, and how many papers are new."""
    before = stored_pool(workspace, reader).row_of
    checks = [one for spec in reader.profile.sources for one in _check(workspace, reader, spec)]
    with suppress(ProfileError):  # the daemon tells the operator
        current_feedback(workspace, reader)
    return checks, len(stored_pool(workspace, reader).row_of.keys() - before)


def _check(
    workspace: Workspace, reader: Reader, spec: LiveSource | FileSource
) -> Iterator[SourceCheck]:
    from recommender.sources import sources_for

    if isinstance(spec, FileSource):
        if not (paths := expand_paths(spec.file)):
            yield SourceCheck(spec.file.name, Outcome.FAILED)
        for path in paths:
            row = refresh_file(workspace, reader.id, path).source
            complete(workspace, (found.paper for found in listed_in(workspace, [Window(row.id)])))
            yield SourceCheck(row.label, Outcome.FAILED if row.error else Outcome.READ)
        return
    for source in sources_for(spec, workspace.settings):
        now = workspace.clock()
        row = source_row(workspace, owner_of(source, reader.id), source.key, source.label)
        if workspace.settings.offline:
            outcome = Outcome.OFFLINE
        elif row.throttled and row.retry_at and now < row.retry_at:
            outcome = Outcome.THROTTLED
        elif not row.error and row.succeeded_at and now - FRESH < row.succeeded_at <= now:
            outcome = Outcome.FRESH
        else:
            asked = fetch_if_due(
                workspace, workspace.http, source, reader.id, insist=True, force=True
            )
            outcome = Outcome.FAILED if asked.failed else Outcome.READ
        yield SourceCheck(source.label, outcome)
