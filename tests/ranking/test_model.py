from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from recommender.paper import Paper, StoredPaper
from recommender.ranking import terms
from recommender.ranking.documents import Background, Documents
from recommender.ranking.interests import regroup
from recommender.ranking.model import score
from recommender.ranking.reasons import shared_phrases
from recommender.ranking.training import TrainingSet
from recommender.recommend.scoring import like

CHINESE = "本文提出一种基于图神经网络的分子性质预测方法，并在多个数据集上验证了图神经网络的效果。"
GERMAN = "Wir untersuchen Fehlerkorrektur für Quantenrechner mit supraleitenden Schaltkreisen."


def first(training, candidates, count):
    scores = score(training, candidates)
    return scores.order(count, ~scores.copies)


def test_one_like_brings_its_topic(shelf):
    assert set(first(shelf.training([41]), shelf.all, 4)) <= set(shelf.graphs)


def test_a_sentence_gets_the_papers_that_plainly_match_and_none_is_weak(shelf):
    scores = score(shelf.training(about=["conformal prediction"]), shelf.all)
    best = scores.order(5)
    assert set(best) <= set(shelf.uncertainty)
    assert not scores.weak[best].any()
    assert scores.weak[shelf.quantum[:8]].all()


def test_a_sentence_still_counts_beside_many_likes(shelf):
    training = shelf.training(
        [*shelf.control[:5], *shelf.language[:5]], about=["quantum computers"]
    )
    assert set(first(training, shelf.all, 8)) & set(shelf.quantum)


def test_a_paper_that_shares_no_word_is_found_by_its_meaning(embedded):
    pool = embedded.documents(["Steel bridges corrode.", "Physicians treat cardiac illness."])
    assert first(embedded.training(["Doctors cure heart disease."]), pool, 2) == [1, 0]


def test_words_that_the_background_never_saw_still_count(shelf):
    pool = shelf.documents(["Warfarin after surgery.", "Sumatriptan relieves migraine."])
    scores = score(shelf.training(["Dosage of sumatriptan."]), pool)
    assert scores.order(2) == [1, 0]
    keys = np.array([terms.key("sumatriptan"), terms.key("migraine")])
    assert np.sign(scores.by_term(1, shelf.background.columns(keys))).tolist() == [1, 0]


@pytest.mark.parametrize("likes", [[40], [40, 41, 42], [*range(40, 43), *range(20, 40)]])
def test_the_floor_parts_matches_from_other_fields_for_any_profile(embedded, likes):
    pool = embedded.documents([48, "Migraine patients took sumatriptan in a randomised trial."])
    assert score(embedded.training(likes), pool).weak.tolist() == [False, True]


def test_a_word_shared_with_another_field_is_a_weak_match(embedded):
    paper = "Graph of migraine attacks: nurses graph the pain of patients on sumatriptan."
    scores = score(embedded.training([40, 41, 42]), embedded.documents([48, paper]))
    assert scores.weak.tolist() == [False, True]


def test_a_small_interest_is_not_drowned_by_a_large_one(shelf):
    training = shelf.training([*range(0, 5), *range(20, 25), *range(30, 35), 50, 51])
    assert set(first(training, shelf.all, 10)) & set(shelf.quantum)


def test_near_identical_papers_do_not_fill_the_list(shelf):
    original = shelf.papers[41]
    clones = [replace(original, abstract=f"{original.abstract} Version {n}.") for n in "abcde"]
    pool = shelf.documents([*clones, *range(42, 50)])
    assert sum(row < 5 for row in first(shelf.training([40]), pool, 4)) == 1


def test_a_short_list_begins_a_long_one_and_weak_papers_come_last(shelf):
    scores = score(shelf.training([11, 30, 31]), shelf.documents([*range(60)] * 3))
    everything = scores.order(1000)
    assert sorted(everything) == list(range(180))
    assert scores.order(7) == everything[:7]
    assert scores.weak[everything].tolist() == sorted(scores.weak.tolist())


def test_a_dislike_sinks_its_look_alike_and_spares_the_interest(shelf):
    rejected = "Speech recognition for telephone audio with conformal prediction over phonemes."
    alike = "Conformal prediction sets over phonemes for noisy telephone speech recognition."
    pool = shelf.documents([alike, 12, 15, 16])
    before = score(shelf.training([10, 11]), pool).raw
    after = score(shelf.training([10, 11], [rejected]), pool).raw
    assert after[0] < 0.5 * before[0]
    assert (after[1:] > 0.8 * before[1:]).all()


def test_recent_likes_count_more_than_old_ones(shelf):
    def lead_of_graphs(*years):
        each = [{"added": date(year, 5, 1)} for year in years for _ in range(5)]
        raw = score(shelf.training([*range(40, 45), *range(30, 35)], each=each), shelf.all).raw
        return raw[48] / raw[37]

    assert 2 < lead_of_graphs(2026, 2018) / lead_of_graphs(2018, 2026) < 8


@pytest.mark.parametrize("subject", ["ALS", "LES", "DEM", "DAS", "DER", "fire", "WHO", "als"])
def test_no_subject_is_a_stop_word(shelf, subject):
    pool = shelf.documents(["A cohort from Denmark.", f"A cohort on {subject} from Norway."])
    scores = score(shelf.training(about=[subject]), pool.without_vectors())
    assert scores.weak.tolist() == [True, False]


def test_the_small_words_of_a_german_text_are_left_out():
    kept = terms.content_words("Die Diagnose der ALS ist bei Kindern schwer")
    assert kept == ["Diagnose", "ALS", "Kindern", "schwer"]


@pytest.mark.parametrize(
    ("liked", "disliked"),
    [
        ([Paper(title="Graph networks"), Paper(title="Qubits")], []),
        ([40] * 30, []),
        ([40], [40]),
        ([CHINESE, GERMAN], []),
        (["", "of the"], [""]),
    ],
)
@pytest.mark.parametrize("size", [0, 1, 2, 60])
def test_odd_votes_and_tiny_backgrounds_give_finite_repeatable_scores(shelf, liked, disliked, size):
    def strengths():
        background = Background.fit(list(map(terms.count, shelf.papers[:size])))
        training = shelf.training(
            liked, disliked, background=Background.from_bytes(background.to_bytes())
        )
        scores = score(training, shelf.documents([41, "", CHINESE], background))
        assert all(isinstance(shared_phrases(scores, row), list) for row in scores.order(3))
        return scores.strength

    found = strengths()
    assert ((found >= 0) & (found <= 100)).all()
    assert np.array_equal(found, strengths())


@pytest.mark.parametrize(("like", "row"), [("图神经网络", 0), ("Fehlerkorrektur", 1)])
def test_chinese_and_german_words_match(shelf, like, row):
    assert first(shelf.training([like]), shelf.documents([CHINESE, GERMAN, 3]), 1) == [row]


def test_only_dislikes_is_refused(shelf):
    with pytest.raises(ValueError, match="no like"):
        score(shelf.training(disliked=[1]), shelf.all)


def test_vectors_of_two_models_never_mix(embedded):
    with pytest.raises(ValueError, match="two models"):
        score(embedded.training([1]), embedded.all.with_vectors(embedded.all.vectors, "another"))


def test_the_shortlist_keeps_every_interest_and_only_allowed_papers(shelf):
    training = shelf.training([*range(30, 35), 50, 51], about=["graph neural networks"])
    allowed = ~np.isin(np.arange(60), [*range(30, 35), 50, 51, 41])
    chosen = set(score(training, shelf.all).shortlist(12, allowed))
    assert len(chosen) == 12
    assert allowed[list(chosen)].all()
    assert all(chosen & set(topic) for topic in (shelf.control, shelf.quantum, shelf.graphs))


def test_five_thousand_likes_keep_a_small_interest_and_hide_every_copy():
    random = np.random.default_rng(0)

    def made_up(topic, count):
        return [
            Paper(abstract=" ".join(f"{topic}{n}" for n in random.choice(300, 30, replace=False)))
            for _ in range(count)
        ]

    likes = [*made_up("big", 2500), *made_up("small", 4), *made_up("big", 2496)]
    papers = [*likes, *made_up("big", 20), *made_up("other", 20), *likes[::100]]
    counts = list(map(terms.count, papers))
    documents = Documents.of(papers, counts, Background.built_in())
    training = TrainingSet.of(
        documents.take(range(5000)), [like(StoredPaper(n, n, p)) for n, p in enumerate(likes, 1)]
    )
    scores = score(training, documents.take(range(5000, len(papers))))

    assert len(kept := training.essential(100)) == 133
    assert set(kept.tolist()) & set(range(2500, 2504))
    assert scores.copies.tolist() == [False] * 40 + [True] * 50
    assert scores.strength[:20].min() > scores.strength[20:40].max()
    assert sum(len(one.likes) for one in regroup(training, training, {}, [])) == 5000


def test_without_a_model_one_word_of_a_sentence_is_a_weak_match(shelf):
    pool = shelf.documents(["Landscape structure in rural valleys", "On protein structure", 40])
    training = shelf.training(about=["protein structure"])
    assert score(training, pool.without_vectors()).weak.tolist() == [True, False, True]
