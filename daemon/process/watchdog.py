"""The watchdog: work shows it that it goes on, and learns from it when to stop."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property

from recommender.ranking.arrays import Floats
from recommender.settings import Settings
from recommender.sources import Http
from recommender.workspace import Advance, Embedder, Workspace

STUCK_AFTER = 15 * 60.0
"""Seconds without a beat. Every honest wait (a reply, a send, the model) has a shorter limit."""
GRACE = 10.0
"""Seconds that a message on its way has to arrive and be marked, once we are told to stop."""


class Stopped(BaseException):
    """Not an `Exception`, so that it passes the handlers that keep one failure from the rest."""


class Watchdog:
    """Shared by one working thread, the threads that fetch for it, and the one that watches."""

    def __init__(self, may_act: Callable[[], bool]) -> None:
        self._may_act = may_act
        self._last = time.monotonic()  # which stands still while the machine is suspended
        self._worker: int | None = None
        self._stopping = threading.Event()
        self._dispensable = threading.Event()
        self._dispensable.set()

    def beat(self) -> None:
        if self._stopping.is_set() or not self._may_act():
            raise Stopped
        self._last = time.monotonic()

    @property
    def is_stuck(self) -> bool:
        return time.monotonic() - self._last > STUCK_AFTER

    def sleep(self, seconds: float) -> None:
        self._stopping.wait(seconds)
        self.beat()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Work that should reach its next beat before the process ends."""
        self._worker = threading.get_ident()
        self._dispensable.clear()
        try:
            self.beat()
            yield
        finally:
            self._dispensable.set()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """A wait within such work, in which the process may end without loss."""
        self.beat()
        # While a fetch waits, the working thread may be in the middle of sending a message.
        is_worker = self._worker == threading.get_ident()
        if is_worker:
            self._dispensable.set()
        try:
            yield
        finally:
            if is_worker:
                self._dispensable.clear()
            self.beat()

    def stop(self) -> bool:
        """Let no work pass another beat. False if some has not reached one within the grace."""
        self._stopping.set()
        return self._dispensable.wait(GRACE)


class WatchedWorkspace(Workspace):
    """A patient workspace whose long waits beat the watchdog, and do not hold up a stop."""

    def __init__(self, settings: Settings, encoder: Embedder, watchdog: Watchdog) -> None:
        @contextmanager
        def progress(_label: str, _steps: int) -> Iterator[Advance]:
            yield lambda _done: watchdog.beat()

        super().__init__(settings, encoder=_WatchedEncoder(encoder, watchdog), progress=progress)
        self._watchdog = watchdog

    @cached_property
    def http(self) -> Http:
        return _WatchedHttp(self.settings, self._watchdog)


class _WatchedHttp(Http):
    def __init__(self, settings: Settings, watchdog: Watchdog) -> None:
        super().__init__(settings, sleep=watchdog.sleep, patient=True)
        self._watchdog = watchdog

    def waiting(self) -> AbstractContextManager[object]:
        return self._watchdog.waiting()


class _WatchedEncoder:
    def __init__(self, encoder: Embedder, watchdog: Watchdog) -> None:
        self._encoder, self._watchdog = encoder, watchdog

    def encode(
        self, texts: Sequence[str], progress: Advance | None = None, model: str | None = None
    ) -> Floats:
        with self._watchdog.waiting():
            return self._encoder.encode(texts, progress, model)
