"""An exceptional match or a followed author goes out at once."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from daemon import due
from daemon.following import Followed
from daemon.jobs import budget, windows
from daemon.jobs.desk import Desk, Draft
from recommender.ranking.arrays import Mask, best_first
from recommender.store.messages import Pick
from recommender.store.progress import Budget
from recommender.usecases.recommending.ranked import FOLLOWED_SECTION, Ranked

STALE = timedelta(days=3)
"""A paper that was listed longer ago is part of a catch-up, and waits for the digest."""


def write(desk: Desk, sources: Sequence[Followed]) -> None:
    member, state = desk.member, desk.member.progress
    # A source's first import is over only when it has been read to the end.
    sources = [source for source in sources if source.state.succeeded_at]
    marks = windows.caught_up(sources, state.alert_marks)
    if marks == state.alert_marks or due.is_quiet(member.profile, desk.now):
        return
    picks: list[Pick] = []
    account = state.budget or budget.opened(desk.now)
    if new := windows.new_since(sources, state.alert_marks, state, desk.now):
        # The digest's pool, which readers share, and in which scores mean the same.
        whole = windows.with_passed_over(sources, marks, state, desk.now)
        offer = desk.pools.offer(member.reader.id, whole, new)
        if ranked := desk.rank(offer.pool, offer.new):
            urgent = offer.pool.mask_of_works(_urgent_works(desk, sources))
            rows = ranked.scored.rows
            picks, account = _choose(desk, ranked, account, offer.new[rows], urgent[rows])
    draft = Draft("alert", f"alert {desk.now.isoformat()}", picks, []) if picks else None
    desk.record(member.progress.but(alert_marks=marks, budget=account), draft)


def _urgent_works(desk: Desk, sources: Sequence[Followed]) -> set[int]:
    """Neither a source's first import nor old papers that come late."""
    state, oldest = desk.member.progress, (desk.now - STALE).date()
    known = [source for source in sources if source.state.key in state.alert_marks]
    new = windows.new_since(known, state.alert_marks, state, desk.now)
    return {f.work for f in desk.pools.listed(new) if not f.paper.date or f.paper.date >= oldest}


def _choose(
    desk: Desk, ranked: Ranked, account: Budget, new: Mask, urgent: Mask
) -> tuple[list[Pick], Budget]:
    """The masks are by place. Followed authors are not charged to the budget."""
    per_week, scores = desk.member.profile.alerts.per_week, ranked.scored.scores
    authors = [row for row, rule in ranked.followed.items() if rule.startswith("author")]
    by_author = np.isin(ranked.scored.rows, authors)
    good = np.flatnonzero(ranked.eligible & new & ~scores.weak & ~by_author)
    chosen, account = budget.choose(
        account, per_week, scores.strength[good], urgent[good], desk.now
    )
    followed = best_first(scores.strength, ranked.eligible & urgent & by_author)[:FOLLOWED_SECTION]
    picks = [ranked.pick(place) for place in good[chosen].tolist()]
    return picks + [ranked.pick(place, extra=True) for place in followed.tolist()], account
