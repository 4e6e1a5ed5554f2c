"""The commands for votes and the reading list."""

from collections.abc import Callable
from typing import Annotated

import typer

from recommender.cli import options
from recommender.cli.context import opened
from recommender.cli.options import Format, ReportFormat
from recommender.cli.output import show_lines, show_papers, warn
from recommender.paper import PaperList

Papers = Annotated[
    list[str],
    typer.Argument(metavar="ID", help="Ids, links, or row numbers of the last list shown."),
]


def _command(name: str, done: str, purpose: str) -> Callable[..., None]:
    def command(
        named: Papers,
        profile: options.ProfileOption = None,
        format: options.ReportOption = ReportFormat.TABLE,
        offline: options.Offline = False,
    ) -> None:
        from recommender.voting import votes

        with opened(profile, offline) as (workspace, reader):
            found = votes.act_on(workspace, reader, votes.Action(name), named)
        papers = [stored.paper for stored in found.papers]
        if format is ReportFormat.JSON:
            show_papers(papers, found.warnings, Format.JSON, None)
        else:
            warn(found.warnings)
            show_lines(
                f"{done} {paper.id}  {paper.heading if paper.text else ''}" for paper in papers
            )

    command.__name__ = name
    command.__doc__ = f"{purpose}\n\n\b\nExample:\n  recommend {name} 3 7 arxiv:2107.07511"
    return command


COMMANDS = (
    _command("like", "Liked", "Ask for more papers like these."),
    _command("dislike", "Disliked", "Ask for fewer papers like these."),
    _command("save", "Saved", "Put papers on your reading list."),
    _command("done", "Read", "Tick papers off your reading list."),
    _command("forget", "Forgot", "Take back a like, a dislike or a save."),
)


def list_(
    shelf: Annotated[PaperList, typer.Argument(case_sensitive=False)] = PaperList.SAVED,
    profile: options.ProfileOption = None,
    format: options.ListFormat = None,
    output: options.Output = None,
    offline: options.Offline = False,
) -> None:
    """Show your reading list, or another list of yours.

    \b
    Examples:
      recommend list
      recommend list liked --format bibtex
    """
    from recommender.reader.feedback import papers_on
    from recommender.reader.library import sync_library
    from recommender.reader.references import remember_list
    from recommender.reader.transfer import for_export

    with opened(profile, offline, output) as (workspace, reader):
        warnings = sync_library(workspace, reader, fetch=False)
        found = papers_on(workspace, reader, shelf)
        remember_list(workspace, reader, [(stored.key, stored.paper) for stored in found])
        papers = for_export(workspace, reader, found)
    show_papers(papers, warnings, format, output)
