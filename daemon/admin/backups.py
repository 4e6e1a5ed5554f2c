"""Keeping the store safe: backing it up with the web's signing key, restoring it, moving it."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from daemon.web.links import FILE_NAME as KEY_FILE
from recommender.clock import system_clock
from recommender.errors import RecommenderError, StoreError, UsageError
from recommender.files import replacing
from recommender.settings import Settings
from recommender.store import backups
from recommender.store.database import FILE_NAME, Store, copy_file, parse_url, store_url
from recommender.store.locks import Lock, LockKind, lock_on

BACKUP_HEADS = (b"SQLite format 3\0", b"PGDMP")


def back_up(settings: Settings, named: Path | None) -> tuple[Path, Path | None]:
    """Copy the store and any signing key. Gives the paths of the two copies."""
    store, key = _sqlite_file(settings), settings.data_dir / KEY_FILE
    with _explained("No backup can be made"):
        if store and not store.is_file():
            raise UsageError(f"There is no store at {store}. Check RECOMMEND_DATA_DIR.")
        target = _target(settings, named, store)
        if store:
            copy_file(store, target)
        else:
            backups.dump(store_url(settings), target)
        return target, _copy_key(key, _key_beside(target)) if key.exists() else None


def restore(settings: Settings, backup: Path) -> Path | None:
    """Put a backup in the store's place. Gives where the replaced store is kept, if any."""
    url, store = store_url(settings), _sqlite_file(settings)
    if store is None:
        database = f"--dbname={backups.address_without_password(url)}"
        command = ["pg_restore", "--no-owner", "--single-transaction", database, str(backup)]
        raise UsageError(
            "PostgreSQL restores with a program of its own. Stop every daemon, make the database "
            f"anew, and run: {shlex.join(command)}"
        )
    aside = store.with_name(f"{store.name}.replaced-{_stamp()}")
    key = settings.data_dir / KEY_FILE
    with _explained("The backup cannot be restored"):
        if backup.resolve() == store.resolve():
            raise UsageError(f"{backup} is the store itself. Give a backup of it.")
        store.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _without_daemon(lock_on(url, LockKind.DAEMON)), ExitStack() as keys:
            # The keys are written first, and take their places only if the store does.
            if _key_beside(backup).exists():
                for old, new in ((_key_beside(backup), key), (key, _key_beside(aside))):
                    if old.exists():
                        partial = keys.enter_context(replacing(new, private=True))
                        partial.write_bytes(old.read_bytes())
            had_store = backups.restore_file(backup, store, aside)
    return aside if had_store else None


def move_to_postgresql(settings: Settings, file: Path | None, url: str | None) -> dict[str, int]:
    """Copy an SQLite store into PostgreSQL. Gives the number of rows in each table."""
    if not url and settings.database_url:
        url = settings.database_url.get_secret_value()
    if not url or parse_url(url).get_backend_name() == "sqlite":
        raise UsageError("Give the new database as postgresql://USER@HOST/DATABASE.")
    file = (file or _sqlite_file(settings) or settings.data_dir / FILE_NAME).expanduser()
    if not file.is_file():
        raise UsageError(f"There is no store at {file}. Name the SQLite file with --from.")
    old, new = backups.file_url(file), parse_url(url)
    with (
        closing(Store(old)) as source,
        closing(Store(new)) as target,
        _without_daemon(lock_on(old, LockKind.DAEMON)),
        _without_daemon(lock_on(new, LockKind.DAEMON)),
    ):
        return backups.copy_store(source, target)


def _sqlite_file(settings: Settings) -> Path | None:
    url = store_url(settings)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def _target(settings: Settings, named: Path | None, store: Path | None) -> Path:
    target = (named or settings.data_dir / "backups").expanduser().absolute()
    if named is None:
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
    if target.is_dir():
        return target / f"store-{_stamp()}.{'sqlite3' if store else 'dump'}"
    if store and str(target.resolve()) in (f"{store.resolve()}{s}" for s in ("", "-wal", "-shm")):
        raise UsageError(f"{target} is the store itself. Give another file.")
    if target.exists() and not _is_replaceable(target):
        raise UsageError(f"{target} exists, and is no earlier backup. Give another file.")
    return target


def _is_replaceable(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as content:
        head = content.read(16)
    return not head or head.startswith(BACKUP_HEADS)


def _key_beside(copy: Path) -> Path:
    return copy.with_name(f"{copy.name}.key")


def _copy_key(key: Path, target: Path) -> Path:
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(target, private=True) as partial:
        partial.write_bytes(key.read_bytes())
    return target


def _stamp() -> str:
    return f"{system_clock():%Y%m%d-%H%M%S.%f}"[:-3]


@contextmanager
def _without_daemon(lock: Lock) -> Iterator[None]:
    try:
        if not lock.acquire():
            raise RecommenderError("A daemon is running on the store. Stop it, and try again.")
        yield
    finally:
        lock.release()


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"{failure}: {f'{error.filename}: ' if error.filename else ''}{error.strerror}. "
            "Check that this user may use it, and that its disk has room."
        ) from None
