"""Run by .ci/installed, against the commands that the README's one line installed."""

import json
import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
import requests

from tests.stand_ins.arxiv import Reply
from tests.stand_ins.ports import reserve_port
from tests.stand_ins.services import SOURCES, ServicesStandIn
from tests.support.http import Server
from tests.support.mail import MailServer
from tests.support.shelf import paper

INSTALLED = os.environ.get("TEST_INSTALLED", "")
pytestmark = pytest.mark.skipif(not INSTALLED, reason="needs an installation: run .ci/installed")


class Services(ServicesStandIn):
    """Crossref also knows its journal by name, and PubMed finds nothing."""

    def other_service(self, path, query):
        if path == "/crossref/journals":
            journal = {"title": "Nucleic Acids Research", "ISSN": [SOURCES["crossref"]["journal"]]}
            return Reply(json.dumps({"message": {"items": [journal]}}))
        if path.endswith("/esearch.fcgi"):
            return Reply(json.dumps({"esearchresult": {"count": "0", "idlist": []}}))
        return super().other_service(path, query)


@pytest.fixture
def run(monkeypatch, programs):
    """Run a command in an empty home folder, with the default model and folders."""
    monkeypatch.chdir(Path.home())
    monkeypatch.setenv("PATH", f"{INSTALLED}/.local/bin:{programs.folder}:/usr/bin:/bin")
    monkeypatch.setenv("RECOMMEND_WEB_PORT", str(reserve_port()))
    for name in ("RECOMMEND_DATA_DIR", "RECOMMEND_CONFIG_DIR", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)

    def run(*command, answers=""):
        done = subprocess.run(command, input=answers, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_there_is_no_pytorch():
    [packages] = Path(INSTALLED).glob(".local/share/uv/tools/*/lib/*/site-packages")
    assert (packages / "onnxruntime").exists()
    assert not (packages / "torch").exists()


def test_the_demo_works_with_the_model(run):
    assert run("recommend", "demo").count("Because you liked") == 10
    doctor = subprocess.run(["recommend-daemon", "doctor"], capture_output=True, text=True)
    assert "gives vectors of 384 numbers" in doctor.stdout


def computer_scientist(services, _server):
    """BibTeX with arXiv links, and no category. Gives the file, further answers and a new paper."""
    likes = [paper("robot", n, categories=("cs.RO",)) for n in range(3)]
    services.add([*likes, new := paper("robot", 9, categories=("cs.RO",), date=None)])
    entries = (f"@misc{{k{n}, title={{{p.title}}}, url={{{p.url}}}}}" for n, p in enumerate(likes))
    Path("library.bib").write_text("\n".join(entries))
    return "library.bib", "", new


def biologist(services, _server):
    """RIS that names its journal by an abbreviation alone."""
    new = services.publish("crossref", paper("protein", 9, date=None))
    Path("library.ris").write_text(
        "".join(
            f"TY  - JOUR\nTI  - {one.title}\nAB  - {one.abstract}\nJO  - Nucleic Acids Res\nER  -\n"
            for one in (paper("protein", n) for n in range(3))
        )
    )
    return "library.ris", "", new


def economist(_services, server):
    """OPML, which says nothing of taste."""
    new = replace(
        paper("robot", 9),
        title="Minimum wages and employment",
        abstract="We estimate how a higher minimum wage changes employment in local labor markets.",
    )
    item = f"<title>{new.title} -- by A. Smith</title><description>{new.abstract}</description>"
    item += "<link>https://example.org/w1</link>"
    server.on("/new.xml", f"<rss version='2.0'><channel><item>{item}</item></channel></rss>")
    outline = f'<outline text="Working papers" xmlUrl="{server.url}/new.xml"/>'
    Path("feeds.opml").write_text(f"<opml version='2.0'><body>{outline}</body></opml>")
    return "feeds.opml", "the effect of minimum wages on employment\n", new


@pytest.mark.parametrize("reader", [computer_scientist, biologist, economist])
def test_init_leads_to_a_running_service_and_a_first_mail(run, programs, monkeypatch, reader):
    login = ("me@example.org", "a password")
    with Services() as services, Server() as server, MailServer(login) as mail:
        for name, value in services.environment.items():
            monkeypatch.setenv(name, value)
        file, answers, new = reader(services, server)
        answers += f"{login[0]}\n127.0.0.1:{mail.port}\n{login[1]}\n\n\n"
        run("recommend", "init", file, "--interactive", answers=answers)
        assert new.title in mail.messages[-1].html
        assert INSTALLED in Path(f"/proc/{programs.service()}/cmdline").read_text()
        run("recommend-daemon", "status")

        [[link]] = programs.calls("browser")
        with requests.Session() as browser:
            page = browser.post(link, timeout=120)
            assert new.title in page.text
            assets = re.findall(r'"(/static/[^"]+)"', page.text)
            assert assets
            assert all(browser.get(requests.compat.urljoin(link, one)).ok for one in assets)
        assert len(mail.messages) == 2  # the test, and one digest
