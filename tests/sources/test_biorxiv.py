from datetime import date

import pytest

from recommender.formats.replies.fields import day
from recommender.profile.sources import BiorxivSource, MedrxivSource
from tests.sources.constructed import crossref_list, work
from tests.support.http import Answer

CELLS = BiorxivSource(biorxiv=("cell biology",))


def record(number, listed, **more):
    return {
        "doi": f"10.64898/2026.09.01.{number:06}",
        "title": f"Preprint {number}",
        "authors": "Example, A. B.; Sample, C.",
        "abstract": f"Abstract {number}.",
        "date": str(listed),
        "version": "1",
        "type": "new results",
        "category": "Cell Biology ",
        "published": "NA",
    } | more


def service(records, overstated=0):
    def answer(request):
        *_, first, last, cursor = request.path.split("/")
        found = [one for one in records if day(first) <= day(one["date"]) <= day(last)]
        if page := found[int(cursor) :][:30]:
            total = str(len(found) + overstated)
            return {"messages": [{"status": "ok", "total": total}], "collection": page}
        return {"messages": [{"status": "no posts found"}], "collection": []}

    return answer


@pytest.mark.parametrize("overstated", [0, 50])
def test_a_week_is_paged_to_its_end(follow, server, clock, overstated):
    server.on(
        "/biorxiv", service([record(n, clock.day(-n % 7 - 6)) for n in range(70)], overstated)
    )
    fetched = follow(CELLS).fetch()
    assert (len(fetched.ids), fetched.error) == (70, None)
    assert fetched.papers[0].authors == ("A. B. Example", "C. Sample")
    assert server.requests[0].query == {"category": "cell_biology"}


def test_no_posts_is_a_quiet_week(follow, server):
    server.on("/biorxiv", service([]))
    fetched = follow(CELLS).fetch()
    assert (fetched.papers, fetched.error) == ([], None)


def test_dates_without_leading_zeros_are_read(follow, server):
    server.on("/biorxiv", service([record(1, "2026-9-20")]))
    assert follow(CELLS).fetch().papers[0].date == date(2026, 9, 20)


def test_revisions_withdrawals_and_publications_are_updates(follow, server, clock):
    records = [
        record(1, clock.day(), version="2", published="10.1234/ABC"),
        record(2, clock.day(), version="2", type="WITHDRAWN ", abstract="The authors withdrew it."),
    ]
    server.on("/biorxiv", service(records))
    fetched = follow(CELLS).fetch()
    published, withdrawn = fetched.updates
    assert fetched.papers == []
    assert published.identifiers[1] == published.published_as == "doi:10.1234/abc"
    assert (withdrawn.withdrawn, withdrawn.abstract) == (True, "")


def test_medrxiv_gives_one_subject_or_all(follow, server, clock):
    subjects = ["hiv/aids", "infectious diseases (except HIV/AIDS)"]
    records = [record(n, clock.day(), category=name) for n, name in enumerate(subjects)]
    server.on("/biorxiv/details/medrxiv", service(records))
    wanted = ("hiv aids", "infectious diseases", "all")
    assert [len(follow(MedrxivSource(medrxiv=(s,))).fetch().ids) for s in wanted] == [1, 1, 2]
    assert server.requests[-1].query == {}


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"messages": [{"status": "Invalid interval"}], "collection": []}, "Invalid interval"),
        ("<html>Down</html>", "a web page"),
        ('{"messages": [', "incomplete"),
        (Answer(status=429, headers={"Retry-After": 600}), "10 minutes"),
    ],
)
def test_a_catch_up_that_fails_halfway_loses_nothing(follow, server, clock, fault, said):
    working = service([record(n, clock.day(1 + n // 3)) for n in range(120)])
    follower = follow(CELLS)
    server.on("/biorxiv", working, working, working, working, fault, working)
    follower.fetch()
    clock.advance(days=45)
    first = follower.fetch()
    assert said in str(first.error)
    clock.advance(hours=1)
    second = follower.fetch()
    assert len(first.ids | second.ids) == 120
    assert len(second.ids) < 120


def test_a_service_that_ignores_the_cursor_is_not_asked_for_ever(follow, server, clock):
    server.on("/biorxiv", {"messages": [{"status": "ok"}], "collection": [record(1, clock.day())]})
    assert "same page again" in str(follow(CELLS).fetch().error)


OUTAGE = Answer(b"", headers={"Content-Type": "application/json"})


def test_an_empty_reply_is_tried_again(follow, server, clock):
    server.on("/biorxiv", OUTAGE, OUTAGE, service([record(1, clock.day())]))
    fetched = follow(CELLS).fetch()
    assert (len(fetched.ids), fetched.warnings, fetched.error) == (1, [], None)


def test_an_outage_between_pages_resumes_from_the_cursor(follow, server, clock):
    working = service([record(n, clock.day(-5)) for n in range(100)])
    server.on("/biorxiv", working, working, OUTAGE)
    follower = follow(CELLS)
    first = follower.fetch()
    assert "sent an empty reply" in str(first.error)
    server.on("/biorxiv", working)
    clock.advance(days=1)
    second = follower.fetch()
    assert (len(first.papers), len(second.papers), len(first.ids | second.ids)) == (60, 40, 100)


def test_crossref_stands_in_during_an_outage_and_the_api_makes_up_for_it(follow, server, clock):
    def posted(number, name, subject):
        more = {"type": "posted-content", "institution": [{"name": name}], "group-title": subject}
        return work(record(number, "")["doi"], "Text.", **more)

    others = posted(2, "bioRxiv", "Ecology"), posted(3, "medRxiv", "Cell Biology")
    server.on("/crossref/works", crossref_list(posted(1, "bioRxiv", "Cell Biology"), *others))
    server.on("/biorxiv", OUTAGE)
    follower = follow(CELLS)
    fetched = follower.fetch()
    assert (fetched.ids, fetched.error) == ({"doi:10.64898/2026.09.01.000001"}, None)
    assert "came through Crossref" in fetched.warnings[0]
    assert server.asked("/crossref")[0].query["filter"] == (
        "prefix:10.64898,type:posted-content,from-posted-date:2026-09-17,until-posted-date:2026-09-24"
    )
    server.on("/biorxiv", service([record(4, clock.day(-6))]))
    clock.advance(days=9)
    assert follower.fetch().ids == {"doi:10.64898/2026.09.01.000004"}
