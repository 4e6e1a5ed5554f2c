"""What a mail lets its reader do: vote, stop it and sign in."""

import json
import os
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from daemon.runner import Runner
from daemon.web.links import MessageLinks, feed_link
from daemon.web.sign_in import send_invitation
from recommender.reader.readers import change_settings
from recommender.store import readers
from tests.support.chat import ChatServer
from tests.support.mail import MailServer
from tests.support.messages import Html
from tests.support.web import ABOUT, SAMPLE

PAPER = SAMPLE[0]
PHONE = {"viewport": {"width": 360, "height": 740}}
# Issued by the first release on 10 June 2026, with the key "k" * 32 and the salt "salt".
RELEASED = {
    "sign-in": "1.1c51b3c..qijnMEEoMaEcpIEFgFZVa8ZC_tU",
    "session": "1.1c6ee1c..4cM4tQB-vrJh4ann07Ie7bpELzk",
    "vote": "1.1c6455c.l1.jypWtPVXEbXnFaR9pmQfyG7zGe4",
    "feed": "1.1ccf8fc..IbcUm3tAxg28KeZ_RIZPgOmChBs",
}


@pytest.fixture
def smtp():
    with MailServer() as server:
        yield server


@pytest.fixture
def member(web, smtp, monkeypatch):
    """Gives `one` an `email`, and returns that profile's text."""
    monkeypatch.setenv("RECOMMEND_SMTP_URL", smtp.url)
    web.add("one", text := f"{ABOUT}email: one@example.org\n")
    return text


def mailed(web, smtp, to="one@example.org", options=""):
    web.add("one", ABOUT + f"channels: {{mail: {{url: '{smtp.url_for(to)}'{options}}}}}\n")


def digest(web, smtp):
    Runner(web.workspace, web.profile_set).run(send_now=True)
    return smtp.messages[-1]


def ask(web, who):
    web.visitor(None).post("/sign-in", data={"who": who})
    web.server.app.extensions["sign_in_mail"].finish(30)


def link_in(mail, path):
    (link,) = {link for link in Html(mail.html).links if path in link}
    assert link in mail.text.split()
    return link


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tap_twice(page, name):
    """The second tap lands on the page that the first one loaded."""
    box = page.get_by_role("button", name=name, exact=True).bounding_box()
    with page.expect_navigation():
        press(page, name)
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_load_state("networkidle")


def test_the_tokens_of_the_first_release_still_work(lab, clock, monkeypatch):
    monkeypatch.setenv("RECOMMEND_SECRET_KEY", "k" * 32)
    web = lab()
    with web.workspace.store.write() as db:
        readers.get(db, 1).link_salt = "salt"
    assert "Signed in as one" in web.visitor(None).post(f"/sign-in?t={RELEASED['sign-in']}").text
    assert web.visitor(None).get("/settings", cookies={"reader": RELEASED["session"]}).ok
    assert web.visitor(None).post(f"/v?t={RELEASED['vote']}").ok
    assert web.shelf("liked") == [PAPER["title"]]
    feed = f"/feed.atom?t={RELEASED['feed']}"
    assert "<entry>" in web.visitor(None).get(feed).text
    clock.advance(days=340)
    assert "expires on 2027-06-10" in web.visitor(None).get(feed).text
    web.visitor().submit("/settings/feed/revoke")
    assert web.visitor(None).get(feed).status_code == 403


def test_a_vote_link_of_an_earlier_release_is_refused_if_a_chat_may_have_had_it(lab, monkeypatch):
    monkeypatch.setenv("RECOMMEND_SECRET_KEY", "k" * 32)
    web = lab()
    with web.workspace.store.write() as db:
        readers.get(db, 1).link_salt = "salt"
    web.add("one", ABOUT + "channels: {chat: 'json://127.0.0.1:9/hook'}\n")
    assert web.visitor(None).post(f"/v?t={RELEASED['vote']}").status_code == 403
    assert web.shelf("liked") == []
    assert web.visitor(None).post(web.vote_link(PAPER["id"])).ok
    assert web.shelf("liked") == [PAPER["title"]]


def test_a_vote_page_votes_once_on_a_double_tap_undoes_and_leads_on(web, open_page):
    reader = web.visitor()
    reader.vote(1, "dislike")
    page = open_page(web.vote_link(PAPER["id"]), **PHONE)
    tap_twice(page, "Like")
    assert web.shelf("liked") == [PAPER["title"]]
    web.visitor(None).post(web.vote_link(PAPER["id"], "save"))  # on another device
    press(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("Undone.")
    assert web.shelf("disliked") == web.shelf("saved") == [PAPER["title"]]
    page.get_by_role("link", name="Go to the inbox").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


@pytest.mark.parametrize("action", ["like", "dislike", "save"])
def test_a_forwarded_link_neither_shows_nor_undoes_the_readers_own_votes(web, action):
    def pages():
        link, other = web.vote_link(PAPER["id"], action), web.visitor("two")
        replies = (other.get(link), other.post(link), other.post(link, data={"undo": ""}))
        return [one.text for one in (*replies, other.post(link, data={"undo": ""}))]

    without_votes = pages()
    for own in ("like", "save"):
        web.visitor().vote(1, own)
    assert pages() == without_votes
    assert web.shelf("liked") == web.shelf("saved") == [PAPER["title"]]


def test_a_link_cannot_undo_what_the_reader_has_since_done_themselves(web, clock):
    link = web.vote_link(PAPER["id"])
    web.visitor(None).post(link)
    for action in ("dislike", "like"):
        clock.advance(minutes=1)
        web.visitor().vote(1, action)
    web.visitor(None).post(link, data={"undo": ""})
    assert web.shelf("liked") == [PAPER["title"]]


def test_one_page_rates_a_whole_digest_and_the_next_digest_says_so(web, smtp, clock, open_page):
    web.add("one", f"{ABOUT}digest: {{papers: 4}}\nchannels: {{mail: '{smtp.url}'}}\n")
    mail = digest(web, smtp)
    titles = list(dict.fromkeys(re.findall(r"(?m)^\d\. (.*)", mail.text)))
    page = open_page(link_in(mail, "/rate"), **PHONE)
    numbered = [f"{number}. {title}" for number, title in enumerate(titles, 1)]
    expect(page.get_by_role("heading", level=3)).to_have_text(numbered)
    loads = []
    page.on("load", loads.append)
    taps = [(0, "Like", "true"), (1, "Like", "true"), (1, "Dislike", "true"), (2, "Save", "true")]
    for place, name, pressed in [*taps, (2, "Save", "false")]:
        button = page.locator("article").nth(place).get_by_role("button", name=name, exact=True)
        button.dblclick()
        expect(button).to_have_attribute("aria-pressed", pressed)
    shelves = [web.shelf(name) for name in ("liked", "disliked", "saved")]
    assert (shelves, loads) == ([titles[:1], titles[1:2], []], [])
    other = {"paper": len(SAMPLE), "action": "like"}
    assert web.visitor(None).post(page.url, data=other).status_code == 400
    told = []
    for number in range(2):
        clock.advance(days=1)
        new = {"title": f"Conformal prediction sets {number}", "abstract": f"{ABOUT} {number}"}
        (web.folder.parent / "one.jsonl").write_text(json.dumps(new))
        os.utime(web.folder.parent / "one.jsonl", (0, number))
        told.append(f"By link, you liked “{titles[0][:40]}" in digest(web, smtp).text)
    assert (told, len(smtp.messages)) == ([True, False], 3)


def test_a_pause_by_link_survives_a_double_tap_and_is_confirmed_once(web, smtp, open_page):
    mailed(web, smtp)
    mail = digest(web, smtp)
    link = link_in(mail, "/stop")
    assert mail.message["List-Unsubscribe"] == f"<{link}>"
    assert "List-Unsubscribe-Post" not in mail.message  # which needs HTTPS
    page = open_page(link, **PHONE)
    assert not web.reader().profile.paused
    tap_twice(page, "Pause messages")
    expect(page.get_by_role("heading")).to_have_text("Messages are paused")
    assert web.reader().profile.paused and not page.context.cookies()
    for _ in range(2):
        web.visitor(None).post(link)
        notice = digest(web, smtp)
    assert (len(smtp.messages), "paused by a link" in notice.text) == (2, True)
    page.goto(re.search(r"Resume: (\S+)", notice.text)[1])
    press(page, "Resume")
    expect(page.get_by_role("heading")).to_have_text("Messages are on again")
    assert not web.reader().profile.paused


@pytest.mark.parametrize("where", ["settings", "file"])
def test_a_link_cannot_end_a_pause_that_the_reader_set(web, where):
    link, stranger = MessageLinks(web.workspace, web.reader()).pause(), web.visitor(None)
    stranger.post(link)
    stranger.post(link, data={"resume": ""})
    assert not web.reader().profile.paused
    stranger.post(link)
    web.visitor().submit("/settings", {"digest.days": "mon"})
    assert not web.reader().profile.paused
    if where == "settings":
        web.visitor().submit("/settings", {"digest.days": "mon", "paused": "on"})
    else:
        web.add("one", f"{ABOUT}paused: true\n")
    stranger.post(link)
    assert "resume them in Settings" in stranger.post(link, data={"resume": ""}).text
    assert web.reader().profile.paused


def test_a_link_that_an_earlier_release_sent_to_a_group_cannot_pause_it(web):
    web.add("lab", "members: [one]\n")
    link = MessageLinks(web.workspace, web.reader("lab")).pause()
    assert web.visitor(None).post(link).status_code == 403
    assert not web.reader("lab").profile.paused


def test_one_click_unsubscribes_as_a_mail_provider_does_it(lab, smtp, clock):
    web = lab(public_url="https://papers.of.a.lab.with.a.long.name.example.org")
    mailed(web, smtp)
    raw = digest(web, smtp).raw.decode()
    assert "\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n" in raw
    link = urlsplit(re.search(r"\r\nList-Unsubscribe: <(https://\S+)>\r\n", raw)[1])
    clock.advance(days=999)
    for body in (
        {"data": {"List-Unsubscribe": "One-Click"}},
        {"files": {"List-Unsubscribe": (None, "One-Click")}},
    ):
        origin = {"Origin": "https://mail.example"}
        reply = web.visitor(None).post(f"/stop?{link.query}", headers=origin, **body)
        assert (reply.status_code, reply.history) == (200, [])
        assert web.reader().profile.paused


@pytest.mark.parametrize("how", ["no address", "several", "shared", "defaults"])
def test_a_mail_without_a_pause_link_says_how_to_stop_it(lab, smtp, how):
    web = lab(public_url="") if how == "no address" else lab()
    if how == "defaults":
        (web.folder / "two.yaml").unlink()
        (web.folder / "_defaults.yaml").write_text(f"channels: {{list: '{smtp.url}'}}")
    else:
        to = "a@example.org,b@example.org" if how == "several" else "a@example.org"
        mailed(web, smtp, to, ", shared: true" if how == "shared" else "")
    mail = digest(web, smtp)
    assert "List-Unsubscribe" not in mail.message
    for text in (mail.text, mail.html):
        assert "/stop" not in text and "“paused: true” in the profile one on" in text


def test_a_chat_gets_no_pause_link(web):
    with ChatServer() as chat:
        web.add("one", ABOUT + f"channels: {{chat: {{url: '{chat.json_url}', shared: false}}}}\n")
        Runner(web.workspace, web.profile_set).run(send_now=True)
    assert "/v?t=" in chat.texts[0] and "/stop" not in "".join(chat.texts)


def test_only_a_persons_email_gets_a_sign_in_link(web, smtp, member):
    url = f"{smtp.url_for('list@example.org')}&cc=colleague@example.org"
    web.add("one", f"{member}channels: {{mail: '{url}', own: '{smtp.url}'}}\n")
    web.add("lab", "members: [one]\nemail: lab@example.org\n")
    for who in ("colleague", "list", "reader", "lab"):
        ask(web, f"{who}@example.org")
    ask(web, "lab")
    assert smtp.messages == []


def test_a_mailed_link_lands_where_the_reader_was_going(web, smtp, member, open_page):
    page = open_page(f"{web.url}/search?q=conformal+sets", **PHONE)
    page.get_by_label("Your e-mail address").fill("One@example.org")
    press(page, "Mail me a link")
    expect(page.get_by_role("heading")).to_have_text("Look in your mail")
    ask(web, "one")
    (mail,) = smtp.messages
    assert mail.recipients == ["one@example.org"]
    page.goto(link_in(mail, "/sign-in"))
    press(page, "Sign in")
    assert page.url == f"{web.url}/search?q=conformal+sets"
    expect(page.get_by_text("Signed in as one")).to_be_visible()


def test_a_sign_in_link_outlasts_a_scanner_and_works_once(web):
    link, reader, other = web.link(), web.visitor(None), web.visitor(None)
    for method in ("HEAD", "GET"):
        assert other.request(method, link).ok and not other.cookies
    assert "Signed in as one" in reader.post(link).text
    assert (other.get(link).status_code, other.post(link).status_code) == (403, 403)
    assert "Signed in as one" in reader.get(link).text  # an old invitation, opened again
    reader.submit("/sign-out")
    assert (reader.post(link).status_code, other.post(web.link()).status_code) == (403, 200)


def test_signing_in_leads_to_our_own_pages_only(web):
    for page in ("//elsewhere.example", "/\\elsewhere.example", "https://x.example", "/\t/x"):
        reply = web.visitor(None).post(web.link(), params={"next": page}, allow_redirects=False)
        assert reply.headers["Location"] == "/"


def test_a_failed_or_revoked_link_does_not_count_against_the_next(web, smtp, member):
    smtp.refusal = "451 Try later"
    ask(web, "one@example.org")
    smtp.refusal = ""
    for _ in range(2):
        ask(web, "one@example.org")
    assert len(smtp.messages) == 1
    assert "are revoked" in web.visitor().submit("/sign-out", {"everywhere": ""}).text
    ask(web, "one@example.org")
    assert "Signed in as one" in web.visitor(None).post(link_in(smtp.messages[1], "/sign-in")).text


def test_signing_out_ends_that_session_on_the_server_and_no_other(web, open_page):
    page, other = open_page(web.link(), **PHONE), web.visitor()
    cookies = page.context.cookies()
    page.goto(f"{web.url}/settings")
    press(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.context.add_cookies(cookies)
    assert page.goto(web.url).status == 403
    assert other.get("/").ok


def test_the_feed_keeps_one_address_until_it_alone_is_revoked(web, clock, open_page):
    address = feed_link(web.workspace, web.reader())
    clock.advance(days=400)
    vote, page = web.vote_link(PAPER["id"]), open_page(web.link() + "&next=/settings", **PHONE)
    expect(page.locator("#feed")).to_have_value(address)
    assert web.visitor(None).get(address).ok
    press(page, "Replace the address")
    expect(page.locator("#feed")).not_to_have_value(address)
    links = (address, page.locator("#feed").input_value(), vote)
    assert [web.visitor(None).get(link).status_code for link in links] == [403, 200, 200]


def test_the_feed_goes_on_while_mail_is_paused(web):
    web.send_digest()
    address = feed_link(web.workspace, web.reader())
    assert web.visitor(None).get(address).text.count("<entry>") == 3
    change_settings(web.workspace, web.reader(), {"paused": True})
    assert web.visitor(None).get(address).text.count("<entry>") > 3


def test_an_invitation_has_a_button_and_says_who_invites(web, smtp, member, open_page):
    send_invitation(web.workspace, web.reader(), "The <b> lab")
    (mail,) = smtp.messages
    assert mail.subject.endswith("Your invitation from The <b> lab") and link_in(mail, "/stop")
    page = open_page("about:blank", **PHONE)
    page.set_content(mail.html)
    expect(page.get_by_text("The <b> lab, who runs paper-recommender on")).to_be_visible()
    page.get_by_role("link", name="Choose your papers").click()
    press(page, "Sign in")
    assert page.url == f"{web.url}/teach"
    expect(page.get_by_text("Signed in as one")).to_be_visible()
