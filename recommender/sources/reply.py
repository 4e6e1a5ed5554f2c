"""A server's reply, and the error for each way in which a request fails.

No error quotes an address or a library's own message, since either may hold a secret.
"""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

from recommender.errors import FormatError, SourceError

T = TypeVar("T")

_WIDEST_SPACING = 30.0
LONGEST_WAIT = timedelta(days=1)  # one wrong header must not silence a service for good


@dataclass(frozen=True, slots=True)
class Reply:
    name: str
    """Who answered, for messages."""
    status: int
    headers: Mapping[str, str]
    body: bytes
    cut_short: bool = False

    @property
    def unchanged(self) -> bool:
        return self.status == 304

    @property
    def validators(self) -> dict[str, str]:
        """The headers that make the next request conditional."""
        pairs = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
        return {ask: self.headers[told] for ask, told in pairs.items() if told in self.headers}

    @property
    def spacing(self) -> float | None:
        """The seconds between requests that Crossref's rate headers allow."""
        limit = self.headers.get("X-Rate-Limit-Limit", "")
        interval = self.headers.get("X-Rate-Limit-Interval", "").removesuffix("s")
        if all(re.fullmatch("[1-9][0-9]{0,5}", value) for value in (limit, interval)):
            return min(int(interval) / int(limit), _WIDEST_SPACING)
        return None

    def read(self, parse: Callable[[bytes, str], T]) -> T:
        """The body through a parser. What it cannot read is the service's failure."""
        try:
            return parse(self.body, self.name)
        except FormatError as error:
            raise SourceError(str(error)) from None

    def read_json(self, parse: Callable[[Any], T]) -> T:
        try:
            return parse(json.loads(self.body))
        except FormatError as error:
            raise SourceError(str(error)) from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            is_page = self.body.lstrip().startswith(b"<")
            what = "a web page" if is_page else "an empty, incomplete or unfamiliar reply"
            raise SourceError(
                f"{self.name} sent {what} in place of its data. Try again later; "
                "if it lasts, check the service's address in the settings."
            ) from None

    def retry_after(self, now: datetime) -> timedelta | None:
        """`Retry-After`, as seconds or as a date, or Zotero's `Backoff`."""
        value = self.headers.get("Retry-After") if self.status >= 400 else None
        value = (value or self.headers.get("Backoff", "")).strip()
        try:
            if value.replace(".", "", 1).isdigit():
                wait = timedelta(seconds=min(float(value), LONGEST_WAIT.total_seconds()))
            else:
                moment = parsedate_to_datetime(value)
                wait = moment.replace(tzinfo=moment.tzinfo or UTC) - now
        except (ValueError, OverflowError):
            return None
        return min(max(wait, timedelta(0)), LONGEST_WAIT)


THROTTLED = (406, 429)  # arXiv's edge throttles with 406


class BadReply(SourceError):
    """An error status, or a body that broke off. A source may know better what it means."""

    def __init__(self, reply: Reply, retry_after: timedelta | None = None) -> None:
        super().__init__(f"{reply.name} {_meaning(reply)} {_remedy(reply, retry_after)}")
        self.retry_after = retry_after
        self.reply = reply


@contextmanager
def tolerating(*statuses: int) -> Iterator[None]:
    """Leave the block quietly if a request in it gets one of these statuses."""
    try:
        yield
    except BadReply as error:
        if error.reply.status not in statuses:
            raise


class Dropped(SourceError):
    """A connection that broke, which is worth another try at once."""


class TooSlow(SourceError):
    """A request that met its deadline."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} took too long to answer. Try again later.")


def asked_to_wait(name: str, wait: timedelta) -> SourceError:
    return SourceError(f"{name} is limiting requests. Try again in {_span(wait)}.", wait)


def out_of_time(name: str) -> SourceError:
    return SourceError(f"{name} was not asked, for lack of time. Try again later.")


def malformed(name: str) -> SourceError:
    return SourceError(
        f"{name} cannot be asked: its address or key is malformed. Check it for stray "
        "characters; an address starts with http:// or https://."
    )


def _meaning(reply: Reply) -> str:
    if reply.status < 300:
        return "broke off in the middle of its reply." if reply.body else "sent an empty reply."
    if reply.status in THROTTLED:
        meaning = "is limiting requests"
    elif reply.status >= 500:
        meaning = "has a fault of its own"
    elif reply.status in (401, 403):
        meaning = "refused access"
    elif reply.status in (404, 410):
        meaning = "was not found at its address"
    elif reply.status < 400:
        meaning = "redirects without end, or to nowhere"
    else:
        meaning = "rejected the request"
    return f"{meaning} (HTTP {reply.status})."


def _remedy(reply: Reply, wait: timedelta | None) -> str:
    if wait:
        return f"Try again in {_span(wait)}."
    if reply.status in (401, 403):
        return "Check the password or key; some publishers also turn programs away."
    if reply.status in THROTTLED or not 300 <= reply.status < 500:
        return "Try again later."
    return "Check the address in a browser, and correct it."


def _span(wait: timedelta) -> str:
    seconds = wait.total_seconds()
    unit, size = (
        ("hour", 3600) if seconds >= 7200 else ("minute", 60) if seconds >= 60 else ("second", 1)
    )
    count = math.ceil(seconds / size)
    return f"{count} {unit}{'' if count == 1 else 's'}"
