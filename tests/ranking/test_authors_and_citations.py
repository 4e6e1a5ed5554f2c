from dataclasses import replace

import pytest

from recommender.paper import Paper
from recommender.ranking import authors
from recommender.ranking.model import score


def by(shelf, row, *names):
    return replace(shelf.papers[row], authors=names)


def test_a_shared_author_raises_a_paper_and_is_counted(embedded):
    likes = [by(embedded, row, "Judea Pearl", f"Some One{row}") for row in (40, 41, 42)]
    pool = [by(embedded, 48, "Judea Pearl", "A Stranger"), by(embedded, 48, "A Stranger")]
    scores = score(embedded.training(likes), embedded.documents(pool))
    assert scores.raw[0] > scores.raw[1]
    assert [(one.name, one.likes) for one in scores.shared[0]] == [("Judea Pearl", 3)]


@pytest.mark.parametrize(
    ("ours", "theirs", "counts"),
    [
        (["Wei Wang"], ["Wei Wang"], False),
        (["Wei Wang", "Yang Liu"], ["Yang Liu", "Wei Wang"], True),
        (["J. Pearl"], ["Judea Pearl"], False),
        (["J. Pearl", "E. Bareinboim"], ["Judea Pearl", "Elias Bareinboim"], True),
        (["Jane Pearl"], ["Judea Pearl"], False),
        (["Bernhard Schölkopf"], ["Bernhard Scholkopf"], True),
    ],
)
def test_a_name_that_many_bear_needs_a_second_one(embedded, ours, theirs, counts):
    training, new = embedded.training([by(embedded, 40, *ours)]), by(embedded, 48, *theirs)
    assert bool(score(training, embedded.documents([new])).shared) == counts


def test_a_name_in_another_field_is_a_namesake(shelf):
    trial = Paper(abstract="Migraine patients took sumatriptan.", authors=("Judea Pearl",))
    assert not score(
        shelf.training([by(shelf, 40, "Judea Pearl")]), shelf.documents([trial])
    ).shared


@pytest.mark.parametrize(("written", "own"), [(6, [0]), (3, [])])
def test_the_author_of_nearly_a_whole_library_is_its_reader(embedded, written, own):
    likes = [
        by(embedded, 40 + n, *["Ada Lovelace"][: n < written], f"Co Author{n}") for n in range(6)
    ]
    pool = [by(embedded, 48, "Ada Lovelace"), by(embedded, 49, "Co Author1")]
    training = embedded.training(likes)
    assert authors.by_reader(training, score(training, embedded.documents(pool)).shared) == own


@pytest.mark.parametrize(
    ("title", "reference", "cites"),
    [
        ("Any title", "arxiv:1706.03762", True),
        ("Any title", "Someone. A title. arXiv preprint arXiv:1706.03762v2, 2017.", True),
        (
            "Attention Is All You Need",
            "Someone et al. (2017) Attention is all you need. NIPS",
            True,
        ),
        (
            "Attention Is All You Need",
            "B. Other. Attention is all you need in speech. 2021.",
            False,
        ),
        ("Attention Is All You Need", "B. Other. Channel attention is all you need. 2020.", False),
        ("Look, Listen and Learn", "A. Vaswani, “Look, listen and learn,” in ICCV, 2017.", True),
        ("Deep Learning", "I. Goodfellow and Y. Bengio. Deep learning. MIT Press, 2016.", False),
        ("Deep Learning", "A. Vaswani. Deep learning: a survey. 2016.", False),
    ],
)
def test_a_like_is_found_in_references_by_identifier_or_whole_title(shelf, title, reference, cites):
    like = replace(by(shelf, 40, "Ashish Vaswani"), title=title, identifiers=("arxiv:1706.03762",))
    pool = [replace(shelf.papers[48], references=(reference,)), shelf.papers[48]]
    scores = score(shelf.training([like]), shelf.documents(pool))
    assert scores.cited == ({0: [0]} if cites else {})
    assert scores.raw[0] == pytest.approx(scores.raw[1], abs=1e-6)
