"""Papers that are late, missed or old, and a wrong clock, through `recommend` and the daemon."""

import json
import sys
from datetime import timedelta
from functools import partialmethod

import pytest

from daemon.cli import main as daemon
from recommender.cli import main as recommend
from recommender.ingest import past
from recommender.store import caches, listings
from recommender.store.tables import PUBLIC
from recommender.workspace import Workspace
from tests.stand_ins.services import SOURCES, ServicesStandIn
from tests.support.http import Server

LATE = [("biorxiv", 3), ("crossref", 4), ("pubmed", 9), *((name, 45) for name in SOURCES)]


@pytest.fixture
def services(lab):
    with ServicesStandIn(clock=lab.clock) as lab.arxiv:
        yield lab.arxiv


@pytest.fixture
def run(lab, services, monkeypatch, capsys):
    """Runs a command on the supplied clock, so many days later, and gives its output."""
    supplied = partialmethod(Workspace.__init__, clock=lab.clock, sleep=lambda _: None)
    monkeypatch.setattr(Workspace, "__init__", supplied)
    profile = {"RECOMMEND_PROFILES": lab.profiles, "RECOMMEND_PROFILE": lab.profiles / "me.yaml"}
    for name, value in (services.environment | profile | {"RECOMMEND_MODEL": "none"}).items():
        monkeypatch.setenv(name, str(value))

    def run(main, *arguments, days=0):
        lab.clock.advance(days=days)
        monkeypatch.setattr(sys, "argv", ["command", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        assert not ending.value.code, out + err
        return out

    return run


def shown(run, days=0):
    papers = json.loads(run(recommend, "--format", "json", days=days))["papers"]
    return [paper["id"] for paper in papers]


def times_mailed(lab, paper):
    return sum(paper.title in mail.text for mail in lab.mail.messages)


@pytest.mark.parametrize(("service", "days"), LATE)
def test_a_late_paper_is_mailed_once(lab, services, run, service, days):
    lab.profile(sources=[SOURCES[service]], digest={"days": "daily"})
    [paper] = lab.papers(1, date=lab.clock().date())
    for later in (0, days):
        run(daemon, "once", days=later)
    late = services.publish(service, paper, late_days=days)
    for _ in range(2):
        run(daemon, "once", days=1)
        assert times_mailed(lab, late) == 1


@pytest.mark.parametrize(("service", "days"), LATE)
def test_a_late_paper_is_among_the_weeks_papers(lab, services, run, service, days):
    lab.profile(sources=[SOURCES[service]])
    [paper] = lab.papers(1, date=lab.clock().date())
    assert shown(run) == shown(run, days=days) == []
    late = services.publish(service, paper, late_days=days)
    assert shown(run, days=1) == [late.id]


@pytest.mark.parametrize("service", SOURCES)
def test_a_sweep_offers_nothing_from_before_the_source_was_followed(lab, services, run, service):
    lab.profile(sources=[SOURCES[service]])
    services.publish(service, *lab.papers(1, date=lab.clock().date() - timedelta(days=9)))
    assert shown(run) == shown(run, days=1) == shown(run, days=1) == []


@pytest.mark.parametrize("service", SOURCES)
def test_a_position_of_the_last_release_is_resumed_and_swept(lab, services, run, service):
    lab.profile(sources=[SOURCES[service]])
    shown(run)
    today = lab.clock().date()
    with lab.workspace.store.write() as db:
        [source] = listings.sources_of(db, PUBLIC, "".join(SOURCES[service]))
        source.position = {"from": str(today - timedelta(days=2)), "seen": ["pmid:1"]}
    timely, late = (services.publish(service, *lab.papers(1), late_days=n) for n in (0, 20))
    assert shown(run, days=1) == [timely.id]
    assert shown(run, days=18) == []
    assert shown(run, days=1) == [late.id]


@pytest.mark.parametrize("held", [9, 90])
def test_a_paper_held_in_moderation_arrives_between_two_commands(lab, services, run, held):
    lab.profile()
    shown(run)
    papers = lab.papers(1, date=services.today + timedelta(days=1))
    services.add(papers, held_days=held)
    assert shown(run, days=3) == [papers[0].id]


def test_a_held_paper_follows_when_the_harvest_works_again(lab, services, run):
    lab.profile()
    shown(run)
    papers = lab.papers(1, date=services.today + timedelta(days=1))
    services.add(papers, held_days=9)
    services.fail("outage", "oai")
    assert shown(run, days=9) == []
    services.heal()
    assert shown(run, days=1) == [papers[0].id]


def test_a_clock_that_is_years_ahead_for_days_prunes_no_unsent_paper(lab, services, run):
    lab.profile(digest={"papers": 1, "days": "daily"})
    papers = lab.announce(6)
    run(daemon, "once")
    for later in (800, 1, 1, -801, 1, 1, 1, 1):
        lab.clock.advance(days=later)
        lab.announce(1, "robot")  # a digest is written only if something is new
        run(daemon, "once")
    assert [times_mailed(lab, paper) for paper in papers] == [1] * 6


def test_what_is_listed_while_the_clock_is_set_back_is_still_sent(lab):
    lab.profile(digest={"days": "daily"})
    lab.next_day(1)
    (new,), right = lab.announce(1), lab.clock()
    lab.arxiv.clock = lambda: right
    assert lab.run(days=-10, hours=-4) == []
    lab.arxiv.clock = lab.clock
    lab.run(days=11, hours=4), lab.next_day(1)
    assert times_mailed(lab, new) == 1


def test_what_a_journals_feed_dropped_during_downtime_comes_from_crossref(lab, services, run):
    def feed(papers):
        head = '<rss xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/"><channel>'
        items = (f"<item><title>{one.title}</title></item>" for one in papers)
        return f"{head}<prism:issn>1234-5679</prism:issn>{''.join(items)}</channel></rss>"

    with Server() as server:
        server.on("/feed", feed(lab.papers(3, "robot")), feed(lab.papers(3, "robot")))
        lab.profile(sources=[{"feed": f"{server.url}/feed"}], digest={"days": "daily"})
        run(daemon, "once")
        [dropped] = lab.papers(1, date=lab.clock().date() + timedelta(days=3))
        services.publish("crossref", dropped)
        for later in (10, 1):
            run(daemon, "once", days=later)
            assert times_mailed(lab, dropped) == 1
    assert "missed" not in "".join(mail.text for mail in lab.mail.messages)


@pytest.mark.parametrize("service", [*SOURCES, "arxiv"])
@pytest.mark.parametrize("command", [(recommend,), (daemon, "once")], ids=["person", "daemon"])
def test_a_sources_past_fills_the_background_once_and_is_never_offered(
    lab, services, run, monkeypatch, service, command
):
    def publish(number, days_ago):
        papers = lab.papers(number, date=services.today - timedelta(days=days_ago))
        if service != "arxiv":
            return [services.publish(service, paper) for paper in papers]
        services.add(papers)
        return papers

    monkeypatch.setattr(past, "ENOUGH", 40)
    lab.profile(sources=[SOURCES.get(service, {"arxiv": "cs.LG"})])
    old, [new] = publish(70, days_ago=20), publish(1, days_ago=1)
    run(*command)
    with lab.workspace.store.read() as db:
        assert 40 <= caches.count_public(db, 1000) <= 42
    monkeypatch.setattr(past, "ENOUGH", 1000)
    run(daemon, "once", days=1)
    assert shown(run) == [new.id]
    assert [times_mailed(lab, paper) for paper in (new, *old)] == [1] + [0] * 70
    with lab.workspace.store.read() as db:
        assert caches.count_public(db, 1000) <= 42
