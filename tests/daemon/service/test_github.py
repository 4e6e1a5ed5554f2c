"""The GitHub route, with real git, a bare repository, and the workflow's own commands."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest
import yaml

from recommender.clock import system_clock
from tests.stand_ins.arxiv import ArxivStandIn
from tests.support import scholar
from tests.support.lab import ids_in
from tests.support.shelf import paper, write_papers

pytestmark = pytest.mark.sqlite

WORKFLOW = ".github/workflows/digest.yml"
LIKES = [paper("conformal", n) for n in (600, 601, 602)]
PAPERS = [replace(paper("conformal", n), date=None) for n in range(4)]
DAYS_LATER = """\
import datetime as dt, os, runpy, sys, recommender.clock as clock
later = dt.timedelta(int(os.environ["DAYS"]))
class Later(dt.datetime):
    now = classmethod(lambda _, zone: dt.datetime.now(zone) + later)
clock.datetime = Later
assert "program" in clock.__file__
sys.argv = sys.argv[2:]
runpy.run_module(sys.argv[0], run_name="__main__")
"""


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True)


def steps_of(repository):
    return yaml.safe_load((repository / WORKFLOW).read_text())["jobs"]["digest"]["steps"]


def variables_of(repository):
    return {
        name: value for step in steps_of(repository) for name, value in step.get("env", {}).items()
    }


class GitHub:
    """Each run has a new clone and a new home. Only the cache of an unpushed state is kept."""

    def __init__(self, programs, folder, arxiv):
        self.programs, self.folder, self.arxiv, self.day = programs, folder, arxiv, 0
        self.addresses = {
            name: value for name, value in os.environ.items() if value.startswith("http://127")
        }

    def clone(self):
        clone = self.folder / f"machine{len(list(self.folder.glob('machine*')))}" / "clone"
        git(self.folder, "clone", "--quiet", "--depth=1", f"file://{self.programs.origin}", clone)
        return clone

    def announce(self, day, new):
        self.day = day
        self.arxiv.add([new])

    def refuse_pushes(self, refuse=True):
        hook = self.programs.origin / "hooks/pre-receive"
        hook.write_text(f"#!/bin/sh\necho protected branch\nexit {int(refuse)}")
        hook.chmod(0o755)

    def run(self, after_sending=lambda: None):
        """Whether every step succeeded."""
        home, secrets, ok = self.clone().parent, self.programs.secrets(), True
        (home / "python").write_text(f"#!{sys.executable}\n{DAYS_LATER}")
        (home / "python").chmod(0o755)
        machine = {"HOME": str(home), "PATH": f"{home}:/usr/bin:/bin", "DAYS": str(self.day)}
        for step in steps_of(home / "clone"):
            if not (ok or step.get("if") == "always()"):
                continue
            if cache := re.match("actions/cache/(restore|save)", step.get("uses", "")):
                ends = [home / step["with"]["path"][2:], self.folder / "cache"]
                source, target = ends if cache[1] == "save" else reversed(ends)
                if source.exists():
                    shutil.rmtree(target, ignore_errors=True)
                    shutil.copytree(source, target)
            elif "run" in step and step["name"] != "Install":
                given = {
                    name: re.sub(r"\$\{\{ secrets\.(\w+) \}\}", lambda m: secrets[m[1]], value)
                    for name, value in step.get("env", {}).items()
                }
                command, environment = (
                    ["bash", "-ec", step["run"]],
                    self.addresses | given | machine,
                )
                ok &= not subprocess.run(command, cwd=home / "clone", env=environment).returncode
                if step["name"] == "Send what is due":
                    after_sending()
        return ok


def recommend(clone, *arguments):
    command = [sys.executable, "-m", "recommender.cli", *arguments, "-p", "profiles/me.yaml"]
    environment = os.environ | {"RECOMMEND_STATE": "state"}
    return subprocess.check_output(command, cwd=clone, env=environment, text=True)


def listed(clone, which):
    return {
        one["id"]
        for one in json.loads(recommend(clone, "list", which, "--format", "json"))["papers"]
    }


@pytest.fixture
def profile(lab, mail, tmp_path):
    def write(**keys):
        usual = {
            "liked": [{"file": str(write_papers(tmp_path / "library.json", LIKES))}],
            "channels": {"mail": mail.url},
            "digest": {"at": "00:00", "timezone": "UTC", "days": "mon-sun"},
        }
        (lab / "me.yaml").write_text(yaml.safe_dump(usual | keys))

    write()
    return write


@pytest.fixture
def install(cli, profile, tmp_path):
    def install(*arguments):
        return cli("install", "--target", "github", "--output", install.folder, *arguments)

    install.folder = tmp_path / "digests"
    return install


@pytest.fixture
def github(cli, install, programs, tmp_path, monkeypatch):
    """The laptop has sent the first paper, and has then handed over to GitHub."""
    github = GitHub(programs, tmp_path, None)
    with ArxivStandIn(clock=lambda: system_clock() + timedelta(github.day)) as github.arxiv:
        for name, value in github.arxiv.environment.items():
            monkeypatch.setenv(name, value)
        github.addresses |= github.arxiv.environment
        github.announce(0, PAPERS[0])
        assert cli("once").status == 0
        assert install("--start").status == 0
        (tmp_path / "library.json").unlink()
        yield github


def sent(mail):
    return [f"arxiv:{name}" for message in mail.messages for name in ids_in(message.text)]


def test_each_paper_is_sent_once_though_pushes_are_refused(github, mail):
    github.announce(1, PAPERS[1])
    github.refuse_pushes()
    assert not github.run()
    assert sent(mail) == [PAPERS[0].id]
    github.refuse_pushes(False)
    assert not github.run(after_sending=github.refuse_pushes)
    github.refuse_pushes(False)
    github.announce(3, PAPERS[2])  # a day's runs are left out
    assert github.run()
    shutil.rmtree(github.folder / "cache")
    assert github.run()
    assert sent(mail) == [one.id for one in PAPERS[:3]]


def test_votes_that_cross_a_run_are_kept(cli, github, mail):
    during, stale = github.clone(), github.clone()

    def vote():
        git(during, "pull", "--quiet")
        recommend(during, "like", PAPERS[0].id)
        recommend(during, "forget", LIKES[0].id)
        git(during, "commit", "--quiet", "--all", "--message", "Vote")
        git(during, "push", "--quiet")

    github.announce(1, PAPERS[1])
    assert github.run(after_sending=vote)
    recommend(stale, "save", LIKES[1].id)
    assert cli("sync", "--state", stale / "state").status == 0
    assert github.run()
    assert sent(mail) == [one.id for one in PAPERS[:2]]
    last = github.clone()
    assert listed(last, "liked") == {one.id for one in (PAPERS[0], *LIKES[1:])}
    assert listed(last, "saved") == {LIKES[1].id}


def test_no_secret_private_mail_or_draft_is_pushed(install, profile, programs, tmp_path):
    inline = {
        "slack": "https://hooks.slack.com/services/T0001/B0002/webhookword",
        "discord": "https://discord.com/api/webhooks/1234/discordword",
    }
    feeds = ["https://example.org/rss/k3yInPath9/new", "https://example.org/new?token=feedword"]
    mailbox = "imaps://me:mailboxword@example.org"
    (folder := tmp_path / "liked").mkdir()
    draft = (
        "# Unpublished heading\n\n## Abstract\n\n" + "We keep this secret idea to ourselves. " * 9
    )
    for name in ("draft.md", "older copy.md"):
        (folder / name).write_text(draft)
    (folder / "draft.txt").write_text("Our hidden method works.\n\nAnd so our hidden proof ends.\n")
    (folder / "draft.bib").write_text("@article{a, title={A liked title}, annote={my remark}}")
    alert = scholar.alert((PAPERS[0].title, PAPERS[0].url))
    private = b"From boss Mon Jan  5 09:00:00 2026\nSubject: Pay\n\nYour salary rises.\n\n"
    (tmp_path / "mail.mbox").write_bytes(
        private + b"From scholar Tue Jun  9 06:00:00 2026\n" + alert
    )
    listed = [feeds[1], "https://example.org/open?jc=jpe"]
    outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in listed)
    (tmp_path / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    profile(
        liked=[{"file": str(folder)}],
        watch={"drafts": [str(folder / "draft.md"), str(folder / "draft.txt")]},
        channels=inline,
        replies=mailbox,
        sources=[
            {"feed": feeds[0]},
            {"opml": str(tmp_path / "feeds.opml")},
            {"file": str(tmp_path / "mail.mbox")},
        ],
    )
    done = install("--start")
    pushed = git(programs.origin, "log", "--patch", "--text", "--", ".", ":!program")
    hidden = ["webhookword", "discordword", "feedword", "mailboxword", "k3yInPath9"]
    hidden += ["salary", "remark", "Unpublished", "ourselves", "our hidden", "draft.md"]
    assert [word for word in hidden if word in pushed] == []
    assert all(text in pushed for text in ("A liked title", PAPERS[0].title, "open?jc=jpe"))
    assert {*inline.values(), *feeds, mailbox} <= set(programs.secrets().values())
    files = git(programs.origin, "ls-tree", "-r", "--name-only", "HEAD", "profiles").split()
    assert len(files) == 3
    assert all(name in done.out for name in files)


def test_keys_and_settings_travel(install, profile, programs, lab, monkeypatch):
    (lab.parent / "settings.toml").write_text(
        'contact_email = "me@example.org"\nncbi_api_key = "ncbi-key"\nweb_host = "0.0.0.0"'
    )
    stored = {"RECOMMEND_OPENALEX_API_KEY": "alex-key", "RECOMMEND_IMAP_URL": "imaps://a:b@c.org"}
    lines = (f"{name}={value}\n" for name, value in (stored | {"UNUSED": "unused"}).items())
    (lab.parent / "secrets.env").write_text("".join(lines))
    monkeypatch.setenv("RECOMMEND_MODEL", "allenai/specter")
    chat = {"url": "${UNSET}", "shared": False, "voter": "U012ABCDEF"}
    profile(channels={"chat": chat}, replies=True, full_text=False)
    assert "gh secret set UNSET" in install("--start").err
    stored |= {"RECOMMEND_NCBI_API_KEY": "ncbi-key"}
    assert programs.secrets() == stored | {"RECOMMEND_SMTP_URL": os.environ["RECOMMEND_SMTP_URL"]}
    assert variables_of(install.folder) == {
        "PYTHONPATH": "program",
        "RECOMMEND_CONTACT_EMAIL": "me@example.org",
        "RECOMMEND_MODEL": "allenai/specter",
    } | {name: f"${{{{ secrets.{name} }}}}" for name in (*programs.secrets(), "UNSET")}
    carried = yaml.safe_load((install.folder / "profiles/me.yaml").read_text())
    assert carried["channels"] == {"chat": chat}
    assert (carried["replies"], carried["full_text"]) == (True, False)
    assert "sentence-transformers" in (install.folder / WORKFLOW).read_text()


def test_an_upgrade_keeps_the_profiles_the_state_and_the_variables(install):
    assert "gh secret set SECRET_1" in install().out
    profile, workflow = install.folder / "profiles/me.yaml", install.folder / WORKFLOW
    profile.write_text(profile.read_text() + "replies: ${LATER}  # mine\n")
    edited = workflow.read_text().replace('MODEL: "none"', "MODEL: none\n          OWN: kept")
    workflow.write_text(edited + "# git pull --rebase --strategy-option=theirs\n")
    before = profile.read_text(), (install.folder / "state/store.jsonl").read_text()
    assert "--force" in install().err
    assert "Version 1.1 wrote this" in install("--force").err
    assert (profile.read_text(), (install.folder / "state/store.jsonl").read_text()) == before
    assert {"OWN", "LATER", "SECRET_1"} <= variables_of(install.folder).keys()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="no actionlint")
def test_the_workflow_passes_actionlint(install):
    install()
    subprocess.run(["actionlint", install.folder / WORKFLOW], check=True)
