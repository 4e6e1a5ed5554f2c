"""Alerts: an exceptional match or a followed author goes out at once, within a budget.

A paper is exceptional if it ranks among the best of the last four weeks. How many count as the
best is the level: it starts at the budget, rises while alerts fall short of that, and sinks when
they exceed it. So the long-run rate meets the budget however the scores drift.
"""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from daemon import schedule
from daemon.compose import pools
from daemon.compose.builder import MessageBuilder, Outgoing
from recommender.ingest.sources import SourceState
from recommender.interest import OLD
from recommender.ranking.arrays import Floats, Mask, best_first
from recommender.recommend.pipeline import FOLLOWED_SECTION, Ranked
from recommender.store.outbox import Pick
from recommender.store.progress import Budget

STALE = timedelta(days=3)
"""A paper that was listed longer ago is part of a catch-up, and waits for the digest."""


def write(builder: MessageBuilder, sources: Sequence[SourceState]) -> None:
    member, state = builder.member, builder.member.progress
    # A source's first import is over only when it has been read to the end.
    sources = [source for source in sources if source.row.succeeded_at]
    marks = pools.caught_up(sources, state.alert_marks)
    if marks == state.alert_marks or schedule.is_quiet(member.profile, builder.now):
        return
    picks: list[Pick] = []
    account = state.budget or new_budget(builder.now)
    if new := pools.new_since(sources, state.alert_marks, state, builder.now):
        # The digest's pool, which readers share, and in which scores mean the same.
        whole = pools.with_passed_over(sources, marks, state, builder.now)
        pool, is_new = builder.pools.for_digest(member.reader.id, whole, new)
        including = () if pool.embedded() else np.flatnonzero(is_new).tolist()
        if isinstance(ranked := builder.rank(pool, including=including), Ranked):
            urgent, rows = pool.mask_of_works(_urgent_works(builder, sources)), ranked.rows
            picks, account = _choose(builder, ranked, account, is_new[rows], urgent[rows])
    outgoing = Outgoing("alert", f"alert {builder.now.isoformat()}", picks, []) if picks else None
    builder.record(member.progress.but(alert_marks=marks, budget=account), outgoing)


def _urgent_works(builder: MessageBuilder, sources: Sequence[SourceState]) -> set[int]:
    """The new works that may cause an alert: not a source's first import, nor late old ones."""
    state, oldest = builder.member.progress, (builder.now - STALE).date()
    known = [source for source in sources if source.row.key in state.alert_marks]
    new = pools.new_since(known, state.alert_marks, state, builder.now)
    return {f.work for f in builder.pools.listed(new) if not f.paper.date or f.paper.date >= oldest}


def _choose(
    builder: MessageBuilder, ranked: Ranked, account: Budget, new: Mask, urgent: Mask
) -> tuple[list[Pick], Budget]:
    """The alert's papers and the budget after it. Followed authors are free. Masks are by place."""
    per_week, scores = builder.member.profile.alerts.per_week, ranked.scored.scores
    authors = [row for row, rule in ranked.followed.items() if rule.kind == "author"]
    by_author = np.isin(ranked.scored.rows, authors)
    good = np.flatnonzero(
        ranked.eligible & new & ~scores.weak & ~by_author & (scores.weights > OLD)
    )
    chosen, account = within_budget(
        account, per_week, scores.strength[good], urgent[good], builder.now
    )
    followed = best_first(scores.strength, ranked.eligible & urgent & by_author)[:FOLLOWED_SECTION]
    picks = [ranked.pick(place) for place in good[chosen].tolist()]
    return picks + [ranked.pick(place, extra=True) for place in followed.tolist()], account


WEEK = timedelta(days=7)
MEMORY = 4 * WEEK
STEP = 1.0
"""How far one alert too few or too many moves the level; see `benchmarks.alerts`."""


def new_budget(now: datetime) -> Budget:
    """A first budget. It counts a week as watched, since a first fetch brings the past week."""
    return Budget(at=now, since=now - WEEK)


def within_budget(
    budget: Budget, per_week: float, scores: Floats, urgent: Mask, now: datetime, step: float = STEP
) -> tuple[list[int], Budget]:
    """Which new papers are worth an alert, the best first. Those not `urgent` only calibrate."""
    budget = _observed(budget, per_week, scores, now)
    exceptional = urgent & (scores >= _threshold(budget, per_week + step * budget.credit))
    chosen = best_first(scores, exceptional)[: math.ceil(per_week / 2)].tolist()
    return chosen, budget.model_copy(update={"credit": budget.credit - len(chosen)})


def _observed(budget: Budget, per_week: float, scores: Floats, now: datetime) -> Budget:
    """The budget with the credit that time has earned, and with these scores remembered."""
    # Bounded, so that neither a drought nor downtime is made up for by a storm.
    most = 2 * per_week + 1
    credit = budget.credit + per_week * max((now - budget.at) / WEEK, 0)
    since = min(max(budget.since, now - MEMORY), now - WEEK)
    best = [(day, score) for day, score in budget.best if day >= since.date()]
    best += [(now.date(), score) for score in scores.tolist()]
    best.sort(key=lambda entry: -entry[1])
    room = math.ceil((per_week + most) * (MEMORY / WEEK))
    return Budget(at=now, since=since, credit=min(credit, most), best=best[:room])


def _threshold(budget: Budget, level: float) -> float:
    """The score that `level` papers a week have reached lately."""
    rank = round(level * ((budget.at - budget.since) / WEEK))
    if rank < 1 or not budget.best:
        return math.inf
    return budget.best[min(rank, len(budget.best)) - 1][1]
