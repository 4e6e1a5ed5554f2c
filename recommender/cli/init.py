"""The command `init`. Its steps are in `set_up.py`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from recommender.cli import options


def init(
    liked: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE_OR_ID",
            help="Library files, arXiv ids, DOIs, your name or ORCID iD, a Zotero link, "
            "`zotero` for the running program, or an OPML file of feeds.",
        ),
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
            help="cs.LG, biorxiv:genomics, pubmed:QUERY, a journal's name or ISSN, a feed or "
            "a file. Repeatable. Default: proposed from your likes.",
        ),
    ] = None,
    channel: Annotated[
        str, typer.Option(help="An Apprise URL to send digests to, or '${NAME}'.")
    ] = "",
    service: Annotated[
        bool, typer.Option("--service", help="Start the service that sends the digests.")
    ] = False,
    interactive: Annotated[
        bool | None, typer.Option(help="Ask questions. Default: in a terminal.", show_default=False)
    ] = None,
    format: options.ListFormat = None,
    offline: options.Offline = False,
) -> None:
    """Write a first profile, show its first papers, and start its daily digest.

    \b
    Examples:
      recommend init library.bib
      recommend init "First Last" --source "Nature Methods"
      recommend init 2107.07511 --about "conformal prediction" --source stat.ML
    """
    from recommender.cli.set_up import set_up

    asking = sys.stdin.isatty() if interactive is None else interactive
    given = list(liked or ()), list(source or ())
    set_up(*given, about, profile, name, channel, service, asking, format, offline)
