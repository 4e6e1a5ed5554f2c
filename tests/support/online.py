"""Fixtures for a reader whose workspace talks to a stand-in for arXiv."""

import pytest

from recommender.settings import load_settings
from recommender.workspace import Workspace
from tests.stand_ins.arxiv import ArxivStandIn
from tests.support import shelf


@pytest.fixture
def arxiv(clock):
    with ArxivStandIn(shelf.papers(), clock) as stand_in:
        yield stand_in


@pytest.fixture
def online(arxiv, clock):
    settings = load_settings(model="none", **arxiv.settings)
    with Workspace(settings, clock=clock, sleep=lambda _: None) as opened:
        yield opened


@pytest.fixture
def me(online, tmp_path):
    """Writes my profile, which follows cs.LG unless told otherwise, and opens it."""

    def write(file="me.yaml", **keys):
        return shelf.reader_of(online, tmp_path / file, **{"sources": [{"arxiv": "cs.LG"}]} | keys)

    return write
