import contextlib
from datetime import date
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.errors import FormatError
from recommender.formats import feed, read_file
from tests.sources.constructed import assert_same_words

TRICKY = "For $a<b$ and $c>d$, <think> helps R&D."


def rss(*items):
    return (
        '<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>\n'
        + "\n".join(items)
        + "\n</channel></rss>"
    )


def item(title="A title", text="", more=""):
    return f"<item><title>{title}</title><description>{escape(text)}</description>{more}</item>"


def atom(entry):
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{entry}</entry></feed>'


def read(text):
    return feed.read(text.encode(), "the feed")


def arxiv_item(text="Text", authors="Ann Example"):
    more = f"<guid>oai:arXiv.org:2604.10929v2</guid><dc:creator>{authors}</dc:creator>"
    return item(text=f"arXiv:2604.10929v2 Announce Type: new \nAbstract: {text}", more=more)


@pytest.mark.parametrize(
    "document",
    [
        rss(item(text=TRICKY)),
        rss(arxiv_item(TRICKY)),
        rss(item(text=f"<p>{escape(TRICKY)}</p>")),
        atom(f"<summary>{escape(TRICKY)}</summary>"),
        atom(f'<content type="html">{escape(escape(TRICKY))}</content>'),
        atom(
            f'<summary type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{escape(TRICKY)}</div></summary>'
        ),
    ],
)
def test_formulas_and_unknown_tags_survive(document):
    assert read(document).papers[0].abstract == TRICKY


def test_an_arxiv_entry_has_no_version_and_its_authors_no_affiliations():
    authors = r"Andr\'e Example (Lab A, Town (North)), Bo Sample, Jr., Cy and Di Test"
    [paper] = read(rss(arxiv_item(authors=authors))).papers
    assert paper.id == "arxiv:2604.10929"
    assert paper.authors == ("André Example", "Bo Sample Jr.", "Cy", "Di Test")


@pytest.mark.parametrize(
    ("text", "withdrawn"),
    [
        ("This paper has been withdrawn by the author due to an error.", True),
        ("We study how cash is withdrawn from banks.", False),
        ("Withdrawn consent biases trials.", False),
    ],
)
def test_a_notice_of_withdrawal_is_no_abstract(text, withdrawn):
    [paper] = read(rss(arxiv_item(text))).papers
    assert (paper.withdrawn, paper.abstract) == (withdrawn, "" if withdrawn else text)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Q & A", "Q & A"),
        ("Caf&eacute;&nbsp;au lait", "Café au lait"),
        ("Bell\x07 and&#1; escape", "Bell and escape"),
        ("x" * 5000, "x" * 5000),
        ("0", "0"),
    ],
)
def test_an_odd_title_is_read(title, expected):
    assert read(rss(item(title))).papers[0].title == expected


@pytest.mark.parametrize(
    "bad", ["<item></item>", "<item><title>a <b</title></item>", "<item><title>Never closed"]
)
def test_a_bad_entry_is_accounted_for_and_does_not_harm_the_others(bad):
    reading = read(rss(item("First", TRICKY), bad, item("Last", "Text")))
    assert (reading.papers[0].abstract, reading.papers[-1].title) == (TRICKY, "Last")
    assert len(reading.papers) + len(reading.skipped) == 3
    assert all(skipped.line == 3 for skipped in reading.skipped)


def test_a_cut_at_any_byte_gives_only_whole_entries():
    data = rss(item("Één", "Ünïcode"), item("Two", "Text")).encode()
    whole = feed.read(data, "feed").papers
    for end in range(data.index(b"</item>") + 7, len(data)):
        reading = feed.read(data[:end], "feed")
        assert (reading.papers, reading.truncated) == (whole[: data[:end].count(b"</item>")], True)


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("utf-8", "utf-8-sig"), ("utf-16", "utf-16"), ("iso-8859-1", "cp1252"), ("utf-8", "cp1252")],
)
def test_the_encoding_does_not_change_the_text(declared, encoding):
    document = f'<?xml version="1.0" encoding="{declared}"?>' + rss(item("Gödel’s café"))
    assert feed.read(document.encode(encoding), "feed").papers[0].title == "Gödel’s café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_refused(encoding):
    document = '<!DOCTYPE rss [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + rss(item("&b;"))
    with pytest.raises(FormatError, match="XML entities"):
        feed.read(document.encode(encoding), "feed")


def test_a_body_that_is_a_path_is_not_opened(tmp_path):
    (path := tmp_path / "feed.xml").write_text(rss(item()))
    with pytest.raises(FormatError, match="not an RSS or Atom feed"):
        read(str(path))


def test_a_guid_that_repeats_is_no_entry_key():
    papers = read(rss(*(item(t, more=f"<guid>{g}</guid>") for t, g in ("a1", "b1", "c2")))).papers
    assert [bool(paper.entry_key) for paper in papers] == [False, False, True]


@pytest.mark.parametrize(
    ("description", "abstract"),
    [
        ("<p>Examples, Published online: 18 July 2026; doi:10.1234/a</p>A teaser.", "A teaser."),
        ("<p>Examples, Published online: 18 July 2026; doi:10.1234/a</p>A title", ""),
        ("Examples, Volume 390, Issue 6771, Page 345-350, October 2026. <br/>", ""),
        ("Journal of Examples, Ahead of Print.", ""),
        ("<p>Publication date: May 2026</p><p><b>Source:</b> Examples, Volume 3</p>", ""),
        ("<p>by Ann Example, Bo Sample</p>We find it.", "We find it."),
        (
            "Author(s): Ann Example<br/><p>We find it.</p>[Ex. 1, 2] Published Mon May 04",
            "We find it.",
        ),
        ("<h2>Abstract</h2><p>We find it.</p><p>© 2026 The Authors</p>", "We find it."),
        ("No abstract available", ""),
        ("Abstract Meaning Representation helps.", "Abstract Meaning Representation helps."),
    ],
)
def test_boilerplate_is_never_an_abstract(description, abstract):
    assert read(rss(item(text=description))).papers[0].abstract == abstract


def test_a_text_under_several_titles_is_boilerplate_too():
    papers = read(rss(item("a", "Subscribe now."), item("b", "Subscribe now."), item("c", "Own.")))
    assert [paper.abstract for paper in papers.papers] == ["", "", "Own."]


def test_boilerplate_still_gives_the_authors_and_the_journal():
    text = "<p>Source: Examples, Volume 3</p><p>Author(s): Ann Example, Bo Sample</p>"
    link = "<link>https://example.org/a?dgcid=rss_sd_all</link>"
    [paper] = read(rss(item(text=text, more=link))).papers
    assert (paper.authors, paper.venue) == (("Ann Example", "Bo Sample"), "Examples")
    assert (paper.url, paper.date) == ("https://example.org/a", None)


def test_a_feed_gives_every_identifier_and_only_web_links():
    more = "<dc:identifier>pmid:7</dc:identifier><dc:identifier>doi:10.1234/A</dc:identifier>"
    more += "<link>javascript:alert(1)</link><dc:date>2026-6-3</dc:date>"
    [paper] = read(rss(item(more=more))).papers
    assert paper.identifiers == ("pmid:7", "doi:10.1234/a")
    assert (paper.url, paper.date) == ("https://pubmed.ncbi.nlm.nih.gov/7/", date(2026, 6, 3))


@given(
    st.integers(0, 400),
    st.integers(0, 20),
    st.binary(max_size=8) | st.text("<>&/;#!x").map(str.encode),
)
def test_damage_never_crashes_the_reader(place, length, noise):
    data = rss(arxiv_item(), item(text=TRICKY)).encode()
    with contextlib.suppress(FormatError):
        reading = feed.read(data[:place] + noise + data[place + length :], "feed")
        assert all(paper.text or paper.identifiers for paper in reading.papers)


@pytest.mark.parametrize(
    ("name", "count", "abstracts"),
    [
        ("arxiv-api/old-style-id.xml", 1, 1),
        ("arxiv-api/search-fastpaper.xml", 3, 3),
        ("arxiv-api/search-page1.xml", 10, 10),
        ("arxiv-api/search-page2.xml", 10, 10),
        ("arxiv-api/two-ids-one-found.xml", 1, 1),
        ("arxiv-atom/cs.AI-2025-08-20.xml", 7, 7),
        ("arxiv-atom/cs.AI-2025-08-20-first-version.xml", 86, 86),
        ("arxiv-rss/four-categories-2026-09-24.xml", 4, 4),
        ("biorxiv/rss-one-item.rdf", 1, 1),
        ("biorxiv/rss-plant-biology.rdf", 30, 30),
        ("journal-rss/nature-2024.rdf", 75, 65),
        ("journal-rss/science-old-highwire.rdf", 69, 0),
    ],
)
def test_a_recorded_feed_reads_as_it_is_written(shared, name, count, abstracts):
    path = shared / "samples" / name
    parser = ElementTree.XMLPullParser()  # one of the files breaks off
    parser.feed(path.read_bytes())
    entries = [e for _, e in parser.read_events() if e.tag.split("}")[-1] in ("item", "entry")]
    papers = read_file(path).papers
    assert (len(papers), sum(bool(paper.abstract) for paper in papers)) == (count, abstracts)
    for paper, entry in zip(papers, entries, strict=True):
        texts = (entry.findtext(f"{{*}}{tag}", "") for tag in ("summary", "description", "encoded"))
        people = [
            e.text or "" for tag in ("creator", "name") for e in entry.iterfind(f".//{{*}}{tag}")
        ]
        assert_same_words(paper.title, entry.findtext("{*}title"))
        assert_same_words(" ".join(paper.authors), " ".join(people))
        if paper.abstract:
            assert_same_words(paper.abstract, "".join(texts))
        assert paper.identifiers
        assert paper.date
