"""Saying what is wrong with a profile: in plain words, with a remedy, and without its secrets."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Problem:
    file: Path
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.text}"


@dataclass(frozen=True)
class Unknown:
    """Stands in for the value of a key that does not belong, and carries what to do about it."""

    remedy: str


def shown(value: object) -> str:
    """A value that is safe to quote: short, printable, and with nothing that could be a secret."""
    if isinstance(value, Mapping | list | tuple):
        return "a list" if isinstance(value, list | tuple) else "a `key: value` entry"
    words = ["…" if _may_be_secret(word) else word for word in str(value)[:500].split()]
    text = "".join(letter for letter in " ".join(words) if letter.isprintable())
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'


def _may_be_secret(word: str) -> bool:
    runs = re.findall(r"[A-Za-z\d]{16,}", word)
    is_token = any(not run.isalpha() and not run.isdigit() for run in runs)
    return is_token or bool(re.search("://|@|=", word))


def key_name(key: object) -> str:
    """The key in quotes if it is plain words. A slip can turn part of a password into a key."""
    is_words = re.fullmatch(r"[^\W\d]{1,20}([ -][^\W\d]{1,20}){0,5}", str(key))
    return f'"{key}"' if is_words else "this key"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.7) -> str | None:
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower()[:80], by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[close[0]] if close else None


def suggest(word: str, choices: Iterable[str], otherwise: str) -> str:
    close = nearest(word, choices)
    return f"did you mean {close}?" if close else otherwise


def either(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def describe(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors as `problem; remedy`."""
    key = next((step for step in reversed(error["loc"]) if isinstance(step, str)), "")
    if isinstance(error["input"], Unknown):
        return f"{key_name(key)} is not known here; {error['input'].remedy}"
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if error["type"] == "missing":
        return f"{key} has no value; give it one, or remove the entry"
    if error["type"].startswith("bool"):
        return f"{key} is {shown(error['input'])}; write true or false"
    return f"the value of {key_name(key)} is not text; correct it, or put it in quotes"
