from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from recommender.errors import UsageError
from recommender.paper import Paper
from recommender.reader.library import sync_library
from recommender.recommend import features
from recommender.search import nearest
from recommender.search.search import search
from recommender.settings import load_settings
from recommender.store.papers import text_hash
from recommender.store.tables import PUBLIC
from recommender.voting import votes
from recommender.workspace import Workspace
from tests.support.shelf import TOPICS, announce, inline, paper, papers, reader_of


@pytest.fixture
def find(workspace, tmp_path):
    announce(workspace, papers())

    def titles(query, top=10, **keys):
        reader = reader_of(workspace, tmp_path / "me.yaml", **keys)
        sync_library(workspace, reader)
        return [pick.paper.title for _, pick in search(workspace, reader, query, top).picks]

    return titles


@pytest.mark.parametrize(
    ("author", "queries"),
    [
        ("José Peña", ["José Peña", "jose pena", "Peña, José", "J. Peña", "Pena J", "Peña"]),
        ("Jürgen Müller", ["Jurgen Muller", "Juergen Mueller", "MÜLLER", "Mueller"]),
        ("Anna Schroeder", ["Anna Schröder", "Schröder"]),
        ("Łucja O'Neil-Søren", ["Lucja ONeil Soren", "Łucja O’Neil-Søren"]),
        ("Xiao-Ming Li", ["Xiaoming Li", "Li Xiao-Ming"]),
        ("JA Okafor", ["Jane Okafor", "Okafor JA"]),
        ("Maria K. Rossi", ["Maria Rossi"]),
        ("Ольга Фёдорова", ["ольга федорова", "Фёдорова"]),
        ("Ελένη Παπαδάκης", ["ΕΛΕΝΗ ΠΑΠΑΔΑΚΗΣ"]),
        ("欧阳明", ["欧阳明", "欧阳 明", "欧阳"]),
        ("김민수", ["김민수", "김 민수"]),
        ("فاطمة الزهراء", ["فاطمة الزهراء"]),
        ("अनीता शर्मा", ["अनीता शर्मा"]),
    ],
)
def test_an_author_is_found_however_the_name_is_typed(workspace, find, author, queries):
    announce(workspace, [paper("robot", 20, title="Theirs", authors=("First Writer", author))])
    assert {query: find(query) for query in queries} == {query: ["Theirs"] for query in queries}


def test_a_person_comes_before_two_who_share_the_name_between_them(workspace, find):
    announce(
        workspace,
        [
            paper("robot", 20, title="Hers", authors=("Wei Li",)),
            paper("robot", 21, title="Theirs", authors=("Wei Chen", "Na Li")),
        ],
    )
    assert find("Wei Li") == ["Hers"]
    assert find("Chen Li") == find("li theirs") == ["Theirs"]


def test_names_that_look_alike_are_told_apart(workspace, find):
    names = ["Yang Li", "Li Yang", "Wen Xu", "Wen Xue", "Lisa Adams", "Lisa Adam"]
    some = [paper("robot", 20 + n, title=f"No. {n}", authors=(one,)) for n, one in enumerate(names)]
    announce(workspace, some)
    assert find("Yang Li") == find("Li, Yang") == ["No. 0", "No. 1"]
    assert [find(name) for name in names[2:]] == [[f"No. {n}"] for n in range(2, 6)]
    assert (find("Xu"), find("Adams")) == (["No. 2"], ["No. 4"])


@pytest.mark.parametrize(
    "query",
    [
        *("2606.39999", "arXiv:2606.39999v2", "https://arxiv.org/pdf/2606.39999.pdf"),
        *("10.1000/XYZ", "https://doi.org/10.1000/xyz", "pmid:123456", "123456"),
        *("http://www.example.org/papers/one/", "example.org/papers/one.pdf"),
        "see doi:10.1000/xyz there",
    ],
)
def test_any_identifier_or_link_finds_its_paper(workspace, find, query):
    names = ("arxiv:2606.39999", "doi:10.1000/xyz", "pmid:123456")
    link = "https://example.org/papers/one.html"
    announce(workspace, [paper("robot", 20, title="The one", identifiers=names, url=link)])
    assert find(query) == ["The one"]


def test_a_title_comes_first_then_its_phrase_then_its_words_then_the_abstracts(workspace, find):
    titles = ["Enzyme docking", "On enzyme docking at scale", "Docking of enzymes"]
    announce(workspace, [paper("robot", 20 + n, title=title) for n, title in enumerate(titles)])
    found = find("enzyme docking")
    assert found[:3] == titles
    assert {title.split()[0] for title in found[3:]} == {"Protein"}


def test_words_are_found_in_a_script_without_spaces(workspace, find):
    announce(workspace, [paper("robot", 20, title="综述", abstract="本文研究共形预测的覆盖率。")])
    assert find("共形预测") == ["综述"]


@pytest.mark.parametrize(
    "query", ["flurb wibble", "the flurb of a wibble", "2606.49999", 'NEAR("x" & !y:*', "z" * 9000]
)
def test_nonsense_matches_nothing_and_says_so(workspace, find, tmp_path, query):
    found = search(workspace, reader_of(workspace, tmp_path / "me.yaml"), query)
    assert found.picks == []
    assert found.warnings[0].startswith("No stored paper")


def test_punctuation_alone_is_no_query(find):
    with pytest.raises(UsageError, match="nothing to search for"):
        find("?!\0")


def test_a_muted_word_hides_neither_my_own_papers_nor_one_that_i_name(workspace, find, tmp_path):
    liked, saved, named = (paper("robot", number) for number in range(3))
    keys = {"liked": inline(liked), "mute": {"keywords": ["robot"]}}
    reader = reader_of(workspace, tmp_path / "me.yaml", **keys)
    votes.act_on(workspace, reader, votes.Action.SAVE, [saved.id])
    assert set(find("grasping", **keys)) == {liked.title, saved.title}
    assert find(named.id, **keys) == find(named.title, 1, **keys) == [named.title]
    assert search(workspace, reader, "grasping").warnings == [
        "Your mute rules hide 6 of the matches."
    ]


def test_another_readers_paper_is_found_in_no_way(workspace, find, tmp_path):
    secret = paper("robot", 20, title="Unpublished plans", authors=("Quiet Person",))
    other = reader_of(workspace, tmp_path / "other.yaml")
    announce(workspace, [secret], key="file:plans", owner=other.id)
    for query in (secret.title, "plans", "Quiet Person", secret.id, secret.url):
        assert find(query) == []
        assert len(search(workspace, other, query).picks) == 1


def test_a_revised_paper_is_found_by_its_new_words_alone(workspace, find):
    first = paper("robot", 20, title="Tentative")
    for version in (first, replace(first, title="Definitive")):
        announce(workspace, [version], owner=PUBLIC)
    assert (find("tentative"), find("definitive")) == ([], ["Definitive"])


def test_the_nearest_vectors_follow_the_store(clock, monkeypatch):
    monkeypatch.setattr(nearest, "COMPARED", 5)

    def encode(texts, *_):
        """Each topic has a direction, and each text a little noise."""
        topics = [next(n for n, name in enumerate(TOPICS) if name in t.lower()) for t in texts]
        noise = np.random.default_rng(len(texts)).normal(0, 0.1, (len(texts), 64))
        return np.random.default_rng(0).normal(size=(3, 64))[topics] + noise

    def closest(query):
        return set(nearest.nearest(workspace, Paper(abstract=query), 1))

    settings, encoder = load_settings(model="topics"), SimpleNamespace(encode=encode)
    with Workspace(settings, clock=clock, encoder=encoder) as workspace:
        assert len(closest("robot")) == 1
        for topic in TOPICS:
            features.vectors(workspace, some := [paper(topic, number) for number in range(8)])
            assert len(closest(f"on {topic}") & set(map(text_hash, some))) >= 3


@pytest.mark.parametrize(
    ("query", "written"),
    [
        ("hallucin", {"title": "Hallucinations of robots"}),
        ("hallucin", {"abstract": "Robots hallucinate."}),
        ("cooccurrence", {"title": "Word Co-occurrence"}),
        ("pre-training", {"title": "Word pretraining"}),
        ("xray", {"abstract": "We take X-rays."}),
        ("Yoshua", {"authors": ("First Writer", "Yoshua Example")}),
        ("Schmidh", {"authors": ("Ann Schmidhauser",)}),
    ],
)
def test_a_words_beginning_its_other_spelling_or_a_given_name_finds_it(
    workspace, find, query, written
):
    wanted = paper("robot", 20, **{"title": "The one"} | written)
    apart = paper("robot", 21, title="Co operation in occurrence", abstract="A ray for x.")
    announce(workspace, [wanted, apart])
    assert find(query) == [wanted.title]


@pytest.mark.parametrize(("written", "typed"), [("policy", "policies"), ("GPUs", "gpu")])
def test_a_plural_and_its_singular_find_each_other(workspace, find, written, typed):
    one, other = (paper("robot", n, title=f"On {w}") for n, w in ((90, written), (91, typed)))
    announce(workspace, [one, other])
    assert set(find(typed)) == set(find(written)) == {one.title, other.title}
