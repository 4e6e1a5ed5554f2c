"""How often each service may be asked, and how long it has asked us to wait."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from urllib.parse import urlsplit

from recommender.clock import Clock
from recommender.sources.reply import LONGEST_WAIT, out_of_time


class Service(StrEnum):
    """The services, by their names in messages. Each is throttled apart from the others."""

    ARXIV_FEED = "arXiv's feed"
    ARXIV_OAI = "arXiv's OAI-PMH service"
    ARXIV_API = "arXiv's query API"
    ARXIV_AUTHOR = "arXiv's list of an author's papers"
    BIORXIV = "The bioRxiv and medRxiv API"
    PUBMED = "PubMed"
    EUROPEPMC = "Europe PMC"
    CROSSREF = "Crossref"
    OPENALEX = "OpenAlex"
    ORCID = "ORCID"
    SEMANTIC_SCHOLAR = "Semantic Scholar"
    ZOTERO = "Zotero's web API"
    ZOTERO_LOCAL = "The Zotero program"


ARXIV = (Service.ARXIV_FEED, Service.ARXIV_OAI, Service.ARXIV_API, Service.ARXIV_AUTHOR)

# Seconds between requests. All hosts of a domain count as one, as arXiv asks of its three.
SPACING: dict[str, float] = {
    "arxiv.org": 3.0,
    "biorxiv.org": 0.5,
    "colm.cc": 0.3,
    "crossref.org": 1.0,
    "ebi.ac.uk": 0.2,
    "iclr.cc": 0.3,
    "ncbi.nlm.nih.gov": 0.4,
    "neurips.cc": 0.3,
    "openalex.org": 0.2,
    "orcid.org": 0.1,
    "semanticscholar.org": 1.0,
    "thecvf.com": 0.3,
    "zotero.org": 0.2,
}


@dataclass(slots=True)
class _Limit:
    """The seconds between requests to one domain, and when the next may be made."""

    spacing: float
    is_announced: bool = False
    next_turn: datetime | None = None
    connection: threading.Lock = field(default_factory=threading.Lock)


class RateLimiter:
    """When each service may next be asked. Threads share it."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._limits = {domain: _Limit(seconds) for domain, seconds in SPACING.items()}
        self._blocked_until: dict[str, datetime] = {}

    def take_turn(self, url: str) -> float:
        """Book the next turn at a host, and say in how many seconds it comes."""
        if not (limit := self._limit_of(url)):
            return 0
        with self._lock:
            now = self._clock()
            turn = max(now, limit.next_turn or now)
            if turn - now > timedelta(minutes=1):  # the clock was set back
                turn = now
            limit.next_turn = turn + timedelta(seconds=limit.spacing)
        return (turn - now).total_seconds()

    @contextmanager
    def connection(self, url: str, name: str, seconds: float) -> Iterator[None]:
        """Wait for the host's lock: a rate-limited service gets one request at a time."""
        lock = limit.connection if (limit := self._limit_of(url)) else threading.Lock()
        if not lock.acquire(timeout=max(seconds, 0)):
            raise out_of_time(name)
        try:
            yield
        finally:
            lock.release()

    def follow(self, url: str, spacing: float) -> None:
        """Keep to the slowest pace that a service has announced: Crossref's varies by request."""
        with self._lock:
            limit = self._limit_of(url) or self._limits.setdefault(
                urlsplit(url).netloc, _Limit(spacing)
            )
            limit.spacing = max(limit.spacing, spacing) if limit.is_announced else spacing
            limit.is_announced = True
            limit.next_turn = self._clock() + timedelta(seconds=limit.spacing)

    def back_off(self, url: str, name: str, wait: timedelta) -> None:
        self._blocked_until[_throttle_key(url, name)] = self._clock() + wait

    def wait_left(self, url: str, name: str) -> timedelta:
        now = self._clock()
        left = self._blocked_until.get(_throttle_key(url, name), now) - now
        # A longer one was noted by a clock that was ahead.
        return left if timedelta(0) < left <= LONGEST_WAIT else timedelta(0)

    def _limit_of(self, url: str) -> _Limit | None:
        address = urlsplit(url)
        domains = (domain for domain in SPACING if f".{address.hostname}".endswith(f".{domain}"))
        return self._limits.get(next(domains, address.netloc))


def _throttle_key(url: str, name: str) -> str:
    """What a throttle applies to: a known service, or else all the feeds of a host."""
    return name if isinstance(name, Service) else urlsplit(url).netloc
