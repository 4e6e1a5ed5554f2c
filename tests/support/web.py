"""A web inbox on a free loopback port, and a visitor without JavaScript."""

import html
import json
import re
from urllib.parse import urlsplit

import requests
from sqlalchemy import inspect

from daemon.profiles import ProfileSet
from daemon.web.links import MessageLinks, sign_in_link
from daemon.web.server import WebServer
from daemon.web.sources import prepare
from recommender import sample
from recommender.profile import load_profile
from recommender.reader import references
from recommender.reader.feedback import PaperList, papers_on, stored_feedback
from recommender.reader.readers import open_reader
from recommender.recommend.pipeline import rank_stored
from recommender.settings import load_settings
from recommender.store import outbox
from recommender.store.tables import MessageRow
from recommender.workspace import Workspace
from tests.stand_ins.ports import reserve_port

SAMPLE = [json.loads(line) for line in sample.PAPERS.read_text(encoding="utf-8").splitlines()]
ABOUT = "about: conformal prediction sets and intervals with a coverage guarantee\n"


class Lab:
    """`{port}` in a `public_url` stands for the server's own."""

    def __init__(self, folder, clock, public_url="http://127.0.0.1:{port}", encoder=None, **more):
        port = reserve_port()
        settings = {"model": "none", "web_port": port, "public_url": public_url.format(port=port)}
        self.workspace = Workspace(
            load_settings(**settings | more), clock=clock, sleep=lambda _: None, encoder=encoder
        )
        self.folder = folder / "profiles"
        self.folder.mkdir(exist_ok=True)
        self.add("one")
        self.add("two")
        self.profile_set = ProfileSet(self.folder)
        self.server = WebServer(self.workspace, self.profile_set)
        self.server.start()
        self.url = self.server.url

    def close(self):
        self.server.stop()
        self.workspace.close()

    def add(self, name, text=ABOUT, papers=SAMPLE):
        """Write a profile whose source is a file of these papers."""
        file = self.folder.parent / f"{name}.jsonl"
        file.write_text("".join(json.dumps(paper) + "\n" for paper in papers))
        profile = self.folder / f"{name}.yaml"
        profile.write_text(f"{text}sources: [{{file: ../{file.name}}}]\n", encoding="utf-8")
        return prepare(self.workspace, load_profile(profile))[0]

    def reader(self, name="one"):
        return open_reader(self.workspace, load_profile(self.folder / f"{name}.yaml"))

    def link(self, name="one"):
        return sign_in_link(self.workspace, self.reader(name))

    def vote_link(self, paper_id, action="like", name="one"):
        reader = self.reader(name)
        keys = {paper_id: references.find(self.workspace, reader, f"id:{paper_id}").key}
        return MessageLinks(self.workspace, reader, keys=keys).vote(paper_id, action)

    def visitor(self, name="one"):
        """Signed in as that reader; as nobody with `None`."""
        visitor = Visitor(self.url)
        if name:
            visitor.post("/sign-in?" + urlsplit(self.link(name)).query).raise_for_status()
        return visitor

    def shelf(self, shelf, name="one"):
        return [
            f.paper.title for f in papers_on(self.workspace, self.reader(name), PaperList(shelf))
        ]

    def send_digest(self, name="one", count=3):
        """Record a digest as sent; gives its papers."""
        workspace, reader = self.workspace, self.reader(name)
        feedback = stored_feedback(workspace, reader)
        picks = rank_stored(workspace, reader, feedback, count, unsent=True)[1].best(count)
        now = workspace.clock()
        row = MessageRow(
            reader=reader.id, key=str(now), kind="digest", day=now.date(), created_at=now
        )
        with workspace.store.write() as db:
            outbox.add_message(db, row, picks)
        return picks

    def dump(self):
        """Every row of every table."""
        with self.workspace.store.engine.connect() as connection:
            return {
                name: sorted(
                    map(tuple, connection.exec_driver_sql(f'SELECT * FROM "{name}"')), key=repr
                )
                for name in inspect(connection).get_table_names()
            }


class Visitor(requests.Session):
    def __init__(self, base):
        super().__init__()
        self.base, self.trust_env = base, False

    def request(self, method, url, **options):
        url = self.base + url if url.startswith("/") else url
        return super().request(method, url, timeout=60, **options)

    def submit(self, path, fields=(), **options):
        """Post a form as a page of ours would."""
        token = field(self.get("/teach").text, "csrf")
        return self.post(path, data={"csrf": token, **dict(fields)}, **options)

    def vote(self, key, action, **fields):
        return self.submit(f"/papers/{key}/vote", {"action": action, **fields})

    def keys(self, path="/"):
        return keys_on(self.get(path).text)


def keys_on(page):
    return [int(key) for key in re.findall(r'data-paper="(\d+)"', page)]


def field(page, name):
    return html.unescape(re.search(rf'name="{name}"[^>]* value="([^"]*)"', page)[1])
