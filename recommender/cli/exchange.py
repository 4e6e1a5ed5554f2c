"""A reader's data as plain files, and back."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from recommender.cli import options
from recommender.cli.context import opened
from recommender.cli.options import Format, ReportFormat
from recommender.cli.output import chosen, show_json, show_papers, warn, write
from recommender.errors import FormatError
from recommender.paths import expanded


class ExportFormat(StrEnum):
    JSON = "json"
    BIBTEX = "bibtex"
    CSV = "csv"


def export(
    profile: options.Profile = None,
    format: Annotated[
        ExportFormat | None,
        typer.Option(
            "--format", "-f", case_sensitive=False, help="Default: by the output's name, or JSON."
        ),
    ] = None,
    output: options.Output = None,
    offline: options.Offline = False,
) -> None:
    """Write out your reading list and likes. JSON holds every vote and sent record too.

    \b
    Examples:
      recommend export --output papers.bib
      recommend export --output history.json
    """
    from recommender.usecases.reader.exchange import export_json, kept_papers
    from recommender.usecases.reader.library import sync_library

    wanted = chosen(Format(format) if format else None, output)
    with opened(profile, offline, output) as (workspace, reader):
        warn(sync_library(workspace, reader, fetch=False))
        if wanted in (Format.TABLE, Format.JSON):
            write(export_json(workspace, reader), output)
        else:
            show_papers(kept_papers(workspace, reader), [], wanted, output)


def import_(
    file: Annotated[Path, typer.Argument(help="A JSON export; - is standard input.")],
    profile: options.Profile = None,
    format: options.Report = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Merge an export from another machine into this one's store.

    \b
    Example:
      recommend import history.json
    """
    from recommender.usecases.reader.exchange import import_json

    try:
        data = sys.stdin.buffer.read() if str(file) == "-" else expanded(file).read_bytes()
    except OSError as error:
        raise FormatError(f"{file} cannot be read: {error.strerror}. Check the path.") from error
    with opened(profile, offline) as (workspace, reader):
        counts = import_json(workspace, reader, data, str(file))
    if format is ReportFormat.JSON:
        show_json({**counts, "warnings": []})
    else:
        print("Merged {votes} votes, {saved} saved papers and {sent} sent papers.".format(**counts))
