"""Commands on a store that is already filled, and on one ten times its size."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.search import TOPIC, growth
from benchmarks.speed.stores import Corpus, made_up, settings_in, store_papers, write_profile
from benchmarks.speed.timing import Figure, environment, in_turns, python, recommend, run, share
from recommender.workspace import Workspace

IMPORT = python("-c", "import sklearn.linear_model, sqlmodel")
LARGE = 300_000


def next_answer(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    variables = _filled(corpus, folder)
    commands = [(), ("--help",), ("like", corpus.papers[0].id), ("list", "liked")]
    baseline, ranking, help_, like, listing = in_turns(
        [(IMPORT, variables), *((recommend(*command), variables) for command in commands)], 5
    )
    yield share("Next answer", ranking, baseline, 0.65)
    yield share("`recommend --help`", help_, baseline, 0.3)
    yield share("`recommend like`", like, baseline, 0.7)
    yield share("`recommend list`", listing, baseline, 0.7)


def large_store(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    small = _filled(corpus, folder / "small")
    size = max(round(LARGE * corpus.scale), len(corpus.papers))

    def prepare(into: Path) -> None:
        shutil.copytree(folder / "small/data", into / "data")
        with Workspace(settings_in(into)) as workspace:
            for papers, vectors in made_up(corpus, size - len(corpus.papers)):
                store_papers(workspace, papers, vectors)

    corpus.copy_store(f"large{size}", folder / "large", prepare)
    large = environment(folder / "large") | {"RECOMMEND_PROFILE": small["RECOMMEND_PROFILE"]}
    first = run(recommend("search", TOPIC), large)
    ranking, ranking_large = in_turns([(recommend(), small), (recommend(), large)], 3)
    yield share("Ten times the store: next answer", ranking_large, ranking, 1.3)
    yield from growth(corpus, *(folder / part for part in ("small/me.yaml", "small", "large")))
    peak = max(one.megabytes for one in (first, ranking_large))
    yield Figure("Ten times the store: memory", f"{peak:.0f} MB", "", "", "under 1,500 MB")


def _filled(corpus: Corpus, folder: Path) -> dict[str, str]:
    corpus.fill(folder)
    profile = write_profile(folder / "me.yaml", corpus.likes(0))
    return environment(folder) | {"RECOMMEND_PROFILE": str(profile)}
