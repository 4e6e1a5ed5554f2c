"""A reader keeps one history, whatever their profile is called."""

import pytest

from tests.support.shelf import inline, paper, papers, write_papers, write_profile

MINE = {"liked": inline(paper("conformal", 20), paper("conformal", 21))}
SAVED = [paper("robot", 1).id]


@pytest.fixture
def write(tmp_path):
    write_papers(tmp_path / "new.jsonl", papers(3))
    return lambda stem, **keys: write_profile(
        tmp_path / f"{stem}.yaml", sources=[{"file": "new.jsonl"}], **keys
    )


@pytest.fixture
def me(cli, write):
    file = write("me", **MINE)
    assert cli("--profile", file).status == 0
    assert cli("save", *SAVED, "--profile", file).status == 0
    return file


def saved(cli, file):
    return cli("list", "saved", "--profile", file, "--format", "json")


def test_the_history_follows_a_name_that_is_added_changed_and_removed(cli, write, me):
    for name in ({"name": "one"}, {"name": "two", "about": "conformal sets"}, {}):
        assert saved(cli, write("me", **MINE, **name)).ids == SAVED


def test_the_history_follows_a_renamed_file(cli, me):
    assert saved(cli, me.rename(me.with_stem("work"))).ids == SAVED


def test_a_copy_and_a_stranger_begin_their_own(cli, write, me):
    assert saved(cli, write("copy", **MINE)).ids == []
    me.unlink()
    assert saved(cli, write("stranger", about="robots")).ids == []


@pytest.mark.parametrize(
    ("stem", "keys"),
    [("work", MINE | {"about": "conformal sets"}), ("me", {"name": "work", "about": "robots"})],
    ids=["renamed and edited", "another reader in the same file"],
)
def test_in_doubt_the_profile_stops_with_a_remedy_that_works(cli, write, me, stem, keys):
    me.unlink()
    stopped = saved(cli, write(stem, **keys))
    assert (stopped.status, "`name: me`" in stopped.err) == (2, True)
    assert saved(cli, write(stem, **keys | {"name": "me"})).ids == SAVED
    assert saved(cli, write(stem, **keys)).ids == SAVED


def test_a_new_member_never_inherits_from_one_with_another_address(cli, write, me):
    assert saved(cli, write("me", **MINE, email="one@example.org")).ids == SAVED
    me.unlink()
    assert saved(cli, write("two", **MINE, email="two@example.org")).ids == []


def test_a_profile_that_is_moved_with_its_library_and_renamed_does_not_begin_anew(cli, tmp_path):
    (folder := tmp_path / "old").mkdir()
    write_papers(folder / "library.jsonl", papers(3))
    file = write_profile(folder / "me.yaml", liked=[{"file": "library.jsonl"}])
    assert cli("save", *SAVED, "--profile", file).status == 0
    file = folder.rename(tmp_path / "new") / file.name
    assert "`name: me`" in saved(cli, file.rename(file.with_stem("work"))).err
