"""The HTTP client that all sources share: pacing, retries, deadlines and size limits."""

import copy
import time
from collections.abc import Callable, Hashable, Mapping, MutableMapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast
from urllib.parse import urlencode, urlsplit

from cachetools import LRUCache

from recommender.clock import Clock, system_clock
from recommender.errors import SourceError
from recommender.settings import LOOPBACK, Settings
from recommender.sources.rate_limits import ARXIV, RateLimiter, Service
from recommender.sources.reply import (
    THROTTLED,
    BadReply,
    Dropped,
    Reply,
    TooSlow,
    asked_to_wait,
    malformed,
    out_of_time,
)

if TYPE_CHECKING:
    from recommender.sources.session import Session

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    name: str
    """The service, as messages call it. They never quote the address."""
    headers: Mapping[str, str]
    method: str = "GET"
    json: object = None
    public_only: bool = False
    largest: int | None = None
    """The most bytes of a reply, if that is less than usual."""


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in LOOPBACK


_PAUSES = (3.0, 10.0)  # before the second and the third try
_LONGEST_SLEEP = timedelta(seconds=30)
_AFTER_THROTTLE = timedelta(minutes=1)  # where the service names no time
_AFTER_ARXIV_THROTTLE = timedelta(minutes=12)  # it names none, and only silence ends it
_DAEMON_WAITS, _PERSON_WAITS = 120, 20  # seconds for one request
_SHARED_PAGES = 12  # a week's harvest of arXiv's largest archive


class Http:
    """The client that all sources share.

    `patient=False` is for a person who waits: one try, a short deadline, no sleep on a throttle.
    """

    def __init__(
        self,
        settings: Settings,
        clock: Clock = system_clock,
        sleep: Callable[[float], object] = time.sleep,
        patient: bool = True,
    ) -> None:
        self.settings = settings
        self.patient = patient
        self._clock = clock
        self.sleep = sleep
        self._limiter = RateLimiter(clock)
        self._session = cache(_new_session)  # which the copies of this client share
        self._public_only = False
        self._ends: datetime | None = None
        self._shared: LRUCache[Hashable, Any] | None = None

    def close(self) -> None:
        if self._session.cache_info().currsize:
            self._session().close()

    def within(self, seconds: float) -> Self:
        """The same client, with one deadline for all its requests in place of one for each."""
        limited, ends = copy.copy(self), self._clock() + timedelta(seconds=seconds)
        limited._ends = min(self._ends or ends, ends)
        return limited

    def public_only(self) -> Self:
        """The same client, which gets nothing from this machine or a private network."""
        client = copy.copy(self)
        client._public_only = True
        return client

    def seconds_left(self) -> float:
        """How long the next request may take."""
        if self._ends:
            return (self._ends - self._clock()).total_seconds()
        return _DAEMON_WAITS if self.patient else _PERSON_WAITS

    def sharing(self) -> Self:
        """The same client, for several sources that one thread fetches in a row. See `shared`."""
        client = copy.copy(self)
        client._shared = LRUCache(_SHARED_PAGES)
        return client

    def shared(self, key: Hashable, load: Callable[[], T]) -> T:
        """What `load` gives or raises. A `sharing` client loads it once for all its sources."""
        outcomes: MutableMapping[Hashable, Any] = {} if self._shared is None else self._shared
        if key not in outcomes:
            try:
                outcomes[key] = load()
            except SourceError as error:
                outcomes[key] = error
        if isinstance(outcomes[key], SourceError):
            raise outcomes[key]
        return cast(T, outcomes[key])

    def waiting(self) -> AbstractContextManager[object]:
        """Encloses each wait for the network. The daemon's client tells its watchdog here."""
        return nullcontext()

    def get(
        self,
        url: str,
        name: str,
        params: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """A whole, successful (or 304) reply, or `SourceError`. Messages say `name`, not `url`."""
        query = f"?{urlencode(params)}" if params else ""
        return self.send(Request(url + query, name, headers or {}, public_only=self._public_only))

    def post(
        self, url: str, name: str, json: object, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """Post JSON, unredirected but with retries, so a write must be safe to repeat."""
        return self.send(Request(url, name, headers or {}, "POST", json))

    def send(self, request: Request) -> Reply:
        with self.waiting():
            return self._with_retries(request)

    def send_once(self, request: Request) -> Reply:
        """Send without retries, for a caller that keeps a pace of its own."""
        hasty = copy.copy(self)
        hasty.patient = False
        return hasty.send(request)

    def _with_retries(self, request: Request) -> Reply:
        name = request.name
        if self.settings.offline:
            raise SourceError(f"{name} is not asked while offline. Run without --offline.")
        try:
            urlsplit(request.url)
        except ValueError:
            raise malformed(name) from None
        for pause in _PAUSES if self.patient else ():
            try:
                return self._try(request)
            except Dropped:
                self._wait(name, pause)
            except BadReply as error:
                if not _may_pass(error):
                    raise
                if not error.retry_after:
                    self._wait(name, pause)
        try:
            return self._try(request)
        except BadReply as error:
            if error.reply.status in THROTTLED and error.retry_after is None:
                self._limiter.back_off(request.url, name, _AFTER_THROTTLE)
            raise

    def _try(self, request: Request) -> Reply:
        url, name = request.url, request.name
        if wait := self._limiter.wait_left(url, name):
            if not self.patient or wait > _LONGEST_SLEEP:
                raise asked_to_wait(name, wait)
            self._wait(name, wait.total_seconds())
        with self._limiter.connection(url, name, self.seconds_left()):
            self._wait(name, self._limiter.take_turn(url))
            reply = _as_meant(self._exchange(request))
            if reply.spacing and isinstance(name, Service):
                self._limiter.follow(url, reply.spacing)
        retry_after = reply.retry_after(self._clock())
        if name in ARXIV and reply.status in THROTTLED:
            retry_after = retry_after or _AFTER_ARXIV_THROTTLE
        if retry_after:
            self._limiter.back_off(url, name, retry_after)
        if reply.cut_short or not (reply.status < 300 or reply.unchanged):
            raise BadReply(reply, retry_after)
        return reply

    def _exchange(self, request: Request) -> Reply:
        seconds = self.seconds_left()
        try:
            return self._session().exchange(request, seconds)
        except TooSlow:
            # arXiv's 429 can take longer than a person waits, who need not wait for each category.
            if request.name in ARXIV and not self.patient and seconds >= _PERSON_WAITS:
                self._limiter.back_off(request.url, request.name, _AFTER_THROTTLE)
            raise

    def _wait(self, name: str, seconds: float) -> None:
        if self._ends and seconds >= self.seconds_left():
            raise out_of_time(name)
        if seconds:
            self.sleep(seconds)


def _new_session() -> "Session":
    """Open a session. Most commands need none, and are spared the import of requests."""
    from recommender.sources.session import Session

    return Session()


def _as_meant(reply: Reply) -> Reply:
    """Mark two failures that come as HTTP 200: arXiv's throttle, and bioRxiv's empty body."""
    if reply.status == 200 and reply.name in ARXIV and reply.body.strip() == b"Rate exceeded.":
        return replace(reply, status=429)
    if reply.status == 200 and isinstance(reply.name, Service) and not reply.body:
        return replace(reply, cut_short=True)
    return reply


def _may_pass(error: BadReply) -> bool:
    status = error.reply.status
    is_passing = status < 300 or status >= 500 or status in THROTTLED
    return is_passing and (error.retry_after or timedelta(0)) <= _LONGEST_SLEEP
