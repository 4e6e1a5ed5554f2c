"""Recognises a paper that the reader has already, under another id or in other words."""

from itertools import product

import numpy as np

from recommender.names import surname
from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.arrays import Floats, Mask, values_at
from recommender.ranking.documents import Documents
from recommender.ranking.training import TrainingSet

SUSPECT = 0.3
"""Pairs with a lower TF-IDF similarity, which discounts their common field, are not examined."""
REWORDED = 0.55
"""The TF-IDF cosine from which two abstracts may be versions of one."""
REWORDED_EMBEDDING = 0.88
"""The cosine that their embeddings must reach as well. Close rivals stay below it."""
RETITLED = 0.8
"""The TF-IDF cosine from which they are versions of one, whatever their titles."""
FEWEST_TERMS = 15
"""Shorter texts, such as titles, are that close when they differ in one decisive word."""
TELLING_TITLE = 3
"""Words. Many papers are called "Editorial" or "Book review"."""
AT_ONCE = 500


def near_copies(training: TrainingSet, candidates: Documents, tfidf: Floats | None = None) -> Mask:
    """`tfidf` is the TF-IDF similarity of the two, if it is at hand."""
    known = training.documents
    if tfidf is None:
        parts = np.array_split(np.arange(len(known)), len(known) // AT_ONCE + 1)
        close = np.vstack([known.take(p).tfidf_similarity(candidates) >= SUSPECT for p in parts])
    else:
        close = tfidf >= SUSPECT
    namesakes = {
        pair
        for title in known.by_title.keys() & candidates.by_title.keys()
        for pair in product(known.by_title[title], candidates.by_title[title])
        if len(terms.words(title)) >= TELLING_TITLE
    }
    copies = np.zeros(len(candidates), bool)
    for example, row in namesakes.union(map(tuple, np.argwhere(close).tolist())):
        if not (copies[row] or training.sentences[example]):
            copies[row] = _is_copy(known, example, candidates, row, (example, row) in namesakes)
    return copies


def _is_copy(known: Documents, example: int, found: Documents, row: int, same_title: bool) -> bool:
    """A paper by another team never is, however close."""
    one, other = known.papers[example], found.papers[row]
    (keys, values), (other_keys, other_values) = known.words(example), found.words(row)
    cosine = values @ values_at(other_keys, other_values, keys)
    if same_title:  # Over two unrelated abstracts, one title names two papers.
        alike = cosine >= REWORDED / 2 or not all(p.title and p.abstract for p in (one, other))
    elif cosine < REWORDED or min(len(keys), len(other_keys)) < FEWEST_TERMS:
        alike = False
    elif known.vectors is None or found.vectors is None:
        alike = cosine >= RETITLED or _titles_agree(one, other)
    else:
        close = known.vectors[example] @ found.vectors[row] >= REWORDED_EMBEDDING
        alike = cosine >= RETITLED or (close and _titles_agree(one, other))
    return bool(alike) and not _by_other_teams(one, other)


def _by_other_teams(one: Paper, other: Paper) -> bool:
    ours, theirs = (set(map(surname, paper.authors)) for paper in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _titles_agree(one: Paper, other: Paper) -> bool:
    """Three quarters of the shorter one's words are in the other, or one has no title."""
    ours, theirs = (set(map(terms.key, terms.content_words(p.title))) for p in (one, other))
    return 4 * len(ours & theirs) >= 3 * min(len(ours), len(theirs))
