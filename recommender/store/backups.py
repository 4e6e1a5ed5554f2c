"""Moving a whole store: from SQLite into PostgreSQL, into a dump, and back from a backup."""

import os
import shlex
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Connection, Table, func, select, text

from recommender.errors import StoreError, UsageError
from recommender.files import replacing
from recommender.secrets import redact
from recommender.store import migrations
from recommender.store.database import Store, copy_file
from recommender.store.tables import PaperRow

ROWS_AT_ONCE = 1000


def file_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


def copy_store(source: Store, target: Store) -> dict[str, int]:
    """Copy every row in one transaction. Gives the number of rows in each table."""
    tables = PaperRow.metadata.sorted_tables
    with source.read() as reading, target.write() as writing:
        old, new = reading.connection(), writing.connection()
        if any(_count(new, table) for table in tables):
            raise UsageError(f"{target.place} already holds a store. Give an empty database.")
        for table in tables:
            for rows in old.execute(select(table)).mappings().partitions(ROWS_AT_ONCE):
                new.execute(table.insert(), [dict(row) for row in rows])
            _continue_numbering(new, table)
        counts = {table.name: _count(old, table) for table in tables}
        if wrong := [table.name for table in tables if _count(new, table) != counts[table.name]]:
            raise StoreError(
                f"{target.place} did not keep every row of {', '.join(wrong)}, so nothing was "
                "copied. Give a database without triggers or row security."
            )
    return counts


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()


def _continue_numbering(connection: Connection, table: Table) -> None:
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))


def damage(store: Store) -> str:
    """What SQLite finds wrong with its file, if anything."""
    if store.file is None:
        return ""
    with store.read() as db:
        verdict = str(db.connection().scalar(text("PRAGMA quick_check(1)")))
    return "" if verdict == "ok" else verdict


def address_without_password(url: URL) -> str:
    """The address for PostgreSQL's programs. The user goes in the query, to escape redaction."""
    query = {**url.query, **({"user": url.username} if url.username else {})}
    plain = URL.create("postgresql", None, None, url.host, url.port, url.database, query)
    return plain.difference_update_query(["password"]).render_as_string()


def dump(url: URL, target: Path) -> None:
    """A private, consistent copy of a PostgreSQL store, by the database's own program."""
    command = ["pg_dump", "--format=custom", "--no-password", address_without_password(url)]
    password = url.password or url.query.get("password")  # arguments are visible to everyone
    environment = os.environ | ({"PGPASSWORD": str(password)} if password else {})
    try:
        with replacing(target, private=True) as partial:
            subprocess.run(
                [*command, f"--file={partial}"], env=environment, check=True, capture_output=True
            )
    except (OSError, subprocess.CalledProcessError) as error:
        cause = str(error) if isinstance(error, OSError) else error.stderr.decode(errors="replace")
        raise StoreError(
            f"The store cannot be dumped: {redact(' '.join(cause.split()))}. With PostgreSQL's "
            f"client programs installed, run: {shlex.join([*command, f'--file={target}'])}"
        ) from None


def restore_file(backup: Path, store: Path, aside: Path) -> bool:
    """Put a backup in the store's place, or else change nothing.

    What was there is kept `aside`; False if nothing was.
    """
    had_store = store.exists()
    try:
        with closing(_checked(backup)) as source:
            if had_store and _is_sound(store):
                _overwrite(source, store, aside)
            else:
                _replace(source, store, aside)
    except (OSError, sqlite3.Error, StoreError) as error:
        cause = error.__cause__ or error
        raise StoreError(
            f"{store} cannot be restored: {getattr(cause, 'strerror', None) or cause}. "
            "Check that its folder is writable and has room. Nothing was changed."
        ) from error
    return had_store


def _is_sound(store: Path) -> bool:
    try:
        with closing(sqlite3.connect(store, timeout=60)) as db:
            return db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    except sqlite3.OperationalError:  # a full disk, say, which tells nothing of the store
        raise
    except sqlite3.DatabaseError:
        return False


def _overwrite(source: sqlite3.Connection, store: Path, aside: Path) -> None:
    """Restore in one transaction, which is safe for a web inbox that has the store open."""
    with replacing(aside, private=True) as partial:
        copy_file(store, partial)
        with closing(sqlite3.connect(store, timeout=60)) as target:
            source.backup(target)


def _replace(source: sqlite3.Connection, store: Path, aside: Path) -> None:
    """Restore over a damaged store, whose files are moved aside once the copy is whole."""
    with replacing(store, private=True) as partial:
        with closing(sqlite3.connect(partial)) as target:
            target.execute("PRAGMA journal_mode=OFF")  # a failure would leave it behind
            source.backup(target)
        for suffix in ("", "-wal", "-shm"):
            if (file := Path(f"{store}{suffix}")).exists():
                file.rename(f"{aside}{suffix}")


def _checked(backup: Path) -> sqlite3.Connection:
    connection = None
    try:
        connection = sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)
        (problem,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        (revision,) = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()
        if problem == "ok" and revision in migrations.revisions():
            return connection
        problem = "its format is newer than this program" if problem == "ok" else problem
    except sqlite3.Error as error:
        problem = error
    if connection:
        connection.close()
    raise UsageError(
        f"{backup} cannot be restored: {problem}. Give a file that `recommend-daemon backup` "
        "wrote. Nothing was changed."
    )
