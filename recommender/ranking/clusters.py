"""Sorts papers into a few groups by their similarities, starting from the groups of last time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommender.ranking import offload
from recommender.ranking.arrays import Floats, Integers, best_first

MOST = 8
PIECES = 16
"""Papers without a group are first cut into this many, at most, which are then merged."""
SAME = 0.82
"""Two groups merge if their papers are this similar, relative to the papers within each."""
SAME_AFTER_ALL = 0.95
"""The same for two groups that the reader already knows by name."""
WITHIN_A_TOPIC = 0.55
"""The similarity that a group is taken to have within it until it has papers to show it."""
MANY = 30
"""Among this many papers a group needs three, and among fewer two."""
MOST_STRAYS = 1 / 3
"""If more of the papers than this would be left without a group, smaller groups are allowed."""


@dataclass(eq=False)
class Group:
    rows: list[int]
    origin: int | None = None
    """Which of last time's groups it continues."""
    fixed: bool = False
    """The reader wrote or steered it, so it stays whole, whatever its size."""
    closed: bool = False
    """It takes no strays."""


def cluster(
    similarity: Floats, given: list[Group], has_subject: Callable[[list[int]], bool]
) -> list[Group]:
    """Every row ends in one group, with the most typical first."""
    groups = [g if g.fixed else _without_strays(similarity, g) for g in given if g.rows]
    settled = {row for group in groups for row in group.rows}
    groups += _pieces(similarity, [row for row in range(len(similarity)) if row not in settled])
    while len(groups) > 1 and _merge_closest(similarity, groups, only_if_same=True):
        pass
    small = _too_small(groups, len(similarity), has_subject)
    groups = [group for group in groups if group not in small]
    while len(groups) > MOST and sum(not group.fixed for group in groups) > 3:
        _merge_closest(similarity, groups, only_if_same=False)
    if homes := [group for group in groups if not group.closed]:
        _rehome(similarity, homes, [row for group in small for row in group.rows], settled)
    else:
        groups += [Group([row for group in small for row in group.rows])] if small else []
    for group in groups:
        typical = similarity[np.ix_(group.rows, group.rows)].sum(axis=1)
        group.rows = [group.rows[place] for place in best_first(typical)]
    return groups


def _without_strays(similarity: Floats, group: Group) -> Group:
    """A stray is placed anew each time, so that it can start a group when more like it come."""
    if (size := len(group.rows)) > 3:
        inside = similarity[np.ix_(group.rows, group.rows)]
        fit = (inside.sum(axis=1) - inside.diagonal()) / (size - 1)
        least = min(SAME * np.median(fit), np.sort(fit)[-3])
        group.rows = np.array(group.rows)[fit >= least].tolist()
    return group


def _pieces(similarity: Floats, rows: list[int]) -> list[Group]:
    if len(rows) <= PIECES:
        return [Group([row]) for row in rows]
    # Ward's method cuts evenly, where average linkage gives one lump and many strays.
    values, axes = np.linalg.eigh(similarity[np.ix_(rows, rows)])
    labels = offload.call(_ward, axes * np.sqrt(np.maximum(values, 0)))
    return [Group(np.array(rows)[labels == label].tolist()) for label in range(PIECES)]


def _ward(points: Floats) -> Integers:
    from sklearn.cluster import AgglomerativeClustering

    return np.asarray(AgglomerativeClustering(PIECES).fit_predict(points))


def _merge_closest(similarity: Floats, groups: list[Group], *, only_if_same: bool) -> bool:
    fixed = np.array([group.fixed for group in groups])
    known = np.array([group.origin is not None for group in groups])
    margin = _closeness(similarity, groups) - np.where(np.outer(known, known), SAME_AFTER_ALL, SAME)
    margin[np.outer(fixed, fixed) if only_if_same else fixed[:, None] | fixed] = -np.inf
    np.fill_diagonal(margin, -np.inf)
    if only_if_same and margin.max() < 0:
        return False
    kept, gone = sorted(
        (groups[place] for place in divmod(int(margin.argmax()), len(groups))),
        key=lambda group: (not group.fixed, group.origin is None, -len(group.rows)),
    )
    kept.rows += gone.rows
    kept.origin = gone.origin if kept.origin is None else kept.origin
    groups.remove(gone)
    return True


def _closeness(similarity: Floats, groups: list[Group]) -> Floats:
    """The mean similarity between two groups, over that within them: about 1 on one topic."""
    members = np.zeros((len(groups), len(similarity)), np.float32)
    for row, group in zip(members, groups, strict=True):
        row[group.rows] = 1
    sizes, sums = members.sum(axis=1), members @ similarity @ members.T
    pairs = sums.diagonal() - members @ similarity.diagonal()
    within = np.maximum((pairs + 2 * WITHIN_A_TOPIC) / (sizes * (sizes - 1) + 2), 0.01)
    closeness: Floats = sums / np.outer(sizes, sizes) / np.sqrt(np.outer(within, within))
    return closeness


def _too_small(
    groups: list[Group], papers: int, has_subject: Callable[[list[int]], bool]
) -> list[Group]:
    free = [group for group in groups if not group.fixed]
    least = 3 if papers >= MANY else 2
    few = [g for g in free if len(g.rows) < least]
    vague = [g for g in free if least <= len(g.rows) < 2 * least and g.origin is None]
    vague = [group for group in vague if not has_subject(group.rows)]
    for small in (few + vague, few, [group for group in few if len(group.rows) == 1]):
        if sum(len(group.rows) for group in small) <= MOST_STRAYS * papers:
            return small
    return []


def _rehome(similarity: Floats, homes: list[Group], strays: list[int], settled: set[int]) -> None:
    """Strays join the group of their nearest papers, as do new ones that were misplaced."""
    others = np.where(np.eye(len(similarity), dtype=bool), 0, similarity)
    nearest = np.array([np.sort(others[g.rows], axis=0)[-3:].mean(axis=0) for g in homes])
    for home in homes:
        loose = [row for row in home.rows if row not in settled][: max(len(home.rows) - 3, 0)]
        home.rows = [row for row in home.rows if row not in loose]
        strays += loose
    for row in strays:
        homes[int(nearest[:, row].argmax())].rows.append(row)
