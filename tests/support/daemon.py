"""The real `recommend-daemon` process, and a socket that stands in for systemd's."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

PATIENCE = 180  # seconds; no test measures time, this only ends one that would hang


def wait_until(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"It never happened. {explain()}")
        time.sleep(0.02)
    return result


def is_gone(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def command(*arguments, prelude=""):
    """`prelude` is Python that runs first, to shorten a period that a test cannot wait for."""
    program = f"{prelude}\nfrom daemon.cli import main\nmain()"
    return [sys.executable, "-c", program, *map(str, arguments)]


class Daemon:
    """Use it in a `with`. `told` is what systemd would have heard, and `log` its standard error."""

    def __init__(self, *arguments, prelude="", **environment):
        self.told: list[str] = []
        self._folder = tempfile.TemporaryDirectory()  # short: a socket's path has a limit
        name = uuid.uuid4().hex
        address = environment.setdefault("NOTIFY_SOCKET", f"{self._folder.name}/{name}")
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind(address.replace("@", "\0"))
        self._lines: list[str] = []
        self.process = subprocess.Popen(
            command(*arguments, prelude=prelude),
            env=os.environ | {"WATCHDOG_USEC": "300000"} | environment,
            cwd=Path(__file__).parents[2],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def log(self) -> str:
        return "".join(self._lines)

    @property
    def children(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    @property
    def workers(self) -> list[psutil.Process]:
        """A child that is suspended before its program has started would block its parent."""
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(self.process.pid).children()
            return [child for child in children if "recommender.worker" in child.cmdline()]
        return []

    def until(self, condition):
        def check():
            ended = self.process.poll() is not None
            result = condition()
            assert result or not ended, self.log
            return result

        return wait_until(check, lambda: self.log)

    def hears(self, words: str) -> None:
        self.until(lambda: any(words in state for state in self.told))

    @contextmanager
    def suspended(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def stop(self) -> int:
        self.process.terminate()
        return self.wait()

    def wait(self) -> int:
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.wait()
        self.process.stdout.close()
        self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        self._folder.cleanup()

    def _read(self):
        for line in self.process.stdout:
            self._lines.append(line)

    def _listen(self):
        try:
            while state := self._socket.recv(4096):
                self.told.append(state.decode())
        except OSError:
            pass
