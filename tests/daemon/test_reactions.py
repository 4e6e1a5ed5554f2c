"""Digests as Slack threads, and reactions as votes."""

import itertools

import pytest
from apprise import URLBase

from recommender.reader.feedback import PaperList, papers_on
from recommender.voting import votes
from tests.stand_ins.slack import SlackStandIn
from tests.support.chat import SLACK_URL
from tests.support.lab import ids_in, ids_of

ME, OTHER = "U012ABCDEF", "U0COLLEAGUE"


@pytest.fixture
def slack(lab, monkeypatch):
    """Posts are not spaced, so the stand-in allows a long burst unless a test shortens it."""
    monkeypatch.setattr(URLBase, "throttle", lambda *_, **__: None)
    with SlackStandIn(lab.clock) as server:
        server.burst = 1000
        lab.restart(**server.settings)
        lab.profile(channels={"lab": {"url": server.url, "voter": ME}}, digest={"papers": 20})
        yield server


def thread(lab, slack, number=3, **later):
    """The first message of the next digest, and those under it."""
    lab.clock.advance(**later)
    before = len(slack.messages)
    lab.announce(number)
    lab.run()
    return slack.messages[before], slack.messages[before + 1 :]


def on(lab, which):
    found = papers_on(lab.workspace, lab.reader(), PaperList(which))
    return ids_of(one.paper for one in found if one.paper.identifiers)


def test_a_digest_is_one_thread_even_if_slack_throttles_and_fails(lab, slack):
    slack.burst, slack.room = 2, 3
    first, _ = thread(lab, slack, 4)
    assert slack.throttled and len(slack.messages) == 3
    slack.burst, slack.room = 1000, 99
    lab.restart(**slack.settings)
    lab.run(minutes=5)
    _, *papers = slack.messages
    assert "4 new papers" in first.text and "👍" in first.text and not first.thread
    assert [one.thread for one in papers] == [first.ts] * 4
    assert len({name for one in papers for (name,) in [ids_in(one.text)]}) == 4
    papers[0].react("+1", ME)
    papers[3].react("+1", ME)
    lab.run(minutes=5)
    assert on(lab, "liked") == ids_in(papers[0].text + papers[3].text)


def test_the_voters_reactions_are_votes_until_they_are_taken_back(lab, slack):
    _, (one, two, three) = thread(lab, slack)
    one.react("+1::skin-tone-3", "U1", "U2", "U3", "U4", ME)
    one.react("bookmark", ME)
    two.react("-1", ME)
    three.react("+1", OTHER)
    three.react("eyes", ME)
    lab.run(minutes=1)
    assert on(lab, "liked") == on(lab, "saved") == ids_in(one.text)
    assert on(lab, "disliked") == ids_in(two.text)
    two.react("+1", ME)
    one.take_back("bookmark", ME)
    lab.run(minutes=1)
    assert (on(lab, "liked"), on(lab, "saved")) == (ids_in(one.text + two.text), set())
    one.take_back("+1::skin-tone-3", ME)
    two.take_back("+1", ME)
    lab.run(minutes=1)
    assert (on(lab, "liked"), on(lab, "disliked")) == (set(), ids_in(two.text))


def test_an_old_reaction_neither_overrules_nor_takes_back_a_later_vote(lab, slack):
    _, (one, two, _) = thread(lab, slack)
    one.react("+1", ME)
    two.react("+1", ME)
    lab.run(minutes=1)
    lab.clock.advance(minutes=1)
    for message, action in ((one, votes.Action.DISLIKE), (two, votes.Action.LIKE)):
        votes.act_on(lab.workspace, lab.reader(), action, list(ids_in(message.text)))
    two.take_back("+1", ME)
    lab.run(minutes=1)
    assert (on(lab, "disliked"), on(lab, "liked")) == (ids_in(one.text), ids_in(two.text))


@pytest.mark.sqlite
def test_a_reaction_changes_the_next_digest_from_a_new_machine(lab, slack, tmp_path):
    machines = itertools.count()

    def robots_in_next_digest():
        home = tmp_path / f"runner{next(machines)}"
        lab.restart(state=tmp_path / "state", data_dir=home, **slack.settings)
        lab.clock.advance(days=1)
        lab.announce(2, "robot")
        return [one for one in thread(lab, slack)[1] if "Robot" in one.text]

    channels = {"lab": {"url": slack.url, "voter": ME}}
    lab.profile(channels=channels, follow={"keywords": ["robot"]})
    followed = robots_in_next_digest()[0]
    lab.profile(channels=channels)
    assert not robots_in_next_digest()
    followed.react("+1", ME)
    assert robots_in_next_digest()
    followed.take_back("+1", ME)
    assert not robots_in_next_digest()


def test_one_page_a_minute_is_enough_for_every_thread(lab, slack):
    slack.is_distributed = True
    (_, old), (_, new) = thread(lab, slack, 20), thread(lab, slack, days=1)
    old[19].react("+1", ME)
    new[0].react("+1", ME)
    for _ in range(12):
        lab.run(seconds=61)
    assert slack.throttled and lab.health().healthy
    assert on(lab, "liked") == ids_in(old[19].text + new[0].text)


def test_a_missing_scope_shows_in_status_and_holds_up_no_digest(lab, slack):
    _, papers = thread(lab, slack)
    papers[0].react("+1", ME)
    slack.scopes.remove("channels:history")
    assert len(thread(lab, slack, days=1)[1]) == 3
    assert "missing_scope" in lab.health().problems[0]
    slack.scopes.add("channels:history")
    lab.run(hours=1)
    assert lab.health().healthy and on(lab, "liked") == ids_in(papers[0].text)


def test_a_webhook_stays_one_message_and_says_how_to_vote(lab):
    lab.profile(channels={"lab": SLACK_URL})
    papers = lab.announce(3)
    lab.run()
    (text,) = lab.chat.texts
    assert ids_in(text) == ids_of(papers) and "give this channel a bot token" in text
