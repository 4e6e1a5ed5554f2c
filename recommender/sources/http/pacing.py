"""How often each service may be asked."""

import threading
from collections.abc import Mapping
from datetime import datetime, timedelta
from enum import StrEnum
from urllib.parse import urlsplit

from recommender.clock import Clock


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
