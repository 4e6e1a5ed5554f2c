import gc
import itertools
import threading

import pytest
from sqlalchemy import event
from sqlmodel import select

from daemon import ingest
from daemon.compose import digests
from recommender.paper import Paper
from recommender.sources import pubmed
from recommender.sources.arxiv.category import ArxivCategory
from recommender.store import papers
from recommender.store.tables import PaperRow
from tests.sources.constructed import crossref_list, crossref_one, europepmc, work
from tests.support.daemon import wait_until
from tests.support.http import Answer, Server
from tests.support.lab import LIKES, ids_in, ids_of


def feeds_asked(lab):
    return sum(request.endpoint == "feed" for request in lab.arxiv.requests)


def test_a_shared_source_is_fetched_once_and_only_when_stale(lab):
    for name in "abc":
        lab.profile(name)
    lab.announce(2)
    assert len(lab.run()) == 3
    lab.run(minutes=1)
    assert feeds_asked(lab) == 1
    lab.run(hours=1)
    assert feeds_asked(lab) == 2


def test_a_throttled_source_is_left_alone_and_then_caught_up(lab):
    lab.profile()
    good = lab.announce(2)
    lab.arxiv.fail("429", retry_after=3600)
    lab.run()
    asked = len(lab.arxiv.requests)
    lab.arxiv.heal()
    assert lab.run(minutes=30) + lab.run(send_now=True) == []
    assert len(lab.arxiv.requests) == asked
    (mail,) = lab.run(minutes=31)
    assert ids_in(mail.text) == ids_of(good)


def test_a_failed_source_backs_off_unless_told_to_send_now(lab):
    lab.profile()
    lab.announce(2)
    lab.arxiv.fail("outage")
    lab.run()
    lab.arxiv.heal()
    assert lab.run(minutes=1) == []
    assert lab.report.warnings == []  # said once, and not every minute
    assert len(lab.run(send_now=True)) == 1


def test_a_failing_source_or_a_bug_in_one_stops_no_other(lab, monkeypatch):
    fetch = ArxivCategory.fetch
    monkeypatch.setattr(
        ArxivCategory, "fetch", lambda s, *rest: 1 / 0 if s.category == "cs.AI" else fetch(s, *rest)
    )
    lab.expects_bugs = True
    sources = [{"feed": "http://127.0.0.1:9/a"}, {"file": "gone.bib"}, {"arxiv": "cs.AI, cs.LG"}]
    lab.profile(sources=sources)
    good = lab.announce(2)
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of(good)
    assert " ".join(mail.text.split()).count("has failed since") == 3
    assert [part.ok for part in lab.health().readers[0].sources] == [False, False, True, False]


def test_a_bug_with_one_reader_stops_no_other_and_is_tried_again_later(lab, monkeypatch):
    write = digests.write
    lab.profile("a")
    lab.profile("b")
    lab.announce(2)
    lab.expects_bugs = True
    with monkeypatch.context() as patch:
        patch.setattr(
            digests, "write", lambda d, *rest: 1 / 0 if d.member.name == "a" else write(d, *rest)
        )
        assert [mail.recipients for mail in lab.run()] == [["b@example.org"]]
    assert "ZeroDivisionError" in lab.health().problems[0]
    assert lab.run(minutes=1) == []
    assert [mail.recipients for mail in lab.run(minutes=30)] == [["a@example.org"]]
    assert lab.health().healthy


def test_neither_a_failing_lookup_nor_zotero_is_polled_every_minute(lab):
    with Server() as service:
        service.on("/", Answer(status=503))
        lab.restart(**{f"{name}_url": service.url for name in ("zotero", "crossref", "openalex")})
        lab.profile(liked=["doi:10.1000/example", {"zotero": {"user": 1}}])
        lab.announce(2)
        lab.run()
        lab.run(minutes=1)  # which asks for retractions among the likes
        asked = len(service.requests)
        for _ in range(4):
            lab.run(minutes=1)
        assert len(service.requests) == asked > 0
        assert lab.report.wrong_profiles
        assert [part.ok for part in lab.health().readers[0].sources] == [True, False]
        lab.run(minutes=30)
        assert len(service.requests) > asked


def test_a_feed_that_may_have_dropped_entries_says_so_in_the_digest(lab):
    def feed(one):
        item = f"<title>{one.title}</title><link>{one.url}</link>"
        item += f"<description>{one.abstract}</description>"
        return f'<rss version="2.0"><channel><title>A</title><item>{item}</item></channel></rss>'

    with Server() as server:
        server.on("/feed", *map(feed, lab.papers(2)))
        lab.profile(sources=[{"feed": f"{server.url}/feed"}])
        (first,), (second,) = lab.run(), lab.run(days=5)
    assert "may have been missed" not in " ".join(first.text.split())
    assert "may have been missed" in " ".join(second.text.split())


def test_an_idle_cycle_asks_the_store_no_more_for_many_profiles_than_for_one(lab):
    def statements():
        for _ in range(2):  # a new reader's first cycles have work to do
            lab.run(minutes=1)
        seen = []
        listener = (lab.workspace.store.engine, "before_cursor_execute", lambda *_: seen.append(1))
        event.listen(*listener)
        lab.run(minutes=1)
        event.remove(*listener)
        return len(seen)

    keys = {"alerts": 2, "sources": [{"arxiv": "cs.LG"}, {"file": "../more.jsonl"}]}
    lab.drop("more.jsonl", lab.papers(2, "robot"))
    lab.announce(2)
    lab.profile(**keys)
    alone = statements()
    for number in range(5):
        lab.profile(f"member{number}", **keys)
    assert statements() == alone


def test_no_paper_stays_in_memory_after_its_cycle(lab):
    def in_memory():
        gc.collect()
        return sum(type(one) is Paper and "Robot" in one.title for one in gc.get_objects())

    lab.profile(liked=LIKES, alerts=2)
    lab.announce(20, "robot")
    before = in_memory()
    assert lab.run()
    assert in_memory() == before


def test_old_papers_are_pruned_but_not_those_that_were_sent(lab):
    lab.restart(keep_days=30)
    lab.profile()
    (sent,), (ignored, *_) = lab.announce(1), lab.announce(20, "robot")
    lab.run()
    lab.run(days=31)
    lab.run(days=1)
    with lab.workspace.store.read() as db:
        assert [len(papers.by_identifier(db, 0, one.id)) for one in (sent, ignored)] == [1, 0]


def test_a_clock_far_ahead_prunes_nothing_and_disables_no_source(lab):
    lab.profile()
    (_, (passed_over, *_)) = lab.announce(1), lab.announce(20, "robot")
    lab.run()
    lab.arxiv.fail("429")
    lab.run(days=4000)
    lab.run(minutes=1)
    lab.arxiv.heal()
    lab.clock.advance(days=-4000)
    good, (mail,) = lab.next_day()
    assert ids_in(mail.text) == ids_of(good)
    with lab.workspace.store.read() as db:
        assert papers.by_identifier(db, 0, passed_over.id)


def test_categories_of_one_archive_share_a_harvest(lab):
    lab.profile(sources=[{"arxiv": "cs.LG, cs.CV, cs.AI"}])
    lab.announce(2)
    assert lab.run()
    assert [one.query["set"] for one in lab.arxiv.requests if one.endpoint == "oai"] == ["cs"]


def rss(*items):
    return f'<rss version="2.0"><channel><title>A</title>{"".join(items)}</channel></rss>'


@pytest.mark.parametrize("hour", [9, 7], ids=["due already", "due during the wait"])
def test_feeds_that_never_end_hold_up_no_other_reader(lab, monkeypatch, hour):
    monkeypatch.setattr(ingest, "WAIT_FOR_ALL", 0.05)
    monkeypatch.setattr(ingest, "SERVE_AGAIN", 0.05)
    lab.clock.now = lab.clock.now.replace(hour=hour)
    both_asked, mails_meanwhile = threading.Barrier(2), []

    def stall(_request):
        both_asked.wait(60)
        wait_until(lambda: any(one.endpoint == "oai" for one in lab.arxiv.requests))
        lab.clock.now = lab.clock.now.replace(hour=9)
        mails_meanwhile.append(len(wait_until(lambda: lab.mail.messages)))
        return rss()

    with Server() as one, Server() as other:
        for server in (one, other):
            server.on("/", stall)
        lab.profile("a", sources=[{"feed": one.url}, {"feed": other.url}])
        lab.profile("b")
        lab.announce(2)
        assert [mail.recipients for mail in lab.run()] == [["b@example.org"]]
    assert mails_meanwhile == [1, 1]


@pytest.mark.parametrize("path", ["/feed", "/feed?token=hunter2"], ids=["public", "private"])
def test_a_feed_whose_ids_and_links_change_repeats_nothing(lab, path):
    some, fetches = lab.papers(3), itertools.count()

    def listing(*shown):
        return lambda _: rss(
            *(
                f"<item><title>{one.title}</title><link>https://example.org/{next(fetches)}</link>"
                f"<guid>{next(fetches)}</guid><description>{one.abstract[:60]}</description></item>"
                for one in shown
            )
        )

    def stored():
        with lab.workspace.store.read() as db:
            return len(db.exec(select(PaperRow.key)).all())

    with Server() as server:
        server.on("/", listing(*some))
        lab.profile(sources=[{"feed": server.url + path}])
        assert len(lab.run()) == 1
        before = stored()
        assert (lab.run(days=1), lab.run(days=1), stored()) == ([], [], before)
        server.on("/", listing(some[0]), listing(*some))  # two leave the feed, and come back
        assert lab.run(hours=2) + lab.run(days=1) == []


def test_an_abstract_that_a_journal_adds_later_is_stored(lab):
    bare = work("10.1234/a", created="2026-06-09")
    with Server() as service:
        service.on("/journals/1234-5679/works", crossref_list(bare))
        service.on("/works/", crossref_one(work("10.1234/a", "It came a week late.")))
        service.on("/search", europepmc())
        lab.restart(
            **{f"{name}_url": service.url for name in ("crossref", "europepmc", "openalex")}
        )
        service.on("/works/doi:", Answer(status=404))
        lab.profile(sources=[{"journal": "1234-5679"}])
        lab.run()
        lab.run(days=7)
    with lab.workspace.store.read() as db:
        ((title, abstract),) = db.exec(
            select(PaperRow.title, PaperRow.abstract).where(PaperRow.owner == 0)
        )
    assert (title, abstract) == ("Title of 10.1234/a", "It came a week late.")


def test_pubmeds_limit_on_results_is_told_in_the_digest(lab, monkeypatch):
    def search(request):
        has_today = request.query["maxdate"] == "2026/06/10"
        return {"esearchresult": {"count": str(12000 * has_today), "idlist": ["1"] * has_today}}

    monkeypatch.setattr(pubmed, "REACHABLE", 1)
    with Server() as service:
        service.on("/esearch", search)
        service.on("/efetch", "<PubmedArticleSet></PubmedArticleSet>")
        lab.restart(pubmed_url=service.url)
        lab.profile(sources=[{"pubmed": "cancer"}, {"arxiv": "cs.LG"}])
        lab.run(hours=-2)
        lab.announce(2)
        (mail,) = lab.run(hours=5)
    assert "matches 12000 papers on 2026-06-10" in " ".join(mail.text.split())
