"""Does an old library rank better when the background holds papers of its own years?

Each reader keeps only the likes up to 2021. The store holds the pool, and then also the other
readers' papers of those years, in place of the samples that the product fetches.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarks.quality import direct
from benchmarks.quality.measures import table
from benchmarks.quality.tasks import Task, load_task
from recommender.ranking.documents import Background
from recommender.recommend import features
from recommender.settings import load_settings
from recommender.store.papers import text_hash
from recommender.workspace import Workspace

LAST_YEAR = 2021


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality.periods", description=__doc__)
    parser.add_argument("task", type=Path, metavar="TASK_DIR")
    whole = load_task(parser.parse_args().task)
    old = {name for name, paper in whole.papers.items() if 0 < (paper.year or 0) <= LAST_YEAR}
    task = Task(whole.name, whole.papers, [], [])
    for question, answer in zip(whole.questions, whole.answers, strict=True):
        if len(liked := [name for name in question.liked if name in old]) >= 10:
            task.questions.append(replace(question, liked=liked))
            task.answers.append(answer)
    new, past = (
        [direct.counts_of(p) for p in sorted(map(task.papers.__getitem__, names), key=text_hash)]
        for names in (task.questions[0].pool, old)
    )
    with Workspace(load_settings()) as home:
        vectors = features.vectors(home, list(task.papers.values()))
    methods = {}
    for name, more in (("Today's papers", 0), ("With the library's years", Background.MOST // 2)):
        papers = direct.documents_of(task, Background.fit(new[: Background.MOST], past[:more]))
        methods[name] = [direct.rankings(task, papers.with_vectors(vectors, ""))]
    print(f"{len(task.questions)} readers\n\n{table([task], methods)}")


if __name__ == "__main__":
    main()
