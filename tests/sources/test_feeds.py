from datetime import date

import pytest

from recommender.profile.sources import FeedSource
from recommender.sources.feed import FollowedFeed, download
from tests.conftest import CLOSED_PORT
from tests.sources.constructed import ABSTRACT, crossref_list, crossref_one, europepmc, work
from tests.support.http import Answer


def rss(*items):
    return f'<rss version="2.0"><channel><title>A journal</title>{"".join(items)}</channel></rss>'


def item(name, text="", link="", more=""):
    return (
        f"<item><title>{name}</title><link>{link or f'https://example.org/{name}'}</link>"
        f"<description><![CDATA[{text}]]></description>{more}</item>"
    )


def teaser(name):
    text = f"<p>Examples, Published online: 23 September 2026; doi:10.1234/{name}</p>On {name}."
    return item(name, text, f"https://doi.org/10.1234/{name}")


def titles(fetched):
    return [paper.title for paper in fetched.papers]


@pytest.fixture
def journal(follow, server):
    return follow(FeedSource(feed=f"{server.url}/feed"))


def test_an_unchanged_feed_is_not_downloaded_again(journal, server):
    validators = {"ETag": '"1"', "Last-Modified": "Wed, 23 Sep 2026 00:00:00 GMT"}
    server.on("/feed", Answer(rss(item("a")), headers=validators), Answer(status=304))
    assert [titles(journal.fetch()) for _ in range(3)] == [["a"], [], []]
    headers = server.requests[-1].headers
    assert [headers["If-None-Match"], headers["If-Modified-Since"]] == list(validators.values())


def test_an_empty_feed_is_a_quiet_day(journal, server):
    server.on("/feed", rss())
    fetched = journal.fetch()
    assert (fetched.papers, fetched.error) == ([], None)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("<!DOCTYPE html><html><body>Just a moment</body></html>", "a web page"),
        ("", "is empty"),
        ("Rate exceeded.", "not an RSS or Atom feed"),
        (Answer(status=429), "limiting requests"),
    ],
)
def test_what_is_no_feed_is_a_failure(journal, server, answer, said):
    server.on("/feed", answer)
    assert said in str(journal.fetch().error)
    assert journal.position == {}


@pytest.mark.parametrize("announced", [{}, {"Content-Length": 9000}])
def test_a_truncated_feed_gives_its_whole_entries_and_is_read_again(journal, server, announced):
    whole = rss(item("a"), item("b"))
    server.on("/feed", Answer(whole[:-40], headers={"ETag": '"1"', **announced}))
    fetched = journal.fetch()
    assert (titles(fetched), journal.position) == (["a"], {})
    assert "broke off" in str(fetched.error)
    server.on("/feed", whole)
    assert titles(journal.fetch()) == ["a", "b"]


def test_a_teaser_gives_way_to_the_abstract_which_is_looked_up_once(journal, server):
    server.on("/feed", rss(teaser("a")), rss(teaser("b"), teaser("a")))
    server.on("/crossref", lambda asked: crossref_one(work(asked.path[16:], ABSTRACT)))
    papers = journal.fetch().papers + journal.fetch().papers
    assert [(p.title, p.abstract) for p in papers] == [("a", ABSTRACT), ("b", ABSTRACT)]
    assert len(server.asked("/crossref")) == 2


def test_a_failed_lookup_keeps_the_paper_and_is_made_up_for(journal, server):
    server.on("/feed", Answer(rss(teaser("a")), headers={"ETag": '"1"'}))
    server.on("/", Answer(status=500))
    fetched = journal.fetch()
    assert ([paper.abstract for paper in fetched.papers], fetched.error) == (["On a."], None)
    assert "the lookup of 1 abstract is put off. Crossref" in fetched.warnings[0]
    server.on("/crossref", crossref_one(work("10.1234/a", ABSTRACT)))
    assert [paper.abstract for paper in journal.fetch().papers] == [ABSTRACT]
    assert "If-None-Match" not in server.asked("/feed")[1].headers


def test_an_entry_with_only_elseviers_number_gains_its_doi_and_abstract(journal, server):
    pii = "S0000000026000011"
    link = f"https://www.sciencedirect.com/science/article/pii/{pii}?dgcid=rss_sd_all"
    server.on("/feed", rss(item("a", "<p>Publication date: May 2026</p>", link)))
    server.on("/crossref/works", crossref_list(work("10.1016/a", **{"alternative-id": [pii]})))
    server.on("/crossref/works/", crossref_one(work("10.1016/a")))
    server.on("/europepmc", europepmc({"doi": "10.1016/a", "abstractText": ABSTRACT}))
    [paper] = journal.fetch().papers
    assert (paper.id, paper.abstract) == ("doi:10.1016/a", ABSTRACT)


def test_an_entry_is_dated_by_when_it_appeared(journal, server, clock):
    def dated(name, day):
        return item(name, more=f"<pubDate>{day} 00:00:00 GMT</pubDate>")

    server.on(
        "/feed",
        rss(dated("a", "1 Sep 2026")),
        rss(dated("b", "1 Jan 2026"), dated("c", "1 Jan 2027")),
    )
    assert [paper.date for paper in journal.fetch().papers] == [date(2026, 9, 1)]
    clock.advance(days=1)
    assert [paper.date for paper in journal.fetch().papers] == [clock.day(-1), clock.day()]


def test_a_feed_that_turned_over_during_downtime_says_so(journal, server, clock):
    server.on("/feed", rss(item("a")), rss(item("z")))
    journal.fetch()
    clock.advance(days=10)
    assert "may have been missed" in journal.fetch().warnings[0]


@pytest.mark.parametrize(
    "form",
    [
        "http://me:hunter2@{}/rss",
        "http://me:hunter2/x@{}/rss",
        "http://{}/rss?token=a@hunter2",
        "http://{}/${{TOKEN}}/rss",
    ],
)
def test_a_feed_with_credentials_is_private_and_never_shows_them(follow, monkeypatch, form):
    monkeypatch.setenv("TOKEN", "hunter2")
    follower = follow(FeedSource(feed=form.format(CLOSED_PORT.removeprefix("http://"))))
    source = follower.source
    assert source.private
    assert "hunter2" not in f"{source.key} {source.label} {follower.fetch().error}"


def test_a_secret_that_is_not_set_fails_its_own_feed_when_it_is_fetched(follow):
    assert "FEED_URL is not set" in str(follow(FeedSource(feed="${FEED_URL}")).fetch().error)


def test_any_file_can_be_downloaded(http, server):
    server.on("/papers.bib", b"@article{}")
    assert download(f"{server.url}/papers.bib", http) == b"@article{}"
    assert not FollowedFeed(server.url, http.settings).private
