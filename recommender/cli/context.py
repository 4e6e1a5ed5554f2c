"""What a command opens before it calls a use case."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from recommender.usecases.readers import Reader
    from recommender.usecases.workspace import Workspace

WORTH_A_LINE = 100  # steps, where there is no terminal to draw a bar on


@contextmanager
def opened(profile: Path | None, offline: bool = False) -> Iterator[tuple["Workspace", "Reader"]]:
    from recommender.settings import load_settings
    from recommender.usecases.readers import find_profile, open_reader
    from recommender.usecases.workspace import Workspace

    settings = load_settings(offline=offline or None)
    with Workspace(settings, progress=progress_bar) as workspace:
        yield workspace, open_reader(workspace, find_profile(workspace, profile))


@contextmanager
def progress_bar(label: str, steps: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        if steps >= WORTH_A_LINE:
            print(f"{label} {steps} papers…", file=sys.stderr)
        yield lambda _done: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    from recommender.digest.terminal import plain

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(plain(label)), total=steps or None)
        yield lambda done: bar.advance(task, done)
