"""Sorts papers into a few groups by their similarities, starting from the groups of last time."""

from dataclasses import dataclass

import numpy as np

from recommender.ranking.arrays import Floats

MOST = 8
PIECES = 16
"""Papers without a group are first cut into this many, at most, which are then merged."""
SAME = 0.82
"""Two groups merge if their papers are this similar, relative to the papers within each."""
SAME_AFTER_ALL = 0.92
"""The same for two groups that the reader already knows by name."""
WITHIN_A_TOPIC = 0.55
"""The similarity that a group is taken to have within it until it has papers to show it."""
FEW, MANY = 5, 30
"""Among few likes, a single one is an interest. Among many, it takes three."""


@dataclass
class Group:
    rows: list[int]
    origin: int | None = None
    """Which of the groups that were given it continues."""
    fixed: bool = False
    """The reader wrote or steered it, so it stays whole, whatever its size."""
    closed: bool = False
    """It takes no strays."""


def cluster(similarity: Floats, given: list[Group]) -> list[Group]:
    """Every row ends in one group, with the most typical first."""
    groups = [g if g.fixed else _without_strays(similarity, g) for g in given if g.rows]
    placed = {row for group in groups for row in group.rows}
    groups += _pieces(similarity, [row for row in range(len(similarity)) if row not in placed])
    least = 1 if len(similarity) <= FEW else 2 if len(similarity) < MANY else 3
    while pair := _next_merge(similarity, groups, least):
        kept, gone = sorted(
            (groups[place] for place in pair),
            key=lambda g: (not g.fixed, g.origin is None, -len(g.rows)),
        )
        kept.rows += gone.rows
        groups.remove(gone)
    small = [g for g in groups if len(g.rows) < least and not g.fixed]
    if homes := [g for g in groups if g not in small and not g.closed]:
        groups = [group for group in groups if group not in small]
        loose = [row for group in homes + small for row in group.rows if row not in placed]
        _rehome(similarity, homes, {*loose, *(row for group in small for row in group.rows)}, least)
    for group in groups:
        typical = similarity[np.ix_(group.rows, group.rows)].sum(axis=1)
        group.rows = [group.rows[place] for place in np.argsort(-typical, kind="stable")]
    return groups


def _pieces(similarity: Floats, rows: list[int]) -> list[Group]:
    if len(rows) <= PIECES:
        return [Group([row]) for row in rows]
    from sklearn.cluster import AgglomerativeClustering

    # Ward's method cuts evenly, where average linkage gives one lump and many strays.
    values, axes = np.linalg.eigh(similarity[np.ix_(rows, rows)])
    labels = AgglomerativeClustering(PIECES).fit_predict(axes * np.sqrt(np.maximum(values, 0)))
    return [Group(np.array(rows)[labels == label].tolist()) for label in range(PIECES)]


def _closeness(similarity: Floats, groups: list[Group]) -> Floats:
    """The mean similarity between two groups, over that within them: about 1 on one topic."""
    members = _members(similarity, groups)
    sizes, sums = members.sum(axis=1), members @ similarity @ members.T
    pairs = sums.diagonal() - members @ similarity.diagonal()
    within = np.maximum((pairs + 2 * WITHIN_A_TOPIC) / (sizes * (sizes - 1) + 2), 0.01)
    closeness: Floats = sums / np.outer(sizes, sizes) / np.sqrt(np.outer(within, within))
    return closeness


def _next_merge(similarity: Floats, groups: list[Group], least: int) -> tuple[int, int] | None:
    closeness = _closeness(similarity, groups)
    fixed = np.array([group.fixed for group in groups])
    known = np.array([group.origin is not None for group in groups])
    closeness[np.outer(fixed, fixed) | np.eye(len(groups), dtype=bool)] = -np.inf
    margin = closeness - np.where(np.outer(known & ~fixed, known & ~fixed), SAME_AFTER_ALL, SAME)
    if margin.max() < 0:
        counted = fixed | np.array([len(group.rows) >= least for group in groups])
        if counted.sum() <= MOST or (counted & ~fixed).sum() < 2:
            return None
        margin[~np.outer(counted & ~fixed, counted & ~fixed)] = -np.inf
    one, other = divmod(int(margin.argmax()), len(groups))
    return one, other


def _without_strays(similarity: Floats, group: Group) -> Group:
    """A stray is placed anew each time, so that it can start an interest when more like it come."""
    if (size := len(group.rows)) > 2:
        inside = similarity[np.ix_(group.rows, group.rows)]
        fit = (inside.sum(axis=1) - inside.diagonal()) / (size - 1)
        group.rows = np.array(group.rows)[fit >= min(SAME * np.median(fit), fit.max())].tolist()
    return group


def _rehome(similarity: Floats, homes: list[Group], rows: set[int], least: int) -> None:
    """Each of these rows moves to the group of its nearest papers, if its own can spare it."""
    others = np.where(np.eye(len(similarity), dtype=bool), 0, similarity)
    nearest = np.array([np.sort(others[g.rows], axis=0)[-3:].mean(axis=0) for g in homes])
    home_of = {row: group for group in homes for row in group.rows}
    for row in sorted(rows):
        if home := home_of.get(row):
            if len(home.rows) <= max(least, 3):
                continue
            home.rows.remove(row)
        homes[int(nearest[:, row].argmax())].rows.append(row)


def _members(similarity: Floats, groups: list[Group]) -> Floats:
    members = np.zeros((len(groups), len(similarity)), np.float32)
    for row, group in zip(members, groups, strict=True):
        row[group.rows] = 1
    return members
