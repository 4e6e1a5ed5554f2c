"""The HTTP client that all sources share: pacing, retries, deadlines and size limits."""

import copy
import math
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from datetime import datetime, timedelta
from enum import StrEnum
from http.cookiejar import DefaultCookiePolicy
from typing import Self
from urllib.parse import urlencode, urljoin, urlsplit

import requests
import urllib3
from requests.cookies import RequestsCookieJar

from recommender.clock import Clock, system_clock
from recommender.errors import SourceError
from recommender.settings import Settings
from recommender.sources.reply import (
    THROTTLED,
    BadReply,
    Dropped,
    Reply,
    asked_to_wait,
    no_reply,
    too_large,
    too_slow,
)

__all__ = ["BadReply", "Http", "RateLimit", "Reply"]


class RateLimit(StrEnum):
    """The services by their names in messages. Each may ask, on its own, to be left alone."""

    ARXIV_FEED = "arXiv's feed"
    ARXIV_OAI = "arXiv's OAI-PMH service"
    ARXIV_API = "arXiv's query API"
    BIORXIV = "The bioRxiv and medRxiv API"
    PUBMED = "PubMed"
    EUROPEPMC = "Europe PMC"
    CROSSREF = "Crossref"
    OPENALEX = "OpenAlex"
    ZOTERO = "Zotero's web API"
    ZOTERO_LOCAL = "The Zotero program"


# Seconds between requests. All hosts of a domain count as one, as arXiv asks of its three.
SPACING: Mapping[str, float] = {
    "arxiv.org": 3.0,
    "biorxiv.org": 0.5,
    "crossref.org": 1.0,
    "ebi.ac.uk": 0.2,
    "ncbi.nlm.nih.gov": 0.4,
    "openalex.org": 0.2,
    "zotero.org": 0.2,
}


class Pacer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._next_turn: dict[str, datetime] = {}
        self._absent_until: dict[str, datetime] = {}

    def take_turn(self, url: str) -> float:
        """Book the next turn at a host, and say in how many seconds it comes."""
        host = f".{urlsplit(url).hostname}"
        domain = next((domain for domain in SPACING if host.endswith(f".{domain}")), None)
        if domain is None:
            return 0
        with self._lock:
            now = self._clock()
            turn = max(now, self._next_turn.get(domain, now))
            if turn - now > timedelta(minutes=1):  # the clock was set back
                turn = now
            self._next_turn[domain] = turn + timedelta(seconds=SPACING[domain])
        return (turn - now).total_seconds()

    def stay_away(self, url: str, name: str, wait: timedelta) -> None:
        self._absent_until[_whom(url, name)] = self._clock() + wait

    def absence_left(self, url: str, name: str) -> timedelta:
        now = self._clock()
        return max(self._absent_until.get(_whom(url, name), now) - now, timedelta(0))


def _whom(url: str, name: str) -> str:
    """A publisher that throttles one of its feeds means all of them."""
    return name if isinstance(name, RateLimit) else urlsplit(url).netloc


LARGEST_REPLY = 64 * 2**20  # after decompression; a full OAI-PMH page is about a tenth of it
_MOST_REDIRECTS = 8
_LOOPBACK = "localhost,127.0.0.1,::1"
_HEADERS = {
    "User-Agent": "paper-recommender/1.0 (self-hosted reader of abstracts)",
    "Accept": "application/atom+xml, application/rss+xml, application/json, "
    "application/xml;q=0.9, */*;q=0.8",
}


class Session(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.headers.update(_HEADERS)
        # A cookie that one reader's private feed earned must not serve another reader.
        self.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))

    def get_redirect_target(self, resp: requests.Response) -> None:
        """requests would read a redirect's body without limit, and pass API keys along."""

    def exchange(self, url: str, name: str, headers: Mapping[str, str], seconds: float) -> Reply:
        # Socket timeouts start afresh with every byte and do not cover DNS, hence the thread.
        outcome: Future[Reply] = Future()
        deadline = time.monotonic() + seconds

        def work() -> None:
            try:
                outcome.set_result(self._follow(url, name, headers, deadline))
            except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
                outcome.set_exception(no_reply(name, error))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=work, name="http", daemon=True).start()
        try:
            return outcome.result(timeout=seconds)
        except TimeoutError:
            raise too_slow(name) from None

    def _follow(self, url: str, name: str, headers: Mapping[str, str], deadline: float) -> Reply:
        cookies = RequestsCookieJar()
        for _ in range(_MOST_REDIRECTS):
            with self.get(
                url,
                headers=dict(headers),
                cookies=cookies,
                proxies={"no_proxy": _LOOPBACK} if _is_loopback(url) else None,
                timeout=max(deadline - time.monotonic(), 0.001),
                allow_redirects=False,
                stream=True,
            ) as response:
                if not response.is_redirect:
                    return _read(response, name, deadline)
            for cookie in response.cookies:
                cookies.set_cookie(cookie)
            target = urljoin(url, response.headers["Location"])
            if _same_server(url, target):
                target = _with_login_of(url, target)
            else:
                headers = {}
            url = target
        return Reply(name, response.status_code, response.headers, b"")


def _read(response: requests.Response, name: str, deadline: float) -> Reply:
    body = bytearray()
    cut_short = False
    try:
        while chunk := response.raw.read1(2**16, decode_content=True):
            body += chunk
            if len(body) > LARGEST_REPLY:
                raise too_large(name, LARGEST_REPLY)
            if time.monotonic() > deadline:
                raise too_slow(name)
    except urllib3.exceptions.ProtocolError:
        cut_short = True
    return Reply(name, response.status_code, response.headers, bytes(body), cut_short)


def _is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in _LOOPBACK.split(",")


def _same_server(url: str, target: str) -> bool:
    old, new = urlsplit(url), urlsplit(target)
    return (old.hostname, old.port) == (new.hostname, new.port) and (
        new.scheme in (old.scheme, "https")
    )


def _with_login_of(url: str, target: str) -> str:
    return urlsplit(target)._replace(netloc=urlsplit(url).netloc).geturl()


_PAUSES = (3.0, 10.0)  # before the second and the third try
_LONGEST_SLEEP = timedelta(seconds=30)
_AFTER_THROTTLE = timedelta(minutes=1)  # where the service names no time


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
        self._sleep = sleep
        self._pacer = Pacer(clock)
        self._session = Session()
        self._ends = math.inf

    def close(self) -> None:
        self._session.close()

    def within(self, seconds: float) -> Self:
        """The same client, with a deadline for all its requests together."""
        hurried = copy.copy(self)
        hurried._ends = min(self._ends, time.monotonic() + seconds)
        return hurried

    def get(
        self,
        url: str,
        name: str,
        params: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """A whole, successful (or 304) reply, or `SourceError`. Messages say `name`, not `url`."""
        if self.settings.offline:
            raise SourceError(f"{name} is not asked while offline. Run without --offline.")
        try:
            urlsplit(url)
        except ValueError as error:
            raise no_reply(name, error) from None
        if params:
            url = f"{url}?{urlencode(params)}"
        for pause in _PAUSES if self.patient else ():
            try:
                return self._try(url, name, headers or {})
            except Dropped:
                self._wait(name, pause)
            except BadReply as error:
                if not _may_pass(error):
                    raise
                if not error.retry_after:
                    self._wait(name, pause)
        return self._last_try(url, name, headers or {})

    def _last_try(self, url: str, name: str, headers: Mapping[str, str]) -> Reply:
        try:
            return self._try(url, name, headers)
        except BadReply as error:
            if error.reply.status in THROTTLED and error.retry_after is None:
                self._pacer.stay_away(url, name, _AFTER_THROTTLE)
            raise

    def _try(self, url: str, name: str, headers: Mapping[str, str]) -> Reply:
        if absence := self._pacer.absence_left(url, name):
            if not self.patient or absence > _LONGEST_SLEEP:
                raise asked_to_wait(name, absence)
            self._wait(name, absence.total_seconds())
        self._wait(name, self._pacer.take_turn(url))
        seconds = min(120 if self.patient else 20, self._ends - time.monotonic())
        reply = self._session.exchange(url, name, headers, seconds)
        if requested := reply.requested_absence(self._clock()):
            self._pacer.stay_away(url, name, requested)
        if reply.cut_short or not (reply.status < 300 or reply.unchanged):
            raise BadReply(reply, requested)
        return reply

    def _wait(self, name: str, seconds: float) -> None:
        if time.monotonic() + seconds >= self._ends:
            raise SourceError(f"{name} was not asked, for lack of time. Try again later.")
        if seconds:
            self._sleep(seconds)


def _may_pass(error: BadReply) -> bool:
    status = error.reply.status
    is_passing = status < 300 or status >= 500 or status in THROTTLED
    return is_passing and (error.retry_after or timedelta(0)) <= _LONGEST_SLEEP
