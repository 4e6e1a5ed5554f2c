"""The commands that rank papers: `recommend` itself, `demo`, `search` and `similar`."""

from datetime import timedelta
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from recommender.cli import options
from recommender.cli.context import opened, progress_bar
from recommender.cli.output import chosen, show_results, tell, warn, write
from recommender.errors import UsageError
from recommender.files import expanded

Exhaustive = Annotated[
    bool, typer.Option("--exhaustive", help="Embed every candidate, and not only a shortlist.")
]
OneInterest = Annotated[
    str | None, typer.Option("--interest", metavar="NAME", help="List this interest alone.")
]
Unsent = Annotated[bool, typer.Option("--unsent", help="Leave out the papers that were sent.")]


def recommend(
    context: typer.Context,
    profile: options.ProfileOption = None,
    sources: options.From = None,
    top: options.Top = None,
    since: options.Since = None,
    format: options.ListFormat = None,
    output: options.Output = None,
    offline: options.Offline = False,
    exhaustive: Exhaustive = False,
    interest: OneInterest = None,
    unsent: Unsent = False,
    version: options.Version = False,
) -> None:
    """Rank new papers by the ones you liked.

    \b
    Examples:
      recommend demo
      recommend init library.bib
      recommend --profile me.yaml --from icml2025 --top 20
    """
    if command := context.invoked_subcommand:
        _hand_on(context, command)
        return
    from recommender.recommend.pipeline import recommend as rank_sources
    from recommender.recommend.scoring import Depth

    with opened(profile, offline, output, sources or ()) as (workspace, reader):
        depth = Depth.EXHAUSTIVE if exhaustive else Depth.STORED
        results = rank_sources(
            workspace,
            reader,
            given=sources or (),
            top=top,
            since=since,
            depth=depth,
            interest=interest,
            unsent=unsent,
        )
    show_results(results, format, output)
    if results.failed:
        raise typer.Exit(1)


def _hand_on(context: typer.Context, command: str) -> None:
    """An option typed before a command means what it would after it."""
    early = {name: value for name, value in context.params.items() if value}
    known = {param.name for param in context.command.commands[command].params}  # type: ignore[attr-defined]
    for param in context.command.params:
        if param.name in early.keys() - known:
            raise UsageError(f"`recommend {command}` has no option {param.opts[0]}. Leave it out.")
    if isinstance(since := early.get("since"), timedelta):
        early["since"] = f"{since // timedelta(hours=1)}h"
    plain = {name: v.value if isinstance(v, Enum) else v for name, v in early.items()}
    context.default_map = {command: plain}


def demo(
    top: options.Top = None,
    format: options.ListFormat = None,
    output: options.Output = None,
    offline: options.Offline = False,
    profile: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Rank the sample that comes with the program, like a paper, and rank again.

    Any format but the table gives the first list alone.

    \b
    Example:
      recommend demo
    """
    from recommender.settings import load_settings
    from recommender.start.demo import lines, run

    settings = load_settings(offline=offline or None)
    if chosen(format, output) is options.Format.TABLE:
        played = run(settings, top or 5, progress_bar)
        warn(played.before.warnings)
        write("\n".join(lines(played)), output)
    else:
        show_results(run(settings, top, progress_bar).before, format, output)
    tell("note", "The sample has real papers with model-written summaries. Next: `recommend init`.")


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS")],
    profile: options.ProfileOption = None,
    top: options.Top = None,
    format: options.ListFormat = None,
    output: options.Output = None,
    offline: options.Offline = False,
) -> None:
    """Search the stored papers by author, identifier, title and meaning.

    \b
    Examples:
      recommend search Emmanuel Candes
      recommend search "prediction sets for segmentation"
    """
    from recommender.reader import references
    from recommender.search import search

    with opened(profile, offline, output) as (workspace, reader):
        found = search.search(workspace, reader, " ".join(words), top or 10)
        results = references.shown(workspace, reader, found.picks, found.warnings)
    show_results(results, format, output)


def similar(
    named: Annotated[str, typer.Argument(metavar="ID", help="An id, a row number, or a draft.")],
    profile: options.ProfileOption = None,
    top: options.Top = None,
    format: options.ListFormat = None,
    output: options.Output = None,
    offline: options.Offline = False,
) -> None:
    """Show the stored papers that are most like one paper, or like a draft of yours.

    For each section of a draft, it also lists the close papers that the draft does not cite.

    \b
    Examples:
      recommend similar arxiv:2107.07511
      recommend similar draft.tex
    """
    from recommender.reader import references
    from recommender.search import drafts, search
    from recommender.voting import votes

    files = [named] if drafts.is_file_name(named) else []
    with opened(profile, offline, output, files) as (workspace, reader):
        if files:
            draft = drafts.read(expanded(named))
            found = drafts.similar(workspace, reader, draft, top or 10, by_section=True)
        else:
            [paper] = votes.resolve(workspace, reader, [named]).papers
            found = search.similar(workspace, reader, paper, top or 10)
        results = references.shown(workspace, reader, found.picks, found.warnings)
    show_results(results, format, output)
