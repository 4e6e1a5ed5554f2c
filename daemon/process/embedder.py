"""Embedding and fitting in a child process, whose memory is given back between bursts of work."""

import base64
import errno
import logging
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, MutableMapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any

from cachetools import TTLCache

from recommender.errors import ModelError
from recommender.settings import Settings
from recommender.workspace import Advance

if TYPE_CHECKING:
    from recommender.ranking.arrays import Floats

log = logging.getLogger(__name__)

IDLE = 60.0
"""Seconds without work after which the child is ended."""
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
        self._turn = threading.Lock()
        self._child: _Child | None = None
        self._idle: threading.Timer | None = None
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
        with self._turn:
            if failure := self._failures.get(model):
                raise ModelError(failure)
            try:
                return np.asarray(self._with_second_try(model, list(texts), progress))
            except ModelError as error:
                self._failures[model] = str(error)
                raise

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Call a pure function in the child, or here if the child is held up or fails."""
        if self._turn.acquire(timeout=PATIENCE):
            try:
                with suppress(ModelError, _Died):
                    return self._ask((function, arguments))
            finally:
                self._turn.release()
        return function(*arguments)

    def close(self) -> None:
        """End the child at once, even in the middle of its work."""
        self._closed = True
        self._end_child()

    def _with_second_try(self, model: str, texts: list[str], progress: Advance | None) -> Any:
        try:
            return self._ask((model, texts), progress)
        except _Died as death:
            if not self._closed:
                log.warning("The embedding process %s. Another takes its place.", death)
        try:
            return self._ask((model, texts), progress)
        except _Died as death:
            raise ModelError(
                f"The process that runs the model {model} died twice; the second time it {death}. "
                f"{death.remedy}"
            ) from None

    def _ask(self, question: object, progress: Advance | None = None) -> Any:
        if self._closed:
            raise ModelError("The model is not available while the service stops.")
        if self._idle:
            self._idle.cancel()
        child = self._child = self._child or _Child(self._settings)
        try:
            result = child.ask(question, progress)
        except BaseException:
            self._end_child()  # what it still has to say would answer the wrong question
            raise
        self._end_when_idle()
        return result

    def _end_when_idle(self) -> None:
        def end() -> None:
            with self._turn:
                if self._idle is timer:
                    self._end_child()

        self._idle = timer = threading.Timer(IDLE, end)
        timer.daemon = True
        timer.start()

    def _end_child(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()


class _Died(Exception):
    """How the child ended, as the rest of a sentence."""

    def __init__(self, status: int, out_of_memory: bool) -> None:
        self.remedy = "Look for the cause just above in the log, or else in the system's log."
        if out_of_memory:
            how = "ran out of memory"
            self.remedy = "Leave it 300 MB for the default model, and 1.5 GB or more for another."
        elif status < 0:
            how = f"was ended by signal {-status} ({signal.strsignal(-status)})"
        else:
            how = f"exited with status {status}"
        super().__init__(how)


def _kills_for_memory() -> int:
    """How many processes Linux has killed for want of memory. SIGKILL alone does not say why."""
    with suppress(OSError, KeyError):
        counters = dict(line.split() for line in Path("/proc/vmstat").read_text().splitlines())
        return int(counters["oom_kill"])
    return 0


class _Child:
    """One run of `embedder_child`, which is asked and answers in lines of pickles in base64."""

    def __init__(self, settings: Settings) -> None:
        # -P: a folder called "daemon" where we happen to stand must not be taken for the package.
        command = [sys.executable, "-P", "-m", "daemon.process.embedder_child", settings.model]
        try:
            self._process = subprocess.Popen(
                [*command, "offline" if settings.offline else "online"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"HF_HUB_DISABLE_PROGRESS_BARS": "1"},
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        except OSError as error:
            raise ModelError(
                f"No process can be started for the model: {error.strerror}. "
                "Check the machine's memory, and restart the service if it was upgraded."
            ) from error
        self._kills = _kills_for_memory()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        _follow(self._process.stdout, self._answers.put)
        _follow(self._process.stderr, _log_remark)

    def ask(self, question: object, progress: Advance | None) -> Any:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # a dead child is noticed by its answer
            self._process.stdin.write(base64.b64encode(pickle.dumps(question)) + b"\n")
            self._process.stdin.flush()
        while "done" in (answer := self._next_answer()):
            if progress:
                progress(answer["done"])
        if "error" in answer:
            raise ModelError(answer["error"])
        return answer["result"]

    def end(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _next_answer(self) -> Any:
        try:
            line = self._answers.get(timeout=LONGEST_SILENCE)
        except Empty:
            raise ModelError(
                f"The model did not answer for {LONGEST_SILENCE / 60:.0f} minutes. If its download "
                "is that slow, set RECOMMEND_MODEL to a folder that holds the model."
            ) from None
        if not line.endswith(b"\n"):
            status = self._process.wait()
            killed = status == -9 and _kills_for_memory() > self._kills
            raise _Died(status, out_of_memory=killed or status == errno.ENOMEM)
        return pickle.loads(base64.b64decode(line))


def _follow(pipe: IO[bytes] | None, take: Callable[[bytes], None]) -> None:
    """Hand over each line as it comes, and an empty one at the end."""

    def read() -> None:
        assert pipe
        with pipe:
            for line in pipe:
                take(line)
        take(b"")

    threading.Thread(target=read, name="embedder", daemon=True).start()


def _log_remark(line: bytes) -> None:
    if line.strip():
        log.warning("Embedding: %s", line.decode(errors="replace").rstrip())
