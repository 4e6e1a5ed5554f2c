"""Settings, Teach and Watch in Chromium: nothing that was typed or chosen is dropped."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from daemon.runner import Runner
from tests.stand_ins.arxiv import ArxivStandIn
from tests.stand_ins.authors import ORCID, AuthorsStandIn, work
from tests.support.browser import LAPTOP, PHONE, bibtex, button, file_of
from tests.support.http import Answer, Server
from tests.support.mail import MailServer
from tests.support.shelf import paper
from tests.support.web import SAMPLE

on_both = pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
DROP = """(target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    target.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""
OPML = '<opml><body><outline xmlUrl="http://127.0.0.1:9/owls.rss"/></body></opml>'


@on_both
def test_each_part_of_settings_saves_by_itself(web, open_page, screen):
    page = open_page(web.link(), **screen)
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Mute keywords").fill("robots")
    page.get_by_label("A library file").set_input_files([file_of("a.bib", bibtex("owls"))])
    page.get_by_label("Papers", exact=True).fill("0")
    page.get_by_label("A journal’s name").fill("ICML 2025")
    button(page.locator("#journals"), "Add").click()
    expect(button(page, "Remove icml2025")).to_be_visible()
    page.get_by_label("Your name, ORCID iD").fill("?")
    button(page.locator("#libraries"), "Add").click()
    expect(page.locator("#libraries").get_by_role("alert")).to_contain_text("no full name")
    button(page, "Save digest").click()
    expect(page.locator("#digest").get_by_role("alert")).to_contain_text("from 1 to 500")
    page.get_by_label("Papers", exact=True).fill("4")
    button(page, "Save digest").click()
    expect(page.locator("#digest")).to_contain_text("are saved")
    expect(page.locator("#rules").get_by_text("Not saved yet")).to_be_visible()
    button(page, "Save rules").click()
    expect(page.locator("#rules")).to_contain_text("are saved")
    button(page, "Upload").click()
    expect(page.get_by_text("Read as “On owls”", exact=False).first).to_be_visible()
    page.get_by_label("Feeds from an OPML file").set_input_files([file_of("my.opml", OPML)])
    button(page, "Add feeds").click()
    expect(button(page, "Remove http://127.0.0.1:9/owls.rss")).to_be_visible()
    profile = web.reader().profile
    assert (profile.digest.papers, len(profile.digest.days)) == (4, 7)
    assert (profile.mute.keywords, len(profile.sources)) == (("robots",), 3)
    button(page, "Remove a.bib").dblclick()
    expect(button(page, "Restore a.bib")).to_be_visible()
    assert web.shelf("liked") == []


def test_several_files_are_taken_at_once_and_by_dropping(web, open_page):
    page = open_page(web.link())
    page.goto(f"{web.url}/settings")
    texts = {"a.bib": bibtex("owls"), "bad.pdf": "%PDF-1.7\0", "b.bib": bibtex("bats", "bees")}
    page.get_by_label("A library file").set_input_files([file_of(*one) for one in texts.items()])
    button(page, "Upload").click()
    outcomes = ["read as “On owls”", "bad.pdf", "2 papers added"]
    expect(page.locator("#libraries .note")).to_contain_text(outcomes)
    page.locator("#libraries").evaluate(
        DROP, [["c.bib", bibtex("moths")], ["d.bib", bibtex("ants")]]
    )
    expect(button(page, "Remove d.bib")).to_be_visible()
    assert len(web.shelf("liked")) == 5


def test_removing_twice_without_the_script_is_no_error(web):
    visitor = web.visitor()
    page = visitor.submit("/settings/libraries", files={"library": ("a.bib", bibtex("owls"))}).text
    [remove] = [
        part for part in page.split('"') if part.endswith("/remove") and "/settings" in part
    ]
    assert [visitor.submit(remove).status_code for _ in range(2)] == [200, 200]


@on_both
def test_a_pasted_draft_is_watched_for_a_member_without_likes(web, open_page, screen):
    with MailServer() as smtp:
        web.add("one", f"email: one@example.org\nchannels: {{mail: '{smtp.url}'}}\n")
        page, rival = open_page(web.link(), **screen), SAMPLE[0]
        page.get_by_role("link", name="Watch").click()
        page.get_by_label("Or paste a draft").fill(f"# My own idea\n\n{rival['abstract']}")
        button(page, "Watch this text").click()
        expect(page.locator("#drafts")).to_contain_text(f"Nearest so far: {rival['title']}")
        expect(page.locator("#drafts")).to_contain_text("Not checked by the service yet")
        Runner(web.workspace, web.profile_set).run()
    assert [rival["title"] in mail.text for mail in smtp.messages] == [True]
    page.reload()
    expect(page.locator("#drafts")).to_contain_text("Last checked Wednesday, 10 June")
    page.get_by_role("link", name="My own idea").click()
    expect(page.locator(".paper").first).to_contain_text("which says: “")


def test_watched_works_have_names_and_an_unknown_one_is_refused(lab, open_page, clock):
    known = paper("conformal", 0, date=clock().date())
    with ArxivStandIn([known], clock) as arxiv, Server() as server:
        people = AuthorsStandIn(server)
        people.add("First Last", ORCID, "Northern", [work(1, "My own paper", "On sets.")])
        server.on("/openalex/works/", Answer(status=404))
        server.on("/search", {"resultList": {"result": []}})
        catalogues = {"crossref_url": server.url, "europepmc_url": server.url}
        web = lab(**people.settings | arxiv.settings | catalogues)
        page = open_page(web.link(), **PHONE)
        page.goto(f"{web.url}/watch")
        for typed, answer in [(known.id, known.title), ("10.9999/nope", "No service knows")]:
            page.get_by_label("a paper’s identifier").fill(typed)
            button(page.locator("#citations"), "Add").click()
            expect(page.locator("#citations .outcome")).to_contain_text(answer)
        page.get_by_label("a paper’s identifier").fill("First Last")
        button(page.locator("#citations"), "Add").click()
        page.get_by_role("checkbox").check()
        button(page, "Add the ticked ones").click()
        expect(page.locator("#citations .line b")).to_have_text([known.title, "First Last"])


@on_both
def test_a_name_in_teachs_first_box_is_no_topic(lab, open_page, screen):
    with Server() as server:
        people = AuthorsStandIn(server)
        people.add("First Last", ORCID, "Northern", [work(1, "My own paper", "On sets.")])
        web = lab(**people.settings)
        web.add("one", "")
        page = open_page(web.link(), **screen)

        def teach(text):
            page.goto(f"{web.url}/teach")
            page.get_by_label("What do you want to read?").fill(text)
            button(page, "Continue").click()

        teach("First Last")
        page.get_by_role("checkbox").check()
        button(page, "Add the ticked ones").click()
        expect(page.locator(".progress")).to_be_visible()
        assert (web.reader().profile.about, web.shelf("liked")) == ("", ["My own paper"])
        teach("Reinforcement Learning")
        assert urlsplit(page.url).path == "/teach/rate"
        teach("First Last")
        button(page, "It is a topic, not a name").click()
        expect(page.locator(".progress")).to_be_visible()
        assert web.reader().profile.about == "First Last"


def test_just_rating_holds_the_first_digest_until_the_round_ends(web, open_page, clock):
    with MailServer() as smtp:
        web.add("one", f"email: one@example.org\nchannels: {{mail: '{smtp.url}'}}\n")
        page, runner = open_page(web.link(), **PHONE), Runner(web.workspace, web.profile_set)
        page.goto(f"{web.url}/teach")
        page.get_by_role("link", name="Just rate papers").click()
        button(page, "Like").click()
        expect(page.locator(".progress")).to_contain_text("2 of 10")
        runner.run()
        assert smtp.messages == []
        clock.advance(minutes=21)
        runner.run()
    assert len(smtp.messages) == 1


def test_a_member_is_given_no_advice_that_only_the_operator_can_follow(web):
    reply = web.visitor().submit(
        "/subscriptions/libraries", {"named": "https://www.zotero.org/groups/123"}
    )
    assert "export it and upload" in reply.text and "ZOTERO_KEY" not in reply.text
