"""The steps of a cycle, in order: profiles, votes, ingest, compose, deliver, report, prune."""

from collections.abc import Callable
from datetime import datetime, timedelta

from daemon import incidents
from daemon.compose.outbox import compose
from daemon.compose.pools import PASSED_OVER
from daemon.cycle import Cycle, Member, Report
from daemon.delivery import deliver
from daemon.embedding import Backlog, record_model
from daemon.finalists import Finalists
from daemon.ingest import Ingest
from daemon.profiles import MemberLoader, ProfileSet
from daemon.voting.reactions import read_reactions
from daemon.voting.replies import read_replies
from recommender.messages.message import Message
from recommender.messages.wording import count
from recommender.store import pages, progress, pruning
from recommender.workspace import Workspace

BEAT = timedelta(minutes=5)
"""How often a long cycle shows that it is alive."""
PRUNE_EVERY = timedelta(days=1)
THUMBNAILS_KEPT = timedelta(days=60)
GAPS_KEPT = 7  # enough to span the weekend of a cron job that runs on weekdays


class Runner:
    """Runs cycles. All that must outlast one is in the store, so a restart loses nothing.

    `beat` is called between small units of work, and may raise a `BaseException` to stop.
    """

    def __init__(
        self, workspace: Workspace, profile_set: ProfileSet, beat: Callable[[], None] = lambda: None
    ) -> None:
        self._workspace, self._on_beat = workspace, beat
        self._loader, self._ingest, self._backlog = MemberLoader(profile_set), Ingest(), Backlog()
        self.finalists = Finalists(workspace)
        self._beat_at: datetime | None = None
        self._standing: set[str] = set()

    def run(self, send_now: bool = False) -> Report:
        """Run one cycle. `send_now` treats every digest, retry and source as due."""
        # It comes first, so that a store that cannot record a delivery stops it being made.
        self._beat(new_cycle=True)
        cycle = Cycle(self._workspace, self._keep_alive, send_now)
        members, began = self._loader.members(cycle), self._workspace.clock()
        act_on_replies = read_replies(cycle, members)
        read_reactions(cycle, members)
        for ready in self._ingest.run(cycle, members):
            if self._workspace.settings.state:  # such a run has no earlier chance
                self.finalists.choose(cycle, ready)
                self.finalists.read_for_a_while(cycle.beat, began)
            act_on_replies(False)
            compose(cycle, ready)
            record_model(cycle)
            self._workspace.store.save_state()  # what is sent must first be on record
            deliver(cycle, ready)
        act_on_replies(True)
        self._backlog.notice(members)
        self.finalists.choose(cycle, members)
        with cycle.isolated("Reporting to the operator"):
            incidents.report(cycle, members, self._loader.faults)
        with cycle.isolated("Pruning"):
            prune(cycle, members)
        standing = dict.fromkeys(cycle.standing)
        cycle.report.warnings = [line for line in standing if line not in self._standing]
        self._standing = set(standing)
        return cycle.report

    def preview(self, send_now: bool = False) -> list[Message]:
        """The messages that `run` would write. Sources are fetched, but nothing counts as sent."""
        cycle = Cycle(self._workspace, self._on_beat, send_now, dry=True)
        return compose(cycle, self.gather(cycle))

    def gather(self, cycle: Cycle) -> list[Member]:
        """The steps before `compose`: every member, with its sources up to date."""
        groups = self._ingest.run(cycle, self._loader.members(cycle))
        return list({member.name: member for ready in groups for member in ready}.values())

    def embed_backlog(self, most: int) -> int:
        """Embed some stored papers that lack a vector, the newest first; how many."""
        return self._backlog.embed_some(Cycle(self._workspace, self._on_beat), most)

    def _keep_alive(self) -> None:
        self._on_beat()
        if self._beat_at and self._workspace.clock() - self._beat_at > BEAT:
            self._beat(new_cycle=False)

    def _beat(self, new_cycle: bool) -> None:
        self._beat_at = now = self._workspace.clock()
        with self._workspace.store.write() as db:
            before = progress.heartbeat(db)
            if before and new_cycle:
                before.gaps = [*before.gaps, (now - before.beat_at).total_seconds()][-GAPS_KEPT:]
            progress.beat(db, now)


def prune(cycle: Cycle, members: list[Member]) -> None:
    workspace, now = cycle.workspace, cycle.workspace.clock()
    with workspace.store.read() as db:
        heartbeat = progress.heartbeat(db)
    if heartbeat and heartbeat.pruned_at and abs(now - heartbeat.pruned_at) < PRUNE_EVERY:
        return
    # Noted first, so that a failure is not repeated every minute.
    with workspace.store.write() as db:
        progress.beat(db, now).pruned_at = now
    if not (heartbeat and heartbeat.pruned_at):
        return
    # Ages count up to the pruning before, so that a wrong clock deletes nothing at once.
    then = min(now, heartbeat.pruned_at)
    before = then - timedelta(days=workspace.settings.keep_days)
    if workspace.settings.state and members:
        # A state folder keeps a paper only while it may still come into somebody's digest.
        served = (one.progress.served_at or one.progress.started_at for one in members)
        before = max(before, min(*served, then - PASSED_OVER) - timedelta(days=1))
    with workspace.store.write() as db:
        pages.prune(db, then - THUMBNAILS_KEPT)
        pruned = 0 if pruning.follows_a_leap(db, now) else pruning.prune(db, before)
    if pruned:
        cycle.say(f"Pruned {count(pruned, 'old paper')}.")
