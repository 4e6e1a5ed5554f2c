"""The options that several commands share."""

import re
from datetime import date, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from recommender.clock import system_clock


def show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"paper-recommender {version('paper-recommender')}")
        raise typer.Exit


UNITS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"
    BIBTEX = "bibtex"
    CSV = "csv"


class ReportFormat(StrEnum):
    TABLE = "table"
    JSON = "json"


def period(text: str) -> timedelta:
    pattern = r"(\d{1,7}) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?|m(?:onths?)?|y(?:ears?)?|)"
    try:
        if match := re.fullmatch(pattern, text.strip().lower()):
            days = int(match[1]) * UNITS[match[2][:1] or "d"]
        else:
            days = (system_clock().date() - date.fromisoformat(text.strip())).days
    except ValueError:
        raise typer.BadParameter("write a period such as 7d, 2w or 3m, or 2026-06-01") from None
    return timedelta(days=min(days, 500 * 365))


ProfileOption = Annotated[
    Path | None,
    typer.Option(
        "--profile",
        "-p",
        help="Your profile. Default: RECOMMEND_PROFILE, or the one in the configuration folder.",
    ),
]
From = Annotated[
    list[str] | None,
    typer.Option(
        "--from",
        metavar="FILE_OR_URL",
        help="Rank these in place of the profile's sources: a file, a URL, proceedings such as "
        "icml2025, or - for standard input. Repeatable.",
    ),
]
Top = Annotated[int | None, typer.Option("--top", "-n", min=1, help="How many papers to show.")]
Since = Annotated[
    timedelta | None,
    typer.Option(
        "--since",
        parser=period,
        metavar="PERIOD",
        help="How far back: 7d, 2w, 3m or a date. Default: a week of a service, all of a file.",
    ),
]
ListFormat = Annotated[
    Format | None,
    typer.Option(
        "--format", "-f", case_sensitive=False, help="Default: by the output's name, or a table."
    ),
]
ReportOption = Annotated[
    ReportFormat, typer.Option("--format", "-f", case_sensitive=False, help="For people, or JSON.")
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")]
Offline = Annotated[bool, typer.Option("--offline", help="Ask no service. Files are still read.")]
Version = Annotated[
    bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version.")
]


OnePaper = Annotated[
    str, typer.Argument(metavar="ID", help="An id, a link, or a row number of the last list shown.")
]
