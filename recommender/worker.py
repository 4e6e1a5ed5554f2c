"""A child process for work that may hang, crash or hold on to memory.

The pools of `multiprocessing` would run the caller's main script again in the child, and keep a
further process alive to track resources.
"""

import errno
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue
from typing import IO, Any

from recommender.errors import RecommenderError

log = logging.getLogger(__name__)

IDLE = 60.0
"""Seconds without work after which the child is ended."""

Progress = Callable[[int], None]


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
        self._child: _Child | None = None
        self._idle: threading.Timer | None = None

    def call(
        self,
        function: Callable[..., Any],
        *arguments: object,
        seconds: float,
        progress: Progress | None = None,
    ) -> Any:
        """The function's result, or its RecommenderError. Any other error ends in WorkerDied.

        With `progress`, the function gets a keyword of that name, whose calls are passed on to it.
        A child that is silent for `seconds` is killed, with a TimeoutError.
        """
        with self.turn:
            if self._idle:
                self._idle.cancel()
            child = self._child
            if not child or child.process.poll() is not None:
                child = self._child = _Child()
            try:
                kind, value = child.ask((function, arguments, bool(progress)), seconds, progress)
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
            child.process.kill()
            child.process.wait()

    def _end_if_idle(self) -> None:
        with self.turn:
            if self._idle is threading.current_thread():
                self.end()


class _Child:
    """One run of this module, which is asked and answers in pickles on its standard streams."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            # -P: a folder where we happen to stand must not be taken for a package.
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"HF_HUB_DISABLE_PROGRESS_BARS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )
        self._answers = _receive(self.process.stdout, self._close)
        threading.Thread(target=self._log_remarks, name="worker", daemon=True).start()

    def ask(self, question: object, seconds: float, progress: Progress | None) -> tuple[str, Any]:
        with suppress(OSError, ValueError):  # a dead child is noticed by its answer
            _send(self.process.stdin, question)
        try:
            while answer := self._answers.get(timeout=seconds):
                kind, value = pickle.loads(answer)
                if kind != "progress" or not progress:
                    return kind, value
                progress(value)
        except Empty:
            raise TimeoutError from None
        raise WorkerDied(self.process.wait())

    def _log_remarks(self) -> None:
        assert self.process.stderr
        with self.process.stderr as remarks:
            for line in filter(bytes.strip, remarks):
                log.warning("Child process: %s", line.decode(errors="replace").rstrip())

    def _close(self) -> None:
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()


def _send(pipe: IO[bytes] | None, message: object) -> None:
    """Pickled twice, so that the thread that receives it imports nothing."""
    assert pipe
    pickle.dump(pickle.dumps(message), pipe)
    pipe.flush()


def _receive(pipe: IO[bytes] | None, at_end: Callable[[], None]) -> Queue[bytes]:
    """The messages as they come, and an empty one at the end."""
    messages: Queue[bytes] = Queue()

    def read() -> None:
        assert pipe
        with pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(pipe))
        messages.put(b"")
        at_end()

    threading.Thread(target=read, name="worker", daemon=True).start()
    return messages


def _serve() -> None:
    # The pipe closes however the parent ends, by SIGKILL too, and we go with it.
    questions = _receive(os.fdopen(os.dup(0), "rb"), lambda: os._exit(0))
    # What a library prints must not get among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while question := questions.get():
        try:
            function, arguments, reports = pickle.loads(question)
            options = {"progress": lambda n: _send(answers, ("progress", n))} if reports else {}
            _send(answers, ("result", function(*arguments, **options)))
        except RecommenderError as error:
            _send(answers, ("error", error))
        except MemoryError:
            os._exit(errno.ENOMEM)


if __name__ == "__main__":
    _serve()
