"""The commands that run the service: `run`, `once`, `serve` and `link`."""

import sys
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemon.cli.options import Profiles
from daemon.process.systemd import StopRequest, leave
from recommender.cli.options import Offline, ReportFormat, ReportOption
from recommender.cli.output import show_json, show_lines, tell, warn
from recommender.errors import ProfileError
from recommender.settings import load_settings

if TYPE_CHECKING:
    from recommender.messages.message import Message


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
    from daemon.cli.profiles import watched
    from daemon.process.service import Service

    settings = load_settings(
        profiles=profiles, offline=offline or None, web=False if no_web else None
    )
    Service(settings, watched(settings), stop).run()
    leave(0)


def once(
    profiles: Profiles = None,
    send_now: Annotated[
        bool, typer.Option("--send-now", help="Treat every digest and retry as due.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be sent, and send nothing.")
    ] = False,
    format: ReportOption = ReportFormat.TABLE,
    offline: Offline = False,
    state: Annotated[
        Path | None,
        typer.Option("--state", metavar="DIR", help="Keep here what must outlive this machine."),
    ] = None,
) -> None:
    """Fetch, and send what is due: one cycle, for cron or a timer.

    \b
    Example:
      recommend-daemon once --profiles me.yaml --send-now --dry-run
    """
    stop = StopRequest()
    from daemon.cli.profiles import watched
    from daemon.process.service import Service
    from daemon.process.watchdog import Stopped
    from daemon.profiles import no_profile_in

    settings = load_settings(profiles=profiles, offline=offline or None, state=state)
    profile_set = watched(settings)
    if not profile_set.profiles and not profile_set.problems:
        raise ProfileError(no_profile_in(settings.profiles_path))
    service = Service(settings, profile_set, stop)
    try:
        if dry_run:
            _show_preview(service.preview(send_now), profile_set.problems, format)
            raise typer.Exit(2 if profile_set.problems else 0)
        outcome = service.once(send_now)
    except Stopped:
        tell("error", "Stopped before the end of the cycle. The next one carries on from there.")
        leave(128 + stop.signal)
    status = 2 if outcome.wrong_profiles else 1 if outcome.failed else 0
    if format is ReportFormat.JSON:
        show_json({"ok": not status, "lines": outcome.lines, "warnings": outcome.warnings})
    else:
        warn(outcome.warnings)
        show_lines(outcome.lines)
        if not outcome.lines and not status and sys.stdout.isatty():  # cron would mail this
            show_lines(["Nothing is due. `status` shows the next digest; --send-now sends it."])
    raise typer.Exit(status)


def _show_preview(messages: list["Message"], problems: list[str], format: ReportFormat) -> None:
    from rich.console import Console

    from recommender.messages.exports import recommendation_record
    from recommender.messages.terminal import print_results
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


Port = Annotated[
    int | None,
    typer.Option("--port", min=0, max=65535, help="Default: RECOMMEND_WEB_PORT, or 8765."),
]


def serve(profiles: Profiles = None, port: Port = None) -> None:
    """Serve the web inbox alone. It sends no digests.

    \b
    Example:
      recommend-daemon serve --profiles me.yaml --port 8080
    """
    from daemon.cli.profiles import loaded, prepared
    from daemon.process.embedder import ChildEncoder
    from daemon.web.server import WebServer
    from recommender.workspace import Workspace

    settings = load_settings(profiles=profiles, web_port=port)
    profile_set = loaded(settings.profiles_path)
    warn(profile_set.problems)
    encoder = ChildEncoder(settings)
    with Workspace(settings, encoder=encoder) as workspace, closing(encoder):
        server = WebServer(workspace, profile_set)
        try:
            for profile in profile_set.profiles:
                try:
                    prepared(workspace, profile)
                except ProfileError as error:
                    tell("warning", str(error))
            stop = StopRequest()
            server.start()
            print(f"The web inbox is at {server.url}", flush=True)
            print("`recommend-daemon link NAME` prints a link to sign in.", file=sys.stderr)
            while not stop.signal:
                time.sleep(0.2)
        finally:
            server.stop()


def link(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A profile's name, or its file.")],
    profiles: Profiles = None,
    revoke: Annotated[
        bool,
        typer.Option("--revoke", help="First end all their links, sessions and feed addresses."),
    ] = False,
) -> None:
    """Print a link that signs a reader in to the web inbox. It works for a week.

    \b
    Examples:
      recommend-daemon link me
      recommend-daemon link me --revoke
    """
    from daemon.cli.profiles import named, prepared
    from daemon.web.links import revoke_links, sign_in_link
    from recommender.workspace import Workspace

    settings = load_settings(profiles=profiles)
    profile = named(name, settings.profiles_path)
    with Workspace(settings) as workspace:
        reader = prepared(workspace, profile)
        if revoke:
            revoke_links(workspace, reader)
            print(f"All earlier links of {reader.name} are revoked. A new one:", file=sys.stderr)
        print(sign_in_link(workspace, reader))
