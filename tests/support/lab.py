"""A folder of profiles and a cycle, with arXiv, mail and chat on loopback and a supplied clock."""

import os
import re
from contextlib import ExitStack
from dataclasses import replace

import pytest

from daemon.health import health
from daemon.profiles import ProfileSet
from daemon.runner import Runner
from recommender.reader.readers import open_reader
from recommender.settings import load_settings
from recommender.workspace import Workspace
from tests.stand_ins.arxiv import ArxivStandIn
from tests.support.chat import ChatServer
from tests.support.mail import MailServer
from tests.support.shelf import inline, paper, write_papers, write_profile

LIKES = inline(*(paper("conformal", number) for number in (600, 601, 602)))


def ids_in(text):
    return set(re.findall(r"arxiv\.org/abs/(\d{4}\.\d{5})", text))


def ids_of(papers):
    return {one.identifiers[0].removeprefix("arxiv:") for one in papers}


class Lab:
    """The clock starts on Wednesday 10 June 2026 at 09:00 UTC, an hour after a digest is due."""

    def __init__(self, folder, clock, arxiv, mail, chat):
        self.folder, self.clock = folder, clock
        self.arxiv, self.mail, self.chat = arxiv, mail, chat
        self.profiles = folder / "profiles"
        self.profiles.mkdir()
        self.workspace = None
        self._numbers = iter(range(600))
        self.restart()

    def open_workspace(self, encoder=None, **settings):
        given = {"model": "none"} | self.arxiv.settings | self.chat.settings | settings
        return Workspace(
            load_settings(**given),
            clock=self.clock,
            sleep=lambda _: None,
            patient=True,
            encoder=encoder,
        )

    def restart(self, beat=lambda: None, **settings):
        """Nothing is left but the store and the files."""
        if self.workspace:
            self.workspace.close()
        self.workspace = self.open_workspace(**settings)
        self.profile_set = ProfileSet(self.profiles)
        self.cycle = Runner(self.workspace, self.profile_set, beat)

    def profile(self, stem="me", **keys):
        """Someone who likes conformal prediction, reads cs.LG and is mailed. `None` drops a key."""
        usual = {
            "liked": LIKES,
            "sources": [{"arxiv": ["cs.LG"]}],
            "channels": {"mail": self.mail.url_for(f"{stem}@example.org")},
        }
        keys["digest"] = {"timezone": "UTC"} | keys.get("digest", {})
        given = {key: value for key, value in (usual | keys).items() if value is not None}
        return write_profile(self.profiles / f"{stem}.yaml", **given)

    def reader(self, name="me"):
        self.profile_set.reload()
        (profile,) = (one for one in self.profile_set.profiles if one.name == name)
        return open_reader(self.workspace, profile)

    def papers(self, number, topic="conformal", **fields):
        fields.setdefault("date", None)
        return [replace(paper(topic, next(self._numbers)), **fields) for _ in range(number)]

    def announce(self, number, topic="conformal", **fields):
        """On arXiv, today."""
        papers = self.papers(number, topic, **fields)
        self.arxiv.add(papers)
        return papers

    def drop(self, name, papers):
        """A file that was saved a while ago."""
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        return self.settle(write_papers(path, papers))

    def settle(self, path):
        os.utime(path, (0, path.stat().st_mtime - 60))
        return path

    def run(self, send_now=False, **later):
        """One cycle, so much later; gives the mail that it sent, and keeps its `report`."""
        self.clock.advance(**later)
        before = len(self.mail.messages)
        self.report = self.cycle.run(send_now)
        assert (
            not [line for line in self.report.warnings if "Unexpected" in line] or self.expects_bugs
        )
        return self.mail.messages[before:]

    expects_bugs = False

    def next_day(self, number=2, topic="conformal"):
        """A day passes and papers are announced; gives them, and the mail."""
        self.clock.advance(days=1)
        return self.announce(number, topic), self.run()

    def health(self):
        """As another process sees it."""
        return health(self.workspace, ProfileSet(self.profiles))


@pytest.fixture
def lab(tmp_path, clock, database):
    with ExitStack() as stack:
        servers = map(stack.enter_context, (ArxivStandIn(clock=clock), MailServer(), ChatServer()))
        made = Lab(tmp_path, clock, *servers)
        yield made
        made.workspace.close()
