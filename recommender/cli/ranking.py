"""The main job."""

from typing import Annotated

import typer

from recommender.cli import options
from recommender.cli.context import opened, progress_bar
from recommender.cli.output import show_results
from recommender.cli.running import tell

Exhaustive = Annotated[
    bool, typer.Option("--exhaustive", help="Embed every candidate, and not only a shortlist.")
]


def recommend(
    context: typer.Context,
    profile: options.Profile = None,
    sources: options.From = None,
    top: options.Top = None,
    since: options.Since = None,
    format: options.ListFormat = None,
    output: options.Output = None,
    offline: options.Offline = False,
    exhaustive: Exhaustive = False,
    version: options.Version = False,
) -> None:
    """Rank new papers by the ones you liked.

    \b
    Examples:
      recommend demo
      recommend init library.bib
      recommend --profile me.yaml --from icml2025.bib --top 20
    """
    if command := context.invoked_subcommand:
        # An option typed before the command means what it would after it.
        early: dict[str, object] = {
            "profile": profile,
            "sources": sources,
            "top": top,
            "format": format,
        }
        early |= {"output": output, "offline": offline, "since": since and f"{since.days}d"}
        context.default_map = {command: {name: value for name, value in early.items() if value}}
        return
    from recommender.usecases.recommend import recommend as rank_sources
    from recommender.usecases.scoring import Depth

    with opened(profile, offline) as (workspace, reader):
        depth = Depth.EXHAUSTIVE if exhaustive else Depth.STORED
        results = rank_sources(
            workspace, reader, given=sources or (), top=top, since=since, depth=depth
        )
    show_results(results, format, output)
    if results.failed:
        raise typer.Exit(1)


def demo(
    top: options.Top = None,
    format: options.ListFormat = None,
    output: options.Output = None,
    offline: options.Offline = False,
) -> None:
    """Rank the sample that comes with the program.

    \b
    Example:
      recommend demo
    """
    from recommender.settings import load_settings
    from recommender.usecases.demo import rank_sample

    results = rank_sample(load_settings(offline=offline or None), top, progress_bar)
    show_results(results, format, output)
    tell("note", "The sample holds summaries, not abstracts. Next: `recommend init`.")
