"""The schedule around a cycle that only records what it is asked."""

import datetime as dt
import threading
from types import SimpleNamespace

import pytest

from daemon.process import scheduler as schedules
from daemon.process import watchdog as pulses
from daemon.process.watchdog import Stopped, Watchdog
from daemon.profiles import ProfileSet
from daemon.runner import Report
from recommender.errors import StoreError
from recommender.settings import load_settings
from tests.support.daemon import wait_until


class RecordingCycle:
    def __init__(self):
        self.calls, self.failure, self.backlog = [], None, False
        self.finalists = SimpleNamespace(has_work=False)

    def run(self):
        self.calls.append("cycle")
        if self.failure:
            raise self.failure
        return Report(lines=[], failed=False, wrong_profiles=False)

    def embed_backlog(self, most):
        self.calls.append("slice")
        return most if self.backlog else 0


@pytest.fixture
def cycle():
    return RecordingCycle()


@pytest.fixture
def schedule(lab, cycle, workspace, monkeypatch):
    monkeypatch.setattr(schedules, "PERIOD", dt.timedelta(hours=1))
    monkeypatch.setattr(schedules, "LOOK_AT_PROFILES", dt.timedelta(seconds=0.05))
    watchdog = Watchdog(lambda: True)
    started = schedules.Scheduler(cycle, ProfileSet(lab), watchdog, load_settings())
    started.start()
    wait_until(lambda: cycle.calls == ["cycle", "slice"])
    yield started
    watchdog.stop()
    started.stop()


def shift(schedule, job, **period):
    """What the scheduler sees when the clock jumps."""
    moment = dt.datetime.now(dt.UTC) + dt.timedelta(**period)
    schedule._scheduler.modify_job(job, next_run_time=moment)


def test_after_a_suspend_the_missed_cycles_run_as_one(schedule, cycle):
    shift(schedule, "cycle", hours=-9.5)
    wait_until(lambda: cycle.calls.count("slice") == 2)
    assert cycle.calls == ["cycle", "slice"] * 2


def test_a_clock_that_was_set_back_does_not_put_cycles_off(schedule, cycle):
    shift(schedule, "cycle", days=1)
    schedule.follow_clock()
    assert wait_until(lambda: cycle.calls.count("cycle") == 2)


def test_a_changed_profile_gets_a_cycle_in_the_middle_of_an_endless_backlog(schedule, cycle, lab):
    cycle.backlog = True
    wait_until(lambda: cycle.calls.count("slice") > 1 or shift(schedule, "embedding"))
    wait_until(lambda: cycle.calls.count("slice") > 3)
    (lab / "new.yaml").write_text("about: cats")
    wait_until(lambda: "Profiles: 1" in schedule.status)
    so_far = len(cycle.calls)
    assert wait_until(lambda: cycle.calls[so_far:].count("slice") > 2)


def test_a_failure_is_told_once_and_cycles_go_on(schedule, cycle, caplog):
    cycle.failure = StoreError("The disk is full.")
    for number in (2, 3):
        wait_until(lambda n=number: shift(schedule, "cycle") or cycle.calls.count("cycle") >= n)
    cycle.failure = None
    wait_until(lambda: shift(schedule, "cycle") or "last cycle" in schedule.status)
    assert caplog.text.count("The disk is full.") == 1


def test_a_stop_ends_a_throttles_sleep():
    watchdog, ended = Watchdog(lambda: True), []

    def work():
        with pytest.raises(Stopped), watchdog.working():
            ended.append("asleep")
            watchdog.sleep(3600)
        ended.append("stopped")

    threading.Thread(target=work, daemon=True).start()
    wait_until(lambda: ended)
    watchdog.stop()
    assert wait_until(lambda: "stopped" in ended)


def test_long_work_that_beats_is_not_stuck(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(pulses, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    watchdog = Watchdog(lambda: True)
    for _ in range(100):
        now[0] += 600
        assert not watchdog.is_stuck
        watchdog.beat()
    now[0] += 1000
    assert watchdog.is_stuck
