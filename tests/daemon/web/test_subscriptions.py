import pytest

from tests.stand_ins.authors import ORCID, AuthorsStandIn, work
from tests.support.http import Server


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def web(lab, server):
    people = AuthorsStandIn(server)
    people.add("First Last", ORCID, "<b>Northern</b>", [work(1, "My own paper", "On sets.")])
    people.add("First Last", None, "Southern", [work(2, "Not mine", "On cells.")])
    return lab(**people.settings)


def test_a_name_in_teach_leads_to_a_choice_and_then_to_likes(web):
    visitor = web.visitor()
    choice = visitor.submit("/teach", {"own": "First Last"}).text
    assert all(text in choice for text in ("&lt;b&gt;Northern", "Southern", "My own paper", ORCID))
    assert web.shelf("liked") == []
    visitor.submit("/subscriptions/libraries", {"named": ORCID}).raise_for_status()
    assert (web.shelf("liked"), web.shelf("liked", "two")) == (["My own paper"], [])
    visitor.submit("/subscriptions/libraries/remove", {"link": f"https://orcid.org/{ORCID}"})
    assert web.shelf("liked") == []


def test_journals_and_proceedings_are_added_by_name(web, server):
    found = {"display_name": "Nature Methods", "issn_l": "1548-7091", "works_count": 9}
    server.on("/openalex/sources", {"results": [found]})
    for name in ("Nature Methods", "ICML 2025"):
        web.visitor().submit("/subscriptions/journals", {"named": name}).raise_for_status()
    _, journal, proceedings = web.reader().profile.sources
    assert (journal.journal, proceedings.proceedings) == (("1548-7091",), ("icml2025",))
    web.visitor().submit("/subscriptions/journals/remove", {"link": "icml2025"})
    assert len(web.reader().profile.sources) == 2


def test_the_operators_zotero_cannot_be_named(web):
    link = "zotero://select/library/collections/AAAA2222"
    assert web.visitor().submit("/subscriptions/libraries", {"named": link}).status_code == 400
