"""Recognises a paper that the reader has already, under another id or in other words."""

import numpy as np

from recommender.ranking.arrays import Floats, Mask
from recommender.ranking.documents import Documents
from recommender.ranking.taste import Taste
from recommender.ranking.terms import words

REWORDED = 0.66
"""The TF-IDF cosine from which two abstracts are versions of one. Embeddings cannot tell."""
FEWEST_TERMS = 15
"""Shorter texts, such as titles, are that close when they differ in one decisive word."""
TELLING_TITLE = 3
"""Words. Many papers are called "Editorial" or "Book review"."""


def near_copies(taste: Taste, candidates: Documents, cosines: Floats) -> Mask:
    """`cosines` are the TF-IDF cosines of examples by candidates."""
    known = taste.documents
    abstracts = ~taste.sentences & (known.terms.lengths >= FEWEST_TERMS)
    nearest = cosines.max(axis=0, initial=0, where=abstracts[:, None])
    copies: Mask = (nearest >= REWORDED) & (candidates.terms.lengths >= FEWEST_TERMS)
    for title, examples in known.by_title.items():
        namesakes = candidates.by_title.get(title)
        if namesakes and _is_telling(title):
            for example in examples:
                if not taste.sentences[example]:
                    copies[namesakes] |= _may_be_one(
                        known, example, candidates, namesakes, cosines[example]
                    )
    return copies


def _is_telling(title: str) -> bool:
    return len(words(title)) >= TELLING_TITLE


def _may_be_one(
    known: Documents, example: int, candidates: Documents, namesakes: list[int], cosines: Floats
) -> Mask:
    """One title over two unrelated abstracts is two papers."""
    if not (known.papers[example].title and known.papers[example].abstract):
        return np.ones(len(namesakes), bool)
    bare = np.array([not candidates.papers[row].abstract for row in namesakes])
    return bare | (cosines[namesakes] >= REWORDED / 2)
