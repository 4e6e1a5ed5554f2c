"""When a reader hears about papers, and where."""

import datetime as dt
from typing import Annotated, ClassVar, Literal
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field

from recommender.errors import UsageError
from recommender.profile.section import Section
from recommender.profile.spelling import basics, people, times

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

MessageKind = Annotated[Literal["digests", "alerts"], BeforeValidator(people.message_kind)]


def _length(value: object) -> float:
    return basics.number(value, "papers", 1, 500)


class Schedule(Section):
    """When the digest is sent, and how long it is."""

    EXAMPLE = 'digest: {at: "08:00", days: mon-fri}'
    HINTS: ClassVar = {
        **dict.fromkeys(("time", "hour"), "at"),
        **dict.fromkeys(("tz", "zone"), "timezone"),
        **dict.fromkeys(("top", "count", "limit", "size", "max"), "papers"),
        **dict.fromkeys(("frequency", "every"), "days"),
    }

    at: Annotated[dt.time, BeforeValidator(times.time_of_day)] = Field(
        default=dt.time(8), description="The time of day: 08:00, 17:30 or 8am."
    )
    days: Annotated[tuple[Day, ...], BeforeValidator(times.days)] = Field(
        default=DAYS,
        description="mon-fri, [tue, thu], daily, weekdays, weekends or weekly (Monday).",
    )
    timezone: Annotated[str, BeforeValidator(times.time_zone)] = Field(
        default="", description="Such as Europe/Berlin; the machine's if left out."
    )
    papers: Annotated[int, BeforeValidator(_length)] = Field(
        default=10, description="The most papers in one digest."
    )

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else _local_zone()


def _local_zone() -> ZoneInfo:
    import tzlocal

    try:
        return tzlocal.get_localzone()
    except (LookupError, ValueError, OSError):
        raise UsageError(
            "This machine's time zone cannot be told. "
            "Set one under `digest:`, as in `timezone: Europe/Berlin`."
        ) from None


def _budget(value: object) -> float:
    return 0 if basics.is_off(value) else basics.number(value, "per_week", 0, 500, whole=False)


class Alerts(Section):
    """Exceptional papers, sent at once. Off unless asked for."""

    SHORT = "per_week"
    HINTS: ClassVar = {"threshold": "per_week", "budget": "per_week", "quiet_hours": "quiet"}

    per_week: Annotated[float, BeforeValidator(_budget)] = Field(
        default=0, description="About how many alerts a week; 0 is none."
    )
    quiet: Annotated[tuple[dt.time, dt.time] | None, BeforeValidator(times.quiet_hours)] = Field(
        default=None, description="Hours without alerts, in the digest's time zone: 22:00-07:00."
    )


class Channel(Section):
    """Where messages go."""

    SHORT = "url"

    url: Annotated[str, BeforeValidator(people.channel_url)] = Field(
        repr=False, description="An Apprise URL, best as ${NAME}."
    )
    send: Annotated[tuple[MessageKind, ...], BeforeValidator(basics.separated)] = Field(
        default=("digests", "alerts"), description="digests, alerts or both."
    )
