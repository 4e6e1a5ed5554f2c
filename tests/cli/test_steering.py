import json
from dataclasses import replace

import pytest

from tests.support.shelf import inline, paper, papers, write_papers, write_profile

JSON = ("--format", "json")
LIKES = [paper(topic, number) for topic in ("conformal", "robot") for number in range(30, 34)]


@pytest.fixture(autouse=True)
def profile(tmp_path):
    write_papers(tmp_path / "pool.jsonl", papers(12))

    def write(name="me", **keys):
        keys = {"liked": inline(*LIKES), "sources": [{"file": tmp_path / "pool.jsonl"}]} | keys
        return write_profile(tmp_path / f"config/profiles/{name}.yaml", **keys)

    write()
    return write


def weights(cli, *options):
    found = cli("interests", *options, *JSON).json["interests"]
    return {one["label"]: one["weight"] for one in found}


def robots(cli, *options):
    return sum(name.startswith("arxiv:2606.3") for name in cli(*options, *JSON).ids)


def test_a_list_names_its_interests_as_the_command_does_even_after_more_likes(cli):
    labels = set(weights(cli))
    assert labels == {"conformal prediction", "robot grasping"}
    cli()
    cli("like", paper("robot", 1).id, paper("protein", 1).id)
    shown = {one["interest"] for one in cli("--top", 15, *JSON).json["papers"]}
    assert shown == set(weights(cli)) == labels | {"protein folding"}


def test_one_interest_shows_its_likes_and_lists_its_papers(cli):
    [found] = cli("interests", "ROBOT", *JSON).json["interests"]
    assert {like["title"] for like in found["likes"]} == {one.title for one in LIKES[4:]}
    assert robots(cli, "--interest", "robot") == 10


def test_a_new_name_is_used_everywhere_and_the_file_stays(cli, profile):
    file = profile()
    written = file.read_text()
    assert "Hands (4 likes)" in cli("interests", "robot", "--rename", "Hands").out
    cli()
    cli("like", paper("robot", 1).id)
    assert "Hands" in weights(cli) and " in Hands" in cli("--top", 20).out
    assert file.read_text() == written
    cli("interests", "hands", "--rename", "")
    assert "robot grasping" in weights(cli)


def test_a_weight_moves_an_interests_share_and_silence_ends_it(cli):
    shares = []
    for change in (("--weight", 3), ("--weight", 1), ("--silence",)):
        assert cli("interests", "robot", *change).status == 0
        shares.append(robots(cli))
    assert shares[0] > shares[1] > shares[2] == 0 == robots(cli, "--top", 40)
    assert robots(cli, "--interest", "robot") == 10
    answer = cli("why", paper("robot", 1).id, *JSON).json
    assert answer["state"] == "muted" and "robot grasping" in answer["explanation"]
    cli("interests", "conformal", "--silence")
    assert "silenced" in cli().err


def test_the_newer_of_the_profiles_weight_and_a_commands_counts(cli, profile):
    def write(weight):
        hands = {"liked": inline(*LIKES[4:]), "weight": weight}
        profile(liked=inline(*LIKES[:4]), interests={"hands": hands})

    write(0)
    assert robots(cli) == 0
    cli("interests", "hands", "--weight", "2")
    assert weights(cli)["hands"] == 2 and robots(cli) > 0
    write(0.5)
    assert weights(cli)["hands"] == 0.5


def test_the_profile_can_silence_a_found_interest_by_its_name(cli, profile):
    assert robots(cli) > 0
    profile(interests={"Robot grasping": {"weight": 0}})
    assert robots(cli) == 0
    assert weights(cli) == {"conformal prediction": 1, "Robot grasping": 0}


def test_an_export_carries_the_steering(cli, profile):
    cli("interests", "robot", "--rename", "Hands", "--silence")
    cli("export", "--output", "history.json")
    other = ("--profile", profile("other"))
    assert cli("import", "history.json", *other).status == 0
    assert weights(cli, *other) == {"conformal prediction": 1, "Hands": 0}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("--interest", "bees"), "“robot grasping”"),
        (("interests", "r"), "Several"),
        (("interests", "--silence"), "Name the interest"),
        (("interests", "robot", "--weight", "nan"), "from 0 to 10"),
        (("interests", "robot", "--weight", "2", "--silence"), "Give only one"),
        (("interests", "robot", "--rename", "Conformal Prediction"), "Another interest"),
        (("interests", "robot", "--rename", "x" * 81), "too long"),
    ],
)
def test_a_wrong_request_is_explained_and_changes_nothing(cli, arguments, said):
    before, outcome = weights(cli), cli(*arguments)
    assert outcome.status == 2 and said in outcome.err
    assert weights(cli) == before


def test_an_old_project_gives_up_its_places(cli):
    before = robots(cli)
    assert "old project" in cli("interests", "robot", "--old").out
    assert robots(cli) <= 2 < before


def test_only_a_large_interest_is_split(cli, profile):
    assert "cannot be split" in cli("interests", "robot", "--split").err
    profile(liked=inline(*(paper("robot", number) for number in range(20, 30))))
    [whole] = weights(cli)
    parts = cli("interests", whole, "--split", *JSON).json["interests"]
    assert sum(len(one["likes"]) for one in parts) == 10
    assert len(weights(cli)) == len(parts) == 2


def test_a_paper_by_an_author_of_likes_that_cites_one_says_so(cli, profile, tmp_path):
    likes = [replace(paper("robot", number), authors=("Ada Lovelace",)) for number in (30, 31, 32)]
    records = [
        {"title": one.title, "abstract": one.abstract, "authors": one.authors, "arxiv": one.id}
        for one in (*likes, replace(paper("robot", 1), authors=("Ada Lovelace", "A Stranger")))
    ]
    (tmp_path / "likes.json").write_text(json.dumps(records[:3]))
    (tmp_path / "new.json").write_text(json.dumps([records[3] | {"references": [likes[0].id]}]))
    profile(liked=[{"file": tmp_path / "likes.json"}], sources=[{"file": tmp_path / "new.json"}])
    [found] = cli(*JSON).json["papers"]
    assert found["because"]["authors"] == ["Ada Lovelace"]
    assert found["because"]["cited"] == [{"id": likes[0].id, "title": likes[0].title}]
    assert "By Ada Lovelace, an author of 3 papers you liked." in found["reasons"]
    assert f"Cites 1 paper that you liked: “{likes[0].title}”." in found["reasons"]
