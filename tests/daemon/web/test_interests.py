import html
import json
import re

from playwright.sync_api import expect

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
    page.get_by_text("The 3 likes behind it").click()
    expect(page.get_by_role("link", name=likes[0]["title"])).to_be_visible()
    page.get_by_role("button", name="Silence").click()
    page.get_by_role("button", name="Bring back").click()
    expect(page.get_by_label("Weight")).to_have_value("1")
