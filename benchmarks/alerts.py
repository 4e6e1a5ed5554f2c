"""Choosing the alert rule's step, on the first month of the replay's papers alone.

    python -m benchmarks.alerts [DATA]

A large step keeps the budget closely, and a small one picks better papers.
"""

import tempfile
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from statistics import mean

import numpy as np

from benchmarks import replay_data
from benchmarks.replay_data import FIRST_MONTH, KeptVectors, MadeReader
from daemon.compose import alerts
from recommender.paper import Paper, StoredPaper
from recommender.ranking.arrays import Floats, best_first
from recommender.recommend.pool import Pool
from recommender.recommend.scoring import Depth, like, score_pool
from recommender.settings import load_settings
from recommender.store.tables import PUBLIC
from recommender.workspace import Workspace

STEPS = (0, 0.125, 0.25, 0.5, 1, 2)
Stream = tuple[Floats, list[date]]
"""The scores of a reader's candidates, and their days."""


def main() -> None:
    everything = replay_data.read_papers(replay_data.parser(__doc__).parse_args().data)
    start = replay_data.days_of(everything)[0]
    month = [paper for paper in everything if paper.date and paper.date < start + FIRST_MONTH]
    lab = replay_data.readers_of(everything)
    with tempfile.TemporaryDirectory() as folder, Workspace(load_settings()) as keeper:
        settings = load_settings(data_dir=folder, database_url="")
        with Workspace(settings, encoder=KeptVectors(keeper, everything)) as workspace:
            streams = _streams(workspace, month, lab)
    print(f"{len(month)} papers, {len(lab)} profiles, {settings.model}")
    print("step  share of budget  a profile's mean miss  among the month's best")
    for step in STEPS:
        results = [_play(s, r.per_week, step) for s, r in zip(streams, lab, strict=True)]
        sent, allowed, best = map(sum, zip(*results, strict=True))
        miss = mean(abs(alerts / room - 1) for alerts, room, _ in results)
        print(f"{step:<5} {sent / allowed:>15.0%} {miss:>22.0%} {best / sent:>23.0%}")


def _streams(workspace: Workspace, month: list[Paper], lab: Sequence[MadeReader]) -> list[Stream]:
    pool = Pool(workspace, PUBLIC, (StoredPaper(key, key, p) for key, p in enumerate(month)))
    streams = []
    for reader in lab:
        likes = [like(StoredPaper(0, 0, paper)) for paper in reader.likes]
        allowed = np.array([reader.reads(paper) for paper in pool.papers])
        scored = score_pool(workspace, pool, likes, allowed, depth=Depth.EXHAUSTIVE)
        good = np.flatnonzero(allowed & ~scored.copies & ~scored.scores.weak)
        days = [pool.papers[row].date or date.min for row in good]
        streams.append((scored.scores.strength[good], days))
    return streams


def _play(stream: Stream, per_week: int, step: float) -> tuple[int, float, int]:
    """The alerts, the budget, and how many alerts hindsight would have chosen too."""
    scores, days = stream
    first, last = min(days), max(days)
    account = alerts.new_budget(datetime.combine(first, time(), UTC))
    sent: set[int] = set()
    for day in sorted(set(days)):
        rows = np.flatnonzero([listed == day for listed in days])
        urgent, now = np.full(len(rows), day > first), datetime.combine(day, time(), UTC)
        chosen, account = alerts.within_budget(account, per_week, scores[rows], urgent, now, step)
        sent.update(rows[chosen].tolist())
    allowed = per_week * (last - first).days / 7
    hindsight = best_first(scores, np.array([day > first for day in days]))[: round(allowed)]
    return len(sent), allowed, len(sent.intersection(hindsight.tolist()))


if __name__ == "__main__":
    main()
