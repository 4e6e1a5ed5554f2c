import pytest

from recommender import sample
from recommender.formats import read_file
from recommender.recommend.pipeline import recommend
from recommender.settings import load_settings
from recommender.workspace import Workspace
from tests.support import shelf


@pytest.fixture
def scores(tmp_path):
    """By title, from the store of that name, for a reader of conformal prediction."""

    def of(store, papers):
        liked = shelf.inline(*read_file(sample.PAPERS).papers[10:12])
        with Workspace(load_settings(model="none", data_dir=tmp_path / store)) as workspace:
            me = shelf.reader_of(workspace, tmp_path / "me.yaml", liked=liked)
            given = [shelf.write_papers(tmp_path / f"{len(papers)}.jsonl", papers)]
            results = recommend(workspace, me, given=given, top=1000)
        return {pick.paper.title: pick.score for pick in results.papers}

    return of


def test_on_a_first_day_a_score_does_not_depend_on_the_other_candidates(scores):
    papers = read_file(sample.PAPERS).papers[12:]
    among_its_own, among_all = scores("one", papers[:8]), scores("other", papers)
    assert len(among_its_own) == 8
    assert max(among_its_own.values()) > 50
    assert among_its_own.items() <= among_all.items()


@pytest.mark.sqlite  # it needs two stores
def test_part_of_a_large_file_is_scored_as_the_whole_was(scores):
    papers = read_file(sample.PAPERS).papers[12:]
    whole = scores("one", papers + shelf.papers(160))
    assert scores("one", papers[:8]).items() <= whole.items()
    assert not scores("other", papers[:8]).items() <= whole.items()
