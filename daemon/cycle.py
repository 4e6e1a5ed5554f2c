"""One cycle of the daemon: reload the profiles, ingest, compose what is due, deliver."""

from collections.abc import Callable
from datetime import datetime, timedelta

from daemon.jobs import operator
from daemon.jobs.admit import Admission
from daemon.jobs.compose import compose
from daemon.jobs.deliver import deliver
from daemon.jobs.embed import Backlog, record_model
from daemon.jobs.ingest import Ingest
from daemon.jobs.prune import prune
from daemon.jobs.round import Member, Report, Round
from daemon.roster import Roster
from recommender.digest.message import Message
from recommender.store import operation
from recommender.usecases.workspace import Workspace

__all__ = ["Cycle", "Report"]

BEAT = timedelta(minutes=5)
"""How often a long cycle shows that it is alive."""
GAPS_KEPT = 7  # enough to span the weekend of a cron job that runs on weekdays


class Cycle:
    """All that must outlast a cycle is in the store, so any of them may be the process's first.

    `pulse` is called between small units of work, and may raise a `BaseException` to stop.
    """

    def __init__(
        self, workspace: Workspace, roster: Roster, pulse: Callable[[], None] = lambda: None
    ) -> None:
        self._workspace, self._pulse = workspace, pulse
        self._admission, self._ingest, self._backlog = Admission(roster), Ingest(), Backlog()
        self._beat_at: datetime | None = None
        self._standing: set[str] = set()

    def run(self, send_now: bool = False) -> Report:
        """`send_now` treats every digest, retry and source as due."""
        # It comes first, so that a store that cannot record a delivery stops it being made.
        self._beat(new_cycle=True)
        round = Round(self._workspace, self._keep_alive, send_now)
        members = self.gather(round)
        compose(round, members)
        record_model(round)
        deliver(round, members)
        with round.alone("Reporting to the operator"):
            operator.report(round, members, self._admission.faults)
        with round.alone("Pruning"):
            prune(round)
        standing = dict.fromkeys(round.standing)
        round.report.warnings = [line for line in standing if line not in self._standing]
        self._standing = set(standing)
        return round.report

    def preview(self, send_now: bool = False) -> list[Message]:
        """The messages that `run` would write. Sources are fetched, but nothing counts as sent."""
        round = Round(self._workspace, self._pulse, send_now, dry=True)
        return compose(round, self.gather(round))

    def gather(self, round: Round) -> list[Member]:
        """The steps before `compose`: every member, with its sources up to date."""
        members = self._admission.members(round)
        self._ingest.run(round, members)
        self._backlog.notice(members)
        return members

    def embed_backlog(self, most: int) -> int:
        """Embed some stored papers that lack a vector, the newest first; how many."""
        return self._backlog.embed_some(Round(self._workspace, self._pulse), most)

    def _keep_alive(self) -> None:
        self._pulse()
        if self._beat_at and self._workspace.clock() - self._beat_at > BEAT:
            self._beat(new_cycle=False)

    def _beat(self, new_cycle: bool) -> None:
        self._beat_at = now = self._workspace.clock()
        with self._workspace.store.write() as db:
            before = operation.heartbeat(db)
            if before and new_cycle:
                before.gaps = [*before.gaps, (now - before.beat_at).total_seconds()][-GAPS_KEPT:]
            operation.beat(db, now)
