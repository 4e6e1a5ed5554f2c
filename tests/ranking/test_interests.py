import random
from dataclasses import replace

import pytest

from recommender.interest import like_key
from recommender.paper import Paper
from recommender.ranking.interests import regroup
from recommender.ranking.phrases import phrases_of, spelling
from recommender.text import fold


def grouped(training, written=(), former=()):
    """The interests, and each one's examples by its label."""
    found = regroup(training, training, dict(written), former)
    row_of = {like_key(vote): row for row, vote in enumerate(training.votes)}
    return found, {one.label: sorted(row_of[key] for key in one.likes) for one in found}


def written_in(**fields):
    paper = Paper(**fields)
    return {spelling(phrase.written, paper) for phrase in phrases_of(paper).values()}


def test_a_phrase_is_spelt_as_written_and_stops_at_verbs_and_punctuation():
    found = written_in(
        title="Retrieval-Augmented Generation Improves LLMs",
        abstract="We fit a Gaussian process, kernel design and $x y$ chest X-rays in ALS patients.",
    )
    assert {"retrieval-augmented generation", "LLMs", "Gaussian process", "chest X-rays"} < found
    assert "ALS patients" in found
    assert not any("improves" in phrase or "process kernel" in phrase for phrase in found)
    assert "共形预测" in written_in(abstract="共形预测与不确定性量化")


def test_interests_are_named_by_phrases_of_their_papers(shelf):
    training = shelf.training([11, 12, 13, 16, 40, 41, 48])
    (first, second), members = grouped(training)
    assert list(members.values()) == [[0, 1, 2, 3], [4, 5, 6]]
    assert first.label.startswith("conformal ") and "graph " in second.label
    text = fold(" ".join(paper.text for paper in training.documents.papers))
    for one in (first, second):
        assert one.label.count(",") <= 1
        assert all(fold(phrase) in text for phrase in (*one.label.split(", "), *one.words))


def test_a_broad_library_has_few_interests(shelf):
    _, members = grouped(shelf.training(range(51)))
    assert 4 <= len(members) <= 8
    assert sorted(row for rows in members.values() for row in rows) == list(range(51))


def test_names_stay_as_likes_are_added_and_a_new_topic_gets_its_own(embedded):
    likes = [*range(10, 16), *range(40, 46)]
    found, before = grouped(embedded.training(likes))
    for new in (50, 16, 46, 51, 17, 52, 53, 47):
        likes.append(new)
        found, members = grouped(embedded.training(likes), former=found)
        assert all(set(rows) <= set(members[label]) for label, rows in before.items() if rows[1:])
    [added] = [label for label in members.keys() - before.keys() if members[label][1:]]
    assert "quantum" in added and {likes[row] for row in members[added]} == {50, 51, 52, 53}


def test_written_interests_stay_as_written_however_alike_or_unlike_their_papers(shelf):
    names = ["sets", "odds and ends", "odds and ends", "", ""]
    training = shelf.training([11, 12, 51, 40, 41], each=[{"interest": name} for name in names])
    _, members = grouped(training, dict.fromkeys(names[:2], 1))
    assert (members["sets"], members["odds and ends"], len(members)) == ([0], [1, 2], 3)


def test_a_stray_like_never_joins_a_silenced_interest(embedded):
    likes = [11, 12, 13, 40, 41, 48]
    found, _ = grouped(embedded.training(likes))
    for silenced in found:
        former = [replace(one, weight=0) if one is silenced else one for one in found]
        assert len(grouped(embedded.training([*likes, 51]), former=former)[1][silenced.label]) == 3


@pytest.mark.parametrize("text", ["ALS", "the of and", "共形预测与不确定性量化"])
def test_a_short_sentence_names_its_own_interest(shelf, text):
    assert list(grouped(shelf.training(about=[text]))[1]) == [text]


def test_likes_without_vectors_join_the_interests_of_the_others(shelf):
    training = shelf.training([11, 12, 13, 40, 41, 48, 16, 42])
    found = regroup(training, training.take(range(6)), {})
    keys = list(map(like_key, training.votes))
    assert {frozenset(map(keys.index, one.likes)) for one in found} == {
        frozenset({0, 1, 2, 6}),
        frozenset({3, 4, 5, 7}),
    }


@pytest.mark.parametrize("seed", range(12))
def test_whatever_changes_each_like_has_one_interest_and_each_interest_its_own_name(shelf, seed):
    chance, found = random.Random(seed), []
    papers = [*chance.sample(range(60), 24), Paper(title="Editorial"), Paper(title="?")]
    papers.append(Paper(title="Editorial", abstract="On bees."))
    for _ in range(8):
        names = chance.sample(["a", "b", *(one.label for one in found)], chance.randint(0, 2))
        liked = chance.sample(papers, chance.choice([1, 3, 8, 27]))
        about = chance.sample(["Graph neural networks", "Editorial"], chance.randint(0, 1))
        listed = [*names, *[""] * 30][: len(liked) + len(about)]
        training = shelf.training(liked, about=about, each=[{"interest": n} for n in listed])
        found, _ = grouped(training, {name: 1 for name in listed if name}, found)
        keys = [key for one in found for key in one.likes]
        assert sorted(keys) == sorted(set(map(like_key, training.votes)))
        assert len({one.label for one in found}) == len(found) <= 12
        assert all(one.label and one.likes for one in found)
        assert {one.name for one in found if one.written} == set(listed) - {""}
        found[0] = replace(found[0], weight=chance.choice([0, 1, 2]))
