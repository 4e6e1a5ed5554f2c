import pytest

from recommender.sources.author import works_of
from tests.stand_ins.authors import ORCID, AuthorsStandIn, work
from tests.support.http import Answer


@pytest.fixture
def person(server):
    works = [
        work(1, "Known to all", "An abstract.", arxiv="2403.00001"),
        work(2, "Only at ORCID", at=["orcid"]),
        work(3, "Only at OpenAlex", at=["openalex"]),
        work(4, "Only at arXiv", "Words.", arxiv="2403.00004", at=["arxiv_author"]),
        work(5, "A table of numbers", type="dataset"),
    ]
    return AuthorsStandIn(server).add("Ada Reader", ORCID, works=works)


def test_the_three_lists_are_merged(http, person):
    papers, failures = works_of(http, ORCID)
    assert not failures
    assert {paper.title: paper.identifiers for paper in papers} == {
        "Known to all": ("doi:10.5555/own.1", "arxiv:2403.00001"),
        "Only at ORCID": ("doi:10.5555/own.2",),
        "Only at OpenAlex": ("doi:10.5555/own.3",),
        "Only at arXiv": ("arxiv:2403.00004",),
    }


@pytest.mark.parametrize(
    "fault",
    [Answer(status=503), Answer(status=429, headers={"Retry-After": 30000}), "<html>", {"a": 1}],
)
@pytest.mark.parametrize(
    ("path", "name"),
    [("/orcid/", "ORCID"), ("/openalex/works", "OpenAlex"), ("/arxiv_author/", "arXiv")],
)
def test_a_failing_service_costs_only_its_own_papers(hasty, server, person, path, name, fault):
    server.on(path, fault)
    papers, [failure] = works_of(hasty, ORCID)
    assert name in str(failure)
    assert len(papers) == 3
    assert f"Only at {name}" not in {paper.title for paper in papers}


def test_a_long_list_is_read_page_by_page(http, server, person):
    person["works"] = [work(n, f"Paper {n}", at=["openalex"]) for n in range(230)]
    assert len(works_of(http, person["id"]).papers) == 230
    assert len(server.requests) == 3


def test_orcids_recorded_reply_gives_the_papers_without_the_software(http, server, person, shared):
    person["works"] = []
    server.on("/orcid/", (shared / "samples/orcid/works-excerpt.json").read_bytes())
    papers = works_of(http, ORCID).papers
    assert [paper.identifiers for paper in papers] == [
        ("doi:10.3897/biss.2.25589",),
        ("doi:10.21105/joss.00721",),
        ("doi:10.21105/joss.00194",),
        ("doi:10.1111/ele.12279",),
        ("doi:10.1111/1365-2745.12293",),
        (),
    ]
    assert str(papers[0].date) == "2018-05-21"
