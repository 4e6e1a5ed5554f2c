"""Mending what editors do to YAML, and explaining what is still not YAML."""

import re
from pathlib import Path

import yaml

from recommender.profile.problems import Problem

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff\ufffe\uffff]")
_ODD_SPACE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\xa0\u2000-\u200a\u2028\u2029\u202f\u3000]"
)
_TABBED_MARGIN = re.compile(r"^ *-?\t[ \t]*(?:-\t+)?", re.MULTILINE)
_BULLET = re.compile(r"^( *)[–—•] ", re.MULTILINE)
_QUOTED_VALUE = re.compile(
    r"""(?P<before>^[ ]*|[:-][ ]+|[\[{,][ ]*)
    (?: "(?:[^"\\]|\\.)*" | '(?:[^']|'')*'
      | (?: [“„”"](?P<double>[^“„”"\n]*)[”“"] | ‘(?P<single>[^‘\n]*?)’ )
        (?=[ ]*(?:[,\]}#]|$)) )""",
    re.MULTILINE | re.VERBOSE,
)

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


def tidy(text: str) -> str:
    """Undo tabs, curly quotes, bullets and odd spaces. Every line keeps its number."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    text = _TABBED_MARGIN.sub(lambda margin: margin[0].expandtabs(2), text)
    text = _BULLET.sub(r"\1- ", text)
    return _QUOTED_VALUE.sub(_straighten, text) if re.search("[“„”‘]", text) else text


def _straighten(match: re.Match[str]) -> str:
    inner = match["double"] if match["single"] is None else match["single"]
    if inner is None:
        return match[0]
    return match["before"] + "'" + inner.replace("'", "''") + "'"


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
