"""What the web inbox shows: the papers that were sent lately, and the best of the rest."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from recommender.errors import RecommenderError
from recommender.paper import StoredPaper
from recommender.profile import Profile, expand_paths
from recommender.profile.schema import FileSource
from recommender.store import outbox, papers, search
from recommender.store.outbox import Pick
from recommender.store.tables import MessageRow
from recommender.usecases.candidates import gather, stored_pool
from recommender.usecases.feedback import Feedback, current_feedback, stored_feedback
from recommender.usecases.ingest import refresh_file
from recommender.usecases.language import language_warnings
from recommender.usecases.pool import Pool
from recommender.usecases.readers import Reader, open_reader
from recommender.usecases.recommend import Ranked, rank
from recommender.usecases.scoring import lessons_of
from recommender.usecases.workspace import Workspace
from recommender.vote import Rating

LATELY = timedelta(days=7)
FEED_MESSAGES = 30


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


def inbox(
    workspace: Workspace, reader: Reader, feedback: Feedback, count: int, keep: Collection[int] = ()
) -> Inbox:
    """Votes on the papers of `keep` are set aside, so that a list holds still while it is rated."""
    feedback = _without(workspace, feedback, keep)
    sent, pool = sent_lately(workspace, reader), stored_pool(workspace, reader)
    taste, likes = has_taste(workspace, reader, feedback), bool(feedback.rated(Rating.LIKE))
    ranked = ranking(workspace, reader, feedback, pool, count, unsent=True)
    if ranked is None:
        return Inbox(sent, [], len(pool), 0, taste, likes)
    picks = ranked.best(count)
    warnings = [*language_warnings(workspace, reader), *ranked.scored.warnings]
    return Inbox(sent, picks, len(pool), ranked.considered, taste, likes, warnings)


def has_taste(workspace: Workspace, reader: Reader, feedback: Feedback) -> bool:
    lessons = lessons_of(reader, feedback, workspace.clock().date())
    return any(lesson.example.liked for lesson in lessons)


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
    if not has_taste(workspace, reader, feedback):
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
    if dated and now - dated[0][0] < LATELY:
        return dated
    feedback, pool = stored_feedback(workspace, reader), stored_pool(workspace, reader)
    ranked = ranking(workspace, reader, feedback, pool, count, unsent=True)
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    return [(today, pick) for pick in (ranked.best(count, floor=True) if ranked else [])] + dated


def one_sent(workspace: Workspace, reader: Reader, number: int) -> Sent | None:
    with workspace.store.read() as db:
        row = next((row for row in outbox.messages_of(db, reader.id) if row.id == number), None)
        return Sent(row, outbox.picks_of(db, row.id)) if row else None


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
    standing = {work: said for work, said in feedback.votes.items() if work not in works}
    return replace(feedback, votes=standing, known=feedback.known - works)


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


def check_sources(workspace: Workspace, reader: Reader) -> list[str]:
    """Fetch those of the profile's sources and libraries that are stale; gives warnings."""
    warnings = current_feedback(workspace, reader).warnings
    if not reader.profile.sources:
        return warnings
    return [*warnings, *gather(workspace, reader, may_fail=True).warnings]
