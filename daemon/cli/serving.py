"""Running the service, for good or once."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from daemon.cli.options import Profiles
from daemon.process.signals import StopRequest, leave
from recommender.cli.options import Offline, Report, ReportFormat
from recommender.cli.output import show_json, show_lines, warn
from recommender.cli.running import tell

if TYPE_CHECKING:
    from daemon.roster import Roster
    from recommender.digest.message import Message
    from recommender.settings import Settings


def run(
    profiles: Profiles = None,
    no_web: Annotated[bool, typer.Option("--no-web", help="Leave out the web inbox.")] = False,
    offline: Offline = False,
) -> None:
    """Run the service until it is stopped.

    \b
    Example:
      recommend-daemon run --profiles profiles/lab
    """
    stop = StopRequest()  # before the slow imports, since a signal may come at any time
    from daemon.process.service import Service
    from recommender.settings import load_settings

    settings = load_settings(
        profiles=profiles, offline=offline or None, web=False if no_web else None
    )
    Service(settings, _roster(settings), stop).run()
    leave(0)


def once(
    profiles: Profiles = None,
    send_now: Annotated[
        bool, typer.Option("--send-now", help="Treat every digest and retry as due.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be sent, and send nothing.")
    ] = False,
    format: Report = ReportFormat.TABLE,
    offline: Offline = False,
) -> None:
    """Fetch, and send what is due: one cycle, for cron or a timer.

    \b
    Example:
      recommend-daemon once --profiles me.yaml --send-now --dry-run
    """
    stop = StopRequest()
    from daemon.process.pulse import Stopped
    from daemon.process.service import Service
    from daemon.roster import no_profile_in
    from recommender.errors import ProfileError
    from recommender.settings import load_settings

    settings = load_settings(profiles=profiles, offline=offline or None)
    roster = _roster(settings)
    if not roster.profiles and not roster.problems:
        raise ProfileError(no_profile_in(settings.profiles_path))
    service = Service(settings, roster, stop)
    try:
        if dry_run:
            _show_preview(service.preview(send_now), roster.problems, format)
            raise typer.Exit(2 if roster.problems else 0)
        report = service.once(send_now)
    except Stopped:
        tell("error", "Stopped before the end of the cycle. The next one carries on from there.")
        leave(128 + stop.signal)
    status = 2 if report.wrong_profiles else 1 if report.failed else 0
    if format is ReportFormat.JSON:
        show_json({"ok": not status, "lines": report.lines, "warnings": report.warnings})
    else:
        warn(report.warnings)
        show_lines(report.lines)
        if not report.lines and not status and sys.stdout.isatty():  # cron would mail this
            show_lines(["Nothing is due. `status` shows the next digest; --send-now sends it."])
    raise typer.Exit(status)


def install(
    profiles: Profiles = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a unit that differs.")] = False,
    format: Report = ReportFormat.TABLE,
) -> None:
    """Write a systemd user unit, with the paths and settings now in force.

    \b
    Example:
      recommend-daemon install --profiles ~/papers/me.yaml
    """
    from daemon.operation import units
    from daemon.roster import no_profile_in
    from recommender.settings import load_settings

    settings = load_settings(profiles=profiles)
    file, warnings = units.install(settings, force), units.left_out(settings)
    if not settings.profiles_path.exists():
        warnings = [*warnings, no_profile_in(settings.profiles_path)]
    warn(warnings)
    if format is ReportFormat.JSON:
        show_json({"unit": str(file), "commands": units.NEXT_COMMANDS, "warnings": warnings})
    else:
        show_lines([f"Wrote {file}", "To start it, and keep it running after you log out:"])
        show_lines(f"  {command}" for command in units.NEXT_COMMANDS)


def _roster(settings: "Settings") -> "Roster":
    from daemon.roster import Roster
    from recommender.profile import profile_files

    profile_files(settings.profiles_path)  # a wrong path is refused, and not waited for
    return Roster(settings.profiles_path)


def _show_preview(messages: list["Message"], problems: list[str], format: ReportFormat) -> None:
    from rich.console import Console

    from recommender.digest.records import recommendation_record
    from recommender.digest.terminal import print_results
    from recommender.recommendation import Results

    warn(problems)
    if format is ReportFormat.JSON:
        records = [
            {"reader": m.reader, "kind": m.kind, "subject": m.subject, "notes": m.notes}
            | {"papers": [recommendation_record(paper) for paper in m.papers]}
            for m in messages
        ]
        show_json({"messages": records, "warnings": problems})
        return
    if not messages:
        show_lines(["Nothing is due. Add --send-now to see the next digests."])
    for message in messages:
        show_lines([f"To {message.reader}: {message.subject}", *message.notes, ""])
        if message.papers:
            print_results(Results(papers=message.papers, warnings=[]), Console())
