"""A profile as it last loaded, kept for restarts, and without a secret.

A secret that is written out in the profile is stored as a fingerprint. The broken file nearly
always still holds it, and there the fingerprint finds it again.
"""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from recommender.encoding import decode
from recommender.errors import FormatError
from recommender.paper import short_hash
from recommender.profile import Profile

_REFERENCE = re.compile(r"\$\{\s*\w+\s*\}")
_FINGERPRINT = "fingerprint:"
# A password could be guessed from its hash, so logins and most parameters are left out of it.
_GUESSABLE = re.compile(r"(?<=://)[^?]*@|[?&](?!to=)[^&]*")


def without_secrets(profile: Profile) -> dict[str, Any]:
    content = profile.model_dump(mode="json", exclude_defaults=True)
    _change_secrets(
        content, lambda text: text if _REFERENCE.fullmatch(text) else _fingerprint(text)
    )
    return content


def restored(content: dict[str, Any], files: Iterable[Path]) -> Profile | None:
    """`None` if one of its secrets is in none of the files any more."""
    words = {word for file in files for word in _words(file)}

    def secret(stored: str) -> str:
        if not stored.startswith(_FINGERPRINT):
            return stored
        (found,) = (word for word in words if _fingerprint(word) == stored)
        return found

    try:
        _change_secrets(content, secret)
        return Profile.model_validate(content)
    except ValueError:  # also from a profile that this version no longer accepts
        return None


def _change_secrets(content: dict[str, Any], change: Callable[[str], str]) -> None:
    likes = [*content.get("liked", ()), *content.get("disliked", ())]
    likes += [
        like for one in content.get("interests", {}).values() for like in one.get("liked", ())
    ]
    places = [
        *((channel, "url") for channel in content.get("channels", {}).values()),
        *((source, "feed") for source in content.get("sources", ())),
        *((like.get("zotero", {}), "key") for like in likes),
    ]
    for holder, key in places:
        if holder.get(key):
            holder[key] = change(holder[key])


def _fingerprint(secret: str) -> str:
    return _FINGERPRINT + short_hash(_GUESSABLE.sub("", secret), length=8)


def _words(file: Path) -> list[str]:
    try:
        text = decode(file.read_bytes(), str(file))
    except (OSError, FormatError):
        return []
    words = re.findall(r"(?:\$\{\w+\}|[^\s\"'{}])+", re.sub(r"(?m)(^|\s)#.*", "", text))
    return [word.rstrip(",]") for word in words]
