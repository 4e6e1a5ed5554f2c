"""The ways to run other than systemd."""

import ast
import os
import plistlib
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from recommender.clock import system_clock
from tests.stand_ins.arxiv import ArxivStandIn
from tests.support.daemon import wait_until
from tests.support.lab import ids_in
from tests.support.shelf import paper, write_papers

ROOT = Path(__file__).parents[3]
POSIX_ONLY = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"}


def test_no_module_imports_what_windows_lacks():
    imported = {
        name.partition(".")[0]
        for package in ("recommender", "daemon")
        for file in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in ([node.module] if hasattr(node, "module") else [a.name for a in node.names])
    }
    assert "sqlite3" in imported
    assert not imported & POSIX_ONLY


@pytest.mark.sqlite
@pytest.mark.parametrize("target", ["launchd", "windows"])
def test_what_a_laptop_starts_sends_the_digest(
    cli, lab, arxiv, mail, target, tmp_path, monkeypatch
):
    (lab / "me.yaml").write_text("about: conformal prediction\nemail: me@example.org")
    (lab.parent / "secrets.env").write_text(
        f"RECOMMEND_SMTP_URL={os.environ['RECOMMEND_SMTP_URL']}"
    )
    monkeypatch.setenv("HOME", str(tmp_path / "R&D home"))
    written = Path(cli("install", "--target", target, "--format", "json").json["unit"])
    environment = {"PYTHONPATH": str(ROOT)}
    if target == "launchd":
        agent = plistlib.loads(written.read_bytes())
        command, environment = (
            agent["ProgramArguments"],
            environment | agent["EnvironmentVariables"],
        )
    else:
        task = ElementTree.fromstring(written.read_bytes())
        assert task.findtext(".//{*}Command").endswith("pythonw.exe")
        assert task.findtext(".//{*}StartWhenAvailable") == "true"
        command = [sys.executable, task.findtext(".//{*}Arguments").strip('"')]
    assert "mailto" not in str(environment)
    with subprocess.Popen(command, env=environment, cwd="/", stderr=subprocess.DEVNULL) as service:
        try:
            wait_until(lambda: mail.messages or service.poll() is not None)
        finally:
            service.terminate()
    assert "Conformal" in mail.messages[0].text


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True)


def run_workflow(origin, machine, days, secrets, environment):
    """The workflow's own commands, in a new clone and a new home, so many days from now."""
    git(origin, "clone", "--quiet", origin, machine / "clone")
    shim = (
        "import datetime as dt, runpy, sys, recommender.clock as clock\n"
        "class Later(dt.datetime):\n"
        f"    now = classmethod(lambda _, zone: dt.datetime.now(zone) + dt.timedelta({days}))\n"
        "clock.datetime = Later\n"
        "assert 'program' in clock.__file__\n"
        "sys.argv = sys.argv[2:]\n"
        "runpy.run_module(sys.argv[0], run_name='__main__')"
    )
    (machine / "python").write_text(f"#!{sys.executable}\n{shim}")
    (machine / "python").chmod(0o755)
    workflow = yaml.safe_load((machine / "clone/.github/workflows/digest.yml").read_text())
    for step in workflow["jobs"]["digest"]["steps"]:
        if "run" in step and step["name"] != "Install":
            given = {
                name: re.sub(r"\$\{\{ secrets\.(\w+) \}\}", lambda found: secrets[found[1]], value)
                for name, value in step.get("env", {}).items()
            }
            subprocess.run(
                ["bash", "-e", "-c", step["run"]],
                cwd=machine / "clone",
                env=environment
                | given
                | {"HOME": str(machine), "PATH": f"{machine}:/usr/bin:/bin"},
                check=True,
            )


@pytest.fixture
def repository(cli, lab, mail, tmp_path):
    write_papers(tmp_path / "library.json", [paper("conformal", n) for n in (600, 601, 602)])
    profile = {
        "liked": [{"file": str(tmp_path / "library.json")}],
        "channels": {"mail": mail.url},
        "digest": {"at": "00:00", "timezone": "UTC", "days": "mon-sun"},
    }
    (lab / "me.yaml").write_text(yaml.safe_dump(profile))
    return tmp_path / "digests"


@pytest.mark.sqlite
def test_a_github_repository_sends_each_paper_once(cli, mail, repository, tmp_path, monkeypatch):
    later = timedelta()
    with ArxivStandIn(clock=lambda: system_clock() + later) as arxiv:
        for name, value in arxiv.environment.items():
            monkeypatch.setenv(name, value)
        papers = [replace(paper("conformal", n), date=None) for n in range(4)]
        arxiv.add(papers[:1])
        assert cli("once").status == 0  # on the laptop, whose history moves along
        done = cli("install", "--target", "github", "--output", repository)
        assert "gh secret set SECRET_1" in done.out
        git(repository, "init", "--quiet")
        git(repository, "add", ".")
        git(repository, "commit", "--quiet", "--message", "Start")
        assert "mailto://127" not in git(repository, "show", "--", "profiles", "state", ".github")
        git(tmp_path, "clone", "--quiet", "--bare", repository, origin := tmp_path / "origin")
        (tmp_path / "library.json").unlink()
        environment = {k: v for k, v in os.environ.items() if k.endswith(("_URL", "D_MODEL"))}
        for number, day in enumerate((1, 1, 2, 4)):  # one run is repeated, and one is left out
            if timedelta(day) != later:
                later = timedelta(day)
                arxiv.add(papers[len(mail.messages) :][:1])
            (machine := tmp_path / f"runner{number}").mkdir()
            run_workflow(origin, machine, day, {"SECRET_1": mail.url}, environment)
    assert [ids_in(one.text) for one in mail.messages] == [{one.id[6:]} for one in papers]


@pytest.mark.sqlite
def test_an_upgrade_keeps_the_profiles_and_the_state(cli, repository):
    cli("install", "--target", "github", "--output", repository)
    profile = repository / "profiles/me.yaml"
    profile.write_text(profile.read_text() + "email: me@example.org  # mine\n")
    before = profile.read_text(), (repository / "state/store.jsonl").read_text()
    again = ("install", "--target", "github", "-o", repository, "--profiles", profile.parent)
    assert "--force" in cli(*again).err
    assert cli(*again, "--force").status == 0
    assert (profile.read_text(), (repository / "state/store.jsonl").read_text()) == before
    assert "secrets.RECOMMEND_SMTP_URL" in (repository / ".github/workflows/digest.yml").read_text()


@pytest.mark.sqlite
@pytest.mark.skipif(not shutil.which("actionlint"), reason="no actionlint")
def test_the_workflow_passes_actionlint(cli, repository):
    cli("install", "--target", "github", "--output", repository)
    subprocess.run(["actionlint", repository / ".github/workflows/digest.yml"], check=True)
