"""The manual's examples run. Its profiles are loaded in profile/test_examples.py."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import recommender
from recommender import sample, secrets
from recommender.paper import Paper
from recommender.settings import Settings, load_settings
from tests.stand_ins.arxiv import ArxivStandIn
from tests.stand_ins.proceedings import ProceedingsStandIn
from tests.support.http import Server
from tests.support.mail import MailServer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FIRST_STEPS = ("README.md", "start.md")


def blocks(language, *pages):
    text = "".join(page.read_text(encoding="utf-8") for page in pages or PAGES)
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(language, page)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def bibtex(entries):
    return "".join(
        f"@article{{key{number}, title={{{one['title']}}}, abstract={{{one['abstract']}}}, "
        "primaryClass={stat.ML}}\n"
        for number, one in enumerate(entries)
    )


@pytest.fixture
def shell(tmp_path, monkeypatch, programs):
    """A shell beside the files that the examples name, arXiv and a mail server."""
    entries = [json.loads(line) for line in sample.PAPERS.read_text(encoding="utf-8").splitlines()]
    likes = yaml.safe_load(sample.PROFILE.read_text(encoding="utf-8"))["liked"]
    (tmp_path / "library.bib").write_text(bibtex(likes))
    (tmp_path / "paper.tex").write_text(
        rf"\begin{{abstract}}{entries[0]['abstract']}\end{{abstract}}"
    )
    new = [
        Paper(
            title=one["title"],
            abstract=one["abstract"],
            identifiers=(one["id"],),
            categories=("stat.ML",),
        )
        for one in entries
        if one["id"].startswith("arxiv:")
    ]
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.setenv("RECOMMEND_PUBLIC_URL", "http://127.0.0.1:8765")

    def run(script):
        command = ["bash", "-exc", script]
        done = subprocess.run(
            command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert "Traceback" not in done.stderr

    with ArxivStandIn(new) as arxiv, MailServer() as mail, Server() as pmlr:
        volume = [replace(paper, authors=("An Author",)) for paper in new[::2]]
        ProceedingsStandIn(pmlr).pmlr(267, "Proceedings of ICML 2025", volume)
        others = {"RECOMMEND_SMTP_URL": mail.url, "RECOMMEND_PMLR_URL": f"{pmlr.url}/pmlr"}
        for name, value in (arxiv.environment | others).items():
            monkeypatch.setenv(name, value)
        yield run


@pages_with("sh")
def test_the_commands_of_a_page_run_in_its_order(page, shell):
    if page.name not in FIRST_STEPS:
        shell('recommend init library.bib --channel "$RECOMMEND_SMTP_URL"; recommend-daemon once')
    shell("".join(blocks("sh", page)))


@pages_with("bash")
def test_commands_that_need_root_or_another_program_parse(page):
    subprocess.run(["bash", "-n"], input="".join(blocks("bash", page)), text=True, check=True)


def test_the_lines_for_an_assistant_name_its_command():
    [example] = blocks("json")
    assert json.loads(example)["mcpServers"]["papers"]["args"][0] == "mcp"


def test_the_python_example_runs(capsys, monkeypatch):
    monkeypatch.setenv("RECOMMEND_MODEL", "none")
    [example] = blocks("python")
    exec(example)
    assert capsys.readouterr().out.lower().count("quantum") >= 3


def test_the_examples_of_settings_and_secrets_are_read(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/settings.toml").write_text("".join(blocks("toml")))
    (tmp_path / "config/secrets.env").write_text("".join(blocks("dotenv")))
    settings = load_settings()
    assert settings.web_host in settings.public_url
    assert secrets.lookup("MAIL_URL", settings).startswith("mailtos://USER")


def test_every_public_name_and_every_setting_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    names = [*recommender.__all__, *(f"RECOMMEND_{name.upper()}" for name in Settings.model_fields)]
    assert [name for name in names if f"`{name}" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
