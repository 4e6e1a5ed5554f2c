"""The inbox in Chromium on a slow network, in two tabs, behind nginx, and after days away."""

import os
import re
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from daemon.admin import members
from daemon.runner import Runner
from tests.stand_ins.arxiv import ArxivStandIn
from tests.stand_ins.ports import reserve_port
from tests.support.browser import (
    PHONE,
    bibtex,
    button,
    expect_pressed,
    expect_stored,
    file_of,
    second_tab,
    titles,
)
from tests.support.daemon import wait_until
from tests.support.shelf import paper
from tests.support.web import ABOUT, SAMPLE

MANUAL = Path(__file__).parents[3] / "docs/guides/lab.md"


def on_votes(web, delay):
    """Call `delay` before the server takes each vote."""
    inner = web.server.app.wsgi_app

    def slow(environ, start):
        if environ["PATH_INFO"].endswith(("/vote", "/undo")):
            delay()
        return inner(environ, start)

    web.server.app.wsgi_app = slow


def upload(page, text):
    page.get_by_label("A library file").set_input_files(file_of("my.bib", text))
    button(page, "Upload").click()


# An action changes only what it names, and is never lost.


def test_slow_votes_show_as_pending_and_survive_leaving_the_page(web, open_page):
    page = open_page(web.link())
    shown = titles(page)
    on_votes(web, lambda: time.sleep(0.7))
    page.keyboard.type("jljljsjld")
    expect(page.locator("#pending")).to_contain_text("not saved yet")
    page.keyboard.press("m")
    expect(page.locator(".feature h3")).to_have_text(shown[3])
    expect_pressed(page.locator(".feature"), "Dislike")
    expect_stored(page)
    assert sorted(web.shelf("liked")) == sorted(shown[:2])
    assert (web.shelf("saved"), web.shelf("disliked")) == (shown[2:3], shown[3:4])


def test_a_hanging_vote_holds_up_no_other_and_cannot_overtake_a_later_one(web, open_page):
    page, hung, late = open_page(web.link()), [], threading.Event()
    cards, shown = page.locator(".paper"), titles(page)
    on_votes(web, lambda: hung or (hung.append(True), late.wait(60)))
    page.clock.install()
    page.keyboard.type("jl")
    wait_until(lambda: hung)
    page.keyboard.type("djs")
    expect_pressed(cards.nth(1), "Save")
    expect(button(cards.nth(0), "Dislike")).to_have_attribute("aria-busy", "true")
    page.clock.fast_forward(8000)
    expect(page.get_by_role("status")).to_contain_text("does not answer")
    expect_stored(page)
    late.set()
    web.server.stop()  # it lets the first request end
    assert (web.shelf("liked"), web.shelf("disliked")) == ([], shown[:1])


def test_votes_made_offline_outlive_their_tab(web, open_page):
    page = open_page(web.link())
    shown, context = titles(page), page.context
    context.set_offline(True)
    page.keyboard.type("jljdujs")
    expect(page.locator("#pending")).to_have_text("4 not saved yet")
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(f"{web.url}/saved")
    expect_stored(page)
    assert [web.shelf(name) for name in ("liked", "disliked", "saved")] == [
        shown[:1],
        [],
        shown[2:3],
    ]


def test_an_older_tab_changes_only_what_its_button_names(web, open_page):
    old = open_page(web.link())
    new, shown = second_tab(old), titles(old)
    old.keyboard.type("jjjsklkd")
    expect_stored(old)
    new.keyboard.type("jsjdjrjr")
    expect_stored(new)
    old.keyboard.type("ujl")  # the dislike, and then a like that is no longer there
    expect_stored(old)
    old.keyboard.type("jsjs")  # one that showed as saved and one that did not, both read since
    expect_stored(old)
    assert (web.shelf("saved"), web.shelf("disliked")) == (shown[:1], shown[1:2])
    assert sorted(web.shelf("done")) == sorted(shown[2:4])
    expect(button(old.locator(".paper").nth(3), "Save")).to_be_disabled()
    old.keyboard.type("kkkl")
    expect_stored(old)
    new.keyboard.type("kkkd")
    expect_stored(new)
    old.keyboard.press("u")
    expect(old.get_by_role("status")).to_contain_text("Changed elsewhere")
    assert shown[0] in web.shelf("disliked")


def test_a_dislike_taken_back_leaves_the_like_of_the_profile(web, open_page):
    web.add("one", ABOUT + "liked: [{title: A paper of my own}]\n")
    page = open_page(web.link())
    page.goto(f"{web.url}/liked")
    button(page, "Dislike").click()
    expect(page.locator(".lead b")).to_have_text("0 papers")
    button(page, "Dislike").click()
    expect_pressed(page, "Like")
    expect(page.locator(".lead b")).to_have_text("1 paper")
    assert web.shelf("liked") == ["A paper of my own"]


def test_a_double_tap_is_one_vote_and_teach_rates_nothing_unseen(web, open_page):
    page = open_page(web.link(), **PHONE)
    liked = titles(page)[:1]
    button(page.locator(".paper").first, "Like").dblclick()
    expect_stored(page)
    assert web.shelf("liked") == liked
    page.goto(f"{web.url}/teach/rate")
    liked += titles(page)
    on_votes(web, lambda: time.sleep(0.7))
    button(page, "Like").dblclick()
    page.keyboard.type("ld")
    expect(page.locator(".progress")).to_contain_text("2 of 10")
    expect_stored(page)
    assert (sorted(web.shelf("liked")), web.shelf("disliked")) == (sorted(liked), [])


def test_an_older_settings_tab_saves_only_its_own_edits(web, open_page):
    old = open_page(web.link())
    old.goto(f"{web.url}/settings")
    new = second_tab(old)
    new.get_by_label("Pause all messages").check()
    new.get_by_label("Sun", exact=True).uncheck()
    new.get_by_label("Mute keywords").fill("robots")
    old.get_by_label("Mute keywords").fill("proteins")
    old.get_by_label("Mon", exact=True).uncheck()
    old.get_by_label("Time zone").select_option(label="America/New York")
    for page in (new, old):
        for part in ("digest", "rules"):
            button(page, f"Save {part}").click()
            expect(page.locator(f"#{part}")).to_contain_text("are saved")
    expect(old.get_by_label("Pause all messages")).to_be_checked()
    profile = web.reader().profile
    assert profile.mute.keywords == ("robots", "proteins")
    assert profile.digest.days == ("tue", "wed", "thu", "fri", "sat")
    assert profile.digest.timezone == "America/New_York"


def test_a_library_is_replaced_only_by_a_whole_file_and_can_be_restored(web, open_page, clock):
    page = open_page(web.link())
    page.goto(f"{web.url}/settings")
    upload(page, bibtex("owls", "bats", "moths"))
    for broken in ("Lorem ipsum dolor sit amet.", bibtex("owls", "bats")[:-12]):
        upload(page, broken)
        expect(page.get_by_role("alert")).to_contain_text("my.bib")
        assert len(web.shelf("liked")) == 3
    upload(page, bibtex("owls", "bees"))
    expect(page.get_by_text("my.bib: 1 added, 2 removed.")).to_be_visible()
    button(page, "Restore my.bib").click()
    expect(page.get_by_text("is back")).to_be_visible()
    assert sorted(web.shelf("liked")) == ["On bats", "On moths", "On owls"]
    clock.advance(hours=1)
    visitor = web.visitor()
    visitor.vote(visitor.keys("/liked")[0], "dislike")
    clock.advance(hours=1)
    button(page, "Remove my.bib").click()
    expect(page.get_by_text("is removed")).to_be_visible()
    assert web.shelf("liked") == []
    button(page, "Restore my.bib").first.click()
    expect(page.get_by_text("is back")).to_be_visible()
    assert (len(web.shelf("liked")), len(web.shelf("disliked"))) == (2, 1)


def test_the_sentence_is_removed_and_an_older_tab_does_not_bring_it_back(web, open_page):
    old = open_page(web.link())
    old.goto(f"{web.url}/teach")
    new = second_tab(old)
    new.get_by_label("What do you want to read?").fill("")
    button(new, "Continue").click()
    expect(new.get_by_text("Your sentence is removed.")).to_be_visible()
    button(old, "Continue").click()
    expect(old.locator(".progress")).to_be_visible()
    assert web.reader().profile.about == ""


# The documented proxy works.


@pytest.fixture
def nginx(tmp_path):
    """Call it with a port, a `location` block and where that should pass requests."""
    program, started = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), []
    if not program:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("nginx is not installed")

    def start(port, location):
        certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
        files = "-subj /CN=localhost -keyout key.pem -out cert.pem"
        subprocess.run(f"{certify} {files}".split(), cwd=tmp_path, check=True, capture_output=True)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
            + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem;"
            + f"ssl_certificate_key key.pem;\n{location} }} }}"
        )
        started.append(
            subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        )

        def listens():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        wait_until(listens)

    yield start
    for process in started:
        process.terminate()
        process.wait()


@pytest.mark.parametrize("way", [0, 1], ids=["kept", "stripped"])
def test_the_manuals_nginx_configuration_works(lab, nginx, open_page, way):
    port = reserve_port()
    public = f"https://127.0.0.1:{port}/papers"
    web = lab(public_url=public)
    location = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[way]
    nginx(port, location.replace("http://127.0.0.1:8765", web.url.removesuffix("/papers")))
    page = open_page(web.link(), ignore_https_errors=True)
    page.goto(public)
    shown = titles(page)
    page.keyboard.type("jljsu")
    expect_stored(page)
    assert (web.shelf("liked"), web.shelf("saved")) == (shown[:1], [])
    page.keyboard.press("m")
    expect(page.locator(".feature h3")).to_have_text(shown[1])
    assert page.url.startswith(f"{public}/papers/")
    page.get_by_role("link", name="Settings").click()
    padding = f"@comment{{{'padding ' * 125}}}\n" * 1200  # more than nginx passes by default
    upload(page, bibtex("owls") + padding)
    expect(page.get_by_text("1 paper added")).to_be_visible()
    assert page.url == f"{public}/settings"


# The pages tell the truth.


def test_checking_asks_the_sources_and_says_what_came_of_it(lab, open_page, clock):
    with ArxivStandIn([paper("conformal", 0, date=clock().date())], clock) as arxiv:
        web = lab(**arxiv.settings)
        (web.folder / "one.yaml").write_text(ABOUT + "sources: [{arxiv: [cs.LG]}]\n")
        page = open_page(web.link())

        def check(answer):
            asked = len(arxiv.requests)
            page.goto(f"{web.url}/interests")
            button(page, "Check sources now").click()
            expect(page.get_by_text(answer)).to_be_visible()
            return len(arxiv.requests) > asked

        assert check("1 new paper.")
        assert not check("Not asked again")
        clock.advance(minutes=2)
        assert check("0 new papers.")


def test_a_stopped_daemon_is_told_and_no_digest_is_promised(web, open_page, clock):
    web.add("one", ABOUT + "email: one@example.org\ndigest: {at: '23:00', timezone: UTC}\n")
    Runner(web.workspace, web.profile_set).run()
    page = open_page(web.link())
    expect(page.locator("main")).to_contain_text("digest comes on Wednesday, 10 June, 23:00")
    clock.advance(days=6)
    for path in ("/", "/interests"):
        page.goto(web.url + path)
        expect(page.get_by_text("The service is not running")).to_be_visible()
        expect(page.locator("main")).not_to_contain_text("digest comes on")
    expect(page.locator(".health .sound")).to_have_count(0)


def test_a_member_sees_nothing_that_only_the_operator_can_mend(web, open_page):
    keys = "email: one@example.org\ndigest: {at: '23:00', timezone: UTC}\n"
    web.add("one", keys)
    Runner(web.workspace, web.profile_set).run()
    page = open_page(web.link())
    page.goto(f"{web.url}/teach")
    page.get_by_label("What do you want to read?").fill("reinforcement learning")
    button(page, "Continue").click()
    page.get_by_role("link", name="Inbox").click()
    expect(page.locator("main")).to_contain_text("digest comes on")
    expect(page.locator(".note")).to_have_count(0)

    web.add("one", keys + "liked: [{file: gone.bib}]\n")
    (web.folder.parent / "one.jsonl").unlink()
    Runner(web.workspace, web.profile_set).run()
    for path in ("/interests", "/settings", "/teach/rate", "/"):
        page.goto(web.url + path)
        assert not re.search(rf"{web.folder.parent}|\.yaml", page.inner_text("main")), path
    expect(page.get_by_text("need the attention of whoever runs")).to_be_visible()
    page.keyboard.type("jl")
    expect_stored(page)
    assert web.shelf("liked") == titles(page)[:1]


def test_each_rule_shows_how_many_recent_papers_it_matches(web, open_page):
    texts = ("Large Language Models", "Models that hallucinate", "Hallucinations", "Owls")
    web.add("one", papers=[{"title": text, "authors": ["Ann Roe"]} for text in texts])
    page = open_page(web.link())
    page.goto(f"{web.url}/settings")
    page.locator("[name='follow.authors']").fill("Prof. Ann Roe")
    page.locator("[name='mute.keywords']").fill('"large language model"\nhallucinat*\nbats')
    button(page, "Save rules").click()
    counts = [f"matches {number} of 4" for number in (4, 1, 2, "none")]
    expect(page.locator(".matches li")).to_contain_text(counts)
    page.goto(web.url)
    assert titles(page) == ["Owls"]


def test_a_paused_and_renamed_member_is_listed_so_and_stays_signed_in(lab, open_page, tmp_path):
    web = lab(profiles=tmp_path / "profiles")
    page, operator = open_page(web.link()), members.Lab(web.workspace)
    page.goto(f"{web.url}/settings")
    page.get_by_label("Pause all messages").check()
    button(page, "Save digest").click()
    expect(page.get_by_text("are saved")).to_be_visible()
    operator.rename("one", "first")
    assert operator.member("first").state == "paused"
    page.reload()
    expect(page.get_by_role("heading", name="Settings for first")).to_be_visible()


# The first day, and coming back.


def test_the_digests_lead_to_each_other(web, open_page, clock):
    for _ in range(3):
        web.send_digest(count=2)
        clock.advance(days=1)
    page = open_page(web.link())
    page.locator("#missed").get_by_role("link", name="10 June").click()
    page.get_by_role("link", name="Newer: Thursday, 11 June").click()
    expect(page.get_by_role("link", name="Older: Wednesday, 10 June")).to_be_visible()


def test_show_more_appends_and_back_keeps_the_list_the_place_and_the_undo(web, open_page):
    page = open_page(web.link(), **PHONE)
    first = titles(page)
    page.keyboard.type("jd")
    expect_stored(page)
    page.get_by_role("link", name="Show more").click()
    expect(page.locator(".paper").nth(20)).to_be_attached()
    shown = titles(page)
    assert shown[:10] == first and len(set(shown)) == len(shown)
    page.keyboard.type("jjjl")
    expect_stored(page)
    place = page.evaluate("scrollY")
    page.keyboard.press("m")
    expect(page.locator(".feature h3")).to_have_text(shown[13])
    button(page.locator(".feature"), "Save").click()
    expect_stored(page)
    page.go_back()
    card = page.locator(".paper").nth(13)
    expect_pressed(card, "Save")
    expect(card).to_be_focused()
    assert titles(page) == shown and page.evaluate("scrollY") == pytest.approx(place, abs=2)
    for _ in range(2):
        button(page, "Undo").click()
    expect_pressed(card, "Like", False)
    assert (web.shelf("liked"), web.shelf("disliked")) == ([], first[:1])


def test_a_paper_shows_every_author_and_every_button_fits_a_finger(web, open_page):
    authors = [f"Author Number{letter}" for letter in "abcdefgh"]
    web.add("one", papers=[one | {"authors": authors} for one in SAMPLE])
    [(key, _), *_] = web.send_digest()
    web.visitor().vote(key, "save")
    page = open_page(web.link(), **PHONE)
    small = """all => all.filter(one => one.offsetWidth)
        .filter(one => Math.min(one.offsetWidth, one.offsetHeight) < 44)
        .map(one => one.innerText)"""
    for path in f"/ /saved /interests /teach /teach/rate /settings /watch /papers/{key}".split():
        page.goto(web.url + path)
        assert page.locator("button, .button, .votes a").evaluate_all(small) == [], path
    expect(page.locator(".feature .byline")).to_contain_text(", ".join(authors))
