"""Who gets in, and what a link allows."""

import logging
import re
import stat
from urllib.parse import urlsplit

import pytest

from daemon.runner import Runner
from daemon.web.links import MessageLinks, feed_link, revoke_links, signing_key
from recommender.errors import UsageError
from recommender.paper import Paper
from recommender.settings import load_settings
from recommender.store.deduplication import Deduplicator
from recommender.store.tables import PUBLIC
from tests.support.chat import ChatServer
from tests.support.mail import MailServer
from tests.support.web import ABOUT, SAMPLE, field

PAPER = SAMPLE[0]


def links_of(web, name="one"):
    return {
        "sign-in": web.link(name),
        "vote": web.vote_link(PAPER["id"], name=name),
        "rate": MessageLinks(web.workspace, web.reader(name), [1]).rate(),
        "pause": MessageLinks(web.workspace, web.reader(name)).pause(),
        "feed": feed_link(web.workspace, web.reader(name)),
        "session": f"{web.url}/?t={web.visitor(name).cookies['reader']}",
    }


def opens(web, kind, link):
    visitor = web.visitor(None)
    if kind == "session":
        reply = visitor.get("/", cookies={"reader": link.partition("?t=")[2]})
    else:
        reply = visitor.post(link) if kind == "vote" else visitor.get(link)
    assert reply.status_code in (200, 403)
    if reply.status_code == 403:
        assert not visitor.cookies
        assert "<article" not in reply.text and "<entry" not in reply.text
    return reply.status_code == 200


def test_a_link_with_any_character_changed_opens_nothing(web):
    links, before = links_of(web), web.dump()
    for kind, link in links.items():
        address, token = link.split("?t=")
        forged = [token[:i] + "12"[token[i] == "1"] + token[i + 1 :] for i in range(len(token))]
        forged += [token[:-1] + chr(ord(token[-1]) + 1), token[:-1], token + "=", "", "%00%ff"]
        assert not [wrong for wrong in forged if opens(web, kind, f"{address}?t={wrong}")]
    assert web.dump() == before
    assert all(opens(web, kind, link) for kind, link in links.items())


@pytest.mark.parametrize(("kind", "days"), [("sign-in", 7), ("vote", 60), ("session", 90)])
def test_a_link_expires(web, clock, kind, days):
    link = links_of(web)[kind]
    clock.advance(days=days, minutes=-1)
    assert opens(web, kind, link)
    clock.advance(minutes=1)
    assert not opens(web, kind, link)


def test_revoking_ends_every_link_of_that_reader_alone(web):
    ours, theirs = links_of(web), links_of(web, "two")
    revoke_links(web.workspace, web.reader())
    assert not any(opens(web, kind, link) for kind, link in ours.items())
    assert all(opens(web, kind, link) for kind, link in [*theirs.items(), *links_of(web).items()])


def test_a_reader_can_revoke_their_own_links(web):
    links = links_of(web)
    web.visitor().submit("/sign-out", {"everywhere": ""})
    assert not any(opens(web, kind, link) for kind, link in links.items())


def test_signing_out_ends_the_session(web):
    visitor = web.visitor()
    visitor.submit("/sign-out")
    assert visitor.get("/").status_code == 403


def test_a_removed_profile_opens_nothing(web):
    links = links_of(web)
    (web.folder / "one.yaml").unlink()
    assert not any(opens(web, kind, link) for kind, link in links.items())


def test_a_token_serves_one_purpose(web):
    parts = {kind: link.split("?t=") for kind, link in links_of(web).items()}
    for kind, (address, _) in parts.items():
        for other, (_, token) in parts.items():
            assert opens(web, kind, f"{address}?t={token}") == (kind == other)


def test_a_vote_link_casts_its_one_vote_and_starts_no_session(web):
    link, visitor = web.vote_link(PAPER["id"], "save"), web.visitor(None)
    page = visitor.get(link).text
    assert PAPER["title"] in page and page.count("<button") == 1
    assert web.shelf("saved") == []
    for _ in range(2):
        visitor.post(link, data={"action": "like", "key": "2"})
    assert (web.shelf("saved"), web.shelf("liked")) == ([PAPER["title"]], [])
    assert not visitor.cookies
    assert len(link) - len(web.url) < 50


def test_a_vote_link_votes_for_its_reader_whoever_is_signed_in(web):
    visitor = web.visitor("two")
    visitor.post(web.vote_link(PAPER["id"]))
    assert (web.shelf("liked"), web.shelf("liked", "two")) == ([PAPER["title"]], [])
    assert "Settings for two" in visitor.get("/settings").text


def test_a_vote_link_never_guesses_between_papers_with_one_id(web):
    web.add("one", papers=[{"id": "7", "title": "Old work on birds"}])
    with ChatServer() as chat:
        channels = f"channels: {{chat: {{url: '{chat.json_url}', shared: false}}}}\n"
        web.add("one", ABOUT + channels, [{"id": "7", "title": "Conformal prediction sets"}])
        Runner(web.workspace, web.profile_set).run(send_now=True)
    web.visitor(None).post(re.search(r"/v\?t=[\w.-]+", chat.texts[0])[0])
    assert web.shelf("liked") == ["Conformal prediction sets"]


def test_a_vote_link_shows_no_error_of_the_profile(web):
    link = web.vote_link(PAPER["id"])
    web.add("one", "liked: [{file: private-name.bib}]\n")
    reply = web.visitor(None).post(link)
    assert reply.status_code == 200 and "private-name" not in reply.text
    assert web.shelf("liked") == [PAPER["title"]]


def test_another_readers_papers_digests_and_uploads_open_nothing(web):
    secret = {"title": "Unpublished conformal prediction draft", "abstract": "Coverage of sets."}
    web.add("two", papers=[secret])
    [(key, _)] = web.send_digest("two")
    owner, other = web.visitor("two"), web.visitor("one")
    library = {"library": ("a.bib", "@article{a, title={Some draft}}")}
    settings = owner.submit("/settings/libraries", files=library).text
    removal = re.search(r"/settings/libraries/\d+/remove", settings)[0]
    with web.workspace.store.write() as db:  # as if it was looked up for someone's library
        [unlisted] = Deduplicator(db, PUBLIC, web.workspace.clock()).add([Paper(title="Looked up")])
    before = web.dump()
    for path in (f"/papers/{key}", "/digests/1"):
        assert (owner.get(path).status_code, other.get(path).status_code) == (200, 404)
    for number in (key, unlisted, 10**30):
        assert other.get(f"/papers/{number}").status_code == 404
        assert other.vote(number, "like").status_code == 404
    assert other.submit(removal).status_code == 404
    for path in ("/search?q=unpublished+conformal", f"/?keep={key}", "/digests", "/interests"):
        assert secret["title"] not in other.get(path).text
    assert web.dump() == before


def test_every_page_of_a_reader_needs_a_session_and_every_form_its_token(web):
    others = field(web.visitor("two").get("/").text, "csrf")
    stranger, reader, before = web.visitor(None), web.visitor(), web.dump()
    open_to_all = {"/healthz", "/sign-in", "/static/<path:filename>"}
    addresses = web.server.app.url_map.bind("")
    for rule in web.server.app.url_map.iter_rules():
        if rule.rule in open_to_all:
            continue
        values = {"shelf": "saved", "suffix": "bib", "kind": "journals"}
        method = "POST" if "POST" in rule.methods else "GET"
        path = addresses.build(
            rule.endpoint, {name: values.get(name, 1) for name in rule.arguments}, method
        )
        assert stranger.request(method, path).status_code == 403, path
        for token in ("", "é", others) if method == "POST" else ():
            assert reader.post(path, data={"csrf": token, "action": "like"}).status_code == 403
    assert web.dump() == before


@pytest.mark.parametrize(
    "headers", [{"Origin": "https://elsewhere.example"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_a_form_from_another_site_is_refused(web, headers):
    reply = web.visitor().submit("/papers/1/vote", {"action": "like"}, headers=headers)
    assert (reply.status_code, web.shelf("liked")) == (403, [])


def test_a_foreign_host_is_refused(web):
    visitor = web.visitor(None)
    for host in ("elsewhere.example", "localhost.elsewhere.example", "[", "localhost@x"):
        reply = visitor.get(web.link(), headers={"Host": host}, allow_redirects=False)
        assert (reply.status_code, dict(reply.cookies)) == (400, {})
    assert visitor.get("/sign-in", headers={"Host": "localhost:1234"}).ok


def test_a_vote_leads_back_to_our_own_pages_only(web):
    visitor = web.visitor()
    for back in ("//elsewhere.example", "/\\elsewhere.example", "https://x.example", "/\t/x"):
        fields = {"action": "like", "back": back}
        reply = visitor.submit("/papers/1/vote", fields, allow_redirects=False)
        assert reply.headers["Location"] == "/"


def test_a_large_request_is_refused(web):
    reply = web.visitor().submit("/settings", {"mute.keywords": "x" * 300_000})
    assert reply.status_code == 413 and "too large" in reply.text


def test_every_reply_has_a_strict_policy_and_passes_on_no_address(web):
    visitor = web.visitor()
    for path in ("/", "/nowhere", "/v?t=x", "/static/style.css"):
        headers = visitor.get(path).headers
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["Referrer-Policy"] == "no-referrer"


def test_a_crash_logs_no_token(web, monkeypatch, caplog):
    monkeypatch.setattr("daemon.web.vote_link.paper_or_404", None)
    link = web.vote_link(PAPER["id"])
    with caplog.at_level(logging.INFO):
        assert web.visitor(None).get(link).status_code == 500
    assert "TypeError" in caplog.text and link[-20:] not in caplog.text


def test_it_works_behind_a_proxy_with_https_and_a_prefix(lab):
    web = lab(public_url="https://lab.example/papers")
    assert web.link().startswith("https://lab.example/papers/sign-in?t=")
    for base in (web.url, web.url.removesuffix("/papers")):  # a proxy may strip the prefix
        visitor, headers = web.visitor(None), {"Host": "lab.example"}
        address = f"{base}/sign-in?{urlsplit(web.link()).query}"
        reply = visitor.post(address, headers=headers, allow_redirects=False)
        cookie, *attributes = reply.headers["Set-Cookie"].split("; ")
        assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/papers"} <= set(attributes)
        assert reply.headers["Location"] == "/papers/"
        page = visitor.get(f"{base}/", headers=headers | {"Cookie": cookie}).text
        paths = re.findall(r'(?:href|src|action|"back" value)="(/[^"]*)"', page)
        assert len(paths) > 20 and all(path.startswith("/papers/") for path in paths)


def test_the_key_is_made_once_and_kept_private(monkeypatch):
    settings = load_settings()
    key = signing_key(settings)
    assert signing_key(settings) == key
    assert stat.S_IMODE((settings.data_dir / "secret.key").stat().st_mode) == 0o600
    (settings.data_dir / "secret.key").write_text("")
    with pytest.raises(UsageError, match="damaged"):
        signing_key(settings)
    monkeypatch.setenv("RECOMMEND_SECRET_KEY", "too-short-a-key")
    with pytest.raises(UsageError, match="too short"):
        signing_key(settings)
    monkeypatch.setenv("RECOMMEND_SECRET_KEY", "shared-between-hosts-" * 2)
    assert signing_key(settings) == "shared-between-hosts-" * 2


def test_a_reader_can_have_a_link_mailed_to_their_own_address(web, clock, monkeypatch):
    def ask(who):
        page = web.visitor(None).post("/sign-in", data={"who": who}).text
        web.server.app.extensions["sign_in_mail"].finish(30)
        return page

    with MailServer() as smtp:
        monkeypatch.setenv("RECOMMEND_SMTP_URL", smtp.url)
        (web.folder / "_defaults.yaml").write_text(f"channels: {{everyone: '{smtp.url}'}}")
        web.add("one", ABOUT + "email: one@example.org\n")
        web.add("three", ABOUT + f"channels: {{post: '{smtp.url_for('three@example.org')}'}}\n")
        assert "Mail me a link" in web.visitor(None).get("/settings").text
        pages = {ask(who) for who in ("One@example.org ", "one", "two", "x@example.org", "three")}
        assert len(pages) == 1
        assert [mail.recipients for mail in smtp.messages] == [["one@example.org"]]
        link = re.search(r"http\S+", smtp.messages[0].text)[0]
        assert link in smtp.messages[0].html
        assert "Signed in as one" in web.visitor(None).post(link).text
        for _ in range(10):
            clock.advance(minutes=6)
            ask("one")
        assert len(smtp.messages) == 5
    assert not opens(web, "sign-in", link)
