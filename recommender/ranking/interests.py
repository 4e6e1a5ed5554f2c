"""A reader's separate interests, in words."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recommender.ranking import terms
from recommender.ranking.arrays import Integers, best_first
from recommender.ranking.documents import Documents
from recommender.ranking.groups import find_groups
from recommender.ranking.model import MOST_EXAMPLES
from recommender.ranking.outline import spellings
from recommender.ranking.training import TrainingSet

WORDS = 8
WORDS_IN_LABEL = 3
TYPICAL = 4
"""So many of an interest's papers are read for the spelling of its words."""


@dataclass(frozen=True, slots=True)
class FoundInterest:
    label: str
    words: list[str]
    examples: list[int]
    """Its likes, the most typical first."""


def interests(training: TrainingSet) -> list[FoundInterest]:
    """Every like belongs to exactly one. The largest comes first."""
    core = training.essential(MOST_EXAMPLES)
    core = core[training.liked[core]]
    if not len(core):
        return []
    likes = training.take(core)
    groups = find_groups(likes, likes.documents.similarity(likes.documents))
    examples = [core[members].tolist() for members in groups.members]
    rest = np.setdiff1d(np.flatnonzero(training.liked), core)
    if len(rest):
        others = training.documents.take(rest)
        akin = groups.totals(likes.documents.similarity(others))
        sizes = np.array([[len(members)] for members in groups.members])
        for like, nearest in zip(rest.tolist(), (akin / sizes).argmax(axis=0), strict=True):
            name = training.votes[like].interest
            examples[groups.names.index(name) if name in groups.names else nearest].append(like)
    found = []
    for name, members, all_likes in zip(groups.names, groups.members, examples, strict=True):
        words = telling_words(likes.documents, members)
        found.append(FoundInterest(name or label(likes, members, words), words, all_likes))
    return sorted(found, key=lambda interest: -len(interest.examples))


def label(likes: TrainingSet, members: Integers, words: list[str]) -> str:
    """The first few words. A sentence that stands alone, and is short, says it best itself."""
    first = likes.documents.papers[int(members[0])]
    if not words or (len(members) == 1 and likes.sentences[members[0]] and len(first.text) <= 50):
        return first.heading
    return ", ".join(words[:WORDS_IN_LABEL])


def telling_words(documents: Documents, members: Integers) -> list[str]:
    """The words and two-word phrases that these papers share and others lack, as they are spelt."""
    table = documents.terms
    cells = np.concatenate([np.arange(*table.rows.indptr[row : row + 2]) for row in members])
    columns = table.rows.indices[cells]
    weights = np.bincount(columns, table.rows.data[cells]) * np.sqrt(np.bincount(columns))
    present = np.flatnonzero(weights)
    best = table.keys[present[best_first(weights[present].astype(float))[: 3 * WORDS]]].tolist()

    written = [w for row in members[:TYPICAL] for w in terms.words(documents.papers[row].text)]
    keys, wanted = list(map(terms.key, written)), set(best)
    spelt = spellings([word for word, key in zip(written, keys, strict=True) if key in wanted])
    phrases = _phrases([key for key in best if key in spelt], keys)
    return [terms.join([spelt[key] for key in phrase]) for phrase in phrases[:WORDS]]


def _phrases(best: list[int], text: list[int]) -> list[tuple[int, ...]]:
    """Each term in turn, with the neighbour that it stands beside at least half the time."""
    counts, free = Counter(text), set(best)
    pairs = Counter(pair for pair in pairwise(text) if pair[0] in free and pair[1] in free)
    usual = [pair for pair, times in pairs.most_common() if times > 1 and pair[0] != pair[1]]
    phrases: list[tuple[int, ...]] = []
    for key in best:
        if key in free:
            fitting = (
                pair
                for pair in usual
                if key in pair and free.issuperset(pair) and 2 * pairs[pair] >= counts[key]
            )
            phrases.append(next(fitting, (key,)))
            free.difference_update(phrases[-1])
    return phrases
