"""The options that several commands of the daemon share."""

from pathlib import Path
from typing import Annotated

import typer

from recommender.cli.options import ReportFormat
from recommender.cli.output import show_json, show_lines

Profiles = Annotated[
    Path | None,
    typer.Option(
        "--profiles",
        metavar="DIR_OR_FILE",
        help="The profiles to serve. Default: RECOMMEND_PROFILES, or `profiles` in the "
        "configuration folder.",
    ),
]


def report(format: ReportFormat, lines: list[str], **facts: object) -> None:
    """Honour `--format`: the lines for a person, or the facts for a program."""
    if format is ReportFormat.JSON:
        show_json(facts)
    else:
        show_lines(lines)
