"""Reading arXiv's pages of the best new papers, slowly and ahead of each digest."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from daemon import schedule
from daemon.compose import pools
from daemon.compose.builder import MessageBuilder, WriteConflict
from daemon.cycle import Cycle, Member, channels_for
from daemon.embedding import with_model
from recommender.errors import ProfileError
from recommender.ingest.pages import DEADLINE, PACE, PageReader, arxiv_id
from recommender.paper import StoredPaper
from recommender.store import pages
from recommender.workspace import Workspace

FINALISTS = 30
AHEAD = timedelta(hours=12)
"""How long before a digest its finalists are read."""
MOST_IN_ONE_RUN = timedelta(minutes=5)


class Finalists:
    """Each member's best papers, and one queue of requests for all of them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._reader = workspace, PageReader(workspace)
        self._lists: dict[str, tuple[object, list[StoredPaper]]] = {}
        """By member: what their list was made from, and the list."""
        self._queue: list[tuple[StoredPaper, bool]] = []
        """Each paper twice: for its page, and then for its image."""
        self._next_digest: datetime | None = None

    def choose(self, cycle: Cycle, members: Sequence[Member]) -> None:
        """Rank for the members whose digest is near, unless their sources have not changed."""
        now, lists, times = self._workspace.clock(), {}, []
        # A state folder keeps no pages, so they are read in the run that sends the digest.
        ahead = timedelta() if self._workspace.settings.state else AHEAD
        shared: dict[str, pools.Pools] = {}
        for member in members:
            profile, state = member.profile, member.progress
            if profile.paused or state.error or not channels_for(profile, "digest"):
                continue
            times.append(due := schedule.next_digest(profile.digest, state, now))
            is_near = due - now <= ahead
            is_fresh = bool(state.last_digest and now - state.last_digest < ahead)
            if profile.full_text and not self._workspace.settings.offline and (is_near or is_fresh):
                basis = is_near, member.version, due, [one.latest for one in member.sources]
                lists[member.name] = self._lists.get(member.name, (None, []))
                if lists[member.name][0] != basis:
                    own = with_model(cycle, profile.model)
                    kept = shared.setdefault(profile.model, pools.Pools(own))
                    builder = MessageBuilder(own, member, kept, now)
                    with cycle.isolated(member.name):
                        best = _best(builder) if is_near else []
                        lists[member.name] = basis, best + (_sent(builder) if is_fresh else [])
        self._next_digest = min((time for time in times if time > now), default=None)
        if lists != self._lists:
            self._lists, self._queue = lists, _in_turns([found for _, found in lists.values()])

    @property
    def has_work(self) -> bool:
        return bool(self._queue)

    def read_next(self) -> bool:
        """Make the next request if its turn has come; whether one was made."""
        soon = self._workspace.clock() + DEADLINE
        if not self._queue or (self._next_digest and soon >= self._next_digest):
            return False
        if not self._reader.wait():
            while self._queue:
                if self._reader.read(*self._queue.pop(0)):
                    return True
        return False

    def read_for_a_while(self, beat: Callable[[], None], began: datetime) -> None:
        """Read pages for a few minutes, or until a request fails. `once` uses this."""
        until = began + MOST_IN_ONE_RUN
        while self._queue and (wait := self._reader.wait()) <= PACE:
            if self._workspace.clock() + wait >= until:
                break
            beat()
            if self._reader.is_wanted(*self._queue[0]):
                self._workspace.http.sleep(wait.total_seconds())
                if not self.read_next():
                    break
            else:
                self._queue.pop(0)
        self._reader.close()


def _best(builder: MessageBuilder) -> list[StoredPaper]:
    """The papers that the next digest will be chosen from. No draft has a say in them."""
    member, state = builder.member, builder.member.progress
    daily = [one for one in member.sources if one.row.key not in state.lists]
    windows = pools.with_passed_over(daily, state.marks, state, builder.now)
    new = pools.new_since(daily, state.marks, state, builder.now)
    with suppress(ProfileError, WriteConflict):  # composing tells of these
        if new and any(map(arxiv_id, (one.paper for one in builder.pools.listed(windows)))):
            pool, _ = builder.pools.for_digest(member.reader.id, windows, new)
            if ranked := builder.rank(pool):
                return [pool.stored[row] for row in ranked.rows[ranked.order(FINALISTS)]]
    return []


def _sent(builder: MessageBuilder) -> list[StoredPaper]:
    """The papers of the last digest, which did not wait. The inbox still shows their figures."""
    with builder.cycle.workspace.store.read() as db:
        return pages.last_digest(db, builder.member.reader.id)


def _in_turns(lists: Sequence[Sequence[StoredPaper]]) -> list[tuple[StoredPaper, bool]]:
    """The queue: everyone's first paper, then everyone's second. Lower images come last."""
    steps = [
        ((FINALISTS * (is_image and place >= 10) + place, is_image), found)
        for papers in lists
        for place, found in enumerate(papers)
        if arxiv_id(found.paper)
        for is_image in (False, True)
    ]
    steps.sort(key=lambda step: step[0])
    return list({(found.work, image): (found, image) for (_, image), found in steps}.values())
