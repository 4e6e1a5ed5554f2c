"""Repetitive input is read, skipped or refused in time that grows with its size.

Nothing is timed. Each input is large enough that a quadratic reader would take many minutes.
"""

import json
import tracemalloc

import feedparser
import pytest

from recommender.errors import FormatError
from recommender.formats import feed, limits, read
from recommender.names import split_authors

GOOD = "<item><title>Snails</title></item>"


def rss(items, head=""):
    return f"<rss><channel>{head}{items}</channel></rss>".encode()


@pytest.mark.parametrize(("repeats", "url"), [(1000, "https://example.org/a"), (40_000, "")])
def test_a_link_of_repeated_tracking_is_cleaned_or_left_out(repeats, url):
    link = "https://example.org/a" + "?rss=" * repeats
    (paper,) = read(rss(f"<item><title>Snails</title><link>{link}</link></item>"), "f").papers
    assert paper.url == url


def test_one_broken_entry_does_not_make_each_entry_carry_the_feeds_head(monkeypatch):
    parsed, parse = [], feedparser.parse

    def counting(stream, **options):
        parsed.append(len(stream.getvalue()))
        return parse(stream, **options)

    monkeypatch.setattr(feedparser, "parse", counting)
    data = rss(GOOD * 200 + "<item><title>a <b</title></item>", "<category>a</category>" * 200)
    assert len(feed.read(data, "f").papers) >= 200
    assert sum(parsed) < 2 * len(data)


def test_a_stray_sign_in_an_entry_is_its_text():
    (paper,) = read(rss("<item><title>p < 0.05, n<5 & more</title></item>"), "f").papers
    assert paper.title == "p < 0.05, n<5 & more"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (f"<title>{'a ' * limits.TEXT_CHARACTERS}</title>", limits.LONG_TEXT),
        (f"<description>{'a ' * limits.TEXT_CHARACTERS}</description>", limits.LONG_TEXT),
        (f"<title>A</title><x>{'a' * limits.ENTRY_CHARACTERS}</x>", limits.LONG_ENTRY),
        (f"<title>{'<a ' * 300_000}</title>", "malformed"),
    ],
    ids=["title", "abstract", "entry", "broken"],
)
def test_an_oversized_entry_of_a_feed_costs_only_itself(content, reason):
    reading = read(rss(f"<item>{content}</item>{GOOD}"), "f")
    assert [paper.title for paper in reading.papers] == ["Snails"]
    assert reason in reading.skipped[0].reason


@pytest.mark.parametrize(
    "text",
    [
        "@string{s = {" + "word " * 18_000 + "}}\n" + "@misc{a, abstract = s # s}\n" * 500,
        "@book{v, author = {"
        + " and ".join(["Doe, Jane"] * 10_000)
        + "}}\n"
        + "@misc{a, title = {T}, crossref = {v}}\n" * 500,
    ],
    ids=["string", "crossref"],
)
def test_references_that_multiply_a_file_are_refused_in_little_memory(text):
    read(b"@misc{a, title = {The modules are loaded}}", "f.bib")
    tracemalloc.start()
    try:
        with pytest.raises(FormatError, match=r"f\.bib repeats long texts.*10 times"):
            read(text.encode(), "f.bib")
        assert tracemalloc.get_traced_memory()[1] < 30 * 2**20
    finally:
        tracemalloc.stop()


SPACE = " " * 400_000
ARXIV = '<feed xmlns:arxiv="http://arxiv.org/schemas/atom"><entry><id>oai:arXiv.org:2401.00001</id>'
REPETITIVE = {
    "links in a title": "title\n" + "[a](http://" * 9000,
    "space in an entry's opening": "@misc{a, title = {Snails}}\n@misc(" + SPACE,
    "space in a list": "[" + SPACE + '{"title": "Snails"}]',
    "space after a broken list": '[{"title": "Snails"},\n{"title" 1}]' + SPACE + "x",
    "comments before text": "<!---->\n" * 500 + "\nWe count the snails at night.",
    "a table by columns": json.dumps(
        {"title": {"0": "Snails"} | dict.fromkeys(map(str, range(1, 3000)))}
        | {f"c{n}": {} for n in range(30_000)}
    ),
    "stops in a comment": f"{ARXIV}<arxiv:comment>{'. ' * 200_000}</arxiv:comment></entry></feed>",
    "nested affiliations": f"{ARXIV}<author><name>A B {'(' * 200_000}{')' * 200_000}</name>"
    "</author></entry></feed>",
    "quotes that never close": "title,year\nSnails,2020\n" + '","\n' * 10_000 + "Slugs,2020\n",
}


@pytest.mark.parametrize("kind", REPETITIVE)
def test_a_repetitive_file_gives_its_paper(kind):
    name = "f.csv" if REPETITIVE[kind].startswith("title") else "f"
    assert read(REPETITIVE[kind].encode(), name).papers


def test_a_long_row_of_identifiers_gives_a_paper_for_each():
    row = " ".join(f"2401.{number:05}" for number in range(20_000))
    assert len(read(row.encode(), "f").papers) == 20_000


def test_a_long_list_of_names_is_split():
    names = split_authors(" and ".join(["García Márquez, Gabriel José"] * 10_000))
    assert names == ("Gabriel José García Márquez",) * 10_000
