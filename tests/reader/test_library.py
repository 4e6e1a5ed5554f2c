import shutil
from dataclasses import replace

import pytest

from recommender import formats
from recommender.errors import ProfileError
from recommender.reader.feedback import current_feedback
from recommender.reader.readers import change_settings
from recommender.recommend.pipeline import recommend
from recommender.search.search import search
from recommender.vote import Rating
from recommender.voting.votes import Action, act, resolve
from tests.support.shelf import FILLER, ids, inline, paper, write_papers

A, B, C = paper("conformal", 0), paper("protein", 0), paper("robot", 0)


def bibtex(one, tag):
    return (
        f"@article{{{tag}{one.id[-5:]},\n title={{{one.title}}},\n abstract={{{one.abstract}}},\n"
        f" keywords={{{tag}}},\n url={{{one.url}}}\n}}\n"
    )


def titles(workspace, reader, rating=Rating.LIKE):
    return {s.stored.paper.title for s in current_feedback(workspace, reader).rated(rating)}


def vote(workspace, reader, action, one):
    act(workspace, reader, action, resolve(workspace, reader, [one.id]).papers)


def test_a_library_is_parsed_again_only_when_it_changes(online, me, tmp_path, monkeypatch):
    reads, read_file = [], formats.read_file
    monkeypatch.setattr(formats, "read_file", lambda path: reads.append(path) or read_file(path))
    library = write_papers(tmp_path / "mine.jsonl", [A, B])
    reader = me(liked=[{"file": "mine.jsonl"}])
    assert titles(online, reader) == titles(online, reader) == {A.title, B.title}
    assert len(reads) == 1
    write_papers(library, [A, C])
    assert titles(online, reader) == {A.title, C.title}


@pytest.mark.parametrize("damage", ["empty", "half", "gone"])
def test_a_damaged_library_keeps_its_last_good_version(online, me, tmp_path, damage):
    whole = bibtex(A, "x") + bibtex(B, "x")
    (library := tmp_path / "mine.bib").write_text(whole)
    reader = me(liked=[{"file": "mine.bib"}])
    titles(online, reader)
    library.unlink() if damage == "gone" else library.write_text(whole[:-90] * (damage == "half"))
    [warning] = current_feedback(online, reader).warnings
    assert "mine.bib" in warning
    assert "last good version (2 papers)" in warning
    assert titles(online, reader) == {A.title, B.title}
    library.write_text(whole)
    assert current_feedback(online, reader).warnings == []


def test_a_library_that_was_never_readable_is_a_wrong_profile(online, me):
    with pytest.raises(ProfileError, match=r"me\.yaml.*typo\.bib"):
        recommend(online, me(liked=[{"file": "typo.bib"}]))


def test_excluded_papers_teach_nothing_but_stay_owned(online, me, tmp_path):
    (tmp_path / "mine.bib").write_text(bibtex(A, "work") + bibtex(B, "teaching"))
    reader = me(liked=[{"file": "mine.bib", "exclude": {"tags": ["teaching", "taeching"]}}])
    results = recommend(online, reader, top=50)
    assert titles(online, reader) == {A.title}
    assert B.id not in ids(results)
    assert ["taeching" in line for line in results.warnings] == [True]


def test_within_one_file_a_dislike_wins(online, me):
    reader = me(liked=[A.id, B.id], disliked=inline(A))
    assert (titles(online, reader), titles(online, reader, Rating.DISLIKE)) == (
        {B.title},
        {A.title},
    )


def test_the_newer_of_a_vote_and_the_file_wins(online, me, clock):
    vote(online, me(liked=[A.id]), Action.DISLIKE, A)
    clock.advance(days=1)
    assert titles(online, me(liked=[A.id, B.id])) == {B.title}  # saving the file restates nothing
    titles(online, me(liked=[B.id]))
    assert titles(online, me(liked=[A.id, B.id])) == {A.title, B.title}


def test_forget_sets_a_vote_or_the_files_word_aside(online, me):
    reader = me(liked=[A.id, B.id])
    vote(online, reader, Action.LIKE, C)
    vote(online, reader, Action.FORGET, C)
    vote(online, reader, Action.FORGET, A)
    assert titles(online, reader) == {B.title}
    shown = ids(recommend(online, reader, top=50))
    assert (C.id in shown, A.id in shown) == (True, False)
    assert A.id in ids(recommend(online, me(liked=[B.id]), top=50))


def test_a_name_is_bound_to_its_file_until_that_moves(online, me, tmp_path):
    vote(online, me(about="robots"), Action.LIKE, A)
    with pytest.raises(ProfileError, match="belong to"):
        me("elsewhere/me.yaml", about="robots")
    shutil.move(tmp_path / "me.yaml", tmp_path / "elsewhere/me.yaml")
    assert titles(online, me("elsewhere/me.yaml", about="robots")) == {A.title}


def test_what_a_reader_brings_is_nobody_elses_search_result(online, me, arxiv, tmp_path):
    secret, looked_up = (
        paper("robot", 60, identifiers=()),
        paper("robot", 61, categories=("cs.RO",)),
    )
    arxiv.add([looked_up])
    write_papers(tmp_path / "mine.jsonl", [secret])
    reader = me(liked=[{"file": "mine.jsonl"}, looked_up.id])
    recommend(online, reader)

    def found_by(someone):
        return {pick.paper.title for _, pick in search(online, someone, "robot", 50).picks}

    assert found_by(reader) - found_by(me("other.yaml")) == {secret.title, looked_up.title}


def test_a_changed_setting_holds_until_the_file_says_something_newer(online, me):
    reader = me(digest={"papers": 10}, mute={"keywords": ["cats", "dogs"]})
    change_settings(online, reader, {"digest.papers": 3, "mute.keywords": ["dogs", "owls"]})
    profile = me(digest={"papers": 10}, mute={"keywords": ["cats", "dogs", "bats"]}).profile
    assert (profile.digest.papers, profile.mute.keywords) == (3, ("dogs", "owls", "bats"))
    assert me(digest={"papers": 7}).profile.digest.papers == 7
    assert me(digest={"papers": 10}).profile.digest.papers == 10


def test_a_corrected_doi_joins_nothing_any_more_and_keeps_its_vote(online, me, tmp_path):
    soil = paper("protein", 50, identifiers=("doi:10.1000/bbb",))
    mine = paper("robot", 50, identifiers=soil.identifiers, authors=soil.authors)
    pool = write_papers(tmp_path / "pool.jsonl", [soil, paper("robot", 51)])
    library = write_papers(tmp_path / "mine.jsonl", [mine])
    reader = me(liked=[{"file": "mine.jsonl"}])
    act(online, reader, Action.SAVE, resolve(online, reader, [mine.id]).papers)
    assert soil.id not in ids(recommend(online, reader, given=[pool]))
    write_papers(library, [replace(mine, identifiers=("doi:10.1000/aaa",))])
    assert soil.title in [p.paper.title for p in recommend(online, reader, given=[pool]).papers]
    feedback = current_feedback(online, reader)
    assert titles(online, reader) == {mine.title}
    assert feedback.saved.keys() == feedback.votes.keys()


def test_an_edited_or_moved_entry_is_the_same_statement(online, me, tmp_path, clock):
    typo = paper("robot", 50, identifiers=(), title="Robto grasping", abstract=FILLER, authors=())
    library = write_papers(tmp_path / "mine.jsonl", [typo, A])
    vote(online, me(liked=[{"file": "mine.jsonl"}]), Action.DISLIKE, typo)
    clock.advance(days=1)
    write_papers(library, [replace(typo, title="Robot grasping"), A])
    assert titles(online, me(liked=[{"file": "mine.jsonl"}])) == {A.title}
    library.rename(tmp_path / "moved.jsonl")
    assert titles(online, me(liked=[{"file": "moved.jsonl"}])) == {A.title}


def test_each_file_keeps_its_own_text(online, me, tmp_path):
    other = replace(A, title="Another wording", abstract=f"{FILLER} conformal {FILLER}")
    reader = me(about="conformal")
    for name, one in (("a", A), ("b", other), ("a", A)):
        file = tmp_path / f"{name}.jsonl"
        [pick] = recommend(
            online, reader, given=[file if file.exists() else write_papers(file, [one])]
        ).papers
        assert (pick.paper.title, pick.paper.abstract) == (one.title, one.abstract)


def test_entries_that_count_as_one_are_told(online, me, tmp_path):
    write_papers(tmp_path / "mine.jsonl", [A, replace(B, identifiers=A.identifiers)])
    *_, warning = current_feedback(online, me(liked=[{"file": "mine.jsonl"}])).warnings
    assert A.title in warning
    assert B.title in warning


def test_any_copy_of_an_entry_may_carry_the_tag(online, me, tmp_path):
    (tmp_path / "mine.bib").write_text(bibtex(A, "other") + bibtex(A, "good") + bibtex(B, "other"))
    assert titles(online, me(liked=[{"file": "mine.bib", "include": {"tags": "good"}}])) == {
        A.title
    }


def test_a_paper_taken_out_of_a_file_is_no_longer_found(online, me, tmp_path):
    reader = me(about="robot")
    for some in ([A, C], [A]):
        recommend(online, reader, given=[write_papers(tmp_path / "pool.jsonl", some)])
        assert len(search(online, reader, "grasping").picks) == len(some) - 1


def test_a_ranking_tells_a_faulty_entry_once_and_a_lost_file_every_time(online, me, tmp_path):
    (library := tmp_path / "mine.bib").write_text(bibtex(A, "x") + "@article{empty,}\n")
    reader = me(liked=[{"file": "mine.bib"}])
    assert ["skipped" in line for line in recommend(online, reader).warnings] == [True]
    assert recommend(online, reader).warnings == []
    library.write_text(library.read_text() + bibtex(B, "x"))
    assert recommend(online, reader).warnings == []
    library.write_text("@article{another,}\n" + library.read_text())
    assert ["skipped" in line for line in recommend(online, reader).warnings] == [True]
    library.unlink()
    for _ in range(2):
        assert "last good version" in recommend(online, reader).warnings[0]
