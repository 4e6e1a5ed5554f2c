"""What a digest tells whom, and the days on which none goes."""

import pytest

from daemon.compose.first_digest import next_digest_at
from recommender.reader.readers import change_settings
from recommender.store import papers
from recommender.voting import teach, votes
from tests.support.lab import LIKES, ids_in, ids_of

SENTENCE = "conformal prediction sets with a coverage guarantee"


@pytest.fixture
def member(lab, monkeypatch):
    monkeypatch.setenv("RECOMMEND_SMTP_URL", lab.mail.url)
    monkeypatch.setenv("RECOMMEND_OPERATOR_URL", lab.chat.json_url)
    return lambda **keys: lab.profile(email="me@example.org", channels=None, **keys)


def rate(lab, action, announced):
    reader = lab.reader()
    with lab.workspace.store.read() as db:
        found = [papers.by_identifier(db, reader.id, one.identifiers[0])[0] for one in announced]
    lab.clock.advance(minutes=1)
    votes.act(lab.workspace, reader, action, found)


def test_a_new_member_is_mailed_when_the_round_of_teach_ends(lab, member):
    member(liked=None, alerts=5)
    announced = lab.announce(14)
    assert lab.run() == []
    teach.begin(lab.workspace, lab.reader(), SENTENCE, "")
    assert lab.run(minutes=1) == []
    assert f"{next_digest_at(lab.workspace, lab.reader()):%a %H:%M}" == "Wed 09:20"
    rate(lab, votes.Action.LIKE, announced[:7])
    assert lab.run(minutes=19) == []
    rate(lab, votes.Action.DISLIKE, announced[7:10])
    (mail,) = lab.run(minutes=1)
    assert ids_in(mail.text) and ids_in(mail.text) <= ids_of(announced[10:])
    assert f"{next_digest_at(lab.workspace, lab.reader()):%a %H:%M}" == "Thu 08:00"


def test_a_round_that_is_left_unfinished_ends_by_itself(lab, member):
    member(liked=None)
    lab.announce(3)
    teach.begin(lab.workspace, lab.reader(), SENTENCE, "")
    assert lab.run(minutes=19) == []
    assert len(lab.run(minutes=1)) == 1


def test_a_change_of_days_sends_nothing_on_a_day_that_is_not_ticked(lab):
    lab.profile(digest={"days": "wed"})
    lab.announce(2)
    assert len(lab.run()) == 1
    waiting = lab.next_day()[0] + lab.next_day()[0]
    change_settings(lab.workspace, lab.reader(), {"digest.days": ["thu", "sat"]})
    assert f"{next_digest_at(lab.workspace, lab.reader()):%a}" == "Sat"
    assert lab.run(minutes=1) == lab.run(minutes=1) == []
    (mail,) = lab.run(days=1)
    assert ids_in(mail.text) == ids_of(waiting)


def test_a_resume_sends_nothing_on_a_day_that_is_not_ticked(lab):
    lab.profile(digest={"days": "mon-fri"})
    lab.announce(2)
    lab.run()
    change_settings(lab.workspace, lab.reader(), {"paused": True})
    waiting = [paper for _ in range(3) for paper in lab.next_day()[0]]
    change_settings(lab.workspace, lab.reader(), {"paused": False})
    assert lab.run(minutes=1) == lab.run(days=1) == []
    (mail,) = lab.run(days=1)
    assert ids_in(mail.text) == ids_of(waiting) and "catches up" in mail.text


def test_what_a_member_cannot_mend_goes_to_the_operator(lab, member, monkeypatch):
    library = lab.drop("library.jsonl", lab.papers(2))
    member(liked=[{"file": str(library)}], sources=[{"arxiv": "cs.LG"}, {"file": "../gone.bib"}])
    lab.announce(2)
    lab.run()
    monkeypatch.setenv("RECOMMEND_OPERATOR_URL", lab.mail.url_for("operator@example.org"))
    library.unlink()
    lab.next_day()
    lab.run(hours=3)
    theirs, operators = (
        [one.text for one in lab.mail.messages if one.recipients == [f"{name}@example.org"]]
        for name in ("me", "operator")
    )
    for words in (str(lab.folder), ".yaml", "library.jsonl", "gone.bib"):
        assert words not in "".join(theirs)
    assert len(theirs) == 2 and ids_in(theirs[1])
    assert "library.jsonl" in "".join(operators) and "gone.bib" in "".join(operators)


def test_a_failed_lookup_does_not_head_a_digest(lab):
    lab.profile(liked=[*LIKES, "arxiv:2001.99999"])
    lab.announce(2)
    (mail,) = lab.run()
    assert "2001.99999" in " ".join(lab.report.warnings)
    assert "2001.99999" not in mail.text and ids_in(mail.text)


@pytest.mark.parametrize("is_mail", [False, True])
def test_warnings_on_a_members_likes_reach_the_operator_only_by_mail(
    lab, member, monkeypatch, is_mail
):
    if is_mail:
        monkeypatch.setenv("RECOMMEND_OPERATOR_URL", lab.mail.url_for("operator@example.org"))
    member(liked=[*LIKES, "arxiv:2001.99999"])
    lab.announce(2)
    lab.run()
    told = "".join(mail.text for mail in lab.run(hours=3)) + "".join(lab.chat.texts)
    assert "the likes or files of me" in told
    assert ("2001.99999" in told) == is_mail
