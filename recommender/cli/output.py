"""Results go to standard output or a file; warnings and errors go to standard error."""

import errno
import io
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import typer

from recommender.cli.options import Format
from recommender.errors import RecommenderError, UsageError
from recommender.files import expanded, replacing, writing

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


class _StandardOutput:
    """Tells a failure to write the results from any other OSError."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or open(os.devnull)  # noqa: PTH123, SIM115 (closed: writes fail)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except BrokenPipeError:  # as after `| head`, which is no error to tell
            raise
        except OSError as error:
            # Or Python would try what is left in the buffer again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            raise RecommenderError(
                f"Standard output cannot be written: {error.strerror or 'it is closed'}. "
                "What it holds is incomplete; send it elsewhere, or use --output."
            ) from None
        return len(text)


def run(app: typer.Typer, name: str) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 on every system; an old terminal shows what it can.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        with redirect_stdout(_StandardOutput(sys.stdout)):
            app(prog_name=name)
    except RecommenderError as error:
        tell("error", str(error))
        sys.exit(error.exit_status)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            tell("error", "The disk is full. Free some space, and try again.")
        elif error.errno == errno.ENAMETOOLONG:
            tell("error", f"{error.filename} is too long for a file's name. Check the path.")
        else:
            raise
        sys.exit(1)


def tell(level: str, message: str) -> None:
    """Print a message on standard error, as plain text without secrets."""
    from recommender.messages.wording import plain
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
        _write_list(exports.render(results, format), format, output)


def show_papers(
    papers: Sequence["Paper"], warnings: Sequence[str], format: Format | None, output: Path | None
) -> None:
    from recommender.messages import exports, terminal

    warn(warnings)
    if (format := chosen(format, output)) is Format.TABLE:
        _draw(lambda console: terminal.print_papers(papers, console), output)
    else:
        _write_list(exports.render_papers(papers, format, warnings), format, output)


def _write_list(text: str, format: Format, output: Path | None) -> None:
    from recommender.messages.exports import for_a_file

    write(text if output is None or str(output) == "-" else for_a_file(text, format), output)


def show_json(document: object, output: Path | None = None) -> None:
    write(json.dumps(document, indent=2, default=str), output)


def show_lines(lines: Iterable[str]) -> None:
    from recommender.messages.wording import plain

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
    with writing(output, "Give another place with --output."):
        _write_file(expanded(output), text.encode(errors="replace"))


def _write_file(file: Path, data: bytes) -> None:
    """Write the file atomically, unless it is a device or cannot be replaced."""
    target = Path(os.path.realpath(file))
    may_replace = target.is_file() and all(os.access(p, os.W_OK) for p in (target, target.parent))
    if file.exists() and not may_replace:  # a device or a pipe, say
        file.write_bytes(data)
        return
    with replacing(target) as partial:
        if may_replace:
            shutil.copymode(target, partial)
        partial.write_bytes(data)


def _draw(draw: Callable[["Console"], None], output: Path | None) -> None:
    from rich.console import Console

    if output is None:
        draw(Console())
    else:
        draw(Console(file=(text := io.StringIO()), width=100, force_terminal=False))
        write(text.getvalue(), output)
