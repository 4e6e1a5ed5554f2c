from datetime import UTC, date, datetime

import pytest

from recommender.paper import Paper
from recommender.vote import Origin

TODAY = {"added": date(2026, 6, 1), "stated_at": datetime(2026, 6, 1, tzinfo=UTC)}


@pytest.fixture
def recency(shelf):
    def of(years, each=()):
        papers = [Paper(title="Graphs", year=year) for year in years]
        return shelf.training(papers, each=each).recency.tolist()

    return of


def test_a_library_imported_at_once_goes_by_the_years_of_publication(recency):
    found = recency([2012] * 10 + [2024] * 10, [TODAY] * 20)
    assert found[10:] == [1] * 10
    assert max(found[:10]) <= 0.5


@pytest.mark.parametrize(("count", "origin"), [(3, Origin.PROFILE), (10, Origin.DIRECT)])
def test_old_papers_that_were_added_or_voted_on_today_are_new(recency, count, origin):
    each = [TODAY | {"origin": origin}] * 2 * count
    assert recency([2012] * count + [2024] * count, each) == [1] * 2 * count


def test_a_few_classics_and_undated_likes_do_not_fade(recency):
    assert min(recency([1998, 2017, 2025, None])) > 0.7


def test_an_old_named_interest_does_not_fade_beside_a_new_one(recency):
    each = [{"interest": "old"}] * 10 + [{}] * 10
    assert recency([2005] * 10 + [2025] * 10, each) == [1] * 20


def test_a_mistyped_year_does_not_age_the_other_likes(recency):
    each = [{"stated_at": TODAY["stated_at"]}] * 31
    assert min(recency([2924] + [2025] * 15 + [2026] * 15, each)) > 0.75
