import pytest
import yaml

from daemon.admin.doctor import examine
from recommender.reader.feedback import PaperList, current_feedback, papers_on
from recommender.voting import votes
from tests.stand_ins.zotero import KEY, ZoteroStandIn
from tests.support.daemon import wait_until
from tests.support.http import Answer, Raw, Server
from tests.support.lab import LIKES

ITEMS = "/zotero/users/12/"


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def zotero(lab, server):
    zotero = ZoteroStandIn(server)
    lab.restart(**zotero.settings)
    target = {"zotero": zotero.account | {"collection": "To read"}}
    lab.profile(save_to=[target], liked=[*LIKES, {"zotero": zotero.account}])
    return zotero


def sent(lab, **fields):
    (paper,) = lab.announce(1, **fields)
    lab.run()
    return paper


def act(lab, paper, action="save"):
    return votes.act_on(lab.workspace, lab.reader(), votes.Action(action), [paper.id]).warnings


def test_a_save_makes_one_proper_item_that_is_no_like(lab, zotero):
    paper = sent(lab, authors=("Jan van Eyck",))
    assert act(lab, paper) == []
    act(lab, paper, "forget"), act(lab, paper)
    ((collection, made),), (item,) = zotero.collections.items(), zotero.items.values()
    assert (made["name"], item["collections"]) == ("To read", [collection])
    assert (item["itemType"], item["archiveID"]) == ("preprint", f"arXiv:{paper.id[6:]}")
    assert (item["abstractNote"], item["creators"][0]["lastName"]) == (paper.abstract, "van Eyck")
    lab.run(days=1), current_feedback(lab.workspace, lab.reader())
    assert len(papers_on(lab.workspace, lab.reader(), PaperList.LIKED)) == len(LIKES)
    assert len(papers_on(lab.workspace, lab.reader(), PaperList.SENT)) == 1


def test_the_readers_own_item_is_left_as_it_is(lab, zotero, server):
    paper = sent(lab)
    zotero.put("MINE2222", {"itemType": "preprint", "title": paper.title, "url": paper.url})
    assert "left as it is" in act(lab, paper)[0]
    assert {request.method for request in server.requests} == {"GET"}


@pytest.mark.parametrize("fault", ["down", "lost reply", "refused within a 200", "read-only"])
def test_a_failed_save_is_retried_and_never_duplicated(lab, zotero, server, fault):
    def faulty(request):
        if request.method == "GET" or "items" not in request.path:
            return zotero.answer(request)
        if fault == "lost reply":
            return (zotero.answer(request), Raw())[1]
        refusal = {"successful": {}, "failed": {"0": {"code": 409, "message": "Not &quot;there"}}}
        return {"down": Answer(status=503), "read-only": Answer(status=403)}.get(fault, refusal)

    paper = sent(lab)
    with server.instead(ITEMS, faulty):
        (warning,) = act(lab, paper)
    assert ("tries again" in warning, KEY in warning, lab.health().healthy) == (True, False, False)
    for _ in range(2):
        lab.run(minutes=2)
    assert (len(zotero.items), lab.health().healthy) == (1, True)


def test_a_save_that_was_taken_back_is_not_made(lab, zotero, server):
    paper = sent(lab)
    with server.instead(ITEMS, Answer(status=503)):
        act(lab, paper)
    act(lab, paper, "forget"), lab.run(minutes=2)
    assert zotero.items == {}


def test_a_note_has_front_matter_and_reasons_and_is_never_overwritten(lab):
    lab.profile(save_to=[{"notes": "../vault/papers"}])
    title = '../CON: "conformal" <b>prediction</b>? [[x]] #1 | ' + "lông " * 60
    paper = sent(lab, title=title, abstract="Conformal coverage in $O(n)$. ![x](file:y) %% no")
    act(lab, paper)
    (note,) = (lab.folder / "vault/papers").iterdir()
    assert not set(note.name) & set('<>:"/\\|?*[]#^')
    assert len(note.name.encode()) < 120
    _, front, body = note.read_text().split("---\n", 2)
    assert yaml.safe_load(front)["arxiv"] == paper.id[6:]
    assert all(part in body for part in ("$O(n)$", "Because you liked", "[PDF](https://arxiv.org/"))
    assert not any(markup in body for markup in ("[[x]]", "![x](", "%%", " <b>"))
    note.write_text("Mine now.")
    act(lab, paper)
    assert [one.read_text() for one in note.parent.iterdir()] == ["Mine now."]


def test_doctor_tries_each_place_and_writes_nothing(lab, zotero):
    zotero.may_write = False
    lab.profile(save_to=[{"zotero": zotero.account}, {"notes": "new"}, {"notes": "me.yaml/x"}])
    settings = lab.workspace.settings.model_copy(update={"profiles": lab.profiles})
    checks = [one for one in examine(settings, False) if one.part == "save_to"]
    assert [one.ok for one in checks] == [False, True, False]
    assert "may not write" in checks[0].summary
    assert not (lab.profiles / "new").exists()


def test_every_way_onto_the_reading_list_reaches_zotero(lab, zotero):
    read, undone = lab.announce(2)
    lab.run()
    act(lab, read, "done")
    assert [item["title"] for item in zotero.items.values()] == [read.title]
    zotero.may_write, reader = False, lab.reader()
    act(lab, undone)
    (stored,) = votes.resolve(lab.workspace, reader, [undone.id]).papers
    before = votes.mark(lab.workspace, reader, votes.Action.UNSAVE, stored)
    zotero.may_write = True
    lab.run(hours=1)
    assert len(zotero.items) == 1
    votes.restore(lab.workspace, reader, stored, before)
    wait_until(lambda: len(zotero.items) == 2)


def test_a_hung_try_that_fails_after_a_good_one_leaves_no_complaint(lab, zotero, server):
    def overtaken(request):
        with server.instead(ITEMS, zotero.answer):
            lab.run(minutes=1)
        return Answer(status=403)

    paper = sent(lab)
    with server.instead(ITEMS, overtaken):
        act(lab, paper)
    lab.run(minutes=2)
    assert (len(zotero.items), lab.health().healthy) == (1, True)


@pytest.mark.parametrize("field", ["archiveID", "DOI", "extra"])
def test_an_item_under_an_earlier_title_is_not_made_again(lab, zotero, field):
    act(lab, sent(lab))  # so the reader's item comes after the library was first read
    (paper,) = lab.announce(1)
    lab.run(days=1)
    named = f"10.48550/arXiv.{paper.id[6:]}" if field == "DOI" else f"arXiv:{paper.id[6:]}"
    zotero.put("MINE2222", {"itemType": "preprint", "title": "A working title", field: named})
    assert "left as it is" in act(lab, paper)[0]
    assert len(zotero.items) == 2
    del zotero.items["MINE2222"]
    assert (act(lab, paper), len(zotero.items)) == ([], 2)
