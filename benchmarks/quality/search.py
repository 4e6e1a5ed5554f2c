"""Chooses the model's constants on the tuning readers, or shows what each of its parts adds.

The search starts from the constants in the source and tries each one's other values in turn. It
keeps a value only if that gains more than `WORTH`, and never sees a held-out reader.
"""

import argparse
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import numpy as np

from benchmarks.quality import direct
from benchmarks.quality.measures import Rankings, measured, table
from benchmarks.quality.tasks import Id, Task, load_task
from recommender.interest import NamedInterest
from recommender.ranking import documents, model, ordering, training
from recommender.ranking.documents import Background, Documents
from recommender.recommend import features
from recommender.settings import load_settings
from recommender.workspace import Workspace

Constants = Mapping[tuple[ModuleType, str], object]
VALUES: dict[tuple[ModuleType, str], Sequence[float]] = {
    (documents, "TITLE"): (0.08, 0.15, 0.25),
    (documents, "REPETITION"): (0.6, 0.8, 1),
    (documents, "UNSEEN"): (0.5, 0.75, 1),
    (documents, "MOST_COMPONENTS"): (25, 50, 100),
    (documents, "DISCOUNT"): (0.4, 0.55, 0.7),
    (model, "WORDS_ALONE"): (0.05, 0.2, 0.5),
    (model, "MEANING_ALONE"): (0.06, 0.12, 0.25),
    (model, "MEANING"): (10, 20, 30),
    (model, "MEANING_SHARED"): (3, 5, 8),
    (model, "SHARED_TERMS"): (0.25, 0.5, 1),
    (model, "RIDGE"): (0.2, 0.5, 1),
    (model, "CROWDING"): (0.6, 0.9),
    (model, "AUTHORS"): (0.02, 0.035, 0.06),
    (training, "HALF_LIFE"): (2, 3, 5),
    (training, "NEWER_LIKES"): (5, 10),
    (ordering, "ROOM"): (6, 7, 8),
    (ordering, "STEEPNESS"): (3, 5, 8),
}
WORTH = 0.002
DAILY = ("stream", "stream-mixed", "career")
"""The merit is the mean of these, the daily job, less each shortfall from `LEAST`."""
LEAST = {
    "citeulike": 0.21,
    "mixed": 0.3,
    "icml2025": 0.18,
    "screening": 0.64,
    "cited": 0.3,
    "mixed coverage": 0.53,
}
"""On the tuning readers: the best peer's figure less 0.005, and the first release's coverage."""
ABLATIONS: dict[str, Constants] = {
    "No titles": {(documents, "TITLE"): 1e-9},
    "Only the first LSA component": {(documents, "DISCOUNT"): 0},
    "No credit for meaning": {(model, "MEANING"): 0},
    "No themes in that credit": {(model, "MEANING"): 0.004, (model, "MEANING_ALONE"): 1e3},
    "A mean in place of the regression": {
        (model, "RIDGE"): 1e3,
        (model, "FLOOR"): 0,
        (model, "AUTHORS"): model.AUTHORS / 500,  # as the ridge shrinks the rest of a score
    },
    "No stress on shared terms": {(model, "SHARED_TERMS"): 0},
    "No authors": {(model, "AUTHORS"): 0},
    "No time": {(training, "HALF_LIFE"): 1e9},
    "No room shared by related interests": {(ordering, "RELATED"): (2, 3)},
    "No room for interests": {(ordering, "ROOM"): 1e9, (ordering, "KEPT_PLACES"): ()},
}


class Trials:
    def __init__(self, home: Workspace, tasks: list[Task]) -> None:
        self.tasks, self._kept = tasks, dict[object, list[Documents]]()
        self._grouped: list[dict[Id, list[NamedInterest]]] = []
        self._vectors = [features.vectors(home, list(task.papers.values())) for task in tasks]

    def rankings(
        self, constants: Constants, embed: bool = True, fit: bool = True
    ) -> list[Rankings]:
        with ExitStack() as stack:
            for (module, name), value in constants.items():
                stack.enter_context(patch.object(module, name, value))
            key = fit, *(getattr(module, name) for module, name in VALUES if module is documents)
            if key not in self._kept:
                background = None if fit else Background.built_in()
                self._kept = {key: [direct.documents_of(task, background) for task in self.tasks]}
                self._grouped = [{} for _ in self.tasks]
            return [
                direct.rankings(task, papers.with_vectors(vectors, ""), grouped)
                if embed
                else direct.rankings(task, papers, {})
                for task, papers, vectors, grouped in zip(
                    self.tasks, self._kept[key], self._vectors, self._grouped, strict=True
                )
            ]

    def merit(self, label: str, constants: Constants) -> float:
        means = {
            name: float(np.mean(values))
            for task, rankings in zip(self.tasks, self.rankings(constants), strict=True)
            for name, values in measured(task, rankings).items()
        }
        short = sum(max(least - means.get(name, 1), 0) for name, least in LEAST.items())
        merit = float(np.mean([means.get(name, 0) for name in DAILY]) - short)
        print(f"{label:28} {merit:.4f} ", *(f"{mean:.3f}" for mean in means.values()), flush=True)
        return merit


def search(trials: Trials) -> Constants:
    chosen = {constant: getattr(*constant) for constant in VALUES}
    best = trials.merit("As in the source", chosen)
    for constant, values in VALUES.items():
        for value in sorted(set(values) - {chosen[constant]}):
            tried = chosen | {constant: value}
            if (merit := trials.merit(f"{constant[1]} = {value}", tried)) > best + WORTH:
                best, chosen = merit, tried
    return chosen


def ablation(trials: Trials) -> str:
    methods = {
        "The whole model": trials.rankings({}),
        "No embeddings": trials.rankings({}, embed=False),
        **{name: trials.rankings(constants) for name, constants in ABLATIONS.items()},
        "The built-in background": trials.rankings({}, fit=False),
    }
    return table(trials.tasks, methods)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality.search", description=__doc__)
    parser.add_argument("tasks", nargs="+", type=Path, metavar="TASK_DIR")
    parser.add_argument("--ablation", action="store_true", help="on all readers")
    options = parser.parse_args()
    tasks = list(map(load_task, options.tasks))
    with Workspace(load_settings()) as home:
        if options.ablation:
            print(ablation(Trials(home, tasks)))
            return
        trials = Trials(home, [task.part(held_out=False) for task in tasks])
    for (module, name), value in search(trials).items():
        print(f"{module.__name__}.{name} = {value}")


if __name__ == "__main__":
    main()
