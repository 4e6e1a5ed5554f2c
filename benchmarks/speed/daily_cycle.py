"""One day for an institute, beside arxiv-sanity-lite's recipe."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.speed.stores import Corpus, settings_in, store_papers, write_profile
from benchmarks.speed.timing import Figure, faster
from daemon.compose.outbox import compose
from daemon.cycle import Cycle
from daemon.profiles import ProfileSet
from daemon.runner import Runner
from recommender.clock import system_clock
from recommender.paper import Paper
from recommender.store import outbox
from recommender.workspace import Workspace

PROFILES = 1000
NEW_PAPERS = 1000
TIMED_PROFILES = 20
DAILY = {"digest": {"at": "00:00", "timezone": "UTC"}}


def daily_cycle(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    likes = [corpus.likes(number) for number in range(round(PROFILES * corpus.scale))]
    for number, liked in enumerate(likes):
        name = f"reader-{number}"
        write_profile(folder / f"profiles/{name}.yaml", liked, email=f"{name}@example.org", **DAILY)
    ours, digests = _our_day(corpus, folder)
    work = f"A day's cycle ({digests:,} digests written)"
    yield faster(work, ours, _their_day(corpus.papers, likes), "30 or more")


def _our_day(corpus: Corpus, folder: Path) -> tuple[float, int]:
    """Yesterday's cycle is run first, so the timed one also weighs the papers it passed over."""
    old, new = corpus.papers[:-NEW_PAPERS], corpus.papers[-NEW_PAPERS:]
    today = system_clock()
    now = today - timedelta(days=1)

    def prepare(folder: Path) -> None:
        gap = now.date() - (old[-1].date or now.date())
        moved = [replace(paper, date=paper.date and paper.date + gap) for paper in old]
        with Workspace(settings_in(folder), clock=lambda: now) as workspace:
            store_papers(workspace, moved, corpus.vectors[:-NEW_PAPERS])

    corpus.copy_store("yesterday", folder, prepare)
    with Workspace(settings_in(folder), clock=lambda: now) as workspace:
        runner = Runner(workspace, ProfileSet(folder / "profiles"))

        def fill_outbox() -> int:
            cycle = Cycle(workspace, lambda: None)
            compose(cycle, runner.gather(cycle))
            with workspace.store.read() as db:
                return sum(len(waiting["email"]) for waiting in outbox.waiting(db).values())

        before = fill_outbox()
        now = today
        new = [replace(paper, date=today.date()) for paper in new]
        store_papers(workspace, new, corpus.vectors[-NEW_PAPERS:])
        start = time.perf_counter()
        digests = fill_outbox() - before
        return time.perf_counter() - start, digests


def _their_day(papers: Sequence[Paper], likes: Sequence[Sequence[Paper]]) -> float:
    row_of = {paper.id: row for row, paper in enumerate(papers)}
    start = time.perf_counter()
    features = TfidfVectorizer(
        ngram_range=(1, 2),
        max_features=20_000,
        min_df=5,
        max_df=0.1,
        sublinear_tf=True,
        stop_words="english",
        strip_accents="unicode",
    ).fit_transform([paper.text for paper in papers])
    fitted = time.perf_counter()
    for liked in likes[:TIMED_PROFILES]:
        labels = np.isin(np.arange(len(papers)), [row_of[paper.id] for paper in liked])
        machine = LinearSVC(C=0.01, class_weight="balanced").fit(features, labels)
        np.argsort(machine.decision_function(features[-NEW_PAPERS:]))
    return fitted - start + (time.perf_counter() - fitted) * len(likes) / TIMED_PROFILES
