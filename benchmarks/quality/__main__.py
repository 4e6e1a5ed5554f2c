"""Scores the product's ranking beside five peers' recipes and two baselines.

Only vectors are read from, and added to, the store in RECOMMEND_DATA_DIR.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.quality.measures import EVERY_SECOND, EVERYONE, Rankings, table
from benchmarks.quality.product import product
from benchmarks.quality.tasks import Task, load_task
from recommender.errors import RecommenderError
from recommender.settings import load_settings
from recommender.usecases import features
from recommender.usecases.scoring import Depth
from recommender.usecases.workspace import Workspace

OURS = "paper-recommender"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("tasks", nargs="+", type=Path, metavar="TASK_DIR")
    parser.add_argument("--rankings", type=Path, metavar="FILE", help="only write our rankings")
    parser.add_argument("--exhaustive", action="store_true", help="embed every candidate")
    parser.add_argument("--no-peers", action="store_true", help="score only the product")
    parser.add_argument("--sample", type=int, metavar="N", help="use N papers of each task")
    options = parser.parse_args(arguments)
    if options.rankings and len(options.tasks) > 1:
        parser.error("--rankings takes one task")
    depth = Depth.EXHAUSTIVE if options.exhaustive else Depth.SHORTLIST
    try:
        tasks = [load_task(folder) for folder in options.tasks]
        tasks = [task.sample(options.sample) for task in tasks] if options.sample else tasks
        with Workspace(load_settings()) as home:
            if options.rankings:
                _write(options.rankings, home, tasks[0], depth)
            else:
                _compare(home, tasks, depth, peers=bool(home.model) and not options.no_peers)
    except (RecommenderError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def our_rankings(home: Workspace, task: Task, depth: Depth) -> Rankings:
    print(f"{task.name}: {OURS}", file=sys.stderr)
    with product(home, task.papers, depth) as ours:
        return [ours.ranking(question) for question in task.questions]


def _write(file: Path, home: Workspace, task: Task, depth: Depth) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", encoding="utf-8") as output:
        for question, ranking in zip(task.questions, our_rankings(home, task, depth), strict=True):
            print(json.dumps({"reader": question.reader, "ranking": ranking}), file=output)


def _compare(home: Workspace, tasks: list[Task], depth: Depth, peers: bool) -> None:
    from benchmarks.quality.peers import RECIPES, Corpus

    methods = {OURS: [our_rankings(home, task, depth) for task in tasks]}
    for task in tasks if peers else []:
        corpus = Corpus(task, features.vectors(home, list(task.papers.values())))
        for name, recipe in RECIPES.items():
            print(f"{task.name}: {name}", file=sys.stderr)
            rankings = [corpus.ranking(recipe, question)[:100] for question in task.questions]
            methods.setdefault(name, []).append(rankings)
    print(f"All readers\n\n{table(tasks, methods, EVERYONE)}\n")
    print(f"Every second reader\n\n{table(tasks, methods, EVERY_SECOND)}")


if __name__ == "__main__":
    sys.exit(main())
