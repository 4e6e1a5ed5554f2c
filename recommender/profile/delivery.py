"""When a reader hears about papers, and where."""

import datetime as dt
import re
import zoneinfo
from functools import cache
from typing import Annotated, ClassVar, Literal, get_args
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field

from recommender.errors import UsageError
from recommender.profile import people, section
from recommender.profile.problems import nearest, shown
from recommender.profile.section import Section, is_off, listed, separated, text, words

_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SPANS = {
    "daily": "mon-sun",
    "everyday": "mon-sun",
    "all": "mon-sun",
    "weekdays": "mon-fri",
    "weekends": "sat-sun",
    "weekly": "mon",
}
_TO = r" ?(?:[-–—]+|\bto\b|\bthrough\b|\buntil\b) ?"
_TIME = re.compile(r"(\d\d?)(?:[:.h](\d\d)(?::(\d\d))?|h)? ?(?:([ap])\.?m\.?)?")
_NAMED_TIMES = {"noon": "12:00", "midnight": "0:00", "24:00": "0:00", "24": "0:00"}
# These exist as zones, but ignore the summer time that those who write them live by.
_ABBREVIATIONS = {
    "America/New_York": ("EST", "EDT", "ET"),
    "America/Chicago": ("CDT", "CT"),
    "America/Denver": ("MST", "MDT", "MT"),
    "America/Los_Angeles": ("PST", "PDT", "PT"),
    "Europe/Berlin": ("CEST",),
    "Europe/London": ("BST",),
}


def time_of_day(value: object) -> dt.time:
    if isinstance(value, dt.time):
        return value
    written = re.sub(r"^(\d\d)(\d\d)$", r"\1:\2", words(value).lower())
    if match := _TIME.fullmatch(_NAMED_TIMES.get(written, written)):
        hour, minute, second = (int(part or 0) for part in match.groups()[:3])
        if (1 <= hour <= 12 if match[4] else hour < 24) and max(minute, second) < 60:
            hour = hour % 12 + 12 * (match[4] == "p") if match[4] else hour
            return dt.time(hour, minute, second)
    raise ValueError(f"{shown(value)} is not a time of day; write it like 08:00, 17:30 or 8am")


def quiet_hours(value: object) -> tuple[dt.time, dt.time] | None:
    ends = listed(value)
    if len(ends) == 1:
        if is_off(ends[0]):
            return None
        ends = separated(words(ends[0]), _TO)
    if not ends:
        return None
    # "10-7am" may start at ten in the morning or at night.
    halves = {str(end).lower().rstrip(".").endswith("m") for end in ends if str(end)[:1].isdigit()}
    if len(ends) != 2 or len(halves) > 1:
        raise ValueError("quiet needs a start and an end; write 22:00-07:00 or 10pm-7am")
    start, end = map(time_of_day, ends)
    if start == end:
        raise ValueError("quiet starts when it ends; give two times, as in 22:00-07:00")
    return start, end


def weekdays(value: object) -> list[str]:
    """The days meant, in the order of the week."""
    written = " ".join(map(text, listed(value))).lower().replace("every day", "daily")
    parts = separated(re.sub(_TO, "-", written), r"[\s,;/&]|\b(?:and|every|on)\b")
    parts = [part for part in parts if part != "weekly"] or parts  # "weekly on Friday"
    if not parts:
        raise ValueError("days is empty; name a day, or stop all messages with `paused: true`")
    chosen = {day for part in parts for day in _span(str(part))}
    return [_WEEK[day][:3] for day in sorted(chosen)]


def _span(written: str) -> list[int]:
    spelt_out = _SPANS.get(written) or _SPANS.get(f"{written}s", written)
    first, dash, last = spelt_out.partition("-")
    start, end = _day(first), _day(last if dash else first)
    return [(start + step) % 7 for step in range((end - start) % 7 + 1)]


def _day(written: str) -> int:
    start = written.rstrip(".")
    for number, day in enumerate(_WEEK):
        if len(start) > 1 and f"{day}s".startswith(start):
            return number
    choices = (*_WEEK, *(day[:3] for day in _WEEK), *_SPANS)
    close = nearest(written, choices, cutoff=0.6)
    remedy = f"did you mean {close}?" if close else "write mon-fri, [tue, thu], daily or weekly"
    raise ValueError(f"{shown(written)} is not a day; {remedy}")


def time_zone(value: object) -> str:
    written = text(value).replace(" ", "_")
    for zone, abbreviations in _ABBREVIATIONS.items():
        if written.upper() in abbreviations:
            raise ValueError(f"{written} is only an abbreviation; did you mean {zone}?")
    if not written or _is_zone(written):
        return written
    zones = _zones()
    if written.lower() in zones:
        return zones[written.lower()]
    by_city = {name.rpartition("/")[2]: zone for name, zone in zones.items() if "/" in name}
    by_city = {city: zone for city, zone in by_city.items() if not zone.startswith("Etc/")}
    city = nearest(written.rpartition("/")[2], by_city, cutoff=0.8)
    remedy = f"did you mean {by_city[city]}?" if city else "name one like Europe/Berlin"
    raise ValueError(f"{shown(value)} is not a time zone; {remedy}")


def _is_zone(name: str) -> bool:
    """Whether this is a zone's exact name. Opening it is quicker than listing them all."""
    try:
        return bool(re.fullmatch(r"[A-Z][\w/+-]{1,40}", name) and zoneinfo.ZoneInfo(name))
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return False


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in sorted(zoneinfo.available_timezones())}


Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = get_args(Day)

Sendable = Annotated[Literal["digests", "alerts"], BeforeValidator(people.message_kind)]


def _length(value: object) -> float:
    return section.number(value, "papers", 1, 500)


class Schedule(Section):
    """When the digest is sent, and how long it is."""

    EXAMPLE = 'digest: {at: "08:00", days: mon-fri}'
    HINTS: ClassVar = {
        **dict.fromkeys(("time", "hour"), "at"),
        **dict.fromkeys(("tz", "zone"), "timezone"),
        **dict.fromkeys(("top", "count", "limit", "size", "max"), "papers"),
        **dict.fromkeys(("frequency", "every"), "days"),
    }

    at: Annotated[dt.time, BeforeValidator(time_of_day)] = Field(
        default=dt.time(8), description="The time of day: 08:00, 17:30 or 8am."
    )
    days: Annotated[tuple[Day, ...], BeforeValidator(weekdays)] = Field(
        default=DAYS,
        description="mon-fri, [tue, thu], daily, weekdays, weekends or weekly (Monday).",
    )
    timezone: Annotated[str, BeforeValidator(time_zone)] = Field(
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
    return 0 if section.is_off(value) else section.number(value, "per_week", 0, 500, whole=False)


class Alerts(Section):
    """Exceptional papers, sent at once. Off unless asked for."""

    SHORT = "per_week"
    HINTS: ClassVar = {"threshold": "per_week", "budget": "per_week", "quiet_hours": "quiet"}

    per_week: Annotated[float, BeforeValidator(_budget)] = Field(
        default=0, description="About how many alerts a week; 0 is none."
    )
    quiet: Annotated[tuple[dt.time, dt.time] | None, BeforeValidator(quiet_hours)] = Field(
        default=None, description="Hours without alerts, in the digest's time zone: 22:00-07:00."
    )


class Channel(Section):
    """Where messages go."""

    SHORT = "url"

    url: Annotated[str, BeforeValidator(people.channel_url)] = Field(
        repr=False, description="An Apprise URL, best as ${NAME}."
    )
    send: Annotated[tuple[Sendable, ...], BeforeValidator(section.separated)] = Field(
        default=("digests", "alerts"), description="digests, alerts or both."
    )
    shared: bool = Field(
        default=False,
        description="Whether others read it. Unless set, all is shared but mail to one address.",
    )
    voter: Annotated[str, BeforeValidator(people.slack_member)] = Field(
        default="", description="With a Slack bot token: the member whose reactions are votes."
    )
