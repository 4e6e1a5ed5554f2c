"""Scores the product's ranking beside five peers' recipes and two baselines.

Only vectors are read from, and added to, the store in RECOMMEND_DATA_DIR.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from benchmarks.quality import season
from benchmarks.quality.measures import OURS, Rankings, table
from benchmarks.quality.peers import RECIPES, Corpus
from benchmarks.quality.product import product, small_background
from benchmarks.quality.tasks import Task, load_task
from recommender.errors import RecommenderError
from recommender.recommend.scoring import Depth
from recommender.settings import load_settings
from recommender.workspace import Workspace


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("tasks", nargs="+", type=Path, metavar="TASK", help="or season.jsonl")
    parser.add_argument("--rankings", type=Path, metavar="FILE", help="only write our rankings")
    parser.add_argument("--exhaustive", action="store_true", help="embed every candidate")
    parser.add_argument("--no-peers", action="store_true", help="score only the product")
    parser.add_argument("--peer", action="append", choices=RECIPES, help="score only this peer")
    parser.add_argument("--background", type=int, metavar="N", help="fit ours on only N papers")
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
        with Workspace(load_settings()) as home:
            peers = [] if options.no_peers or not home.model else options.peer or list(RECIPES)
            seasons = [path for path in options.tasks if path.stem == "season"]
            if seasons and options.rankings:
                parser.error("a season has no --rankings, since each week depends on the last")
            for file in seasons:
                print(season.report(home, file.with_suffix(".jsonl"), depth, peers))
            tasks = [load_task(folder) for folder in options.tasks if folder not in seasons]
            tasks = [task.sample(options.sample) for task in tasks] if options.sample else tasks
            tasks = [task.part(held_out=False) for task in tasks] if options.tuning else tasks
            ours = [our_rankings(home, task, depth, options.background) for task in tasks]
            if options.rankings:
                _write(options.rankings, ours[0])
            elif tasks:
                methods = {OURS: ours} | (_saved(options.saved, tasks) if options.saved else {})
                methods |= _peers(home, tasks, peers)
                print(f"{'Tuning' if options.tuning else 'All'} readers\n\n{table(tasks, methods)}")
                if not options.tuning:
                    held_out = [task.part(held_out=True) for task in tasks]
                    print(f"\nHeld-out readers\n\n{table(held_out, methods)}")
    except (RecommenderError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def our_rankings(home: Workspace, task: Task, depth: Depth, background: int | None) -> Rankings:
    print(f"{task.name}: {OURS}", file=sys.stderr)
    limit = small_background(task.papers.values(), background) if background else nullcontext()
    with limit, product(home, task.papers, depth) as ours:
        return {question.reader: ours.ranking(question) for question in task.questions}


def _write(file: Path, rankings: Rankings) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", encoding="utf-8") as output:
        for reader, ranking in rankings.items():
            print(json.dumps({"reader": reader, "ranking": ranking}), file=output)


def _saved(folder: Path, tasks: list[Task]) -> dict[str, list[Rankings]]:
    """Files that `--rankings` wrote, such as an earlier version's."""

    def read(file: Path) -> Rankings:
        lines = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        return {line["reader"]: line["ranking"] for line in lines}

    methods = sorted(folder.iterdir())
    return {path.name: [read(path / f"{task.name}.jsonl") for task in tasks] for path in methods}


def _peers(home: Workspace, tasks: list[Task], names: list[str]) -> dict[str, list[Rankings]]:
    methods: dict[str, list[Rankings]] = {name: [] for name in names}
    for task in tasks if names else ():
        corpus = Corpus(home, task)
        for name in names:
            print(f"{task.name}: {name}", file=sys.stderr)
            methods[name].append(
                {q.reader: corpus.ranking(RECIPES[name], q)[:100] for q in task.questions}
            )
    return methods


if __name__ == "__main__":
    sys.exit(main())
