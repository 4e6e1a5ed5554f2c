"""Holding alerts to a budget, as adaptive conformal inference holds a rate of errors.

A paper is exceptional if it ranks among the best of the last four weeks. How many count as the
best is the level: it starts at the budget, rises while alerts fall short of that, and sinks when
they exceed it. So the long-run rate meets the budget however the scores drift.

Gibbs and Candès, "Adaptive conformal inference under distribution shift", 2021.
"""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from recommender.store.progress import Budget

WEEK = timedelta(days=7)
MEMORY = 4 * WEEK
STEP = 0.5
"""How far one alert too few or too many moves the level; see `benchmarks.replay --tune`."""


def opened(now: datetime) -> Budget:
    """A first fetch brings the past week."""
    return Budget(at=now, since=now - WEEK)


def observed(budget: Budget, per_week: float, scores: Sequence[float], now: datetime) -> Budget:
    """With the credit that time has earned, and with these scores remembered."""
    earned = per_week * min(max((now - budget.at) / WEEK, 0), 1)
    # Bounded, so that neither a drought nor downtime is made up for by a storm.
    most = 2 * per_week + 1
    since = min(max(budget.since, now - MEMORY), now - WEEK)
    best = [(day, score) for day, score in budget.best if day >= since.date()]
    best += [(now.date(), score) for score in scores]
    best.sort(key=lambda entry: -entry[1])
    room = math.ceil((per_week + STEP * most) * (MEMORY / WEEK) * 2)
    credit = min(max(budget.credit + earned, -most), most)
    return Budget(at=now, since=since, credit=credit, best=best[:room])


def threshold(budget: Budget, per_week: float) -> float:
    """The lowest score that is worth an alert just now."""
    level = per_week + STEP * budget.credit
    rank = round(level * ((budget.at - budget.since) / WEEK))
    if rank < 1 or not budget.best:
        return math.inf
    return budget.best[min(rank, len(budget.best)) - 1][1]


def most_at_once(per_week: float) -> int:
    return math.ceil(per_week / 2)


def spent(budget: Budget, alerts: int) -> Budget:
    return budget.model_copy(update={"credit": budget.credit - alerts})
