"""Plain lines on standard error, where the journal and cron find them, and never a secret."""

import logging
import os
import re
import sys
import threading

from recommender.messages.wording import plain
from recommender.secrets import RedactingFormatter

# They quote whole addresses, and every failure that they would tell of is reported by us.
SILENCED = ("apprise", "urllib3", "requests")
_REQUEST_PATH = re.compile(r"(Exception while serving|Exception on|while serving) /\S*")


class _Formatter(RedactingFormatter):
    """The journal keeps the time itself, and reads the level from a number in front."""

    def __init__(self, for_journal: bool) -> None:
        pattern = "%(message)s" if for_journal else "%(asctime)s %(levelname)s %(message)s"
        super().__init__(pattern, "%Y-%m-%d %H:%M:%S")
        self._for_journal = for_journal

    def format(self, record: logging.LogRecord) -> str:
        text = _REQUEST_PATH.sub(r"\1 a page", super().format(record))
        priority = {logging.INFO: "<6>", logging.WARNING: "<4>"}.get(record.levelno, "<3>")
        first, *rest = map(plain, text.splitlines() or [""])
        # Indented, so that a line break in someone's text cannot pass for an entry of ours.
        lines = (first, *(f"  {line}" for line in rest))
        return "\n".join(priority + line if self._for_journal else line for line in lines)


def set_up() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(_goes_to_journal()))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.raiseExceptions = False  # a log on a full disk must not be reported on that log
    logging.captureWarnings(True)
    logging.getLogger("daemon").setLevel(logging.INFO)
    # It warns whenever a long cycle makes the next one wait, and when requests queue.
    for name in ("apscheduler", "waitress.queue"):
        logging.getLogger(name).setLevel(logging.ERROR)
    for name in SILENCED:
        logging.getLogger(name).propagate = False
        logging.getLogger(name).addHandler(logging.NullHandler())
    sys.excepthook = lambda _kind, error, _traceback: _log_bug(error)
    threading.excepthook = lambda failure: _log_bug(failure.exc_value)


def _log_bug(error: BaseException | None) -> None:
    logging.getLogger(__name__).critical("This is a bug in paper-recommender:", exc_info=error)


def _goes_to_journal() -> bool:
    # A desktop's terminals inherit the variable too, hence the comparison.
    try:
        stream = os.fstat(2)
    except OSError:
        return False
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"
