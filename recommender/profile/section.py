"""What all parts of a profile share: short forms, unknown keys, and how values are written."""

import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator

from recommender.profile.problems import Unknown, either, nearest, shown


class Section(BaseModel):
    # Built on first use, so that a command pays only for the sections its profile has.
    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, hide_input_in_errors=True
    )

    EXAMPLE: ClassVar[str] = "key: value"
    """Shown when something other than keys was written."""
    SHORT: ClassVar[str] = ""
    """The key that a value without keys is for."""
    ALSO: ClassVar[Mapping[str, str]] = {}
    """Other spellings of keys."""
    HINTS: ClassVar[Mapping[str, str]] = {}
    """For words that people try and that look like no key: the key they want."""

    @classmethod
    def keys_to_write(cls) -> list[str]:
        return [key for key in cls.model_fields if key != "path"]

    @model_validator(mode="before")
    @classmethod
    def _as_written(cls, value: object) -> object:
        if isinstance(value, Section):
            return value
        if not isinstance(value, Mapping):
            if not cls.SHORT:
                raise ValueError(f"keys are expected here; write it like `{cls.EXAMPLE}`")
            value = {cls.SHORT: value}
        known: dict[str, object] = {}
        for written, content in value.items():
            key = cls.ALSO.get(written, written)
            if key != written and key in value:
                known[written] = Unknown(f"join it with {key}")
            elif key not in cls.model_fields:
                known[key] = Unknown(cls._remedy(str(key), content))
            elif content is not None:
                known[key] = content
        return known

    @classmethod
    def _remedy(cls, key: str, content: object) -> str:
        keys = cls.keys_to_write()
        if key.partition(":")[0] in keys:
            return "put a space after the colon"
        if close := nearest(key, [*keys, *cls.HINTS]):
            return f"did you mean {cls.HINTS.get(close, close)}?"
        if content is None:
            return f"use {either(keys)}, or put text that holds a comma in quotes"
        return f"use {either(keys)}"


def text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError(
            f"{shown(value)} stands where one piece of text belongs; "
            "give one, in quotes if it holds a colon or brackets"
        )
    return unicodedata.normalize("NFC", str(value)).strip()


def words(value: object) -> str:
    """Text on one line, which may not be empty."""
    if line := " ".join(text(value).split()):
        return line
    raise ValueError("this value is empty; fill it in, or remove it")


def paragraph(value: object) -> str:
    return "\n".join(map(text, listed(value))).strip()


def listed(value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value in ("", None) else [value]


def separated(value: object, separator: str = "[,;，、\n]") -> list[object]:
    """A list as it is, or one piece of text cut at its commas."""
    if not isinstance(value, str):
        return listed(value)
    if re.match(r"-\S.* -\S", value):
        raise ValueError("there is no space after the dashes; write `- value`")
    return [part.strip() for part in re.split(separator, value) if part.strip()]


def is_off(value: object) -> bool:
    return str(value).lower() in ("off", "no", "none", "false")


def unless_off(value: object) -> object:
    return None if is_off(value) else value


def lower_case_keys(entry: Mapping[object, object]) -> dict[str, object]:
    """The entry with its keys in lower case, since people write arXiv, PubMed and DOI."""
    lowered = {str(key).lower(): value for key, value in entry.items()}
    if len(lowered) < len(entry):
        raise ValueError("a key is given twice in this entry; start a new entry with a dash")
    return lowered


def number(value: object, key: str, least: int, most: int, whole: bool = True) -> float:
    written = str(value).strip()
    pattern = r"\d{1,9}(\.0)?" if whole else r"\d{0,9}\.?\d{1,20}|\d{1,3},\d\d?"
    if re.fullmatch(pattern, written):
        amount = float(written.replace(",", "."))
        if least <= amount <= most:
            return amount
    kind = "whole number" if whole else "number"
    raise ValueError(f"{key} is {shown(value)}; use a {kind} from {least} to {most}")


def location(value: object, info: ValidationInfo) -> Path:
    """An absolute path. A relative one starts at the profile's folder."""
    written = str(value) if isinstance(value, Path) else text(value)
    if "://" in written:
        raise ValueError("file is a web address; save the file first, or follow it with `feed:`")
    if re.match(r"\$[A-Z{]|%\w+%", written):
        raise ValueError("variables are not read in a path; write it out, or start it with ~/")
    if not written or len(written) > 4096 or re.search(r"[\x00-\x1f]", written):
        raise ValueError("this is not a path; name one file, folder or pattern")
    try:
        path = Path(written).expanduser()
    except RuntimeError:
        raise ValueError(f"{shown(written)} names no home folder; start it with ~/") from None
    return Path(os.path.normpath(Path((info.context or {}).get("folder", ""), path).absolute()))


def secret(value: object) -> str:
    """Text that may hold ${NAME}. No message here repeats any of it."""
    written = value.strip() if isinstance(value, str) else text(value)
    rest = re.sub(r"\$\{\s*[A-Za-z_][A-Za-z0-9_]*\s*\}", "x", written)
    if re.search(r"\$\{|\{\{|^\$[\w(]", rest):
        raise ValueError(
            "a secret is named wrongly here; write ${NAME}, with letters, digits and _ in braces"
        )
    return written


Text = Annotated[str, BeforeValidator(text)]
Paragraph = Annotated[str, BeforeValidator(paragraph)]
OneLine = Annotated[str, BeforeValidator(words)]
Terms = Annotated[tuple[OneLine, ...], BeforeValidator(separated)]
Location = Annotated[Path, BeforeValidator(location)]
Secret = Annotated[str, BeforeValidator(secret)]
