from dataclasses import replace
from datetime import date

import numpy as np

from daemon.compose import pools
from daemon.profiles import ProfileSet
from daemon.runner import Runner
from recommender.errors import ModelError
from recommender.store import outbox
from tests.support.lab import LIKES, ids_in, ids_of
from tests.support.shelf import TOPICS, paper


def test_a_new_profile_gets_todays_digest_from_the_past_week_and_only_once(lab):
    lab.profile()
    good = lab.announce(3, date=date(2026, 6, 5))
    lab.announce(20, "robot")
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(good)
    lab.announce(2)
    assert lab.run(hours=2) == []
    lab.restart()
    assert lab.run(hours=2) == []


def test_a_digest_waits_for_its_time_and_brings_the_papers_that_came_too_late_for_the_last(lab):
    lab.profile(digest={"at": "18:00", "timezone": "Europe/Berlin"})
    lab.announce(1)
    assert lab.run() == []
    assert f"{lab.health().readers[0].next_digest:%d %H:%M %Z}" == "10 18:00 CEST"
    assert len(lab.run(hours=7)) == 1
    late = lab.announce(2)
    assert lab.run(hours=2) == []
    (mail,) = lab.run(hours=22)
    assert ids_in(mail.text) == ids_of(late)


def test_a_month_of_downtime_gives_one_digest_that_misses_nothing(lab):
    lab.profile()
    lab.announce(1)
    lab.run()
    missed = [one for day in (11, 20, 30) for one in lab.announce(2, date=date(2026, 6, day))]
    lab.restart()
    (mail,) = lab.run(days=30)
    assert ids_in(mail.text) == ids_of(missed)
    assert "catches up on everything since Wednesday 10 June" in mail.text
    assert lab.run(minutes=1) == []


def test_papers_fetched_during_a_long_pause_arrive_when_it_ends(lab):
    lab.profile()
    lab.announce(1)
    lab.run()
    lab.profile(paused=True)
    missed, mails = lab.next_day()
    assert mails + lab.run(days=20) == []
    lab.profile()
    (mail,) = lab.run(minutes=1)
    assert ids_in(mail.text) == ids_of(missed)


def test_a_paper_held_in_moderation_or_listed_late_still_arrives(lab):
    lab.profile()
    lab.announce(1)
    lab.run()
    lab.clock.advance(days=1)
    held, late = lab.papers(1), lab.papers(1)
    lab.arxiv.add(held, held_days=60)
    lab.arxiv.add(late, late_days=1)
    assert [ids_in(mail.text) for mail in lab.run() + lab.run(days=1)] == [
        ids_of(held),
        ids_of(late),
    ]


def test_a_cross_list_comes_once_and_a_new_version_never(lab):
    lab.profile(sources=[{"arxiv": ["cs.LG", "stat.ML"]}])
    (first,) = lab.announce(1, categories=("cs.CV", "cs.LG", "stat.ML"))
    (mail,) = lab.run()
    assert mail.text.count(first.url) == 1
    lab.clock.advance(days=1)
    lab.arxiv.revise(replace(first, title="A better title for conformal prediction"))
    new = lab.announce(1)
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(new)


def test_one_paper_under_two_addresses_comes_once(lab):
    (one,) = lab.announce(1)
    lab.drop("alerts.jsonl", [replace(one, identifiers=(), url="https://example.org/redirect?1")])
    lab.profile(sources=[{"arxiv": ["cs.LG"]}, {"file": "../alerts.jsonl"}])
    (mail,) = lab.run()
    assert mail.subject.startswith("1 new paper:")


def test_a_digest_is_capped_and_passed_over_papers_come_later_until_they_age_out(lab):
    lab.profile(digest={"papers": 3})
    first = lab.announce(12)
    (mail,) = lab.run()
    sent = ids_in(mail.text)
    _, (mail,) = lab.next_day(1, "robot")
    assert len(sent) == len(ids_in(mail.text) & ids_of(first) - sent) == 3
    lab.clock.advance(days=8)
    new, (mail,) = lab.next_day(1)
    assert ids_in(mail.text) == ids_of(new)


def test_send_now_twice_neither_repeats_nor_dribbles_and_leaves_the_schedule_alone(lab):
    lab.profile(digest={"at": "18:00", "papers": 2})
    lab.announce(6)
    (first,) = lab.run(send_now=True)
    assert lab.run(send_now=True) == []
    assert lab.report.lines == ["me: no digest, since nothing new was announced."]
    lab.announce(1)
    (second,) = lab.run(send_now=True, seconds=1)
    lab.announce(1)
    (third,) = lab.run(hours=9)
    assert len(ids_in(first.text + second.text + third.text)) == 6


def test_a_preview_shows_the_digest_and_uses_nothing_up(lab):
    lab.profile()
    good = lab.announce(3)
    (message,) = lab.cycle.preview()
    assert ids_of(pick.paper for pick in message.papers) == ids_of(good)
    assert lab.mail.messages == []
    assert lab.health().last_cycle is None
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(good)


def test_a_profile_without_a_channel_has_no_paper_swallowed(lab):
    lab.profile(channels=None)
    good = lab.announce(3)
    lab.run()
    assert lab.health().readers[0].state == "no channel"
    lab.profile()
    (mail,) = lab.run(minutes=1)
    assert ids_in(mail.text) == ids_of(good)


def test_a_second_writer_in_the_middle_of_a_cycle_repeats_nothing(lab):
    lab.profile()
    lab.run()
    lab.clock.advance(days=1)
    good = lab.announce(3)
    with lab.open_workspace() as other:
        rival = Runner(other, ProfileSet(lab.profiles))
        lab.restart(beat=lambda: rival.run(send_now=True))
        (mail,) = lab.run(send_now=True)
    assert ids_in(mail.text) == ids_of(good)
    with lab.workspace.store.read() as db:
        assert len(outbox.messages_of(db, lab.reader().id)) == 1


def test_a_liked_paper_that_is_published_or_withdrawn_gets_one_line_once(lab):
    published, withdrawn, other = lab.announce(3)
    lab.profile(liked=[*LIKES, published.id, withdrawn.id])
    lab.run()
    lab.clock.advance(days=1)
    lab.arxiv.revise(replace(published, published_as="Journal of Examples 1 (2026)"))
    lab.arxiv.revise(replace(withdrawn, withdrawn=True))
    lab.arxiv.revise(replace(other, published_as="Annals of Others 2 (2026)"))
    assert lab.run() == []
    _, (mail,) = lab.next_day()
    text = " ".join(mail.text.split())
    assert f"({published.id}), which you liked, has been published: Journal of Examples" in text
    assert f"({withdrawn.id}), which you liked, has been withdrawn" in text
    assert "Annals" not in text
    _, (mail,) = lab.next_day()
    assert "which you liked" not in mail.text


class TopicEncoder:
    """It knows that "guarantees" belong to conformal prediction, which no shared word says."""

    def __init__(self):
        self.texts = []

    def encode(self, texts, progress=None):
        self.texts += texts
        signs = [("conformal", "guarantees"), *((topic,) for topic in list(TOPICS)[1:])]
        rows = [[any(word in text.lower() for word in words) for words in signs] for text in texts]
        return np.pad(np.array(rows, np.float32), ((0, 0), (0, 5)))


def test_every_new_paper_is_embedded_so_one_without_a_shared_word_is_found(lab):
    lab.restart(model="topics", encoder=TopicEncoder())
    lab.profile()
    lab.announce(300, "robot")
    hidden = lab.announce(1, title="Finite-sample guarantees", abstract="Sets holding true labels.")
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(hidden)


def test_a_digest_does_not_wait_for_a_long_backlog_which_is_embedded_afterwards(lab, monkeypatch):
    monkeypatch.setattr(pools, "MODEST", 100)
    encoder = TopicEncoder()
    lab.restart(model="topics", encoder=encoder)
    lab.profile()
    good = lab.announce(2)
    lab.announce(400, "robot")
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(good)
    assert len(encoder.texts) < 402
    hidden = lab.announce(1, title="Finite-sample guarantees", abstract="Sets holding true labels.")
    (mail,) = lab.run(days=1)
    assert ids_in(mail.text) == ids_of(hidden)
    while lab.cycle.embed_backlog(64):
        pass
    assert len(encoder.texts) == len(set(encoder.texts)) == 403 + len(LIKES)


def test_a_model_that_cannot_load_gives_a_digest_by_tf_idf_with_a_note(lab):
    class Missing:
        def encode(self, texts, progress=None):
            raise ModelError("The model cannot be loaded. Download it.")

    lab.restart(model="topics", encoder=Missing())
    lab.profile()
    good = [paper("conformal", 1, date=None)]
    lab.arxiv.add(good)
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(good)
    assert "Ranked by TF-IDF alone" in mail.text
    assert lab.health().problems == ["The model cannot be loaded. Download it."]
    lab.restart(model="topics", encoder=TopicEncoder())
    lab.run(minutes=1)
    assert lab.cycle.embed_backlog(64) == 1
    assert lab.health().healthy
