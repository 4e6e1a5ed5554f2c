"""What holds for all formats, on the same two papers written in each."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.errors import FormatError
from recommender.formats import read

PAPERS = [
    {"t": "Counting snails", "a": "We count them at night, near Zürich.", "d": "10.1234/a", "n": 1},
    {"t": "Ageing bridges", "a": "Frost matters more than salt does.", "d": "10.1234/b", "n": 2},
]
AUTHORS = ["Jane Doe", "John Roe"]


def each(template, head="", between="", foot=""):
    return head + between.join(template % paper for paper in PAPERS) + foot


PLAIN = json.dumps(
    {"title": "%(t)s", "abstract": "%(a)s", "authors": AUTHORS, "doi": "%(d)s", "year": 2024}
)
CSL = json.dumps(
    {
        "title": "%(t)s",
        "abstract": "%(a)s",
        "DOI": "%(d)s",
        "issued": {"date-parts": [[2024, 3]]},
        "author": [{"given": "Jane", "family": "Doe"}, {"literal": "John Roe"}],
    },
    indent=1,
)
FILES = {
    "bibtex": each(
        "@article{k,\n title = {%(t)s},\n author = {Doe, Jane and Roe, John},\n"
        " abstract = {%(a)s},\n doi = {%(d)s},\n year = 2024\n}\n"
    ),
    "ris": each(
        "%(n)d.\nTY  - JOUR\nT1  - %(t)s\nA1  - Doe, Jane\nA1  - Roe, John\nN2  - %(a)s\n"
        "DO  - https://dx.doi.org/%(d)s\nY1  - 2024//\nER  - \nLink to the full text\n\n",
        head="Provider: Example\n\n",
    ),
    "nbib": each(
        "PMID- %(n)d\nDP  - 2024 Mar\nTI  - %(t)s\nLID - e1 [pii]\nLID - %(d)s [doi]\nAB  -\n"
        "      %(a)s\nFAU - Doe, Jane\nAU  - Doe J\nFAU - Roe, John\nAU  - Roe J\nSO  - J.\n\n"
    ),
    "ovid": each(
        "<%(n)d>\nVN  - Ovid Technologies\nTI  - %(t)s\nFA  - Doe, Jane\nFA  - Roe, John\n"
        "DO  - %(d)s\nYR  - 2024\nAB  - %(a)s\n\n"
    ),
    "web of science": each(
        "PT J\nAU Doe, J\n   Roe, J\nAF Doe, Jane\n   Roe, John\nTI %(t)s\nID SNAILS\nAB %(a)s\n"
        "PY 2024\nDI %(d)s\nER\n\n",
        head="FN Clarivate\nVR 1.0\n",
        foot="EF",
    ),
    "endnote": each(
        "%%0 Journal Article\n%%T %(t)s\n%%A Doe, Jane\n%%A Roe, John\n%%D 2024\n%%R %(d)s\n"
        "%%X %(a)s\n\n"
    ),
    "endnote xml": each(
        "<record><contributors><authors><author>Doe, Jane</author><author>Roe, John</author>"
        "</authors></contributors><titles><title><style>%(t)s</style></title></titles>"
        "<dates><year>2024</year></dates><abstract>%(a)s</abstract>"
        "<electronic-resource-num>%(d)s</electronic-resource-num></record>\n",
        head='<?xml version="1.0" encoding="UTF-8"?>\n<xml><records>',
        foot="</records></xml>",
    ),
    "pubmed text": each(
        "%(n)d. J Tests. 2024 Mar;1(2):3.\n\n%(t)s\n\nJane Doe(1), John Roe(1).\n\n"
        "Author information:\n(1)A place.\n\n%(a)s\n\n© 2024.\n\nDOI: %(d)s\nPMID: %(n)d\n\n\n"
    ),
    "json lines": each(PLAIN + "\n"),
    "json": each(PLAIN, '{"warnings": [], "papers": [\n', ",\n", "\n]}"),
    "csl": each(CSL, "[\n", ",\n", ",\n]"),
    "scopus": each(
        '"Doe J.; Roe J.","Doe, Jane (1); Roe, John (2)","%(t)s",2024,"%(d)s","%(a)s"\n',
        head='"Authors","Author full names","Title","Year","DOI","Abstract"\n',
    ),
    "web of science sheet": each(
        "J\tDoe, J; Roe, J\tDoe, Jane; Roe, John\t%(t)s\tSNAILS\t%(a)s\t2024\t%(d)s\t\n",
        head="PT\tAU\tAF\tTI\tID\tAB\tPY\tDI\n",
    ),
    "home-made sheet": each(
        "%(t)s;Jane Doe and John Roe;%(a)s;%(d)s;2024\n;;;;\n",
        head="My list;;;;\n\n TITLE ;Author(s);abstract (copied);Doi;YEAR\n",
    ),
    "markdown table": each(
        "| [%(t)s](https://doi.org/%(d)s) | Jane Doe, John Roe | %(a)s | 2024 |\n",
        head="# Papers\n\n| Title | Authors | Abstract | Year |\n|---|---|---|--:|\n",
    ),
    "labelled text": each(
        "Title: %(t)s\nAuthors: Jane Doe, John Roe\nYear: 2024\nDOI: %(d)s\nAbstract: %(a)s\n\n"
    ),
}
SAVED = {
    "utf-8": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode("utf-8-sig")),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("format", FILES)
def test_the_content_gives_the_same_papers_under_a_misleading_name(format, saved):
    reading = read(SAVED[saved](FILES[format]), "download.pdf")
    assert [(one.title, one.abstract, one.id) for one in reading.papers] == [
        (paper["t"], paper["a"], f"doi:{paper['d']}") for paper in PAPERS
    ]
    assert [(list(one.authors), one.year) for one in reading.papers] == [(AUTHORS, 2024)] * 2
    assert not reading.truncated
    assert not reading.warnings


@pytest.mark.parametrize(
    "format",
    [
        "bibtex",
        "ris",
        "nbib",
        "web of science",
        "pubmed text",
        "json lines",
        "json",
        "csl",
        "scopus",
    ],
)
def test_a_half_written_file_says_so_and_gives_no_half_paper(format):
    text = FILES[format]
    reading = read(text[: text.index("more than salt")].encode(), "library")
    assert [paper.title for paper in reading.papers] == ["Counting snails"]
    assert reading.truncated
    assert "ends in the middle" in reading.skipped[-1].reason


@pytest.mark.parametrize("format", ["ris", "web of science"])
def test_tags_survive_a_word_processor_or_a_terminal(format):
    text = FILES[format]
    mangled = text.replace("- We", "– We").replace(" We", "\xa0We").replace("\nD", "\n\x1b[0mD")
    assert read(mangled.encode(), "f").papers == read(text.encode(), "f").papers


@st.composite
def damaged_files(draw):
    data = bytearray(draw(st.sampled_from(list(FILES.values()))).encode())
    marks = st.sampled_from([bytes([mark]) for mark in b'{}[]",;\n\t@\\#|<>%=:- '])
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 40))] = draw(marks | st.binary(max_size=3))
    return bytes(data)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["title", "id", "author", "papers", "issued", "date-parts", "ids"]),
            inner,
        )
    ),
    max_leaves=8,
)
WORDS = [
    "\n",
    "\n\n",
    "# ",
    "- ",
    "1. ",
    "Title:",
    "Abstract",
    "2401.00001",
    "http://a.b",
    " ",
    ".",
]
WORDS += [
    "Jane Doe, John Roe",
    "We count the snails at night.",
    "Garden Snails",
    "**",
    "[a](",
    "论",
]


@settings(max_examples=1200)
@given(
    damaged_files()
    | st.binary()
    | JSON_VALUES.map(lambda value: json.dumps(value).encode())
    | st.lists(st.sampled_from(WORDS), max_size=30).map(lambda words: "".join(words).encode()),
    st.sampled_from(["file.txt", "file.csv"]),
)
def test_any_bytes_give_papers_or_a_message_that_names_the_file(data, name):
    try:
        papers = read(data, name).papers
    except FormatError as error:
        assert str(error).startswith(name)
    else:
        assert papers
        assert all(paper.url.lower().startswith("http") for paper in papers if paper.url)


@pytest.mark.parametrize(
    ("format", "written", "retyped"),
    [
        ("ovid", "  - ", "  – "),
        ("ovid", "\n", " \n"),
        ("home-made sheet", "(copied)", "（copied）"),
        ("web of science sheet", "PT\tAU\tAF\tTI\tID", "Pt\tAu\tAf\tTi\tId"),
    ],
)
def test_a_retyped_file_gives_the_same_papers(format, written, retyped):
    text = FILES[format]
    assert (
        read(text.replace(written, retyped).encode(), "f").papers == read(text.encode(), "f").papers
    )
