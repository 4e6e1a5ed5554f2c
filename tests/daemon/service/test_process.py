"""The real process, between an arXiv stand-in, an SMTP server and a Slack endpoint."""

import json
import re
import socket
import uuid
from datetime import timedelta
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from recommender.clock import system_clock
from recommender.paper import Paper
from recommender.settings import load_settings
from tests.stand_ins.arxiv_pages import PagesStandIn
from tests.support.chat import SLACK_URL
from tests.support.crash import make_digests_due
from tests.support.daemon import Daemon, is_gone
from tests.support.http import Server
from tests.support.mail import MailServer

ONE = "email: one@example.org\nabout: conformal prediction\n"
OFTEN = "import daemon.process.scheduler as s; s.PERIOD = s.timedelta(seconds=0.3)"
# A process that waited for its work would then never end, so these tests need no stopwatch.
NO_GRACE_LIMIT = "import daemon.process.watchdog; daemon.process.watchdog.GRACE = 3600"


def papers_in(text):
    return set(re.findall(r"arxiv\.org/abs/([\d.]+\d)", text))


def store_bytes():
    return b"".join(file.read_bytes() for file in load_settings().data_dir.glob("store*"))


def wait_for_cycles(daemon, workspace, number=2):
    from daemon.health import health
    from daemon.profiles import ProfileSet

    seen, profile_set = set(), ProfileSet(workspace.settings.profiles_path)
    daemon.until(lambda: seen.add(health(workspace, profile_set).last_cycle) or len(seen) > number)


def test_the_service_delivers_with_the_real_model_and_repeats_nothing(
    lab, arxiv, chat, workspace, monkeypatch, cli
):
    from recommender.store import caches

    with MailServer(login=("me", "hush-password")) as mail:
        monkeypatch.setenv("MAIL_URL", mail.url.replace("//", "//me:hush-password@"))
        monkeypatch.setenv("SLACK_URL", SLACK_URL)
        (lab / "me.yaml").write_text(
            "about: conformal prediction sets with coverage guarantees\n"
            "channels: {mail: '${MAIL_URL}', slack: '${SLACK_URL}'}"
        )
        # No digest needs these papers, so only the background work can embed them.
        (lab / "quiet.yaml").write_text("about: stars\nsources: [{arxiv: astro-ph.GA}]")
        arxiv.add(
            Paper(
                title=f"Star {n}", identifiers=(f"arxiv:2601.{n:05}",), categories=("astro-ph.GA",)
            )
            for n in range(1, 100)
        )
        make_digests_due(load_settings())
        monkeypatch.delenv("RECOMMEND_MODEL")
        model = load_settings().model
        with Daemon("run", prelude=OFTEN) as daemon:
            daemon.until(lambda: mail.messages and chat.posts and "none is waiting" in daemon.log)
            wait_for_cycles(daemon, workspace)
            assert "inbox is at" in daemon.log
            with urlopen(cli("link", "me").out.strip().partition("?")[0]) as page:
                assert b"<html" in page.read()
            parent, (child,) = psutil.Process(daemon.process.pid), daemon.children
            assert not any("onnxruntime" in part.path for part in parent.memory_maps())
            assert any("onnxruntime" in part.path for part in child.memory_maps())
            status = cli("status", "--format", "json")
            assert (status.status, status.json["running"]) == (0, True)
            assert daemon.stop() == 0

    (message,) = mail.messages
    assert len(papers_in(message.text)) == 3
    assert papers_in(message.text) == papers_in(message.html) == papers_in(" ".join(chat.texts))
    assert "conformal" in message.subject.lower()
    assert "TF-IDF" not in message.text
    assert len(chat.posts) == 1
    with workspace.store.read() as db:
        assert caches.without_vector(db, model, None, 1) == []
    assert is_gone(child)
    assert daemon.told[0] == "READY=1"
    assert {"WATCHDOG=1", "STOPPING=1"} <= set(daemon.told)
    assert "Traceback" not in daemon.log


def test_the_service_reads_a_page_and_its_figure_between_cycles(lab, arxiv, mail, monkeypatch):
    (lab / "one.yaml").write_text(ONE)
    make_digests_due(load_settings())
    hurried = "import recommender.ingest.pages as p; p.PACE /= 15"
    with Server() as server:
        site = PagesStandIn(server, lambda: system_clock() + timedelta(minutes=len(site.asked)))
        monkeypatch.setenv("RECOMMEND_ARXIV_HTML_URL", site.settings["arxiv_html_url"])
        with Daemon("run", prelude=hurried) as daemon:
            daemon.until(lambda: len(site.asked) >= 2)
            assert daemon.stop() == 0
    assert site.asked[0] in papers_in(mail.messages[0].text)
    assert site.asked[1].endswith(".png")


def test_sigterm_does_not_wait_for_the_model(lab, arxiv, mail, monkeypatch):
    (lab / "one.yaml").write_text(ONE)
    make_digests_due(load_settings())
    monkeypatch.delenv("RECOMMEND_MODEL")
    with Daemon("run", "--no-web", prelude=NO_GRACE_LIMIT) as daemon:
        (child,) = daemon.until(lambda: daemon.workers)
        child.suspend()
        assert daemon.stop() == 0
    assert is_gone(child)
    assert mail.messages == []  # not even one that was ranked without the model
    assert "Traceback" not in daemon.log


@pytest.mark.parametrize(("command", "status"), [("run", 0), ("once", 143)])
def test_sigterm_does_not_wait_for_a_source_that_hangs(lab, command, status):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(180)
        feed = f"http://127.0.0.1:{silent.getsockname()[1]}/feed"
        (lab / "one.yaml").write_text(f"{ONE}sources: [{{feed: '{feed}'}}]")
        with Daemon(command, prelude=NO_GRACE_LIMIT, RECOMMEND_WEB="false") as daemon:
            connection, _ = silent.accept()
            with connection:
                assert daemon.stop() == status
                connection.sendall(b"HTTP")


def test_sigterm_lets_a_message_on_its_way_be_marked(lab, arxiv, chat, cli):
    (lab / "one.yaml").write_text(f"about: conformal prediction\nchannels: {{c: '{SLACK_URL}'}}")
    make_digests_due(load_settings())
    arrived, answer = [], chat.answer
    chat.answer = lambda post: arrived.append(post) or answer(post)
    chat.answering.clear()
    with Daemon("run", "--no-web", prelude=NO_GRACE_LIMIT) as daemon:
        daemon.until(lambda: arrived)
        daemon.process.terminate()
        daemon.hears("STOPPING=1")
        chat.answering.set()
        assert daemon.wait() == 0
    assert cli("once").status == 0
    assert len(chat.posts) == 1


@pytest.mark.sqlite
def test_one_daemon_is_active_and_other_commands_work_beside_it(lab, arxiv, mail, cli):
    from typer.testing import CliRunner

    from recommender.cli import app as recommend

    (lab / "one.yaml").write_text(ONE)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with Daemon("run", RECOMMEND_WEB_PORT=port, NOTIFY_SOCKET=f"@{uuid.uuid4()}") as daemon:
            daemon.hears("last cycle")
            assert "without the web inbox" in daemon.log
            for second in ("run", "once"):
                refused = cli(second)
                assert (refused.status, "already running" in refused.err) == (1, True)
            assert cli("status").status == cli("backup").status == 0
            beside = CliRunner().invoke(recommend, ["--profile", "one", "--format", "json"])
            assert len(json.loads(beside.stdout)["papers"]) == 3

            cli("member", "add", "two", "--email", "two@example.org", "--about", "diffusion")
            daemon.hears("Profiles: 2")
            assert cli("member", "remove", "one", "--yes").status == 0
            daemon.until(lambda: "Profiles: 1" in [s for s in daemon.told if "STATUS" in s][-1])
    assert cli("once").status == 0  # the lock went with the killed daemon


def test_the_watchdog_is_not_fed_once_the_work_is_stuck(lab):
    hang = (
        "import daemon.runner, daemon.process.watchdog, time\n"
        "def run(*_): daemon.process.watchdog.STUCK_AFTER = 0.5; time.sleep(3600)\n"
        "daemon.runner.Runner.run = run"
    )
    with Daemon("run", "--no-web", prelude=f"{hang}\ndaemon.process.watchdog.GRACE = 1") as daemon:
        daemon.hears("stuck")
        daemon.stop()
    stuck = next(i for i, state in enumerate(daemon.told) if "stuck" in state)
    assert "WATCHDOG=1" in daemon.told[:stuck]
    assert "WATCHDOG=1" not in daemon.told[stuck:]


def test_no_secret_shows_when_channels_and_sources_fail(lab, arxiv, chat, monkeypatch, cli):
    chat.status, chat.reply = 403, f"no such hook: {SLACK_URL}".encode()
    with MailServer(login=("me", "another")) as mail:
        monkeypatch.setenv("MAIL_URL", mail.url.replace("//", "//me:hush-password@"))
        monkeypatch.setenv("FEED", "http://me:hush-login@127.0.0.1:9/feed?key=hush-key")
        (lab / "me.yaml").write_text(
            "about: conformal prediction\nsources: [{arxiv: cs.LG}, {feed: '${FEED}'}]\n"
            f"channels: {{mail: '${{MAIL_URL}}', slack: '{SLACK_URL}'}}"
        )
        make_digests_due(load_settings())
        quick = "import recommender.sources.http as c; c._PAUSES = ()"
        with Daemon("run", "--no-web", prelude=quick) as daemon:
            daemon.hears("last cycle")
            daemon.stop()
        shown = [cli("status"), cli("status", "-f", "json"), cli("doctor", "--send-test")]
    assert "403" in daemon.log
    assert all(ended.status == 1 for ended in shown)
    everything = f"{daemon.log} {daemon.told} {shown} {store_bytes()}"
    assert "hush" not in everything
    assert "slackSecretToken" not in everything


@pytest.mark.sqlite
def test_a_full_disk_fails_cycles_but_loses_nothing(lab, arxiv, mail, workspace):
    import resource

    from recommender.store import backups, readers

    (lab / "one.yaml").write_text(ONE)
    make_digests_due(load_settings())
    hard = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    room = Path(f"{workspace.store.file}-wal").stat().st_size + 40_000
    full = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {hard}))"
    with Daemon("run", "--no-web", prelude=f"{OFTEN}\n{full}") as daemon:
        daemon.until(lambda: "cannot be used" in daemon.log)
        assert mail.messages == []
        assert backups.damage(workspace.store) == ""
        with workspace.store.read() as db:
            assert readers.find(db, "one")
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (hard, hard))
        daemon.until(lambda: mail.messages)
        wait_for_cycles(daemon, workspace)
        assert daemon.stop() == 0
    (message,) = mail.messages
    assert len(papers_in(message.text)) == 3
    assert "Traceback" not in daemon.log
