from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.paper import Paper
from recommender.store import papers
from recommender.store import papers as stored_papers
from recommender.store.deduplication import Deduplicator
from tests.support.shelf import announce, paper

PREPRINT = paper("conformal", 1)
OTHER = paper("protein", 1)
JOURNAL = replace(OTHER, identifiers=("doi:10.1000/j1",), venue="Journal of Tests")


def load(workspace, keys):
    with workspace.store.read() as db:
        found = papers.load(db, keys)
    return [found[key] for key in keys]


def works(workspace, *batches):
    keys = [key for batch in batches for key in announce(workspace, batch)]
    return len({found.work for found in load(workspace, keys)})


@pytest.mark.parametrize(
    "again",
    [
        replace(OTHER, identifiers=PREPRINT.identifiers),
        replace(JOURNAL, abstract=PREPRINT.abstract.upper().replace(" ", "  ")),
        replace(JOURNAL, title=PREPRINT.title + ".", authors=("Conbaxb, A.", "Second Author")),
    ],
    ids=["identifier", "abstract", "title and first author"],
)
def test_one_paper_under_two_names_is_one_work(workspace, again):
    assert works(workspace, [PREPRINT], [again]) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (PREPRINT, replace(OTHER, title=PREPRINT.title)),
        (replace(PREPRINT, abstract="No abstract."), replace(OTHER, abstract="No abstract.")),
        (Paper(identifiers=("pmid:1",)), Paper(identifiers=("pmid:2",))),
        (Paper(title="Editorial", url="https://a.test/1"), Paper(title="Editorial")),
        (
            Paper(title="Editorial", authors=("An Editor",), identifiers=("doi:10.1000/may",)),
            Paper(title="Editorial", authors=("An Editor",), identifiers=("doi:10.1000/june",)),
        ),
        (
            Paper(title="A survey of graph networks", authors=("Wei Example",)),
            Paper(title="A survey of graph networks", authors=("Li Example",)),
        ),
    ],
    ids=[
        "title alone",
        "short abstract",
        "no text",
        "editorials",
        "one author's editorials",
        "one surname",
    ],
)
def test_different_papers_stay_apart(workspace, one, other):
    assert works(workspace, [one, other]) == 2


def test_a_record_that_names_two_papers_joins_them(workspace):
    both = Paper(identifiers=PREPRINT.identifiers + JOURNAL.identifiers)
    assert works(workspace, [PREPRINT], [JOURNAL], [both]) == 1


def test_a_readers_record_neither_joins_nor_changes_public_papers(workspace):
    keys = announce(workspace, [PREPRINT, JOURNAL])
    before = load(workspace, keys)
    both = Paper(title="Mine", abstract="x", identifiers=PREPRINT.identifiers + JOURNAL.identifiers)
    announce(workspace, [both], "file:mine", owner=1)
    assert load(workspace, keys) == before


@pytest.mark.parametrize("public_first", [True, False])
def test_a_pasted_abstract_gains_its_title_and_link(workspace, public_first):
    if public_first:
        announce(workspace, [PREPRINT])
    pasted = Paper(abstract=PREPRINT.abstract)
    keys = announce(workspace, [pasted], "file:pasted", owner=1)
    keys += announce(workspace, [PREPRINT])
    mine, public = load(workspace, keys)
    assert (mine.paper.title, mine.paper.url, mine.work) == (
        PREPRINT.title,
        PREPRINT.url,
        public.work,
    )
    with workspace.store.read() as db:
        assert stored_papers.by_printed_id(db, 1, pasted.id) == [mine]
        assert stored_papers.by_printed_id(db, 2, pasted.id) == []


def test_a_revision_replaces_the_text_but_a_feed_cannot(workspace):
    keys = announce(workspace, [PREPRINT])
    announce(workspace, [replace(PREPRINT, title="Click here")], "feed:blog", revise=False)
    assert load(workspace, keys)[0].paper.title == PREPRINT.title
    announce(workspace, [replace(PREPRINT, title="Second version", abstract="")])
    revised = load(workspace, keys)[0].paper
    assert (revised.title, revised.abstract) == ("Second version", PREPRINT.abstract)


def test_a_teaser_gives_way_to_the_real_abstract(workspace):
    keys = announce(workspace, [replace(JOURNAL, abstract="A new look.")], "feed:j", revise=False)
    announce(workspace, [JOURNAL], "feed:j", revise=False)
    assert load(workspace, keys)[0].paper.abstract == JOURNAL.abstract


def test_a_citation_gives_way_to_the_title_in_it(workspace):
    cited = Paper(
        title=f"Author, A. (2026). {JOURNAL.title}. J 3, 14", identifiers=JOURNAL.identifiers
    )
    keys = announce(workspace, [cited], "file:references", owner=1)
    announce(workspace, [JOURNAL])
    assert load(workspace, keys)[0].paper.title == JOURNAL.title


@pytest.mark.parametrize("text", ["In short [Summary].", "[Summary] As 1.1 stored it."])
def test_a_summary_gives_way_to_the_real_abstract(workspace, text):
    summary = replace(PREPRINT, abstract=text)
    keys = announce(workspace, [summary], "file:sample", owner=1)
    announce(workspace, [PREPRINT])
    announce(workspace, [summary], "file:sample", owner=1)
    assert load(workspace, keys)[0].paper.abstract == PREPRINT.abstract


@pytest.mark.parametrize("owner", [0, 1])
def test_the_journal_version_of_a_known_preprint_is_news(workspace, clock, owner):
    announce(workspace, [PREPRINT], "first", owner)
    clock.advance(days=90)
    announce(workspace, [replace(JOURNAL, abstract=PREPRINT.abstract)], "journal:1")
    with workspace.store.read() as db:
        [news] = stored_papers.news(db, 1, clock() - timedelta(days=1))
        assert stored_papers.news(db, 1, clock()) == []
    assert news.paper.published_as == "Journal of Tests, doi:10.1000/j1"


def test_an_update_of_an_unknown_paper_is_not_stored(workspace, clock):
    keys = announce(workspace, [PREPRINT])
    with workspace.store.write() as db:
        Deduplicator(db, 0, clock(), 1).update_known([replace(PREPRINT, withdrawn=True), OTHER])
        assert stored_papers.by_identifier(db, 0, OTHER.id) == []
    assert load(workspace, keys)[0].paper.withdrawn


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.sets(st.integers(0, 7), min_size=1, max_size=2), max_size=4), max_size=4)
)
def test_works_are_the_groups_that_shared_identifiers_connect(workspace, batches):
    groups = []
    for names in (names for batch in batches for names in batch):
        touched = [group for group in groups if group & names]
        groups = [group for group in groups if not group & names] + [names.union(*touched)]
    with workspace.store.write() as db:
        deduplicator = Deduplicator(db, 0, workspace.clock())
        keys = [
            key
            for batch in batches
            for key in deduplicator.add(
                [Paper(identifiers=tuple(f"pmid:{n}" for n in s)) for s in batch]
            )
        ]
        assert len({found.work for found in papers.load(db, keys).values()}) == len(groups)
        db.rollback()
