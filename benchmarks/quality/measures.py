"""nDCG@10, Coverage@15, and a table of them with paired bootstrap intervals."""

from collections.abc import Mapping, Sequence

import numpy as np

from benchmarks.quality.tasks import Answer, Id, Task

Rankings = Mapping[Id, Sequence[Id]]
"""By reader."""
RESAMPLES = 2000
OURS = "paper-recommender"


def ndcg(ranking: Sequence[Id], gains: Mapping[Id, float], depth: int = 10) -> float:
    def discounted(values: Sequence[float]) -> float:
        return float(sum(v / np.log2(rank + 1) for rank, v in enumerate(values[:depth], 1)))

    ideal = discounted(sorted(gains.values(), reverse=True))
    return discounted([gains.get(paper, 0) for paper in ranking[:depth]]) / ideal if ideal else 0.0


def coverage(ranking: Sequence[Id], answer: Answer, depth: int = 15) -> float:
    """The share of a reader's interests that have a relevant paper near the top."""
    found = [not interest.isdisjoint(ranking[:depth]) for interest in answer.interests]
    return sum(found) / len(found)


def estimate(values: Sequence[float], people: Sequence[int] | None = None, sign: str = "") -> str:
    """The mean, and half the width of its 95% interval when people are drawn anew."""
    if not len(values):
        return "-"
    person = np.unique(people or range(len(values)), return_inverse=True)[1]
    totals, counts = np.bincount(person, values), np.bincount(person)
    drawn = np.random.default_rng(0).integers(len(totals), size=(RESAMPLES, len(totals)))
    low, high = np.percentile(totals[drawn].sum(axis=1) / counts[drawn].sum(axis=1), [2.5, 97.5])
    return f"{np.mean(values):{sign}.3f} ±{(high - low) / 2:.3f}"


def measured(task: Task, rankings: Rankings) -> dict[str, list[float]]:
    """Each measure that suits the task, reader by reader."""
    judged = [(rankings[q.reader], a) for q, a in zip(task.questions, task.answers, strict=True)]
    measures = {task.name: [ndcg(ranking, answer.gains) for ranking, answer in judged]}
    if judged and all(answer.interests for answer in task.answers):
        measures[f"{task.name} coverage"] = [coverage(*pair) for pair in judged]
    return measures


def table(tasks: Sequence[Task], methods: Mapping[str, Sequence[Rankings]]) -> str:
    """Markdown. Each method after the first also has its difference from it, reader by reader."""
    columns: dict[str, list[str]] = {"nDCG@10": list(methods)}
    for number, task in enumerate(tasks):
        ours, *others = (measured(task, by_task[number]) for by_task in methods.values())
        for name, values in ours.items():
            columns[name] = [estimate(values, task.people)]
            for other in others:
                gap = estimate(np.subtract(other[name], values).tolist(), task.people, "+")
                columns[name].append(f"{np.mean(other[name]):.3f} ({gap})" if values else "-")
    return markdown([list(columns), *map(list, zip(*columns.values(), strict=True))])


def markdown(rows: Sequence[Sequence[str]]) -> str:
    lined = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in lined)
