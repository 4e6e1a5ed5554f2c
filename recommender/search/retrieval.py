"""Narrowing the whole store down to a few hundred papers that are worth scoring for a query."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from recommender.paper import Paper, StoredPaper
from recommender.ranking.vocabulary import STOP_WORDS
from recommender.search.nearest import nearest
from recommender.store import fulltext
from recommender.store.database import Session
from recommender.store.fulltext import Query, words
from recommender.store.search import load_as_listed, visible, visible_with_text
from recommender.workspace import Workspace

MOST_WORDS = 16
POSTINGS = 5000
"""The most keys that one query reads from the full-text index, however large the store."""
CANDIDATES = 60
"""How many papers each way of finding them hands to the ranking, besides those asked for."""


def retrieve(
    workspace: Workspace,
    reader: int,
    paper: Paper,
    each: int,
    telling: Sequence[str],
    queries: Sequence[Query] = (),
) -> list[StoredPaper]:
    """So many papers `each` by this one's vector, by the `telling` words, and by every query."""
    by_vector = nearest(workspace, paper, each)
    with workspace.store.read() as db:
        ways = [
            visible_with_text(db, reader, by_vector),
            visible(db, reader, _by_rare_words(db, telling)),
            *(visible(db, reader, fulltext.matching(db, one, POSTINGS)) for one in queries),
        ]
        keys = {key for way in ways for key in islice(way, each)}
        return load_as_listed(db, reader, list(keys))


def chief_words(paper: Paper) -> list[str]:
    """The words to look for a paper's neighbours by. Long and frequent ones tell most."""
    counts = Counter(telling_words(paper.text) + telling_words(paper.title))
    return sorted(counts, key=lambda word: -counts[word] * len(word))[:MOST_WORDS]


def telling_words(text: str) -> list[str]:
    """The words less "the" and its like, unless those are all."""
    common = set(words(" ".join(STOP_WORDS)))
    return [word for word in words(text) if word not in common] or words(text)


def _by_rare_words(db: Session, telling: Sequence[str]) -> list[int]:
    """The papers that hold the rarest of the words; among equals, the newest."""
    weights: dict[int, float] = {}
    for word in telling:
        keys = fulltext.matching(db, [[word]], POSTINGS)
        for key in keys:
            weights[key] = weights.get(key, 0) + math.log1p(POSTINGS / len(keys))
    return sorted(weights, key=lambda key: (-weights[key], -key))
