import pytest

from recommender import formats
from recommender.profile.sources import ProceedingsSource, proceedings_named
from tests.stand_ins.proceedings import ProceedingsStandIn
from tests.support.http import Answer
from tests.support.shelf import papers

ACL = """<?xml version='1.0' encoding='UTF-8'?>
<collection id="2025.acl"><volume id="long"><meta><editor><last>Nobody</last></editor></meta>
<frontmatter><url>2025.acl-long.0</url></frontmatter>
<paper id="7"><title><fixed-case>B</fixed-case>ig <i>trees</i></title>
<author><first>Éva</first><last>van Lée</last></author>
<abstract>Time <tex-math>O(n)</tex-math>.<par/>Next &amp; last.</abstract></paper>
<paper id="8"><title>Taken back</title><retracted date="2025-09-01"/></paper>
<paper id="9"><title>Broken <i></title></paper>
</volume><volume id="short"><paper id="1"><title>Small</title><doi>10.18653/v1/X</doi></paper>
</volume></collection>"""


@pytest.fixture
def site(server):
    return ProceedingsStandIn(server)


@pytest.mark.parametrize(
    ("typed", "name"),
    [("ICML 2025", "icml2025"), ("nips24", "neurips2024"), ("PMLR v267", "pmlr267")]
    + [(text, "") for text in ("icml2025.bib", "icml", "2025", "cs.LG", "list1")],
)
def test_names_as_people_type_them(typed, name):
    assert proceedings_named(typed) == name


def test_a_volume_is_waited_for_and_then_read_once(follow, site, server, clock):
    site.pmlr(235, "Proceedings of ICML 2024", papers(1))
    site.pmlr(251, "Proceedings of GRaM at ICML 2025", papers(1))
    icml = follow(ProceedingsSource(proceedings="icml2025"))
    waiting = icml.fetch()
    assert (waiting.papers, waiting.error) == ([], None)
    site.pmlr(267, "Proceedings of ICML 2025", papers(2))
    found = icml.fetch().papers
    assert [one.abstract for one in found] == [one.abstract for one in papers(2)]
    assert (found[0].venue, found[0].pdf_url[-4:]) == ("ICML 2025", ".pdf")
    asked = len(server.requests)
    clock.advance(days=7)
    assert (icml.fetch().papers, len(server.requests)) == ([], asked)


@pytest.mark.parametrize("index", [Answer(status=404), Answer(status=503), "<html>Hello</html>"])
def test_a_broken_index_does_not_pass_for_a_volume_to_come(follow, site, server, index):
    server.on("/pmlr/proceedings.yaml", index)
    assert "PMLR" in str(follow(ProceedingsSource(proceedings="icml2025")).fetch().error)


def test_an_unknown_venue_is_told_which_file_to_save(follow, site):
    site.pmlr(235, "Proceedings of ICML 2024", papers(1))
    assert "BibTeX" in str(follow(ProceedingsSource(proceedings="chi2025")).fetch().error)


def test_the_anthology_gives_whole_titles_and_ids(follow, server):
    server.on("/acl/2025.acl.xml", ACL[:-30], ACL)
    acl = follow(ProceedingsSource(proceedings="acl2025"))
    assert "broke off" in str(acl.fetch().error)
    fetched = acl.fetch()
    big, small = fetched.papers
    assert (big.title, big.authors) == ("Big trees", ("Éva van Lée",))
    assert big.abstract == "Time $O(n)$. Next & last."
    assert big.url == "https://aclanthology.org/2025.acl-long.7/"
    assert (small.id, small.url.split("/")[-2]) == ("doi:10.18653/v1/x", "2025.acl-short.1")
    assert "1 left out" in fetched.losses[0]


def test_the_recorded_anthology_is_read_as_a_file_too(shared):
    reading = formats.read_file(shared / "samples/proceedings/acl-2022-excerpt.xml")
    assert reading.papers[0].title.startswith("AdapLeR: Speeding up")
    assert all(paper.abstract and paper.authors for paper in reading.papers)


def test_a_years_page_leads_on_to_its_main_track(follow, site):
    site.neurips(2025, papers(2))
    found = follow(ProceedingsSource(proceedings="neurips2025")).fetch().papers
    assert [(p.title, p.authors) for p in found] == [(p.title, p.authors) for p in papers(2)]
