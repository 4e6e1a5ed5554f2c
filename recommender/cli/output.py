"""Results go to standard output or a file; warnings and errors go to standard error."""

import errno
import io
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from recommender.cli.options import Format
from recommender.errors import RecommenderError, UsageError
from recommender.files import expanded

if TYPE_CHECKING:
    from rich.console import Console

    from recommender.paper import Paper
    from recommender.recommendation import Results


def application() -> typer.Typer:
    # Plain help starts several times faster, and a plain traceback shows no secret variable.
    return typer.Typer(
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def run(app: typer.Typer, name: str) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 on every system; an old terminal shows what it can.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        app(prog_name=name)
    except RecommenderError as error:
        tell("error", str(error))
        sys.exit(error.exit_status)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        tell("error", "The disk is full. Free some space, and try again.")
        sys.exit(1)


def tell(level: str, message: str) -> None:
    """Warnings and errors go to standard error, as plain text without secrets."""
    from recommender.messages.terminal import plain
    from recommender.secrets import redact

    for line in redact(message).splitlines():
        print(f"{level}: {plain(line)}", file=sys.stderr)


BY_SUFFIX = {
    ".json": Format.JSON,
    ".md": Format.MARKDOWN,
    ".html": Format.HTML,
    ".bib": Format.BIBTEX,
    ".csv": Format.CSV,
}


def show_results(results: "Results", format: Format | None, output: Path | None) -> None:
    from recommender.messages import exports, terminal

    warn(results.warnings)
    if (format := chosen(format, output)) is Format.TABLE:
        _draw(lambda console: terminal.print_results(results, console), output)
    else:
        write(exports.render(results, format), output)


def show_papers(
    papers: Sequence["Paper"], warnings: Sequence[str], format: Format | None, output: Path | None
) -> None:
    from recommender.messages import exports, terminal

    warn(warnings)
    if (format := chosen(format, output)) is Format.TABLE:
        _draw(lambda console: terminal.print_papers(papers, console), output)
    else:
        write(exports.render_papers(papers, format, warnings), output)


def show_json(document: object, output: Path | None = None) -> None:
    write(json.dumps(document, indent=2, default=str), output)


def show_lines(lines: Iterable[str]) -> None:
    from recommender.messages.terminal import plain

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
