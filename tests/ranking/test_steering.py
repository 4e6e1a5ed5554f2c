"""What a reader may expect of a vote and of a weight, on libraries drawn from the sample."""

import random
from collections import Counter
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from recommender.interest import OLD, OTHER, like_key
from recommender.ranking.interests import halves_of, regroup
from recommender.ranking.model import score
from recommender.vote import Origin

TOPICS = [range(start, start + 10) for start in range(0, 60, 10)]
OLD_ENTRY = {"added": date(2019, 5, 1)}
VOTE = {"origin": Origin.DIRECT, "added": date(2026, 5, 1)}
seeds = pytest.mark.parametrize("seed", range(8))


def drawn(seed, *sizes):
    """For each size, so many papers of a topic of its own, and that topic's other papers."""
    chance = random.Random(seed)
    shuffled = [chance.sample(topic, 10) for topic in chance.sample(TOPICS, len(sizes))]
    return [(papers[:size], papers[size:]) for papers, size in zip(shuffled, sizes, strict=True)]


def voted(shelf, library, likes=(), dislikes=(), former=()):
    """The interests, and the scores of the whole sample."""
    each = [OLD_ENTRY] * len(library) + [VOTE] * (len(likes) + len(dislikes))
    training = shelf.training([*library, *likes], dislikes, each=each)
    interests = regroup(training, training, {}, former)
    return interests, score(training.grouped(interests), shelf.all)


@seeds
@pytest.mark.parametrize("size", [2, 6])
def test_likes_lower_no_other_subject(shelf, seed, size):
    (library, unread), (likes, related) = drawn(seed, size, 5)
    interests, before = voted(shelf, library)
    _, after = voted(shelf, library, likes, former=interests)
    assert (before.strength - after.strength)[unread].max() < 5
    assert (after.strength - before.strength)[related].mean() > 10


@seeds
def test_dislikes_lower_their_kind_more_than_its_neighbours(shelf, seed):
    ((paper,), topic), (other, unread) = drawn(seed, 1, 3)
    topic.sort(key=lambda row: -shelf.all.similarity(shelf.all)[paper, row])
    kind, neighbours, liked = topic[:3], topic[3:6], topic[6:]
    before, after = (voted(shelf, liked + other, dislikes=some)[1] for some in ((), kind))
    fall = before.strength - after.strength
    assert fall[paper] >= min(5, before.strength[paper] / 2)
    assert (
        after.raw[paper] / before.raw[paper]
        < after.raw[neighbours].sum() / before.raw[neighbours].sum()
    )
    assert np.median(fall[unread]) < 5
    assert fall.min() > -0.01


def weighted(scores, interests, *weights):
    interests = [replace(one, weight=w) for one, w in zip(interests, weights, strict=True)]
    return replace(scores, training=scores.training.grouped(interests))


@pytest.fixture(scope="module", params=range(4))
def two_interests(request, embedded):
    """The scores of the rest of the sample, by two interests of three likes each."""
    (one, _), (other, _) = drawn(request.param, 3, 3)
    each = [{"interest": name} for name in "aaabbb"]
    training = embedded.training(one + other, each=each)
    interests = sorted(regroup(training, training, {"a": 1, "b": 1}), key=lambda one: one.name)
    pool = embedded.documents([row for row in range(60) if row not in one + other])
    return score(training.grouped(interests), pool), interests


def test_a_weight_shares_out_places_and_changes_no_score(two_interests):
    scores, interests = two_interests
    places = []
    for weight in (OLD, 0.5, 1, 2, 10):
        steered = weighted(scores, interests, weight, 1)
        assert np.array_equal(steered.strength, scores.strength)
        shown = steered.order(10, ~steered.weak)
        assert 1 in steered.interests[shown]
        places.append(Counter(steered.interests[shown[:6]].tolist())[0])
    assert places == sorted(places)
    assert places[0] < places[-1]


def test_a_silenced_interest_has_no_place_and_is_no_reason(two_interests):
    scores, interests = two_interests
    silenced = weighted(scores, interests, 0, 1)
    assert set(silenced.interests[silenced.order(60, ~silenced.weak)].tolist()) == {1}
    assert not silenced.by_example[:3].any()


@seeds
def test_every_interest_with_a_good_paper_is_in_the_first_ten(shelf, seed):
    (large, _), (small, _) = drawn(seed, 5, 3)
    training = shelf.training(large + small, each=[{"interest": name} for name in "aaaaabbb"])
    interests = regroup(training, training, {"a": 1, "b": 1})
    scores = score(training.grouped(interests), shelf.all)
    good = ~scores.weak
    assert set(scores.interests[scores.order(10, good)]) == set(scores.interests[good])


@seeds
def test_taking_votes_back_restores_interests_and_scores(shelf, seed):
    chance = random.Random(seed)
    papers = chance.sample(range(60), 40)
    size = chance.choice([4, 12, 28])
    library, votes = papers[:size], papers[size : size + 12]
    interests, before = voted(shelf, library)
    now = interests
    for count in (1, 4, 12, 5, 0):
        now, after = voted(shelf, library, votes[:count], former=now)
    assert [set(one.likes) for one in now] == [set(one.likes) for one in interests]
    assert after.order(20) == before.order(20)
    assert np.array_equal(after.strength, before.strength)


@pytest.mark.parametrize("likes", [[], [11, 12, 13]])
def test_an_edited_sentence_keeps_its_name_and_weight(embedded, likes):
    training = embedded.training(likes, about=["conformal prediction"])
    [one] = regroup(training, training, {})
    edited = embedded.training(likes, about=["conformal prediction sets with coverage guarantees"])
    [kept] = regroup(edited, edited, {}, [replace(one, renamed="Sets", weight=0)])
    assert (kept.label, kept.weight, len(kept.likes)) == ("Sets", 0, len(likes) + 1)


def test_a_split_parts_two_subjects_for_good(embedded):
    training = embedded.training([*range(40, 44), *range(50, 54)])
    keys = list(map(like_key, training.votes))
    whole = replace(regroup(training, training, {})[0], likes=tuple(keys), loose=(), weight=2)
    parts = regroup(training, training, {}, halves_of(training, training, whole))
    assert {frozenset(one.likes) for one in parts} == {frozenset(keys[:4]), frozenset(keys[4:])}
    assert [one.weight for one in parts] == [2, 2]
    assert any("quantum" in one.label for one in parts)


@seeds
def test_a_name_is_true_of_most_of_its_papers(embedded, seed):
    training = embedded.training(random.Random(seed).sample(range(60), 35))
    text_of = {like_key(vote): vote.stored.paper.text.lower() for vote in training.votes}
    for one in regroup(training, training, {}):
        phrases = [part.lower().replace("-", " ").split() for part in one.name.split(", ")]
        true = [
            any(all(word[:-2] in text_of[key] for word in words) for words in phrases)
            for key in one.likes
        ]
        assert one.name == OTHER or 2 * sum(true) > len(true)
