"""What a command opens before it calls a use case."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from recommender.cli.output import refuse_to_overwrite
from recommender.files import expanded

if TYPE_CHECKING:
    from recommender.profile import Profile
    from recommender.reader.readers import Reader
    from recommender.workspace import Workspace

WORTH_A_LINE = 100  # steps, where there is no terminal to draw a bar on


@contextmanager
def opened(
    profile: Path | None,
    offline: bool = False,
    output: Path | None = None,
    given: Sequence[str] = (),
) -> Iterator[tuple["Workspace", "Reader"]]:
    """Open the store and the reader. An `output` that the command also reads is refused."""
    from recommender.reader.readers import find_profile, open_reader
    from recommender.settings import load_settings
    from recommender.workspace import Workspace

    settings = load_settings(offline=offline or None)
    with Workspace(settings, progress=progress_bar) as workspace:
        loaded = find_profile(workspace, profile)
        refuse_to_overwrite(output, _files_read(workspace, loaded, given))
        yield workspace.with_model(loaded.model), open_reader(workspace, loaded)


def _files_read(workspace: "Workspace", profile: "Profile", given: Sequence[str]) -> Iterator[Path]:
    from recommender.profile import expand_paths

    yield from filter(None, (profile.path, workspace.store.file))
    entries = (*profile.all_entries, *profile.sources)
    for pattern in (*map(expanded, given), *(e.file for e in entries if hasattr(e, "file"))):
        yield from expand_paths(pattern)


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

    from recommender.messages.wording import plain

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(plain(label)), total=steps or None)
        yield lambda done: bar.advance(task, done)
