import re

import pytest

from daemon.admin.doctor import examine
from daemon.admin.github.repository import write_repository
from daemon.web.links import feed_link
from daemon.web.server import create_app
from recommender.reader import transfer
from tests.support.lab import ids_in, ids_of
from tests.support.shelf import write_profile

IDEA = (
    "We steer a swarm of underwater gliders through kelp forests by whisker sensors. "
    "The whiskers read eddies behind fronds, and each glider shares a vorticity map by sonar."
)
SECRET = "Unpublishedword"
DRAFT = f"# Whiskered gliders\n\nAuthors: Ada Reader\n\n## Abstract\n\n{IDEA[:-1]}, {SECRET}.\n"


def rival(lab, **fields):
    fields = {"title": "Gliders with whiskers", "abstract": IDEA, "authors": ("Bo Rival",)} | fields
    return lab.announce(1, "robot", **fields)


@pytest.fixture
def draft(lab):
    (file := lab.folder / "paper.md").write_text(DRAFT)
    return file


def alerts(mails):
    return [mail for mail in mails if "Close to your draft" in mail.subject]


def test_a_rival_is_sent_at_once_and_only_once_with_nothing_of_the_draft(lab, draft):
    lab.profile(watch={"drafts": [draft]})
    lab.announce(3, "robot"), lab.announce(2)
    assert alerts(lab.run()) == []
    lab.clock.advance(days=1, hours=-3)
    close = rival(lab)
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(close)
    assert "Close to your draft" in mail.html
    assert not re.search(f"{SECRET}|paper.md", mail.text + mail.html)
    draft.write_text(DRAFT.replace("steer", "guide"))
    assert not ids_of(close) & ids_in("".join(mail.text for mail in lab.run(days=1)))


def test_a_new_or_changed_draft_is_compared_with_what_is_stored(lab, draft):
    lab.profile(about="underwater gliders with whiskers")
    close = rival(lab)
    assert ids_in(lab.run()[0].text) == ids_of(close)
    draft.write_text("# Cheese\n\n" + "Rinds ripen slowly in damp caves. " * 5)
    lab.profile(watch={"drafts": [draft]})
    assert lab.run(minutes=1) == []
    draft.write_text(DRAFT)
    assert ids_in(lab.run(minutes=1)[0].text) == ids_of(close)


def test_only_the_readers_own_paper_is_taken_for_a_copy(lab, draft):
    lab.profile(watch={"drafts": [draft]}, mute={"keywords": ["gliders"]})
    rival(lab, title="Whiskered gliders", abstract=f"{IDEA} It works.", authors=("A. Reader",))
    copy = rival(lab, title="Whiskered gliders")
    assert ids_in(alerts(lab.run())[0].text) == ids_of(copy)


def test_a_draft_reaches_no_shared_channel_store_export_or_repository(lab, draft, tmp_path):
    channels = {"lab": lab.chat.slack_url}
    lab.profile("other", channels=channels)
    lab.profile(watch={"drafts": [draft]}, channels=channels | {"mail": lab.mail.url})
    rival(lab, abstract=IDEA.partition(". ")[2] * 2)
    assert SECRET not in alerts(lab.run())[0].text
    assert not re.search(f"{SECRET}|paper.md|draft", str(lab.chat.posts))
    assert SECRET not in transfer.export_json(lab.workspace, lab.reader())
    settings = lab.workspace.settings.model_copy(update={"profiles": lab.profiles})
    write_repository(settings, repository := tmp_path / "repository", force=False)
    files = [*settings.data_dir.rglob("*"), *repository.glob("[ps][rt][oa][ft]*/**/*")]
    assert not [one for one in files if one.is_file() and SECRET.encode() in one.read_bytes()]
    assert "drafts" not in (repository / "profiles/me.yaml").read_text()


def test_a_draft_that_cannot_be_watched_is_told_and_costs_nothing_else(lab, draft):
    write_profile(lab.profiles / "_defaults.yaml", channels={"lab": lab.mail.url})
    lab.profile(watch={"drafts": [draft, "gone.tex"]}, channels=None)
    papers, _ = lab.announce(1), rival(lab)
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(papers)
    settings = lab.workspace.settings.model_copy(update={"profiles": lab.profiles})
    shared, gone = (one.summary for one in examine(settings, False) if one.part == "draft")
    assert ("recommend similar" in shared, "gone.tex does not exist" in gone) == (True, True)


def test_mail_is_preferred_to_a_chat_unless_a_group_gets_it_too(lab, draft):
    channels = {"chat": lab.chat.slack_url, "list": lab.mail.url_for("all@example.org")}
    lab.profile("lab", members=["me"], channels={"list": channels["list"]})
    lab.profile(watch={"drafts": [draft]}, channels=channels | {"mine": lab.mail.url})
    rival(lab)
    (alert,) = alerts(lab.run())
    assert "all@example.org" not in alert.recipients and "draft" not in str(lab.chat.posts)


@pytest.mark.parametrize("send", ["digests", "digests, alerts"])
def test_a_lone_chat_hears_nothing_of_a_draft_and_misses_no_paper(lab, draft, send):
    channels = {"chat": {"url": lab.chat.slack_url, "send": send}}
    lab.profile(watch={"drafts": [draft]}, channels=channels, about="gliders with whiskers")
    close = rival(lab)
    lab.run()
    assert ids_in(" ".join(lab.chat.texts)) == ids_of(close)
    assert not re.search(f"{SECRET}|paper.md|draft", str(lab.chat.posts))


def test_an_alert_that_waits_for_a_channel_which_is_now_shared_goes_as_a_plain_paper(lab, draft):
    """Release 1.1 left such alerts for a lone chat."""
    chat, watch = {"url": lab.chat.slack_url}, {"drafts": [draft]}
    lab.profile(watch=watch, channels={"chat": chat | {"shared": False}})
    close = rival(lab)
    lab.chat.status = 500
    lab.run()
    lab.chat.status = 200
    lab.profile(watch=watch, channels={"chat": chat})
    lab.run(minutes=5)
    assert not re.search(f"{SECRET}|paper.md|draft", str(lab.chat.posts))
    assert ids_in(" ".join(lab.chat.texts)) == ids_of(close)


def test_a_draft_in_a_liked_folder_is_no_like_and_is_never_named(lab):
    lab.drop("library/read.jsonl", lab.papers(2))
    (draft := lab.folder / "library/paper.md").write_text(DRAFT)
    lab.profile(watch={"drafts": [lab.settle(draft)]}, liked=[{"file": str(draft.parent)}])
    rival(lab, abstract=IDEA.partition(". ")[2]), lab.announce(2)
    mails = lab.run()
    assert mails and not re.search("Whiskered|paper.md", "".join(one.text for one in mails))
    assert SECRET not in transfer.export_json(lab.workspace, lab.reader())


def test_the_feed_says_that_a_paper_is_close_and_names_no_draft(lab, draft):
    lab.profile(watch={"drafts": [draft]})
    rival(lab)
    lab.run()
    client = create_app(lab.workspace, lab.profile_set).test_client()
    feed = client.get("/feed.atom?" + feed_link(lab.workspace, lab.reader()).split("?")[1]).text
    assert "Close to your draft" in feed and not re.search(f"{SECRET}|paper.md", feed)
