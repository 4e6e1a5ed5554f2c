"""Votes by mail, with a real SMTP server for the digests and a real IMAP server for the answers."""

import html
import itertools
import os
import re
import shutil
import socket
import subprocess
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from apprise.plugins.brevo import NotifyBrevo
from apprise.plugins.sendgrid import NotifySendGrid
from apprise.plugins.smtp2go import NotifySMTP2Go
from imapclient import IMAPClient

from daemon.admin.doctor import examine
from daemon.voting import replies
from daemon.web.links import revoke_links
from recommender.background import in_background
from recommender.reader.feedback import PaperList, papers_on
from recommender.store import outbox
from recommender.voting import votes
from tests.support.daemon import command, wait_until
from tests.support.imap import PASSWORD, account, answer, dovecot, letter  # noqa: F401
from tests.support.lab import LIKES, ids_in, ids_of


class Reader:
    """Someone whose digests come to their own mailbox, and who answers them from there."""

    def __init__(self, lab, mailbox, name="me"):
        self.lab, self.mailbox, self.name = lab, mailbox, name

    def write_profile(self, **keys):
        channels = {"mail": self.lab.mail.url_for(self.mailbox.address)}
        self.lab.profile(self.name, **{"channels": channels, "replies": self.mailbox.url} | keys)

    def digest(self, number=4, **later):
        self.lab.clock.advance(**later)
        self.lab.announce(number)
        (mail,) = self.lab.run()
        self.mailbox.put(mail.raw)
        return mail

    def reply(self, digest, words, **how):
        self.lab.clock.advance(minutes=1)
        self.mailbox.put(mail := answer(digest, words, self.lab.clock(), **how))
        return mail

    def tap(self, digest, label, number):
        links = re.findall(rf'href="(mailto:[^"]*)"[^>]*>{label}<', digest.html)
        link = urlsplit(html.unescape(links[number - 1]))
        assert "+" not in link.query
        (subject,) = parse_qs(link.query)["subject"]
        self.lab.clock.advance(minutes=1)
        mail = letter(digest.recipients[0], unquote(link.path), subject, self.lab.clock())
        mail.set_content("\nSent from my iPhone")
        self.mailbox.put(mail)

    def has(self, which):
        found = papers_on(self.lab.workspace, self.lab.reader(self.name), PaperList(which))
        return ids_of(one.paper for one in found if one.paper.identifiers)


def numbered(digest, *numbers):
    """The arXiv ids that the reader sees under these numbers."""
    shown = dict(re.findall(r"(?m)^(\d+)\. .*\nhttps://arxiv.org/abs/(\S+)", digest.text))
    return {shown[str(number)] for number in numbers}


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(replies, "BRIEFLY", 60)


@pytest.fixture
def me(lab, account):  # noqa: F811
    reader = Reader(lab, account)
    reader.write_profile()
    return reader


@pytest.mark.parametrize("route", ["laptop", pytest.param("github", marks=pytest.mark.sqlite)])
def test_a_button_and_a_reply_each_change_the_next_digest(lab, me, route, tmp_path):
    state, machines = tmp_path / "state", itertools.count()

    def once_on_a_new_machine():
        home = tmp_path / f"runner{next(machines)}"
        folders = {"HOME": home, "RECOMMEND_DATA_DIR": home, "RECOMMEND_CONFIG_DIR": home}
        environment = os.environ | lab.arxiv.environment | folders | {"RECOMMEND_MODEL": "none"}
        today = "import datetime, recommender.clock\n"
        today += f"recommender.clock.system_clock = lambda: {lab.clock()!r}"
        once = command("once", "--profiles", lab.profiles, "--state", state, prelude=today)
        done = subprocess.run(once, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def next_digest():
        lab.clock.advance(days=1)
        for topic in ("protein", "robot", "conformal"):
            lab.announce(3, topic)
        (lab.run if route == "laptop" else once_on_a_new_machine)()
        me.mailbox.put((mail := lab.mail.messages.pop()).raw)
        return mail

    def topics(mail):
        names = {"2606.1": "conformal", "2606.2": "protein", "2606.3": "robot"}
        return {names[name[:6]] for name in ids_in(mail.text.partition("\n1. ")[2])}

    me.write_profile(follow={"keywords": ["robot"]}, digest={"days": "daily"})
    first = next_digest()
    robot = max(map(int, re.findall(r"(?m)^(\d+)\. Robot", first.text)))
    assert "protein" not in topics(first)

    me.write_profile(digest={"days": "daily"})
    second = next_digest()
    assert topics(second) == {"conformal"}
    me.tap(first, "Like", robot)
    third = next_digest()
    assert topics(third) == {"conformal", "robot"}
    assert "By mail, you liked “Robot grasping" in third.text

    (protein,) = lab.announce(1, "protein")
    me.reply(third, f"{protein.url}\nsave 1")
    me.reply(first, f"Dislike {robot}", program="outlook")
    fourth = next_digest()
    assert topics(fourth) == {"conformal", "protein"}
    assert "By mail" not in second.text + next_digest().text
    if route == "github":
        lab.restart(state=state)
        pushed = "".join(file.read_text() for file in state.iterdir())
        keys = [file.read_text().strip() for file in tmp_path.glob("runner*/secret.key")]
        token = re.search(r"\[#(\w+)\]", first.subject)[1]
        assert len(keys) == 5
        assert not [one for one in (*keys, token, PASSWORD, me.mailbox.address) if one in pushed]
    assert me.has("saved") == numbered(third, 1)


def test_every_mail_program_is_understood_in_text_and_html(lab, me):
    ways = list(itertools.product(("gmail", "outlook", "apple", "qq"), ("text", "html", "both")))
    me.write_profile(digest={"papers": 36})
    digest = me.digest(36)
    for n, (program, form) in enumerate(ways, 1):
        me.reply(digest, f"Like {n}, {n + 12}\nDISLIKE {n + 24}", program=program, form=form)
    assert "not understood" not in me.digest(days=1).text
    assert me.has("liked") == numbered(digest, *range(1, 25))
    assert me.has("disliked") == numbered(digest, *range(25, 37))


def test_nothing_counts_but_the_top_of_the_recipients_own_reply(lab, me):
    digest, when = me.digest(), lab.clock()

    def mail(words="like 1", **headers):
        made = answer(digest, words, when)
        for name, value in headers.items():
            del made[name.replace("_", "-")]
            made[name.replace("_", "-")] = value
        return made

    me.mailbox.put(
        mail(Auto_Submitted="auto-replied; owner=x"),
        mail(Precedence="bulk"),
        mail(Return_Path="<>"),
        mail(Content_Type='multipart/report; report-type="delivery-status"'),
        mail(Subject=f"Automatic reply: {digest.subject}"),
        mail(Subject=f"Fwd: {digest.subject}", To="colleague@example.org"),
        digest.raw.replace(b"Auto-Submitted", b"X-Removed"),
        b"Subject: =?x?Q?\xff\r\nFrom: <@\r\nMessage-ID: <\r\n\r\nlike 1",
    )
    assert "mail" not in me.digest(days=1).text.partition("\n1. ")[0].lower()
    when = lab.clock()
    me.mailbox.put(
        mail(From="colleague@example.org"),
        mail(Subject="Re: 4 new papers [#aaaaaaaaaaaaaaaa]"),
        mail("Thanks!\nlike 1"),
        mail("like 9\nlike 2 maybe"),
        mail(""),
    )
    text = me.digest(days=1).text
    assert me.has("liked") == set()
    for said in ("did not come from", "no longer known", "“Thanks!” was not", "has no paper 9"):
        assert said in text
    assert "“like 2 maybe” was not understood" in text


def test_each_mail_acts_once_and_stays_unread(lab, me):
    digest = me.digest()
    (liked,) = numbered(digest, 1)
    me.mailbox.put(me.reply(digest, "like 1"), folder="Gesendet")
    assert me.digest(days=1).text.count("By mail, you liked") == 1
    votes.act_on(lab.workspace, lab.reader(), votes.Action.FORGET, [liked])
    lab.restart()
    me.mailbox.renumber()
    me.reply(digest, "like 2")
    assert "was not done" not in me.digest(days=1).text
    assert me.has("liked") == numbered(digest, 2)
    assert not any(rb"\Seen" in flags for flags in me.mailbox.flags().values())


@pytest.mark.sqlite
def test_old_mail_does_not_act_on_a_state_that_begins_again(lab, me, tmp_path):
    lab.restart(state=tmp_path / "state")
    me.reply(me.digest(), "like 1\npause")
    lab.run(hours=1)
    lab.workspace.close()
    lab.workspace = None
    shutil.rmtree(tmp_path / "state")
    lab.restart(state=tmp_path / "state", data_dir=tmp_path / "runner")
    me.digest(days=1)
    me.mailbox.renumber()
    assert "mail" not in me.digest(days=1).text.partition("\n1. ")[0].lower()
    assert me.has("liked") == set()


def test_a_mail_that_waited_in_a_phone_loses_to_a_later_vote(lab, me):
    digest = me.digest()
    waiting = answer(digest, "dislike 1", lab.clock())
    lab.clock.advance(hours=1)
    votes.act_on(lab.workspace, lab.reader(), votes.Action.LIKE, list(numbered(digest, 1)))
    me.mailbox.put(waiting)
    assert "A newer vote on that paper stands" in me.digest(days=1).text
    assert me.has("liked") == numbered(digest, 1)


def test_a_reply_pauses_and_another_resumes(lab, me):
    me.reply(me.digest(), "Pause.")
    lab.announce(2)
    (confirmation,) = lab.run(days=1)
    assert "paused by a reply" in confirmation.text and "“resume”" in confirmation.text
    assert lab.run(days=90) == []
    me.reply(confirmation, "resume")
    assert "resumed these messages" in me.digest(days=1).text


def test_the_numbers_are_those_of_the_mail_that_stood_for_two_digests(lab, me):
    lab.mail.refusal = "451 Try later"
    lab.announce(2)
    lab.run()
    lab.mail.refusal = ""
    digest = me.digest(3, days=1)
    me.reply(digest, "like 1 5")
    lab.run()
    assert me.has("liked") == numbered(digest, 1, 5)


def test_revoking_links_ends_the_tokens_too(lab, me):
    digest = me.digest()
    revoke_links(lab.workspace, lab.reader())
    me.reply(digest, "like 1")
    lab.run()
    assert me.has("liked") == set()


def test_one_mailbox_serves_a_lab(lab, account, monkeypatch):  # noqa: F811
    monkeypatch.setenv("RECOMMEND_SMTP_URL", lab.mail.url)
    monkeypatch.setenv("RECOMMEND_IMAP_URL", account.url)
    ada, bo = (Reader(lab, account, name) for name in ("ada", "bo"))
    for one in (ada, bo):
        lab.profile(one.name, email=f"{one.name}@example.org", channels=None, liked=LIKES)
    lab.announce(3)
    mails = {mail.recipients[0]: mail for mail in lab.run(send_now=True)}
    hers, his = mails["ada@example.org"], mails["bo@example.org"]
    assert hers.message["Reply-To"] == account.address
    ada.tap(hers, "Save", 2)
    bo.reply(his, "like 3")
    bo.reply(hers, "like 1", sender="bo@example.org")
    lab.run()
    assert (ada.has("saved"), ada.has("liked")) == (numbered(hers, 2), set())
    assert (bo.has("saved"), bo.has("liked")) == (set(), numbered(his, 3))


def test_a_mailbox_that_fails_is_reported_and_its_votes_wait(lab, me, monkeypatch):
    def doctor():
        settings = lab.workspace.settings.model_copy(update={"profiles": lab.profiles})
        return next(check for check in examine(settings, False) if check.part == "replies")

    digest = me.digest()
    me.reply(digest, "like 1")
    me.write_profile(replies=me.mailbox.url.replace("word@", "wrong@"))
    assert "Votes by mail wait" in me.digest(days=1).text
    assert "refused the login" in lab.health().problems[0]
    assert not doctor().ok and "refused the login" in doctor().summary
    monkeypatch.setattr(replies, "PATIENCE", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        me.write_profile(replies=f"imap://a:password@127.0.0.1:{silent.getsockname()[1]}")
        me.digest(days=1)
    assert "did not answer in time" in lab.health().problems[0]
    monkeypatch.setattr(replies, "PATIENCE", 60)
    me.write_profile()
    me.digest(days=1)
    assert lab.health().healthy and doctor().ok
    assert me.has("liked") == numbered(digest, 1)


def test_a_digest_goes_while_the_mailbox_still_hangs(lab, me, monkeypatch):
    def hang_up_after_the_digest():
        with silent.accept()[0]:
            wait_until(lambda: lab.mail.messages)

    monkeypatch.setattr(replies, "BRIEFLY", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        me.write_profile(replies=f"imap://a:password@127.0.0.1:{silent.getsockname()[1]}")
        in_background(hang_up_after_the_digest)
        me.digest()
    assert "EOF" in lab.health().problems[0]


@pytest.mark.parametrize(
    ("keys", "on_github", "said"),
    [
        ({}, False, "add “replies: ${IMAP_URL}” to the profile me, and set IMAP_URL="),
        pytest.param({}, True, "among the workflow's secrets", marks=pytest.mark.sqlite),
        ({"email": "me@example.org", "channels": None}, False, "to set RECOMMEND_IMAP_URL"),
    ],
)
def test_without_a_way_to_vote_one_line_says_how_to_get_one(
    lab, keys, on_github, said, tmp_path, monkeypatch
):
    monkeypatch.setenv("RECOMMEND_SMTP_URL", lab.mail.url)
    lab.profile(**keys)
    lab.restart(state=tmp_path / "state" if on_github else None)
    lab.announce(2)
    (mail,) = lab.run(send_now=True)
    assert mail.text.count("To vote") == 1 and said in mail.text
    assert "mailto:" not in mail.html and "[#" not in mail.subject
    assert (f"on {socket.gethostname()}," in mail.text) is not on_github


def test_a_shared_address_gets_no_token(lab, me):
    me.write_profile(channels={"list": {"url": lab.mail.url, "shared": True}})
    mail = me.digest()
    assert "mailto:" not in mail.html and "[#" not in mail.subject


def test_each_of_a_readers_own_addresses_answers_its_own_copy(lab, me):
    url = lab.mail.url_for("home@example.org,work@example.org")
    me.write_profile(channels={"mail": {"url": url, "shared": False}})
    lab.announce(3)
    for number, digest in enumerate(lab.run(), 1):
        me.reply(digest, f"like {number}")
    lab.run()
    assert me.has("liked") == numbered(digest, 1, 2)


def test_a_link_is_liked_even_while_no_service_can_look_it_up(lab, me):
    me.reply(me.digest(), "https://doi.org/10.1038/nature14539\narxiv.org/abs/2101.99999")
    text = me.digest(days=1).text
    assert "you liked “doi:10.1038/nature14539”" in text
    assert "doi:10.1038/nature14539" in me.has("liked")


def test_at_gmail_a_reply_is_found_wherever_it_is_filed(lab, me):
    with me.mailbox.opened() as imap:
        imap.create_folder("Alle")
    digest = me.digest()
    me.mailbox.put(answer(digest, "like 1", lab.clock()), folder="Alle")
    lab.run()
    assert me.has("liked") == numbered(digest, 1)


def test_other_mail_is_neither_opened_nor_kept(lab, me, caplog, monkeypatch):
    digest, opened, fetch = me.digest(), [], IMAPClient.fetch

    def noting(imap, uids, parts):
        found = fetch(imap, uids, parts)
        opened.extend(items[key] for items in found.values() for key in items if b"BODY[]" in key)
        return found

    monkeypatch.setattr(IMAPClient, "fetch", noting)
    for subject in ("Biopsy", "Re: Biopsy [#aaaaaaaaaaaaaaaa]"):
        mail = letter("clinic@example.org", me.mailbox.address, subject, lab.clock())
        mail.set_content("Biopsy")
        me.mailbox.put(mail)
    me.reply(digest, "like 1")
    text = me.digest(days=1).text
    assert len(opened) == 1 and b"like 1" in opened[0]
    with lab.workspace.store.read() as db:
        kept = str(outbox.channels(db)[lab.reader().id]["replies: mailbox"].position)
    assert not re.search("Biopsy|clinic|INBOX", f"{text} {kept} {caplog.text} {lab.report}")


def test_a_pause_that_is_over_before_its_confirmation_goes_is_not_confirmed(lab, me):
    digest = me.digest()
    me.reply(digest, "pause")
    me.reply(digest, "resume")
    assert lab.run(minutes=1) == []
    assert "were paused" not in me.digest(days=1).text


def test_a_link_is_liked_while_a_library_is_away(lab, me):
    library = lab.drop("library.jsonl", lab.papers(2))
    me.write_profile(liked=[*LIKES, {"file": str(library.with_stem("lib*"))}])
    digest = me.digest()
    library.unlink()
    me.reply(digest, "https://doi.org/10.1038/nature14539")
    lab.run(minutes=1)
    assert "doi:10.1038/nature14539" in me.has("liked")


@pytest.mark.parametrize(
    ("plugin", "url"),
    [
        (NotifyBrevo, "brevo://key0123:digests@example.org/"),
        (NotifySMTP2Go, "smtp2go://digests@example.org/key0123/"),
        (NotifySendGrid, "sendgrid://key0123:digests@example.org/"),
    ],
)
def test_a_reply_counts_when_the_digest_came_through_a_mail_api(lab, me, monkeypatch, plugin, url):
    monkeypatch.setattr(plugin, "notify_url", f"http://{lab.chat.host}/mail")
    me.write_profile(channels={"mail": url + me.mailbox.address})
    announced = lab.announce(1)
    lab.run()
    sent = lab.chat.posts[-1].json
    reply_to = sent.get("replyTo", {}).get("email")
    reply_to = reply_to or {h["header"]: h["value"] for h in sent.get("custom_headers", ())}.get(
        "Reply-To"
    )
    # SendGrid's plugin takes no Reply-To, so there the answer goes to the sender.
    assert reply_to == (None if plugin is NotifySendGrid else me.mailbox.address)
    lab.clock.advance(minutes=1)
    to = reply_to or "digests@example.org"
    mail = letter(me.mailbox.address, to, f"Re: {sent['subject']}", lab.clock())
    mail.set_content("like 1")
    me.mailbox.put(mail, folder="INBOX" if reply_to else "Gesendet")
    lab.run(minutes=1)
    assert me.has("liked") == ids_of(announced)
