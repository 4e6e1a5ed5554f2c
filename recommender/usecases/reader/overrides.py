"""Settings changed in the web inbox. Where the file disagrees, the newer statement wins.

Each change is kept with what the file said then. If the file says something else now, it is newer.
"""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from recommender.errors import UsageError
from recommender.profile import Profile

KEYS = (
    *("about", "paused", "digest.at", "digest.days", "digest.timezone", "digest.papers"),
    *("follow.authors", "follow.keywords", "mute.authors", "mute.keywords"),
)
SECTIONS = {key.partition(".")[0] for key in KEYS}
Overrides = dict[str, Any]


def applied(overrides: Overrides, profile: Profile) -> Profile:
    return _with(profile, {key: change["value"] for key, change in overrides.items()})


def standing(overrides: Overrides, profile: Profile) -> Overrides:
    """The changes that the file has not overtaken."""
    if not overrides:
        return {}
    written = _values(profile)
    current = {
        key: {"value": _reconciled(key, change, written[key]), "file": written[key]}
        for key, change in overrides.items()
    }
    return {key: change for key, change in current.items() if change["value"] != change["file"]}


def changed(overrides: Overrides, profile: Profile, changes: Mapping[str, object]) -> Overrides:
    written, wanted = _values(profile), _values(_with(profile, changes))
    new = {key: {"value": wanted[key], "file": written[key]} for key in changes}
    return standing(overrides | new, profile)


def _reconciled(key: str, change: dict[str, Any], written: Any) -> Any:
    value, before = change["value"], change["file"]
    if written == before:
        return value
    if not key.startswith(("follow.", "mute.")):
        return written
    # Each rule of a list is a statement of its own.
    kept = [rule for rule in value if rule in written or rule not in before]
    return kept + [rule for rule in written if rule not in before and rule not in kept]


def _values(profile: Profile) -> dict[str, Any]:
    sections = profile.model_dump(mode="json", include=SECTIONS)
    paths = {key: key.partition(".") for key in KEYS}
    return {key: sections[a][b] if b else sections[a] for key, (a, _, b) in paths.items()}


def _with(profile: Profile, values: Mapping[str, object]) -> Profile:
    if not values:
        return profile
    sections = profile.model_dump(mode="json", include=SECTIONS)
    for key, value in values.items():
        section, _, field = key.partition(".")
        sections[section] = sections[section] | {field: value} if field else value
    try:
        checked = Profile.model_validate(sections | {"name": profile.name})
    except ValidationError as error:
        causes = (problem["msg"].removeprefix("Value error, ") for problem in error.errors())
        raise UsageError("\n".join(causes)) from None
    return profile.model_copy(update={name: getattr(checked, name) for name in SECTIONS})
