"""Commands that show something."""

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
    show_results,
    warn,
)
from recommender.paths import expanded

OnePaper = Annotated[
    str, typer.Argument(metavar="ID", help="An id, a link, or a row number of the last list shown.")
]


class ShelfName(StrEnum):
    SAVED = "saved"
    DONE = "done"
    LIKED = "liked"
    DISLIKED = "disliked"
    SENT = "sent"


def inspect(
    file: Annotated[Path, typer.Argument(help="A file of papers; - is standard input.")],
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
    from recommender.digest.records import paper_record

    refuse_to_overwrite(output, [expanded(file)])
    if str(file) == "-":
        reading = formats.read(sys.stdin.buffer.read(), "standard input")
    else:
        reading = formats.read_file(expanded(file))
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
    skipped = [f"{file}:{entry.line}: skipped: {entry.reason}" for entry in reading.skipped]
    if chosen(format, output) is not Format.TABLE or output:
        warn(skipped)
        return
    bare = sum(not paper.abstract for paper in reading.papers)
    counts = f"{len(reading.papers)} papers ({bare} without an abstract), {len(skipped)} skipped"
    show_lines([*skipped, f"Read as {reading.format}: {counts}."])


def list_(
    shelf: Annotated[ShelfName, typer.Argument(case_sensitive=False)] = ShelfName.SAVED,
    profile: options.Profile = None,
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
    from recommender.usecases.reader.library import sync_library
    from recommender.usecases.reader.references import remember_list
    from recommender.usecases.reader.shelves import Shelf, papers_on

    with opened(profile, offline, output) as (workspace, reader):
        warnings = sync_library(workspace, reader, fetch=False)
        found = papers_on(workspace, reader, Shelf(shelf))
        remember_list(workspace, reader, [(stored.key, stored.paper) for stored in found])
    show_papers([stored.paper for stored in found], warnings, format, output)


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS")],
    profile: options.Profile = None,
    top: options.Top = None,
    format: options.ListFormat = None,
    output: options.Output = None,
    offline: options.Offline = False,
) -> None:
    """Search the stored papers by words and by meaning.

    \b
    Example:
      recommend search "prediction sets for segmentation"
    """
    from recommender.usecases.reader import references
    from recommender.usecases.recommending import search

    with opened(profile, offline, output) as (workspace, reader):
        found = search.search(workspace, reader, " ".join(words), top or 10)
        results = references.shown(workspace, reader, found.picks, found.warnings)
    show_results(results, format, output)


def similar(
    named: OnePaper,
    profile: options.Profile = None,
    top: options.Top = None,
    format: options.ListFormat = None,
    output: options.Output = None,
    offline: options.Offline = False,
) -> None:
    """Show the stored papers that are most like one paper.

    \b
    Example:
      recommend similar arxiv:2107.07511
    """
    from recommender.usecases.reader import references, votes
    from recommender.usecases.recommending import search

    with opened(profile, offline, output) as (workspace, reader):
        [paper] = votes.resolve(workspace, reader, [named]).papers
        found = search.similar(workspace, reader, paper, top or 10)
        results = references.shown(workspace, reader, found.picks, found.warnings)
    show_results(results, format, output)


def why(
    named: OnePaper,
    profile: options.Profile = None,
    sources: options.From = None,
    since: options.Since = None,
    format: options.Report = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Explain a paper's rank, or why it was not shown.

    \b
    Example:
      recommend why 3
    """
    from recommender.digest.records import paper_record, recommendation_record
    from recommender.usecases.explaining.why import why as explain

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
    show_lines([*heading, f"{answer.paper.id}  {answer.paper.url}", "", answer.explanation])
    show_lines(f"  {reason}" for reason in record.get("reasons", []))


def interests(
    profile: options.Profile = None,
    format: options.Report = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Show the interests that were found among your likes.

    \b
    Example:
      recommend interests --profile me.yaml
    """
    from recommender.usecases.explaining.interests import interests_of

    with opened(profile, offline) as (workspace, reader):
        found, warnings = interests_of(workspace, reader)
    warn(warnings)
    if format is ReportFormat.JSON:
        show_json({"interests": [asdict(interest) for interest in found], "warnings": warnings})
        return
    for interest in found:
        count = len(interest.likes)
        show_lines([f"{interest.label} ({count} like{'s' * (count != 1)})"])
        show_lines([f"  Words: {', '.join(interest.words)}"])
        show_lines(f"  - {like.title}" for like in interest.likes[:5])
        show_lines([f"  - and {count - 5} more", ""] if count > 5 else [""])


def evaluate(
    profile: options.Profile = None,
    sources: options.From = None,
    since: options.Since = None,
    format: options.Report = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Hide some of your likes, and count how many come back.

    \b
    Example:
      recommend evaluate --profile me.yaml
    """
    from recommender.usecases.explaining.evaluate import evaluate as try_out

    with opened(profile, offline) as (workspace, reader):
        report = try_out(workspace, reader, sources or (), since)
    warn(report.warnings)
    if format is ReportFormat.JSON:
        show_json(asdict(report))
    else:
        show_lines(report.in_words())
