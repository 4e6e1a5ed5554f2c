"""`serve` and `link`, as an operator runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from daemon.web.server import WebServer
from recommender import sample
from recommender.errors import RecommenderError
from tests.support.web import ABOUT, Visitor, keys_on

DAEMON = [sys.executable, "-c", "from daemon.cli import main; main()"]


def test_serve_alone_shows_papers_and_link_lets_a_new_profile_in(tmp_path, monkeypatch):
    def link(*arguments):
        return subprocess.run([*DAEMON, "link", *arguments], capture_output=True, text=True)

    monkeypatch.setenv("RECOMMEND_MODEL", "none")
    monkeypatch.setenv("RECOMMEND_PROFILES", str(tmp_path))
    profile = f"{ABOUT}sources: [{{file: '{sample.PAPERS}'}}]\n"
    (tmp_path / "first.yaml").write_text(profile)
    command = [*DAEMON, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            visitor = Visitor(server.stdout.readline().split()[-1])
            (tmp_path / "later.yaml").write_text(profile)
            address = link("later").stdout.strip()
            assert address.startswith(f"{visitor.base}/sign-in?t=")
            assert len(keys_on(visitor.post(address).text)) == 10
            fresh = link("later", "--revoke").stdout.strip()
            assert visitor.get("/").status_code == visitor.get(address).status_code == 403
            assert visitor.get(fresh).ok
            unknown = link("nobody")
            assert unknown.returncode == 2 and "Choose from first, later" in unknown.stderr
        finally:
            server.terminate()
    assert server.returncode == 0
    assert not Path(os.environ["RECOMMEND_DATA_DIR"], "web.url").exists()


def test_a_taken_port_is_explained(web):
    with pytest.raises(RecommenderError, match="another program uses that port"):
        WebServer(web.workspace, web.profile_set)


def test_unsent_leaves_out_the_papers_that_were_mailed(web):
    sent = {pick.paper.title for _, pick in web.send_digest()}
    command = [
        sys.executable,
        "-m",
        "recommender.cli",
        "--profile",
        web.folder / "one.yaml",
        "--unsent",
    ]
    settings = os.environ | {"RECOMMEND_MODEL": "none"}
    listed = subprocess.check_output([*command, "--format", "json"], env=settings)
    titles = {paper["title"] for paper in json.loads(listed)["papers"]}
    assert len(titles) == 10 and not titles & sent
