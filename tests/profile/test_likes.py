from pathlib import Path

import pytest

from recommender.paper import Paper
from recommender.profile import Profile
from recommender.profile.libraries import LibraryFile, ZoteroAccount
from recommender.profile.likes import IdentifiedPaper, InlinePaper


@pytest.mark.parametrize(
    ("written", "identifier"),
    [
        ("2404.10010", "arxiv:2404.10010"),
        ("0704.0001", "arxiv:0704.0001"),
        ("arXiv:2107.07511v3", "arxiv:2107.07511"),
        ("arxiv: 2404.10010", "arxiv:2404.10010"),
        ("arXiv: hep-th/9711200", "arxiv:hep-th/9711200"),
        ("https://arxiv.org/pdf/2107.07511.pdf", "arxiv:2107.07511"),
        ("url: https://arxiv.org/abs/2107.07511", "arxiv:2107.07511"),
        ("DOI: 10.1038/Nature14539", "doi:10.1038/nature14539"),
        ("doi: https://doi.org/10.1038/nature14539", "doi:10.1038/nature14539"),
        ("doi: 10.1/x", "doi:10.1/x"),
        ("26017442", "pmid:26017442"),
        ("pmid: 14062661", "pmid:14062661"),
        ("2107.07511  # a remark", "arxiv:2107.07511"),
    ],
)
def test_an_identifier_is_read_however_it_is_written(load, written, identifier):
    assert load(f"liked:\n  - {written}").liked == (IdentifiedPaper(id=identifier),)


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("2404.1001", "lost digit or zero"),
        ("2113.07511", "year and month"),
        ("704.0001", "lost digit or zero"),
        ("2107.O7511", "not an arXiv id, DOI or PMID"),
        ("2107,07511", "not an arXiv id, DOI or PMID"),
        ("arxiv:2113.07511", "not an arXiv id"),
        ("arxiv: 2404.1001", "lost digit or zero"),
        ("https://arxiv.org/abs/2404.1001", "lost digit or zero"),
        ("arxiv:2107.075", "not an arXiv id"),
        ("10.1038", "not an arXiv id, DOI or PMID"),
        ("hep-th/97112", "not an arXiv id, DOI or PMID"),
        ("PMC8371605", "not an arXiv id, DOI or PMID"),
        ("smith2020deep", "not an arXiv id, DOI or PMID"),
        ("210707511", "put pmid: before"),
        ("14062661", "put pmid: before"),
        ("9711200", "put pmid: before"),
        ("0307152", "put pmid: before"),
        ("2021", "put pmid: before"),
        ("https://openreview.net/forum?id=abc", "link holds no valid"),
        ("https://example.org/library.bib", "link holds no valid"),
        ("example.org/paper", "link holds no valid"),
        ("A title https://example.org/paper", "mixes a link"),
        ("2107.07511 the tutorial", "any remark after a #"),
        ("2107.07511, 2404.10010", "several identifiers"),
        ("file:library.bib", "no space after"),
        ("BERT: Pre-training", "in quotes"),
        ("{title: ''}", "has no text"),
        ("{title: A, id: mine}", "not an arXiv id"),
        ("{doi: 10.1038/nature14539, pmid: 26017442}", "keep one"),
        ("file: $HOME/a.bib", "start it with ~/"),
        ("file: https://example.org/a.bib", "web address"),
        ("zotero: {collection: A}", "names no library"),
        ("zotero: {user: someone}", "by number"),
        ("{file: a.bib, include: {years: 2022-2018}}", "not a year or a range"),
    ],
)
def test_a_doubtful_like_is_refused_and_never_taken_for_text(problems, written, advice):
    (problem,) = problems(f"liked:\n  - {written}")
    assert problem.startswith("me.yaml:2: ")
    assert advice in problem


@pytest.mark.parametrize(
    "title",
    ["Attention is all you need", "GPT-4", "CRISPR/Cas9", "3D vision", "保形预测", "1.58-bit LLMs"],
)
def test_a_short_text_is_a_title(load, title):
    assert load(f"liked: {title}").liked == (InlinePaper(title=title),)


def test_an_abstract_does_not_become_the_paper_that_it_cites(load):
    abstract = "We study prediction sets. " * 15 + "See 2107.07511 and https://example.org/code.md"
    assert load(f"liked: {abstract}").liked == (InlinePaper(abstract=abstract),)


def test_an_inline_paper_may_carry_an_identifier(load):
    (paper,) = load("liked: {title: 1984, arxiv: 2404.10010, authors: A One and B Two}").liked
    assert paper == InlinePaper(title="1984", id="arxiv:2404.10010", authors=("A One", "B Two"))


@pytest.mark.parametrize(
    "written", ["2404.10010, 0704.0001", "\n  2404.10010\n  0704.0001", "[2404.10010,0704.0001]"]
)
def test_identifiers_side_by_side_are_several_likes(load, written):
    liked = load(f"liked: {written}").liked
    assert [like.id for like in liked] == ["arxiv:2404.10010", "arxiv:0704.0001"]


def test_paths_start_at_the_profile_or_at_home(load, tmp_path):
    liked = load("liked: [My Library.bib, papers/, {file: ../x/*.ris}, ~/a.csv, {file: b}]").liked
    assert [like.file for like in liked] == [
        tmp_path / "My Library.bib",
        tmp_path / "papers",
        tmp_path.parent / "x/*.ris",
        Path.home() / "a.csv",
        tmp_path / "b",
    ]


def test_zotero_is_read_without_needing_its_key(load):
    (like,) = load("liked: {zotero: {user: 12345, collection: 2024, key: '${UNSET}'}}").liked
    assert like.zotero == ZoteroAccount(user="12345", collection="2024", key="${UNSET}")


def test_a_profile_can_be_made_in_python():
    profile = Profile(name="me", liked=["2107.07511", {"file": "x.bib"}, InlinePaper(title="T")])
    assert profile.liked == (
        IdentifiedPaper(id="arxiv:2107.07511"),
        LibraryFile(file=Path.cwd() / "x.bib"),
        InlinePaper(title="T"),
    )
    with pytest.raises(ValueError, match="forgets its zeros"):
        Profile(name="me", liked=[2404.10010])


LIBRARY = [
    Paper(title="A", tags=("ML", "read"), kind="article", year=2021),
    Paper(title="B", tags=("ml",), kind="book", year=2009),
    Paper(title="C", tags=("bio",), kind="conference", year=2018),
    Paper(title="D"),
]


@pytest.mark.parametrize(
    ("criteria", "titles"),
    [
        ("include: , exclude: {}", "ABCD"),
        ("include: ml", "AB"),
        ("include: {tag: 'read, bio'}", "AC"),
        ("include: {tags: ml, years: 2020-}", "A"),
        ("include: {type: [inproceedings, Books]}", "BC"),
        ("include: {year: 2009–2018}", "BC"),
        ("include: {years: [2009, 2021]}", "AB"),
        ("include: {years: after 2018}", "A"),
        ("exclude: {years: before 2018}", "ACD"),
        ("exclude: {years: -2018}", "AD"),
        ("exclude: {types: book, tags: bio}", "AD"),
        ("include: ml, exclude: read", "B"),
    ],
)
def test_an_entry_counts_if_it_meets_all_of_include_and_none_of_exclude(load, criteria, titles):
    (library,) = load(f"liked: {{file: a.bib, {criteria}}}").liked
    assert "".join(paper.title for paper in LIBRARY if library.selects(paper)) == titles


def test_criteria_that_match_no_paper_are_listed(load):
    text = "liked: {file: a, include: [ml, mll], exclude: {types: thesis, years: [2009, 2030-]}}"
    assert load(text).liked[0].unmatched(LIBRARY) == [
        'include tag "mll"',
        'exclude type "thesis"',
        "exclude years 2030-",
    ]
