"""Results go to standard output or a file; warnings go to standard error."""

import io
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from recommender.cli.options import Format
from recommender.cli.running import tell
from recommender.errors import UsageError
from recommender.paths import expanded

if TYPE_CHECKING:
    from rich.console import Console

    from recommender.paper import Paper
    from recommender.recommendation import Results

BY_SUFFIX = {
    ".json": Format.JSON,
    ".md": Format.MARKDOWN,
    ".html": Format.HTML,
    ".bib": Format.BIBTEX,
    ".csv": Format.CSV,
}


def show_results(results: "Results", format: Format | None, output: Path | None) -> None:
    from recommender.digest import listing, terminal

    warn(results.warnings)
    if (format := chosen(format, output)) is Format.TABLE:
        _draw(lambda console: terminal.print_results(results, console), output)
    else:
        write(listing.render(results, format), output)


def show_papers(
    papers: Sequence["Paper"], warnings: Sequence[str], format: Format | None, output: Path | None
) -> None:
    from recommender.digest import listing, terminal

    warn(warnings)
    if (format := chosen(format, output)) is Format.TABLE:
        _draw(lambda console: terminal.print_papers(papers, console), output)
    else:
        write(listing.render_papers(papers, format, warnings), output)


def show_json(document: object, output: Path | None = None) -> None:
    write(json.dumps(document, indent=2, default=str), output)


def show_lines(lines: Iterable[str]) -> None:
    from recommender.digest.terminal import plain

    for line in lines:
        indent = line[: len(line) - len(line.lstrip(" "))]
        print(indent + plain(line.lstrip(" ")))


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tell("warning", warning)


def chosen(format: Format | None, output: Path | None) -> Format:
    return format or BY_SUFFIX.get(output.suffix.lower() if output else "", Format.TABLE)


def refuse_to_overwrite(output: Path | None, inputs: Iterable[Path]) -> None:
    if output is None or not expanded(output).is_file():
        return
    if any(path.exists() and path.samefile(expanded(output)) for path in inputs):
        raise UsageError(
            f"{output} is one of the files that are read, and would be lost. "
            "Give --output another name."
        )


def write(text: str, output: Path | None) -> None:
    text = text if text.endswith("\n") or not text else f"{text}\n"
    if output is None or str(output) == "-":
        print(text, end="", flush=True)
        return
    try:
        expanded(output).write_text(text, encoding="utf-8", errors="replace", newline="")
    except OSError as error:
        raise UsageError(
            f"{output} cannot be written: {error.strerror}. Give another place with --output."
        ) from error


def _draw(draw: Callable[["Console"], None], output: Path | None) -> None:
    from rich.console import Console

    if output is None:
        draw(Console())
    else:
        draw(Console(file=(text := io.StringIO()), width=100, force_terminal=False))
        write(text.getvalue(), output)
