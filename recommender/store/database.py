"""Opening the store, bringing it up to date, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError
from sqlmodel import Session

from recommender.errors import StoreError, UsageError
from recommender.files import explained, replacing
from recommender.paper import short_hash
from recommender.secrets import redact, remember
from recommender.settings import Settings
from recommender.store import migrations, state
from recommender.store.tables import chunks

__all__ = ["Session", "Store", "chunks", "copy_file", "parse_url", "store_url"]

FILE_NAME = "store.sqlite3"
WRITER_LOCK = 0x7061_7065_7201  # any number that other programs are unlikely to use

# By the error's name in SQLite, or its SQLSTATE in PostgreSQL.
REMEDIES = {
    ("SQLITE_NOTADB", "SQLITE_CORRUPT"): "Restore a backup, or move the file away to start anew",
    ("SQLITE_FULL", "53100"): "Free some disk space; nothing that was stored is lost",
    ("SQLITE_IOERR", "58030"): "Check the disk and its free space",
    ("SQLITE_BUSY", "SQLITE_LOCKED"): (
        "Another program is writing to it; try again when that is done"
    ),
}


class Store:
    """SQLite or PostgreSQL. Opening it brings its tables up to date."""

    def __init__(self, url: URL, state_folder: Path | None = None) -> None:
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.place = str(self.file or url.set(query={}).render_as_string(hide_password=True))
        with self._explained():
            self.engine = _sqlite(url, self.file) if self.file else _postgresql(url)
        self._bring_up_to_date()
        self._state_folder, self._is_changed = state_folder, False
        if state_folder and self.file:
            state.load(state_folder, self.file)

    @classmethod
    def open(cls, settings: Settings) -> "Store":
        return cls(store_url(settings), settings.state)

    def read(self) -> AbstractContextManager[Session]:
        return self._transaction("BEGIN" if self.file else "")

    def write(self) -> AbstractContextManager[Session]:
        """A writing transaction. Writers take turns, so what one reads holds when it writes."""
        self._is_changed = True
        lock = f"SELECT pg_advisory_xact_lock({WRITER_LOCK})"
        return self._transaction("BEGIN IMMEDIATE" if self.file else lock)

    def save_state(self, *, only_deliveries: bool = False) -> None:
        """Write to the state folder, if there is one."""
        if self._state_folder and self.file:
            state.save(self._state_folder, self.file, only_deliveries=only_deliveries)

    def close(self) -> None:
        self.engine.dispose()
        if self._is_changed:
            self.save_state()

    def _bring_up_to_date(self) -> None:
        known = migrations.revisions()
        with self.read() as db:
            current = migrations.revision_of(db.connection())
        if current == known[-1]:
            return
        if current and current not in known:
            raise StoreError(
                f"The store {self.place} has format {current}, which is newer than this program's "
                f"({known[-1]}). Upgrade paper-recommender, or restore an older backup."
            )
        with self.write() as db:
            if current and self.file and migrations.revision_of(db.connection()) == current:
                copy_file(self.file, self.file.with_name(f"{self.file.name}.format-{current}"))
            migrations.upgrade(db.connection())

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Session]:
        with self._explained(), Session(self.engine, expire_on_commit=False) as db, db.begin():
            if opening:
                db.connection().exec_driver_sql(opening)
            yield db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, DataError):
            raise  # our own bug, and nothing that an operator could mend
        except (DBAPIError, sqlite3.Error) as error:
            original = getattr(error, "orig", error)
            cause = redact(" ".join(str(original).split()))
            raise StoreError(
                f"The store {self.place} cannot be used: {cause}. {self._remedy(original)}."
            ) from error

    def _remedy(self, error: BaseException) -> str:
        code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""
        for codes, remedy in REMEDIES.items():
            if code.startswith(codes):
                return remedy
        if self.file:
            return "Make it and its folder writable, or set RECOMMEND_DATA_DIR to another folder"
        return "Check that the server runs, and RECOMMEND_DATABASE_URL"


def store_url(settings: Settings) -> URL:
    if settings.state and settings.database_url:
        raise UsageError("A state folder takes the place of RECOMMEND_DATABASE_URL. Unset one.")
    if settings.state:
        name = f"state-{short_hash(str(settings.state.resolve()), length=12)}.sqlite3"
        return URL.create("sqlite", database=str(settings.data_dir / name))
    if settings.database_url:
        return parse_url(settings.database_url.get_secret_value())
    return URL.create("sqlite", database=str(settings.data_dir / FILE_NAME))


def parse_url(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.password:
        remember(url.password)
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url
    raise UsageError(
        "The database address is not understood. "
        "Write postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///FILE."
    )


def _sqlite(url: URL, file: Path) -> Engine:
    remedy = "Set RECOMMEND_DATA_DIR to a writable folder."
    with explained(StoreError, f"The data folder {file.parent} cannot be made", remedy):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = create_engine(url, connect_args={"timeout": 60}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _record: Any) -> None:
        connection.isolation_level = None  # we begin transactions ourselves
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA journal_size_limit = 64000000")

    with engine.connect() as connection:
        if connection.scalar(text("PRAGMA journal_mode")) != "wal":
            # Two first runs that switch at once are refused without waiting.
            from filelock import FileLock

            try:
                with FileLock(f"{file}.setup"):
                    connection.execute(text("PRAGMA journal_mode = WAL"))
            except OSError as error:
                raise sqlite3.OperationalError(error.strerror) from error
    return engine


def _postgresql(url: URL) -> Engine:
    try:
        return create_engine(
            url, pool_pre_ping=True, hide_parameters=True, connect_args={"connect_timeout": 10}
        )
    except ImportError as error:
        raise StoreError(
            "PostgreSQL needs a driver. Install this package with its `postgres` extra."
        ) from error


def copy_file(store: Path, target: Path) -> None:
    """A whole copy of an SQLite store, made while it is in use."""
    try:
        with (
            replacing(target, private=True) as partial,
            closing(sqlite3.connect(store, timeout=60)) as source,
        ):
            source.execute("VACUUM INTO ?", [str(partial)])
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(
            f"The store cannot be copied to {target}: {cause}. "
            "Check that the folder exists, is writable and has room."
        ) from error
