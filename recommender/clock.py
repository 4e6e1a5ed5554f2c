"""The clock, which is passed in so that tests and replays can supply their own."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


def back_off(failures: int, first: timedelta, longest: timedelta) -> timedelta:
    """The wait before the next try. It doubles with each earlier failure."""
    return min(first * (1 << min(failures, 10)), longest)
