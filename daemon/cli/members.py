"""The members of a lab. A running daemon follows each change by itself."""

import getpass
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemon.cli.options import Profiles, report
from recommender.cli.options import ReportFormat, ReportOption
from recommender.cli.output import warn
from recommender.errors import UsageError
from recommender.settings import load_settings

if TYPE_CHECKING:
    from daemon.admin.members import Lab

app = typer.Typer(
    help="Add, invite, rename, remove and list the members of a lab.\n\n\b\nExample:\n"
    "  recommend-daemon member add member1 --email member1@example.org",
    no_args_is_help=True,
)
MemberName = Annotated[str, typer.Argument(help="The member's name.")]


@app.command()
def add(
    name: MemberName,
    email: Annotated[str, typer.Option(help="Gets their digests, and opens their account.")] = "",
    about: Annotated[str, typer.Option(help="What they want to read, in a sentence.")] = "",
    liked: Annotated[
        list[str] | None, typer.Option("--like", metavar="ID", help="A paper. Repeatable.")
    ] = None,
    profiles: Profiles = None,
    format: ReportOption = ReportFormat.TABLE,
) -> None:
    """Write a short profile. The rest comes from _defaults.yaml.

    \b
    Example:
      recommend-daemon member add member1 --email member1@example.org --about "protein design"
    """
    with _lab(profiles) as lab:
        file, warnings = lab.add(name, {"email": email, "about": about, "liked": liked})
    warn(warnings)
    opens = f"Whoever reads {email} can sign in as {name}, so it must not be a list's address."
    lines = [f"Wrote {file}", *([opens] if email else [])]
    report(format, lines, name=name, file=file, warnings=warnings)


@app.command()
def invite(
    name: MemberName,
    inviter: Annotated[
        str | None, typer.Option("--from", help="Your name. Default: your login name.")
    ] = None,
    profiles: Profiles = None,
    format: ReportOption = ReportFormat.TABLE,
) -> None:
    """Mail a link into the web inbox to a member's `email`.

    \b
    Example:
      recommend-daemon member invite member1
    """
    from daemon.web.sign_in import send_invitation
    from recommender.reader.readers import open_reader

    with _lab(profiles) as lab:
        inviter = inviter or os.environ.get("SUDO_USER") or getpass.getuser()
        send_invitation(lab.workspace, open_reader(lab.workspace, lab.profile_of(name)), inviter)
        if not lab.workspace.settings.public_url:
            warn(["The link may work on this machine only. Set RECOMMEND_PUBLIC_URL for others."])
    report(format, [f"{name} is invited by mail."], name=name, channel="email")


@app.command()
def rename(
    name: MemberName,
    new_name: Annotated[str, typer.Argument(help="What they are called from now on.")],
    profiles: Profiles = None,
    format: ReportOption = ReportFormat.TABLE,
) -> None:
    """Give a member another name. Their file is moved, and their history kept.

    \b
    Example:
      recommend-daemon member rename member1 member2
    """
    with _lab(profiles) as lab:
        file, to_do = lab.rename(name, new_name)
    lines = [f"{name} is now {new_name}, with all their history.", to_do or f"Their file: {file}"]
    report(format, lines, name=new_name, file=file, to_do=to_do)


@app.command()
def remove(
    name: MemberName,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    profiles: Profiles = None,
    format: ReportOption = ReportFormat.TABLE,
) -> None:
    """Delete all a member's data, and take their file out of service.

    \b
    Example:
      recommend-daemon member remove member1
    """
    with _lab(profiles) as lab:
        lab.member(name)
        question = f"Delete the votes, reading list, library and messages of {name} for good?"
        if not yes and not sys.stdin.isatty():
            raise UsageError(f"{question} Add --yes if so.")
        if not yes:
            typer.confirm(question, abort=True, err=True)
        file = lab.remove(name)
    lines = [f"All data of {name} is deleted from the store. Earlier backups still hold it."]
    lines += [f"Their profile is out of service, and yours to delete: {file}"] if file else []
    report(format, lines, name=name, file=file)


@app.command("list")
def list_(profiles: Profiles = None, format: ReportOption = ReportFormat.TABLE) -> None:
    """Show everyone who has a profile or a history.

    \b
    Example:
      recommend-daemon member list --format json
    """
    with _lab(profiles) as lab:
        members = lab.members()
    lines = [
        f"{m.name}: " + ", ".join(filter(None, (m.state, m.email, str(m.file or ""))))
        for m in members
    ]
    none = ["There are no members yet. Add one with `recommend-daemon member add`."]
    report(format, lines or none, members=[asdict(member) for member in members])


@contextmanager
def _lab(profiles: Path | None) -> Iterator["Lab"]:
    from daemon.admin.members import Lab
    from recommender.workspace import Workspace

    with Workspace(load_settings(profiles=profiles)) as workspace:
        yield Lab(workspace)
