import pytest

from recommender.errors import UsageError
from recommender.recommend.pipeline import recommend
from recommender.voting.votes import resolve
from tests.support.shelf import ids, paper, write_papers


def titles(workspace, reader, *named):
    return [found.paper.title for found in resolve(workspace, reader, named).papers]


def test_rows_ids_versions_and_links_name_the_same_paper(online, me):
    reader = me(about="robot grasping")
    third = recommend(online, reader).papers[2].paper
    assert titles(online, reader, "3", third.id, f"{third.url}v2") == [third.title] * 3


@pytest.mark.parametrize("named", ["11", "0", "nonsense", "2101.99999"])
def test_what_names_no_paper_is_refused(online, me, named):
    reader = me(about="robot grasping")
    recommend(online, reader)
    with pytest.raises(UsageError, match=named):
        resolve(online, reader, [named])


def test_a_number_that_is_both_a_row_and_an_id_is_not_guessed(online, me, tmp_path):
    one = paper("protein", 40, identifiers=(), given_id="1")
    two = paper("robot", 40, identifiers=(), given_id="2")
    reader = me(about="robot grasping")
    pool = write_papers(tmp_path / "pool.jsonl", [one, two])
    assert ids(recommend(online, reader, given=[pool])) == ["2", "1"]
    with pytest.raises(UsageError, match="row:1 or id:1"):
        resolve(online, reader, ["1"])
    assert titles(online, reader, "row:1", "id:1") == [two.title, one.title]


def test_an_id_still_works_after_its_file_is_gone(online, me, tmp_path):
    one, reader = paper("robot", 40, identifiers=(), given_id="mine-7"), me(about="robot")
    recommend(online, reader, given=[write_papers(tmp_path / "pool.jsonl", [one])])
    recommend(online, reader, given=[write_papers(tmp_path / "pool.jsonl", [paper("robot", 41)])])
    assert titles(online, reader, "mine-7") == [one.title]


def test_an_id_that_two_rows_have_is_not_guessed(online, me, tmp_path):
    reader = me(about="robot")
    files = [
        write_papers(tmp_path / f"{topic}.jsonl", [paper(topic, 40, identifiers=(), given_id="p1")])
        for topic in ("robot", "protein")
    ]
    recommend(online, reader, given=files)
    with pytest.raises(UsageError, match="row:1 or row:2"):
        resolve(online, reader, ["p1"])
