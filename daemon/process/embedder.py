"""Embedding and fitting in a child process, whose memory is given back between bursts of work."""

import errno
import logging
import math
from collections.abc import Callable, MutableMapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cachetools import TTLCache

from recommender.errors import ModelError
from recommender.settings import Settings
from recommender.worker import Worker, WorkerDied
from recommender.workspace import Advance

if TYPE_CHECKING:
    from recommender.embedding.encoder import Encoder
    from recommender.ranking.arrays import Floats

log = logging.getLogger(__name__)

LONGEST_SILENCE = 600.0
"""Seconds that the child may take to load the model, or to embed a few dozen texts."""
PATIENCE = 10.0
"""Seconds that a call waits for the child, which may be downloading a model."""
REST = 300.0
"""Seconds for which a failure is remembered, so that a thousand profiles do not each meet it."""


class ChildEncoder:
    """An `Embedder` that threads may share. The child starts when there is something to embed."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._worker = Worker()
        self._failures: MutableMapping[str, str] = TTLCache(math.inf, REST)
        self._closed = False

    def encode(
        self,
        texts: Sequence[str],
        progress: Advance | None = None,
        model: str | None = None,
    ) -> "Floats":
        import numpy as np

        if not texts:
            return np.zeros((0, 0), np.float32)
        model = model or self._settings.model
        with self._worker.turn:
            if failure := self._failures.get(model):
                raise ModelError(failure)
            try:
                return np.asarray(self._encode(list(texts), model, progress))
            except ModelError as error:
                self._failures[model] = str(error)
                raise

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Call a pure function in the child, or here if the child is held up or fails."""
        if not self._closed and self._worker.turn.acquire(timeout=PATIENCE):
            try:
                with suppress(OSError, WorkerDied):
                    return self._worker.call(function, *arguments, seconds=LONGEST_SILENCE)
            finally:
                self._worker.turn.release()
        return function(*arguments)

    def close(self) -> None:
        """End the child at once, even in the middle of its work."""
        self._closed = True
        self._worker.end()

    def _encode(
        self, texts: list[str], model: str, progress: Advance | None, may_retry: bool = True
    ) -> Any:
        if self._closed:
            raise ModelError("The model is not available while the service stops.")
        kills, question = _kills_for_memory(), (texts, model, self._settings.offline)
        try:
            return self._worker.call(
                _embed, *question, seconds=LONGEST_SILENCE, progress=progress or (lambda _: None)
            )
        except TimeoutError:
            raise ModelError(
                f"The model did not answer for {LONGEST_SILENCE / 60:.0f} minutes. If its download "
                "is that slow, set RECOMMEND_MODEL to a folder that holds the model."
            ) from None
        except OSError as error:
            raise ModelError(
                f"No process can be started for the model: {error.strerror}. "
                "Check the machine's memory, and restart the service if it was upgraded."
            ) from error
        except WorkerDied as death:
            how, remedy = _cause(death, kills)
        if not may_retry:
            died = f"The process that runs the model {model} died twice; the second time it {how}."
            raise ModelError(f"{died} {remedy}")
        if not self._closed:
            log.warning("The embedding process %s. Another takes its place.", how)
        return self._encode(texts, model, progress, may_retry=False)


def _cause(death: WorkerDied, kills_before: int) -> tuple[str, str]:
    """How the child ended, and the remedy."""
    if death.status == errno.ENOMEM or (death.status == -9 and _kills_for_memory() > kills_before):
        remedy = "Leave it 300 MB for the default model, and 1.5 GB or more for another."
        return "ran out of memory", remedy
    return str(death), "Look for the cause just above in the log, or else in the system's log."


def _kills_for_memory() -> int:
    """How many processes Linux has killed for want of memory. SIGKILL alone does not say why."""
    with suppress(OSError, KeyError):
        counters = dict(line.split() for line in Path("/proc/vmstat").read_text().splitlines())
        return int(counters["oom_kill"])
    return 0


def _embed(texts: list[str], model: str, offline: bool, progress: Advance) -> "Floats":
    """Runs in the child, the only one of the daemon's processes that loads a model."""
    return _encoder(model, offline).encode(texts, progress, model)


@cache
def _encoder(model: str, offline: bool) -> "Encoder":
    from recommender.embedding.encoder import Encoder

    return Encoder(model, offline=offline)
