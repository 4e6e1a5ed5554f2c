import gc

from sqlalchemy import event

from daemon import digests
from recommender.paper import Paper
from recommender.sources.arxiv.category import ArxivCategory
from recommender.store import papers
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
    with lab.workspace.store.read() as db:
        assert [len(papers.by_identifier(db, 0, one.id)) for one in (sent, ignored)] == [1, 0]
