from datetime import timedelta

from recommender.recommend import features
from recommender.recommend.candidates import gather
from recommender.recommendation import Recommendation
from recommender.store import caches, listings, outbox, papers
from recommender.store.listings import Window
from recommender.store.pruning import prune
from recommender.store.tables import PUBLIC, MessageRow
from recommender.voting import votes
from tests.support.shelf import announce, paper, reader_of, write_papers

LIKED, SAVED, SENT, IN_FILE, UNTOUCHED, RECENT = (paper("robot", n) for n in range(6))


def prune_after_a_year(workspace, clock):
    with workspace.store.write() as db:
        return prune(db, clock() - timedelta(days=365))


def test_only_old_papers_that_nobody_cares_for_are_pruned(workspace, clock, tmp_path):
    old = [LIKED, SAVED, SENT, IN_FILE, UNTOUCHED]
    keys = announce(workspace, old)
    features.term_counts(workspace, old)
    reader = reader_of(workspace, tmp_path / "me.yaml", about="robots")
    gather(workspace, reader, [write_papers(tmp_path / "list.jsonl", [IN_FILE])])
    for action, one in ((votes.Action.LIKE, LIKED), (votes.Action.SAVE, SAVED)):
        votes.act(workspace, reader, action, votes.resolve(workspace, reader, [one.id]).papers)
    with workspace.store.write() as db:
        row = MessageRow(
            reader=reader.id, key="a", kind="digest", day=clock().date(), created_at=clock()
        )
        outbox.add_message(db, row, [(keys[2], Recommendation(paper=SENT, score=50))])
    clock.advance(days=400)
    keys += announce(workspace, [RECENT])

    assert prune_after_a_year(workspace, clock) == 1
    with workspace.store.read() as db:
        assert set(keys) - set(papers.load(db, keys)) == {keys[4]}
        counted = caches.TERMS.get(db, features.terms.TOKENISER, map(papers.text_hash, old))
    assert set(counted) == set(map(papers.text_hash, old[:4]))


def test_a_pruned_paper_is_not_new_when_it_comes_back(workspace, clock):
    announce(workspace, [UNTOUCHED])
    clock.advance(days=400)
    assert prune_after_a_year(workspace, clock) == 1
    announce(workspace, [UNTOUCHED, RECENT])
    with workspace.store.read() as db:
        source = listings.find_source(db, PUBLIC, "arxiv:cs.LG")
        new = listings.listed(db, Window(source.id, seen_after=clock() - timedelta(days=1)))
    assert [found.paper.id for found in new] == [RECENT.id]
