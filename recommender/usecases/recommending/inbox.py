"""The morning page: what was sent lately, and the best of the rest. It writes nothing."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from recommender.store import messages, rows
from recommender.store.messages import Pick
from recommender.store.statements import Stance
from recommender.store.tables import MessageRow
from recommender.usecases.reader.opinions import Opinions, stored_opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.reader.visits import stored_pool
from recommender.usecases.recommending.lessons import lessons_of
from recommender.usecases.recommending.pool import Pool
from recommender.usecases.recommending.ranked import Ranked, rank
from recommender.usecases.workspace import Workspace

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
    workspace: Workspace, reader: Reader, opinions: Opinions, count: int, keep: Collection[int] = ()
) -> Inbox:
    """Votes on the papers of `keep` are set aside, so that a list holds still while it is rated."""
    opinions = _without(workspace, opinions, keep)
    sent, pool = sent_lately(workspace, reader), stored_pool(workspace, reader)
    taste, likes = has_taste(workspace, reader, opinions), bool(opinions.with_stance(Stance.LIKE))
    ranked = ranking(workspace, reader, opinions, pool, count, unsent=True)
    if ranked is None:
        return Inbox(sent, [], len(pool), 0, taste, likes)
    picks = ranked.best(count)
    return Inbox(sent, picks, len(pool), ranked.considered, taste, likes, ranked.scored.warnings)


def has_taste(workspace: Workspace, reader: Reader, opinions: Opinions) -> bool:
    lessons = lessons_of(reader, opinions, workspace.clock().date())
    return any(lesson.example.liked for lesson in lessons)


def ranking(
    workspace: Workspace,
    reader: Reader,
    opinions: Opinions,
    pool: Pool,
    count: int,
    *,
    unsent: bool = False,
) -> Ranked | None:
    """As `rank`, but a reader who likes nothing yet is no error."""
    if not has_taste(workspace, reader, opinions):
        return None
    return rank(workspace, reader, opinions, pool, count=count, unsent=unsent)


def history(workspace: Workspace, reader: Reader, start: int, most: int) -> list[Sent]:
    """The reader's messages, the newest first."""
    with workspace.store.read() as db:
        rows = messages.of_reader(db, reader.id)[start : start + most]
        return [Sent(row, messages.picks_of(db, row.id)) for row in rows]


def latest_picks(workspace: Workspace, reader: Reader) -> list[tuple[datetime, Pick]]:
    """What was sent, and when. For a reader who gets no messages, also what would be sent now."""
    sent = history(workspace, reader, 0, FEED_MESSAGES)
    dated = [(one.message.created_at, pick) for one in sent for pick in one.picks]
    now, count = workspace.clock(), reader.profile.digest.papers
    if dated and now - dated[0][0] < LATELY:
        return dated
    opinions, pool = stored_opinions(workspace, reader), stored_pool(workspace, reader)
    ranked = ranking(workspace, reader, opinions, pool, count, unsent=True)
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    return [(today, pick) for pick in (ranked.best(count, floor=True) if ranked else [])] + dated


def one_sent(workspace: Workspace, reader: Reader, number: int) -> Sent | None:
    with workspace.store.read() as db:
        row = next((row for row in messages.of_reader(db, reader.id) if row.id == number), None)
        return Sent(row, messages.picks_of(db, row.id)) if row else None


def sent_lately(workspace: Workspace, reader: Reader) -> list[Sent]:
    found = []
    with workspace.store.read() as db:
        for row in messages.of_reader(db, reader.id):
            if row.created_at < workspace.clock() - LATELY:
                break
            if picks := messages.picks_of(db, row.id):
                found.append(Sent(row, picks))
                if row.kind == "digest":
                    break
    return found


def _without(workspace: Workspace, opinions: Opinions, keys: Collection[int]) -> Opinions:
    with workspace.store.read() as db:
        works = {found.work for found in rows.load(db, keys).values()}
    standing = {work: said for work, said in opinions.standing.items() if work not in works}
    return replace(opinions, standing=standing, known=opinions.known - works)
