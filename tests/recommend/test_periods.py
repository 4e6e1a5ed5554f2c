import json
import threading
from dataclasses import replace
from datetime import date

import pytest

from recommender import sample
from recommender.formats import read_file
from recommender.ranking.documents import Background
from recommender.recommend import periods
from recommender.recommend.pipeline import recommend
from tests.support import shelf

SAMPLE = read_file(sample.PAPERS).papers
DATED = "A pretrained AlexNet backbone with dropout replaces handcrafted SIFT descriptors in Caffe."


def announced(row, number, old_words=False, year=None):
    """A paper of the sample under an id of its own, by default today's."""
    paper = SAMPLE[row]
    abstract = paper.abstract.removeprefix("[Summary] ") + (f" {DATED}" if old_words else "")
    made = shelf.paper("robot", number, title=paper.title, abstract=abstract)
    return replace(made, year=year, date=year and date(year, 11, 6))


@pytest.fixture
def fetches(monkeypatch):
    """The threads' outcomes, so that a test can wait where a reader never does."""
    started, start = [], periods.in_background
    monkeypatch.setattr(periods, "in_background", lambda work: started.append(start(work)))
    return started


@pytest.fixture
def veteran(me, tmp_path):
    likes = [announced(row, row, old_words=True, year=2017) for row in range(40, 46)]
    records = ({"title": p.title, "abstract": p.abstract, "year": p.year} for p in likes)
    (tmp_path / "library.jsonl").write_text("\n".join(map(json.dumps, records)))
    return me(liked=[{"file": "library.jsonl"}])


def test_an_old_library_comes_to_prefer_its_subject_to_its_period(
    online, arxiv, veteran, fetches, monkeypatch
):
    monkeypatch.setattr(Background, "ENOUGH", 50)
    sounds_old, on_subject = announced(55, 100, old_words=True), announced(48, 101)
    past = [announced(row, 200 + row, old_words=True, year=2017) for row in range(0, 40, 2)]
    arxiv.add(
        [sounds_old, on_subject, *past, *(announced(row, 300 + row) for row in range(1, 40, 2))]
    )
    arxiv.add(announced(row, 400 + row) for row in (46, 47, 49, 50, 51, 52, 53, 54))

    def scores():
        return {pick.paper.id: pick.score for pick in recommend(online, veteran, top=500).papers}

    before = scores()
    fetches[0].result(30)
    after = scores()
    assert before[on_subject.id] - before[sounds_old.id] < 10
    assert after[on_subject.id] - after[sounds_old.id] > 20
    assert after.keys() == before.keys()
    assert not after.keys() & {paper.id for paper in past}
    assert sum("2017" in asked.query.get("search_query", "") for asked in arxiv.requests) == 1


def test_nobody_waits_for_the_sample(online, veteran, fetches, monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr("recommender.sources.arxiv.api.sample", lambda *_: answered.wait(30) and [])
    results = recommend(online, veteran)
    assert results.papers
    assert not results.warnings
    assert not fetches[0].done()
    answered.set()
    fetches[0].result(30)
