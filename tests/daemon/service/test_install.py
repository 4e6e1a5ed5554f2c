"""Having this machine run the service."""

import ast
import os
import plistlib
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.daemon import wait_until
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


@pytest.mark.sqlite
@pytest.mark.parametrize("target", ["systemd", "launchd"])
def test_a_reinstall_leaves_the_new_service_running(cli, lab, programs, target):
    (lab / "me.yaml").write_text("about: conformal prediction")
    assert "is running" in cli("install", "--target", target, "--start").out
    first = programs.service()
    assert cli("install", "--target", target, "--start", "--force").status == 0
    assert programs.service() not in (first, None)


def test_a_service_that_does_not_start_is_told(cli, lab, programs):
    (programs.folder / "refuse").write_text("Failed to connect to bus")
    ended = cli("install", "--target", "systemd", "--start")
    assert (ended.status, "is running" in ended.out) == (1, False)
    assert "Failed to connect to bus" in ended.err


def test_a_library_that_macos_keeps_from_an_agent_is_told(cli, lab, programs):
    (folder := Path.home() / "Downloads").mkdir()
    library = write_papers(folder / "library.json", [paper("robot", 1)])
    (lab / "me.yaml").write_text(f"liked: [{library}]")
    assert f"may refuse the service {library}" in cli("install", "--target", "launchd").err
    doctor = cli("doctor", "--offline")
    assert (doctor.status, f"may refuse the service {library}" in doctor.out) == (2, True)
