"""`recommend init`: from a library to a first list, a channel and the service."""

import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recommender.cli import options, questions
from recommender.cli.context import progress_bar
from recommender.cli.output import show_results, warn
from recommender.cli.running import tell
from recommender.errors import DeliveryError, ProfileError, RecommenderError, UsageError
from recommender.paths import expanded

if TYPE_CHECKING:
    from recommender.usecases.starting.first_profile import Draft
    from recommender.usecases.workspace import Workspace


def init(
    liked: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE_OR_ID", help="Library files, arXiv ids, DOIs or links."),
    ] = None,
    about: Annotated[str, typer.Option(help="What you want to read, in a sentence.")] = "",
    profile: Annotated[
        Path | None,
        typer.Option("--profile", "-p", "--output", "-o", help="Where to write the profile."),
    ] = None,
    name: Annotated[str, typer.Option(help="Its name. Default: the file's stem.")] = "",
    source: Annotated[
        list[str] | None,
        typer.Option(
            "--source",
            "--from",
            metavar="SOURCE",
            help="cs.LG, biorxiv:genomics, pubmed:QUERY, an ISSN, a feed or a file. Repeatable. "
            "Default: proposed from your likes.",
        ),
    ] = None,
    channel: Annotated[str, typer.Option(help="An Apprise URL to send digests to.")] = "",
    service: Annotated[bool, typer.Option("--service", help="Write the systemd unit.")] = False,
    interactive: Annotated[
        bool | None, typer.Option(help="Ask questions. Default: in a terminal.", show_default=False)
    ] = None,
    format: options.ListFormat = None,
    offline: options.Offline = False,
) -> None:
    """Write a first profile, and show its first papers.

    \b
    Examples:
      recommend init library.bib
      recommend init 2107.07511 --about "conformal prediction" --source stat.ML
    """
    from recommender.settings import load_settings
    from recommender.usecases.starting.first_profile import Draft, typed_source
    from recommender.usecases.workspace import Workspace

    settings = load_settings(offline=offline or None)
    path = expanded(profile or settings.profile or settings.profiles_path / "me.yaml")
    if path.exists():
        raise UsageError(f"{path} already exists. Edit it, or name a new file with --profile.")
    asking = sys.stdin.isatty() if interactive is None else interactive
    if not liked and not about and asking:
        liked, about = questions.ask_taste()
    if not liked and not about.strip():
        raise UsageError("Give a library file, a paper's identifier, or a sentence with --about.")
    draft = Draft(path.absolute(), name, about, liked or (), [*map(typed_source, source or ())])
    with Workspace(settings, progress=progress_bar) as workspace:
        draft = _with_sources(workspace, draft, asking)
        if channel:  # first, so that a mistyped one can be corrected in the same command
            _test(workspace, draft, channel)
        draft.write()
        tell("note", f"Wrote {draft.path}")
        _show_first_papers(workspace, draft, format)
        connected = _connect(workspace, draft, channel, asking)
    if service or (connected and asking and questions.ask_service()):
        _install_service(draft.path)
    if not connected:
        tell("note", "For a daily digest, add `channels:` to it and run `recommend-daemon run`.")


def _with_sources(workspace: "Workspace", draft: "Draft", asking: bool) -> "Draft":
    from recommender.usecases.reader.library import sync_library
    from recommender.usecases.reader.readers import open_reader
    from recommender.usecases.starting.first_profile import typed_source
    from recommender.usecases.starting.proposals import propose_sources

    reader = open_reader(workspace, draft.profile())
    sync_library(workspace, reader)  # an unreadable library is told before anything is written
    if draft.sources:
        return draft
    proposals, warnings = propose_sources(workspace, reader)
    warn(warnings)
    draft = draft.with_proposals(proposals)
    for found in draft.sources:
        tell("note", f"Proposed source: {found.kind} {found.value} ({found.reason})")
    while asking and (typed := questions.ask_sources(bool(draft.sources))):
        chosen = replace(draft, sources=[*map(typed_source, typed)])
        try:
            chosen.profile()
            return chosen
        except ProfileError as error:
            tell("error", str(error))
    return draft


def _show_first_papers(
    workspace: "Workspace", draft: "Draft", format: options.Format | None
) -> None:
    from recommender.usecases.reader.readers import open_reader
    from recommender.usecases.recommending.recommend import recommend

    try:
        show_results(recommend(workspace, open_reader(workspace, draft.profile())), format, None)
    except RecommenderError as error:
        warn([str(error)])  # the profile is written, so the set-up goes on
    tell("note", f"To rank again: recommend --profile {shlex.quote(str(draft.path))}")


def _connect(workspace: "Workspace", draft: "Draft", url: str, asking: bool) -> bool:
    from recommender.usecases.starting.first_profile import add_channel

    while not url and asking and (url := questions.ask_channel()):
        try:
            _test(workspace, draft, url)
        except DeliveryError as error:
            tell("error", str(error))
            url = ""
    if url:
        tell("note", f"The channel's address is kept in {add_channel(workspace, draft, url)}")
    return bool(url)


def _test(workspace: "Workspace", draft: "Draft", url: str) -> None:
    from recommender.usecases.starting.first_profile import send_test

    if not workspace.settings.offline:
        send_test(workspace, draft.profile().name, url)
        tell("note", "A test message was sent.")


def _install_service(profile: Path) -> None:
    # The library knows the daemon only as a program.
    command = [sys.executable, "-P", "-m", "daemon.cli", "install", "--profiles", str(profile)]
    if status := subprocess.run(command, stdout=2, check=False).returncode:
        raise typer.Exit(status)
