import json
import re

from tests.support.web import SAMPLE, field


def upload(visitor, kind, name, text):
    form = {"csrf": field(visitor.get("/settings").text, "csrf")}
    path = {"library": "/settings/libraries", "draft": "/settings/drafts"}[kind]
    return visitor.post(path, data=form, files={kind: (name, text)}).text


def press(visitor, button):
    """The first Remove or Restore of a library."""
    visitor.submit(
        re.search(rf"/settings/libraries/\d+/{button}", visitor.get("/settings").text)[0]
    )


def titles(*numbers):
    return {SAMPLE[number]["title"] for number in numbers}


def library(*numbers):
    return json.dumps([SAMPLE[number] for number in numbers])


def test_two_libraries_of_one_name_both_count_and_each_can_be_renewed(web):
    visitor = web.visitor()
    upload(visitor, "library", "main.json", library(0))
    upload(visitor, "library", "main.json", library(1, 2))
    assert set(web.shelf("liked")) == titles(0, 1, 2)
    upload(visitor, "library", "main.json", library(1, 3))
    assert set(web.shelf("liked")) == titles(0, 1, 3)


def test_every_removed_library_can_be_restored(web):
    visitor = web.visitor()
    for number, name in enumerate(("a.json", "b.json", "a.json")):
        upload(visitor, "library", name, library(number))
        press(visitor, "remove")
    assert web.shelf("liked") == []
    for _ in range(3):
        press(visitor, "restore")
    assert set(web.shelf("liked")) == titles(0, 1, 2)


def test_a_draft_replaces_only_an_earlier_version_of_itself(web):
    visitor = web.visitor()
    first, second = (f"# {one['title']}\n\n{one['abstract']}" for one in SAMPLE[:2])
    upload(visitor, "draft", "main.md", first)
    assert "main (2).md" in upload(visitor, "draft", "main.md", second)
    revised = f"# A better title\n\n{SAMPLE[1]['abstract']} We also release our code."
    upload(visitor, "draft", "main.md", revised)
    kept = [file.read_text() for file in web.workspace.settings.data_dir.glob("drafts/*/*")]
    assert sorted("A better title" in text for text in kept) == [False, True]
    assert any(SAMPLE[0]["title"] in text for text in kept)


def test_a_cut_export_replaces_nothing_under_the_name_that_a_browser_gives_it(web):
    entries = [f"@article{{k{n}, title={{{SAMPLE[n]['title']}}}}}\n" for n in range(3)]
    visitor = web.visitor()
    upload(visitor, "library", "main.bib", "".join(entries))
    assert "stays as it was" in upload(visitor, "library", "main (1).bib", "".join(entries)[:-30])
    assert len(web.shelf("liked")) == 3
