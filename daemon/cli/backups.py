"""The commands `backup`, `restore` and `copy-store`."""

from pathlib import Path
from typing import Annotated

import typer

from daemon.cli.options import Profiles, report
from recommender.cli.options import ReportFormat, ReportOption
from recommender.settings import load_settings


def backup(
    file: Annotated[
        Path | None,
        typer.Argument(help="A file or a folder. Default: `backups` in the data folder."),
    ] = None,
    profiles: Profiles = None,
    format: ReportOption = ReportFormat.TABLE,
) -> None:
    """Copy the store while it is in use, and the key that signs links.

    \b
    Example:
      recommend-daemon backup /srv/backups/papers.sqlite3
    """
    from daemon.admin import backups

    settings = load_settings(profiles=profiles)
    copy, key = backups.back_up(settings, file)
    lines = [
        f"The store is copied to {copy}",
        *([f"The key that signs links is copied to {key}"] if key else []),
        f"Keep a copy of your profiles and their libraries too, and of {settings.config_dir}.",
    ]
    report(format, lines, store=copy, key=key)


def restore(
    file: Annotated[Path, typer.Argument(help="What `backup` wrote.")],
    profiles: Profiles = None,
    format: ReportOption = ReportFormat.TABLE,
) -> None:
    """Put a backup in the store's place, and keep the present store beside it.

    \b
    Example:
      recommend-daemon restore /srv/backups/papers.sqlite3
    """
    from daemon.admin import backups

    aside = backups.restore(load_settings(profiles=profiles), file.expanduser())
    lines = [
        f"The store is restored from {file}",
        *([f"The one it replaces is kept as {aside}"] if aside else []),
        "Papers that were sent after the backup was made may be sent again.",
        "If members were renamed since, repeat `member rename` before you start the daemon.",
    ]
    report(format, lines, restored=file, replaced=aside)


def copy_store(
    url: Annotated[
        str | None,
        typer.Argument(help="An empty PostgreSQL database. Default: RECOMMEND_DATABASE_URL."),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", help="The SQLite store. Default: the one in the data folder."),
    ] = None,
    profiles: Profiles = None,
    format: ReportOption = ReportFormat.TABLE,
) -> None:
    """Copy an SQLite store into an empty PostgreSQL database.

    \b
    Example:
      recommend-daemon copy-store postgresql://papers@db.example.org/papers
    """
    from daemon.admin import backups

    counts = backups.move_to_postgresql(load_settings(profiles=profiles), source, url)
    lines = [
        *(f"{table}: {rows}" for table, rows in counts.items()),
        f"Both stores hold these {sum(counts.values())} rows. With RECOMMEND_DATABASE_URL set to "
        "the new one, start the daemon again.",
    ]
    report(format, lines, rows=counts)
