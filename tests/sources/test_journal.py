import re

import pytest

from recommender.profile.sources import JournalSource
from tests.sources.constructed import ABSTRACT, crossref_list, crossref_one, europepmc, work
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


@pytest.mark.parametrize(("days", "arrives"), [(1, True), (13, True), (16, False)])
def test_a_missing_abstract_is_asked_for_daily_for_two_weeks(
    follow, works, server, clock, days, arrives
):
    works.append(work("10.1234/a"))
    server.on("/europepmc", europepmc())
    server.on("/crossref/works/", crossref_one(works[0]))
    follower = follow(JOURNAL)
    for _ in range(2 * days):
        assert follower.fetch().updates == []
        clock.advance(hours=12)
    assert len(server.asked("/crossref/works/")) <= days
    server.on("/crossref/works/", crossref_one(work("10.1234/a", ABSTRACT)))
    clock.advance(days=1)
    updates = [(paper.id, paper.abstract) for paper in follower.fetch().updates]
    assert updates == [("doi:10.1234/a", ABSTRACT)] * arrives
    assert "unfilled" not in follower.position


@pytest.mark.parametrize("own", [crossref_list(), Answer("Resource not found.", 404)])
def test_works_under_the_journals_other_issn_are_found(follow, works, server, own):
    works.append(work("10.1234/a", ABSTRACT))
    server.on("/crossref/journals/2049-3630", {"message": {"ISSN": ["1234-5679", "2049-3630"]}})
    server.on("/crossref/journals/2049-3630/works", own)
    fetched = follow(JournalSource(journal=("2049-3630",))).fetch()
    assert (fetched.ids, fetched.error) == ({"doi:10.1234/a"}, None)


def test_crossrefs_announced_pace_is_kept(follow, server, clock):
    asked_at = []

    def answer(request):
        asked_at.append(clock())
        start = len(asked_at)
        page = crossref_list(
            work(f"10.1234/{start}", ABSTRACT), **{"total-results": 3, "next-cursor": "c"}
        )
        return Answer(page, headers={"x-rate-limit-limit": 1, "x-rate-limit-interval": "2s"})

    server.on("/crossref/journals/1234-5679/works", answer)
    assert len(follow(JOURNAL).fetch().ids) == 3
    assert [(at - asked_at[0]).total_seconds() for at in asked_at] == [0, 2, 4]


@pytest.mark.parametrize(
    ("update", "withdrawn"),
    [("retraction", True), ("withdrawal", True), ("removal", True), ("correction", False)],
)
def test_what_crossref_marks_as_gone_is_withdrawn(follow, works, update, withdrawn):
    works.append(work("10.1234/a", ABSTRACT, **{"updated-by": [{"type": update}]}))
    assert [paper.withdrawn for paper in follow(JOURNAL).fetch().papers] == [withdrawn]
