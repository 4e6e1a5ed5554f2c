from html import escape

import pytest

from recommender.errors import FormatError
from recommender.formats import opml
from recommender.reader.subscriptions import add_feeds, change
from tests.support.http import Server
from tests.support.lab import ids_in, ids_of


def listing(*addresses):
    outlines = "".join(f'<outline type="rss" xmlUrl="{escape(one)}"/>' for one in addresses)
    return f'<opml version="2.0"><body><outline text="Folder">{outlines}</outline></body></opml>'


@pytest.fixture
def journal(lab):
    """Publishes a feed with one paper, and gives its address and that paper's title."""
    with Server() as server:

        def publish(path):
            [paper] = lab.papers(1)
            item = f"<item><title>{paper.title}</title><description>{paper.abstract}</description>"
            server.on(path, f'<rss version="2.0"><channel>{item}</item></channel></rss>')
            return server.url + path, paper.title

        publish.server = server
        yield publish


def test_the_file_is_followed_as_it_changes_and_fails_alone(lab, journal):
    (first, one), (second, two) = journal("/a"), journal("/b")
    file = lab.profiles / "feeds.opml"
    file.write_text(listing(first))
    lab.profile(sources=[{"opml": "feeds.opml"}, {"arxiv": "cs.LG"}])
    assert one in lab.run()[0].text
    file.write_text(listing(first, second)[:-20])
    papers, (mail,) = lab.next_day()
    assert ids_in(mail.text) == ids_of(papers)
    assert "feeds.opml is damaged" in mail.text
    file.write_text(listing(first, second))
    (mail,) = lab.run(days=1)
    assert (one in mail.text, two in mail.text, "damaged" in mail.text) == (False, True, False)


def test_arxivs_feed_stands_for_its_category_and_so_has_a_past(lab):
    (lab.profiles / "feeds.opml").write_text(listing("http://export.arxiv.org/rss/cs.LG+cs.CV"))
    lab.profile(sources=[{"opml": "feeds.opml"}])
    papers = lab.announce(2)
    assert ids_in(lab.run(days=2)[0].text) == ids_of(papers)


def test_an_address_in_the_file_is_never_given_a_secret(lab, journal, monkeypatch):
    monkeypatch.setenv("MAIL_PASSWORD", "hunter2")
    (lab.profiles / "feeds.opml").write_text(listing(journal("/a")[0] + "?x=${MAIL_PASSWORD}"))
    lab.profile(sources=[{"opml": "feeds.opml"}])
    lab.run()
    assert journal.server.requests[0].query == {"x": "${MAIL_PASSWORD}"}


def test_uploaded_feeds_are_followed_until_they_are_removed(lab, journal):
    url, title = journal("/a")
    lab.profile()
    data = listing(url, f"{url}?token=abc").encode()
    added, left_out = add_feeds(lab.workspace, lab.reader(), data, "mine.opml")
    assert (added, "password or a key: 1" in left_out) == ("Feeds added from mine.opml: 1.", True)
    assert title in lab.run()[0].text
    change(lab.workspace, lab.reader(), "feeds", remove=url)
    lab.run(days=1)
    assert len(journal.server.requests) == 1


def test_a_members_feed_cannot_reach_into_the_labs_network(lab, journal):
    lab.restart(public_url="https://papers.example.org")
    lab.profile()
    add_feeds(lab.workspace, lab.reader(), listing(journal("/a")[0]).encode(), "mine.opml")
    lab.run()
    assert journal.server.requests == []
    assert "private network" in " ".join(lab.report.warnings)


def test_addresses_as_feed_readers_write_them():
    text = """<?xml version="1.0" encoding="UTF-16"?><opml><body>
    <outline text="R&D" xmlurl=" https://example.org/a?b=1&copy=2 "/>
    <outline type="rss" url="feed://example.org/b"/><outline type="link" url="https://example.org"/>
    <!-- <outline xmlUrl="https://example.org/old"/> -->
    <outline xmlUrl="feed:https://example.org/é"/></body></opml>"""
    assert opml.read(text.encode("utf-16"), "feeds") == [
        *("https://example.org/a?b=1&copy=2", "http://example.org/b", "https://example.org/é")
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("<rss/>", "is not OPML"),
        (listing(), "lists no feeds"),
        (listing("example.org/feed"), "no web address"),
        (listing(*(f"https://example.org/{n}" for n in range(501))), "limit of 500"),
    ],
    ids=["a feed", "empty", "no scheme", "too many"],
)
def test_what_is_no_list_of_feeds_is_refused(text, said):
    with pytest.raises(FormatError, match=said):
        opml.read(text.encode(), "feeds")
