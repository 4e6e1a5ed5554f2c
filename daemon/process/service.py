"""The process: it takes the store's lock, starts the work, and watches over it."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, closing, contextmanager
from typing import TypeVar

from daemon.cycle import Report
from daemon.process import memory
from daemon.process.embedder import ChildEncoder
from daemon.process.scheduler import Scheduler, turn_to_work
from daemon.process.systemd import Notifier, StopRequest
from daemon.process.watchdog import Stopped, Watchdog, WatchedWorkspace
from daemon.profiles import ProfileSet
from daemon.runner import Runner
from recommender.background import in_background
from recommender.clock import system_clock
from recommender.errors import RecommenderError, StoreError
from recommender.messages.message import Message
from recommender.ranking import offload
from recommender.settings import Settings
from recommender.store.database import Store, store_url
from recommender.store.locks import LockKind, lock_on
from recommender.workspace import Workspace

log = logging.getLogger(__name__)

T = TypeVar("T")
TICK = 0.5
"""Seconds between two looks at the signals, the lock and the watchdog."""


class Service:
    def __init__(self, settings: Settings, profile_set: ProfileSet, stop: StopRequest) -> None:
        self._settings, self._profile_set, self._stop = settings, profile_set, stop
        with closing(Store.open(settings)) as store:
            self._place, self._has_standby = store.place, store.file is None
        self._lock = lock_on(store_url(settings), LockKind.DAEMON)
        self._encoder = ChildEncoder(settings)
        self._systemd = Notifier()
        self._tick = min(TICK, self._systemd.ping_interval / 2 or TICK)

    def run(self) -> None:
        """Serve until a signal. On PostgreSQL, stand by whenever the lock is another's."""
        memory.use_one_arena()
        with closing(self), offload.through(self._encoder.call), ExitStack() as web:
            if not self._lock.acquire() and not self._has_standby:
                raise self._refusal()
            if self._settings.web:
                self._start_web(web)
            self._systemd.ready()
            while not self._stop.signal:
                self._take_a_turn()
        log.info("Stopped.")

    def once(self, send_now: bool) -> Report:
        """Raises `Stopped` if a signal comes first."""
        with closing(self):
            if not self._lock.acquire():
                raise self._refusal()
            watchdog = Watchdog(self._lock.is_mine)

            def work(runner: Runner) -> Report:
                with turn_to_work(watchdog, self._settings):
                    report = runner.run(send_now)
                    if not send_now:  # for the digest that a later run will send
                        runner.finalists.read_for_a_while(watchdog.beat, system_clock())
                    return report

            return self._watch_over(watchdog, work)

    def preview(self, send_now: bool) -> list[Message]:
        """It sends nothing, and so needs no lock."""
        watchdog = Watchdog(lambda: True)

        def work(runner: Runner) -> list[Message]:
            with watchdog.working():
                return runner.preview(send_now)

        with closing(self):
            return self._watch_over(watchdog, work)

    def close(self) -> None:
        self._encoder.close()
        self._lock.release()

    def _take_a_turn(self) -> None:
        try:
            if self._lock.is_mine() or self._lock.acquire():
                self._lead()
            else:
                self._stand_by(f"Standing by: another daemon is active on {self._place}.")
        except StoreError as error:
            self._stand_by(f"Waiting for the store. {error}")

    def _lead(self) -> None:
        watchdog = Watchdog(self._lock.is_mine)
        with self._runner(watchdog) as runner:
            scheduler = Scheduler(runner, self._profile_set, watchdog, self._settings)
            log.info("Active on %s, for %s.", self._place, self._settings.profiles_path)
            scheduler.start()
            try:
                while not self._stop.signal and self._lock.is_mine():
                    scheduler.follow_clock()
                    self._report(watchdog, scheduler.status)
                    time.sleep(self._tick)
            finally:
                self._halt(watchdog)
                scheduler.stop()
        if not self._stop.signal:
            log.warning("The lock on the store was lost, so this daemon has stopped acting.")
            self._lock.release()

    def _report(self, watchdog: Watchdog, status: str) -> None:
        # A cycle beats every minute even when idle, so silence shows a stuck scheduler as well.
        if watchdog.is_stuck:
            self._announce("The work is stuck, and the watchdog is no longer fed.", logging.ERROR)
        else:
            self._systemd.status(status)
            self._systemd.alive()

    def _stand_by(self, reason: str) -> None:
        self._announce(reason, logging.INFO)
        self._systemd.alive()
        time.sleep(self._tick)
        if self._stop.signal:
            self._systemd.stopping()

    def _announce(self, state: str, level: int) -> None:
        if self._systemd.status(state):
            log.log(level, "%s", state)

    def _watch_over(self, watchdog: Watchdog, work: Callable[[Runner], T]) -> T:
        with self._runner(watchdog) as runner:
            outcome = in_background(lambda: work(runner))
            while not wait([outcome], self._tick).done:
                if self._stop.signal:
                    self._halt(watchdog)
                    raise Stopped
                if watchdog.is_stuck:  # under cron, it would keep every later run out
                    raise RecommenderError("The cycle is stuck, and was given up. Run it again.")
            if isinstance(outcome.exception(), Stopped):
                raise StoreError(f"The lock on {self._place} was lost. Run the cycle again.")
            return outcome.result()

    def _halt(self, watchdog: Watchdog) -> None:
        if self._stop.signal:
            self._systemd.stopping()
        if not watchdog.stop():
            log.warning("The work did not stop in time. A message on its way may be repeated.")

    @contextmanager
    def _runner(self, watchdog: Watchdog) -> Iterator[Runner]:
        with WatchedWorkspace(self._settings, self._encoder, watchdog) as workspace:
            yield Runner(workspace, self._profile_set, watchdog.beat)

    def _start_web(self, running: ExitStack) -> None:
        """Digests matter more than the inbox, so no failure here stops the service."""
        try:
            from daemon.web.server import WebServer

            workspace = running.enter_context(Workspace(self._settings, encoder=self._encoder))
            server = WebServer(workspace, self._profile_set)
            server.start()
        except Exception as error:
            is_bug = not isinstance(error, RecommenderError | OSError)
            log.warning("Carrying on without the web inbox: %s", error, exc_info=is_bug)
            return
        running.callback(server.stop)
        running.callback(self._encoder.close)  # first, since a request may be waiting for it
        log.info("The web inbox is at %s", server.url)

    def _refusal(self) -> RecommenderError:
        return RecommenderError(
            f"Another recommend-daemon is already running on {self._place}, and two would send "
            "twice. Stop that one first; `recommend-daemon status` works beside it."
        )
