"""How both programs start, and how they end when something is wrong."""

import errno
import io
import sys

import typer

from recommender.errors import RecommenderError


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
    from recommender.digest.terminal import plain
    from recommender.secrets import redact

    for line in redact(message).splitlines():
        print(f"{level}: {plain(line)}", file=sys.stderr)


def show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"paper-recommender {version('paper-recommender')}")
        raise typer.Exit
