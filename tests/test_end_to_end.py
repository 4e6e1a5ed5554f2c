"""The main job with the real model."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from functools import cache

import pytest

import recommender
from recommender import Profile, Recommender, read_file, sample
from recommender.embedding.encoder import Encoder
from recommender.reader.readers import open_reader
from recommender.recommend.pipeline import recommend
from recommender.recommend.scoring import Depth
from recommender.search.search import search
from recommender.settings import DEFAULT_MODEL, load_settings
from recommender.text import fold
from recommender.workspace import Workspace
from tests.support.shelf import ids, paper, write_papers, write_profile


@cache
def encoder():
    return Encoder(DEFAULT_MODEL)


class Counting:
    def __init__(self):
        self.texts = []

    def encode(self, texts, progress=None):
        self.texts += texts
        return encoder().encode(texts, progress)


@pytest.fixture
def real():
    with Workspace(load_settings(), encoder=Counting()) as workspace:
        yield workspace


def reader(workspace, **keys):
    return open_reader(workspace, Profile(name="me", **keys))


def run(*arguments, **environment):
    command = [sys.executable, "-X", "importtime", "-m", "recommender.cli", *map(str, arguments)]
    done = subprocess.run(
        [*command, "--format", "json"], capture_output=True, text=True, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout), " onnxruntime\n" in done.stderr


def test_the_demo_finds_both_topics_and_leaves_the_store_alone(tmp_path):
    document, _ = run("demo")
    texts = [fold(record["title"] + record["abstract"]) for record in document["papers"]]
    conformal = sum("conformal" in text for text in texts)
    diffusion = sum(
        "diffusion" in text or "score" in text for text in texts if "conformal" not in text
    )
    assert (conformal + diffusion, document["warnings"]) == (10, [])
    assert min(conformal, diffusion) >= 4
    assert not (tmp_path / "data").exists()


def test_the_demo_shows_a_vote_that_changes_the_list(tmp_path):
    command = [sys.executable, "-m", "recommender.cli", "demo"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    before, after = done.stdout.split(f"$ recommend like {sample.VOTE}\n")
    assert "Policy Optimization" not in before
    assert "Trust Region Policy Optimization  <- new" in after
    assert "Because you liked “Proximal Policy Optimization Algorithms”" in after
    assert len(done.stdout.splitlines()) <= 30
    assert done.stderr.count("model-written") == 1
    assert not (tmp_path / "data").exists()


def test_the_python_interface_ranks_and_takes_votes(tmp_path):
    profile = write_profile(tmp_path / "me.yaml", about="error correction for quantum computers")
    with Recommender(profile, offline=False) as papers:
        first = papers.recommend(sample.PAPERS, top=3)
        assert all("quantum" in pick.paper.text.lower() for pick in first.papers)
        papers.like(ids(first)[0])
        papers.save(ids(first)[1])
        assert [one.id for one in papers.reading_list()] == ids(first)[1:2]
        second = papers.recommend(sample.PAPERS, top=3)
        assert not set(ids(second)) & set(ids(first)[:2])
    document, loaded_model = run("--profile", profile, "--from", sample.PAPERS, "--top", 3)
    assert ([record["id"] for record in document["papers"]], loaded_model) == (ids(second), False)
    assert all(getattr(recommender, name) for name in recommender.__all__)


def test_without_the_model_it_ranks_by_tfidf_and_says_so(tmp_path):
    document, loaded_model = run("demo", HF_HOME=str(tmp_path), HF_ENDPOINT="http://127.0.0.1:9")
    [warning] = document["warnings"]
    assert (len(document["papers"]), loaded_model) == (10, False)
    assert "TF-IDF" in warning
    assert "HF_ENDPOINT" in warning


def test_each_text_is_embedded_once_and_models_never_mix(real):
    me = reader(real, about="graph neural networks")
    first = recommend(real, me, given=[sample.PAPERS])
    assert recommend(real, me, given=[sample.PAPERS], depth=Depth.EXHAUSTIVE) == first
    assert len(real.encoder.texts) == len(set(real.encoder.texts)) == first.considered + 1
    with Workspace(load_settings(model="another/model"), encoder=Counting()) as changed:
        recommend(changed, me, given=[sample.PAPERS])
        assert sorted(changed.encoder.texts) == sorted(real.encoder.texts)


def test_a_shortlist_keeps_a_small_interest_and_a_followed_author(real, tmp_path):
    far = paper("protein", 1)
    pool = [*(paper("robot", n) for n in range(400)), paper("conformal", 1), far]
    likes = [*(paper("robot", n) for n in range(500, 520)), paper("conformal", 2)]
    me = reader(
        real,
        liked=[{"file": write_papers(tmp_path / "likes.jsonl", likes)}],
        follow={"authors": far.authors},
    )
    results = recommend(real, me, given=[write_papers(tmp_path / "pool.jsonl", pool)])
    assert {paper("conformal", 1).id, far.id} <= set(ids(results))
    assert len(real.encoder.texts) < 300


def test_search_finds_a_paper_that_shares_no_word(real, tmp_path):
    heart = replace(
        paper("protein", 1), title="Myocardial infarction", abstract="Coronary occlusion."
    )
    me = reader(real, about="robots")
    recommend(real, me, given=[sample.PAPERS, write_papers(tmp_path / "one.jsonl", [heart])])
    assert search(real, me, "heart attack").picks[0][1].paper.id == heart.id


def test_a_sentence_finds_its_papers_in_pasted_text(real, shared):
    pasted = shared / "data/icml2025-abstracts.txt"
    results = recommend(real, reader(real, about="conformal prediction"), given=[pasted])
    assert results.considered == 19
    assert ["conformal" in pick.paper.abstract for pick in results.papers[:3]] == [
        True,
        True,
        False,
    ]


def test_pasted_likes_are_not_recommended_back(real, shared):
    pasted, icml = shared / "data/icml2025-abstracts.txt", shared / "data/icml2025.jsonl.gz"
    results = recommend(real, reader(real, liked=[{"file": pasted}]), given=[icml], top=100)
    liked = [set(fold(one.abstract).split()) for one in read_file(pasted).papers]
    assert len(results.papers) == 100
    for pick in results.papers:
        words = set(fold(pick.paper.abstract).split())
        assert max(len(words & other) / len(words | other) for other in liked) < 0.6
