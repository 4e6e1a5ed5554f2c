import pytest

from tests.stand_ins.proceedings import ProceedingsStandIn
from tests.support.http import Answer
from tests.support.shelf import inline, paper, papers, write_papers, write_profile


@pytest.fixture
def site(services, tmp_path):
    liked = inline(paper("robot", 600), paper("robot", 601))
    write_profile(tmp_path / "config/profiles/me.yaml", liked=liked)
    return ProceedingsStandIn(services)


def best(cli, name):
    return cli("--from", name, "--top", 3, "--format", "json").json


def test_proceedings_are_ranked_by_name_unless_a_file_has_it(cli, site, tmp_path):
    site.pmlr(267, "Proceedings of ICML 2025", papers())
    found = best(cli, "icml2025")["papers"]
    assert [(one["title"][:5], one["venue"]) for one in found] == [("Robot", "ICML 2025")] * 3
    assert cli("like", found[0]["id"]).status == 0
    write_papers(tmp_path / "icml2025", [paper("protein", 50)])
    assert [one["id"] for one in best(cli, "icml2025")["papers"]] == [paper("protein", 50).id]


def test_an_unpublished_volume_says_which_file_to_save(cli, site):
    for _ in "again":
        outcome = cli("--from", "neurips2031")
        assert outcome.status == 1
        assert "venueid=NeurIPS.cc/2031/Conference" in outcome.err


def test_only_the_best_titles_cost_a_request(cli, site, services):
    site.neurips(2025, papers(30))
    found = best(cli, "neurips2025")["papers"]
    assert all(one["title"].startswith("Robot") and one["abstract"] for one in found)
    assert found[0]["pdf_url"].endswith("-Paper-Conference.pdf")
    assert len([one for one in services.requests if "/hash/" in one.path]) == 19


@pytest.mark.parametrize("name", ["neurips2025", "colm2025", "cvpr2025", "cvpr2020"])
def test_a_conferences_own_site_gives_whole_abstracts_and_plain_names(cli, site, name):
    text = "A robot grasps. Its error is <5 mm for a<b. The gripper is tactile."
    listed = [paper("robot", 1, abstract=text, authors=("Zoë O'Neil",)), paper("protein", 2)]
    site.neurips(2025, listed)
    site.neurips(2025, listed, "colm")
    site.cvf("CVPR2025", listed)
    site.cvf("CVPR2020", listed, by_day=True)
    first, _ = best(cli, name)["papers"]
    assert (first["abstract"], first["authors"]) == (text, ["Zoë O'Neil"])
    assert first["pdf_url"].endswith(("-Paper-Conference.pdf", "/papers/0_paper.pdf"))


def test_titles_stand_in_while_the_pages_fail(cli, site, services):
    site.neurips(2025, papers(3))
    for number in range(9):
        page = f"/neurips/paper_files/paper/2025/hash/{number:032x}-Abstract-Conference.html"
        services.on(page, Answer(status=503))
    found = best(cli, "neurips2025")
    assert [one["title"][:5] for one in found["papers"]] == ["Robot"] * 3
    assert "titles alone" in found["warnings"][0]
