import pytest

from recommender import Interest, Recommender, RecommenderError, Why
from tests.support.shelf import inline, paper, papers, write_papers, write_profile


@pytest.fixture
def mine(tmp_path):
    interests = {
        topic: {"liked": inline(paper(topic, 600), paper(topic, 601))}
        for topic in ("conformal", "robot")
    }
    sources = [{"file": write_papers(tmp_path / "new.jsonl", papers())}]
    profile = write_profile(tmp_path / "me.yaml", interests=interests, sources=sources)
    with Recommender(profile, model="none", offline=True) as opened:
        yield opened


def test_why_gives_a_papers_place_or_what_keeps_it_out(mine):
    third = mine.recommend().papers[2]
    answer = mine.why(third.paper.id)
    assert isinstance(answer, Why)
    assert (answer.state, answer.rank, answer.recommendation) == ("shown", 3, third)
    mine.dislike(third.paper.id)
    assert mine.why(third.paper.id).state == "voted"


def test_interests_are_listed_and_steered(mine):
    assert {(one.label, len(one.likes)) for one in mine.interests()} == {
        ("conformal", 2),
        ("robot", 2),
    }
    assert {pick.interest for pick in mine.recommend(interest="robot").papers} == {"robot"}
    changed = mine.steer("robot", rename="Hands", weight=0)
    assert isinstance(changed, Interest)
    assert (changed.label, changed.weight) == ("Hands", 0)
    assert {pick.interest for pick in mine.recommend().papers} == {"conformal"}
    with pytest.raises(RecommenderError, match="no interest called"):
        mine.steer("nonsense", weight=2)
