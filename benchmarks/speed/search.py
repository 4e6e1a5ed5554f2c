"""What search finds among real papers, and how its cost grows with the store."""

import random
import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from string import ascii_lowercase

from benchmarks.speed.stores import Corpus, settings_in, store_papers, write_profile
from benchmarks.speed.timing import Figure, environment, recommend
from recommender.paper import Paper
from recommender.profile import load_profile
from recommender.reader.readers import open_reader
from recommender.recommend import features
from recommender.search.search import search
from recommender.text import fold
from recommender.workspace import Workspace

TRIES = 100
TOPIC = "uncertainty estimates for medical image segmentation"


def searching(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    with Workspace(settings_in(folder)) as workspace:
        store_papers(workspace, corpus.papers, None)
        features.vectors(workspace, corpus.papers)  # nonsense must meet the real model's vectors
        yield from finding(workspace, write_profile(folder / "me.yaml", []), corpus.papers)


def finding(workspace: Workspace, profile: Path, papers: Sequence[Paper]) -> Iterator[Figure]:
    reader, chance = open_reader(workspace, load_profile(profile)), random.Random(1)

    def ids(query: str, top: int) -> list[str]:
        return [pick.paper.id for _, pick in search(workspace, reader, query, top).picks]

    bylines = [(name, paper) for paper in papers for name in paper.authors]
    accented = [(name, paper) for name, paper in bylines if not name.isascii()]
    cases = {
        "an author's name": (bylines, 20),
        "a name less its accents": ([(fold(name), paper) for name, paper in accented], 20),
        "a title": ([(paper.title, paper) for paper in papers], 1),
        "a link": ([(f"https://arxiv.org/abs/{paper.id[6:]}", paper) for paper in papers], 1),
    }
    for what, (pairs, top) in cases.items():
        found = sum(paper.id in ids(query, top) for query, paper in chance.sample(pairs, TRIES))
        yield Figure(f"Search by {what}: in the first {top}", f"{found} of {TRIES}", "", "", "")
    nonsense = (
        " ".join("".join(chance.choices(ascii_lowercase, k=7)) for _ in range(1 + number % 3))
        for number in range(TRIES)
    )
    empty = sum(not ids(query, 20) for query in nonsense)
    yield Figure("Search for random letters: no match", f"{empty} of {TRIES}", "", "", "")


def growth(corpus: Corpus, profile: Path, small: Path, large: Path) -> Iterator[Figure]:
    author = corpus.papers[0].authors[0]
    quietly = partial(subprocess.run, check=True, capture_output=True)
    for what, query in {"a topic": TOPIC, "an author": author}.items():
        command = recommend("search", query, "--profile", profile)
        times = [
            _cpu(partial(quietly, command, env=environment(store))) for store in (large, small)
        ]
        yield _figure(f"`recommend search` for {what}", times, "at most 2")
    times = []
    for store in (large, small):
        with Workspace(settings_in(store)) as workspace:
            reader = open_reader(workspace, load_profile(profile))
            times.append(_cpu(partial(search, workspace, reader, TOPIC)))
    yield _figure("a topic, in a running process", times, "at most 3")


def _cpu(work: Callable[[], object]) -> float:
    """The median of five runs. One before them embeds the query, and is not counted."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    times = []
    for _ in range(6):
        start = used()
        work()
        times.append(used() - start)
    return statistics.median(times[1:])


def _figure(work: str, times: Sequence[float], target: str) -> Figure:
    large, small = times
    ratio = f"{large / small:.2f} times as long"
    return Figure(f"Ten times the store: {work}", f"{large:.3g} s", f"{small:.3g} s", ratio, target)
