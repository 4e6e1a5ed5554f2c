"""nDCG@10, Coverage@15, and a table of them with bootstrap intervals."""

from collections.abc import Mapping, Sequence

import numpy as np

from benchmarks.quality.tasks import Answer, Id, Task

Rankings = Sequence[Sequence[Id]]
"""One for each of a task's readers."""
EVERYONE = slice(None)
EVERY_SECOND = slice(1, None, 2)
"""The readers that the wide parameter searches left out."""
RESAMPLES = 2000


def ndcg(ranking: Sequence[Id], gains: Mapping[Id, float], depth: int = 10) -> float:
    def discounted(values: Sequence[float]) -> float:
        return float(sum(v / np.log2(rank + 1) for rank, v in enumerate(values[:depth], 1)))

    ideal = discounted(sorted(gains.values(), reverse=True))
    return discounted([gains.get(paper, 0) for paper in ranking[:depth]]) / ideal if ideal else 0.0


def coverage(ranking: Sequence[Id], answer: Answer, depth: int = 15) -> float:
    """The share of a reader's interests that have a relevant paper near the top."""
    found = [not interest.isdisjoint(ranking[:depth]) for interest in answer.interests]
    return sum(found) / len(found)


def estimate(*samples: Sequence[float]) -> str:
    """The mean of the samples' means, and half the width of its 95% interval over readers."""
    if not samples or not all(map(len, samples)):
        return "-"
    random = np.random.default_rng(0)
    means = np.mean([random.choice(s, (RESAMPLES, len(s))).mean(axis=1) for s in samples], axis=0)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{np.mean([np.mean(sample) for sample in samples]):.3f} ±{(high - low) / 2:.3f}"


def table(tasks: Sequence[Task], methods: Mapping[str, Sequence[Rankings]], part: slice) -> str:
    """Markdown. Each method has its rankings task by task."""
    header = ["nDCG@10", *(task.name for task in tasks), "Mean", "Coverage@15"]
    rows = [header, ["---"] * len(header)]
    for method, by_task in methods.items():
        judged = [
            list(zip(rankings, task.answers, strict=True))[part]
            for task, rankings in zip(tasks, by_task, strict=True)
        ]
        scores = [[ndcg(r, answer.gains) for r, answer in task if answer.gains] for task in judged]
        covered = [coverage(r, answer) for task in judged for r, answer in task if answer.interests]
        rows.append([method, *map(estimate, scores), estimate(*scores), estimate(covered)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
