"""Kills the daemon with SIGKILL at random moments, and accounts for every paper afterwards.

Each episode starts from a store in which six digests are due. `recommend-daemon once` is killed
up to four times, and then left to finish. A kill comes a random instant after a random step (a
request to arXiv, a digest written, a message received), and counts only if work was left.
"""

import json
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Self

from sqlmodel import func, select

from daemon.profiles import ProfileSet
from daemon.runner import Runner
from recommender import sample
from recommender.clock import system_clock
from recommender.paper import Paper
from recommender.settings import Settings, load_settings
from recommender.store.database import Store
from recommender.store.tables import DeliveryRow, MessageRow, PaperRow, ReaderRow, SentRow
from recommender.workspace import Workspace
from tests.stand_ins.arxiv import ArxivStandIn
from tests.stand_ins.mailbox import Copy, Mailbox

TOPICS = (
    *("conformal prediction", "diffusion models for images", "language models"),
    *("reinforcement learning", "graph neural networks", "predictive uncertainty"),
)
KILLS_PER_EPISODE = 4
SETTLE = 0.15  # seconds for the servers to read what a killed process had already written
PATIENCE = 300

# Each process is forked with these loaded, so that kills fall into work and not into imports.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    ["apprise", "daemon.cli", "daemon.process.service", "sklearn.feature_extraction.text"]
)


def sample_papers() -> list[Paper]:
    """The sample, as if arXiv had announced it a day ago."""
    records = map(json.loads, sample.PAPERS.read_text(encoding="utf-8").splitlines())
    day = (system_clock() - timedelta(days=1)).date()
    return [
        Paper(
            title=record["title"],
            abstract=record["abstract"],
            identifiers=(record["id"],),
            categories=("cs.LG",),
            date=day,
        )
        for record in records
    ]


def make_digests_due(settings: Settings) -> None:
    """Let the store meet the profiles, as if a daemon had last run some days ago."""
    then = system_clock() - timedelta(days=3)
    with Workspace(settings.model_copy(update={"offline": True}), clock=lambda: then) as workspace:
        Runner(workspace, ProfileSet(settings.profiles_path)).run()


@dataclass(frozen=True, slots=True)
class Ledger:
    """What a store says."""

    papers: int
    digests: int
    owed: set[Copy]
    marked: set[Copy]

    @classmethod
    def read(cls, settings: Settings) -> Self:
        query = (
            select(ReaderRow.name, DeliveryRow, PaperRow)
            .select_from(ReaderRow)
            .join(MessageRow)
            .join(DeliveryRow)
            .join(SentRow)
            .join(PaperRow)
        )
        owed, marked = set(), set()
        with closing(Store.open(settings)) as store, store.read() as db:
            for reader, delivery, paper in db.exec(query):
                owed.add(copy := Copy(reader, delivery.channel, paper.identifiers[0]))
                if paper.key in delivery.papers:
                    marked.add(copy)
            papers = db.exec(select(func.count()).select_from(PaperRow)).one()
        return cls(papers, len({copy.reader for copy in owed}), owed, marked)


@dataclass(slots=True)
class Tally:
    kills: Counter[str] = field(default_factory=Counter)
    """By what the process was doing."""
    episodes: int = 0
    messages: int = 0
    repeats: int = 0
    """Messages that came again, after a kill between sending and marking."""
    faults: list[str] = field(default_factory=list)


class Scene:
    """The profiles, their servers, and one store to start from."""

    def __init__(self, folder: Path, arxiv: ArxivStandIn, inbox: Mailbox) -> None:
        self.arxiv, self.inbox, self._start = arxiv, inbox, folder / "start"
        own = load_settings(config_dir=folder, data_dir=folder / "data", model="none")
        # Whatever the shell says, the user's real store and profiles are never touched.
        self.settings = own.model_copy(update={"database_url": None, "profiles": None})
        self._file = self.settings.data_dir / "store.sqlite3"
        self._environment = {
            **arxiv.environment,
            **inbox.environment,
            "RECOMMEND_CONFIG_DIR": str(folder),
            "RECOMMEND_DATA_DIR": str(self.settings.data_dir),
            "RECOMMEND_MODEL": "none",
            **{f"RECOMMEND_{name}": "" for name in ("DATABASE_URL", "PROFILES", "OPERATOR_URL")},
        }
        self.settings.profiles_path.mkdir()
        for number, topic in enumerate(TOPICS):
            name = f"reader{number}"
            profile = {"about": topic, "email": f"{name}@example.org"} | {
                "channels": {"chat": inbox.chat_url(name)},
                "sources": [{"arxiv": "cs.LG"}],
            }
            (self.settings.profiles_path / f"{name}.yaml").write_text(json.dumps(profile))
        make_digests_due(self.settings)
        shutil.copytree(self.settings.data_dir, self._start)

    def reset(self) -> None:
        shutil.rmtree(self.settings.data_dir)
        shutil.copytree(self._start, self.settings.data_dir)
        self.inbox.arrivals.clear()
        self.arxiv.requests.clear()

    @contextmanager
    def process(self) -> Iterator[BaseProcess]:
        started = _PROCESSES.Process(target=_once, args=[self._environment])
        started.start()
        try:
            yield started
        finally:
            started.kill()
            started.join()

    def steps(self) -> int:
        with closing(sqlite3.connect(self._file, timeout=60)) as db:
            (digests,) = db.execute("SELECT count(*) FROM message").fetchone()
        return len(self.arxiv.requests) + int(digests) + len(self.inbox.arrivals)

    def remains(self) -> tuple[Ledger, str]:
        """Looks at a copy, so that the next process has to recover the killed one's files."""
        copy = self._start.with_name("copy")
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.settings.data_dir, copy)
        with closing(sqlite3.connect(copy / self._file.name)) as db:
            (verdict,) = db.execute("PRAGMA integrity_check").fetchone()
            orphans = db.execute("PRAGMA foreign_key_check").fetchall()
        damage = "" if verdict == "ok" and not orphans else f"{verdict} {orphans}"
        return Ledger.read(self.settings.model_copy(update={"data_dir": copy})), damage


def _once(environment: dict[str, str]) -> None:
    from daemon.cli import main

    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.argv = ["recommend-daemon", "once"]
    main()


def crash(kills: int, seed: int) -> Tally:
    chance, tally = random.Random(seed), Tally()
    with (
        tempfile.TemporaryDirectory() as folder,
        ArxivStandIn(sample_papers(), page_size=15) as arxiv,
        Mailbox() as inbox,
    ):
        scene = Scene(Path(folder), arxiv, inbox)
        with scene.process() as undisturbed:
            undisturbed.join(PATIENCE)
        (expected, _), steps = scene.remains(), scene.steps()
        if len({(copy.reader, copy.channel) for copy in expected.marked}) != 2 * len(TOPICS):
            raise RuntimeError("Even without a kill, not every digest was delivered.")
        while (left := kills - tally.kills.total()) > 0:
            moments = chance.sample(range(1, steps), min(left, KILLS_PER_EPISODE))
            # Most steps take milliseconds and some a good part of a second, hence the scale.
            delays = [0.3 * 10 ** chance.uniform(-3, 0) for _ in moments]
            _episode(scene, list(zip(sorted(moments), delays, strict=True)), expected, tally)
    return tally


def _episode(scene: Scene, plan: list[tuple[int, float]], expected: Ledger, tally: Tally) -> None:
    scene.reset()
    arrivals = scene.inbox.arrivals
    unmarked: Counter[Copy] = Counter()
    for step, delay in plan:
        seen = len(arrivals)
        if not _kill(scene, step, delay):
            break
        ledger, damage = scene.remains()
        if damage:
            tally.faults.append(f"The store is damaged: {damage}")
        if lost := ledger.marked.difference(*arrivals):
            tally.faults.append(f"Marked before it arrived: {lost}")
        # The window: the last message before the kill had arrived, and was not yet marked.
        in_window = arrivals[-1] - ledger.marked if len(arrivals) > seen else frozenset()
        unmarked.update(in_window)
        if ledger.marked != expected.marked:
            tally.kills[_stage(ledger, expected, bool(in_window))] += 1
    with scene.process() as last:
        last.join(PATIENCE)
        if last.exitcode != 0:
            tally.faults.append(f"The run after the kills ended with status {last.exitcode}")
    times = Counter(copy for arrival in arrivals for copy in arrival)
    if scene.remains() != (expected, "") or set(times) != expected.owed:
        tally.faults.append(f"Not what an undisturbed run gives: {set(times) ^ expected.owed}")
    if outside := times - Counter(set(times)) - unmarked:
        tally.faults.append(f"Repeated outside the window: {set(outside)}")
    tally.episodes += 1
    tally.messages += len(arrivals)
    tally.repeats += len(arrivals) - len(set(arrivals))


def _kill(scene: Scene, step: int, delay: float) -> bool:
    """False if the process ended first."""
    step = max(step, scene.steps() + 1)  # it must have begun its work
    with scene.process() as process:
        while process.is_alive() and scene.steps() < step:
            time.sleep(0.001)
        time.sleep(delay)
    time.sleep(SETTLE)
    return process.exitcode == -signal.SIGKILL


def _stage(ledger: Ledger, expected: Ledger, in_window: bool) -> str:
    if in_window:
        return "between sending and marking"
    if ledger.papers < expected.papers:
        return "fetching and storing"
    return "ranking and composing" if ledger.digests < expected.digests else "delivering"
