import re
import threading
from urllib.parse import urlsplit

import pytest

from recommender.profile import load_profile
from recommender.settings import load_settings
from recommender.store import readers
from recommender.store.database import store_url
from recommender.store.locks import LockKind, lock_on
from recommender.store.tables import PaperRow
from tests.support.daemon import wait_until


def papers_in(mail):
    return set(re.findall(r"arxiv\.org/abs/([\d.]+\d)", mail.text))


def everything_in(workspace):
    with workspace.store.read() as db:
        return {
            table.name: [tuple(row) for row in db.connection().execute(table.select())]
            for table in PaperRow.metadata.sorted_tables
        }


def add(cli, name, about="conformal prediction"):
    return cli("member", "add", name, "--email", f"{name}@example.org", "--about", about)


def test_add_writes_a_profile_that_says_what_was_typed(cli, lab):
    about = 'yes: "quoted" #no comment, {é}'
    ended = cli("member", "add", "a 1", "--about", about, "--like", "2404.10010")
    profile = load_profile(lab / "a 1.yaml")
    assert (profile.about, profile.liked[0].id) == (about, "arxiv:2404.10010")
    assert "gets no messages" in ended.err
    assert cli("member", "list", "--format", "json").json["members"][0]["state"] == "active"


@pytest.mark.parametrize(
    "arguments",
    [
        ["one"],
        ["ONE"],
        ["named"],
        ["other"],
        ["../up"],
        ["_defaults"],
        ["new", "--email", "nobody"],
    ],
)
def test_add_refuses_what_is_taken_or_wrong_and_writes_nothing(cli, lab, arguments):
    (lab / "one.yml").write_text("about: cats")
    (lab / "other.yaml").write_text("name: named")
    before = {file: file.read_text() for file in lab.parent.rglob("*.y*ml")}
    assert cli("member", "add", *arguments).status == 2
    assert {file: file.read_text() for file in lab.parent.rglob("*.y*ml")} == before


def test_an_invitation_signs_its_member_in(cli, lab, mail, workspace, clock):
    from daemon.profiles import ProfileSet
    from daemon.web.server import create_app
    from recommender.clock import system_clock

    add(cli, "one")
    assert cli("member", "invite", "one").status == 0
    (invitation,) = mail.messages
    assert invitation.recipients == ["one@example.org"]
    link = urlsplit(re.search(r"http\S+sign-in\S+", invitation.text)[0])
    assert f'{link.query.replace("&", "&amp;")}"' in invitation.html
    clock.now = system_clock()
    browser = create_app(workspace, ProfileSet(lab)).test_client()
    assert browser.post(f"{link.path}?{link.query}", follow_redirects=True).status_code == 200


def test_an_invitation_goes_to_a_persons_email_and_nowhere_else(cli, lab, mail):
    assert "can sign in as one" in cli("member", "add", "one", "--email", "one@example.org").out
    (lab / "list.yaml").write_text(f"channels: {{post: '{mail.url}'}}")
    (lab / "group.yaml").write_text("members: [one]\nemail: all@example.org")
    assert [cli("member", "invite", name).status for name in ("list", "group")] == [2, 2]
    assert mail.messages == []


def test_a_renamed_member_keeps_their_history(cli, lab, mail, announce):
    add(cli, "one")
    text = (lab / "one.yaml").read_text()
    cli("once", "--send-now")
    assert cli("member", "rename", "one", "two").status == 0
    assert (lab / "two.yaml").read_text() == text
    announce()
    cli("once", "--send-now")
    first, second = map(papers_in, mail.messages)
    assert first and second and not first & second
    assert [m["name"] for m in cli("member", "list", "-f", "json").json["members"]] == ["two"]


def test_a_profile_that_names_itself_rests_until_it_is_edited(cli, lab, mail, announce):
    text = "name: one\nemail: one@example.org\nabout: conformal prediction\n"
    (lab / "file.yaml").write_text(text)
    cli("once", "--send-now")
    assert "`name: two`" in cli("member", "rename", "one", "two").out
    announce()
    cli("once", "--send-now")
    assert (len(mail.messages), (lab / "_two.yaml").read_text()) == (1, text)
    (lab / "_two.yaml").rename(lab / "file.yaml").write_text(text.replace("name: one", "name: two"))
    cli("once", "--send-now")
    first, second = map(papers_in, mail.messages)
    assert second and not first & second


def test_a_renamed_file_repeats_no_paper(cli, lab, mail, announce):
    add(cli, "one")
    cli("once", "--send-now")
    (lab / "one.yaml").rename(lab / "two.yaml")
    announce()
    cli("once", "--send-now")
    first, second = map(papers_in, mail.messages)
    assert first and second and not first & second


@pytest.mark.parametrize(
    "members",
    ["members: [one, someone]", "members:\r\n  - someone\r\n  - 'one'", "members: one, someone"],
)
def test_a_renamed_member_stays_in_their_groups(cli, lab, members):
    add(cli, "one"), add(cli, "someone")
    (lab / "team.yaml").write_bytes(f"# the one team\n{members}\n".encode())
    assert cli("member", "rename", "one", "two").status == 0
    assert set(load_profile(lab / "team.yaml").members) == {"two", "someone"}
    assert (lab / "team.yaml").read_text().startswith("# the one team\n")


def test_rename_never_merges_two_members(cli, lab):
    add(cli, "one"), add(cli, "two")
    assert cli("member", "rename", "one", "two").status == 2
    assert load_profile(lab / "two.yaml").email == "two@example.org"


def test_remove_leaves_nothing_of_a_member_and_all_of_the_others(
    cli, lab, mail, arxiv, announce, workspace
):
    from recommender.paper import Paper
    from recommender.reader.readers import open_reader
    from recommender.voting import votes
    from tests.support.crash import sample_papers

    arxiv.add(
        [
            Paper(
                title="Zebra lookup",
                abstract="Stripes.",
                identifiers=("arxiv:2001.00001",),
                categories=("q-bio.PE",),
            )
        ]
    )
    add(cli, "stays")
    cli("once", "--send-now")
    before = everything_in(workspace)
    (lab.parent / "zebra.json").write_text('[{"title": "Zebra draft", "abstract": "Unpublished."}]')
    (lab / "zebra.yaml").write_text(
        "email: zebra@example.org\nabout: zebra diffusion models\n"
        "liked: [2001.00001, {title: Zebra idea}, {file: ../zebra.json}]"
    )
    cli("once")
    cli("once", "--send-now", "--profiles", lab / "zebra.yaml")
    reader = open_reader(workspace, load_profile(lab / "zebra.yaml"))
    named = votes.resolve(workspace, reader, [sample_papers()[0].id]).papers
    for action in ("like", "save"):
        votes.act(workspace, reader, votes.Action(action), named)
    assert "Zebra lookup" in str(everything_in(workspace))

    assert cli("member", "remove", "zebra").status == 2
    assert cli("member", "remove", "zebra", "--yes").status == 0

    if file := workspace.store.file:
        assert not any(b"zebra" in f.read_bytes().lower() for f in file.parent.glob("store*"))
    after = everything_in(workspace)
    assert "zebra" not in str(after).lower()
    for table in ("paper", "paper_name", "lookup", "statement", "saved", "message", "sent"):
        assert sorted(after[table], key=str) == sorted(before[table], key=str)
    assert set(after["terms"]) <= set(before["terms"])
    assert (lab / "zebra.yaml.removed").exists()
    mail.messages.clear()
    announce()
    cli("once", "--send-now")
    assert [message.recipients for message in mail.messages] == [["stays@example.org"]]


def test_a_history_never_goes_without_its_file(cli, lab, workspace, tmp_path):
    from recommender.reader.readers import open_reader

    (elsewhere := tmp_path / "one.yaml").write_text("about: cats")
    open_reader(workspace, load_profile(elsewhere))
    assert "in another folder" in cli("member", "list").out
    assert cli("member", "remove", "one", "--yes").status == 0
    assert not elsewhere.exists()


def test_a_member_is_not_removed_in_the_middle_of_a_cycle(lab, workspace, caplog):
    from daemon.admin.members import Lab
    from recommender.reader.readers import open_reader

    (lab / "one.yaml").write_text("about: cats")
    caplog.set_level("INFO", "daemon")
    cycle = lock_on(store_url(load_settings()), LockKind.WORK)
    assert cycle.acquire()
    removal = threading.Thread(target=Lab(workspace).remove, args=["one"])
    removal.start()
    wait_until(lambda: "Waiting for the daemon" in caplog.text)
    open_reader(workspace, load_profile(lab / "one.yaml"))
    cycle.release()
    removal.join()
    with workspace.store.read() as db:
        assert readers.everyone(db) == []
