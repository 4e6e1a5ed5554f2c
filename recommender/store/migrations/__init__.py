"""Alembic's revisions. `Store` applies them when it is opened."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, ForeignKey, inspect, text

if TYPE_CHECKING:
    from alembic.config import Config


FOLDER = Path(__file__).parent


def revisions() -> list[str]:
    """Oldest first. The files' names tell, which spares every start the import of Alembic."""
    return sorted(file.name.partition("_")[0] for file in FOLDER.glob("versions/[0-9]*.py"))


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command

    command.upgrade(alembic_config(connection), revision)


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def part_of(column: str) -> ForeignKey:
    """For a revision: a reference to a row that this one is deleted with."""
    return ForeignKey(column, ondelete="CASCADE")
