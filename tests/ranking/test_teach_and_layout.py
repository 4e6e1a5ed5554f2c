import numpy as np
import pytest

from recommender.ranking import baselines
from recommender.ranking.layout import layout
from recommender.ranking.teach import questions


def test_a_reader_without_likes_is_asked_about_many_topics(shelf):
    asked = questions(shelf.training(), shelf.all, 8)
    assert len({row // 10 for row in asked}) >= 5


def test_questions_leave_a_rejected_topic_and_keep_to_what_is_allowed(shelf):
    asked = questions(shelf.training(disliked=[41]), shelf.all, 100, np.arange(60) != 41)
    assert asked[0] not in shelf.graphs
    assert sorted(asked) == [row for row in range(60) if row != 41]


def test_a_new_paper_is_drawn_nearest_to_its_interest(shelf):
    training, new = shelf.training([11, 12, 13, 40, 41, 48]), shelf.documents([16, 42])
    names = [""] * len(training)
    examples, papers = layout(training, names, new)
    apart = np.linalg.norm(papers[:, None] - examples, axis=2)
    assert (apart.argmin(axis=1) // 3).tolist() == [0, 1]
    assert np.array_equal(papers, layout(training, names, new)[1])


@pytest.mark.parametrize(("likes", "count"), [([], 0), ([], 3), ([1], 0), ([1], 5), ([1] * 250, 2)])
def test_every_point_has_a_place_of_its_own_in_the_unit_square(shelf, likes, count):
    points = np.vstack(
        layout(shelf.training(likes), [""] * len(likes), shelf.all.take(range(count)))
    )
    assert len(np.unique(points, axis=0)) == len(likes) + count
    assert ((points >= 0) & (points <= 1)).all()


@pytest.mark.parametrize("baseline", [baselines.embeddings_alone, baselines.tfidf_alone])
def test_the_baselines_follow_the_likes_alone(embedded, baseline):
    scores = baseline(embedded.training([40, 41], [51]), embedded.all.take([50, 42, 3]))
    assert scores.argmax() == 1
