from dataclasses import replace

import pytest

from recommender.errors import UsageError
from recommender.recommend.evaluate import OURS, evaluate
from tests.support.shelf import inline, paper, write_papers

LIKES = [paper("conformal", number) for number in range(20, 26)]


@pytest.fixture
def others(tmp_path):
    some = [paper(topic, number) for topic in ("robot", "protein") for number in range(30)]
    return [write_papers(tmp_path / "others.jsonl", some)]


def test_hidden_likes_of_one_topic_come_back(online, me, others):
    report = evaluate(online, me(liked=inline(*LIKES)), others)
    assert (report.hidden, report.found[OURS], report.found["TF-IDF alone"]) == (6, 6, 6)
    assert report.by_chance == 1
    assert "6 of 6 (100%) with this ranker" in "\n".join(report.in_words())


def test_a_like_that_resembles_no_other_does_not_come_back(online, me, others):
    odd = {"title": "Medieval tapestry dyes", "abstract": "Woad and madder in Flemish wool."}
    report = evaluate(
        online, me(liked=[*inline(*(paper("robot", n) for n in (40, 41, 42))), odd]), others
    )
    assert report.found[OURS] < report.hidden


def test_duplicates_are_removed_and_reported(online, me, others):
    reworded = replace(LIKES[0], abstract=LIKES[0].abstract.replace("A study", "An account"))
    report = evaluate(online, me(liked=inline(*LIKES, LIKES[1], reworded)), others)
    assert (report.merged, report.duplicates, report.hidden) == (1, [LIKES[0].title] * 2, 5)


def test_too_few_likes_are_told(online, me, others):
    with pytest.raises(UsageError, match="needs 3"):
        evaluate(online, me(liked=inline(LIKES[0])), others)
