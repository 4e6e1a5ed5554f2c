import numpy as np
import pytest

from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.model import score
from recommender.ranking.reasons import contribution, leading_likes, shared_phrases
from recommender.text import fold


def test_what_a_reason_names_is_a_positive_term_of_the_raw_score(shelf):
    training = shelf.training([11, 12, 30, 31, 40])
    scores, named = score(training, shelf.all), []
    liked = fold(" ".join(paper.text for paper in training.documents.papers))
    assert scores.by_example.sum(axis=0) == pytest.approx(scores.raw)
    for row in scores.order(10, ~scores.copies):
        likes, by_like = leading_likes(scores, row), scores.by_example[:, row]
        assert likes[0] == by_like.argmax()
        assert (by_like[likes] > 0).all()
        phrases = shared_phrases(scores, row)
        assert phrases
        for phrase in phrases:
            keys = np.array(list(map(terms.key, terms.words(phrase))))
            assert scores.by_term(row, shelf.background.columns(keys)).sum() > 0
            assert phrase.lower() in shelf.papers[row].text.lower()
            assert fold(phrase).removesuffix("s") in liked
        named += phrases
    assert {"conformal prediction", "reinforcement learning"} < set(named)


def test_striking_a_named_phrase_lowers_the_score(shelf):
    training, paper = shelf.training([11, 12]), shelf.papers[13]
    scores = score(training, shelf.documents([paper]))
    phrases = shared_phrases(scores, 0)
    assert phrases
    for phrase in phrases:
        named = set(map(terms.key, terms.words(phrase)))
        left = [word for word in terms.words(paper.text) if terms.key(word) not in named]
        struck = shelf.documents([" ".join(left)])
        if shelf.encoder:  # The embedding is held still, so that only the phrase is at stake.
            struck = struck.with_vectors(scores.candidates.vectors, struck.model)
        assert score(training, struck).raw[0] < scores.raw[0]


def test_a_dislike_is_never_given_as_a_reason(shelf):
    training = shelf.training([40], [41]).take([1, 0])
    assert leading_likes(score(training, shelf.all), 42) == [1]


@pytest.mark.parametrize(
    "wanted",
    [
        "To address this, we propose a gauge that warns of a flood two days before it arrives.",
        "This paper derives a bound on the damage that any flood of a given height can do.",
        "Here we show that hedges halve the damage that floods do to the fields behind them.",
        "CONCLUSIONS: Hedges halve the damage that floods do to the fields that lie behind them.",
        "Hedges halve the damage that floods do to the fields that lie behind them, and cheaply.",
    ],
)
def test_the_quoted_sentence_says_what_the_paper_contributes(wanted):
    background = "Floods damage crops all over the world, and floods grow more frequent every year."
    abstract = f"{background} Little is known. {wanted} Our code is available at https://a.example."
    assert contribution(Paper(abstract=abstract)) == wanted


def test_a_sentence_that_gives_only_a_name_is_not_quoted():
    wanted = "Our method builds a scene graph from the splats, and answers questions from it."
    abstract = f"Scenes are hard. Models are slow. We present ourmodel. {wanted} It is quick."
    assert contribution(Paper(abstract=abstract)) == wanted
