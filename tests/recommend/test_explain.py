from types import SimpleNamespace

import numpy as np
import pytest

from recommender.recommend.explain import why
from recommender.recommend.pipeline import recommend
from recommender.settings import load_settings
from recommender.store import outbox
from recommender.store.tables import MessageRow
from recommender.voting.votes import Action, act, resolve
from recommender.workspace import Workspace
from tests.support.shelf import paper, papers, write_papers


@pytest.fixture
def reader(me):
    return me(
        liked=[paper("conformal", 0).id], mute={"keywords": ["folding"]}, digest={"papers": 3}
    )


def test_the_rank_is_the_one_in_the_list(online, reader):
    for row, pick in enumerate(recommend(online, reader, top=5).papers, 1):
        answer = why(online, reader, str(row))
        assert (answer.rank, answer.recommendation) == (row, pick)
        assert answer.state == ("shown" if row <= 3 else "ranked")


@pytest.mark.parametrize(
    ("named", "state", "words"),
    [
        ("2101.00001", "never_fetched", "never fetched"),
        (paper("conformal", 0).id, "in_library", "already in your library"),
        (paper("protein", 1).id, "muted", "keyword folding"),
        (paper("robot", 1).id, "below_floor", "below the floor"),
    ],
)
def test_a_paper_that_is_not_shown_has_its_reason(online, reader, named, state, words):
    answer = why(online, reader, named)
    assert answer.state == state
    assert words in answer.explanation


def test_a_sent_paper_is_flagged_and_says_when(online, reader, clock):
    best = recommend(online, reader).papers[0]
    [stored] = resolve(online, reader, ["1"]).papers
    with online.store.write() as db:
        row = MessageRow(
            reader=reader.id, key="a", kind="digest", day=clock().date(), created_at=clock()
        )
        outbox.add_message(db, row, [(stored.key, best)])
    assert [pick.sent for pick in recommend(online, reader).papers] == [True, False, False]
    assert "already sent to you on 2026-06-10" in why(online, reader, "1").explanation


def test_votes_and_age_are_reasons_too(online, reader, clock):
    recommend(online, reader)
    act(online, reader, Action.DISLIKE, resolve(online, reader, ["1"]).papers)
    assert "you disliked it" in why(online, reader, "1").explanation
    clock.advance(days=20)
    assert "listed it on 2026-06-09" in why(online, reader, "2").explanation


def test_a_paper_from_a_file_is_ranked_within_that_file(online, me, tmp_path):
    reader = me(about="robot grasping", sources=[])
    recommend(online, reader, given=[write_papers(tmp_path / "list.jsonl", papers())])
    assert "ranks 2 of 24" in why(online, reader, "2").explanation


def test_a_rank_far_down_is_the_one_in_a_long_list(online, me, tmp_path):
    many = [paper(topic, n) for topic in ("conformal", "robot", "protein") for n in range(110)]
    reader = me(about="conformal", sources=[{"file": write_papers(tmp_path / "a.jsonl", many)}])
    listed = recommend(online, reader, top=400).papers
    for row in (150, 250, len(listed)):
        assert why(online, reader, listed[row - 1].paper.id).rank == row


def test_a_paper_off_the_shortlist_is_not_said_to_rank_at_its_end(me, clock, tmp_path):
    many = [paper(topic, n) for topic in ("conformal", "robot", "protein") for n in range(110)]
    reader = me(about="conformal", sources=[{"file": write_papers(tmp_path / "a.jsonl", many)}])
    alike = SimpleNamespace(encode=lambda texts, *_: np.full((len(texts), 4), 0.5, np.float32))
    with Workspace(load_settings(model="alike"), clock=clock, encoder=alike) as workspace:
        by_words = recommend(workspace.with_model("none"), reader, top=400).papers
        answer = why(workspace, reader, by_words[-1].paper.id)
    assert answer.rank is None
    assert f"By its words alone it ranks {len(by_words)} of 330" in answer.explanation
