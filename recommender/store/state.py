"""A state folder: what must outlive a machine, as text that is fit to commit every day.

The program works on an SQLite copy in its data folder, which also holds the caches. Each file is
JSON Lines: an object names a table and its columns, and the arrays after it are its rows.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import create_engine
from sqlmodel import Session, select

from recommender.errors import StoreError
from recommender.files import replacing
from recommender.paper import Paper
from recommender.store import fulltext, migrations
from recommender.store.tables import PaperRow

DELIVERIES, REST = "deliveries.jsonl", "store.jsonl"
"""The first is small, so that it is written within moments of a message's arrival."""
IN_DELIVERIES = ("delivery", "copy")
END = {"end": True}  # a file that was cut off must not pass for a shorter history
REBUILT = ("vector", "terms", "summary", "page", "background", "last_good")
TABLES = [table for table in PaperRow.metadata.sorted_tables if table.name not in REBUILT]


def load(folder: Path, copy: Path) -> None:
    """Load the folder into the working copy, unless the copy already equals it."""
    with _opened(folder, copy) as db:
        if _is_in_step(db, folder):
            return
        staged = _staged(folder)
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("BEGIN IMMEDIATE")
        for table in reversed(TABLES):
            db.execute(f'DELETE FROM "{table.name}"')
        if staged:
            for table in TABLES:
                columns = table.columns.keys()
                _insert(db, table.name, columns, staged.execute(_select(table.name, columns)))
        _note_step(db, folder)


def save(folder: Path, copy: Path, *, only_deliveries: bool = False) -> None:
    with _opened(folder, copy) as db:
        db.execute("BEGIN IMMEDIATE")
        if not _is_in_step(db, folder):
            raise StoreError(
                f"{folder} was changed while this program ran, and is left as it is. Run it again."
            )
        folder.mkdir(parents=True, exist_ok=True)
        # Deliveries first: one without its message is dropped, but a message without one is lost.
        for name in (DELIVERIES,) if only_deliveries else (DELIVERIES, REST):
            with replacing(folder / name) as partial, partial.open("wb") as file:
                for entry in _entries(db, name):
                    file.write(json.dumps(entry, separators=(",", ":")).encode() + b"\n")
        _note_step(db, folder)


def _entries(db: sqlite3.Connection, file: str) -> Iterator[object]:
    yield {"format": migrations.revisions()[-1]}
    for table in TABLES:
        if (table.name in IN_DELIVERIES) == (file == DELIVERIES) and table.name != "paper_index":
            columns, order = table.columns.keys(), table.primary_key.columns.keys()
            yield {"table": table.name, "columns": columns}
            query = f"{_select(table.name, columns)} ORDER BY {_names(order)}"
            if table.name == "reader":  # where a profile lies is this machine's business
                query = query.replace('"path"', "''")
            if table.name == "paper":  # the sources' reference lists would soon be most of it
                query = query.replace('"references"', """iif(owner, "references", '[]')""")
            yield from db.execute(query)
    yield END


def _staged(folder: Path) -> sqlite3.Connection | None:
    """The folder as a database in memory, migrated to the present format and indexed."""
    if not (folder / REST).exists():
        return None
    db = sqlite3.connect(":memory:")
    engine = create_engine("sqlite://", creator=lambda: db)
    for file in (folder / REST, folder / DELIVERIES):
        number, entry = 0, None
        table: dict[str, Any] = {}
        try:
            for number, line in enumerate(file.read_bytes().splitlines(), 1):  # noqa: B007
                entry = json.loads(line)
                if isinstance(entry, list):
                    _insert(db, table["table"], table["columns"], iter([entry]))
                elif "format" not in entry:
                    table = entry
                elif entry["format"] not in migrations.revisions():
                    raise StoreError(f"{file} has a newer format. Upgrade paper-recommender.")
                else:
                    with engine.begin() as connection:
                        migrations.upgrade(connection, entry["format"])
            if entry != END:
                raise ValueError("its end is missing")
        except (ValueError, LookupError, TypeError, sqlite3.Error) as error:
            raise StoreError(
                f"{file}:{number}: the state is damaged ({error}). Restore the folder from its "
                "last commit."
            ) from None
    db.execute("DELETE FROM delivery WHERE message NOT IN (SELECT id FROM message)")
    with engine.begin() as connection:
        migrations.upgrade(connection)
        db.execute("DELETE FROM copy WHERE reader NOT IN (SELECT id FROM reader)")
        with Session(connection) as session:
            papers = {
                row.key: Paper(
                    title=row.title, abstract=row.abstract, url=row.url, authors=tuple(row.authors)
                )
                for row in session.exec(select(PaperRow))
            }
            fulltext.index(session, papers)
    return db


def _insert(
    db: sqlite3.Connection, table: str, columns: list[str], rows: Iterator[list[object]]
) -> None:
    places = ", ".join("?" * len(columns))
    db.executemany(f"INSERT INTO {_names([table])} ({_names(columns)}) VALUES ({places})", rows)


def _select(table: str, columns: list[str]) -> str:
    return f"SELECT {_names(columns)} FROM {_names([table])}"


def _names(names: list[str]) -> str:
    return ", ".join('"' + name.replace('"', '""') + '"' for name in names)


def _is_in_step(db: sqlite3.Connection, folder: Path) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0] == _checksum(folder))


def _note_step(db: sqlite3.Connection, folder: Path) -> None:
    db.execute(f"PRAGMA user_version = {_checksum(folder)}")
    db.execute("COMMIT")


def _checksum(folder: Path) -> int:
    """A checksum of the folder's files. It is 0 for an empty folder, as for a new working copy."""
    files = [file for file in (folder / REST, folder / DELIVERIES) if file.exists()]
    return zlib.crc32(b"".join(file.read_bytes() for file in files)) >> 1


@contextmanager
def _opened(folder: Path, copy: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(copy, timeout=60, isolation_level=None)) as db:
            yield db
    except (OSError, sqlite3.Error) as error:
        raise StoreError(
            f"The state in {folder} cannot be used: {error}. Check that the folder is whole and "
            "writable, and that its disk has room."
        ) from error
