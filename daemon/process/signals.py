"""Being asked to stop, and leaving."""

import logging
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn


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
