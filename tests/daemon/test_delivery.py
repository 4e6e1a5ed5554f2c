import re
from collections import Counter

import pytest

from recommender.store import outbox
from tests.support.chat import SLACK_BOT_URL, SLACK_URL
from tests.support.lab import ids_in, ids_of
from tests.support.shelf import write_papers


class Killed(BaseException):
    pass


def times_named(texts):
    return Counter(name for text in texts for name in re.findall(r"/abs/([\d.]+)", text))


def test_a_slack_failure_never_resends_the_mail_and_retries_back_off_across_restarts(lab):
    lab.profile(channels={"mail": lab.mail.url, "lab": SLACK_URL})
    good = lab.announce(2)
    lab.chat.status = 500
    assert len(lab.run()) == 1
    assert lab.report.failed
    lab.run(minutes=1)
    lab.run(minutes=2)
    lab.chat.status = 200
    lab.restart()
    lab.run(minutes=3)
    assert lab.chat.posts == []
    assert [(part.ok, part.waiting) for part in lab.health().readers[0].channels] == [
        (True, 0),
        (False, 1),
    ]
    lab.run(minutes=1)
    assert [ids_in(text) for text in lab.chat.texts] == [ids_of(good)]
    assert len(lab.mail.messages) == 1
    assert lab.health().healthy


def test_a_channel_that_was_down_for_a_week_gets_one_message_with_every_paper(lab):
    lab.profile()
    lab.mail.refusal = "451 Try later"
    good = [one for _ in range(7) for one in lab.next_day(3)[0]]
    lab.mail.refusal = ""
    (mail,) = lab.run(send_now=True)
    assert ids_in(mail.text) == ids_of(good)
    assert "7 messages that have waited since Thursday 11 June" in " ".join(mail.text.split())


def test_a_long_message_that_fails_half_way_resumes_without_loss_or_repeat_however_it_is_split(lab):
    lab.profile(channels={"chat": lab.chat.telegram_url}, digest={"papers": 40})
    good = lab.announce(40)
    lab.chat.status, lab.chat.fail_after = 500, 2
    lab.run()
    assert len(lab.chat.posts) == 2
    lab.profile(channels={"chat": lab.chat.discord_url}, digest={"papers": 40})
    good += lab.next_day()[0]
    lab.chat.status = 200
    lab.run(hours=1)
    assert times_named(lab.chat.texts) == dict.fromkeys(ids_of(good), 1)


def test_a_cycle_that_is_stopped_at_any_step_loses_and_repeats_nothing(lab):
    lab.profile(channels={"chat": lab.chat.discord_url}, digest={"papers": 20})
    good = lab.announce(20)

    def stop_at_step(step):
        steps = iter(range(step))

        def beat():
            if next(steps, None) is None:
                raise Killed

        lab.restart(beat)
        with pytest.raises(Killed):
            lab.run()

    for step in range(20):  # one step further each time, until a part has gone
        if not lab.chat.texts:
            stop_at_step(step)
    assert 0 < len(times_named(lab.chat.texts)) < 20
    lab.restart()
    lab.run()
    assert times_named(lab.chat.texts) == dict.fromkeys(ids_of(good), 1)


def test_a_message_waits_in_plain_sight_for_a_missing_secret(lab, monkeypatch):
    lab.profile(channels=None, email="member@example.org")
    lab.announce(2)
    assert (lab.run(), lab.report.failed) == ([], True)
    assert "RECOMMEND_SMTP_URL is not set" in lab.health().problems[0]
    monkeypatch.setenv("RECOMMEND_SMTP_URL", lab.mail.url)
    assert [mail.recipients for mail in lab.run()] == [["member@example.org"]]


def test_what_waits_for_a_removed_channel_stays_visible(lab):
    lab.profile()
    lab.announce(2)
    lab.mail.refusal = "451 Try later"
    lab.run()
    lab.profile(channels={"lab": SLACK_URL})
    lab.run(minutes=5)
    assert "left the profile with 1 message waiting" in lab.health().problems[0]
    lab.profile(channels={"mail": SLACK_URL})
    lab.run(minutes=1)
    assert len(lab.chat.posts) == 1


@pytest.mark.parametrize("how", ["paused", "deleted"])
def test_a_paused_or_deleted_profile_gets_not_even_what_waits_and_keeps_its_history(lab, how):
    path = lab.profile()
    lab.announce(2)
    lab.run()
    lab.mail.refusal = "451 Try later"
    waiting, _ = lab.next_day()
    lab.mail.refusal = ""
    lab.profile(paused=True) if how == "paused" else path.unlink()
    assert lab.run(send_now=True, hours=2) == []
    lab.profile()
    (mail,) = lab.run(minutes=1)
    assert ids_in(mail.text) == ids_of(waiting)


def test_a_mail_server_that_hangs_for_a_whole_lab_does_not_hold_up_the_cycle(lab, monkeypatch):
    async def hang(*_):
        lab.clock.advance(seconds=45)
        return "451 Timed out"

    monkeypatch.setenv("RECOMMEND_SMTP_URL", lab.mail.url)
    for name in "abcdef":
        lab.profile(name, channels=None, email=f"{name}@example.org")
    lab.profile("z", channels={"lab": SLACK_URL})
    lab.announce(2)
    with monkeypatch.context() as patch:
        patch.setattr(lab.mail, "handle_DATA", hang)
        lab.run()
    with lab.workspace.store.read() as db:
        tried = [rows for rows in outbox.channels(db).values() if "email" in rows]
    assert (len(tried), len(lab.chat.posts)) == (3, 1)
    assert len(lab.run(minutes=5)) == 6


def test_papers_to_which_two_files_gave_one_id_both_arrive(lab):
    good = [lab.papers(1, given_id="1", identifiers=())[0] for _ in "ab"]
    for name, one in zip("ab", good, strict=True):
        lab.settle(write_papers(lab.folder / f"{name}.jsonl", [one]))
    lab.profile(sources=[{"file": "../a.jsonl"}, {"file": "../b.jsonl"}])
    (mail,) = lab.run()
    assert all(one.title in mail.text for one in good)
    assert lab.run(minutes=5) == []


def test_an_odd_title_costs_no_other_paper(lab):
    lab.profile()
    good = lab.announce(1, title="Conformal <b> ../a\\b 预测 😀 " + "prediction " * 60)
    good += lab.announce(2)
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(good)


def test_vote_links_are_made_when_the_message_is_sent(lab):
    lab.profile()
    lab.announce(1)
    lab.mail.refusal = "451 Try later"
    lab.run()
    lab.mail.refusal = ""
    lab.restart(public_url="https://papers.example.org")
    (mail,) = lab.run(minutes=5)
    assert "https://papers.example.org/" in mail.html


def mail_to(address, mail):
    return [ids_in(one.text) for one in mail if one.recipients == [address]]


def test_a_refused_recipient_is_named_and_costs_the_others_no_repeat_or_delay(lab):
    lab.profile(channels={"mail": lab.mail.url_for("b@example.org,a@example.org")})
    lab.mail.unknown = {"b@example.org"}
    first = lab.announce(2)
    lab.run()
    assert "to b@example.org failed: the recipient was refused (550" in lab.report.warnings[0]
    for _ in range(7):
        lab.restart()
        assert lab.run(hours=2.8) == []
    lab.clock.advance(hours=2.8)
    second = lab.announce(2)
    assert lab.run() == []
    lab.run(minutes=37)  # the next digest is due, and the next retry is not
    assert mail_to("a@example.org", lab.mail.messages) == [ids_of(first), ids_of(second)]
    lab.mail.unknown = set()
    (late,) = lab.run(hours=2)
    assert mail_to("b@example.org", [late]) == [ids_of(first + second)]
    assert lab.run(hours=2) == []
    assert not lab.report.failed


def test_taking_a_refused_recipient_out_of_the_url_ends_the_wait(lab):
    lab.profile(channels={"mail": lab.mail.url_for("a@example.org,b@example.org")})
    lab.mail.unknown = {"b@example.org"}
    lab.announce(2)
    assert len(lab.run()) == 1
    lab.profile(channels={"mail": lab.mail.url_for("a@example.org")})
    assert lab.run(minutes=5) == []
    assert not lab.report.failed
    with lab.workspace.store.read() as db:
        assert outbox.waiting(db) == {}


def test_a_slack_channel_that_is_gone_does_not_repeat_the_digest_in_another(lab):
    lab.profile(channels={"slack": f"{SLACK_BOT_URL}/#gone"})
    lab.chat.refused = ["#gone"]
    lab.announce(2)
    lab.run()
    assert "to #gone failed" in lab.report.warnings[0]
    lab.run(hours=1)
    assert [post.json["channel"] for post in lab.chat.posts] == ["#papers"] * 3
