"""Sorts likes into groups, one for each interest."""

from dataclasses import dataclass

import numpy as np

from recommender.ranking.arrays import Floats, Integers
from recommender.ranking.training import TrainingSet

SAME_INTEREST = (0.28, 0.42)
ABOVE_AVERAGE = 0.1
"""Groups merge while they are more akin than the reader's likes in general, within those bounds.
So a library of one field is split into topics, and one of several fields into fields."""
RELATED = 0.21
"""Groups that miss merging by less than this serve each other in part."""
LONE_OVERLAP = 0.7
"""One stray like is seldom an interest, so it claims little room of its own."""


@dataclass(frozen=True)
class Groups:
    members: list[Integers]
    """Each group's likes, the most typical first. The largest group comes first."""
    names: list[str]
    """The profile's name for each, if it has one."""
    overlap: Floats
    """How far a paper shown for the column's group also serves the row's, from 0 to 1."""
    apart: Floats
    """How surely each is an interest of its own, and no offshoot of another, from 0 to 1."""

    def totals(self, by_like: Floats) -> Floats:
        """A table with a row for each like, summed to a row for each group."""
        return np.array([by_like[members].sum(axis=0) for members in self.members])


def find_groups(likes: TrainingSet, akin: Floats) -> Groups:
    """`akin` is the kinship of the likes with each other."""
    given = [example.interest for example in likes.votes]
    average = (akin.sum() - akin.trace()) / max(akin.size - len(akin), 1)
    least = float(np.clip(average + ABOVE_AVERAGE, *SAME_INTEREST))
    groups = sorted(_merge(akin, given, least), key=lambda group: (-len(group), min(group)))
    members = [_typical_first(np.array(group), akin) for group in groups]
    names = [max(given[like] for like in group) for group in groups]

    shares = np.zeros((len(groups), len(given)), np.float32)
    for row, group in zip(shares, groups, strict=True):
        row[group] = 1 / len(group)
    overlap = np.clip(1 - (least - shares @ akin @ shares.T) / RELATED, 0, 1)
    np.fill_diagonal(overlap, 0)
    has_sentence = np.array([likes.sentences[group].any() for group in groups])
    asked_for = has_sentence | (np.array(names) != "")
    overlap[asked_for] = 0
    apart = 1 - overlap.max(axis=1)
    lone = np.array([len(group) == 1 for group in groups]) & ~asked_for
    overlap[lone] = np.maximum(overlap[lone], LONE_OVERLAP)
    np.fill_diagonal(overlap, 1)
    return Groups(members, names, overlap, apart)


def _merge(akin: Floats, names: list[str], least: float) -> list[list[int]]:
    """Average linkage, in which a named group stays whole and never joins another named one."""
    links = akin.astype(np.float64)
    np.fill_diagonal(links, -np.inf)
    for name in sorted(set(names) - {""}):
        inside = np.array([given == name for given in names])
        outside = np.array([given not in ("", name) for given in names])
        links[np.ix_(inside, inside)] += 1e6
        links[np.ix_(inside, outside)] = -np.inf
    groups = {like: [like] for like in range(len(names))}
    while len(groups) > 1:
        kept, gone = divmod(int(links.argmax()), len(links))
        if links[kept, gone] < least:
            break
        share = len(groups[kept]) / (len(groups[kept]) + len(groups[gone]))
        links[kept] = links[:, kept] = share * links[kept] + (1 - share) * links[gone]
        links[gone] = links[:, gone] = -np.inf
        groups[kept] += groups.pop(gone)
    return list(groups.values())


def _typical_first(members: Integers, akin: Floats) -> Integers:
    if len(members) == 1:
        return members
    return members[np.argsort(-akin[members][:, members].sum(axis=1), kind="stable")]
