import re
import textwrap
from pathlib import Path

import pytest

from recommender.formats import read, read_file
from recommender.text import fold

TITLES = [
    "Counting Garden Snails with Very Small Cameras",
    "How do bridges age under salt and frost?",
    "A theory of sourdough that holds at altitude",
]
ABSTRACTS = [
    "Snails are hard to count at night. We place small cameras in 12 gardens and compare them with "
    "a patient observer. The cameras find 95% of the snails, at a cost of $O(n \\log n)$ frames.",
    "Bridges lose strength in two ways: (1) salt reaches the steel, and (2) frost opens the "
    "concrete. Forty years of inspections show that the second matters more, as in Section 2. "
    "Repairs should therefore come before winter.",
    "We bake the same loaf at five altitudes. Its volume follows the pressure of the air, while "
    "its taste follows nothing that we measured. Bakers may keep their recipes as they are.",
]
AUTHORS = ("Jane Doe", "John van Roe")


def papers_in(text):
    return read(text.encode(), "pasted.txt").papers


def layout(template, between, width=None):
    entries = (
        template.format(n=n, title=title, abstract=abstract, authors=", ".join(AUTHORS))
        for n, (title, abstract) in enumerate(zip(TITLES, ABSTRACTS, strict=True), 1)
    )
    lines = between.join(entries).split("\n")
    if width:
        lines = [textwrap.fill(line, width, break_on_hyphens=False) for line in lines]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("heading", ["", "Things that caught my eye this spring\n\n", "论文列表\n"])
@pytest.mark.parametrize(
    ("template", "between", "width"),
    [
        ("{abstract}", "\n\n", None),
        ("{abstract}", "\n", None),
        ("{abstract}", "\n---\n", None),
        ("{abstract}", "\n\n", 50),
        ("{abstract}", "\n\n", 80),
        ("{n}. {abstract}", "\n", None),
        ("{n}) {abstract}", "\n", 60),
        ("[{n}] {abstract}", "\n\n", 72),
        ("{n}.\n{abstract}", "\n\n", None),
        ("- {abstract}", "\n", 72),
        ("Abstract: {abstract}", "\n\n", None),
    ],
)
def test_abstracts_without_titles_are_read_whole(heading, template, between, width):
    reading = read((heading + layout(template, between, width)).encode(), "pasted.txt")
    assert [(one.title, one.abstract) for one in reading.papers] == [("", a) for a in ABSTRACTS]
    assert [skipped.line for skipped in reading.skipped] == ([1] if heading else [])


@pytest.mark.parametrize("heading", ["", "# My reading list\n\n"])
@pytest.mark.parametrize("width", [None, 50, 79])
@pytest.mark.parametrize(
    ("template", "between"),
    [
        ("{title}\n{abstract}", "\n\n"),
        ("{title}\n\n{abstract}", "\n\n"),
        ("{n}. {title}\n{abstract}", "\n"),
        ("{n}. **{title}**\n\n{abstract}", "\n\n"),
        ("## {title}\n\n{abstract}", "\n\n"),
        ("{title}\n-----\n{abstract}", "\n\n"),
        ("{title}\n{authors}\n{abstract}", "\n\n"),
        ("{title}\n\n{authors}\n\nAbstract\n\n{abstract}", "\n\n"),
        ("Title: {title}\nAuthors: {authors}\nAbstract: {abstract}", "\n"),
        ("**Title:** {title}\n\n**Abstract:**\n{abstract}\n\nKeywords: a; b", "\n\n"),
    ],
)
def test_a_title_stays_with_its_abstract(heading, template, between, width):
    papers = papers_in(heading + layout(template, between, width))
    assert [(one.title, one.abstract) for one in papers] == [*zip(TITLES, ABSTRACTS, strict=True)]
    assert {one.authors for one in papers} == {AUTHORS if "{authors}" in template else ()}


def test_a_link_beside_an_abstract_is_the_papers_own():
    for template in ("{title}\n{link}\n{abstract}", "{title}\n{abstract}\n{link}"):
        papers = papers_in(layout(template.replace("{link}", "arXiv:2401.0000{n}"), "\n\n"))
        assert [(one.id, one.title) for one in papers] == [
            (f"arxiv:2401.0000{n}", title) for n, title in enumerate(TITLES, 1)
        ]


@pytest.mark.parametrize(
    "abstract",
    [
        ABSTRACTS[0] + " Data: https://doi.org/10.5281/zenodo.1",
        "The method of arXiv:2107.07511 also works on images of snails.",
        "We extend a known bound to all snails (arXiv:2107.07511).",
        "arXiv:2107.07511 gave a bound for slugs, and here it is carried over to snails at last.",
    ],
)
def test_an_abstract_that_mentions_an_identifier_does_not_take_it(abstract):
    (paper,) = papers_in(abstract)
    assert (paper.abstract, paper.identifiers, paper.url) == (abstract, (), "")


def test_the_sections_of_a_structured_abstract_are_one_paper():
    sections = [f"{name}: {ABSTRACTS[0]}" for name in ("Background", "Methods", "Results")]
    papers = papers_in("\n\n".join(sections * 2))
    assert [paper.abstract for paper in papers] == [" ".join(sections)] * 2


def test_abstracts_in_lower_case_stay_apart():
    lower = [abstract.lower() for abstract in ABSTRACTS]
    assert [paper.abstract for paper in papers_in("\n\n".join(lower))] == lower


def test_a_title_about_papers_is_no_heading_among_titled_papers():
    text = f"Ranking Papers for Readers\n{ABSTRACTS[0]}\n\n{TITLES[1]}\n{ABSTRACTS[1]}"
    assert [paper.title for paper in papers_in(text)] == ["Ranking Papers for Readers", TITLES[1]]


def test_among_references_a_remark_around_an_identifier_is_one_too():
    text = "- 2401.00001\n- 2401.00002\n- I loved arXiv:2401.00003, and we should all read it soon."
    assert [paper.id for paper in papers_in(text)] == [f"arxiv:2401.0000{n}" for n in (1, 2, 3)]


def test_chinese_is_joined_without_spaces():
    abstract = "蜗牛在夜间很难计数，因此我们在十二个花园中放置了小型相机。" * 3
    wrapped = "\n".join(textwrap.wrap(abstract, 25))
    papers = papers_in(f"用小型相机统计蜗牛\n{wrapped}\n\n桥梁在盐和霜中的老化\n{abstract}")
    assert [(paper.title, paper.abstract) for paper in papers] == [
        ("用小型相机统计蜗牛", abstract),
        ("桥梁在盐和霜中的老化", abstract),
    ]


def test_a_list_of_identifiers_and_links_accounts_for_every_line():
    reading = read(
        b"""# To read
2107.07511  # A Good Introduction
- https://doi.org/10.1234/a
- [Counting Garden Snails](https://arxiv.org/abs/2401.00001) - nice figures
- How bridges age in winter: doi:10.1234/b
2401.00002, 2401.00003
# 2401.00004
PMID: 123
https://example.org/page
2401.005
""",
        "list.md",
    )
    assert [(paper.id, paper.title) for paper in reading.papers] == [
        ("arxiv:2107.07511", ""),
        ("doi:10.1234/a", ""),
        ("arxiv:2401.00001", "Counting Garden Snails"),
        ("doi:10.1234/b", "How bridges age in winter"),
        ("arxiv:2401.00002", ""),
        ("arxiv:2401.00003", ""),
        ("pmid:123", ""),
    ]
    assert reading.papers[0].url == "https://arxiv.org/abs/2107.07511"
    assert [skipped.line for skipped in reading.skipped] == [1, 7, 9, 10]


@pytest.mark.parametrize("template", ["{title}\n{id}", "{id}\n{title}", "{id}\t{title}"])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_titles_and_identifiers_pair_up_in_either_order(template, between):
    papers = papers_in(layout(template.replace("{id}", "2401.0000{n}"), between))
    assert [(paper.id[-1], paper.title) for paper in papers] == [*zip("123", TITLES, strict=True)]


@pytest.mark.parametrize("template", ["{title}", "* {title}", "{n}. {title}"])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_bare_titles_are_papers(template, between):
    papers = papers_in("Papers I liked:\n" + layout(template, between))
    assert [(paper.title, paper.abstract) for paper in papers] == [(one, "") for one in TITLES]


def test_the_manuals_example_reads_as_it_says():
    manual = (Path(__file__).parents[2] / "docs/reference/files.md").read_text()
    papers = papers_in(manual.split("```text\n")[1].split("```")[0])
    assert [(paper.title, bool(paper.abstract), len(paper.identifiers)) for paper in papers] == [
        ("", True, 0),
        ("A Title Above Its Abstract", True, 0),
        ("", False, 1),
        ("A title with its link", False, 1),
    ]


def test_a_file_of_numbers_is_taken_as_pmids_and_says_so():
    reading = read(b"23039619\n27169098\n", "pmid.txt")
    assert [paper.id for paper in reading.papers] == ["pmid:23039619", "pmid:27169098"]
    assert "PubMed" in reading.warnings[0]


def test_the_owners_abstracts_lose_no_word_or_formula(shared):
    path = shared / "data" / "icml2025-abstracts.txt"
    reading = read_file(path)
    written = [line for line in path.read_text().splitlines() if line.strip()][1:]
    assert len(reading.papers) == len(written) == 19
    assert [skipped.line for skipped in reading.skipped] == [1]
    for paper, text in zip(reading.papers, written, strict=True):
        assert not paper.title
        assert all(formula in paper.abstract for formula in re.findall(r"\$.*?\$", text))
        words = re.findall(r"(?<![\\\w])\w+", text)
        assert all(fold(word) in fold(paper.abstract) for word in words)
        assert not re.search(r"\\|\*\*|``", re.sub(r"\$.*?\$", "", paper.abstract))


@pytest.mark.parametrize("width", [60, 72, 80, 100, 120])
def test_the_owners_abstracts_read_the_same_when_wrapped(shared, width):
    text = (shared / "data" / "icml2025-abstracts.txt").read_text()
    options = {"break_on_hyphens": False, "break_long_words": False}
    wrapped = "\n".join(textwrap.fill(line, width, **options) for line in text.splitlines())
    assert papers_in(wrapped) == papers_in(text)
