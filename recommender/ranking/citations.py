"""Finds a reader's likes in the reference lists of new papers."""

from collections import defaultdict

import numpy as np

from recommender.names import surname
from recommender.paper import Paper
from recommender.ranking.documents import Documents, clauses
from recommender.ranking.training import TrainingSet

TELLING_TITLE = 5
"""Words. A shorter title, such as "Deep learning", counts only beside its first author's name."""


def cited(training: TrainingSet, candidates: Documents) -> dict[int, list[int]]:
    """By candidate: the likes that it cites, by an identifier or by their title."""
    found = defaultdict(list)
    if candidates.by_reference:
        for like in np.flatnonzero(training.liked & ~training.silenced).tolist():
            for row in citing(training.documents.papers[like], candidates):
                found[row].append(like)
    return dict(found)


def citing(like: Paper, candidates: Documents) -> set[int]:
    """The rows that cite it. Its title must fill whole clauses, so a longer one is no match."""
    entries = candidates.by_reference
    rows = {row for name in like.identifiers for row, _ in entries.get(name, ())}
    if not (title := clauses(like.title)):
        return rows
    is_telling = len(" ".join(title).split()) >= TELLING_TITLE
    for row, entry in entries.get(max(title, key=len), ()):
        if any(entry[start : start + len(title)] == title for start in range(len(entry))):
            words = " ".join(entry).split()
            if is_telling or (like.authors and surname(like.authors[0]) in words):
                rows.add(row)
    return rows
