import pytest
import typer

from daemon.cli import app

ONE = "email: one@example.org\nabout: conformal prediction\n"


def commands(group=None, path=()):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name)


@pytest.mark.parametrize("words", list(commands()), ids=" ".join)
def test_every_command_takes_profiles_and_has_an_example(cli, words):
    shown = cli(*words, "--help").out
    assert ("--state" if words == ("sync",) else "--profiles") in shown  # `sync` reads no profile
    assert f"recommend-daemon {' '.join(words)}" in shown.partition("Example")[2]


def test_a_dry_run_shows_the_digest_that_is_then_sent(cli, lab, mail, arxiv):
    (lab / "one.yaml").write_text(ONE)
    assert "To one: 3 new papers" in cli("once", "--send-now", "--dry-run").out
    (shown,) = cli("once", "--send-now", "--dry-run", "--format", "json").json["messages"]
    assert mail.messages == []
    assert cli("once", "--send-now", "--format", "json").json["ok"]
    assert all(paper["url"] in mail.messages[0].text for paper in shown["papers"])


def test_once_tells_a_failed_delivery_from_a_wrong_profile(cli, lab, mail, arxiv):
    (lab / "one.yaml").write_text(ONE)
    mail.refusal = "451 Try later"
    assert cli("once", "--send-now").status == 1
    mail.refusal = ""
    (lab / "wrong.yaml").write_text("lkied: []")
    ended = cli("once", "--send-now")
    assert ended.status == 2
    assert "wrong.yaml:1" in ended.out + ended.err
    assert mail.messages


@pytest.mark.parametrize("command", ["run", "once", "status", "doctor"])
def test_a_wrong_path_is_wrong_usage(cli, lab, command):
    ended = cli(command, "--profiles", lab / "missing")
    assert ended.status == 2
    assert "missing" in ended.out + ended.err


def test_status_shows_the_next_digest_in_its_own_zone(cli, lab, mail, arxiv):
    (lab / "one.yaml").write_text(ONE)
    cli("once", "--send-now")
    ended = cli("status")
    assert ended.status == 0
    assert "00:00 Asia/Tokyo" in ended.out
    shown = cli("status", "--format", "json").json
    assert shown["readers"][0]["next_digest"].endswith("T00:00:00+09:00")
    assert shown["running"] is False
    (lab / "wrong.yaml").write_text("lkied: []")
    assert cli("status").status == 1


def test_doctor_tries_everything_and_sends_only_when_told(cli, lab, mail, arxiv, workspace):
    (lab / "one.yaml").write_text(ONE)
    checks = cli("doctor", "--format", "json").json["checks"]
    assert [(check["part"], check["ok"]) for check in checks] == [
        (part, True) for part in ("profile", "store", "model", "source", "channel", "mcp")
    ]
    assert arxiv.requests and not mail.messages
    assert cli("doctor", "--send-test").status == 0
    assert mail.messages[0].recipients == ["one@example.org"]


def test_doctor_names_each_broken_part(cli, lab, tmp_path, monkeypatch):
    (lab / "one.yaml").write_text(ONE + "liked: [{file: missing.bib}]")
    monkeypatch.setenv("RECOMMEND_MODEL", "not a model!")
    monkeypatch.setenv("RECOMMEND_DATABASE_URL", f"sqlite:///{lab}/one.yaml")
    ended = cli("doctor")
    assert ended.status == 2
    for part in ("profile", "store", "model", "source", "channel"):
        assert f"FAILED: {part}" in ended.out
