"""Which listings a message draws on. All goes by when the store first saw them."""

from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta

from daemon.following import Followed
from daemon.jobs.pools import Windows
from recommender.store.listings import Window
from recommender.store.progress import Marks, Progress

PASSED_OVER = timedelta(days=7)
"""How long a paper that a digest had no room for stays a candidate."""
BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)


def mark_of(source: Followed, marks: Marks, progress: Progress, now: datetime) -> datetime:
    """What the source listed after this is new to the reader."""
    mark = marks.get(source.state.key)
    if mark is None or mark > now:  # the latter is the work of a wrong clock
        since = min(progress.served_at or progress.started_at, now)
        mark = BEGINNING if source.file else _week_before(since)
    return max(mark, progress.lists.get(source.state.key, BEGINNING))


def new_since(
    sources: Iterable[Followed], marks: Marks, progress: Progress, now: datetime
) -> Windows:
    """No window, if nothing is new."""
    marked = ((source.state, mark_of(source, marks, progress, now)) for source in sources)
    return _sorted(
        Window(state.id, seen_after=mark)
        for state, mark in marked
        if state.latest and state.latest > mark
    )


def with_passed_over(
    sources: Iterable[Followed], marks: Marks, progress: Progress, now: datetime
) -> Windows:
    def start(source: Followed) -> datetime:
        mark = min(mark_of(source, marks, progress, now), _week_before(now))
        return max(mark, progress.lists.get(source.state.key, BEGINNING))

    return _sorted(Window(source.state.id, seen_after=start(source)) for source in sources)


def caught_up(sources: Iterable[Followed], marks: Marks) -> Marks:
    """A file may be away for a while. A service that left the profile is not owed its past."""
    files = {key: mark for key, mark in marks.items() if key.startswith("file:")}
    return files | {s.state.key: s.state.latest or BEGINNING for s in sources}


def _week_before(moment: datetime) -> datetime:
    """From midnight, so that readers come to equal windows."""
    return datetime.combine((moment - PASSED_OVER).astimezone(UTC), time(), UTC)


def _sorted(windows: Iterable[Window]) -> Windows:
    return tuple(sorted(windows, key=lambda window: window.source))
