import random
from dataclasses import replace
from datetime import date, timedelta

import pytest

from recommender.paper import Paper
from recommender.profile.sources import ArxivSource
from recommender.sources import Http, sources_for
from recommender.sources.arxiv import category
from recommender.sources.rate_limits import SPACING

LEARNING = ArxivSource(arxiv=("cs.LG",))


def paper(number, day, categories=("cs.LG",), **more):
    return Paper(
        identifiers=(f"arxiv:{day:%y%m}.{number:05}",),
        title=f"Paper {number}",
        abstract=f"For $a<b$ and $c>d$, <think> tokens help in case {number}.",
        authors=("Ann Example", "Bo Sample"),
        categories=categories,
        date=day,
        **more,
    )


def ids(papers):
    return {paper.id for paper in papers}


@pytest.fixture
def learning(follow):
    """A follower that is up to date."""
    follower = follow(LEARNING)
    assert follower.fetch().error is None
    return follower


def test_a_first_run_on_a_sunday_shows_the_past_week(arxiv, follow, clock):
    week = [paper(10 + n, clock.day(n - 3)) for n in range(5)]
    arxiv.add([paper(1, clock.day(-10)), *week])
    clock.advance(days=3)
    fetched = follow(LEARNING).fetch()
    assert (fetched.error, fetched.warnings) == (None, [])
    assert [(p.id, p.date, p.abstract, p.authors) for p in fetched.papers] == [
        (p.id, p.date, p.abstract, p.authors) for p in week
    ]


def test_a_holiday_is_a_quiet_day_and_no_failure(learning, clock):
    clock.advance(days=1)
    fetched = learning.fetch()
    assert (fetched.papers, fetched.warnings, fetched.error) == ([], [], None)


def test_a_second_fetch_on_one_day_is_one_conditional_request(arxiv, learning, clock):
    arxiv.requests.clear()
    clock.advance(hours=1)
    assert learning.fetch().error is None
    assert [(request.endpoint, request.status) for request in arxiv.requests] == [("feed", 304)]


def test_a_busy_day_needs_no_lookups(arxiv, follow, clock):
    arxiv.add(paper(n, clock.day()) for n in range(100))
    assert len(follow(LEARNING).fetch().ids) == 100
    assert [request.endpoint for request in arxiv.requests] == ["feed", "oai"]


def test_downtime_is_caught_up_over_many_pages(arxiv, learning, clock):
    missed = [paper(n, clock.day(1 + n)) for n in range(20)]
    arxiv.add(missed)
    arxiv.page_size = 3
    clock.advance(days=25)
    assert learning.fetch().ids == ids(missed)


@pytest.mark.parametrize(("hours", "asked_for"), [(1, 7), (24, 10)])
def test_an_interrupted_harvest_resumes_or_starts_afresh(arxiv, follow, clock, hours, asked_for):
    papers = [paper(n, clock.day(-1)) for n in range(10)]
    arxiv.add(papers)
    arxiv.page_size = 3
    follower = follow(LEARNING)
    batches = follower.source.fetch(follower.http, {}, clock())
    first = next(batch for batch in batches if batch.papers)
    follower.position = first.position.as_json()
    clock.advance(hours=hours)
    rest = follower.fetch()
    assert ids(first.papers) | rest.ids == ids(papers)
    assert len(rest.papers) == asked_for


def test_a_token_that_arxiv_rejects_restarts_the_harvest(arxiv, learning, clock):
    arxiv.add([paper(1, clock.day(-1))])
    learning.position |= {"token": "stale", "harvested": ""}
    assert learning.fetch().ids == {"arxiv:2609.00001"}


def test_a_paper_held_in_moderation_for_weeks_is_new(arxiv, learning, clock):
    arxiv.add([paper(1, clock.day(1))], held_days=60)
    clock.advance(days=3)
    assert learning.fetch().ids == {"arxiv:2609.00001"}


def test_a_held_paper_that_was_also_replaced_during_downtime_is_new(arxiv, follow, clock):
    arxiv.add([paper(1, clock.day())])
    follower = follow(LEARNING)
    follower.fetch()
    held = paper(2, clock.day(1))
    arxiv.add([held], held_days=60)
    arxiv.revise(replace(held, date=clock.day(4)))
    clock.advance(days=6)
    assert held.id in follower.fetch().ids


def test_papers_that_arxiv_delivers_days_late_still_arrive(arxiv, learning, clock):
    arxiv.add([paper(1, clock.day(1))], late_days=2)
    arrived = []
    for _ in range(3):
        clock.advance(days=1)
        arrived.append(learning.fetch().ids)
    assert arrived == [set(), set(), {"arxiv:2609.00001"}]


def test_an_over_full_feed_is_completed_at_once(arxiv, follow, hasty, clock, monkeypatch):
    monkeypatch.setattr(category, "FEED_CAP", 5)
    arxiv.feed_cap = 5
    clock.advance(days=-1)
    follower = follow(LEARNING)
    follower.http = hasty  # which has no daily harvest to make up for the feed
    follower.fetch()
    clock.advance(days=1)
    papers = [paper(n, clock.day()) for n in range(8)]
    arxiv.add(papers)
    clock.advance(hours=5)
    assert follower.fetch().ids == ids(papers)


def test_replacements_and_edits_of_old_papers_are_updates(arxiv, learning, clock):
    old = [paper(n, date(2024, 5, 6)) for n in range(3)]
    arxiv.add(old)
    clock.advance(days=1)
    arxiv.revise(replace(old[0], date=None, title="A better title"))
    arxiv.revise(replace(old[1], date=None, withdrawn=True))
    names = (old[2].id, "doi:10.1234/abc")
    published = replace(old[2], date=None, identifiers=names, published_as="J. Ex. 1 (2026)")
    arxiv.revise(published, new_version=False)
    fetched = learning.fetch()
    updates = {update.id: update for update in fetched.updates}
    assert fetched.papers == []
    assert updates[old[0].id].title == "A better title"
    assert [updates[p.id].withdrawn for p in old] == [False, True, False]
    assert updates[old[2].id].identifiers == names
    assert updates[old[2].id].published_as == "J. Ex. 1 (2026)"


@pytest.mark.parametrize("offset", [0, -2], ids=["feed", "harvest"])
def test_cross_lists_come_by_default_and_can_be_left_out(arxiv, follow, clock, offset):
    own, cross = paper(1, clock.day(offset)), paper(2, clock.day(offset), ("stat.ML", "cs.LG"))
    arxiv.add([own, cross])
    both, primary = follow(LEARNING), follow(ArxivSource(arxiv=("cs.LG",), cross_lists=False))
    assert both.fetch().ids == {own.id, cross.id}
    assert primary.fetch().ids == {own.id}
    assert both.source.key != primary.source.key


@pytest.mark.parametrize(
    ("name", "oai_set"),
    [
        ("cs", "cs"),
        ("stat.ML", "stat"),
        ("hep-th", "physics:hep-th"),
        ("astro-ph.CO", "physics:astro-ph"),
        ("physics", "physics:physics"),
    ],
)
def test_each_kind_of_category_is_harvested_through_its_archives_set(arxiv, follow, name, oai_set):
    assert follow(ArxivSource(arxiv=(name,))).fetch().error is None
    assert arxiv.requests[-1].query["set"] == oai_set


def test_profiles_share_a_source_for_each_category(settings):
    sources = sources_for(ArxivSource(arxiv=("cs.LG", "stat.ML", "cs.LG")), settings)
    assert [source.key for source in sources] == ["arxiv:cs.LG", "arxiv:stat.ML"]


def test_a_wrong_category_is_named(follow):
    # A profile's own check would stop this one, but not a category that arXiv has closed.
    unchecked = ArxivSource.model_construct(arxiv=("cs.XX",))
    assert "no category cs.XX" in str(follow(unchecked).fetch().error)


@pytest.mark.parametrize("fault", ["outage", "429", "406", "truncated", "throttle as 200", "stall"])
@pytest.mark.parametrize("endpoint", ["feed", "oai"])
def test_one_endpoint_stands_in_for_the_other(arxiv, learning, clock, fault, endpoint):
    clock.advance(days=1)
    papers = [paper(n, clock.day()) for n in range(6)]
    arxiv.add(papers)
    arxiv.fail(fault, endpoint)
    fetched = learning.fetch()
    assert (fetched.ids, fetched.error) == (ids(papers), None)
    assert fetched.warnings


def test_a_gap_is_reported_until_it_is_closed(arxiv, learning, clock):
    missed, current = paper(1, clock.day(1)), paper(2, clock.day(5))
    arxiv.add([missed, current])
    clock.advance(days=5)
    arxiv.fail("406", "oai", "api")
    fetched = learning.fetch()
    assert fetched.ids == {current.id}
    assert "since 2026-09-25 may be missing" in str(fetched.error)
    clock.advance(days=1)
    assert learning.fetch().error
    arxiv.heal()
    clock.advance(days=4)
    assert missed.id in learning.fetch().ids


def test_a_throttle_everywhere_is_a_failure_and_not_a_quiet_day(arxiv, learning, clock):
    arxiv.fail("429", retry_after=7200)
    assert learning.fetch().error.retry_after == timedelta(hours=2)


def test_a_first_run_falls_back_on_the_query_api_and_harvests_later(arxiv, follow, clock):
    week, held = [paper(n, clock.day(-n)) for n in range(1, 6)], paper(9, clock.day(-6))
    arxiv.add(week)
    arxiv.add([held], held_days=30)
    arxiv.page_size = 2
    arxiv.fail("outage", "feed", "oai")
    follower = follow(LEARNING)
    fetched = follower.fetch()
    assert {(p.id, p.date) for p in fetched.papers} == {(p.id, p.date) for p in week}
    assert "query API" in fetched.warnings[0]
    arxiv.heal()
    clock.advance(days=3)
    assert held.id in follower.fetch().ids


@pytest.mark.parametrize(
    "body", ['<OAI-PMH><error code="badVerb">No</error></OAI-PMH>', "<html></html>", ""]
)
def test_an_error_inside_a_200_does_not_close_a_gap(arxiv, learning, server, clock, body):
    arxiv.add([paper(1, clock.day(1))])
    clock.advance(days=9)
    server.on("/", body)
    working = learning.http
    broken = working.settings.model_copy(
        update={"arxiv_oai_url": server.url, "arxiv_api_url": server.url}
    )
    learning.http = Http(broken, clock, clock.sleep)
    assert "OAI-PMH" in str(learning.fetch().error)
    learning.http = working
    assert learning.fetch().ids == {"arxiv:2609.00001"}


def test_a_clock_that_was_far_ahead_leaves_no_gap(arxiv, learning, clock):
    clock.advance(days=400)
    learning.fetch()
    clock.advance(days=-398)
    arxiv.add([paper(1, clock.day(-1))])
    assert learning.fetch().ids == {"arxiv:2609.00001"}


@pytest.mark.parametrize("seed", range(4))
def test_no_paper_is_lost_to_any_mix_of_faults_and_downtime(arxiv, learning, clock, seed):
    chance = random.Random(seed)
    papers = [paper(n, clock.day(1 + n // 3)) for n in range(90)]
    for one in papers:
        arxiv.add([one], held_days=chance.choice([0, 0, 40]), late_days=chance.choice([0, 0, 1]))
    arxiv.page_size = 4
    end, arrived = clock() + timedelta(days=33), set()
    while clock() < end:
        fault = chance.choice(["outage", "429", "406", "truncated"])
        arxiv.fail(fault, chance.choice(["feed", "oai"]), times=chance.randrange(5))
        arrived |= learning.fetch().ids
        clock.advance(hours=chance.choice([1, 7, 24, 24, 120]))
    arxiv.heal()
    assert arrived | learning.fetch().ids == ids(papers)


def endpoints(arxiv):
    return [request.endpoint for request in arxiv.requests]


def test_a_harvest_may_take_minutes_and_keeps_only_its_category(arxiv, learning, clock):
    ours, other = paper(1, clock.day(1), ("stat.ML", "cs.LG")), paper(2, clock.day(1), ("cs.CV",))
    arxiv.add([ours, other])
    arxiv.seconds["oai"] = 200
    clock.advance(days=3)
    fetched = learning.fetch()
    assert (fetched.ids, fetched.updates, fetched.warnings) == ({ours.id}, [], [])


def test_the_daily_harvest_avoids_the_hours_after_the_announcement(arxiv, learning, clock):
    arxiv.requests.clear()
    clock.advance(hours=12, minutes=10)  # 00:10 in UTC
    learning.fetch()
    assert endpoints(arxiv) == ["feed"]
    clock.advance(hours=4)
    learning.fetch()
    assert endpoints(arxiv) == ["feed", "feed", "oai"]


def test_a_person_who_waits_gets_the_week_without_a_harvest(arxiv, follow, hasty, http, clock):
    week, held = [paper(n, clock.day(-n)) for n in range(7)], paper(9, clock.day(-2))
    arxiv.add(week)
    arxiv.add([held], held_days=30)
    follower = follow(LEARNING)
    follower.http = hasty
    fetched = follower.fetch()
    assert (fetched.ids, fetched.warnings, fetched.error) == (ids(week), [], None)
    assert endpoints(arxiv) == ["feed", "api"]
    follower.http = http
    assert held.id in follower.fetch().ids


def test_the_query_api_fills_a_skipped_day_after_an_earlier_harvest(arxiv, learning, clock):
    skipped = [paper(held, clock.day(1)) for held in range(5)]
    for held, one in enumerate(skipped):  # as over a long weekend
        arxiv.add([one], held_days=held)
    arxiv.fail("stall", "oai")
    arxiv.fail("empty page", "api", times=2)
    clock.advance(days=2)
    fetched = learning.fetch()
    assert (fetched.ids, fetched.error) == (ids(skipped), None)
    assert "query API" in fetched.warnings[0]


def test_a_lagging_query_api_is_asked_once_more_the_next_day(arxiv, learning, hasty, clock):
    skipped = paper(1, clock.day(1))
    arxiv.add([skipped])
    arxiv.api_lag_days, learning.http = 2, hasty
    arxiv.fail("outage", "oai")
    arrived = []
    for days in (2, 1, 1):
        arxiv.requests.clear()
        clock.advance(days=days)
        arrived.append((learning.fetch().ids, "api" in endpoints(arxiv)))
    assert arrived == [(set(), True), ({skipped.id}, True), (set(), False)]


@pytest.mark.parametrize("fault", ["429", "406", "throttle as 200"])
def test_a_throttled_interface_gets_minutes_of_silence(arxiv, learning, clock, fault):
    arxiv.requests.clear()
    arxiv.fail(fault, "feed", times=1)
    assert "is limiting requests" in learning.fetch().warnings[0]
    clock.advance(minutes=10)
    learning.fetch()
    assert endpoints(arxiv).count("feed") == 1
    clock.advance(minutes=3)
    assert learning.fetch().warnings == []


def test_a_catch_up_keeps_to_arxivs_pace(arxiv, follow, settings, clock, monkeypatch):
    monkeypatch.setitem(SPACING, "127.0.0.1", SPACING["arxiv.org"])
    arxiv.add(paper(n, clock.day(-1)) for n in range(9))
    arxiv.least_gap, arxiv.page_size = 3, 2
    follower = follow(LEARNING)
    follower.http = Http(settings, clock, clock.sleep)
    assert len(follower.fetch().ids) == 9
    assert {request.status for request in arxiv.requests} == {200}


def test_a_position_of_the_first_release_is_resumed(arxiv, follow, clock):
    arxiv.add([paper(1, clock.day(-20)), paper(2, clock.day(-30))])
    follower = follow(LEARNING)
    follower.position = {"start": "2026-09-01", "covered": "2026-09-02", "validators": {}}
    follower.position |= dict.fromkeys(("harvested", "begun", "token", "newest"), "")
    assert follower.fetch().ids == {"arxiv:2609.00001"}


def test_a_person_waits_for_a_slow_throttle_once_and_not_for_each_category(arxiv, hasty, follow):
    arxiv.fail("429", "api")
    for name in ("cs.LG", "cs.CV"):
        follower = follow(ArxivSource(arxiv=(name,)))
        follower.http = hasty
        assert "may be missing" in str(follower.fetch().error)
    assert endpoints(arxiv) == ["feed", "api", "feed"]
