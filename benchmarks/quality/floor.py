"""Does the floor keep another field out, and let a reader's own field in?

The readers of one task get a digest from their own papers, and from those of another task.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarks.quality.product import product
from benchmarks.quality.tasks import Task, load_task
from recommender.recommend.scoring import Depth
from recommender.settings import load_settings
from recommender.workspace import Workspace

DIGEST = 10


def digest_sizes(home: Workspace, readers: Task, stored: Task) -> list[int]:
    """Only the papers that are in some pool of `stored` are in the store."""
    pool = list(dict.fromkeys(paper for question in stored.questions for paper in question.pool))
    papers = {paper: stored.papers[paper] for paper in pool}
    with product(home, papers, Depth.EXHAUSTIVE, readers.papers.values()) as ours:
        ranked = (
            ours.rank(replace(q, pool=pool), readers.papers, DIGEST) for q in readers.questions
        )
        return [len(one.best(DIGEST, floor=True)) if one else 0 for one in ranked]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality.floor", description=__doc__)
    parser.add_argument("own", type=Path, metavar="TASK_DIR")
    parser.add_argument("other", type=Path, metavar="OTHER_FIELD_DIR")
    options = parser.parse_args()
    own, other = load_task(options.own), load_task(options.other)
    with Workspace(load_settings()) as home:
        for stored in (own, other):
            sizes = digest_sizes(home, own, stored)
            print(
                f"From {stored.name}: of {len(sizes)} readers, {sizes.count(DIGEST)} get a full "
                f"digest and {sizes.count(0)} an empty one."
            )


if __name__ == "__main__":
    main()
