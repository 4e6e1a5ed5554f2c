"""What publishers' feeds and databases' exports write. All files here are constructed."""

import json
from datetime import date
from pathlib import Path

import pytest

from recommender.errors import FormatError
from recommender.formats import feed, read, read_file
from recommender.messages.exports import paper_record

EXPORTS = Path(__file__).parent / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_gives_its_papers(name):
    reading = read_file(EXPORTS / name)
    record, expected = paper_record(reading.papers[0]), EXPECTED[name]
    assert {key: record[key] for key in expected["first"]} == expected["first"]
    assert (len(reading.papers), reading.skipped, reading.warnings) == (expected["count"], [], [])


OWN = "We gauged twelve streams. Dammed reaches kept flowing for longer."


def papers_of(text, name="export.txt"):
    return read(text.encode(), name).papers


@pytest.mark.parametrize(
    "written",
    [
        f"{OWN} © 2026 Example Ltd. All rights reserved.",
        f"{OWN}© The Author(s), under exclusive licence to Example Press 2026.",
        f"{OWN} (C) 2026 Example B.V. All rights reserved.",
        f"{OWN} Copyright © 2026 the authors. Personal use of this material is permitted.",
        f"{OWN} Published by Elsevier Inc.",
        f"{OWN} (PsycInfo Database Record (c) 2026 APA, all rights reserved)",
        f"{OWN} [ABSTRACT FROM PUBLISHER] Copyright of Streams is the property of Example Press.",
        f"{OWN} (As Provided)",
        f"{OWN} This article is protected by copyright. All rights reserved.",
        f"© 2016 Example B.V. All rights reserved.{OWN}",
        f"© 2019 by the authors. Licensee Example, Basel, Switzerland. {OWN}",
        f"Streams, Published online: 18 July 2026; doi:10.1234/a {OWN}",
        f"Streams, Volume 3, Issue 2, Page 1-9, March 2026. {OWN}",
        f"Ex J. 2026 Dec 21;12(3):101. doi: 10.1234/a. ABSTRACT {OWN} PMID:7 | DOI:10.1234/a",
    ],
)
@pytest.mark.parametrize(
    "template",
    [
        "TY  - JOUR\nTI  - Ponds\nAB  - %s\nER  - \n",
        "@article{a, title = {Ponds}, abstract = {%s}}",
        'title,abstract\nPonds,"%s"\n',
        '{"title": "Ponds", "abstract": "%s"}',
        "<rss><item><title>Ponds</title><description>%s</description></item></rss>",
    ],
    ids=["ris", "bibtex", "csv", "json", "feed"],
)
def test_notices_and_citations_are_no_part_of_an_abstract(template, written):
    assert papers_of(template % written)[0].abstract == OWN


@pytest.mark.parametrize(
    "abstract",
    [
        "We used the Health Scale© in two wards. It helped.",
        "Copyright law shapes science. Copyright 2020 reforms made it worse.",
        "We study (a) 2018 floods, (b) 2019 droughts and (c) 2020 Australian fires.",
        "Published by Darwin in 1859, the book changed biology.",
        "The data are at https://doi.org/10.1234/a for all who want them.",
    ],
)
def test_an_abstract_that_only_sounds_like_a_notice_stays_whole(abstract):
    assert papers_of(json.dumps({"title": "Ponds", "abstract": abstract}))[0].abstract == abstract


@pytest.mark.parametrize(
    "notes",
    [
        "M1  - Stone, P. (2011). An older study. Old Results, 4, 1-9 https://doi.org/10.1234/old",
        "N1  - References: An older study, Old Results, 4;\nAnother, doi:10.1234/old",
        "N1  - Stone P et al. An older study. Old Results 4.\nhttps://doi.org/10.1234/old",
        "N1  - Correction to: 10.1234/old",
        "N1  - PMID: 1\nN1  - PMID: 2",
    ],
)
def test_a_cited_works_identifier_is_not_the_records_own(notes):
    assert papers_of(f"TY  - JOUR\nTI  - Ponds\n{notes}\nER  - \n")[0].identifiers == ()


NAMES = "Olsen, Mira; McVarga, Tomas"
TABLES = {
    "Embase": "Title,Author Names,Source,Source title,Date of Publication,Medline PMID\n"
    f'Ponds,"{NAMES}",Streams (2026) 1,Streams,5 Mar 2026,7\n',
    "Embase by rows": '"TITLE","Ponds"\n"AUTHOR NAMES","Olsen, Mira","McVarga, Tomas"\n'
    '"SOURCE TITLE","Streams"\n"DATE OF PUBLICATION","5 Mar 2026"\n"MEDLINE PMID","7"\n',
    "Cochrane": "Author(s),Title,Source,Volume,Date,PubMed ID\n"
    f'"{NAMES}",Ponds,Streams,1,2026-03-05,PUBMED 7\n',
    "Dimensions": '"About the data: Exported on Mar 09, 2026."\n'
    "Rank,PMID,Title,Source title/Anthology title,Publication Date,Authors\n"
    f'1,7,Ponds,Streams,2026-03-05,"{NAMES}"\n',
    "Lens": "Lens ID,Title,Date Published,Source Title,Author/s,PMID\n"
    "1,Ponds,2026-03-05,Streams,Mira Olsen; Tomas McVarga,7\n",
    "ProQuest": f"Title,StoreId,Authors,pubdate,pubtitle,PMID\n"
    f'Ponds,1,"{NAMES}","Mar 5, 2026",Streams,7\n',
    "EBSCO": "an,title,publicationDate,contributors,source,volume,pmid\n"
    f'1,Ponds,20260305,"{NAMES}",Streams,1,7\n',
    "Rayyan": f"key,title,year,month,day,journal,authors,pubmed_id\n"
    f'a,Ponds,2026,3,5,Streams,"{NAMES}",7\n',
    "Springer": "Item Title,Publication Title,Item DOI,Authors,Date,PMID\n"
    "Ponds,Streams,,Mira OlsenTomas McVarga,2026-03-05,7\n",
    "Web of Science": f"PT\tAU\tTI\tSO\tPD\tPY\tPM\nJ\t{NAMES}\tPonds\tStreams\tMAR 5\t2026\t7\n",
    "RefWorks tagged": "RT Journal Article\nA1 Olsen, Mira\nA1 McVarga, Tomas\nT1 Ponds\n"
    "JF Streams\nYR 2026\nFD Mar 5\nPMID 7\n",
    "Embase RIS": "TY  - JOUR\nUR  - https://www.embase.com/records?id=L1\nC5  - 7\nJF  - Streams\n"
    "A1  - Olsen, Mira\nA1  - McVarga, Tomas\nT1  - Ponds\nY1  - 2026/03/05\nER  - \n",
    "RIS without types": "TI  - Ponds\nAU  - Olsen, Mira\nAU  - McVarga, Tomas\nJO  - Streams\n"
    "PY  - 2026\nDA  - March 5\nPM  - 7\nER  - \n",
    "Scopus BibTeX": '@ARTICLE{O"Neil {J}r, 5%,\nauthor={Olsen, Mira and McVarga, Tomas},\n'
    'title={Ponds},\njournal={Streams},\nyear=2026, month="5~" # mar, pmid={7}}',
}


@pytest.mark.parametrize("database", TABLES)
def test_a_databases_own_names_for_the_fields_are_known(database):
    reading = read(TABLES[database].encode(), "export.csv")
    (paper,) = reading.papers
    assert (paper.title, paper.authors) == ("Ponds", ("Mira Olsen", "Tomas McVarga"))
    assert (paper.venue, paper.date, paper.id) == ("Streams", date(2026, 3, 5), "pmid:7")
    assert not reading.warnings


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        (f'title,Verfasser\nPonds,"{NAMES}"\n', "“Verfasser” does, rename it to authors"),
        ("doi,Heading\n10.1234/a,Ponds delay drying\n", "“Heading” does, rename it to title"),
    ],
)
def test_a_column_of_titles_or_authors_that_stays_unread_is_pointed_out(table, advice):
    (warning,) = read(table.encode(), "export.csv").warnings
    assert advice in warning


def test_a_file_that_mixes_two_encodings_is_pointed_out():
    data = "title\nMüller counts the snails of the garden\n".encode() + "Café life\n".encode(
        "cp1252"
    )
    assert "mixes two encodings" in read(data, "export.csv").warnings[0]


@pytest.mark.parametrize(
    ("tex", "name"),
    [
        (r"Jan \ifmmode \check{S}\else \v{S}\fi{}imek", "Jan Šimek"),
        (r"Fran\ifmmode \mbox{\c{c}}\else \c{c}\fi{}ois Roe", "François Roe"),
        (r"Ay Y\ifmmode \imath \else \i \fi{}lmaz", "Ay Yılmaz"),
    ],
)
def test_a_tex_conditional_gives_its_letter(tex, name):
    assert papers_of(f"@misc{{a, title = {{Ponds}}, author = {{{tex}}}}}")[0].authors == (name,)


FEEDS = {
    "ACS": "<title>[ASAP] Ponds</title><dc:creator>Mira Olsen and Tomas Varga</dc:creator>"
    f"<description><![CDATA[<p>{OWN}</p><div><cite>Streams</cite></div>"
    "<div>DOI: 10.1234/a</div>]]></description><pubDate>March 5, 2026</pubDate>",
    "MDPI": "<title>Streams, Vol. 8, Pages 12: Ponds</title><dc:date>2026-03-05</dc:date>"
    "<description><![CDATA[<p><b>Streams, Vol. 8, Pages 12: Ponds</b></p><p>Streams doi: 10.1234/a"
    f"</p><p>Authors: Mira Olsen, Tomas Varga</p><p>{OWN}</p>]]></description>"
    "<ns3:doi>10.1234/a</ns3:doi>",
    "RSC": "<title>Ponds</title><dc:date>2026-03-05</dc:date><description><![CDATA["
    "<div><b>Str. Sci.</b>, 2026, Advance Article<br/><b>DOI</b>: 10.1234/A, Paper</div>"
    "<div>Open Access</div><div>This article is licensed under a Creative Commons Licence.</div>"
    f"<div>Mira Olsen, Tomas Varga<br/>{OWN}<br/>To cite this article before page numbers are "
    "assigned, use the DOI.<br/>The content of this RSS Feed (c) A Society</div>]]></description>",
    "Wiley": "<title>Ponds</title><guid>10.1234/a</guid><description>Streams, EarlyView."
    f"</description><dc:description>\nABSTRACT\n{OWN}\n</dc:description>"
    "<dc:creator>\nMira Olsen, \nTomas Varga\n</dc:creator>"
    "<ns3:coverDate>5 March 2026</ns3:coverDate>",
    "Copernicus, under review": "<title>Ponds</title><link>https://doi.org/10.1234/a</link>"
    "<description><![CDATA[<b>Ponds</b><br>Mira Olsen and Tomas Varga<br>Str. Discuss., "
    "https://doi.org/10.1234/a, 2026<br><b>Preprint under review for STR</b> (discussion: open, "
    f"0 comments)<br>{OWN}]]></description><pubDate>Thu, 05 Mar 2026 12:00:00 +0100</pubDate>",
}


@pytest.mark.parametrize("publisher", FEEDS)
def test_a_publishers_feed_gives_the_paper_without_its_trimmings(publisher):
    (paper,) = papers_of(
        '<rss xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:ns3="urn:prism"><channel>'
        f"<title>Streams: Latest Articles</title><item>{FEEDS[publisher]}</item></channel></rss>"
    )
    assert (paper.title, paper.authors) == ("Ponds", ("Mira Olsen", "Tomas Varga"))
    assert (paper.abstract, paper.date, paper.id) == (OWN, date(2026, 3, 5), "doi:10.1234/a")


@pytest.mark.parametrize(
    "entries",
    [
        "<item><headline>Ponds</headline></item>",
        "<x:item><x:title>Ponds</x:title></x:item>",
        "<paper><title>Ponds</title></paper>",
    ],
)
def test_a_feed_whose_entries_cannot_be_read_is_no_quiet_day(entries):
    quiet = "<rss><channel><title>J</title><image><title>J</title></image>%s</channel></rss>"
    assert feed.parse((quiet % "").encode(), "J").reading.size == 0
    with pytest.raises(FormatError, match="J is a feed with entries, but none can be read"):
        feed.parse((quiet % entries).encode(), "J")


def person(given, family):
    names = f"<foaf:surname>{family}</foaf:surname><foaf:givenName>{given}</foaf:givenName>"
    return f"<rdf:Seq><rdf:li><foaf:Person>{names}</foaf:Person></rdf:li></rdf:Seq>"


RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns:z="http://www.zotero.org/namespaces/export#" xmlns:dcterms="http://purl.org/dc/terms/"
 xmlns:bib="http://purl.org/net/biblio#" xmlns:foaf="http://xmlns.com/foaf/0.1/"
 xmlns:dc="http://purl.org/dc/elements/1.1/">%s</rdf:RDF>"""


def test_zoteros_rdf_gives_its_items_and_not_what_stands_beside_them():
    items = f"""
    <bib:Article rdf:about="https://example.org/a"><z:itemType>journalArticle</z:itemType>
      <dcterms:isPartOf rdf:resource="urn:issn:1234-5679"/><dc:title>Beaver ponds</dc:title>
      <bib:authors>{person("Mira", "Olsen")}</bib:authors><dc:date>March 14, 2024</dc:date>
      <dc:subject>dams</dc:subject><dc:description>PMID: 123</dc:description>
      <dc:subject><z:AutomaticTag><rdf:value>Rivers</rdf:value></z:AutomaticTag></dc:subject>
    </bib:Article>
    <bib:Journal rdf:about="urn:issn:1234-5679"><dc:title>Upland Hydrology</dc:title>
      <dc:identifier>DOI 10.5555/a</dc:identifier><dc:identifier>ISSN 1234-5679</dc:identifier>
    </bib:Journal>
    <z:Attachment><z:itemType>attachment</z:itemType><dc:title>Olsen 2024</dc:title></z:Attachment>
    <bib:Memo><rdf:value>Read again</rdf:value></bib:Memo>
    <rdf:Description rdf:about="http://arxiv.org/abs/2401.00001"><z:itemType>preprint</z:itemType>
      <dc:title>Fog and moss</dc:title><dc:identifier><dcterms:URI>
      <rdf:value>http://arxiv.org/abs/2401.00001</rdf:value></dcterms:URI></dc:identifier>
    </rdf:Description>
    <bib:BookSection><z:itemType>bookSection</z:itemType><dc:title>Cliffs</dc:title>
      <bib:editors>{person("Ed", "Itor")}</bib:editors>
      <bib:authors>{person("Ravi", "Menon")}</bib:authors><dcterms:isPartOf><bib:Book>
      <dc:title>Coasts</dc:title><dc:identifier>DOI 10.5555/book</dc:identifier>
      </bib:Book></dcterms:isPartOf></bib:BookSection>
    <z:Collection><dc:title>Thesis reading</dc:title></z:Collection>"""
    papers = papers_of(RDF % items)
    assert [(one.title, one.kind, one.venue, one.authors) for one in papers] == [
        ("Beaver ponds", "article", "Upland Hydrology", ("Mira Olsen",)),
        ("Fog and moss", "preprint", "", ()),
        ("Cliffs", "chapter", "Coasts", ("Ravi Menon",)),
    ]
    names = [("doi:10.5555/a", "pmid:123"), ("arxiv:2401.00001",), ()]
    assert [one.identifiers for one in papers] == names
    first = papers[0]
    assert (first.date, first.tags) == (date(2024, 3, 14), ("dams", "Rivers"))
    assert (first.url, first.issn) == ("https://example.org/a", "1234-5679")


def test_dublin_core_is_read_and_rdf_without_items_is_refused():
    (paper,) = papers_of(
        RDF % "<rdf:Description><dc:title>Beaver ponds</dc:title><dc:type>journalArticle</dc:type>"
        "<dc:creator>Olsen, Mira</dc:creator><dc:creator>Varga, Tomas</dc:creator>"
        "<dc:identifier>DOI 10.5555/a</dc:identifier></rdf:Description>"
    )
    assert (paper.id, paper.authors) == ("doi:10.5555/a", ("Mira Olsen", "Tomas Varga"))
    with pytest.raises(FormatError, match="holds no papers"):
        papers_of(RDF % "")


def test_paperpile_keeps_its_dates_labels_and_groups_of_authors():
    record = {
        "pubtype": "PP_CONFERENCE_PAPER",
        "title": "Beaver ponds",
        "author": [{"collective": "The Beaver Group"}, {"first": "Mira", "last": "Olsen"}],
        "published": {"year": 2024, "month": 3},
        "journal": "Upl. Hydr.",
        "journalfull": "Upland Hydrology",
        "labelsNamed": ["dams"],
        "created": 1735700000.5,
    }
    (paper,) = papers_of(json.dumps([record]))
    assert (paper.year, paper.added, paper.kind) == (2024, date(2025, 1, 1), "conference")
    assert (paper.venue, paper.tags) == ("Upland Hydrology", ("dams",))
    assert paper.authors == ("The Beaver Group", "Mira Olsen")


@pytest.mark.parametrize(
    ("written", "title", "authors"),
    [
        ("Trade -- Again -- by Jan de Wit, Li Na", "Trade – Again", ("Jan de Wit", "Li Na")),
        ("Growth -- by design or by luck?", "Growth – by design or by luck?", ()),
    ],
)
def test_only_a_byline_is_cut_from_a_feeds_title(written, title, authors):
    (paper,) = papers_of(f"<rss><channel><item><title>{written}</title></item></channel></rss>")
    assert (paper.title, paper.authors) == (title, authors)
