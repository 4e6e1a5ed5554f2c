"""Signals to stop, and telling systemd how the service fares, as sd_notify(3) describes."""

import logging
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import NoReturn

from recommender.secrets import redact


class StopRequest:
    """Takes over SIGTERM and Ctrl-C. The handler only notes them, so it interrupts nothing."""

    def __init__(self) -> None:
        self.signal = 0
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._note)

    def _note(self, number: int, _frame: object) -> None:
        self.signal = number


def leave(status: int) -> NoReturn:
    """End now. Python itself would wait for a thread that hangs on a slow server."""
    logging.shutdown()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)


class Notifier:
    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        self._status = ""
        self._next_ping = 0.0
        self.ping_interval = _watchdog_seconds() / 3
        """Seconds; 0 without a watchdog."""

    def ready(self) -> None:
        self._send("READY=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def status(self, text: str) -> bool:
        """Whether it is news."""
        is_news, self._status = text != self._status, text
        if is_news:
            self._send(f"STATUS={' '.join(redact(text).split())[:300]}")
        return is_news

    def alive(self) -> None:
        if self.ping_interval and time.monotonic() >= self._next_ping:
            self._next_ping = time.monotonic() + self.ping_interval
            self._send("WATCHDOG=1")

    def _send(self, state: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.setblocking(False)
                channel.sendto(state.encode(errors="replace"), self._address)


def _watchdog_seconds() -> float:
    is_ours = os.environ.get("WATCHDOG_PID") in (None, "", str(os.getpid()))
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    return int(microseconds) / 1e6 if is_ours and microseconds.isdecimal() else 0
