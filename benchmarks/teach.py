"""Simulates Teach: a reader starts from one like and answers ten questions, one at a time.

The answer is yes for a paper in the reader's library and no for any other. A paper that was asked
about is never recommended again, which punishes good questions if both come from one pool. So the
fair figure asks about one half of the pool and ranks the other, as tomorrow's papers would be.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.quality.direct import documents_of, training_set
from benchmarks.quality.measures import estimate, ndcg
from benchmarks.quality.tasks import Task, load_task
from recommender.ranking.arrays import Mask
from recommender.ranking.documents import Documents
from recommender.ranking.model import score
from recommender.ranking.teach import questions
from recommender.ranking.training import TrainingSet
from recommender.recommend.scoring import embed
from recommender.settings import load_settings
from recommender.workspace import Workspace

ANSWERS = 10
Strategy = Callable[[TrainingSet, Documents, Mask], list[int]]
"""The next papers to ask about, among those allowed."""


def strategies() -> dict[str, Strategy | None]:
    random = np.random.default_rng(0)
    return {
        "No answers": None,
        "Random papers": lambda _, __, allowed: random.permutation(np.flatnonzero(allowed))[
            :ANSWERS
        ].tolist(),
        "The top ten": lambda training, papers, allowed: score(training, papers).order(
            ANSWERS, allowed
        ),
        "Teach": lambda training, papers, allowed: questions(training, papers, 1, allowed),
    }


def simulate(
    papers: Documents,
    first: int,
    library: Mask,
    strategy: Strategy | None,
    asking: Mask,
    ranking: Mask,
) -> float:
    """nDCG@10 among the papers of `ranking`, after questions about those of `asking`."""
    asked, open_ = [first], np.arange(len(papers)) != first

    def training() -> TrainingSet:
        liked = [row for row in asked if library[row]]
        return training_set(papers, liked, [row for row in asked if not library[row]])

    while (
        strategy
        and len(asked) <= ANSWERS
        and (more := strategy(training(), papers, asking & open_))
    ):
        asked += more
        open_[more] = False
    left = ranking & open_
    relevant = np.flatnonzero(library & left).tolist()
    return ndcg(score(training(), papers).order(10, left), dict.fromkeys(relevant, 1))


def compare(task: Task, papers: Documents) -> dict[str, tuple[list[float], list[float]]]:
    """Each strategy's results, reader by reader: on other papers, and on what is left."""
    rows = {name: row for row, name in enumerate(task.papers)}
    half = np.random.default_rng(0).random(len(rows)) < 0.5
    results: dict[str, tuple[list[float], list[float]]] = {}
    for name, strategy in strategies().items():
        apart, together = results[name] = [], []
        for question, answer in zip(task.questions, task.answers, strict=True):
            library, pool = np.zeros((2, len(rows)), bool)
            library[[rows[paper] for paper in (*question.liked, *answer.gains)]] = True
            pool[[rows[paper] for paper in question.pool]] = True
            first = rows[question.liked[0]]
            apart.append(simulate(papers, first, library, strategy, pool & half, pool & ~half))
            together.append(simulate(papers, first, library, strategy, pool, pool))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.teach", description=__doc__)
    parser.add_argument("task", type=Path, metavar="TASK_DIR")
    task = load_task(parser.parse_args().task)
    with Workspace(load_settings()) as home:
        papers = embed(home, documents_of(task)) if home.model else documents_of(task)
    print("| Asked about | nDCG@10 on other papers | On the rest of the same pool |\n|---|---|---|")
    for name, (apart, together) in compare(task, papers).items():
        print(f"| {name} | {estimate(apart)} | {estimate(together)} |")


if __name__ == "__main__":
    main()
