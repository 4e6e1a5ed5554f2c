"""Sorts papers into groups by their similarities."""

from collections.abc import Sequence

import numpy as np

from recommender.ranking.arrays import Floats, Mask

SAME = 0.82
"""Two groups merge if their papers are this similar, relative to the papers within each."""
WITHIN_A_TOPIC = 0.55
"""The similarity that a group is taken to have within it until it has papers to show it."""


def cluster(similarity: Floats, given: Sequence[list[int]], free: list[int]) -> list[list[int]]:
    """Merge the closest two groups again and again, starting with each free row by itself.

    The given groups come first in the answer. They may grow, but never merge with each other.
    """
    groups = [*map(list, given), *([row] for row in free)]
    members = np.zeros((len(groups), len(similarity)), np.float32)
    for row, group in zip(members, groups, strict=True):
        row[group] = 1
    sums, sizes = members @ similarity @ members.T, members.sum(axis=1)
    with_self, is_given = members @ similarity.diagonal(), np.arange(len(groups)) < len(given)

    def closeness_to(one: int) -> Floats:
        """The mean similarity with each group, over that within the two: about 1 on one topic."""
        pairs = sums.diagonal() - with_self + 2 * WITHIN_A_TOPIC
        within = np.maximum(pairs / (sizes * (sizes - 1) + 2), 0.01)
        close: Floats = (
            sums[one] / np.maximum(sizes[one] * sizes, 1) / np.sqrt(within[one] * within)
        )
        close[(sizes * sizes[one] == 0) | (is_given & is_given[one])] = close[one] = 0
        return close

    closeness = np.array([closeness_to(one) for one in range(len(groups))])
    while closeness.max(initial=0) >= SAME:
        kept, gone = sorted(divmod(int(closeness.argmax()), len(groups)))
        groups[kept], groups[gone] = groups[kept] + groups[gone], []
        for totals in (sums, sums.T, sizes, with_self):
            totals[kept], totals[gone] = totals[kept] + totals[gone], 0
        closeness[gone] = closeness[:, gone] = 0
        closeness[kept] = closeness[:, kept] = closeness_to(kept)
    return [*groups[: len(given)], *filter(None, groups[len(given) :])]


def halves(similarity: Floats) -> Mask:
    """The rows on one side of the direction in which the papers differ most."""
    centred = similarity - similarity.mean(axis=0)
    side: Mask = np.linalg.eigh(centred - centred.mean(axis=1, keepdims=True))[1][:, -1] > 0
    return side
