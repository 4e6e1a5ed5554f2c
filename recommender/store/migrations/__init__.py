"""Alembic's revisions, applied when a store is opened."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from recommender.errors import StoreError
from recommender.store.backup import copy_file

if TYPE_CHECKING:
    from alembic.config import Config

    from recommender.store.database import Store

FOLDER = Path(__file__).parent


def revisions() -> list[str]:
    """Oldest first. The files' names tell, which spares every start the import of Alembic."""
    return sorted(file.name.partition("_")[0] for file in FOLDER.glob("versions/[0-9]*.py"))


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config


def bring_up_to_date(store: "Store") -> None:
    known = revisions()
    with store.read() as db:
        current = _revision(db.connection())
    if current == known[-1]:
        return
    if current and current not in known:
        raise StoreError(
            f"The store {store.place} has format {current}, which is newer than this program's "
            f"({known[-1]}). Upgrade paper-recommender, or restore an older backup."
        )
    from alembic import command

    with store.write() as db:
        if current and store.file and _revision(db.connection()) == current:
            copy_file(store.file, store.file.with_name(f"{store.file.name}.format-{current}"))
        command.upgrade(alembic_config(db.connection()), "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision
