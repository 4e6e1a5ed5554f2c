"""The commands for files of papers: `inspect`, `export` and `import`."""

import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from recommender.cli import options
from recommender.cli.context import opened
from recommender.cli.options import Format, ReportFormat
from recommender.cli.output import (
    chosen,
    refuse_to_overwrite,
    show_json,
    show_lines,
    show_papers,
    warn,
    write,
)
from recommender.errors import FormatError
from recommender.files import expanded, explained


def inspect(
    file: Annotated[Path, typer.Argument(help="A file or folder of papers; - is standard input.")],
    format: options.ListFormat = None,
    output: options.Output = None,
    profile: Annotated[Path | None, typer.Option(hidden=True)] = None,
    offline: Annotated[bool, typer.Option("--offline", hidden=True)] = False,
) -> None:
    """Show every entry of a file, and what was skipped.

    \b
    Example:
      recommend inspect library.bib
    """
    from recommender import formats
    from recommender.messages.exports import paper_record
    from recommender.profile import expand_paths

    refuse_to_overwrite(output, expand_paths(expanded(file)))
    if str(file) == "-":
        reading = formats.read(sys.stdin.buffer.read(), "standard input")
    elif (paths := expand_paths(expanded(file))) == [expanded(file)] or not paths:
        reading = formats.read_file(expanded(file))
    else:
        reading = formats.read_files(paths)
    if chosen(format, output) is Format.JSON:
        warn(reading.warnings)
        document = {
            "papers": [paper_record(paper) for paper in reading.papers],
            "skipped": [asdict(entry) for entry in reading.skipped],
            "warnings": reading.warnings,
            "format": reading.format,
        }
        show_json(document, output)
        return
    show_papers(reading.papers, reading.warnings, format, output)
    skipped = [
        f"{file}{f':{entry.line}' * bool(entry.line)}: skipped: {entry.reason}"
        for entry in reading.skipped
    ]
    if chosen(format, output) is not Format.TABLE or output:
        warn(skipped)
        return
    bare = sum(not paper.abstract for paper in reading.papers)
    counts = f"{len(reading.papers)} papers ({bare} without an abstract), {len(skipped)} skipped"
    show_lines([*skipped, f"Read as {reading.format}: {counts}."])


class ExportFormat(StrEnum):
    JSON = "json"
    BIBTEX = "bibtex"
    CSV = "csv"


def export(
    profile: options.ProfileOption = None,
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
    from recommender.reader.library import sync_library
    from recommender.reader.transfer import export_json, kept_papers

    wanted = chosen(Format(format) if format else None, output)
    with opened(profile, offline, output) as (workspace, reader):
        warn(sync_library(workspace, reader, fetch=False))
        if wanted in (Format.TABLE, Format.JSON):
            write(export_json(workspace, reader), output)
        else:
            show_papers(kept_papers(workspace, reader), [], wanted, output)


def import_(
    file: Annotated[Path, typer.Argument(help="A JSON export; - is standard input.")],
    profile: options.ProfileOption = None,
    format: options.ReportOption = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Merge an export from another machine into this one's store.

    \b
    Example:
      recommend import history.json
    """
    from recommender.reader.transfer import import_json

    with explained(FormatError, f"{file} cannot be read", "Check the path."):
        data = sys.stdin.buffer.read() if str(file) == "-" else expanded(file).read_bytes()
    with opened(profile, offline) as (workspace, reader):
        counts = import_json(workspace, reader, data, str(file))
    if format is ReportFormat.JSON:
        show_json({**counts, "warnings": []})
    else:
        print("Merged {votes} votes, {saved} saved papers and {sent} sent papers.".format(**counts))
