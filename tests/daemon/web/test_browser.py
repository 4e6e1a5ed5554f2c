"""The inbox in Chromium."""

import html
import re

from playwright.sync_api import expect

from daemon.runner import Runner
from tests.support.browser import button, expect_pressed, expect_stored, titles
from tests.support.mail import MailServer
from tests.support.web import ABOUT

LINK = r'href="([^"]+)"[^>]*>(\w+)</a>'


def test_voting_by_mouse_needs_no_reload_and_moves_the_next_ranking(web, open_page):
    page = open_page(web.link())
    assert page.url == f"{web.url}/"
    assert not any("Diffusion" in title for title in titles(page))
    page.goto(f"{web.url}/search?q=diffusion+models+denoising")
    page.evaluate("window.untouched = true")
    card, shown = page.locator(".paper").first, titles(page)
    button(card, "Like").click()
    expect_pressed(card, "Like")
    expect(page.get_by_role("status")).to_contain_text("Liked")
    button(card, "Dislike").click()
    expect_pressed(card, "Like", False)
    button(page, "Undo").click()
    expect_pressed(card, "Like")
    button(card, "Save").click()
    expect_pressed(card, "Save")
    assert page.evaluate("window.untouched") and titles(page) == shown
    assert web.shelf("liked") == web.shelf("saved") == shown[:1]
    page.get_by_role("link", name="Inbox").click()
    assert shown[0] not in titles(page) and any("Diffusion" in title for title in titles(page))


def test_the_keyboard_does_it_all(web, open_page):
    page = open_page(web.link())
    cards, shown = page.locator(".paper"), titles(page)
    page.keyboard.type("jljdjjks")
    expect_stored(page)
    expect_pressed(cards.nth(2), "Save")
    expect(cards.nth(2)).to_be_focused()
    assert [web.shelf(name) for name in ("liked", "disliked", "saved")] == [[t] for t in shown[:3]]
    page.keyboard.type("uu")
    expect_stored(page)
    expect_pressed(cards.nth(1), "Dislike", False)
    assert web.shelf("disliked") == web.shelf("saved") == [] and titles(page) == shown
    page.keyboard.press("a")
    expect(cards.nth(1).locator("mark")).to_be_visible()
    page.context.route("https://arxiv.org/**", lambda route: route.fulfill(body="stand-in"))
    with page.expect_popup() as opened:
        page.keyboard.press("o")
    assert opened.value.url == cards.nth(1).locator("h3 a").get_attribute("href")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.type("/models\n")
    expect(page).to_have_url(f"{web.url}/search?q=models")
    assert web.shelf("liked") == shown[:1]


def test_a_vote_that_was_not_stored_says_so(web, open_page, clock):
    page = open_page(web.link())
    clock.advance(days=100)
    page.keyboard.type("jl")
    expect(page.get_by_role("status")).to_contain_text("not saved")
    expect_pressed(page.locator(".paper").first, "Like", False)


def test_without_javascript_a_voted_paper_stays_in_its_place(web, open_page):
    page = open_page(web.link(), java_script_enabled=False)
    cards, shown = page.locator(".paper"), titles(page)
    button(cards.nth(0), "Dislike").click()
    button(cards.nth(1), "Like").click()
    expect_pressed(cards.nth(1), "Like")
    assert titles(page) == shown
    button(page, "Undo").click()
    expect_pressed(cards.nth(1), "Like", False)
    expect_pressed(cards.nth(0), "Dislike")
    page.get_by_role("link", name="Rank again").click()
    assert shown[0] not in titles(page) and shown[1] in titles(page)


def test_teaching_goes_on_by_keys_and_can_be_undone(web, open_page):
    web.add("one", "")
    page = open_page(web.link())
    page.get_by_role("link", name="Teach it").click()
    page.get_by_label("What do you want to read?").fill("reinforcement learning")
    button(page, "Continue").click()
    expect(page.locator(".progress")).to_contain_text("1 of 10")
    first, preview = titles(page), page.locator(".preview").inner_text()
    for number, key in enumerate("ljd", 2):
        page.keyboard.press(key)
        expect(page.locator(".progress")).to_contain_text(f"{number} of 10")
    assert web.shelf("liked") == first and page.locator(".preview").inner_text() != preview
    page.keyboard.type("uu")
    expect(page.locator(".progress")).to_contain_text("1 of 10")
    expect_stored(page)
    assert titles(page) == first and web.shelf("liked") == web.shelf("disliked") == []


def test_a_link_from_a_delivered_mail_votes_at_the_press_of_its_button(web, open_page):
    with MailServer() as smtp:
        web.add("one", ABOUT + f"channels: {{mail: '{smtp.url}'}}\n")
        assert not Runner(web.workspace, web.profile_set).run(send_now=True).failed
    [mail] = smtp.messages
    links = {name: html.unescape(url) for url, name in re.findall(LINK, mail.html)}
    page = open_page(links["Like"], viewport={"width": 360, "height": 700})
    [title] = titles(page)
    assert title in mail.text and web.shelf("liked") == []
    button(page, "Like").click()
    expect(page.get_by_role("heading", name="Liked")).to_be_visible()
    assert web.shelf("liked") == [title]
    page.goto(links["Settings"])
    expect(button(page, "Mail me a link")).to_be_visible()
    page.goto(web.link())
    button(page, "Sign in").click()
    expect(page.locator("#ranking .why", has_text=title[:30]).first).to_be_visible()


def test_a_point_of_the_picture_opens_its_paper(web, open_page):
    page = open_page(web.link())
    page.get_by_role("link", name="Interests").click()
    point = page.locator(".map a").last
    title = point.get_attribute("aria-label")
    point.click()
    expect(page.locator(".feature h3")).to_have_text(title)


def test_no_page_is_wider_than_a_small_phone(web, open_page):
    [(key, _), *_] = web.send_digest()
    page = open_page(web.link(), viewport={"width": 320, "height": 600})
    for path in f"/ /digests /papers/{key} /saved /interests /teach /teach/rate /settings".split():
        page.goto(web.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
