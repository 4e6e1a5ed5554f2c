"""The sources that `init` proposes outside arXiv, from constructed replies of the services."""

from dataclasses import replace

import pytest

from recommender.profile import load_profile
from tests.sources.constructed import ABSTRACT, crossref_list, work
from tests.stand_ins import authors
from tests.stand_ins.arxiv import ArxivStandIn
from tests.support.http import Answer
from tests.support.shelf import paper

NAR = "0305-1048"
TITLES = (
    "Ribosome profiling reveals gene expression in starved yeast",
    "Codon usage shapes gene expression, by ribosome profiling",
    "Deep ribosome profiling of stalled translation complexes",
)


@pytest.fixture
def proposed(cli, services, tmp_path, monkeypatch):
    monkeypatch.setenv("RECOMMEND_PUBMED_URL", f"{services.url}/pubmed")

    def init(*arguments):
        init.said = " ".join(cli("init", *arguments).err.split())
        sources = load_profile(tmp_path / "config/profiles/me.yaml").sources
        return [next(iter(dict(source).items())) for source in sources]

    return init


@pytest.fixture
def library(tmp_path):
    def write(*lines):
        entries = (
            f"TY  - JOUR\nTI  - {title}\nAB  - On {title}.\n{line}\nER  - \n"
            for title, line in zip(TITLES, lines * 3, strict=False)
        )
        (tmp_path / "mine.ris").write_text("".join(entries))
        return "mine.ris"

    return write


def test_names_abbreviations_and_issns_of_one_journal_count_together(proposed, library):
    mine = library(
        f"JO  - Nucleic Acids Research\nSN  - {NAR}",
        "JO  - Nucleic acids research\nSN  - 1362-4962",
        "JO  - Nucleic Acids Res.",
    )
    [(kind, [issn])] = proposed(mine, "--offline")
    assert (kind, issn in (NAR, "1362-4962"), "3 of your" in proposed.said) == (
        "journal",
        True,
        True,
    )


def test_an_abbreviation_finds_the_one_journal_that_it_fits(proposed, library, services):
    names = {"Nucleic Acids Symposium Series": "0261-3166", "Nucleic Acids Research": NAR}
    found = [{"title": name, "ISSN": [issn]} for name, issn in names.items()]
    services.on("/crossref/journals", {"message": {"items": found}})
    assert proposed(library("JO  - Nucleic Acids Res")) == [("journal", (NAR,))]


def test_a_journal_that_is_not_found_is_named(proposed, library):
    assert proposed(library("JO  - Nucleic Acids Res"), "--offline") == []
    assert "“Nucleic Acids Res” was not found" in proposed.said


def test_a_biologist_also_gets_a_subject_of_biorxiv_and_a_pubmed_query(proposed, library, services):
    counts = {'"ribosome profiling"[tiab]': 40, '"gene expression"[tiab]': 9000}

    def search(request):
        term = request.query["term"]
        count = 1 if term == '"nucleic acids res"[ta]' else counts.get(term, term.count("("))
        return {"esearchresult": {"count": str(count), "idlist": ["7"] * term.endswith("[ta]")}}

    services.on("/openalex", Answer(status=429, headers={"Retry-After": 30_000}))
    services.on("/pubmed/esearch", search)
    services.on(
        "/pubmed/efetch",
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article><Journal>"
        f"<ISSN>{NAR}</ISSN><Title>Nucleic acids research</Title></Journal><ArticleTitle>A"
        "</ArticleTitle></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>",
    )
    posted = {"type": "posted-content", "institution": [{"name": "bioRxiv"}]}
    subjects = enumerate(["Molecular Biology"] * 6 + ["Ecology"])
    preprints = (work(f"10.64898/{n}", **posted, **{"group-title": s}) for n, s in subjects)
    services.on("/crossref/works", crossref_list(*preprints))
    assert proposed(library("JO  - Nucleic Acids Res")) == [
        ("journal", (NAR,)),
        ("biorxiv", ("molecular biology",)),
        ("pubmed", '"ribosome profiling"[tiab]'),
    ]


def test_works_that_only_orcid_lists_propose_journals_and_categories(
    proposed, services, monkeypatch
):
    preprint = paper("robot", 1, identifiers=("arxiv:2401.00001",), categories=("cs.RO",))
    works = [authors.work(n, title, at=["orcid"]) for n, title in enumerate(TITLES)]
    works[2]["doi"] = "10.48550/arXiv.2401.00001"
    authors.AuthorsStandIn(services).add("Ada Reader", authors.ORCID, works=works)
    journal = {"ISSN": [NAR], "container-title": ["Nucleic Acids Research"]}
    found = (work(one["doi"], f"{one['title']}. {ABSTRACT}", **journal) for one in works[:2])
    services.on("/crossref/works", crossref_list(*found))
    with ArxivStandIn([replace(preprint, title=TITLES[2])]) as arxiv:
        for name, value in arxiv.environment.items():
            monkeypatch.setenv(name, value)
        assert proposed(authors.ORCID) == [("journal", (NAR,)), ("arxiv", ("cs.RO",))]


@pytest.mark.parametrize("name", ["feeds.opml", "export.xml"])
def test_a_list_of_feeds_is_a_source(proposed, tmp_path, name):
    (tmp_path / name).write_text(
        '<opml><body><outline xmlUrl="http://127.0.0.1:9/a"/></body></opml>'
    )
    given = proposed("--about", "wages", "--source", name, "--offline")
    assert given == [("opml", tmp_path / name)]
