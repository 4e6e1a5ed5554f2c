import json
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.errors import FormatError
from recommender.paper import Paper
from recommender.reader import unread
from recommender.reader.feedback import PaperList, current_feedback, papers_on
from recommender.reader.transfer import export_json, import_json
from recommender.recommend.pipeline import recommend
from recommender.recommendation import Like, Reasons, Recommendation
from recommender.store import outbox, papers
from recommender.store.actions import Kind
from recommender.store.tables import MessageRow
from recommender.voting.votes import Action, act, resolve
from tests.support.shelf import announce, inline, paper, reader_of

TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=30)
ACTIONS = st.lists(st.sampled_from([*Action, "send"]), max_size=4)


def content(exported):
    history = json.loads(exported)
    papers = history["papers"]
    for message in history["sent"]:
        for sent in message["papers"]:
            sent["paper"] = papers[sent["paper"]]
    return sorted(map(json.dumps, papers)), sorted(map(json.dumps, history["sent"]))


@settings(max_examples=15)
@given(st.lists(st.tuples(TEXT, TEXT, st.booleans(), ACTIONS), max_size=5))
def test_export_then_import_loses_nothing(workspace, clock, tmp_path, story):
    here, there = (reader_of(workspace, tmp_path / f"{uuid4()}.yaml") for _ in range(2))
    for number, (title, abstract, has_id, actions) in enumerate(story):
        identifiers = (f"pmid:{number + 1}",) * has_id
        one = Paper(
            title=title, abstract=abstract, url=f"https://a.test/{number}", identifiers=identifiers
        )
        keys = announce(workspace, [one], "file:mine", here.id)
        for action in actions:
            clock.advance(minutes=1)
            with workspace.store.write() as db:
                stored = list(papers.load(db, keys).values())
                if action == "send":
                    reasons = Reasons(likes=(Like("x", title),), words=(abstract,))
                    row = MessageRow(
                        reader=here.id,
                        key=str(clock()),
                        kind="digest",
                        day=clock().date(),
                        created_at=clock(),
                    )
                    outbox.add_message(
                        db, row, [(keys[0], Recommendation(paper=one, score=7, reasons=reasons))]
                    )
            if action != "send":
                act(workspace, here, action, stored)
    exported = export_json(workspace, here)
    import_json(workspace, there, exported.encode(), "export.json")
    assert content(export_json(workspace, there)) == content(exported)
    assert import_json(workspace, there, exported.encode(), "export.json").total() == 0


def test_an_import_keeps_the_newer_vote_even_against_a_copied_profile(online, me, clock):
    a, b = paper("robot", 1), paper("robot", 2)
    here, there = me(liked=[a.id]), me("there.yaml", liked=[a.id])
    recommend(online, here)
    act(online, here, Action.DISLIKE, resolve(online, here, [a.id, b.id]).papers)
    clock.advance(days=1)
    act(online, there, Action.LIKE, resolve(online, there, [b.id]).papers)
    import_json(online, there, export_json(online, here).encode(), "export.json")
    assert [found.paper.id for found in papers_on(online, there, PaperList.DISLIKED)] == [a.id]
    assert [found.paper.id for found in papers_on(online, there, PaperList.LIKED)] == [b.id]


@pytest.mark.parametrize("data", [b"", b"[]", b'{"format": "paper-rec', b"@article{a, title={T}}"])
def test_what_is_no_export_is_refused_by_name(online, me, data):
    with pytest.raises(FormatError, match=r"odd\.json"):
        import_json(online, me(), data, "odd.json")


def test_an_imported_like_gives_way_to_the_profile_that_comes_to_name_it(online, me):
    here = me(liked=inline(paper("robot", 1)))
    recommend(online, here)
    import_json(online, me("there.yaml"), export_json(online, here).encode(), "export.json")
    counts = []
    for liked in ([], inline(paper("robot", 1)), []):
        there = me("there.yaml", liked=liked)
        counts.append(len(current_feedback(online, there).votes))
    assert counts == [1, 1, 0]


def test_a_second_import_brings_back_nothing_that_was_taken_back_since(online, me, clock):
    here, found = me(), resolve(online, me(), [paper("robot", 1).id]).papers
    for action in (Action.LIKE, Action.SAVE):
        act(online, here, action, found)
    exported = export_json(online, here).encode()
    clock.advance(days=1)
    act(online, here, Action.FORGET, found)
    assert import_json(online, here, exported, "export.json").total() == 0


def test_a_paper_that_was_read_stays_read_on_the_new_machine(online, me, clock):
    here, there = me(), me("there.yaml")
    found = resolve(online, here, [paper("robot", n).id for n in (1, 2)]).papers
    keys = [one.key for one in found]
    with online.store.write() as db:
        row = MessageRow(
            reader=here.id, key="a", kind="digest", day=clock().date(), created_at=clock()
        )
        picks = [(one.key, Recommendation(paper=one.paper, score=7)) for one in found]
        outbox.add_message(db, row, picks)
    unread.mark(online, here, keys[:1], Kind.MARK_READ, None)
    import_json(online, there, export_json(online, here).encode(), "export.json")
    assert unread.among(online, there, current_feedback(online, there), keys) == {keys[1]}
