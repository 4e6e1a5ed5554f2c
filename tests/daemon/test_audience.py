"""Who may see what: personal and shared channels."""

import re

import pytest
from sqlalchemy import update

from recommender.store.tables import MessageRow
from tests.support.lab import LIKES, ids_in, ids_of
from tests.support.shelf import write_profile

PERSONAL = re.compile("/v\\?t=|/stop\\?t=|/rate\\?t=|" + "|".join(like["title"] for like in LIKES))


def everything(lab):
    """All that has arrived, by mail and by chat."""
    mails = (f"{mail.message.items()} {mail.text} {mail.html}" for mail in lab.mail.messages)
    return " ".join([*mails, *(post.raw.decode() for post in lab.chat.posts)])


@pytest.mark.parametrize(
    ("kind", "marked", "is_personal"),
    [
        ("mail", {}, True),
        ("mail", {"shared": True}, False),
        ("several", {}, False),
        ("several", {"shared": False}, True),
        ("copy", {}, False),
        ("chat", {}, False),
        ("chat", {"shared": False}, True),
        ("default", {}, False),
    ],
)
def test_only_a_personal_channel_gets_likes_and_links_that_act(lab, kind, marked, is_personal):
    lab.restart(public_url="https://papers.example.org")
    url = {
        "chat": lab.chat.slack_url,
        "several": lab.mail.url_for("a@example.org,b@example.org"),
        "copy": f"{lab.mail.url}&cc=b@example.org",
    }.get(kind, lab.mail.url)
    channels = {"one": {"url": url} | marked}
    if kind == "default":
        write_profile(lab.profiles / "_defaults.yaml", channels=channels)
    lab.profile(channels=None if kind == "default" else channels)
    papers = lab.announce(2)
    lab.run()
    text = everything(lab)
    assert ids_in(text) == ids_of(papers)
    assert ("/v?t=" in text, "Because you liked" in text) == (is_personal, is_personal)
    assert is_personal or (not PERSONAL.search(text) and "In common: " in text)


def test_a_groups_mail_to_one_address_cannot_stop_it(lab):
    lab.restart(public_url="https://papers.example.org")
    lab.profile(channels=None)
    lab.profile("lab", members=["me"], liked=None)
    lab.announce(2)
    (mail,) = lab.run()
    assert ids_in(mail.text) and not PERSONAL.search(everything(lab))


@pytest.mark.parametrize("written_by", ["this release", "1.1"])
def test_a_note_on_a_like_reaches_personal_channels_only(lab, written_by):
    library = lab.folder / "private-library.bib"
    library.write_text("@article{a, title={Conformal prediction sets}}\n@misc{broken,}\n")
    channels = {"mail": lab.mail.url, "chat": lab.chat.slack_url}
    lab.profile(liked=[*LIKES, {"file": str(library)}], channels=channels)
    papers = lab.announce(2)
    lab.chat.status = 500
    assert "private-library" in lab.run()[0].text
    if written_by == "1.1":
        with lab.workspace.store.write() as db:
            db.exec(update(MessageRow).values(public_notes=[]))
    lab.chat.status = 200
    lab.run(minutes=5)
    assert ids_in(lab.chat.texts[0]) == ids_of(papers)
    assert "private-library" not in str(lab.chat.posts)


@pytest.mark.parametrize("on_github", [False, pytest.param(True, marks=pytest.mark.sqlite)])
def test_a_note_is_not_dropped_in_silence_if_the_personal_channel_takes_no_digests(lab, on_github):
    lab.restart(state=lab.folder / "state" if on_github else None)
    library = lab.folder / "library.bib"
    library.write_text("@article{a, title={Conformal prediction sets}}\n@misc{broken,}\n")
    channels = {"mail": {"url": lab.mail.url, "send": ["alerts"]}, "chat": lab.chat.slack_url}
    lab.profile(liked=[*LIKES, {"file": str(library)}], channels=channels)
    lab.announce(2)
    lab.run()
    assert "A note is left out" in everything(lab)
    assert ("in the inbox" in everything(lab)) is not on_github
