import json
from datetime import date
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.errors import FormatError
from recommender.formats import read_file, replies
from tests.sources.constructed import assert_same_words, crossref_list, europepmc, work


def text_of(elements):
    return " ".join("".join(element.itertext()) for element in elements)


def crossref(document):
    for one in document["message"].get("items", [document["message"]]):
        title = " ".join([*one.get("title", []), *one.get("subtitle", [])])
        people = [
            p.get("name") or f"{p.get('given', '')} {p['family']}" for p in one.get("author", [])
        ]
        yield title, people, one.get("abstract", "").split("</jats:title>", 1)[-1]


def biorxiv(document):
    for one in document["collection"]:
        yield one["title"], one["authors"].split(";"), one["abstract"]


def europe(document):
    for one in document["resultList"]["result"]:
        yield one.get("title", ""), list(filter(None, one.get("authorString", "").split(","))), ""


def openalex(document):
    for one in document.get("results", [document]):
        people = [entry["author"]["display_name"] for entry in one["authorships"]]
        yield one["title"], people, " ".join(one["abstract_inverted_index"] or [])


def openreview(document):
    for note in document["notes"]:
        title, people, abstract = (
            note["content"][k]["value"] for k in ("title", "authors", "abstract")
        )
        yield title, [p if isinstance(p, str) else p["fullname"] for p in people], abstract


def semanticscholar(document):
    for one in filter(None, document):
        yield one["title"], [person["name"] for person in one["authors"]], one["abstract"]


def zotero(document):
    for item in document if isinstance(document, list) else [document]:
        data = item["data"]
        creators = [p for p in data["creators"] if p["creatorType"] == "author"] or data["creators"]
        people = [p.get("name") or f"{p['firstName']} {p['lastName']}" for p in creators]
        # A web page without an author or a DOI is a bookmark.
        if people or data["itemType"] != "webpage" or "/doi/" in data["url"]:
            yield data["title"], people, data["abstractNote"]


def pubmed(root):
    for one in root.iterfind("*/MedlineCitation/Article"):
        people = [
            text_of(p.findall("ForeName") + p.findall("LastName") + p.findall("CollectiveName"))
            for p in one.iter("Author")
        ]
        parts = (f"{p.get('Label', '')} {text_of([p])}" for p in one.iter("AbstractText"))
        yield text_of(one.iter("ArticleTitle")), people, " ".join(parts)


def oai(root):
    for one in root.iterfind(".//{*}metadata/*"):
        people = [
            text_of(part for part in person if not part.tag.endswith("affiliation"))
            for person in one.iterfind(".//{*}author")
        ]
        people = people or one.findtext("{*}authors").split(",")
        yield one.findtext("{*}title"), people, one.findtext("{*}abstract")


@pytest.mark.parametrize(
    ("pattern", "as_written"),
    [
        ("arxiv-oai/*", oai),
        ("biorxiv/*.json", biorxiv),
        ("crossref/[!e]*", crossref),
        ("europepmc/search-[!e]*", europe),
        ("openalex/[!a]*.json", openalex),
        ("openreview/*", openreview),
        ("pubmed/efetch*", pubmed),
        ("semanticscholar/batch*", semanticscholar),
        ("zotero-api/item*", zotero),
    ],
)
def test_a_recorded_reply_reads_as_it_is_written(shared, pattern, as_written):
    paths = list((shared / "samples").glob(pattern))
    assert paths
    for path in paths:
        parse = json.loads if path.suffix == ".json" else ElementTree.fromstring
        written = as_written(parse(path.read_bytes()))
        for paper, (title, people, abstract) in zip(read_file(path).papers, written, strict=True):
            assert_same_words(paper.title, title)
            assert_same_words(paper.abstract, abstract)
            assert_same_words(" ".join(paper.authors), " ".join(people))
            assert len(paper.authors) == len(people)


@pytest.mark.parametrize(
    ("name", "count"),
    [("pubmed/esearch.json", 3), ("pubmed/esearch.xml", 20), ("europepmc/search-idlist.json", 25)],
)
def test_a_list_of_ids_gives_papers_to_look_up(shared, name, count):
    path = shared / "samples" / name
    papers = read_file(path).papers
    assert len({paper.id for paper in papers}) == count
    assert all(p.id.removeprefix("pmid:") in path.read_text() and not p.text for p in papers)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("arxiv-api/error-400-bad-id.xml", "incorrect id format for abc"),
        ("crossref/error-400.json", "must be a positive integer"),
        ("crossref/error-404.txt", "error-404.txt"),
        ("europepmc/search-empty.json", "no papers"),
        ("openalex/error-404.txt", "web page"),
        ("pubmed/esearch-no-hits.xml", "no papers"),
        ("semanticscholar/error-404.json", "Paper with id 0 not found"),
        ("zotero-api/collections_doc.json", "list of collections"),
    ],
)
def test_a_recorded_error_is_a_message_and_no_paper(shared, name, said):
    with pytest.raises(FormatError, match=said):
        read_file(shared / "samples" / name)


def test_a_malformed_record_costs_only_itself():
    reading = replies.read_json(crossref_list(work("10.1234/a", author=7), None, work("10.1234/b")))
    assert [paper.id for paper in reading.papers] == ["doi:10.1234/b"]
    assert [s.reason for s in reading.skipped] == ["record 1 is malformed", "record 2 is malformed"]


def test_broken_and_deleted_oai_records_cost_only_themselves():
    record = "\n<record><metadata><arXivRaw><id>2609.0000{}</id>"
    record += "<title>{}</title></arXivRaw></metadata></record>"
    deleted = '\n<record><header status="deleted"/></record>'
    records = record.format(1, "a <b") + deleted + record.format(2, "Q & A")
    reading = replies.read_xml(
        f"<OAI-PMH><ListRecords>{records}</ListRecords></OAI-PMH>".encode(), "x"
    )
    assert [(paper.id, paper.title) for paper in reading.papers] == [("arxiv:2609.00002", "Q & A")]
    assert [skipped.line for skipped in reading.skipped] == [2, 3]


def test_a_pubmed_article_keeps_inline_text_and_never_takes_a_references_doi():
    data = b"""<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article>
    <Journal><JournalIssue><PubDate><MedlineDate>2025 Nov-Dec</MedlineDate></PubDate></JournalIssue>
    </Journal><ArticleTitle>CO<sub>2</sub> in <i>E. coli</i></ArticleTitle>
    <AuthorList><Author><CollectiveName>The Example Group</CollectiveName></Author></AuthorList>
    </Article></MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez">
    <Year>2026</Year><Month>1</Month><Day>2</Day></PubMedPubDate></History><ReferenceList>
    <Reference><ArticleIdList><ArticleId IdType="doi">10.1234/cited</ArticleId></ArticleIdList>
    </Reference></ReferenceList></PubmedData></PubmedArticle><PubmedBookArticle><BookDocument>
    <PMID>8</PMID><Book><BookTitle>A book</BookTitle></Book></BookDocument></PubmedBookArticle>
    </PubmedArticleSet>"""
    article, book = replies.read_xml(data, "x").papers
    assert (article.title, article.identifiers) == ("CO2 in E. coli", ("pmid:7",))
    assert (article.authors, article.year) == (("The Example Group",), 2025)
    assert (article.date, book.id, book.title) == (date(2026, 1, 2), "pmid:8", "A book")


def test_biorxivs_typesetting_marks_are_removed():
    abstract = "TGF-{beta} acts.O_LIOne point.C_LI O_FIG O_LINKSMALLFIG WIDTH=200 C_FIG"
    document = {"messages": [{"status": "ok"}], "collection": [{"abstract": abstract}]}
    assert replies.read_json(document).papers[0].abstract == "TGF-β acts. One point."


def test_openreview_notes_of_both_versions_are_read_without_their_reviews():
    notes = [
        {"id": "a", "content": {"title": {"value": "Blind"}}},
        {"id": "b", "content": {"title": "Old", "authors": ["Ann Example"]}},
        {"id": "c", "replyto": "b", "content": {"title": "Official review"}},
    ]
    papers = replies.read_json({"notes": notes}).papers
    assert [(p.title, p.authors) for p in papers] == [("Blind", ()), ("Old", ("Ann Example",))]
    with pytest.raises(FormatError, match="verification required"):
        replies.read_json({"name": "ChallengeRequiredError", "message": "verification required"})


@pytest.mark.parametrize(
    "document",
    [[], {}, None, [{"title": "A", "key": "a"}], {"papers": []}, {"title": "A", "error": "0.1"}],
)
def test_other_json_is_left_to_other_readers(document):
    assert replies.read_json(document) is None


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["value", "id", "name"]), inner)
    ),
    max_leaves=4,
)
FIELDS = ["title", "author", "authors", "abstract", "DOI", "doi", "date", "type", "issued", "pdate"]


@given(st.dictionaries(st.sampled_from(FIELDS), VALUES))
def test_a_record_of_any_shape_is_read_or_accounted_for(record):
    for document in (
        crossref_list(record),
        europepmc(record),
        {"messages": [{"status": "ok"}], "collection": [record]},
        {"notes": [{"id": "a", "content": record} | record]},
        [{"paperId": "a"} | record],
        [{"authorships": []} | record],
        [{"key": "A", "data": {"itemType": "book"} | record}],
    ):
        reading = replies.read_json(document)
        assert len(reading.papers) + len(reading.skipped) == 1


@pytest.mark.parametrize(
    "name", ["arxiv-api/empty-200.xml", "arxiv-rss/empty-sunday-2024-03-17.xml"]
)
def test_an_empty_feed_is_a_valid_result(shared, name):
    reading = read_file(shared / "samples" / name)
    assert (reading.papers, reading.skipped) == ([], [])
    assert "no papers" in reading.warnings[0]


def test_openalexs_authors_are_not_taken_for_papers():
    authors = [{"id": "https://openalex.org/A1", "display_name": "Jane Doe"}]
    reading = replies.read_json({"meta": {"db_response_time_ms": 9}, "results": authors})
    assert (reading.papers, len(reading.skipped)) == ([], 1)
