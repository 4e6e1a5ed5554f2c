import html
import re

from tests.support.web import field, keys_on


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
