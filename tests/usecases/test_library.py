import shutil

import pytest

from recommender import formats
from recommender.errors import ProfileError
from recommender.store.statements import Stance
from recommender.usecases.opinions import current_opinions
from recommender.usecases.readers import change_settings
from recommender.usecases.recommend import recommend
from recommender.usecases.search import search
from recommender.usecases.votes import Action, act, resolve
from tests.support.shelf import ids, inline, paper, write_papers

A, B, C = paper("conformal", 0), paper("protein", 0), paper("robot", 0)


def bibtex(one, tag):
    return (
        f"@article{{{tag}{one.id[-5:]},\n title={{{one.title}}},\n abstract={{{one.abstract}}},\n"
        f" keywords={{{tag}}},\n url={{{one.url}}}\n}}\n"
    )


def titles(workspace, reader, stance=Stance.LIKE):
    return {s.stored.paper.title for s in current_opinions(workspace, reader).with_stance(stance)}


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
    [warning] = current_opinions(online, reader).warnings
    assert "mine.bib" in warning
    assert "last good version (2 papers)" in warning
    assert titles(online, reader) == {A.title, B.title}
    library.write_text(whole)
    assert current_opinions(online, reader).warnings == []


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
    assert (titles(online, reader), titles(online, reader, Stance.DISLIKE)) == (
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
