"""Holding alerts to a budget, as adaptive conformal inference holds a rate of errors.

A paper is exceptional if it ranks among the best of the last four weeks. How many count as the
best is the level: it starts at the budget, rises while alerts fall short of that, and sinks when
they exceed it. So the long-run rate meets the budget however the scores drift.
"""

import math
from datetime import datetime, timedelta

from recommender.ranking.arrays import Floats, Mask, best_first
from recommender.store.progress import Budget

WEEK = timedelta(days=7)
MEMORY = 4 * WEEK
STEP = 1.0
"""How far one alert too few or too many moves the level; see `benchmarks.alerts`."""


def opened(now: datetime) -> Budget:
    """A first fetch brings the past week."""
    return Budget(at=now, since=now - WEEK)


def choose(
    budget: Budget, per_week: float, scores: Floats, urgent: Mask, now: datetime, step: float = STEP
) -> tuple[list[int], Budget]:
    """Which new papers are worth an alert, the best first. Those not `urgent` only calibrate."""
    budget = _observed(budget, per_week, scores, now)
    exceptional = urgent & (scores >= _threshold(budget, per_week + step * budget.credit))
    chosen = best_first(scores, exceptional)[: math.ceil(per_week / 2)].tolist()
    return chosen, budget.model_copy(update={"credit": budget.credit - len(chosen)})


def _observed(budget: Budget, per_week: float, scores: Floats, now: datetime) -> Budget:
    """With the credit that time has earned, and with these scores remembered."""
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
