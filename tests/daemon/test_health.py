from datetime import timedelta

from daemon.health import health
from tests.support.lab import ids_in, ids_of


def started(lab, **keys):
    lab.profile(**keys)
    lab.announce(1)
    assert lab.run()


def words(mail):
    return " ".join(mail.text.split())


def test_a_quiet_weekend_sends_nothing_and_is_explained_in_status_and_the_next_digest(lab):
    started(lab)
    assert lab.run(days=1) + lab.run(days=1) == []
    assert not lab.report.failed
    found = lab.health()
    assert (found.healthy, found.readers[0].state) == (True, "nothing announced")
    _, (mail,) = lab.next_day()
    assert "from Thursday 11 June until Saturday 13 June: nothing new was announced" in words(mail)
    assert lab.health().readers[0].state == "ok"
    _, (mail,) = lab.next_day()
    assert "announced" not in mail.text


def test_a_poor_day_says_how_many_were_scored(lab):
    started(lab)
    assert lab.next_day(12, "robot")[1] + lab.next_day(13, "protein")[1] == []
    reader = lab.health().readers[0]
    assert reader.state == "nothing good enough"
    _, (mail,) = lab.next_day()
    for text in (reader.summary, words(mail)):
        assert "25 papers were scored and none was good enough" in text


def test_a_new_reader_hears_at_once_that_nothing_was_good_enough(lab):
    lab.profile()
    lab.announce(20, "robot")
    (mail,) = lab.run()
    assert "20 papers were scored" in words(mail)
    assert lab.next_day(20, "robot")[1] == []


def test_a_failing_source_is_no_quiet_day_and_the_reader_is_told_soon(lab):
    started(lab)
    lab.arxiv.fail("406")
    missed, mails = lab.next_day()
    assert (mails, lab.report.failed) == ([], True)
    found = lab.health()
    assert (found.healthy, found.readers[0].state) == (False, "source failing")
    (notice,) = lab.run(days=1)
    assert "arXiv cs.LG has failed since Thursday 11 June" in words(notice)
    lab.arxiv.heal()
    (mail,) = lab.run(days=1)
    assert ids_in(mail.text) == ids_of(missed)
    assert "arXiv cs.LG could not be read" in words(mail)


def test_a_source_that_is_down_when_the_machine_wakes_only_delays_a_weekly_digest(lab):
    started(lab, digest={"days": "wed"})
    lab.clock.advance(days=9)
    good = lab.announce(2)
    lab.arxiv.fail("outage")
    assert lab.run() == []
    lab.arxiv.heal()
    (mail,) = lab.run(minutes=10)
    assert ids_in(mail.text) == ids_of(good)


def test_long_silence_is_explained_ever_less_often_and_names_the_silent_source(lab, caplog):
    started(lab)
    notices = {day: mails[0] for day in range(1, 31) if (mails := lab.run(days=1))}
    assert list(notices) == [7, 19]
    assert "has listed no paper since Wednesday 10 June" in words(notices[19])
    assert caplog.text.count("Broken: the source arXiv cs.LG") == 1


def test_status_notices_a_daemon_that_stopped(lab):
    lab.profile()
    assert "has not run yet" in lab.health().problems[0]
    lab.run()
    lab.run(minutes=1)
    assert lab.health().healthy
    lab.clock.advance(hours=2)
    assert "has not run since Wednesday 10 June, 09:01 UTC" in lab.health().problems[0]


def test_a_nightly_cron_job_is_not_taken_for_a_stopped_daemon(lab):
    lab.profile()
    lab.run()
    lab.run(days=1)
    lab.clock.now += timedelta(hours=23)
    assert lab.health().healthy
    lab.clock.now += timedelta(days=2)
    assert not lab.health().healthy


def test_the_operator_hears_once_of_what_stays_broken_and_again_when_it_recovers(lab, monkeypatch):
    monkeypatch.setenv("RECOMMEND_OPERATOR_URL", lab.chat.slack_url)
    lab.profile()
    lab.announce(1)
    lab.mail.refusal = "451 Try later"
    lab.run()
    lab.arxiv.fail("outage")
    (lab.profiles / "other.yaml").write_text("liked: [")
    lab.run(hours=1)
    assert lab.chat.posts == []
    for _ in range(3):
        lab.restart()
        lab.run(hours=3)
    (broken,) = lab.chat.texts
    lab.mail.refusal = ""
    lab.arxiv.heal()
    (lab.profiles / "other.yaml").unlink()
    lab.run(hours=3)
    lab.run(hours=3)
    _, recovered = lab.chat.texts
    assert (broken.count("Broken"), recovered.count("Recovered")) == (3, 3)
    for name in ("the source arXiv cs.LG", "the channel mail of me", "other.yaml"):
        assert name in broken.replace("\u200b", "")


def test_an_operator_channel_that_is_down_gets_its_report_later(lab, monkeypatch):
    monkeypatch.setenv("RECOMMEND_OPERATOR_URL", lab.chat.slack_url)
    lab.profile()
    lab.arxiv.fail("outage")
    lab.chat.status = 500
    lab.run()
    lab.run(hours=3)
    assert any("operator cannot be told" in problem for problem in lab.health().problems)
    lab.chat.status = 200
    lab.run(hours=1)
    assert len(lab.chat.posts) == 1


def test_a_missing_file_is_not_a_quiet_day(lab):
    lab.profile(sources=[{"file": "gone.jsonl"}])
    assert "gone.jsonl could not be read" in " ".join(lab.cycle.run(send_now=True).lines)


def test_a_member_who_has_no_likes_yet_is_no_fault(lab, monkeypatch):
    monkeypatch.setenv("RECOMMEND_SMTP_URL", lab.mail.url)
    lab.profile(liked=None, channels=None, email="new@example.org")
    assert not lab.cycle.run().wrong_profiles
    found = health(lab.workspace, lab.profile_set)
    assert (found.healthy, found.readers[0].state) == (True, "no likes")
