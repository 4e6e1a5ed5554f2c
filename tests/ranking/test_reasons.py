import pytest

from recommender.ranking import terms
from recommender.ranking.interests import interests
from recommender.ranking.model import score
from recommender.ranking.reasons import explain


def test_what_a_reason_names_is_a_positive_term_of_the_raw_score(shelf):
    training = shelf.training([11, 12, 30, 31, 40])
    scores = score(training, shelf.all)
    assert scores.by_example.sum(axis=0) == pytest.approx(scores.raw)
    for row in scores.order(10, ~scores.copies):
        reason, by_like = explain(scores, row), scores.by_example[:, row]
        by_word = scores.by_term(row)
        assert reason.examples[0] == by_like.argmax()
        assert (by_like[reason.examples] > 0).all()
        assert reason.words
        assert all(by_word[terms.key(word)] > 0 for word in reason.words)
        assert all(word in shelf.papers[row].text for word in reason.words)
        assert reason.sentence and reason.sentence in shelf.papers[row].abstract


def test_striking_a_named_word_lowers_the_score(shelf):
    training, paper = shelf.training([11, 12]), shelf.papers[13]
    scores = score(training, shelf.documents([paper]))
    for named in explain(scores, 0).words[:3]:
        left = [word for word in terms.words(paper.text) if terms.key(word) != terms.key(named)]
        struck = shelf.documents([" ".join(left)])
        if shelf.encoder:  # The embedding is held still, so that only the word is at stake.
            struck = struck.with_vectors(scores.candidates.vectors, struck.model)
        assert score(training, struck).raw[0] < scores.raw[0]


def test_a_dislike_is_never_given_as_a_reason(shelf):
    training = shelf.training([40], [41]).take([1, 0])
    assert explain(score(training, shelf.all), 42).examples == [1]


def test_the_sentence_is_the_one_about_the_readers_interest(shelf):
    wanted = "We calibrate conformal prediction intervals."
    pool = shelf.documents([f"Floods damage crops. {wanted} Farmers welcome it."])
    assert explain(score(shelf.training([11]), pool), 0).sentence == wanted


def test_interests_are_found_among_the_likes_and_labelled_in_their_words(shelf):
    training = shelf.training([11, 12, 13, 16, 40, 41, 48])
    found = interests(training)
    assert [sorted(interest.examples) for interest in found] == [[0, 1, 2, 3], [4, 5, 6]]
    assert "conformal" in found[0].label.lower()
    assert "graph" in found[1].label.lower()
    assert score(training, shelf.all).by_example[:, 42].argmax() in found[1].examples


def test_named_interests_stay_as_named_however_alike_or_unlike_their_papers(shelf):
    names = ["sets", "odds and ends", "odds and ends", ""]
    training = shelf.training([11, 12, 51, 30], each=[{"interest": name} for name in names])
    found = {interest.label: sorted(interest.examples) for interest in interests(training)}
    assert (found["sets"], found["odds and ends"], len(found)) == ([0], [1, 2], 3)
