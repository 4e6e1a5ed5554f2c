"""Finds the authors that a new paper shares with a reader's likes, and passes over namesakes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from recommender.ranking.arrays import Floats
from recommender.ranking.documents import Documents
from recommender.ranking.training import TrainingSet
from recommender.ranking.vocabulary import COMMON_SURNAMES
from recommender.text import fold

SAME_FIELD = 0.25
"""Two papers that are less similar than this are taken to be by namesakes."""
OWN_PAPERS, OWN_SHARE = 5, 0.8
"""Whoever wrote so many of a library's papers, and this share of them, is taken to be its owner."""


class Shared(NamedTuple):
    name: str
    """As the new paper writes it."""
    likes: int
    strength: float
    """Summed over those likes: higher for a similar paper, and for small teams."""


def shared(
    training: TrainingSet, candidates: Documents, similarity: Floats
) -> dict[int, list[Shared]]:
    """By candidate, the strongest first. `similarity` is of votes by candidates.

    A common surname or a bare initial counts only if the two papers share a second name too.
    """
    counts = (training.liked & ~training.silenced).tolist()
    pairs: dict[tuple[int, int], dict[str, bool]] = defaultdict(dict)
    for like, row, name, is_telling in _same_names(training.documents, candidates):
        if counts[like] and similarity[like, row] >= SAME_FIELD:
            pairs[like, row][name] = is_telling
    parts: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for (like, row), names in pairs.items():
        if len(names) > 1 or any(names.values()):
            sizes = (
                len(training.documents.papers[like].authors),
                len(candidates.papers[row].authors),
            )
            for name in names:
                parts[row][name].append(min(similarity[like, row], 1) / np.sqrt(np.prod(sizes)))
    return {
        row: sorted(
            (Shared(name, len(each), float(sum(each))) for name, each in by_name.items()),
            key=lambda one: (-one.likes, -one.strength),
        )
        for row, by_name in parts.items()
    }


def by_reader(training: TrainingSet, shared: dict[int, list[Shared]]) -> list[int]:
    """The candidates that the reader wrote, if their library is their own papers.

    Of several people who are on equally many, any may be the reader, so all must be on the paper.
    """
    library = list(compress(training.documents.papers, training.in_library))
    papers = Counter(key for paper in library for key in set(map(_person, paper.authors)))
    most = max(papers.values(), default=0)
    if most < max(OWN_PAPERS, OWN_SHARE * len(library)):
        return []
    owners = {key for key, count in papers.items() if count == most}
    return [row for row, found in shared.items() if owners <= {_person(o.name) for o in found}]


def _person(name: str) -> tuple[str, str]:
    words = fold(name).split() or [""]
    return words[0][:1], words[-1]


def _same_names(liked: Documents, candidates: Documents) -> Iterator[tuple[int, int, str, bool]]:
    """A like, a candidate, a name on both, and whether that name alone tells one person."""
    for surname, ours in liked.by_author.items():
        theirs = candidates.by_author.get(surname)
        if not theirs:
            continue
        is_common = surname in COMMON_SURNAMES
        for given, likes in ours.items():
            forms = [given]
            if not is_common:  # "Y. Wang" is on every tenth paper
                begun = [one for one in theirs if one[0] == given] if len(given) == 1 else []
                forms = begun or [*{given: 0, given[0]: 0}]
            for form in forms:
                is_telling = not is_common and min(len(given), len(form)) > 1
                for row, name in theirs.get(form, ()):
                    yield from ((like, row, name, is_telling) for like, _ in likes)
