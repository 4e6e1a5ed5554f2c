import re

import pytest

from recommender.profile.schema import JournalSource
from tests.sources.constructed import ABSTRACT, crossref_list, europepmc, work
from tests.support.http import Answer

JOURNAL = JournalSource(journal=("1234-5679",))


@pytest.fixture
def works(server):
    works = []

    def answer(request):
        first, last = re.findall(r"created-date:([\d-]+)", request.query["filter"])
        found = [one for one in works if first <= one["created"]["date-time"][:10] <= last]
        start = int(request.query["cursor"].strip("*+/=") or 0)
        paging = {"total-results": len(found), "next-cursor": f"+{start + 4}/="}
        return crossref_list(*found[start : start + 4], **paging)

    server.on("/crossref/journals/1234-5679/works", answer)
    return works


def test_downtime_is_caught_up_over_pages_and_weeks(follow, works, clock):
    follower = follow(JOURNAL)
    assert follower.fetch().error is None
    works += [work(f"10.1234/{n}", ABSTRACT, clock.day(n + 1)) for n in range(30)]
    clock.advance(days=31)
    assert [paper.date for paper in follower.fetch().papers] == [
        clock.day(n - 30) for n in range(30)
    ]


def test_a_missing_abstract_is_looked_up_once_and_not_at_crossref(follow, works, server):
    works.append(work("10.1234/a"))
    server.on("/europepmc", europepmc({"doi": "10.1234/a", "abstractText": ABSTRACT}))
    follower = follow(JOURNAL)
    assert [paper.abstract for paper in follower.fetch().papers] == [ABSTRACT]
    assert follower.fetch().papers == []
    assert (len(server.asked("/europepmc")), server.asked("/crossref/works")) == (1, [])


def test_a_journal_version_names_its_preprint(follow, works):
    relation = {"has-preprint": [{"id-type": "doi", "id": "10.1101/2026.01.02.123456"}]}
    works.append(work("10.1234/a", ABSTRACT, relation=relation))
    [paper] = follow(JOURNAL).fetch().papers
    assert paper.identifiers == ("doi:10.1234/a", "doi:10.1101/2026.01.02.123456")


def test_an_unknown_issn_is_named(follow):
    assert "no journal with the ISSN 1234-5679" in str(follow(JOURNAL).fetch().error)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"status": "failed", "message-type": "error", "message": [{"message": "Oops"}]}, "Oops"),
        (Answer(status=429), "limiting requests"),
    ],
)
def test_a_failure_on_a_later_page_keeps_the_first(follow, works, server, clock, fault, said):
    works += [work(f"10.1234/{n}", ABSTRACT, clock.day(-6)) for n in range(6)]
    follower = follow(JOURNAL)
    page = crossref_list(*works[:4], **{"total-results": 6, "next-cursor": "4"})
    with server.instead("/crossref/journals/1234-5679/works", page, fault):
        first = follower.fetch()
    assert said in str(first.error)
    clock.advance(days=5)
    assert (len(first.ids), len(first.ids | follower.fetch().ids)) == (4, 6)
