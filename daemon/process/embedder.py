"""Embedding in a child process, so that PyTorch's memory is given back between bursts of work."""

import base64
import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any

from recommender.errors import ModelError
from recommender.settings import Settings

if TYPE_CHECKING:
    from recommender.ranking.arrays import Floats

log = logging.getLogger(__name__)

IDLE = 60.0
"""Seconds without work after which the child is ended."""
LONGEST_SILENCE = 600.0
"""Seconds that the child may take to load the model, or to embed a few dozen texts."""
REST = 300.0
"""Seconds for which a failure is remembered, so that a thousand profiles do not each meet it."""


class ChildEncoder:
    """An `Embedder` that threads may share. The child starts when there is something to embed."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._turn = threading.Lock()
        self._child: _Child | None = None
        self._idle: threading.Timer | None = None
        self._failure, self._rest_until = "", 0.0
        self._closed = False

    def encode(
        self, texts: Sequence[str], progress: Callable[[int], None] | None = None
    ) -> "Floats":
        import numpy as np

        if not texts:
            return np.zeros((0, 0), np.float32)
        with self._turn:
            if time.monotonic() < self._rest_until:
                raise ModelError(self._failure)
            try:
                data = self._with_second_try(texts, progress)
            except ModelError as error:
                self._failure, self._rest_until = str(error), time.monotonic() + REST
                raise
            self._end_when_idle()
        return np.frombuffer(bytearray(data), np.float32).reshape(len(texts), -1)

    def close(self) -> None:
        """End the child at once, even in the middle of its work."""
        self._closed = True
        self._end_child()

    def _with_second_try(
        self, texts: Sequence[str], progress: Callable[[int], None] | None
    ) -> bytes:
        try:
            return self._ask(texts, progress)
        except _Died:
            if not self._closed:
                log.warning("The embedding process died. Another takes its place.")
        try:
            return self._ask(texts, progress)
        except _Died:
            raise ModelError(
                f"The process that runs the model {self._settings.model} died twice. "
                "Check that the machine has 1.2 GB of memory to spare."
            ) from None

    def _ask(self, texts: Sequence[str], progress: Callable[[int], None] | None) -> bytes:
        if self._closed:
            raise ModelError("The model is not available while the service stops.")
        if self._idle:
            self._idle.cancel()
        child = self._child = self._child or _Child(self._settings)
        try:
            return child.embed(texts, progress)
        except BaseException:
            self._end_child()  # what it still has to say would answer the wrong question
            raise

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
    pass


class _Child:
    """One run of `embedder_child`, which is asked and answers in lines of JSON."""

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
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        _follow(self._process.stdout, self._answers.put)
        _follow(self._process.stderr, _log_remark)

    def embed(self, texts: Sequence[str], progress: Callable[[int], None] | None) -> bytes:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # a dead child is noticed by its answer
            self._process.stdin.write(json.dumps(list(texts)).encode() + b"\n")
            self._process.stdin.flush()
        while "done" in (answer := self._next_answer()):
            if progress:
                progress(answer["done"])
        if "error" in answer:
            raise ModelError(answer["error"])
        return base64.b64decode(answer["vectors"])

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
            raise _Died
        return json.loads(line)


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
