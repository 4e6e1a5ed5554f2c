"""A profile's own model, and sentences that need the multilingual one."""

import re

import pytest

from recommender import Profile, Recommender, sample
from recommender.errors import ProfileError
from recommender.formats import read_file
from recommender.profile import load_profile
from recommender.reader.feedback import current_feedback
from recommender.reader.language import MULTILINGUAL, model_for
from recommender.settings import load_settings
from recommender.workspace import Workspace
from tests.support.shelf import reader_of, write_profile

CHINESE = "共形预测与不确定性量化"
GERMAN = "Konforme Vorhersage und Quantifizierung von Unsicherheit"
FOREIGN = [CHINESE, GERMAN, "LLM 推理", "Обучение с подкреплением", "aprendizaje por refuerzo"]
ENGLISH = ["", "ALS", "de novo protein design", "Erdős–Rényi graphs", "α-synuclein in vivo"]


@pytest.fixture
def english():
    with Workspace(load_settings()) as opened:
        yield opened


def test_only_another_language_needs_another_model(english):
    assert [text for text in FOREIGN + ENGLISH if model_for(english, text)] == FOREIGN


@pytest.mark.parametrize("keys", [{"about": GERMAN}, {"interests": {"mine": CHINESE}}])
def test_a_profile_is_told_what_is_wrong_until_it_is_mended(english, tmp_path, keys):
    path = tmp_path / "me.yaml"
    [warning] = current_feedback(english, reader_of(english, path, **keys)).warnings
    assert f"add `model: {MULTILINGUAL}` to {path}" in warning
    mended = reader_of(english, path, model=MULTILINGUAL, **keys)
    assert current_feedback(english.with_model(MULTILINGUAL), mended).warnings == []


@pytest.mark.pytorch
def test_the_multilingual_model_reads_chinese_and_german():
    profile = Profile(name="me", about=CHINESE, model=MULTILINGUAL)
    with Recommender(profile) as papers:
        results = papers.recommend(sample.PAPERS, top=3)
        found = papers.search(GERMAN, top=3)
    assert results.warnings == found.warnings == []
    for first in (results.papers[0], found.papers[0]):
        assert re.search("conformal|uncertainty", first.paper.title.lower())
        assert not first.weak


@pytest.mark.pytorch
def test_the_floor_keeps_other_topics_from_a_reader_of_the_multilingual_model():
    with Recommender(
        Profile(name="me", about="Neuronale Netze auf Graphen", model=MULTILINGUAL)
    ) as papers:
        picks = papers.recommend(sample.PAPERS, top=60).papers
    graphs = {paper.title for paper in read_file(sample.PAPERS).papers[40:50]}
    strong = {pick.paper.title for pick in picks if not pick.weak}
    assert len(strong & graphs) == 10
    assert len(strong - graphs) < 15


def test_an_argument_wins_over_the_profiles_model():
    profile = Profile(name="me", about="conformal prediction", model="no/such-model")
    with Recommender(profile, offline=True) as papers:
        assert "no/such-model" in papers.recommend(sample.PAPERS).warnings[0]
    with Recommender(profile, offline=True, model="none") as papers:
        assert papers.recommend(sample.PAPERS).warnings == []


def test_a_model_is_a_name_or_a_folder_beside_the_profile(tmp_path):
    (tmp_path / "mine").mkdir()

    def model(written):
        return load_profile(write_profile(tmp_path / "me.yaml", model=written)).model

    assert model("mine") == model("./mine") == str(tmp_path / "mine")
    assert model(f"https://huggingface.co/{MULTILINGUAL}") == MULTILINGUAL
    assert model("none") == "none"
    with pytest.raises(ProfileError, match=r"me\.yaml:1: .*names no model"):
        model("the multilingual one")
