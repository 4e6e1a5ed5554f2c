from dataclasses import replace

import pytest

from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.interests import interests
from recommender.ranking.model import score
from recommender.ranking.taste import Example, Taste


def test_what_a_reason_names_is_a_positive_term_of_the_raw_score(shelf):
    taste = shelf.taste([11, 12, 30, 31, 40])
    scores = score(taste, shelf.all)
    assert scores.terms.shares.sum(axis=0) == pytest.approx(scores.raw)
    for row in scores.order(10, ~scores.copies):
        reason, by_like = scores.explain(row), scores.terms.shares[:, row]
        by_word = scores.word_shares(row)
        assert reason.examples[0] == by_like.argmax()
        assert (by_like[reason.examples] > 0).all()
        assert reason.words
        assert all(by_word[terms.key(word)] > 0 for word in reason.words)
        assert all(word in shelf.papers[row].text for word in reason.words)
        assert reason.sentence and reason.sentence in shelf.papers[row].abstract


def test_striking_a_named_word_lowers_the_score(shelf):
    taste, paper = shelf.taste([11, 12]), shelf.papers[13]
    scores = score(taste, shelf.documents([paper]))
    for named in scores.explain(0).words[:3]:
        left = [word for word in terms.words(paper.text) if terms.key(word) != terms.key(named)]
        struck = shelf.documents([" ".join(left)])
        if shelf.encoder:  # The embedding is held still, so that only the word is at stake.
            struck = struck.with_vectors(scores.candidates.vectors, struck.model)
        assert score(taste, struck).raw[0] < scores.raw[0]


def test_a_dislike_is_never_given_as_a_reason(shelf):
    taste = Taste(shelf.documents([41, 40]), [Example(liked=False), Example(liked=True)])
    assert score(taste, shelf.all).explain(42).examples == [1]


def test_the_sentence_is_the_one_about_the_readers_interest(shelf):
    wanted = "We calibrate conformal prediction intervals."
    pool = shelf.documents([f"Floods damage crops. {wanted} Farmers welcome it."])
    assert score(shelf.taste([11]), pool).explain(0).sentence == wanted


def test_interests_are_found_among_the_likes_and_labelled_in_their_words(shelf):
    taste = shelf.taste([11, 12, 13, 16, 40, 41, 48])
    found = interests(taste)
    assert [sorted(interest.examples) for interest in found] == [[0, 1, 2, 3], [4, 5, 6]]
    assert "conformal" in found[0].label.lower()
    assert "graph" in found[1].label.lower()
    assert score(taste, shelf.all).interest(42) == found[1].label


def test_named_interests_stay_as_named_however_alike_or_unlike_their_papers(shelf):
    names = ["sets", "odds and ends", "odds and ends", ""]
    taste = Taste(shelf.documents([11, 12, 51, 30]), [Example(True, name) for name in names])
    found = {interest.label: sorted(interest.examples) for interest in interests(taste)}
    assert (found["sets"], found["odds and ends"], len(found)) == ([0], [1, 2], 3)


def test_a_reworded_copy_is_caught_without_its_title_and_a_neighbour_is_not(shelf):
    reworded = shelf.papers[31].abstract.replace(" the ", " this ") + " Code is available."
    assert score(shelf.taste([reworded]), shelf.all).copies.nonzero()[0].tolist() == [31]


def test_a_like_that_is_only_a_title_hides_its_paper_and_no_similar_title(shelf):
    like = Paper(title="GRAPH ATTENTION NETWORKS.")
    pool = shelf.documents([41, Paper(title="Heterogeneous Graph Attention Networks")])
    assert score(shelf.taste([like]), pool).copies.tolist() == [True, False]


def test_a_shared_title_or_an_about_sentence_hides_nothing(shelf):
    one, other = (replace(shelf.papers[n], title="Letter to the editor") for n in (1, 55))
    taste = shelf.taste([one], about=["graph attention networks"])
    assert not score(taste, shelf.documents([other, 41])).copies.any()
