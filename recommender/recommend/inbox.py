"""What the web inbox shows: the papers that were sent lately, and the best of the rest."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum, auto
from heapq import nlargest

from recommender.errors import ProfileError, RecommenderError
from recommender.ingest.lookups import complete
from recommender.ingest.refresh import refresh
from recommender.ingest.sources import File, Origin, owner_of, source_row, walk
from recommender.paper import StoredPaper
from recommender.profile import FileSource, Profile
from recommender.reader.feedback import Feedback, current_feedback, stored_feedback
from recommender.reader.readers import Reader, open_reader
from recommender.recommend import filters
from recommender.recommend.candidates import stored_pool
from recommender.recommend.pipeline import has_taste, rank_stored
from recommender.recommend.pool import listed_in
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


def inbox(
    workspace: Workspace, reader: Reader, feedback: Feedback, count: int, keep: Collection[int] = ()
) -> Inbox:
    """Votes on the papers of `keep` are set aside, so that a list holds still while it is rated."""
    feedback = _without(workspace, feedback, keep)
    sent = sent_lately(workspace, reader)
    pool, ranked = rank_stored(workspace, reader, feedback, count, unsent=True)
    taste = bool(ranked) or has_taste(reader, feedback)
    likes = bool(feedback.rated(Rating.LIKE))
    missed = _missed(workspace, reader, feedback, {one.message.id for one in sent})
    if ranked is None:
        return Inbox(sent, [], len(pool), 0, taste, likes, missed=missed)
    picks = ranked.best(count)
    warnings = ranked.warnings
    return Inbox(sent, picks, len(pool), ranked.considered, taste, likes, warnings, missed)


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
    feedback = stored_feedback(workspace, reader)
    _, ranked = rank_stored(workspace, reader, feedback, count, unsent=True)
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
    muted = filters.muted(reader, [pick.paper for _, (_, pick) in found])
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
        for origin in walk(profile.sources, workspace.settings):
            if isinstance(origin, File):
                warnings += refresh(workspace, origin, reader.id).warnings
        warnings += current_feedback(workspace, reader).warnings
    except RecommenderError as error:
        warnings.append(str(error))
    return reader, warnings


def check_sources(workspace: Workspace, reader: Reader) -> tuple[dict[Outcome, list[str]], int]:
    """Ask each of the profile's sources now; gives their labels by outcome, and how much is new."""
    before = stored_pool(workspace, reader).row_of
    labels: dict[Outcome, list[str]] = {outcome: [] for outcome in Outcome}
    for entry in reader.profile.sources:
        origins = walk([entry], workspace.settings)
        if isinstance(entry, FileSource) and not origins:
            labels[Outcome.FAILED].append(entry.file.name)
        for origin in origins:
            labels[_check(workspace, reader, origin)].append(origin.label)
    with suppress(ProfileError):  # the daemon tells the operator
        current_feedback(workspace, reader)
    return labels, len(stored_pool(workspace, reader).row_of.keys() - before)


def _check(workspace: Workspace, reader: Reader, origin: Origin) -> Outcome:
    if not isinstance(origin, File):
        now = workspace.clock()
        row = source_row(workspace, owner_of(origin, reader.id), origin.key, origin.label)
        if workspace.settings.offline:
            return Outcome.OFFLINE
        if row.throttled and row.retry_at and now < row.retry_at:
            return Outcome.THROTTLED
        if not row.error and row.succeeded_at and now - FRESH < row.succeeded_at <= now:
            return Outcome.FRESH
    row = refresh(workspace, origin, reader.id, force=True).row
    if isinstance(origin, File):
        complete(workspace, (found.paper for found in listed_in(workspace, [Window(row.id)])))
    return Outcome.FAILED if row.error else Outcome.READ
