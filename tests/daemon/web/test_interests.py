import html
import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE, button, file_of, titles
from tests.support.web import ABOUT, SAMPLE, field, keys_on


def first_interest(visitor):
    return html.unescape(re.search(r'href="(/interest\?[^"]+)"', visitor.get("/interests").text)[1])


def test_an_interest_is_listed_alone_renamed_and_silenced(web):
    visitor, before = web.visitor(), web.dump()
    page = visitor.get(first_interest(visitor)).text
    own = keys_on(page)
    assert own and "behind it" in page and web.dump() == before
    assert set(own) & set(visitor.keys())

    changes = {"label": "<b>Sets</b> & a/b?", "weight": "2"}
    page = visitor.submit(first_interest(visitor), changes).text
    assert "&lt;b&gt;Sets" in page and "<b>Sets" not in page and field(page, "weight") == "2"
    assert "weight 2" in visitor.get("/interests").text
    assert "a/b?" not in web.visitor("two").get("/interests").text

    page = visitor.submit(first_interest(visitor), changes | {"set_weight": "0"}).text
    assert "is silenced" in page and keys_on(page)
    assert not set(own) & set(visitor.keys())


def test_a_wrong_weight_or_name_is_refused(web):
    visitor = web.visitor()
    refused = visitor.submit(first_interest(visitor), {"label": "Typed", "weight": "lots"})
    assert refused.status_code == 400 and "from 0 to 10" in refused.text
    assert field(refused.text, "label") == "Typed"
    assert "Typed" not in visitor.get("/interests").text
    assert visitor.get("/interest?name=bees").status_code == 404


def test_steering_in_the_browser(web, open_page):
    likes = [{key: SAMPLE[row][key] for key in ("title", "abstract")} for row in (40, 41, 48)]
    web.add("one", f"{ABOUT}liked: {json.dumps(likes)}\n")
    page = open_page(web.link())
    page.get_by_role("link", name="Interests").click()
    page.locator(".region summary", has_text="graph").click()
    page.get_by_role("link", name="List it alone").click()
    page.get_by_label("Name").fill("Graphs")
    page.get_by_label("Name").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Graphs")
    page.get_by_label("Name").fill("Networks")
    page.get_by_label("Name").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Networks")
    assert page.go_back().ok
    page.get_by_text("The 3 likes behind it").click()
    expect(page.get_by_role("link", name=likes[0]["title"])).to_be_visible()
    page.get_by_role("button", name="Silence").click()
    page.get_by_role("button", name="Bring back").click()
    expect(page.get_by_label("Weight")).to_have_value("1")


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_row_shows_what_steering_would_change_before_it_is_kept(web, open_page, screen):
    interests = "interests: {Sets: conformal prediction sets, Images: diffusion models for images}"
    web.add("one", f"{interests}\ndigest: {{papers: 6}}\n")
    page = open_page(web.link(), **screen)

    def listed():
        page.goto(web.url)
        return set(titles(page))

    def try_out(verb, interest):
        page.goto(f"{web.url}/interests")
        button(page.locator(".steering", has=page.locator("b", has_text=interest)), verb).click()
        expect(page.locator(".trial")).to_be_in_viewport()
        lists = page.locator(".trial ol").all()
        return [set(one.locator("a").all_inner_texts()) for one in lists]

    for verb in ("More", "Off", "On"):
        before = listed()
        coming, leaving = try_out(verb, "Sets")
        assert listed() == before
        try_out(verb, "Sets")
        button(page, "Keep this").click()
        expect(page.locator(".map .off-interest")).to_have_count(int(verb == "Off"))
        assert listed() == before - leaving | coming


def test_an_inbox_that_silence_has_emptied_says_so(web):
    visitor = web.visitor()
    visitor.submit(first_interest(visitor), {"weight": "0"})
    assert "are in silenced interests" in visitor.get("/").text


def test_after_an_import_teach_asks_which_interests_are_current(web, open_page):
    web.add("one", "")
    library = "".join(json.dumps(paper) + "\n" for paper in SAMPLE[:48])
    page = open_page(web.link(), **PHONE)
    page.goto(f"{web.url}/teach")
    page.get_by_label("A library, or PDFs").set_input_files(file_of("my.jsonl", library))
    button(page, "Continue").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("work on now")
    boxes = page.get_by_role("checkbox")
    before, old = boxes.count(), boxes.last.get_attribute("value")
    boxes.last.uncheck()
    page.get_by_role("button", name="Split").first.click()
    expect(boxes).to_have_count(before + 1)
    expect(page.locator("[name=current]:not(:checked)")).to_have_value(old)
    button(page, "Continue").click()
    expect(page.locator(".progress")).to_be_visible()
    page.get_by_role("link", name="Interests").click()
    page.locator(".region summary", has_text="an old project").click()
    page.get_by_role("link", name="List it alone").click()
    button(page, "It is current again").click()
    expect(page.get_by_label("Weight")).to_have_value("1")


def test_a_preview_of_steering_leaves_out_the_readers_own_papers_as_the_inbox_does(web):
    author = {"authors": ["Gudrun Seven"]}
    sets = [one | author for one in SAMPLE if "conformal" in one["title"].lower()]
    (web.folder.parent / "mine.jsonl").write_text("\n".join(map(json.dumps, sets[1:])))
    rest = [one for one in SAMPLE if "conformal" not in one["title"].lower()]
    web.add("one", "liked: [{file: ../mine.jsonl}]\n", papers=[sets[0], *rest])
    visitor = web.visitor()
    assert sets[0]["title"] not in html.unescape(visitor.get("/").text)
    page = visitor.get(first_interest(visitor).replace("?", "s?weight=1&")).text
    assert "it would change nothing" in page


def test_each_of_ten_interests_has_a_colour_of_its_own(web, open_page):
    words = ["owls", "bats", "newts", "moths", "eels", "crabs", "wasps", "toads", "voles", "swans"]
    web.add("one", f"interests: {json.dumps({word: f'{word} at night' for word in words})}\n")
    page = open_page(web.link(), **PHONE)
    page.goto(f"{web.url}/interests")
    colour = "all => all.map(one => getComputedStyle(one, '::before').backgroundColor)"
    assert len(set(page.locator(".region summary b").evaluate_all(colour))) == len(words)
