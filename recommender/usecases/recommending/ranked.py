"""A pool as one reader sees it: without what they know or muted, with what they follow."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from recommender.paper import Paper
from recommender.ranking.arrays import Mask
from recommender.store.messages import Pick
from recommender.store.naming import word_count
from recommender.store.reading_list import Saved
from recommender.store.statements import Statement
from recommender.text import fold
from recommender.usecases.reader.opinions import Opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.recommending.lessons import lessons_of, require_a_like
from recommender.usecases.recommending.pool import Pool
from recommender.usecases.recommending.scoring import Depth, Scored, score_pool
from recommender.usecases.workspace import Workspace

FOLLOWED_SECTION = 5  # a common keyword matches dozens of papers a day


@dataclass(frozen=True)
class Ranked:
    scored: Scored
    opinions: Opinions
    eligible: Mask
    """By place in `scored`: those that may be shown."""
    followed: dict[int, str]
    """By row in the pool: the rule that matches."""
    considered: int

    def best(self, count: int, *, floor: bool = False) -> list[Pick]:
        """The first `count` papers, then the followed section. With a `floor`, none is weak."""
        scores, rows = self.scored.scores, self.scored.rows
        places = scores.order(count, self.eligible & ~scores.weak if floor else self.eligible)
        left = np.setdiff1d(
            np.flatnonzero(self.eligible & np.isin(rows, list(self.followed))), places
        )
        # An author's rare paper must not lose its place to the many that a keyword matches.
        wanted = sorted(
            map(int, left),
            key=lambda p: (
                not self.followed[int(rows[p])].startswith("author"),
                -scores.strength[p],
            ),
        )
        extra = sorted(wanted[:FOLLOWED_SECTION], key=lambda place: -scores.strength[place])
        return [*map(self.pick, places), *(self.pick(place, extra=True) for place in extra)]

    def pick(self, place: int, *, extra: bool = False) -> Pick:
        row = int(self.scored.rows[place])
        stored = self.scored.pool.stored[row]
        return stored.key, replace(
            self.scored.recommendation(place),
            sent=stored.work in self.opinions.sent,
            followed=self.followed.get(row, ""),
            extra=extra,
        )


def rank(
    workspace: Workspace,
    reader: Reader,
    opinions: Opinions,
    pool: Pool,
    *,
    count: int,
    depth: Depth = Depth.STORED,
    unsent: bool = False,
    including: Collection[int] = (),
) -> Ranked | None:
    """Score a pool for a reader; `None` if nothing in it could be shown to them.

    `count` is how many papers will be wanted, `unsent` leaves out those that were sent, and the
    rows of `including` are scored even if a shortlist would pass them over.
    """
    lessons = lessons_of(reader, opinions, workspace.clock().date())
    require_a_like(reader, opinions, lessons)
    allowed = ~(owned(pool, opinions) | pool.mask(pool.matcher.matches(reader.profile.mute)))
    if unsent:
        allowed &= ~pool.mask_of_works(opinions.sent)
    if not allowed.any():
        return None
    followed = pool.matcher.matches(reader.profile.follow)
    authors = pool.mask(row for row, rule in followed.items() if rule.startswith("author"))
    favoured = [allowed & authors, allowed & pool.mask(followed), pool.mask(including)]
    scored = score_pool(
        workspace, pool, lessons, allowed, depth=depth, count=count, favoured=favoured
    )
    eligible = allowed[scored.rows] & ~scored.copies
    return Ranked(scored, opinions, eligible, followed, int(allowed.sum()))


def owned(pool: Pool, opinions: Opinions) -> Mask:
    """Without authors on both sides nothing is merged, so a telling title stands in."""
    kept: list[Statement | Saved] = [*opinions.standing.values(), *opinions.saved.values()]
    titled = ((fold(entry.stored.paper.title), entry.stored.paper) for entry in kept)
    namesakes = (
        row
        for title, paper in titled
        for row in pool.rows_by_title.get(title, ())
        if _stands_in(title, paper, pool.papers[row])
    )
    return pool.mask_of_works(opinions.known) | pool.mask(namesakes)


def _stands_in(title: str, ours: Paper, theirs: Paper) -> bool:
    if ours.authors and theirs.authors:
        return False
    is_all_we_have = not (ours.abstract or ours.authors or ours.identifiers)
    return word_count(title) > (1 if is_all_we_have else 2)
