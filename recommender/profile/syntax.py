"""Mending what editors do to YAML, and explaining what is still not YAML."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

from recommender.profile.problems import Problem

MOST_BYTES = 16 * 2**20
MOST_VALUES = 200_000
MOST_LEVELS = 20

# The C parser is many times quicker, and comes with every usual build of PyYAML.
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff\ufffe\uffff]")
_ODD_SPACE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\xa0\u2000-\u200a\u2028\u2029\u202f\u3000]"
)
_TABBED_MARGIN = re.compile(r"^ *-?\t[ \t]*(?:-\t+)?", re.MULTILINE)
_BULLET = re.compile(r"^( *)[–—•] ", re.MULTILINE)
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_CURLY = re.compile(r'[“„”][^“„”"\n]*[”“"]|"[^“„”"\n]*”|‘[^‘\n]*’')

# By the first pattern that the line, or else the parser's complaint, matches.
_BY_LINE = {
    r"^ *(- )?[a-z_]+:[^\s/]": "there is no space after the colon; write `key: value`",
    r"^ *-[^\s-]": "there is no space after the dash; write `- value`",
    r"^ *\w+ *[=：]": "this line has no colon after its key; write `key: value`",
    r"^ *(- |\w+: +)[*&@`%>|]": "YAML gives this first character a meaning; put the text in quotes",
    r"""^ *(- |\w+: +)("[^"]*"|'[^']*') *[^\s#:]""": (
        "text follows the closing quote; put the whole value in quotes of the other kind"
    ),
    r"^ *(- )?\w+: +[^\s\[{\"'][^#]*:( |$)": "this text holds a colon; put it in quotes",
}
_BY_COMPLAINT = {
    "depth": f"this is nested over {MOST_LEVELS} deep; check the brackets",
    "escape|hexdecimal": "a \\ in double quotes is read as an escape; use 'single quotes'",
    "quoted scalar": "a quote is opened and not closed; close it",
    "flow": "a [ or { is not closed, or holds text with brackets in it; "
    "close it, and put such text in quotes",
    "simple key": "this line is neither `key: value` nor `- entry`; "
    "correct it, or indent it if it continues the line above",
    "mapping values": "a colon is out of place; line this key up with its neighbours "
    "and check the colon on the line above, or put text that holds a colon in quotes",
    "block": "this line does not fit those above it; check its indentation and its quotes",
    "": "this is not YAML; check the indentation, and put text with punctuation in quotes",
}


def events(text: str) -> Iterator[Any]:
    mark: Any = None
    try:
        for event in yaml.parse(text, Loader=_PARSER):
            mark = event.end_mark
            yield event
    except (ValueError, OverflowError):  # a tag or an escape that stands for no character
        raise yaml.MarkedYAMLError(problem_mark=mark) from None


def tab_widths(text: str) -> tuple[int, ...]:
    """How wide the author's editor may have shown a tab, in the order to try."""
    return (4, 8, 2) if "\t" in text else (4,)


def tidy(text: str, tab_width: int) -> str:
    """Undo tabs, curly quotes, bullets, code fences and odd spaces. Every line keeps its number."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    text = _TABBED_MARGIN.sub(lambda margin: margin[0].expandtabs(tab_width), text)
    text = _FENCE.sub("", _BULLET.sub(r"\1- ", text))
    return _straightened(text) if _CURLY.search(text) else text


def _straightened(text: str) -> str:
    """Curly quotes around a whole value are YAML's quotes; within text they are text."""
    values = set(_value_places(_CURLY.sub(lambda quoted: "x" * len(quoted[0]), text)))

    def straighten(number: int, quoted: re.Match[str]) -> str:
        if (number, *quoted.span()) not in values:
            return quoted[0]
        return "'" + quoted[0][1:-1].replace("'", "''") + "'"

    lines = enumerate(text.split("\n"))
    return "\n".join(_CURLY.sub(partial(straighten, number), line) for number, line in lines)


def _value_places(text: str) -> Iterator[tuple[int, int, int]]:
    """Line, start and end of each value, as far as the text is YAML within the limits."""
    level = 0
    with suppress(yaml.YAMLError):
        for event in islice(events(text), 2 * MOST_VALUES):
            level += isinstance(event, yaml.CollectionStartEvent)
            level -= isinstance(event, yaml.CollectionEndEvent)
            if level > MOST_LEVELS:
                return
            start, end = event.start_mark, event.end_mark
            if isinstance(event, yaml.ScalarEvent) and start.line == end.line:
                yield start.line, start.column, end.column


def explain(error: yaml.MarkedYAMLError, text: str, file: Path) -> Problem:
    """The parser's own message quotes the line, which may hold a password; this never does."""
    complaint = f"{error.context} {error.problem}"
    lines = text.split("\n")
    opened, noticed = (
        min(mark.line, len(lines) - 1) if mark else 0
        for mark in (error.context_mark or error.problem_mark, error.problem_mark)
    )
    # Something left open is noticed far below the line that needs mending.
    number = opened if re.search("flow|quoted scalar|simple key", complaint) else noticed
    if "flow" in complaint and _stopped_at_secret(error, lines[noticed]):
        return Problem(file, noticed + 1, 'between brackets, ${NAME} needs quotes; write "${NAME}"')
    reasons = [why for sign, why in _BY_LINE.items() if re.search(sign, lines[number][:2000])]
    reasons += [why for sign, why in _BY_COMPLAINT.items() if re.search(sign, complaint)]
    return Problem(file, number + 1, reasons[0])


def _stopped_at_secret(error: yaml.MarkedYAMLError, line: str) -> bool:
    column = error.problem_mark.column if error.problem_mark else 0
    return line[column - 1 : column + 1] == "${"
