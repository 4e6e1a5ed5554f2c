import gzip
import json
from datetime import date

import pytest

from benchmarks.quality.__main__ import main
from benchmarks.quality.measures import coverage, ndcg
from benchmarks.quality.peers import RECIPES
from benchmarks.quality.tasks import Answer
from tests.support import shelf

PAPERS = [
    {"id": f"{topic}-{n}", "title": paper.title, "abstract": paper.abstract, "pool": "all"}
    for topic in shelf.TOPICS
    for n in range(8)
    for paper in [shelf.paper(topic, n)]
]
READERS = [
    {"reader": topic, "pool": "all", "liked": [f"{topic}-0", f"{topic}-1"], "disliked": []}
    for topic in shelf.TOPICS
]
JUDGED = [r | {"relevant": [f"{r['reader']}-{n}" for n in range(2, 8)]} for r in READERS]


def write_task(folder, readers, papers=PAPERS):
    folder.mkdir(exist_ok=True)
    lines = "\n".join(map(json.dumps, papers))
    (folder / "papers.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    (folder / "readers.jsonl").write_text("\n".join(map(json.dumps, readers)))
    return folder


def rankings(tmp_path, readers, papers=PAPERS):
    task, output = write_task(tmp_path / "task", readers, papers), tmp_path / "rankings.jsonl"
    assert main([str(task), "--rankings", str(output)]) == 0
    lines = map(json.loads, output.read_text().splitlines())
    return {line["reader"]: line["ranking"] for line in lines}


def test_the_measures_give_known_values():
    assert ndcg(["a", "x", "b"], {"a": 1, "b": 1}) == pytest.approx(1.5 / 1.6309, abs=1e-4)
    assert ndcg(["b", "a"], {"a": 2, "b": 1}) == pytest.approx(2.2619 / 2.6309, abs=1e-4)
    assert coverage([*"a" * 15, "b"], Answer({}, [{"a"}, {"b"}])) == 0.5


def test_rankings_need_no_judgements_and_depend_on_no_other_reader_or_cache(tmp_path):
    found = rankings(tmp_path, READERS)
    assert set(found["robot"][:6]) == {f"robot-{n}" for n in range(2, 8)}
    assert len(found["robot"]) == 22
    assert rankings(tmp_path, READERS[::-1]) == found


def test_a_reader_with_ratings_gets_exactly_those_ids(tmp_path, monkeypatch):
    monkeypatch.setenv("RECOMMEND_MODEL", "none")
    twins = [
        {"id": name, "title": "Robot grasping", "abstract": "A robot gripper works. " * 10}
        for name in ("twin-a", "twin-b")
    ]
    papers = [*PAPERS, *twins, {"id": "blank", "title": "", "abstract": ""}]
    rated = ["blank", "protein-3", "twin-a", "twin-b", "robot-4"]
    reader = {"reader": "r", "liked": ["robot-0"], "ratings": dict.fromkeys(rated, 0)}
    ranking = rankings(tmp_path, [reader], papers)["r"]
    assert sorted(ranking) == sorted(rated)
    assert ranking[-2:] == ["protein-3", "blank"]


def test_every_recipe_solves_an_easy_task(tmp_path, capsys):
    assert main([str(write_task(tmp_path / "easy", JUDGED))]) == 0
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines()[4:12]]
    assert [row[0].removeprefix("| ") for row in rows] == ["paper-recommender", *RECIPES]
    assert all(float(row[1].split()[0]) > 0.9 for row in rows)


def test_a_folder_that_is_no_task_is_named(tmp_path, capsys):
    assert main([str(tmp_path / "absent")]) == 1
    assert "absent" in capsys.readouterr().err


def test_a_season_is_played_with_votes_beside_a_peer(tmp_path, capsys):
    """Each list holds one topic: three papers from before the season, and then two a week."""
    papers = [
        {"id": f"{topic}-{n}", "title": paper.title, "abstract": paper.abstract, "date": str(day)}
        for topic in shelf.TOPICS
        for n in range(19)
        for paper in [shelf.paper(topic, n)]
        for day in [date.fromisocalendar(2026, max(9, (n + 17) // 2), 1)]
    ]
    lists = [{"reader": t, "picks": [f"{t}-{n}" for n in range(19)]} for t in shelf.TOPICS]
    (tmp_path / "tasks").mkdir()
    (tmp_path / "arxiv-2026.jsonl").write_text("\n".join(map(json.dumps, papers)))
    (tmp_path / "tasks/season.jsonl").write_text("\n".join(map(json.dumps, lists)))
    assert main([str(tmp_path / "tasks/season.jsonl"), "--peer", "arxiv-sanity-lite"]) == 0
    ours, peer = capsys.readouterr().out.splitlines()[2:]
    assert ours.startswith("| paper-recommender | 1.000 ±0.000 | 1.000")
    assert peer.startswith("| arxiv-sanity-lite | 1.000 (+0.000")


def test_a_readers_own_papers_are_not_ranked(tmp_path):
    ranking = rankings(tmp_path, [READERS[0] | {"own": [PAPERS[2]["id"]]}])[READERS[0]["reader"]]
    assert PAPERS[3]["id"] in ranking and PAPERS[2]["id"] not in ranking
