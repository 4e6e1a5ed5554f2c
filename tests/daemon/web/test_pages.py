"""What the pages show and do, without JavaScript."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from urllib.parse import urlsplit
from zlib import crc32

import feedparser
import numpy as np
import pytest
from defusedxml import ElementTree

from daemon.runner import Runner
from daemon.web.links import MessageLinks, feed_link
from recommender.paper import Paper
from recommender.ranking.documents import Background
from recommender.recommend.candidates import stored_pool
from recommender.store import listings
from recommender.store.deduplication import Deduplicator
from recommender.store.tables import PUBLIC
from recommender.workspace import Memory
from tests.support.web import ABOUT, SAMPLE, field, keys_on

SETTINGS = {"digest.at": "7:30am", "digest.papers": "4", "digest.days": ["tue", "thu"]}


class CountingEncoder:
    """Vectors without a model, for tests that concern only where they are kept."""

    texts = 0

    def encode(self, texts, progress=None):
        self.texts += len(texts)
        rows = np.array([np.random.default_rng(crc32(t.encode())).random(16) for t in texts])
        return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def every_get(web, key):
    """An address for each route that answers GET."""
    values = {"key": [key], "number": [1], "filename": ["style.css"], "suffix": ["bib"]}
    values["shelf"] = ["saved", "done", "liked", "disliked"]
    interests = web.visitor().get("/interests").text
    special = {
        "sign_in.sign_in": web.link(),
        "feed.atom": feed_link(web.workspace, web.reader()),
        "vote_link.vote": web.vote_link(stored_pool(web.workspace, web.reader()).papers[0].id),
        "interests.one": next(
            iter(re.findall(r'href="(/interest\?[^"]*)', interests)), "/interests"
        ),
        "vote_link.digest": MessageLinks(web.workspace, web.reader(), [1]).rate(),
        "stop.pause": MessageLinks(web.workspace, web.reader()).pause(),
        "watching.draft": "/watch",
        "inbox.figure": f"/papers/{key}",  # these papers have none
        "search.show": "/search?q=conformal+prediction",
    }
    addresses = web.server.app.url_map.bind("")
    for rule in web.server.app.url_map.iter_rules():
        for turn in range(4 if "shelf" in rule.arguments else 1) if "GET" in rule.methods else ():
            given = {name: values[name][turn % len(values[name])] for name in rule.arguments}
            yield special.get(rule.endpoint) or addresses.build(rule.endpoint, given)


def list_publicly(web, papers):
    with web.workspace.store.write() as db:
        now, source = web.workspace.clock(), listings.source_for(db, PUBLIC, "arxiv:cs.LG", "arXiv")
        listings.add(db, source, papers, Deduplicator(db, PUBLIC, now, source.id).add(papers), now)
        source.succeeded_at = now


def test_no_get_changes_stored_data(lab, clock):
    encoder = CountingEncoder()
    web = lab(model="some/model", encoder=encoder)
    [(key, _), *_] = web.send_digest()
    visitor = web.visitor()
    visitor.submit("/settings", SETTINGS)
    paths = list(every_get(web, key))
    # All of this is due to be stored: counts, vectors, a background, new likes and a changed file.
    list_publicly(web, [Paper(title=f"Conformal sets {i}") for i in range(Background.ENOUGH)])
    sources = "sources: [{file: ../one.jsonl}, {arxiv: [cs.LG]}]\n"
    changes = "liked: [2107.07511]\ndigest: {papers: 7}\n"
    (web.folder / "one.yaml").write_text(ABOUT + sources + changes)
    (web.folder / "new.yaml").write_text(ABOUT + sources)
    (web.folder.parent / "one.jsonl").write_text(json.dumps(SAMPLE[0]))
    clock.advance(hours=20)
    before, embedded = web.dump(), encoder.texts
    for path in paths:
        assert visitor.get(path).ok or path == "/healthz", path
        visitor.head(path)
        assert web.dump() == before, path
    assert encoder.texts > embedded
    embedded = encoder.texts
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: tuple(visitor.keys()), range(8)))) == 1
    assert encoder.texts == embedded


def test_the_memory_of_a_read_only_workspace_is_bounded():
    memory = Memory(room=20)
    memory.put("model", {"a": b"x" * 10, "b": b"x" * 10})
    memory.get("model", ["a"])
    memory.put("model", {"c": b"x" * 10})
    assert set(memory.get("model", "abc")) == {"a", "c"}
    assert memory.get("other model", "abc") == {}


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found += [tag, *(name for name, _ in attributes)]
        self.found += [str(value).partition(":")[0] for name, value in attributes if name == "href"]


def test_markup_stays_text_on_every_page_and_in_the_feed(web):
    markup = '"><blink onclick=x>{{7*7}}]]>'
    papers = [
        {
            "title": f"{markup} conformal {word}",
            "abstract": f"{markup} prediction sets. Coverage of {word} is $\\text{{{markup}}}$.",
            "authors": [f"<blink>{word}"],
            "venue": markup,
            "url": "javascript:alert(1)",
        }
        for word in ("apples", "boats", "clouds", "drums", "eagles", "fields", "grapes", "hills")
    ]
    web.add("one", f"interests: {{{json.dumps(markup)}: conformal prediction sets}}\n", papers)
    keys, visitor = [key for key, _ in web.send_digest(count=4)], web.visitor()
    for key, action in zip(keys, ("like", "dislike", "save", "done"), strict=True):
        assert html.escape(markup[1:]) in visitor.vote(key, action).text
    without_papers = (
        "/sign-in",
        "/stop",
        "/teach",
        "/settings",
        "/watch",
        "/healthz",
        "/static/style.css",
    )
    for path in [*every_get(web, keys[0]), f"/search?q={markup}"]:
        reply = visitor.get(path)
        if "attachment" not in reply.headers.get("Content-Disposition", ""):
            assert not {"blink", "onclick", "javascript"} & set(Elements(reply.text).found), path
            is_shown = "&lt;blink onclick=x&gt;{{7*7}}" in reply.text
            assert is_shown or urlsplit(path).path in without_papers, path
    feed = ElementTree.fromstring(visitor.get(feed_link(web.workspace, web.reader())).content)
    entries = feed.findall("{*}entry")
    assert len(entries) == 4
    for entry in entries:
        assert entry.findtext("{*}title").startswith(markup)
        assert set(Elements(entry.findtext("{*}content")).found) == {"p", "a", "href", "http"}


def test_the_inbox_shows_scores_reasons_formulas_and_the_marked_sentence(web):
    abstract = "Conformal prediction sets have a coverage guarantee. The cost is $O(n^2)$."
    web.add("one", papers=[*SAMPLE, {"title": "Conformal sets at scale", "abstract": abstract}])
    page = web.visitor().get("/").text
    assert "<mark>Conformal prediction sets have a coverage guarantee" in page
    assert "<msup><mi>n</mi><mn>2</mn></msup>" in page
    assert page.count('class="score') == 10 and "Because you asked for" in page


def test_the_latest_digest_leads_and_no_paper_shows_twice(web, clock):
    first = [key for key, _ in web.send_digest()]
    clock.advance(days=1)
    second = [key for key, _ in web.send_digest()]
    visitor = web.visitor()
    visitor.vote(second[0], "dislike")
    assert set(first) < set(visitor.keys())
    visitor.submit("/seen", {"keys": ".".join(map(str, first))})
    clock.advance(hours=2)
    keys = visitor.keys()
    assert keys[:3] == second and len(set(keys)) == 13 and not set(first) & set(keys)
    assert visitor.keys("/digests/1") == first
    assert "Wednesday, 10 June" in visitor.get("/digests").text


def test_a_source_fetched_long_ago_still_shows_its_last_week(web, clock):
    list_publicly(web, [Paper(title=p["title"], abstract=p["abstract"]) for p in SAMPLE])
    (web.folder / "one.yaml").write_text(ABOUT + "sources: [{arxiv: [cs.LG]}]\n")
    clock.advance(days=20)
    assert len(web.visitor().keys()) == 10


def test_a_profile_without_sources_shows_the_files_that_it_ranked(web):
    (web.folder / "one.yaml").write_text(ABOUT)
    assert len(web.visitor().keys()) == 10


def test_checking_the_sources_reads_a_changed_file(web):
    (web.folder.parent / "one.jsonl").write_text(json.dumps(SAMPLE[0]))
    assert len(keys_on(web.visitor().submit("/check").text)) == 1


def test_undo_restores_the_very_rows(web, clock):
    visitor = web.visitor()
    key = visitor.keys()[0]
    for action in ("like", "save", "dislike", "done", "undislike", "unsave"):
        before = web.dump()
        clock.advance(hours=5)
        page = visitor.vote(key, action).text
        assert web.dump() != before
        visitor.submit(f"/papers/{key}/undo", {"before": field(page, "before")})
        assert web.dump() | {"action": before["action"]} == before
        visitor.vote(key, action)
    for wrong in ("{", '{"vote": ["like", "0001-01-01T00:00:00+23:00", null], "saved": null}'):
        assert visitor.submit(f"/papers/{key}/undo", {"before": wrong}).status_code == 400


def test_a_like_from_the_profile_can_be_taken_back_and_stays_saved(web):
    web.add("one", ABOUT + "liked: [{title: A paper of my own}]\n")
    visitor = web.visitor()
    [key] = visitor.keys("/liked")
    visitor.vote(key, "save")
    visitor.vote(key, "unlike")
    assert (web.shelf("liked"), web.shelf("saved")) == ([], ["A paper of my own"])


def test_the_reading_list_is_exported(web):
    visitor = web.visitor()
    visitor.vote(visitor.keys()[0], "save")
    [title] = web.shelf("saved")
    for path in ("/saved.bib", "/saved.csv", "/saved.json", "/saved.md", "/export.json"):
        assert title.split()[0] in visitor.get(path).text
    assert visitor.get("/liked.json").json()["papers"] == []


def test_a_search_page_past_the_last_shows_the_first(web):
    reply = web.visitor().get("/search?q=conformal&page=40")
    assert reply.url.endswith("/search?q=conformal") and "No stored paper" not in reply.text


def test_search_and_more_like_this_find_the_topic(web):
    visitor = web.visitor()
    key = visitor.keys("/search?q=tutorial+on+conformal+prediction")[0]
    page = visitor.get(f"/papers/{key}").text
    assert "<title>A tutorial on conformal" in page and "Conformalized Quantile" in page
    assert "What are you looking for" in visitor.get("/search?q=%00+").text


def test_each_point_of_the_picture_opens_its_paper(web):
    visitor = web.visitor()
    visitor.vote(visitor.keys()[0], "like")
    page = visitor.get("/interests").text
    points = re.findall(r'<a href="(/papers/\d+)" aria-label="([^"]+)"', page)
    assert len(points) > 3 and "one.jsonl" in page
    assert all(title in visitor.get(path).text for path, title in points[:4])


def test_settings_change_the_reader_and_not_the_file(web):
    visitor, written = web.visitor(), (web.folder / "one.yaml").read_text()
    rules = {"follow.authors": "Doe, Jane\r\nAnn Roe, Bo Poe\r\n", "mute.keywords": "conformal, x"}
    page = visitor.submit("/settings", SETTINGS | rules | {"paused": "on"}).text
    profile = web.reader().profile
    assert "are saved" in page and profile.paused and field(page, "digest.at") == "07:30"
    assert (profile.digest.papers, profile.digest.days) == (4, ("tue", "thu"))
    assert profile.follow.authors == ("Doe, Jane", "Ann Roe", "Bo Poe")
    inbox = visitor.get("/").text
    assert len(keys_on(inbox)) == 4 and "Conformal" not in inbox
    assert (web.folder / "one.yaml").read_text() == written
    assert not web.reader("two").profile.paused


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("digest.at", "25:00", "is not a time of day"),
        ("digest.papers", "0", "from 1 to 500"),
        ("digest.timezone", "Berlin", "did you mean Europe/Berlin"),
        ("digest.days", [], "at least one day"),
    ],
)
def test_a_wrong_setting_is_explained_and_the_input_kept(web, name, value, advice):
    visitor, before = web.visitor(), web.dump()
    reply = visitor.submit("/settings", SETTINGS | {"mute.keywords": "my words", name: value})
    assert reply.status_code == 400 and advice in reply.text and ">my words<" in reply.text
    if name == "digest.timezone":
        assert f'<option value="{value}" selected>' in reply.text
    else:
        assert not value or field(reply.text, name) == value
    assert web.dump() == before


def test_a_library_is_uploaded_and_removed(web):
    visitor = web.visitor()
    bibtex = "% padding\n" * 40_000 + "@article{a, title={Sparse coding}, abstract={Atoms.}}"
    page = visitor.submit("/settings/libraries", files={"library": ("../my.bib", bibtex)}).text
    assert "my.bib: 1 paper added" in page and web.shelf("liked") == ["Sparse coding"]
    wrong = visitor.submit("/settings/libraries", files={"library": ("my.bib", b"%PDF-1.7\0")})
    assert wrong.status_code == 400 and "PDF" in wrong.text
    assert web.shelf("liked") == ["Sparse coding"]
    visitor.submit(re.search(r"/settings/libraries/\d+/remove", page)[0])
    assert web.shelf("liked") == []


def test_a_new_reader_gets_every_page_and_then_teaches(web):
    web.add("one", "")
    visitor = web.visitor()
    for path in every_get(web, stored_pool(web.workspace, web.reader()).stored[0].key):
        assert visitor.get(path).ok or path in ("/digests/1", "/healthz"), path
    assert "What do you want to read?" in visitor.get("/").text
    typed = {"sentence": "diffusion models", "pasted": "https://arxiv.org/abs/1706.03762v5"}
    page, asked = visitor.submit("/teach", typed).text, []
    assert web.reader().profile.about == "diffusion models"
    assert web.shelf("liked") == [SAMPLE[0]["title"]]
    while keys := keys_on(page):
        asked += keys
        page = visitor.vote(keys[0], "dislike", back=field(page, "back")).text
    assert len(set(asked)) == len(web.shelf("disliked")) == 10 and "That will do" in page


def test_a_pasted_address_is_refused_and_never_fetched(web):
    reply = web.visitor().submit("/teach", {"sentence": "mine", "pasted": f"{web.url}/healthz"})
    assert reply.status_code == 400 and "holds no identifier" in reply.text
    assert ">mine<" in reply.text and "http" not in vars(web.workspace)


def test_the_feed_holds_what_was_sent_or_else_the_ranking(web, clock):
    link, visitor = feed_link(web.workspace, web.reader()), web.visitor(None)
    ranked = feedparser.parse(visitor.get(link).content)
    picks = web.send_digest()
    sent = feedparser.parse(visitor.get(link).content)
    assert (sent.version, sent.bozo) == ("atom10", False)
    assert [entry.title for entry in sent.entries] == [pick.paper.title for _, pick in picks]
    assert sent.entries[0].id == ranked.entries[0].id


def test_a_failing_source_is_told_in_the_inbox(web):
    (web.folder / "one.yaml").write_text(ABOUT + "sources: [{arxiv: [cs.LG]}]\n")
    visitor = web.visitor()
    assert "No papers yet" in visitor.get("/").text
    visitor.submit("/check")
    assert re.search(r'note warning">[^<]*cs\.LG', visitor.get("/").text)
    assert 'class="failing"' in visitor.get("/interests").text


def test_likes_that_await_their_lookup_are_explained(web):
    web.add("one", "liked: [2107.07511]\n")
    assert "not looked up yet" in web.visitor().get("/").text


def test_healthz_needs_no_session_and_names_nobody(web, clock):
    visitor = web.visitor(None)
    assert visitor.get("/healthz").status_code == 200
    clock.advance(hours=2)
    assert visitor.get("/healthz").status_code == 503  # no cycle has come
    Runner(web.workspace, web.profile_set).run()
    assert visitor.get("/healthz").json()["healthy"]
    (web.folder / "someone.yaml").write_text("digest: [")
    reply = visitor.get("/healthz")
    assert (reply.status_code, reply.json()["problems"]) == (503, 1)
    assert "someone" not in reply.text
