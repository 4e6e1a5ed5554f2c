import json

import pytest

from daemon.admin.doctor import examine
from recommender.sources.citations import SemanticScholarCitations, WatchedWork
from tests.stand_ins.arxiv_pages import PagesStandIn, page
from tests.stand_ins.authors import ORCID, work
from tests.stand_ins.citations import CitationsStandIn
from tests.support.http import Answer, Server
from tests.support.lab import ids_in, ids_of
from tests.support.shelf import paper

OWN = work(1, "My own paper on sets", "On sets.", arxiv="2401.00001")


def citing(number, topic="conformal", arxiv=""):
    return work(number, paper(topic, number).title, paper(topic, number).abstract, arxiv)


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def index(lab, server):
    index = CitationsStandIn(server, lab.clock)
    index.people.add("Ada Reader", ORCID, works=[OWN])
    lab.restart(**index.settings)
    lab.profile(watch={"citations": [{"orcid": ORCID}]})
    return index


def text(mails):
    return "".join(mail.text for mail in mails)


def test_the_first_run_is_silent_and_a_later_citation_is_told_once(lab, index):
    index.cite(citing(300), OWN, days_ago=9)
    assert "Cites" not in text(lab.run())
    index.cite(off_topic := citing(301, "robot"), OWN, "A. Reader", days_ago=40)  # indexed late
    index.cite(near := citing(302, arxiv="2606.00302"), OWN)  # which both indexes have
    (mail,) = lab.run(days=1)
    assert mail.text.count("Cites “My own paper on sets”") == mail.html.count("Cites “My") == 2
    places = [mail.text.index(one) for one in ("New citations", near["title"], off_topic["title"])]
    assert places == sorted(places)
    assert mail.text.index("self-citation") > places[2]
    lab.restart(**index.settings)
    assert "Cites" not in text(mail for _ in range(3) for mail in lab.run(days=1))


def test_a_named_preprint_is_watched_and_a_citing_pick_is_listed_once(lab, index):
    lab.arxiv.add([paper("robot", 1, identifiers=("arxiv:2401.00001",), title=OWN["title"])])
    lab.profile(watch={"citations": ["2401.00001"]})
    lab.run()
    lab.clock.advance(days=1)
    (new,) = lab.announce(1)
    index.cite(work(5, new.title, new.abstract, new.id[6:]), OWN, new.authors[0])
    (mail,) = lab.run()
    assert (mail.text.count(new.title), "Cites “My own" in mail.text) == (1, True)


def test_a_flood_of_citations_is_spread_over_digests(lab, index):
    lab.run()
    for number in range(300, 425):
        index.cite(citing(number), OWN)
    counts = [text(lab.run(days=1)).count("Cites “") for _ in range(8)]
    assert counts == [20] * 6 + [5, 0]


def test_an_index_that_is_down_costs_only_citations_and_is_told(lab, index, server):
    lab.run()
    index.cite(citing(300), OWN)
    with server.instead("/openalex/works", Answer(status=503)):
        days = [lab.next_day() for _ in range(4)]
        settings = lab.workspace.settings.model_copy(update={"profiles": lab.profiles})
        assert [one.ok for one in examine(settings, False) if one.part == "citations"] == [False]
    assert all(ids_in(text(mails)) == ids_of(papers) for papers, mails in days)
    assert "citations may come later" in text(days[-1][1])
    assert "Cites" in text(lab.run(days=1))


def test_a_lab_of_fifty_keeps_to_the_keyless_budgets(lab, index, server):
    for number in range(49):
        own = [work(f"{number + 10}0{n}", f"Paper {n} by member {number}") for n in range(30)]
        author = index.people.add(f"Member {number}", works=own)["id"]
        lab.profile(f"m{number}", watch={"citations": [author]}, paused=True)
    for _ in range(3):
        lab.run(minutes=11)
    assert len([one for one in server.requests if "cites:" in one.query.get("filter", "")]) == 50
    assert max(index.credits.values()) < 300
    assert len(server.asked("/s2/")) == 3


def test_semantic_scholars_recorded_pages_are_read(lab, server, shared):
    names = (f"semanticscholar/citations-{which}-page.json" for which in ("first", "last"))
    pages = [json.loads((shared / "samples" / name).read_text()) for name in names]
    server.on("/paper/", *pages)
    lab.restart(semanticscholar_url=server.url)
    works = [WatchedWork(entry="x", since=lab.clock().date(), identifiers=("arxiv:1706.03762",))]
    ask, oldest = SemanticScholarCitations((), 1, 1).page, lab.clock().date().replace(year=1990)
    (first, more), (last, end) = (ask(lab.workspace.http, works, "", oldest) for _ in pages)
    assert ([len(first), len(last)], bool(more), end) == ([len(p["data"]) for p in pages], True, "")


def test_a_group_is_told_of_citations_and_keeps_getting_digests(lab, index):
    lab.profile(channels=None)
    lab.profile("lab", liked=None, members=["me"], watch={"citations": [{"orcid": ORCID}]})
    lab.run()
    index.cite(off_topic := citing(301, "robot"), OWN)
    index.cite(near := citing(302), OWN)
    new, (mail,) = lab.next_day()
    assert ids_in(mail.text) >= ids_of(new)
    assert 0 < mail.text.index(near["title"]) < mail.text.index(off_topic["title"])
    assert "Because you" not in mail.text
    new, (mail,) = lab.next_day()
    assert (ids_in(mail.text), "Cites" in mail.text) == (ids_of(new), False)


@pytest.mark.parametrize("title", [OWN["title"], "Another paper, merged by mistake"])
def test_a_published_preprint_is_found_by_its_arxiv_page_or_is_said_to_be_missing(
    lab, index, title
):
    lab.arxiv.add([paper("robot", 1, identifiers=("arxiv:2401.00001",), title=title)])
    lab.profile(watch={"citations": ["arxiv:2401.00001"]})
    lab.announce(1)
    first = text(lab.run())
    index.cite(citing(300), OWN)
    is_same = title == OWN["title"]
    assert (citing(300)["title"] in text(lab.run(days=1))) == is_same
    assert ("has no record of it" in first) != is_same


def test_a_spent_budget_names_the_free_key(lab, index):
    index.credits[lab.clock().date()] = 1000
    lab.announce(1)
    assert "free key" in text(lab.run())


def test_a_citation_in_a_finalists_page_is_told_at_once_and_not_again(lab, index, server):
    site = PagesStandIn(server, lab.clock)
    lab.restart(**index.settings, **site.settings)
    lab.run()
    lab.clock.advance(hours=21)
    (new,) = lab.announce(1)
    name = new.id.removeprefix("arxiv:")
    site.pages[name] = page(name, ["A. Reader. My own paper on sets. 2024."])
    lab.run(), lab.cycle.finalists.read_next()
    assert "Cites “My own paper on sets”" in text(lab.run(hours=3))
    index.cite(work(302, new.title, new.abstract, name), OWN)
    assert "Cites" not in text(lab.run(days=1) + lab.run(days=4))
