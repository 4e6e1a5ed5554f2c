import json
import threading
from dataclasses import replace
from datetime import date

import pytest

from recommender.ranking.documents import Background
from recommender.usecases import periods
from recommender.usecases.recommend import recommend
from tests.support import shelf

DATED = "A convolutional backbone with dropout and handcrafted descriptors."


def old(topic, number):
    paper = shelf.paper(topic, number, year=2017, date=date(2017, 11, 6))
    return replace(paper, abstract=f"{paper.abstract} {DATED}")


@pytest.fixture
def fetches(monkeypatch):
    """The threads' outcomes, so that a test can wait where a reader never does."""
    started, start = [], periods.in_background
    monkeypatch.setattr(periods, "in_background", lambda work: started.append(start(work)))
    return started


@pytest.fixture
def veteran(me, tmp_path):
    likes = [old("robot", number) for number in range(600, 606)]
    records = ({"title": p.title, "abstract": p.abstract, "year": p.year} for p in likes)
    (tmp_path / "library.jsonl").write_text("\n".join(map(json.dumps, records)))
    return me(liked=[{"file": "library.jsonl"}])


def test_an_old_library_stops_bringing_papers_that_only_sound_old(
    online, arxiv, veteran, fetches, monkeypatch
):
    monkeypatch.setattr(Background, "ENOUGH", 100)
    sounds_old = replace(old("protein", 99), date=arxiv.today, year=None)
    arxiv.add([sounds_old, *(p for p in shelf.papers(50) if p not in shelf.papers())])
    past = [old(topic, number) for topic in shelf.TOPICS for number in range(100, 130)]
    arxiv.add(past)

    def scores():
        return {pick.paper.id: pick.score for pick in recommend(online, veteran, top=500).papers}

    before = scores()
    fetches[0].result(30)
    after = scores()
    assert before[sounds_old.id] >= 30 > after[sounds_old.id]
    assert after[shelf.paper("robot", 1).id] > after[sounds_old.id]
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
