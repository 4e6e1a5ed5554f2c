"""The commands that explain a ranking: `why`, `interests` and `evaluate`."""

from dataclasses import asdict
from typing import Annotated

import typer

from recommender.cli import options
from recommender.cli.context import opened
from recommender.cli.options import OnePaper, ReportFormat
from recommender.cli.output import show_json, show_lines, warn
from recommender.errors import UsageError

FIRST_LIKES = 5


def show_wrapped(lines: list[str]) -> None:
    from rich.console import Console

    from recommender.messages.terminal import print_lines

    print_lines(lines, Console())


def why(
    named: OnePaper,
    profile: options.ProfileOption = None,
    sources: options.From = None,
    since: options.Since = None,
    format: options.ReportOption = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Explain a paper's rank, or why it was not shown.

    \b
    Example:
      recommend why 3
    """
    from recommender.messages.exports import paper_record, recommendation_record
    from recommender.recommend.explain import why as explain

    with opened(profile, offline) as (workspace, reader):
        answer = explain(workspace, reader, named, sources or (), since)
    warn(answer.warnings)
    pick = answer.recommendation
    record = recommendation_record(pick) if pick else paper_record(answer.paper)
    if format is ReportFormat.JSON:
        verdict = {"state": answer.state, "rank": answer.rank, "explanation": answer.explanation}
        show_json(verdict | {"papers": [record], "warnings": answer.warnings})
        return
    heading = [answer.paper.heading] if answer.paper.text else []
    show_wrapped(heading)
    show_lines([f"{answer.paper.id}  {answer.paper.url}", ""])
    show_wrapped([answer.explanation, *(f"  {reason}" for reason in record.get("reasons", []))])


def interests(
    named: Annotated[
        str | None, typer.Argument(metavar="NAME", help="One interest, or a part of its name.")
    ] = None,
    rename: Annotated[str | None, typer.Option(metavar="NAME", help="Call it this.")] = None,
    weight: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="Its share of places: 0 to 10, at first 1.")
    ] = None,
    silence: Annotated[bool, typer.Option("--silence", help="The same as --weight 0.")] = False,
    old: Annotated[bool, typer.Option("--old", help="Mark it as an old project.")] = False,
    split: Annotated[bool, typer.Option("--split", help="Make two interests of it.")] = False,
    profile: options.ProfileOption = None,
    format: options.ReportOption = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Show your interests and the likes behind them, or steer one.

    \b
    Examples:
      recommend interests --profile me.yaml
      recommend interests "world models" --rename Simulators --weight 2
    """
    from recommender.interest import OLD
    from recommender.messages.message import line
    from recommender.messages.wording import count
    from recommender.recommend.interests import show_or_steer

    if silence + old + (weight is not None) > 1:
        raise UsageError("--silence is --weight 0, and --old is --weight 0.1. Give only one.")
    weight = "0" if silence else "old" if old else weight
    is_change = (rename, weight) != (None, None)
    if split and is_change:
        raise UsageError("Split the interest first, and then change one of its parts.")
    is_change |= split
    if is_change and named is None:
        raise UsageError('Name the interest to change, as in `recommend interests "NAME" ...`.')
    with opened(profile, offline) as (workspace, reader):
        shown, warnings = show_or_steer(workspace, reader, named, rename, weight, halve=split)
    warn(warnings)
    if format is ReportFormat.JSON:
        show_json({"interests": list(map(asdict, shown)), "warnings": warnings})
        return
    special = {0: ", silenced", OLD: ", old project", 1: ""}
    for one in shown:
        likes = one.likes
        listed = likes if named and not is_change else likes[:FIRST_LIKES]
        steering = special.get(one.weight, f", weight {one.weight:g}")
        lines = [f"{one.label} ({count(len(likes), 'like')}{steering})"]
        lines += [f"  Phrases: {', '.join(one.words)}"] if one.words else []
        lines += [f"  - {line(like.title, 400)}" for like in listed]
        lines += [f"  - and {len(likes) - len(listed)} more"] if likes != listed else []
        show_wrapped([*lines, ""])
    if named is None:
        changes = "--rename, --weight, --old, --silence or --split"
        show_wrapped([f"`recommend interests NAME` shows one; add {changes}."])


def evaluate(
    profile: options.ProfileOption = None,
    sources: options.From = None,
    since: options.Since = None,
    format: options.ReportOption = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Hide some of your likes, and count how many come back.

    \b
    Example:
      recommend evaluate --profile me.yaml
    """
    from recommender.recommend.evaluate import evaluate as try_out

    with opened(profile, offline) as (workspace, reader):
        report = try_out(workspace, reader, sources or (), since)
    warn(report.warnings)
    if format is ReportFormat.JSON:
        show_json(asdict(report))
    else:
        show_lines(report.in_words())
