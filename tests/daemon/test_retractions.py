"""Notices and retracted papers are no picks, and a reader hears once of their own papers."""

import pytest

from recommender.formats import read_file
from recommender.notices import does_not_stand
from recommender.paper import Paper
from tests.support.http import Server
from tests.support.lab import LIKES, ids_in, ids_of
from tests.support.shelf import paper


@pytest.mark.parametrize(
    "title",
    [
        "Erratum to: Conformal prediction",
        "Erratum to Conformal prediction",
        "Corrigendum to “Conformal prediction” [J. Tests 1 (2020)]",
        "Author Correction: Conformal prediction",
        "Correction for Author et al., Conformal prediction",
        "RETRACTED: Conformal prediction",
        "RETRACTED ARTICLE: Conformal prediction",
        "[Retracted] Conformal prediction",
        "Retraction Note: Conformal prediction",
        "Expression of Concern: Conformal prediction",
        "Call for Papers: Special Issue on Conformal Prediction",
        "Special issue on conformal prediction: Call for papers",
        "Issue Information",
        "Editorial Board",
        "Front Cover: Conformal prediction",
    ],
)
def test_a_notice_is_known_by_its_title(title):
    assert does_not_stand(Paper(title=title))


@pytest.mark.parametrize(
    "title",
    [
        "Correction of motion artefacts in MRI",
        "Corrections to scaling in the Ising model",
        "Retraction-free optimization on the Stiefel manifold",
        "Retractions in the life sciences: a survey",
        "Withdrawal from opioids: a trial",
        "Error Correction: A Survey",
        "Contents of heavy metals in soil",
        "Cover image selection for steganography",
        "Editorial board diversity in medicine",
    ],
)
def test_a_paper_about_such_things_is_a_paper(title):
    assert not does_not_stand(Paper(title=title))


def test_real_replies_give_types_and_references(shared):
    def papers(name):
        return read_file(shared / "samples" / name).papers

    assert all(map(does_not_stand, papers("crossref/work-retracted.json")))
    assert any(map(does_not_stand, papers("pubmed/efetch-retracted.xml")))
    assert any(one.kind == "notice" for one in papers("pubmed/efetch-retracted.xml"))
    assert not any(map(does_not_stand, papers("pubmed/efetch-references-erratum.xml")))
    for name in ("crossref/work-references.json", "pubmed/efetch-references-erratum.xml"):
        assert any(entry.startswith("doi:") for one in papers(name) for entry in one.references)


def test_a_notice_is_no_pick(lab):
    lab.profile()
    lab.announce(1, title="Erratum to: Conformal prediction coverage")
    real = lab.announce(1)
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(real)


def test_a_new_correction_and_then_a_retraction_are_each_told_once(lab):
    def works(request):
        assert request.query["filter"] == "doi:10.1000/mine"
        return {"message": {"items": [{"DOI": "10.1000/MINE", "updated-by": updates}]}}

    def week():
        lab.run(days=7)
        mails = [mail for _ in range(2) for mail in lab.next_day()[1]]
        return "".join(mail.text for mail in mails)

    liked = paper("conformal", 700)
    mine = {"id": "doi:10.1000/mine", "title": liked.title, "abstract": liked.abstract}
    updates = [{"type": "correction", "updated": {"date-time": "2019-06-01T00:00:00Z"}}]
    with Server() as server:
        server.on("/works", works)
        lab.restart(crossref_url=server.url)
        lab.profile(liked=[*LIKES, mine], digest={"days": "mon-sun"})
        assert "corrected" not in week()
        updates += [{"type": "correction", "updated": {"date-time": "2026-06-20T00:00:00Z"}}]
        week()
        updates += [{"type": "retraction", "source": one} for one in ("publisher", "watch")]
        week(), week()
    told = "".join(mail.text for mail in lab.mail.messages)
    assert [told.count(f"you liked, has been {e}.") for e in ("corrected", "retracted")] == [1, 1]
    assert len(server.requests) <= 5
