"""Recognises a paper that the reader has already, under another id or in other words."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from recommender.paper import Paper
from recommender.ranking.arrays import Floats, Mask
from recommender.ranking.documents import Documents
from recommender.ranking.outline import keys_in
from recommender.ranking.taste import Taste
from recommender.ranking.terms import words

REWORDED = 0.66
"""The TF-IDF cosine from which two abstracts are versions of one. Embeddings cannot tell."""
RETITLED = 0.85
"""The same under unrelated titles, since a group's papers often share their opening sentences."""
FEWEST_TERMS = 15
"""Shorter texts, such as titles, are that close when they differ in one decisive word."""
TELLING_TITLE = 3
"""Words. Many papers are called "Editorial" or "Book review"."""


def near_copies(taste: Taste, candidates: Documents, cosines: Floats) -> Mask:
    """`cosines` are the TF-IDF cosines of examples by candidates."""
    known = taste.documents
    copies = np.zeros(len(candidates), bool)
    for example, row in np.argwhere(cosines >= REWORDED).tolist():
        shortest = min(known.terms.lengths[example], candidates.terms.lengths[row])
        if not (copies[row] or taste.sentences[example]) and shortest >= FEWEST_TERMS:
            alike = cosines[example, row] >= RETITLED
            copies[row] = alike or _titles_agree(known.papers[example], candidates.papers[row])
    for example, row in _namesakes(known, candidates):
        papers = known.papers[example], candidates.papers[row]
        bare = not all(paper.title and paper.abstract for paper in papers)
        # One title over two unrelated abstracts is two papers.
        if not taste.sentences[example] and (bare or cosines[example, row] >= REWORDED / 2):
            copies[row] = True
    return copies


def _titles_agree(one: Paper, other: Paper) -> bool:
    """Half of the shorter one's words are in the other, or one has no title."""
    ours, theirs = keys_in(words(one.title)), keys_in(words(other.title))
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))


def _namesakes(known: Documents, candidates: Documents) -> Iterator[tuple[int, int]]:
    for title, examples in known.by_title.items():
        if title in candidates.by_title and len(words(title)) >= TELLING_TITLE:
            yield from product(examples, candidates.by_title[title])
