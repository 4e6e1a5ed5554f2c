"""A whole copy of an SQLite store, made while it is in use."""

import sqlite3
from contextlib import closing
from pathlib import Path

from recommender.errors import StoreError


def copy_file(store: Path, target: Path) -> None:
    """The copy is private, and appears under its name only when it is complete."""
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(store, timeout=60)) as source:
            source.execute("VACUUM INTO ?", [str(partial)])
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        if partial.is_file():
            partial.unlink()
        cause = getattr(error, "strerror", None) or error
        raise StoreError(
            f"The store cannot be copied to {target}: {cause}. "
            "Check that the folder exists, is writable and has room."
        ) from error
