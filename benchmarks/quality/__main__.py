"""Scores the product's ranking beside five peers' recipes and two baselines.

Only vectors are read from, and added to, the store in RECOMMEND_DATA_DIR.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.quality.measures import Rankings, table
from benchmarks.quality.product import product
from benchmarks.quality.tasks import Task, load_task
from recommender.errors import RecommenderError
from recommender.recommend import features
from recommender.recommend.scoring import Depth
from recommender.settings import load_settings
from recommender.workspace import Workspace

OURS = "paper-recommender"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("tasks", nargs="+", type=Path, metavar="TASK_DIR")
    parser.add_argument("--rankings", type=Path, metavar="FILE", help="only write our rankings")
    parser.add_argument("--exhaustive", action="store_true", help="embed every candidate")
    parser.add_argument("--no-peers", action="store_true", help="score only the product")
    parser.add_argument("--sample", type=int, metavar="N", help="use N papers of each task")
    parser.add_argument("--tuning", action="store_true", help="leave the held-out readers out")
    parser.add_argument(
        "--saved", type=Path, metavar="DIR", help="also score the rankings in DIR/METHOD/TASK.jsonl"
    )
    options = parser.parse_args(arguments)
    if options.rankings and len(options.tasks) > 1:
        parser.error("--rankings takes one task")
    depth = Depth.EXHAUSTIVE if options.exhaustive else Depth.SHORTLIST
    try:
        tasks = [load_task(folder) for folder in options.tasks]
        tasks = [task.sample(options.sample) for task in tasks] if options.sample else tasks
        tasks = [task.part(held_out=False) for task in tasks] if options.tuning else tasks
        with Workspace(load_settings()) as home:
            if options.rankings:
                _write(options.rankings, home, tasks[0], depth)
            else:
                methods = {OURS: [our_rankings(home, task, depth) for task in tasks]}
                methods |= _saved(options.saved, tasks) if options.saved else {}
                methods |= _peers(home, tasks) if home.model and not options.no_peers else {}
                print(f"{'Tuning' if options.tuning else 'All'} readers\n\n{table(tasks, methods)}")
                if not options.tuning:
                    held_out = [task.part(held_out=True) for task in tasks]
                    print(f"\nHeld-out readers\n\n{table(held_out, methods)}")
    except (RecommenderError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def our_rankings(home: Workspace, task: Task, depth: Depth) -> Rankings:
    print(f"{task.name}: {OURS}", file=sys.stderr)
    with product(home, task.papers, depth) as ours:
        return {question.reader: ours.ranking(question) for question in task.questions}


def _write(file: Path, home: Workspace, task: Task, depth: Depth) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", encoding="utf-8") as output:
        for reader, ranking in our_rankings(home, task, depth).items():
            print(json.dumps({"reader": reader, "ranking": ranking}), file=output)


def _saved(folder: Path, tasks: list[Task]) -> dict[str, list[Rankings]]:
    """Files that `--rankings` wrote, such as an earlier version's."""

    def read(file: Path) -> Rankings:
        lines = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        return {line["reader"]: line["ranking"] for line in lines}

    methods = sorted(folder.iterdir())
    return {path.name: [read(path / f"{task.name}.jsonl") for task in tasks] for path in methods}


def _peers(home: Workspace, tasks: list[Task]) -> dict[str, list[Rankings]]:
    from benchmarks.quality.peers import RECIPES, Corpus

    methods: dict[str, list[Rankings]] = {name: [] for name in RECIPES}
    for task in tasks:
        corpus = Corpus(task, features.vectors(home, list(task.papers.values())))
        for name, recipe in RECIPES.items():
            print(f"{task.name}: {name}", file=sys.stderr)
            methods[name].append(
                {q.reader: corpus.ranking(recipe, q)[:100] for q in task.questions}
            )
    return methods


if __name__ == "__main__":
    sys.exit(main())
