import json
import time

from tests.support.scholar import alert
from tests.support.web import ABOUT, SAMPLE, field


def upload(visitor, path, name, file):
    form = {"csrf": field(visitor.get("/settings").text, "csrf")}
    return visitor.post(path, data=form, files={name: file})


def test_a_draft_is_uploaded_for_one_reader_and_removed(web):
    visitor, text = web.visitor(), f"# My <i>rival\n\n{SAMPLE[0]['abstract']}"
    assert upload(visitor, "/settings/drafts", "draft", ("short.md", "Hi")).status_code == 400
    assert "is being watched" in upload(visitor, "/settings/drafts", "draft", ("d.md", text)).text
    assert "d.md" not in web.visitor("two").get("/watch").text
    visitor.submit("/settings/drafts/remove", {"draft_name": "d.md"})
    assert not list(web.workspace.settings.data_dir.glob("drafts/*/*"))


def test_a_drafts_page_goes_by_section_and_an_upload_without_any_still_opens(web):
    visitor, ours = web.visitor(), SAMPLE[1]
    text = f"# Mine\n\n## Abstract\n\n{SAMPLE[0]['abstract']}\n\n## A <5\n\n{ours['abstract']}"
    upload(visitor, "/settings/drafts", "draft", ("d.md", text))
    page = visitor.get("/watch/draft?name=d.md").text
    assert ours["title"] in page.partition("A &lt;5</h2>")[2]
    [file] = web.workspace.settings.data_dir.glob("drafts/*/*")
    kept = json.loads(file.read_text())
    del kept["passages"]
    file.write_text(json.dumps(kept))
    page = visitor.get("/watch/draft?name=d.md").text
    assert SAMPLE[0]["title"] in page and "upload it again" in page


def test_citations_are_watched_from_settings(web):
    visitor = web.visitor()
    assert visitor.submit("/subscriptions/citations", {"named": "what?"}).status_code == 400
    visitor.submit("/subscriptions/citations", {"named": "arxiv.org/abs/2107.07511"})
    assert web.reader().profile.watch.citations == ("arxiv:2107.07511",)


def test_uploaded_alerts_are_ranked_and_not_liked(web):
    visitor, mail = web.visitor(), alert(("Conformal prediction sets, again", "https://a.example/"))
    assert (
        "1 paper from alerts"
        in upload(visitor, "/settings/libraries", "library", ("a.eml", mail)).text
    )
    assert ("Conformal prediction sets, again" in visitor.get("/").text, web.shelf("liked")) == (
        True,
        [],
    )


def test_a_member_leaves_a_groups_digest(web):
    (web.folder / "lab.yaml").write_text("members: [one, two]")
    visitor = web.visitor()
    page = visitor.get("/settings").text
    assert "Take part in the digest of lab" in page
    visitor.submit(
        "/settings", {"shown": field(page, "shown"), "in_group": "", "digest.days": "mon"}
    )
    assert not web.reader().profile.groups


def test_a_save_in_the_inbox_or_a_mail_writes_a_note(web):
    web.add("one", f"{ABOUT}save_to: [{{notes: ../vault}}]\n")
    visitor = web.visitor()
    visitor.vote(visitor.keys()[0], "save")
    link = web.vote_link(SAMPLE[-1]["id"], "save")
    web.visitor(None).post(link).raise_for_status()
    for _ in range(600):
        if len(notes := list(web.folder.parent.glob("vault/*.md"))) == 2:
            break
        time.sleep(0.05)
    assert len(notes) == 2
