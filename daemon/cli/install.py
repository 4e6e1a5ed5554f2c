"""The commands that have the digests sent from now on: `install`, and `sync` for GitHub."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from daemon.cli.options import Profiles, report
from recommender.cli.options import ReportFormat, ReportOption
from recommender.cli.output import warn
from recommender.settings import load_settings


class Target(StrEnum):
    SYSTEMD = "systemd"
    LAUNCHD = "launchd"
    WINDOWS = "windows"
    GITHUB = "github"


def install(
    profiles: Profiles = None,
    force: Annotated[bool, typer.Option("--force", help="Replace what differs.")] = False,
    start: Annotated[
        bool, typer.Option("--start", help="Also start the service, or push to GitHub with gh.")
    ] = False,
    format: ReportOption = ReportFormat.TABLE,
    target: Annotated[
        Target | None, typer.Option(case_sensitive=False, help="Default: this machine's.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="For the GitHub repository.")
    ] = Path("paper-digests"),
) -> None:
    """Have the digests sent from now on, by this machine or by GitHub Actions.

    \b
    Examples:
      recommend-daemon install --profiles ~/papers/me.yaml --start
      recommend-daemon install --target github
    """
    from daemon.admin import units
    from daemon.admin.github import repository
    from daemon.profiles import no_profile_in

    settings = load_settings(profiles=profiles)
    match target or {"darwin": Target.LAUNCHD, "win32": Target.WINDOWS}.get(sys.platform):
        case Target.GITHUB:
            done = repository.write_repository(settings, output.expanduser(), force)
        case Target.LAUNCHD:
            done = units.launchd(settings, force)
        case Target.WINDOWS:
            done = units.windows(settings, force)
        case _:
            done = units.systemd(settings, force)
    if target is not Target.GITHUB and not settings.profiles_path.exists():
        done.warnings.append(no_profile_in(settings.profiles_path))
    warn(done.warnings)
    lines, later = [f"Wrote {done.place}", *done.contents], list[str]()
    if start and target is Target.GITHUB:
        later = repository.publish(settings, done.place)
        lines.append("GitHub sends the digests from now on. Stop any daemon of your own.")
    elif start:
        later = units.start(settings, done)
        lines.append("The service is running.")
    else:
        lines += [done.advice, *(f"  {line}" for line in done.commands)]
    warn(later)
    facts = {"commands": done.commands, "warnings": done.warnings + later}
    report(format, lines, unit=str(done.place), contents=done.contents, **facts)


def sync(
    state: Annotated[Path, typer.Option(metavar="DIR", help="A state folder in a git clone.")],
    unpushed: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the state here until a push is accepted."),
    ] = None,
) -> None:
    """Commit and push a state folder, merged with the votes or runs that were pushed meanwhile.

    \b
    Example:
      recommend-daemon sync --state state
    """
    from daemon.admin.github import sync

    sync.sync(state.expanduser(), unpushed and unpushed.expanduser())
