"""Column types that behave alike on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, DateTime, Dialect, TypeDecorator
from sqlmodel import Field


class Moment(TypeDecorator[datetime]):
    """An instant. SQLite drops time zones, so both databases hold plain UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def moment(**options: Any) -> Any:
    return Field(sa_type=Moment, **options)


def json(empty: type) -> Any:
    return Field(sa_type=JSON, default_factory=empty)


def part_of(column: str, **options: Any) -> Any:
    """A reference to a row that this one goes with when it is deleted."""
    return Field(foreign_key=column, ondelete="CASCADE", **options)
