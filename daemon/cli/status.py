"""The commands `status` and `doctor`."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daemon.cli.options import Profiles
from recommender.cli.options import Offline, ReportFormat, ReportOption
from recommender.cli.output import show_json, show_lines
from recommender.settings import load_settings

if TYPE_CHECKING:
    from daemon.health import Health, PartHealth, ReaderHealth


def status(profiles: Profiles = None, format: ReportOption = ReportFormat.TABLE) -> None:
    """Show each profile's next digest, sources and channels. Exits with 1 when unhealthy.

    \b
    Example:
      recommend-daemon status --format json
    """
    from daemon.cli.profiles import watched
    from daemon.health import health
    from recommender.store.database import store_url
    from recommender.store.locks import LockKind, lock_on
    from recommender.workspace import Workspace

    settings = load_settings(profiles=profiles)
    profile_set = watched(settings)
    with Workspace(settings) as workspace:
        found = health(workspace, profile_set)
    running = lock_on(store_url(settings), LockKind.DAEMON).is_taken()
    if format is ReportFormat.JSON:
        show_json({"running": running} | asdict(found, dict_factory=_with_iso_times))
    else:
        show_lines(_status_lines(found, running))
    raise typer.Exit(0 if found.healthy else 1)


def doctor(
    profiles: Profiles = None,
    send_test: Annotated[
        bool, typer.Option("--send-test", help="Send a test message through every channel.")
    ] = False,
    format: ReportOption = ReportFormat.TABLE,
    offline: Offline = False,
) -> None:
    """Try the profiles, the store, the model, the sources and the channels.

    \b
    Example:
      recommend-daemon doctor --profiles me.yaml --send-test
    """
    from daemon.admin.doctor import examine

    checks = []
    for check in examine(load_settings(profiles=profiles, offline=offline or None), send_test):
        checks.append(check)
        if format is ReportFormat.TABLE:
            first, *more = check.summary.splitlines()
            verdict = "ok" if check.ok else "FAILED"
            show_lines([f"{verdict}: {check.part}: {first}", *(f"  {line}" for line in more)])
    failed = {check.part for check in checks if not check.ok}
    if format is ReportFormat.JSON:
        show_json({"healthy": not failed, "checks": [asdict(check) for check in checks]})
    raise typer.Exit(2 if "profile" in failed else 1 if failed else 0)


def _with_iso_times(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {k: v.isoformat() if isinstance(v, datetime) else v for k, v in fields}


def _status_lines(found: "Health", running: bool) -> Iterator[str]:
    yield "Healthy." if found.healthy else "Not healthy:"
    yield from (f"  {line}" for problem in found.problems for line in problem.splitlines())
    last = _when(found.last_cycle.astimezone()) if found.last_cycle else "never"
    yield f"{'A' if running else 'No'} daemon is running. Last cycle: {last}."
    # A lab's members share their sources, and what fails is told above.
    sources = (part for reader in found.readers for part in reader.sources)
    yield from ("", *dict.fromkeys(_part_line("Source", part) for part in sources))
    yield from found.extras
    for reader in found.readers:
        yield from ("", *_reader_lines(reader))


def _reader_lines(reader: "ReaderHealth") -> Iterator[str]:
    yield f"{reader.name}: {reader.summary}"
    if reader.next_digest:
        yield f"  Next digest: {_when(reader.next_digest)}"
    yield from (f"  {_part_line('Channel', part)}" for part in reader.channels)


def _part_line(kind: str, part: "PartHealth") -> str:
    return f"{kind} {part.name}: {part.summary if part.ok else 'FAILING'}"


def _when(moment: datetime) -> str:
    return f"{moment:%a %Y-%m-%d %H:%M} {getattr(moment.tzinfo, 'key', moment.tzname())}"
