import pytest

from daemon import profiles
from daemon.profiles import ProfileSet
from recommender.profile import load_profile
from recommender.store.tables import PaperRow
from tests.support.chat import SLACK_URL
from tests.support.lab import LIKES, ids_in, ids_of
from tests.support.shelf import reader_of

EVERYTHING = """
about: Conformal prediction
liked:
  - 2107.07510
  - {title: A title, authors: [First Last]}
  - {file: library.bib, include: {tags: [read]}}
  - zotero: {user: 1, key: zoteroSecret0123456789ab}
interests:
  robots: {liked: [{zotero: {group: 2, key: "${ZOTERO_KEY}"}}]}
follow: {authors: [First Last]}
sources:
  - {arxiv: [cs.LG], cross_lists: false}
  - biorxiv: all
  - feed: https://example.org/feed?token=feedSecret
  - file: lists/*.txt
digest: {at: 7:30, days: mon-fri, timezone: Europe/Berlin}
alerts: {per_week: 2, quiet: "22:00-07:00"}
channels: {a: "mailto://me:mailSecret@example.org", b: "${B}", c: "mailto://me:${C}@example.com"}
"""


def everything_stored(workspace):
    with workspace.store.read() as db:
        tables = PaperRow.metadata.sorted_tables
        return repr([db.connection().execute(table.select()).all() for table in tables])


def test_a_change_to_a_profile_or_to_the_defaults_is_picked_up(lab):
    lab.profile(about="robots")
    lab.profile_set.reload()
    (before,) = lab.profile_set.profiles
    lab.profile_set.reload()
    assert lab.profile_set.profiles[0] is before
    (lab.profiles / "_defaults.yaml").write_text("digest: {papers: 3}")
    lab.profile("new")
    lab.profile_set.reload()
    assert [(one.name, one.digest.papers) for one in lab.profile_set.profiles] == [
        ("me", 3),
        ("new", 3),
    ]


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("file", ["me.yaml", "_defaults.yaml"])
def test_a_broken_profile_keeps_its_last_good_version_and_no_secret_is_stored(lab, restart, file):
    lab.profile(channels={"lab": SLACK_URL})
    lab.run()
    with (lab.profiles / file).open("a") as broken:
        broken.write("\nliked: [")
    if restart:
        lab.restart()
    good, _ = lab.next_day()
    assert [ids_in(text) for text in lab.chat.texts] == [ids_of(good)]
    assert lab.report.wrong_profiles
    found = lab.health()
    assert (file in found.problems[0], found.readers[0].name) == (True, "me")
    assert "slackSecretToken" not in everything_stored(lab.workspace)


def test_every_kind_of_key_survives_as_a_last_good_version_without_its_secrets(tmp_path):
    path = tmp_path / "me.yaml"
    path.write_text(EVERYTHING)
    profile = load_profile(path)
    assert "Secret" not in str(profiles.without_secrets(profile))
    assert profiles._restored(profiles.without_secrets(profile), [path]) == profile
    path.write_text("liked: [")
    assert profiles._restored(profiles.without_secrets(profile), [path]) is None


def test_a_profile_that_never_worked_blocks_no_other_and_loses_nothing(lab):
    lab.profile("a", liked=[{"file": "../likes.jsonl"}])
    lab.profile("b")
    (lab.profiles / "c.yaml").write_text("liked: [")
    good = lab.announce(2)
    assert [mail.recipients for mail in lab.run()] == [["b@example.org"]]
    assert lab.report.wrong_profiles
    assert len(lab.health().problems) == 2
    lab.drop("likes.jsonl", lab.papers(3))
    (mail,) = lab.run(minutes=1)
    assert (mail.recipients, ids_in(mail.text)) == (["a@example.org"], ids_of(good))


def test_a_library_that_is_misnamed_later_leaves_the_likes_as_they_were(lab):
    lab.profile()
    lab.run()
    lab.profile(liked=[*LIKES, {"file": "typo.bib"}])
    good, (mail,) = lab.next_day()
    assert ids_in(mail.text) == ids_of(good)
    assert "typo.bib" in mail.text
    assert "typo.bib" not in lab.next_day()[1][0].text
    assert lab.health().readers[0].state == "wrong profile"


def test_a_file_emptied_while_it_is_saved_does_not_count(lab):
    path = lab.profile()
    lab.profile_set.reload()
    path.write_text("")
    lab.profile_set.reload()
    assert lab.profile_set.profiles[0].liked
    assert "empty" in lab.profile_set.problems[0]


@pytest.mark.parametrize("restart", [False, True])
def test_a_second_profile_with_one_name_is_an_error_and_the_first_goes_on(lab, restart):
    lab.profile("zed", name="me")
    lab.run()
    lab.profile("me")
    if restart:
        lab.restart()
    _, mails = lab.next_day()
    assert [mail.recipients for mail in mails] == [["zed@example.org"]]
    (problem,) = lab.health().problems
    assert problem.startswith(f"{lab.profiles / 'me.yaml'}: the name 'me'")


def test_a_name_that_a_file_elsewhere_holds_shows_in_status(lab):
    reader_of(lab.workspace, lab.folder / "me.yaml", about="robots")
    lab.profile()
    lab.announce(2)
    assert lab.run() == []
    assert lab.health().problems == lab.report.warnings != []


def test_a_moved_profile_keeps_its_history(lab):
    path = lab.profile(name="me")
    lab.announce(2)
    lab.run()
    path.rename(path.with_name("moved.yaml"))
    good, (mail,) = lab.next_day()
    assert ids_in(mail.text) == ids_of(good)


def test_a_missing_folder_is_a_problem_and_no_crash(tmp_path):
    profile_set = ProfileSet(tmp_path / "gone")
    assert (profile_set.profiles, len(profile_set.problems)) == ([], 1)
