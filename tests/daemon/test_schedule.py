from datetime import UTC, datetime, timedelta

import pytest

from daemon import schedule
from daemon.schedule import due_date, next_digest
from recommender.profile import Profile
from recommender.profile.delivery import Schedule
from recommender.store.progress import Progress


def utc(*parts):
    return datetime(2026, *parts, tzinfo=UTC)


def served(schedule, start, end, progress=None):
    """The local times at which digests go, with a cycle every ten minutes."""
    progress, now, times = progress or Progress(started_at=start), start, []
    while now < end:
        announced = next_digest(schedule, progress, now)
        day = due_date(schedule, progress, now)
        assert (announced <= now) == bool(day)
        if day:
            progress = progress.but(served_day=day, served_at=now)
            times.append(f"{now.astimezone(schedule.zone):%d %H:%M}")
        now += timedelta(minutes=10)
    return times, progress


@pytest.mark.parametrize(
    ("at", "start", "times"),
    [
        ("02:30", utc(3, 28), ["28 02:30", "29 03:30", "30 02:30"]),
        ("02:30", utc(10, 24), ["24 02:30", "25 02:30", "26 02:30"]),
        ("08:00", utc(3, 28), ["28 08:00", "29 08:00", "30 08:00"]),
        ("08:00", utc(10, 24), ["24 08:00", "25 08:00", "26 08:00"]),
    ],
)
def test_each_date_has_one_digest_across_both_clock_changes(at, start, times):
    schedule = Schedule(at=at, timezone="Europe/Berlin")
    assert served(schedule, start, start + timedelta(days=3))[0] == times


def test_a_time_just_before_midnight_does_not_use_up_the_next_day():
    times, _ = served(Schedule(at="23:55", timezone="UTC"), utc(6, 1), utc(6, 4, 1))
    assert times == ["02 00:00", "03 00:00", "04 00:00"]


def test_a_weekly_digest_comes_on_its_day_or_once_as_soon_after_as_it_can():
    schedule = Schedule(days="weekly", timezone="UTC")
    times, progress = served(schedule, utc(6, 3), utc(6, 10))
    assert times == ["08 08:00"]
    assert served(schedule, utc(6, 25), utc(6, 30), progress)[0] == ["25 00:00", "29 08:00"]


@pytest.mark.parametrize(
    ("change", "times"),
    [
        ({"at": "17:00"}, ["11 17:00"]),
        ({"at": "06:00"}, ["11 06:00"]),
        ({"timezone": "America/Los_Angeles"}, ["11 08:00"]),
        ({"timezone": "Asia/Tokyo"}, ["11 08:00"]),
    ],
)
def test_a_changed_time_or_zone_gives_no_second_digest_for_a_date(change, times):
    _, progress = served(Schedule(timezone="UTC"), utc(6, 10), utc(6, 10, 9))
    changed = Schedule(**{"timezone": "UTC"} | change)
    assert served(changed, utc(6, 10, 9), utc(6, 11, 20), progress)[0] == times


def test_a_clock_that_was_a_year_ahead_does_not_silence_that_year():
    schedule, ahead = Schedule(timezone="UTC"), utc(6, 10, 9) + timedelta(days=365)
    progress = Progress(started_at=ahead, served_day=ahead.date(), served_at=ahead)
    assert served(schedule, utc(6, 10), utc(6, 12), progress)[0] == ["10 08:00", "11 08:00"]


@pytest.mark.parametrize(
    ("hours", "quiet"), [("22:00-07:00", [*range(7), 22, 23]), ("12:00-14:00", [12, 13])]
)
def test_quiet_hours_are_in_the_readers_zone(hours, quiet):
    profile = Profile(name="me", digest={"timezone": "Asia/Tokyo"}, alerts={"quiet": hours})
    midnight = utc(6, 9, 15)
    assert [
        h for h in range(24) if schedule.is_quiet(profile, midnight + timedelta(hours=h))
    ] == quiet
