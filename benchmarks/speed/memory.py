"""What the daemon's processes hold in memory."""

import subprocess
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import psutil

from benchmarks.speed.daily_cycle import DAILY
from benchmarks.speed.stores import Corpus, settings_in, store_papers, write_profile
from benchmarks.speed.timing import Figure, environment, python, resident
from recommender.clock import system_clock
from recommender.workspace import Workspace
from tests.stand_ins.mailbox import Mailbox

PROFILES = 5
CYCLES = 100
LONGEST_WAIT = 900  # seconds

CYCLE_ON_DEMAND = """
import datetime, sys
from daemon.process.embedder import ChildEncoder
from daemon.profiles import ProfileSet
from daemon.runner import Runner
from recommender.settings import load_settings
from recommender.workspace import Workspace
settings = load_settings()
workspace = Workspace(settings, clock=lambda: now, encoder=ChildEncoder(settings))
runner = Runner(workspace, ProfileSet(settings.profiles_path))
for line in sys.stdin:
    now = datetime.datetime.fromisoformat(line.strip())
    print(runner.run().failed, flush=True)
"""


def memory(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    with Mailbox() as inbox:
        peak, idle = _the_service(corpus, folder, inbox)
    yield Figure("All processes while embedding", f"{peak:.0f} MB", "", "", "at most 450 MB")
    yield Figure("The idle daemon, with its web inbox", f"{idle:.0f} MB", "", "", "at most 180 MB")


def many_cycles(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    with Mailbox() as inbox:
        early, late = _many_cycles(corpus, folder, inbox)
    work = f"After {CYCLES} days' cycles, against 20"
    yield Figure(work, f"{late:.0f} MB", f"{early:.0f} MB", f"{late / early:.2f}", "the same")


def _the_service(corpus: Corpus, folder: Path, inbox: Mailbox) -> tuple[float, float]:
    """The real daemon embeds a backlog and sends its digests; then its child ends."""
    corpus.fill(folder, all_embedded=False)
    variables = _with_profiles(corpus, folder, inbox)
    command = python("-m", "daemon.cli", "run")
    with subprocess.Popen(command, env=variables, stderr=subprocess.DEVNULL) as process:
        daemon, peak, has_embedded = psutil.Process(process.pid), 0.0, False
        try:
            for _ in range(LONGEST_WAIT * 10):
                children = daemon.children(recursive=True)
                peak = max(peak, sum(map(resident, [daemon, *children])))
                has_embedded |= bool(children)
                if has_embedded and not children and len(inbox.arrivals) >= PROFILES:
                    return peak, resident(daemon)
                time.sleep(0.1)
        finally:
            process.terminate()
    raise TimeoutError("The daemon never came to rest.")


def _many_cycles(corpus: Corpus, folder: Path, inbox: Mailbox) -> tuple[float, float]:
    """Each cycle is a day on a supplied clock, with that day's papers and digests."""
    days = np.array_split(np.arange(len(corpus.papers)), CYCLES)  # equal, so only a leak grows
    now = system_clock() - timedelta(days=CYCLES)
    variables, sizes = _with_profiles(corpus, folder, inbox), []
    with (
        Workspace(settings_in(folder), clock=lambda: now) as workspace,
        subprocess.Popen(
            python("-c", CYCLE_ON_DEMAND),
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
    ):
        assert process.stdin and process.stdout
        for rows in days:
            now += timedelta(days=1)
            papers = [replace(corpus.papers[row], date=now.date()) for row in rows]
            store_papers(workspace, papers, corpus.vectors[rows])
            print(now.isoformat(), file=process.stdin, flush=True)
            if process.stdout.readline().strip() != "False":
                raise RuntimeError(f"The cycle of {now:%F} failed.")
            sizes.append(resident(psutil.Process(process.pid)))
    return sizes[19], sizes[-1]


def _with_profiles(corpus: Corpus, folder: Path, inbox: Mailbox) -> dict[str, str]:
    for number in range(PROFILES):
        path = folder / f"profiles/reader-{number}.yaml"
        write_profile(path, corpus.likes(number), email=f"{path.stem}@example.org", **DAILY)
    return environment(folder) | inbox.environment
