"""A child process for work that may hang, crash or hold on to memory.

The pools of `multiprocessing` would run the caller's main script again in the child, and keep a
further process alive to track resources.
"""

import errno
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any

from recommender.errors import RecommenderError

log = logging.getLogger(__name__)

IDLE = 60.0
"""Seconds without work after which the child is ended."""


class WorkerDied(Exception):
    """Its text says how, as the rest of a sentence."""

    def __init__(self, status: int) -> None:
        self.status = status
        ended = f"was ended by signal {-status} ({signal.strsignal(-status)})" if status < 0 else ""
        super().__init__(ended or f"exited with status {status}")


class Worker:
    """Calls functions in a child, one at a time. The child starts when there is work."""

    def __init__(self) -> None:
        self.turn = threading.RLock()
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._idle: threading.Timer | None = None

    def call(
        self,
        function: Callable[..., Any],
        *arguments: object,
        seconds: float,
        progress: Callable[[int], None] | None = None,
    ) -> Any:
        """The function's result, or its RecommenderError. Any other error ends in WorkerDied.

        With `progress`, the function gets a keyword of that name, whose calls are passed on to it.
        A child that is silent for `seconds` is killed, with a TimeoutError.
        """
        with self.turn:
            if self._idle:
                self._idle.cancel()
            if not self._child or self._child[0].poll() is not None:
                self._child = _start()
            question = function, arguments, bool(progress)
            try:
                kind, value = _ask(*self._child, question, seconds, progress)
            except BaseException:
                self.end()  # what it still has to say would answer the wrong question
                raise
            self._idle = threading.Timer(IDLE, self._end_if_idle)
            self._idle.daemon = True
            self._idle.start()
        if kind == "error":
            raise value
        return value

    def end(self) -> None:
        """Kill the child, even in the middle of its work."""
        child, self._child = self._child, None
        if child:
            child[0].kill()
            child[0].wait()

    def _end_if_idle(self) -> None:
        with self.turn:
            if self._idle is threading.current_thread():
                self.end()


def _start() -> tuple["subprocess.Popen[bytes]", Connection]:
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            # -P: a folder where we happen to stand must not be taken for a package.
            [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"HF_HUB_DISABLE_PROGRESS_BARS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )
    threading.Thread(target=_log_output, args=[process], name="worker", daemon=True).start()
    return process, ours


def _log_output(process: "subprocess.Popen[bytes]") -> None:
    with process:
        for line in filter(bytes.strip, process.stdout or ()):
            log.warning("Child process: %s", line.decode(errors="replace").rstrip())


def _ask(
    process: "subprocess.Popen[bytes]",
    pipe: Connection,
    question: object,
    seconds: float,
    progress: Callable[[int], None] | None,
) -> tuple[str, Any]:
    with suppress(OSError):  # a dead child is noticed by its answer
        pipe.send(question)
    while pipe.poll(seconds):
        try:
            kind, value = pipe.recv()
        except (EOFError, OSError):
            raise WorkerDied(process.wait()) from None
        if kind != "progress" or not progress:
            return kind, value
        progress(value)
    raise TimeoutError


def _serve(pipe: Connection) -> None:
    while True:
        try:
            function, arguments, reports = pipe.recv()
            options = {"progress": lambda done: pipe.send(("progress", done))} if reports else {}
            pipe.send(("result", function(*arguments, **options)))
        except RecommenderError as error:
            pipe.send(("error", error))
        except EOFError:
            return
        except MemoryError:
            os._exit(errno.ENOMEM)


def _end_with_parent() -> None:
    """Standard input closes however the parent ends, by SIGKILL too."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _serve(Connection(int(sys.argv[1])))
