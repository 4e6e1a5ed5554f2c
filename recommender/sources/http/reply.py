"""What a server answered."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

from recommender.errors import FormatError, SourceError

T = TypeVar("T")

_LONGEST_ABSENCE = timedelta(days=1)  # one wrong header must not silence a service for good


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

    def requested_absence(self, now: datetime) -> timedelta | None:
        """`Retry-After`, as seconds or as a date, or Zotero's `Backoff`."""
        value = self.headers.get("Retry-After") if self.status >= 400 else None
        value = (value or self.headers.get("Backoff", "")).strip()
        try:
            if value.replace(".", "", 1).isdigit():
                wait = timedelta(seconds=min(float(value), _LONGEST_ABSENCE.total_seconds()))
            else:
                moment = parsedate_to_datetime(value)
                wait = moment.replace(tzinfo=moment.tzinfo or UTC) - now
        except (ValueError, OverflowError):
            return None
        return min(max(wait, timedelta(0)), _LONGEST_ABSENCE)
