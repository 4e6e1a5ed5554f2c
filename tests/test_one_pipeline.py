"""Every way in gives the same list for the same profile."""

import asyncio
import json
import re
import sys
from urllib.parse import urlsplit

import pytest

from daemon.web.links import sign_in_link
from daemon.web.server import WebServer
from recommender import Recommender
from recommender.cli import main
from recommender.cli.mcp_server import server_for
from recommender.recommend.explain import why
from tests.stand_ins.ports import reserve_port
from tests.support.lab import lab  # noqa: F401
from tests.support.shelf import inline, paper
from tests.support.web import Visitor

COUNT = 6


def arxiv_ids(text):
    return list(dict.fromkeys(re.findall(r"arxiv(?:\.org/abs/|:)(\d{4}\.\d{5})", text)))


@pytest.mark.parametrize("name", ["ada", "lab"])
def test_every_way_in_gives_the_same_list(lab, name, monkeypatch, capsys):  # noqa: F811
    def likes(*topics):
        return inline(*(paper(topic, number) for topic in topics for number in (600, 601, 602)))

    (owned, *_), (muted,) = lab.announce(6), lab.announce(1, authors=("Max Muted",))
    lab.announce(5, "robot")
    lab.announce(5, "protein", categories=("q-bio.BM",))
    usual = {"mute": {"authors": ["Max Muted"]}, "digest": {"papers": COUNT}}
    lab.profile("ada", liked=[*likes("conformal", "robot"), owned.id], **usual)
    lab.profile("ben", liked=likes("protein"), channels=None, sources=[{"arxiv": "q-bio.BM"}])
    lab.profile("lab", liked=None, sources=None, members=["ada", "ben"], **usual)
    port, path = reserve_port(), lab.profiles / f"{name}.yaml"
    lab.restart(web_port=port, public_url=f"http://127.0.0.1:{port}")
    lab.cycle.preview()  # which fetches, and sends nothing
    reader, lists = lab.reader(name), {}

    monkeypatch.setenv("RECOMMEND_MODEL", "none")
    arguments = ["--profile", str(path), "--offline", "--format", "json"]
    monkeypatch.setattr(sys, "argv", ["recommend", *arguments])
    with pytest.raises(SystemExit):
        main()
    ids = [one["id"] for one in json.loads(capsys.readouterr().out)["papers"]]
    lists["command line"] = arxiv_ids(" ".join(ids))
    with Recommender(path, offline=True) as papers:
        lists["Python"] = arxiv_ids(" ".join(one.paper.id for one in papers.recommend().papers))
    reply = asyncio.run(server_for(lab.workspace, path).call_tool("recommend", {"top": COUNT}))
    lists["MCP"] = arxiv_ids(" ".join(one["id"] for one in reply.structured_content["papers"]))
    lists["why"] = arxiv_ids(
        " ".join(sorted(ids, key=lambda id: why(lab.workspace, reader, id).rank))
    )
    server = WebServer(lab.workspace, lab.profile_set)
    server.start()
    try:
        visitor = Visitor(server.url)
        visitor.post("/sign-in?" + urlsplit(sign_in_link(lab.workspace, reader)).query)
        lists["inbox"] = arxiv_ids(visitor.get("/").text)
    finally:
        server.stop()
    (mail,) = (one for one in lab.run() if f"{name}@example.org" in one.recipients)
    lists["digest"] = arxiv_ids(mail.text)

    expected = lists["command line"]
    # These two set a person's papers out by interest.
    assert sorted(lists.pop("inbox")) == sorted(lists.pop("digest")) == sorted(expected)
    assert lists == dict.fromkeys(lists, expected)
    assert len(expected) == COUNT
    assert arxiv_ids(muted.id)[0] not in expected
