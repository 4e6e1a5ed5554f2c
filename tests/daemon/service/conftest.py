import json
import logging
import sys
import threading
from dataclasses import dataclass

import pytest

from recommender.paper import Paper
from tests.support.chat import ChatServer
from tests.support.mail import MailServer


@dataclass
class Ended:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `recommend-daemon` in this process, which spares each call its imports."""
    from daemon.cli import main

    monkeypatch.setattr("signal.signal", lambda *_: None)
    for owner, name in ((sys, "excepthook"), (threading, "excepthook"), (logging.root, "handlers")):
        monkeypatch.setattr(owner, name, [] if name == "handlers" else getattr(owner, name))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["recommend-daemon", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Ended(ending.value.code, *capsys.readouterr())

    yield run
    logging.captureWarnings(False)


@pytest.fixture
def mail(monkeypatch):
    with MailServer() as server:
        url = f"mailto://127.0.0.1:{server.port}?from=papers@example.org"
        monkeypatch.setenv("RECOMMEND_SMTP_URL", url)
        yield server


@pytest.fixture
def chat(monkeypatch):
    with ChatServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def arxiv(monkeypatch):
    """It announced the sample's papers yesterday."""
    from tests.stand_ins.arxiv import ArxivStandIn
    from tests.support.crash import sample_papers

    with ArxivStandIn(sample_papers()) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def announce(arxiv):
    """A further digest is written only once there is a new paper."""
    paper = Paper(
        title="Conformal prediction, once more",
        abstract="Prediction sets by conformal prediction cover the truth.",
        identifiers=("arxiv:2601.00001",),
        categories=("cs.LG",),
    )
    return lambda: arxiv.add([paper])


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """The default folder of profiles, in which every digest is due at midnight."""
    monkeypatch.setenv("RECOMMEND_MODEL", "none")
    folder = tmp_path / "config" / "profiles"
    folder.mkdir(parents=True)
    (folder / "_defaults.yaml").write_text(
        'sources: [{arxiv: cs.LG}]\ndigest: {at: "00:00", timezone: Asia/Tokyo, papers: 3}\n'
    )
    return folder
