import json
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import pytest

from recommender.errors import SourceError
from recommender.settings import Settings
from recommender.sources import Http, sources_for
from tests.stand_ins.arxiv import ArxivStandIn
from tests.stand_ins.latency import latency
from tests.support.http import Server

SERVICES = (
    *("acl", "neurips", "pmlr", "semanticscholar"),
    "orcid",
    "arxiv_author",
    "biorxiv",
    "pubmed",
    "europepmc",
    "crossref",
    "openalex",
    "zotero",
    "zotero_local",
)


class Clock:
    """Starts on a Thursday, and moves only when told to, or when slept on."""

    def __init__(self):
        self.now = datetime(2026, 9, 24, 12, tzinfo=UTC)
        self.slept = []

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)

    def sleep(self, seconds):
        self.slept.append(seconds)
        self.advance(seconds=seconds)

    def day(self, offset=0):
        return self.now.date() + timedelta(days=offset)


@dataclass
class Fetched:
    papers: list = field(default_factory=list)
    updates: list = field(default_factory=list)
    removed: list = field(default_factory=list)
    warnings: list = field(default_factory=list)
    losses: list = field(default_factory=list)
    complete: bool = False
    error: SourceError | None = None

    @property
    def ids(self):
        return {paper.id for paper in self.papers}


class Follower:
    """Fetches as a store does: it keeps each batch's position, as JSON."""

    def __init__(self, source, http, clock):
        self.source, self.http, self.clock = source, http, clock
        self.position = {}

    def fetch(self):
        fetched = Fetched()
        try:
            for batch in self.source.fetch(self.http, self.position, self.clock()):
                self.position = json.loads(json.dumps(batch.position.as_json()))
                fetched.papers += batch.papers
                fetched.updates += batch.updates
                fetched.removed += batch.removed
                fetched.losses += batch.losses
                fetched.warnings += batch.losses + batch.warnings
                fetched.complete |= batch.complete
        except SourceError as error:
            fetched.error = error
        return fetched


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def arxiv(clock):
    with ArxivStandIn(clock=clock) as arxiv, latency(clock.sleep):
        yield arxiv


@pytest.fixture
def settings(server, arxiv):
    addresses = {f"{name}_url": f"{server.url}/{name}" for name in SERVICES}
    return Settings(**addresses, **arxiv.settings, contact_email="operator@example.org")


@pytest.fixture
def http(settings, clock):
    http = Http(settings, clock, clock.sleep)
    yield http
    http.close()


@pytest.fixture
def hasty(settings, clock):
    http = Http(settings, clock, clock.sleep, patient=False)
    yield http
    http.close()


@pytest.fixture
def follow(http, clock):
    def follow(spec):
        [source] = sources_for(spec, http.settings)
        return Follower(source, http, clock)

    return follow
