"""What all parts of a profile share: empty keys, short forms and keys that do not belong."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, model_validator

from recommender.profile.problems import Unknown, either, nearest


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
