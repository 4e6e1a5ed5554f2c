"""Locks between the processes that share a store. Each ends with its holder, however that dies."""

import os
import threading
from enum import IntEnum
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, NullPool, create_engine, text
from sqlalchemy.exc import SQLAlchemyError

from recommender.errors import StoreError
from recommender.secrets import redact


class LockKind(IntEnum):
    """The values are PostgreSQL's keys: any that other programs are unlikely to use."""

    DAEMON = 0x7061_7001
    """Held by the one daemon that may act."""
    WORK = 0x7061_7002
    """Held while it works, so that no member is renamed or removed in the middle of a cycle."""


class Lock(Protocol):
    def acquire(self) -> bool:
        """False if another process has it."""

    def is_mine(self) -> bool:
        """Whether it still holds, at this moment."""

    def is_taken(self) -> bool:
        """Whether some other process has it."""

    def release(self) -> None: ...


def lock_on(store: URL, purpose: LockKind) -> Lock:
    if store.get_backend_name() != "sqlite":
        return _AdvisoryLock(store, purpose)
    return _FileLock(Path(f"{Path(store.database or '').resolve()}.{purpose.name.lower()}-lock"))


class _FileLock:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = FileLock(file, thread_local=False)

    def acquire(self) -> bool:
        return self._take(patience=0.5)  # `is_taken` elsewhere holds it for an instant

    def is_mine(self) -> bool:
        return self._lock.is_locked

    def is_taken(self) -> bool:
        if not os.path.exists(self._file):  # noqa: PTH110 (never raises)
            return False
        was_free = self._take(patience=0)
        self.release()
        return not was_free

    def release(self) -> None:
        self._lock.release(force=True)

    def _take(self, patience: float) -> bool:
        try:
            self._lock.acquire(timeout=patience, poll_interval=0.02)
        except Timeout:
            return False
        except OSError as error:
            raise StoreError(
                f"The lock {self._file} cannot be used: {error.strerror}. "
                "Run this as the user who owns the data folder."
            ) from error
        return True


# When the network parts, the holder gives up after 10 seconds and the server lets go after 30,
# so the holder has stopped before a standby can start.
_CLIENT_PATIENCE = {
    "connect_timeout": 10,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 4,
    "keepalives_interval": 2,
    "keepalives_count": 3,
}
_SERVER_PATIENCE = (
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; "
    "SET tcp_keepalives_count = 3; SET tcp_user_timeout = 30000"
)
_HOLDERS = (
    "SELECT count(*) > 0 FROM pg_locks WHERE locktype = 'advisory' AND granted "
    "AND classid = 0 AND objid = :key AND objsubid = 1 "
    "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


class _AdvisoryLock:
    """A PostgreSQL advisory lock. It has a connection of its own, and is lost with it."""

    def __init__(self, store: URL, key: int) -> None:
        self._engine = create_engine(
            store, poolclass=NullPool, isolation_level="AUTOCOMMIT", connect_args=_CLIENT_PATIENCE
        )
        self._key = int(key)
        self._turn = threading.RLock()
        self._connection: Connection | None = None
        self._held = False

    def acquire(self) -> bool:
        with self._turn:
            self._held = self._ask("SELECT pg_try_advisory_lock(:key)")
            return self._held

    def is_mine(self) -> bool:
        with self._turn:
            try:
                return self._held and self._ask(f"{_HOLDERS} AND pid = pg_backend_pid()")
            except StoreError:
                return False

    def is_taken(self) -> bool:
        with self._turn:
            try:
                return self._ask(_HOLDERS)
            finally:
                self.release()

    def release(self) -> None:
        with self._turn:
            connection, self._connection, self._held = self._connection, None, False
            if connection:
                connection.invalidate()
                connection.close()

    def _ask(self, question: str) -> bool:
        try:
            if self._connection is None:
                self._connection = self._engine.connect()
                self._connection.exec_driver_sql(_SERVER_PATIENCE)
            return bool(self._connection.scalar(text(question), {"key": self._key}))
        except SQLAlchemyError as error:
            self.release()
            cause = redact(" ".join(str(getattr(error, "orig", error)).split()))
            raise StoreError(
                f"PostgreSQL does not answer: {cause}. "
                "Check that the server runs, and RECOMMEND_DATABASE_URL."
            ) from error
