"""When a digest is due, and when alerts must wait."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import takewhile

from recommender.profile import Profile
from recommender.profile.delivery import DAYS, Schedule
from recommender.store.progress import Progress

DAY = timedelta(days=1)


def local_date(schedule: Schedule, moment: datetime) -> date:
    return moment.astimezone(schedule.zone).date()


def time_on(schedule: Schedule, day: date) -> datetime:
    """A day's digest time in UTC. A skipped time comes later, and a repeated one counts once."""
    return datetime.combine(day, schedule.at, schedule.zone).astimezone(UTC)


def due_date(schedule: Schedule, progress: Progress, now: datetime) -> date | None:
    """The latest date whose digest is owed. That one digest stands for any earlier ones."""
    return next(dates_owed(schedule, progress, now), None)


def dates_owed(schedule: Schedule, progress: Progress, now: datetime) -> Iterator[date]:
    """The missed dates since the last change of days or resume, the latest first."""
    since = with_days(schedule.days, progress, local_date(schedule, now)).days_since
    return takewhile(lambda day: day >= since, dates_missed(schedule, progress, now))


def with_days(days: tuple[str, ...], progress: Progress, today: date) -> Progress:
    """The progress of a reader whose digest has these days as of today."""
    is_same = progress.days in (None, days)
    return progress.but(days=days, days_since=min(progress.days_since, today) if is_same else today)


def dates_missed(schedule: Schedule, progress: Progress, now: datetime) -> Iterator[date]:
    """The digest's dates that have passed since the last one served, the latest first."""
    day = local_date(schedule, now)
    while _is_unserved(schedule, progress, day, now):
        if DAYS[day.weekday()] in schedule.days and time_on(schedule, day) <= now:
            yield day
        day -= DAY


def next_digest(schedule: Schedule, progress: Progress, now: datetime) -> datetime:
    """The next digest's time in the reader's zone. It is in the past while one is owed."""
    day = due_date(schedule, progress, now)
    if day is None:
        day = local_date(schedule, now)
        while not (
            DAYS[day.weekday()] in schedule.days and _is_unserved(schedule, progress, day, now)
        ):
            day += DAY
    return time_on(schedule, day).astimezone(schedule.zone)


def is_quiet(profile: Profile, now: datetime) -> bool:
    if profile.alerts.quiet is None:
        return False
    start, end = profile.alerts.quiet
    time = now.astimezone(profile.digest.zone).time()
    return start <= time < end if start <= end else not end <= time < start


def _is_unserved(schedule: Schedule, progress: Progress, day: date, now: datetime) -> bool:
    # What a clock far ahead once recorded must not silence the time until then.
    if progress.served_day and progress.served_at and progress.served_at <= now + DAY:
        # The second test matters when the zone has changed.
        return day > progress.served_day and time_on(schedule, day) > progress.served_at
    return day >= local_date(schedule, min(progress.started_at, now))
