"""References and figures, which are read from arXiv's pages before the digest is due."""

import pytest

from tests.stand_ins.arxiv_pages import PagesStandIn, page
from tests.support.http import Server
from tests.support.lab import LIKES, ids_in, ids_of
from tests.support.shelf import paper

CITED = "Distribution-free intervals for the coverage of conformal sets"


@pytest.fixture
def site(lab):
    """It is two hours before the digest."""
    lab.clock.advance(hours=-3)
    with Server() as server:
        site = PagesStandIn(server, lab.clock)
        lab.restart(**site.settings)
        lab.profile(liked=[*LIKES, {"title": CITED, "abstract": paper("conformal", 700).abstract}])
        yield site


def read(lab, minutes=5):
    """As the service does between cycles."""
    for _ in range(minutes * 12):
        lab.cycle.finalists.read_next()
        lab.clock.advance(seconds=5)


def images(mail):
    return [part for part in mail.message.walk() if part.get_content_type() == "image/jpeg"]


def name(one):
    return one.id.removeprefix("arxiv:")


def test_a_digest_names_cited_likes_and_holds_its_figures(lab, site):
    citing, missing, longer = lab.announce(3)
    site.pages = {
        name(citing): page(
            name(citing), [f"{'A. Author, ' * 99}and B. {CITED.replace(' for', chr(10) + 'for')}."]
        ),
        name(longer): page(name(longer), [f"B. Author. Beyond {CITED} in practice. 2024."]),
        name(missing): None,
    }
    assert lab.run() == []
    read(lab)
    (mail,) = lab.run(hours=2)
    assert mail.text.count(f"Cites 1 paper that you liked: “{CITED}”") == 1
    assert ids_in(mail.text) == ids_of([citing, missing, longer])
    shown = [part["Content-ID"].strip("<>") for part in images(mail)]
    assert len(shown) == mail.html.count("<img") == 2
    assert all(f'src="cid:{one}"' in mail.html for one in shown)
    assert f"&lt;b&gt;Width&lt;/b&gt; of {name(citing)} by n." in mail.html
    assert lab.health().extras == ["arXiv's pages were read for 2 of the last day's 3 papers."]


def test_a_shared_channel_gets_a_figure_only_under_creative_commons(lab, site):
    lab.profile(channels={"list": {"url": lab.mail.url_for("all@example.org"), "shared": True}})
    free, _ = lab.announce(2)
    site.pages[name(free)] = page(name(free), licence="CC BY 4.0")
    lab.run(), read(lab)
    (mail,) = lab.run(hours=2)
    assert (len(images(mail)), f"of {name(free)} by" in mail.html) == (1, True)


def test_fifty_readers_share_each_request_and_keep_the_pace_across_a_restart(lab, site):
    for number in range(49):
        liked = paper(("protein", "robot")[number % 2], 600 + number)
        lab.profile(f"reader{number}", liked=[{"title": liked.title, "abstract": liked.abstract}])
    new = [*lab.announce(4), *lab.announce(4, "protein"), *lab.announce(4, "robot")]
    lab.run(), read(lab, 1), lab.cycle.finalists.read_next()
    assert {one[:6] for one in site.asked} == {"2606.1", "2606.2", "2606.3"}  # everyone's best
    lab.restart(**site.settings)
    lab.run(), read(lab, 7)
    assert (len(site.asked), len(set(site.asked)), site.refused) == (2 * len(new), 24, False)


@pytest.mark.parametrize("fault", ["403", "markup", "too large"])
def test_a_failure_costs_only_the_extras_and_shows_in_status(lab, site, fault):
    new = lab.announce(2)
    site.refused = fault == "403"
    body = "<main>New</main>" if fault == "markup" else " " * 9_000_000
    site.pages = dict.fromkeys(map(name, new), body)
    lab.run(), read(lab)
    (mail,) = lab.run(hours=2)
    assert (ids_in(mail.text), images(mail), lab.health().healthy) == (ids_of(new), [], True)
    assert "References and figures are missing" in lab.health().extras[-1]
    assert fault != "403" or len(site.asked) == 1


def test_a_due_digest_waits_for_no_page_and_the_inbox_gets_them_afterwards(lab, site):
    (new,) = lab.announce(1)
    assert (len(lab.run(hours=3)), site.asked) == (1, [])
    read(lab, 1)
    assert site.asked == [name(new), f"{name(new)}v1/plot.png"]


def test_full_text_false_asks_nothing(lab, site):
    lab.profile(full_text=False)
    lab.announce(2)
    lab.run(), read(lab, 1)
    assert (len(lab.run(hours=2)), site.asked) == (1, [])


@pytest.mark.sqlite
def test_a_run_with_a_state_folder_reads_for_five_minutes_and_keeps_no_page(lab, site):
    lab.restart(state=lab.folder / "state", data_dir=lab.folder / "runner", **site.settings)
    lab.workspace.http.sleep = lambda seconds: lab.clock.advance(seconds=seconds)
    site.pages = {name(one): page(name(one), ["A long list"]) for one in lab.announce(14)}
    (mail,) = lab.run(hours=3)
    assert (len(site.asked), len(images(mail)), site.refused) == (20, 10, False)
    assert "A long list" not in (lab.folder / "state/store.jsonl").read_text()
