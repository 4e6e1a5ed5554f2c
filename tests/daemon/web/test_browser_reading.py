"""Reading in Chromium: unread papers, the compact view, whole lists, and Undo."""

import json
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from daemon.web import votes
from recommender.reader.feedback import PaperList, papers_on
from recommender.voting.votes import Action, act
from tests.support.browser import LAPTOP, PHONE, button, expect_pressed, expect_stored, titles
from tests.support.web import ABOUT, SAMPLE

on_both = pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])


def unread(page):
    return page.locator(".paper:not(.read) h3").all_inner_texts()


def many(count, **more):
    return [
        {"title": f"Study number{n} of {'owls' if n % 2 else 'bats'}", "abstract": f"Case {n}."}
        | more
        for n in range(count)
    ]


@pytest.mark.parametrize(
    "screen",
    [LAPTOP, PHONE, PHONE | {"java_script_enabled": False}],
    ids=["laptop", "phone", "bare"],
)
def test_papers_stay_unread_until_the_reader_says_otherwise(web, open_page, clock, screen):
    for _ in range(3):
        web.send_digest(count=2)
        clock.advance(days=1)
    page = open_page(web.link(), **screen)
    cards, count, shown = page.locator(".paper"), page.locator("#unread-count"), titles(page)
    scores = [int(text.split()[-1]) for text in page.locator("#missed .score").all_text_contents()]
    assert scores == sorted(scores, reverse=True)
    for card in cards.all():
        card.locator(".votes").scroll_into_view_if_needed()
    clock.advance(hours=2)
    page.reload()
    assert unread(page) == shown
    expect(count).to_have_text("16 unread")

    button(cards.nth(0), "Unread").click()
    expect(count).to_have_text("15 unread")
    button(cards.nth(1), "Save").click()
    expect(count).to_have_text("14 unread")
    assert titles(page) == shown and unread(page) == shown[2:]
    assert button(cards.nth(1), "Save").inner_text() == "Saved"
    button(page, "Mark the rest as read").first.click()
    expect(count).to_have_text("0 unread")
    button(page, "Undo").click()
    expect(count).to_have_text("14 unread")
    button(page, "Mark the rest as read").last.click()
    expect(count).to_have_text("0 unread")
    expect_stored(page)

    page.goto(f"{web.url}/digests/1")
    [again, _] = titles(page)
    button(cards.nth(0), "Unread").click()
    expect_pressed(cards.nth(0), "Unread")
    expect_stored(page)
    page.get_by_role("link", name="Inbox").click()
    assert unread(page) == [again]
    clock.advance(days=1)
    page.reload()
    assert set(unread(page)) & set(shown) == {again} and len(unread(page)) == 11


def test_a_paper_that_was_stepped_through_is_not_unread_once_it_is_sent(web, open_page, clock):
    page = open_page(web.link())
    shown = titles(page)
    page.keyboard.type("jjjnkj")
    expect_stored(page)
    sent = {pick.paper.title for _, pick in web.send_digest(count=10)}
    clock.advance(days=1)
    web.send_digest()
    page.reload()
    assert [title for title in shown if title in sent - set(unread(page))] == shown[:2]


def test_the_unread_papers_that_do_not_fit_are_counted_and_marked(web, open_page, clock):
    web.add("one", "about: owls and bats\n", many(70))
    web.send_digest(count=60)
    clock.advance(days=40)
    page = open_page(web.link())
    expect(page.locator("#unread-count")).to_have_text("70 unread")
    expect(page.get_by_role("link", name="Show 10 more unread")).to_be_visible()
    button(page, "Mark the rest as read").first.click()
    expect_stored(page)
    page.reload()
    expect(page.locator("#unread-count")).to_have_text("0 unread")


def test_the_compact_view_shows_eight_papers_and_is_remembered(web, open_page):
    page = open_page(web.link(), **LAPTOP)
    button(page, "Compact view").click()
    page.goto(web.url)
    cards = page.locator(".paper")
    expect(cards.nth(7)).to_be_in_viewport(ratio=1)
    cards.first.get_by_text("Abstract").click()
    expect(cards.first.locator(".why")).to_be_visible()
    button(page, "Full view").click()
    expect(cards.nth(7)).not_to_be_in_viewport()


@on_both
def test_an_author_leads_to_all_their_papers_and_can_be_followed(web, open_page, screen):
    authors = ["Al One", "Bo Two", "Cy Three", "Di Four", "Eve Five", "Gudrun Seven"]
    web.add("one", papers=SAMPLE + many(30, authors=authors))
    page = open_page(web.link(), **screen)
    page.get_by_label("Search papers").fill("Gudrun")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Gudrun Seven").first.click()
    expect(page.locator(".lead b")).to_have_text("30 papers")
    expect(page.locator(".paper h3")).to_have_count(20)
    first = titles(page)
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("link", name="Previous")).to_be_attached()
    assert len({*first, *titles(page)}) == 30
    button(page, "Follow Gudrun Seven").click()
    expect(button(page, "Stop following Gudrun Seven")).to_be_visible()
    assert web.reader().profile.follow.authors == ("Gudrun Seven",)
    button(page, "Stop following Gudrun Seven").click()
    expect(button(page, "Follow Gudrun Seven")).to_be_visible()


def test_a_surname_of_several_people_offers_to_follow_none_of_them(web):
    papers = many(4, authors=["Gudrun Seven"])
    papers[0]["authors"] = ["Olaf Seven"]
    web.add("one", papers=papers)
    visitor = web.visitor()
    assert len(visitor.keys("/search?q=Seven")) == 4
    assert 'name="follow"' not in visitor.get("/search?q=Seven").text
    assert "Follow Olaf Seven" in visitor.get("/search?q=Olaf Seven").text


def test_a_papers_buttons_stay_in_one_row_on_a_phone_once_they_are_pressed(web, open_page):
    page = open_page(web.link(), **PHONE)
    for name in ("Dislike", "Save"):
        button(page.locator(".paper").first, name).tap()
    expect_stored(page)
    for path in ("/saved", f"/search?q={titles(page)[0]}"):
        page.goto(web.url + path)
        row = page.locator(".votes").first
        assert row.bounding_box()["height"] < 1.5 * button(row, "Like").bounding_box()["height"]


@on_both
def test_a_list_skips_nothing_after_ticks_and_can_be_filtered(web, open_page, screen):
    web.add("one", ABOUT + f"liked: {json.dumps(many(60))}\n")
    act(
        web.workspace,
        web.reader(),
        Action.SAVE,
        papers_on(web.workspace, web.reader(), PaperList.LIKED),
    )
    page, saved = open_page(web.link(), **screen), web.shelf("saved")
    page.get_by_role("link", name="Saved").click()
    page.wait_for_load_state()
    for card in page.locator(".paper").all()[:5]:
        button(card, "Read").click()
    expect(page.locator(".lead b")).to_have_text("55 papers")
    page.get_by_role("link", name="Older").click()
    assert titles(page) == saved[50:]
    page.get_by_role("link", name="Likes").click()
    page.get_by_label("Filter this list").fill("owl")
    page.keyboard.press("Enter")
    expect(page.locator(".lead b")).to_have_text("30 papers")


def test_a_list_is_renewed_once_the_queued_votes_are_sent(web, open_page):
    page = open_page(web.link(), **PHONE)
    wanted = titles(page)[:1]
    page.route("**/vote", lambda route: route.abort())
    button(page.locator(".paper").first, "Save").click()
    page.get_by_role("link", name="Saved").click()
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    page.unroute("**/vote")
    expect(page.locator(".paper h3")).to_have_text(wanted)


@on_both
def test_undo_names_what_it_takes_back_works_offline_and_hides_no_button(web, open_page, screen):
    page = open_page(web.link(), **screen)
    cards, shown, bar = page.locator(".paper"), titles(page), page.get_by_role("status")
    button(cards.nth(0), "Like").click()
    cards.last.locator(".votes").evaluate("buttons => buttons.scrollIntoView(false)")
    like = button(cards.last, "Like")
    like.click()
    expect_stored(page)
    box = like.bounding_box()
    assert box["y"] + box["height"] <= bar.bounding_box()["y"]
    button(page, "Undo").click()
    expect(bar.locator(".notice")).to_contain_text(f"Undone: Liked “{shown[-1][:20]}")
    expect(bar.locator("form")).to_contain_text(f"Before that: Liked “{shown[0][:20]}")
    expect_stored(page)
    page.context.set_offline(True)
    button(cards.nth(1), "Dislike").click()
    expect(bar).to_contain_text("does not answer")
    expect(bar.locator("form")).to_contain_text(f"Disliked “{shown[1][:20]}")
    button(page, "Undo").click()
    page.context.set_offline(False)
    expect_stored(page)
    assert (web.shelf("liked"), web.shelf("disliked")) == (shown[:1], [])


@pytest.mark.parametrize("wrong_by", [-3 * 86400, 3 * 86400], ids=["slow clock", "fast clock"])
def test_a_vote_from_an_offline_phone_leaves_a_later_one_alone(web, open_page, clock, wrong_by):
    phone = open_page(web.link(), **PHONE)
    phone.clock.set_system_time(clock().timestamp() + wrong_by)
    phone.reload()
    cards, shown, [first, *_] = phone.locator(".paper"), titles(phone), web.visitor().keys()
    phone.context.set_offline(True)
    button(cards.nth(0), "Dislike").click()
    button(cards.nth(1), "Dislike").click()
    clock.advance(hours=1)
    web.visitor().vote(first, "like")
    clock.advance(hours=1)
    phone.context.set_offline(False)
    expect_stored(phone)
    expect_pressed(cards.nth(0), "Like")
    assert (web.shelf("liked"), web.shelf("disliked")) == (shown[:1], shown[1:2])


def test_a_request_that_is_repeated_after_a_restart_leaves_a_later_vote(web, open_page, clock):
    page, visitor = open_page(web.link()), web.visitor()
    with page.expect_request("**/vote") as sent:
        page.keyboard.type("jl")
    expect_stored(page)
    key = int(page.locator(".paper").first.get_attribute("data-paper"))
    clock.advance(hours=1)
    visitor.vote(key, "unlike")
    clock.advance(hours=1)
    votes._results.clear()  # all that a restart forgets
    fields = parse_qs(sent.value.post_data)
    visitor.vote(key, "like", at=fields["at"], request=fields["request"]).raise_for_status()
    assert web.shelf("liked") == []
