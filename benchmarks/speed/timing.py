"""Timing whole processes."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

Command = Sequence[str | Path]
MEGABYTE = 2**20


@dataclass(frozen=True, slots=True)
class Figure:
    work: str
    ours: str
    baseline: str
    result: str
    target: str

    def __str__(self) -> str:
        return f"| {self.work} | {self.ours} | {self.baseline} | {self.result} | {self.target} |"


@dataclass(frozen=True, slots=True)
class Run:
    seconds: float
    megabytes: float


def python(*arguments: str | Path) -> Command:
    return [sys.executable, *arguments]


def recommend(*arguments: str | Path) -> Command:
    return [Path(sys.executable).with_name("recommend"), *arguments]


def environment(folder: Path) -> dict[str, str]:
    """A store and settings of its own, and no service to ask."""
    kept = {name: value for name, value in os.environ.items() if "RECOMMEND_" not in name}
    kept.pop("PYTHONDONTWRITEBYTECODE", None)  # an installation has its modules compiled
    ours = {"DATA_DIR": folder / "data", "CONFIG_DIR": folder, "OFFLINE": "true", "WEB_PORT": 0}
    return kept | {f"RECOMMEND_{name}": str(value) for name, value in ours.items()}


def run(command: Command, variables: Mapping[str, str] | None = None) -> Run:
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(
        command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, resident(watched))
            time.sleep(0.004)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, list(command))
    return Run(time.perf_counter() - start, peak)


def in_turns(commands: Sequence[tuple[Command, Mapping[str, str] | None]], times: int) -> list[Run]:
    """Each command's median time and peak memory. They take turns, so that noise hits all alike."""
    rounds = [[run(*command) for command in commands] for _ in range(times + 1)][1:]
    return [
        Run(statistics.median(one.seconds for one in runs), max(one.megabytes for one in runs))
        for runs in zip(*rounds, strict=True)
    ]


def resident(process: psutil.Process) -> float:
    try:
        return float(process.memory_info().rss / MEGABYTE)
    except psutil.NoSuchProcess:
        return 0.0


def faster(work: str, ours: float, baseline: float, target: str) -> Figure:
    return Figure(
        work, f"{ours:.1f} s", f"{baseline:.1f} s", f"{baseline / ours:.1f} times faster", target
    )


def share(work: str, ours: Run, baseline: Run, most: float) -> Figure:
    ratio = f"{ours.seconds / baseline.seconds:.2f} times as long"
    return Figure(
        work, f"{ours.seconds:.2f} s", f"{baseline.seconds:.2f} s", ratio, f"at most {most:g}"
    )
