"""Names of readers, authors and interests, and where messages go."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated

from pydantic import BeforeValidator

from recommender import identifiers, names
from recommender.profile.document import Unquoted
from recommender.profile.problems import shown, suggest
from recommender.profile.section import OneLine, is_off, listed, secret, text, words

_LONGEST_NAME = 80
_INITIALS = re.compile(r"([^\W\d_]\.[ -]?)+|[A-Z]")
_EMAIL = re.compile(r"[\w%+'-]+(\.[\w%+'-]+)*@([^\W_][\w-]*\.)+[^\W\d_][\w-]+")


def name(value: object) -> str:
    """A reader's or a channel's name, which ends up in commands, links and file names."""
    written = words(value)
    is_safe = written.isprintable() and not re.search(r'^[-.]|[/\\<>"`$|;*?:]', written)
    if not is_safe or len(written) > _LONGEST_NAME:
        raise ValueError(
            f"this name cannot be used; give one of up to {_LONGEST_NAME} letters, digits, "
            "spaces and . _ - that starts with a letter or a digit"
        )
    return written


def label(value: object) -> str:
    written = words(value)
    if not written.isprintable() or len(written) > 200:
        raise ValueError("this is no name for an interest; use a few words, and `about:` for more")
    return written


def interests(value: object) -> dict[object, object]:
    """The interests by name. One that is only a name is about what its name says."""
    named: dict[object, object] = {}
    for item in listed(value):
        for key, content in (item if isinstance(item, Mapping) else {words(item): None}).items():
            if key in ("name", "about", "liked"):
                raise ValueError(
                    "an interest starts with its name; write `my topic: {about: ..., liked: [...]}`"
                )
            if key in named:
                raise ValueError(f"the interest {shown(key)} is given twice; join the two")
            named[key] = _interest(content) or {"about": key}
    return named


def _interest(content: object) -> object:
    if isinstance(content, list | tuple):
        return content and {"liked": content}
    if isinstance(content, str):
        is_paper = identifiers.parse(content) or re.fullmatch(r"[\d.,\s]+|\S+\.\w{3,5}", content)
        return content and {"liked" if is_paper else "about": content}
    if isinstance(content, Mapping) and all(key in ("about", "liked") for key in content):
        return any(content.values()) and content
    return content


def authors(value: object) -> list[object]:
    """The value as a list of names. `Pearl, Judea` is one, and so is `[Pearl, J.]`."""
    if isinstance(value, str):
        people = names.split_authors(value)
        return list(people) if len(people) > 1 else listed(value)
    joined: list[object] = []
    for item in listed(value):
        if joined and isinstance(item, Unquoted) and _INITIALS.fullmatch(item):
            joined[-1] = f"{joined[-1]}, {item}"
        else:
            joined.append(item)
    return joined


def mutes(value: object) -> object:
    """Refuse `[Wang, Wei]`, which as two surnames would silently hide a great many papers."""
    given = value.get("authors", value.get("author")) if isinstance(value, Mapping) else None
    for pair in pairwise(authors(given)):
        if all(
            isinstance(word, Unquoted) and re.fullmatch(r"[A-Za-zÀ-ž-]+", word) for word in pair
        ):
            last, first = pair
            raise ValueError(
                f'{last}, {first} may be one author or two; write ["{last}, {first}"] for one, '
                f'or ["{last}", "{first}"] for two'
            )
    return value


def email(value: object) -> str:
    written = re.sub(r"^[^<>@]*<(.*)>$", r"\1", text(value))
    if not written or (len(written) < 255 and _EMAIL.fullmatch(written)):
        return written
    raise ValueError(
        "email is not one address; write it like you@example.org, "
        "and put any further address or URL under `channels:`"
    )


def channel_url(value: object) -> str:
    written = secret(value)
    if _EMAIL.fullmatch(written):
        raise ValueError("this channel is only an address; write it after `email:` at the top")
    if not re.match(r"[A-Za-z][\w+.-]*://\S|\$\{", written):
        raise ValueError(
            "this channel is not a URL; give an Apprise URL, or ${NAME} for one in secrets.env"
        )
    return written


def mailbox(value: object) -> bool | str:
    """The value of `replies`: an IMAP URL, `False`, or `True` for the mail channel's account."""
    if is_off(value) or str(value).lower() in ("true", "yes", "on"):
        return not is_off(value)
    if not re.match(r"(?i)imaps?://\S|\$\{", written := secret(value)):
        raise ValueError(
            "replies names no mailbox; write true for the mail channel's own account, "
            "or ${NAME} for a secret that holds imaps://USER:PASSWORD@HOST"
        )
    return written


def slack_member(value: object) -> str:
    written = text(value).strip("<@>")
    if written and not re.fullmatch(r"[UW][A-Z0-9]{2,}", written):
        raise ValueError(
            f"{shown(value)} is not a Slack member ID, such as U012ABCDEF; "
            "open your profile in Slack, and choose Copy member ID"
        )
    return written


def channels(value: object) -> object:
    """The channels by name, whether or not each is written after a dash."""
    items = listed(value)
    if not all(isinstance(item, Mapping) and "url" not in item for item in items):
        raise ValueError("each channel needs a name; write `channels: {mail: '${MAIL_URL}'}`")
    pairs = [pair for item in items if isinstance(item, Mapping) for pair in item.items()]
    if len(dict(pairs)) < len(pairs):
        raise ValueError("two channels have the same name; rename one")
    return dict(pairs)


def message_kind(value: object) -> str:
    kinds = ("digests", "alerts")
    if (kind := words(value).lower().removesuffix("s") + "s") in kinds:
        return kind
    remedy = suggest(kind, kinds, "write digests, alerts or both in a list")
    raise ValueError(f"{shown(value)} cannot be sent; {remedy}")


Authors = Annotated[tuple[OneLine, ...], BeforeValidator(authors)]
