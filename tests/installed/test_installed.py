"""Run by .ci/installed, against the commands of an environment that holds no checkout."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import requests

from tests.stand_ins.arxiv import ArxivStandIn
from tests.support.mail import MailServer
from tests.support.shelf import paper

INSTALLED = os.environ.get("TEST_INSTALLED", "")
pytestmark = pytest.mark.skipif(not INSTALLED, reason="needs an installation: run .ci/installed")


@pytest.fixture
def run(tmp_path, monkeypatch, programs):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{INSTALLED}/bin:{os.environ['PATH']}")

    def run(*command):
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_nothing_is_lacking_but_what_brings_pytorch():
    problems = subprocess.run([f"{INSTALLED}/bin/pip", "check"], capture_output=True, text=True)
    assert sorted(line.split(" ", 2)[2] for line in problems.stdout.splitlines()) == [
        f"requires {name}, which is not installed."
        for name in ("sentence-transformers", "transformers")
    ]
    assert not list(Path(INSTALLED).glob("lib/*/site-packages/torch"))


def test_the_model_works(run):
    doctor = subprocess.run(["recommend-daemon", "doctor"], capture_output=True, text=True)
    assert "gives vectors of 384 numbers" in doctor.stdout


def test_the_demo_works(run):
    assert run("recommend", "demo").count("Because you liked") == 10


def test_from_init_to_a_digest_and_the_web_inbox(run, tmp_path, monkeypatch):
    new = [paper("robot", number, date=None) for number in range(5)]
    with ArxivStandIn(new) as arxiv, MailServer() as mail:
        for name, value in arxiv.environment.items():
            monkeypatch.setenv(name, value)
        assert new[1].title in run(
            "recommend", "init", new[0].id, "--channel", mail.url, "--service"
        )
        run("recommend-daemon", "once", "--send-now")
    assert new[1].title in mail.messages[-1].html
    [unit] = Path(tmp_path / "xdg").glob("systemd/user/*.service")
    assert INSTALLED in unit.read_text()

    command = ["recommend-daemon", "serve"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as web:
        try:
            port = re.search(r"http://127.0.0.1:(\d+)", web.stdout.readline())[1]
            monkeypatch.setenv("RECOMMEND_WEB_PORT", port)
            link = re.search(r"http\S+", run("recommend-daemon", "link", "me"))[0]
            with requests.Session() as browser:
                page = browser.get(link, timeout=120)
                assert new[1].title in page.text
                assets = re.findall(r'"(/static/[^"]+)"', page.text)
                assert assets
                assert all(browser.get(f"http://127.0.0.1:{port}{one}").ok for one in assets)
        finally:
            web.terminate()
