"""Every run is on a new machine, which has only the profiles and the state folder."""

import itertools
import json

import pytest

from recommender.errors import StoreError
from recommender.reader.feedback import PaperList, papers_on
from recommender.search.search import search
from recommender.voting import votes
from tests.support.lab import ids_in, ids_of


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def new_machine(lab, state, tmp_path):
    numbers = itertools.count()

    def start(closing=True, **settings):
        if not closing:
            lab.workspace = None  # as after a kill
        lab.restart(state=state, data_dir=tmp_path / f"machine{next(numbers)}", **settings)

    lab.profile(digest={"days": "mon-sun", "papers": 3})
    start()
    return start


pytestmark = pytest.mark.sqlite


def test_nothing_is_sent_twice_and_nothing_is_missed(lab, new_machine):
    announced, sent = set(), []
    for _ in range(4):
        announced |= ids_of(lab.announce(2))
        lab.announce(3, "protein")
        sent += [name for mail in lab.run() for name in ids_in(mail.text)]
        new_machine()
        assert lab.run(hours=1) == []
        new_machine()
        lab.clock.advance(hours=23)
    assert sorted(sent) == sorted(announced)


def test_a_run_that_is_killed_after_sending_is_not_repeated(lab, new_machine):
    class Killed(BaseException):
        pass

    def die_once_sent():
        if lab.mail.messages:
            raise Killed

    new_machine(beat=die_once_sent)
    lab.announce(2)
    with pytest.raises(Killed):
        lab.run()
    new_machine(closing=False)
    assert lab.run(hours=1) == []
    assert len(lab.mail.messages) == 1


def test_a_message_that_could_not_go_waits_for_the_next_machine(lab, new_machine):
    papers = lab.announce(2)
    lab.mail.refusal = "451 Try later"
    lab.run()
    lab.mail.refusal = ""
    new_machine(closing=False)
    (mail,) = lab.run(hours=2)
    assert ids_in(mail.text) == ids_of(papers)


def test_papers_that_wait_for_a_weekly_digest_outlast_their_listing(lab, new_machine):
    lab.profile(digest={"days": "wed"})
    lab.announce(1)
    lab.run()
    early, _ = lab.next_day()
    lab.clock.advance(days=5)
    new_machine()
    lab.run()
    new_machine(offline=True)
    (mail,) = lab.run(days=1)
    assert ids_in(mail.text) == ids_of(early)


def test_a_vote_from_a_clone_reaches_a_machine_that_kept_its_copy(lab, new_machine, state):
    (paper,) = lab.announce(1)
    lab.run()
    runner = lab.workspace.settings.data_dir
    new_machine()
    votes.act_on(lab.workspace, lab.reader(), votes.Action.SAVE, [paper.id])
    lab.restart(state=state, data_dir=runner)
    (saved,) = papers_on(lab.workspace, lab.reader(), PaperList.SAVED)
    assert saved.paper.id == paper.id
    assert search(lab.workspace, lab.reader(), paper.title).picks[0][0] == saved.key


def test_the_state_keeps_neither_old_papers_nor_secrets(lab, new_machine, state):
    lab.profile(digest={"days": "mon-sun"}, mute={"keywords": ["protein"]})
    (old,) = lab.announce(1, "protein")
    (sent,) = lab.announce(1)
    lab.run()
    for _ in range(10):
        lab.next_day(1)
    new_machine()
    text = "".join(file.read_text() for file in state.iterdir())
    assert json.dumps(sent.abstract) in text
    assert json.dumps(old.abstract) not in text
    assert "mailto" not in text


def test_a_state_that_was_pulled_meanwhile_is_not_overwritten(lab, new_machine, state):
    lab.run()
    pulled = (state / "store.jsonl").read_text() + "\n"
    (state / "store.jsonl").write_text(pulled)
    with pytest.raises(StoreError, match="was changed while"):
        lab.workspace.close()
    assert (state / "store.jsonl").read_text() == pulled
    lab.workspace = lab.open_workspace()


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text.replace("\n", "\n<<<<<<< HEAD\n", 1), r"store\.jsonl:2: .*damaged"),
        (lambda text: "", "damaged"),
        (lambda text: text[: text.index('{"table":"sent"')], "damaged"),
        (lambda text: '{"format":"9999"}\n', "newer format"),
    ],
)
def test_a_damaged_state_is_refused_and_not_taken_for_a_new_one(
    lab, new_machine, state, damage, said
):
    lab.run()
    new_machine()
    (state / "store.jsonl").write_text(damage((state / "store.jsonl").read_text()))
    with pytest.raises(StoreError, match=said):
        new_machine()
