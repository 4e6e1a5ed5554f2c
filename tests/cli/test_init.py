import stat
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

from recommender.cli import questions
from recommender.messages import mailbox
from recommender.profile import load_profile
from recommender.settings import load_settings
from tests.stand_ins.arxiv import ArxivStandIn
from tests.stand_ins.latency import latency
from tests.support.chat import SLACK_BOT_URL, ChatServer
from tests.support.http import Server
from tests.support.imap import PASSWORD, account, dovecot  # noqa: F401
from tests.support.mail import MailServer
from tests.support.shelf import paper, write_papers

LIKES = [paper("robot", n, categories=("cs.RO",), date=date(2025, 1, 6)) for n in range(3)]


@pytest.fixture(autouse=True)
def arxiv(monkeypatch):
    new = [paper("robot", n, categories=("cs.RO",), date=None) for n in range(10, 14)]
    with ArxivStandIn(LIKES + new) as stand_in:
        for name, value in stand_in.environment.items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture
def chat(monkeypatch):
    with ChatServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def written(tmp_path):
    return tmp_path / "config/profiles/me.yaml"


def test_one_command_leads_from_a_library_to_a_first_list(cli, tmp_path, written):
    write_papers(tmp_path / 'my "library": #1.jsonl', LIKES)
    assert len(cli("init", 'my "library": #1.jsonl', "--format", "json").ids) == 4
    assert load_profile(written).sources[0].arxiv == ("cs.RO",)
    assert "# 3 of your likes" in written.read_text()
    assert len(cli("--format", "json").ids) == 4


def test_journals_are_proposed_from_the_library(cli, tmp_path, written):
    (tmp_path / "mine.ris").write_text(
        "TY  - JOUR\nTI  - On enzymes\nAB  - Text.\nJO  - Nature\nSN  - 1476-4687\nER  - \n"
    )
    assert cli("init", "mine.ris", "--offline").status == 0
    assert load_profile(written).sources[0].journal == ("1476-4687",)


def test_a_sentence_is_placed_by_asking_arxiv(cli, written, monkeypatch):
    entry = "<id>http://arxiv.org/abs/2501.00001v1</id><title>T</title><category term='cs.RO'/>"
    with Server() as api:
        feed = "<feed xmlns='http://www.w3.org/2005/Atom'>{}</feed>"
        api.on("/", feed.format(f"<entry>{entry}</entry>"), feed.format(""))
        monkeypatch.setenv("RECOMMEND_ARXIV_API_URL", api.url)
        assert len(cli("init", "--about", "the grasping robot", "--format", "json").ids) == 4
    assert api.requests[0].query["search_query"] == "abs:grasping OR abs:robot"


def test_an_existing_file_is_never_overwritten(cli, written):
    cli("init", "--about", "robots: \"and\" 'more'\n# too", "--source", "cs.RO")
    before = written.read_text()
    assert "# too" in load_profile(written).about
    assert cli("init", LIKES[0].id).status == 2
    assert written.read_text() == before


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("typo.bib",),
        ("--about", "x", "--source", "cs.XX"),
        ("An abstract that is too long for a file's name. " * 9,),
        ("--about", "x", "--source", "cs.XX, " * 50),
    ],
)
def test_wrong_input_writes_nothing(cli, written, arguments):
    assert cli("init", *arguments).status == 2
    assert not written.exists()


def test_mail_is_set_up_by_answering_questions(cli, tmp_path, written):
    password = "p@ss: w/ord#$1"
    with MailServer(login=("me", password)) as server:
        first = f"y\nme@example.org\n127.0.0.1:{server.port}\nwrong-one\n"
        second = f"me@example.org\n127.0.0.1\n{server.port}\nme\n{password}\n"
        outcome = cli("init", "--interactive", stdin=f"{LIKES[0].url}\n{first}{second}n\nn\n")
    assert outcome.status == 0
    assert [mail.recipients for mail in server.messages] == [["me@example.org"]]
    assert load_profile(written).channels["mail"].url == "${MAIL_URL}"
    secrets = tmp_path / "config/secrets.env"
    assert stat.S_IMODE(secrets.stat().st_mode) == 0o600
    assert "wrong-one" not in secrets.read_text()
    assert "recommend similar" not in outcome.err


@pytest.mark.parametrize(("answer", "is_shared"), [("", True), ("n", False)])
def test_a_chat_is_shared_unless_its_reader_says_otherwise(cli, chat, written, answer, is_shared):
    answers = f"what\nslack\n\n{chat.slack_url}\n{answer}\nno\n"
    outcome = cli("init", LIKES[0].id, "--interactive", stdin=answers)
    assert f"shared: {str(is_shared).lower()}" in written.read_text()
    assert ("recommend similar" in outcome.err) == is_shared
    assert "is no e-mail address" in outcome.err
    assert "needs an answer" in outcome.err


def test_a_librarys_interests_are_shown_and_the_old_ones_marked(cli, tmp_path):
    topics = ("conformal", "protein", "robot")
    write_papers(tmp_path / "all.jsonl", [paper(t, n) for t in topics for n in range(20, 32)])
    outcome = cli("init", "all.jsonl", "--source", "cs.RO", "--interactive", stdin="9\n2\nno\n")
    assert "numbers from 1 to" in outcome.err
    interests = cli("interests", "--format", "json").json["interests"]
    [current] = (one["label"] for one in interests if one["weight"] == 1)
    assert (len(interests) > 2, f"interest: 2. {current} (" in outcome.err) == (True, True)


def test_a_slack_bot_is_told_whose_reactions_count(cli, chat, written):
    cli("init", LIKES[0].id, "--interactive", stdin=f"{SLACK_BOT_URL}\n\nme\nU012AB\nno\n")
    assert load_profile(written).channels["slack"].voter == "U012AB"


@pytest.mark.parametrize(("answer", "replies"), [("", True), ("n", None)])
def test_a_known_provider_takes_four_answers(cli, account, written, monkeypatch, answer, replies):  # noqa: F811
    with MailServer(login=(account.address, PASSWORD)) as server:
        monkeypatch.setitem(questions.MAIL_SERVERS, "example.org", f"127.0.0.1:{server.port}")
        monkeypatch.setitem(mailbox.PROVIDERS, "127.0.0.1", "127.0.0.1")
        # Providers show an app password with spaces, which are no part of it. Dovecot's has one.
        local = mailbox.Mailbox("127.0.0.1", account.server.port, account.address, PASSWORD, False)
        logins = {(account.address, PASSWORD.replace(" ", "")): local}
        monkeypatch.setattr(mailbox, "Mailbox", lambda _host, _port, *login: logins[login])
        answers = f"{account.address}\n{PASSWORD}\n{answer}\nno\n"
        assert cli("init", LIKES[0].id, "--interactive", stdin=answers).status == 0
    assert load_profile(written).replies is replies


def test_another_provider_is_asked_for_its_imap_server(cli, account, written):  # noqa: F811
    with MailServer(login=(account.address, PASSWORD)) as server:
        answers = f"{account.address}\n127.0.0.1:{server.port}\n{PASSWORD}\n"
        answers += f"127.0.0.1:9\ny\n127.0.0.1:{account.server.port}\nno\n"
        outcome = cli("init", LIKES[0].id, "--interactive", stdin=answers)
    assert outcome.status == 0 and "127.0.0.1 cannot be read" in outcome.err
    assert load_profile(written).replies == "${IMAP_URL}"
    found = mailbox.mailbox_of(load_profile(written), load_settings())
    assert (found.port, found.user, found.password) == (
        account.server.port,
        account.address,
        PASSWORD,
    )


@pytest.mark.sqlite
def test_slack_and_the_service_are_set_up_by_flags(cli, chat, programs, written):
    outcome = cli("init", LIKES[0].id, "--channel", chat.slack_url, "--service")
    assert (outcome.status, len(chat.posts)) == (0, 2)  # the test, and the first digest
    assert chat.slack_url not in written.read_text() + outcome.err
    assert programs.service()
    assert "Your inbox: http" in outcome.err


@pytest.mark.sqlite
@pytest.mark.parametrize("consent", ["y", "n"])
def test_github_is_set_up_through_gh_after_asking(cli, chat, programs, consent):
    answers = f"{chat.slack_url}\n\ngithub\n{consent}\n"
    assert cli("init", LIKES[0].id, "--interactive", stdin=answers).status == 0
    assert programs.secrets() == ({"SLACK_URL": chat.slack_url} if consent == "y" else {})
    assert programs.calls("gh")[-1:] == [["workflow", "run", "digest.yml"]] * (consent == "y")


def test_on_macos_an_export_in_downloads_is_copied(cli, programs, written, monkeypatch):
    monkeypatch.setattr("recommender.start.first_profile.sys", SimpleNamespace(platform="darwin"))
    (downloads := Path.home() / "Downloads").mkdir()
    library = write_papers(downloads / "library.jsonl", LIKES)
    assert cli("init", library).status == 0
    library.unlink()
    assert len(cli("list", "liked", "--format", "json").ids) == 3


def test_a_mistyped_channel_can_be_corrected_in_the_same_command(cli, written):
    assert cli("init", LIKES[0].id, "--channel", "me@example.org").status == 1
    assert not written.exists()


def test_a_sentence_in_another_language_gets_the_multilingual_model(cli, monkeypatch, written):
    monkeypatch.delenv("RECOMMEND_MODEL")
    assert cli("init", "--about", "机器人抓取", "--offline").status == 0
    assert "multilingual" in load_profile(written).model
    assert cli("init", "--about", "robot grasping", "--offline", "-p", "other.yaml").status == 0
    assert "model" not in written.parents[2].joinpath("other.yaml").read_text()


@pytest.mark.parametrize("fault", ["429", "throttle as 200", "stall"])
def test_ids_are_resolved_by_oai_while_the_query_api_is_throttled(cli, arxiv, written, fault):
    allowed = []
    arxiv.fail(fault, "api")
    with latency(allowed.append):
        outcome = cli("init", *(like.id for like in LIKES), "--format", "json")
    assert (len(outcome.ids), load_profile(written).sources[0].arxiv) == (4, ("cs.RO",))
    assert allowed[0] == pytest.approx({"429": 31, "stall": 60}.get(fault, 2), rel=0.3)


def test_a_throttle_everywhere_is_told_and_nothing_is_written(cli, arxiv, written):
    arxiv.fail("429")
    outcome = cli("init", LIKES[0].id)
    said = " ".join(outcome.err.split())
    assert (outcome.status, written.exists()) == (1, False)
    assert "is limiting requests" in said
    assert "--source" in said
    assert not [one for one in arxiv.requests if "search_query" in one.query]


@pytest.mark.parametrize(
    "keyword",
    ["Computer Science - Computer Vision and Pattern Recognition", "computer vision", "cs.CV"],
)
def test_a_librarys_links_and_keywords_propose_arxiv_by_themselves(cli, tmp_path, written, keyword):
    entries = [
        f"@misc{{a{n}, title={{Seeing thing {n}}}, url={{https://arxiv.org/abs/2401.{n:05}}},"
        f" keywords={{{keyword if n % 2 else 'to read'}}}}}"
        for n in range(1, 9)
    ]
    entries += [f"@article{{j{n}, title={{On enzyme {n}}}, issn={{1476-4687}}}}" for n in range(3)]
    (tmp_path / "mine.bib").write_text("\n".join(entries))
    assert cli("init", "mine.bib", "--offline").status == 0
    first, second = load_profile(written).sources
    assert (first.arxiv, second.journal) == (("cs.CV",), ("1476-4687",))
