"""When the active daemon works: a cycle each minute, and embedding and reading in between."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, timedelta

from apscheduler.events import EVENT_JOB_EXECUTED, JobExecutionEvent
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from daemon.cycle import Report
from daemon.process import memory
from daemon.process.watchdog import Stopped, Watchdog
from daemon.profiles import ProfileSet
from daemon.runner import Runner
from recommender.clock import system_clock
from recommender.errors import RecommenderError
from recommender.settings import Settings
from recommender.store.database import store_url
from recommender.store.locks import LockKind, lock_on

log = logging.getLogger(__name__)

PERIOD = timedelta(minutes=1)
LOOK_AT_PROFILES = timedelta(seconds=2)
SLICE = 64
"""Papers embedded at a stretch, which is the most that a due digest waits for."""
BREATHER = timedelta(seconds=0.1)
"""Between slices, so that a command that waits for the work lock gets its turn."""


class Scheduler:
    """One thread does all the work, so a cycle never meets another, nor a slice of embedding."""

    def __init__(
        self, runner: Runner, profile_set: ProfileSet, watchdog: Watchdog, settings: Settings
    ) -> None:
        self._runner, self._profile_set = runner, profile_set
        self._watchdog, self._settings = watchdog, settings
        self._served = profile_set.profiles, profile_set.problems
        self._complaints: dict[str, str] = {}
        self._embedded = 0
        self.status = "Running the first cycle"
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            executors={"default": ThreadPoolExecutor(1)},
            # By default a job that is a second late, as after a suspend, would be dropped.
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )

    def start(self) -> None:
        for name, work, period in (
            ("cycle", self._run_cycle, PERIOD),
            ("embedding", self._embed_slice, PERIOD),
            ("reading", self._read_page, LOOK_AT_PROFILES),
            ("profiles", self._look_at_profiles, LOOK_AT_PROFILES),
        ):
            self._scheduler.add_job(
                self._survive, "interval", [name, work], id=name, seconds=period.total_seconds()
            )
        self._scheduler.add_listener(self._follow_up, EVENT_JOB_EXECUTED)
        self._bring_forward("cycle")
        self._scheduler.start()

    def stop(self) -> None:
        self._scheduler.shutdown(wait=False)

    def follow_clock(self) -> None:
        """A clock that was set back would put the next runs off by as much."""
        for job in self._scheduler.get_jobs():
            if job.next_run_time > system_clock() + 2 * PERIOD:
                self._bring_forward(job.id)

    def _survive(self, name: str, work: Callable[[], str | None]) -> str | None:
        """Do a job, and name the one that should follow. A failure ends this run alone."""
        try:
            following = work()
        except Stopped:
            return None
        except Exception as error:
            # Told once: a full disk would otherwise fill the log as well.
            if self._complaints.get(name) != str(error):
                is_bug = not isinstance(error, RecommenderError | OSError)
                log.error(
                    "The %s failed, and will be tried again: %s", name, error, exc_info=is_bug
                )
            self._complaints[name] = str(error)
            self.status = f"The {name} failed: {error}"
            return None
        if self._complaints.pop(name, None) is not None:
            log.info("The %s works again.", name)
        return following

    def _run_cycle(self) -> str:
        with turn_to_work(self._watchdog, self._settings):
            self._profile_set.reload()
            self._served = self._profile_set.profiles, self._profile_set.problems
            report = self._runner.run()
        for warning in report.warnings:
            log.warning("%s", warning)
        for line in report.lines:
            log.info("%s", line)
        self.status = _summary(report, len(self._profile_set.profiles))
        return "embedding"

    def _embed_slice(self) -> str | None:
        with turn_to_work(self._watchdog, self._settings):
            done = self._runner.embed_backlog(SLICE)
        if self._embedded and not done:
            log.info("Embedded %d papers; none is waiting.", self._embedded)
        self._embedded = self._embedded + done if done else 0
        if done:
            return "embedding"
        memory.release()
        return None

    def _read_page(self) -> None:
        if self._runner.finalists.has_work:
            with turn_to_work(self._watchdog, self._settings):
                self._runner.finalists.read_next()

    def _look_at_profiles(self) -> str | None:
        self._profile_set.reload()
        found, known = (self._profile_set.profiles, self._profile_set.problems), self._served
        self._served = found
        return "cycle" if found != known else None

    def _follow_up(self, event: JobExecutionEvent) -> None:
        # Only now does the scheduler count the job as over, and would run it again.
        if event.retval and self._scheduler.running:
            self._bring_forward(event.retval)

    def _bring_forward(self, name: str) -> None:
        self._scheduler.modify_job(name, next_run_time=system_clock() + BREATHER)


@contextmanager
def turn_to_work(watchdog: Watchdog, settings: Settings) -> Iterator[None]:
    work_lock = lock_on(store_url(settings), LockKind.WORK)
    with watchdog.working():
        try:
            while not work_lock.acquire():
                watchdog.sleep(0.2)
            yield
        finally:
            work_lock.release()


def _summary(report: Report, profiles: int) -> str:
    trouble = "; see recommend-daemon status" if report.failed or report.wrong_profiles else ""
    return f"Profiles: {profiles}; last cycle at {time.strftime('%H:%M %Z')}{trouble}"
