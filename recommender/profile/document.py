"""YAML to a tree of text that remembers its lines, with what editors do to it mended."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from recommender.errors import ProfileError
from recommender.profile.problems import Problem, key_name

_NOTHING = ("", "~", "null", "Null", "NULL")
_ESCAPED_BY_ACCIDENT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x85]|\r(?!\n)|\$[\t\n][a-z]")


class Unquoted(str):
    """Text without quotes between [ and ], where a comma has cut it off from its neighbours."""


@dataclass(frozen=True, slots=True)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"
    file: Path
    line: int

    @property
    def entries(self) -> "dict[str, Node]":
        return self.value if isinstance(self.value, dict) else {}

    def plain(self) -> Any:
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        return self.value

    def find(self, steps: tuple[int | str, ...]) -> "Node":
        """The node at the end of the steps, passing over those that a short form left out."""
        node = self
        for step in steps:
            if isinstance(node.value, list) and isinstance(step, int) and node.value:
                node = node.value[min(step, len(node.value) - 1)]
            elif isinstance(step, str):
                spellings = (step, step.removesuffix("s"))
                others = (each for key, each in node.entries.items() if key.lower() in spellings)
                node = node.entries.get(step) or next(others, node)
        return node

    def problem(self, text: str) -> Problem:
        return Problem(self.file, self.line, text)


def read_document(text: str, file: Path) -> tuple[Node, list[Problem]]:
    """The tree, and the problems that did not stop the reading. Others raise ProfileError."""
    # How wide the author's editor may have shown a tab, in the order to try.
    *likely, last = (4, 8, 2) if "\t" in text else (4,)
    for width in likely:
        with suppress(ProfileError):
            root, problems = _read(_tidy(text, width), file)
            if not problems:
                return root, problems
    return _read(_tidy(text, last), file)


def _read(text: str, file: Path) -> tuple[Node, list[Problem]]:
    builder = _Builder(text, file)
    try:
        # Composing recurses in C, which too many brackets would crash.
        deque(_events(text), maxlen=0)
        documents = [builder.node(root, 0) for root in yaml.compose_all(text, _PARSER)]
    except yaml.MarkedYAMLError as error:
        raise ProfileError(*map(str, [*builder.problems, _explain(error, text, file)])) from None
    first, *others = [node for node in documents if node.value is not None] or [Node(None, file, 1)]
    remedy = "remove the --- above it, or give each profile a file of its own"
    more = [node.problem(f"a second document starts here; {remedy}") for node in others[:1]]
    return first, builder.problems + more


class _Builder:
    """Turns PyYAML's nodes into ours. It writes aliases out, so it counts what they come to."""

    def __init__(self, text: str, file: Path) -> None:
        self.file, self.lines = file, text.split("\n")
        self.problems: list[Problem] = []
        self.values = self.characters = 0

    def node(self, given: yaml.Node, level: int, in_brackets: bool = False) -> Node:
        line = given.start_mark.line + 1
        self.values += 1
        self.characters += len(given.value) if isinstance(given.value, str) else 0
        if level > MOST_LEVELS:
            raise yaml.MarkedYAMLError(problem="depth", problem_mark=given.start_mark)
        if self.values > MOST_VALUES or self.characters > MOST_BYTES:
            raise yaml.MarkedYAMLError(problem="size", problem_mark=given.start_mark)
        if not given.tag.endswith((":str", ":seq", ":map")):
            self.report(line, "! starts a YAML tag here; remove it, or put the text in quotes")
        if isinstance(given, yaml.MappingNode):
            return Node(self.mapping(given, level + 1), self.file, line)
        if isinstance(given, yaml.SequenceNode):
            items = (self.node(item, level + 1, bool(given.flow_style)) for item in given.value)
            return Node([item for item in items if item.value is not None], self.file, line)
        return Node(self.scalar(given, line, in_brackets), self.file, line)

    def scalar(self, given: Any, line: int, in_brackets: bool) -> str | None:
        text: str = given.value
        if given.style == '"' and _ESCAPED_BY_ACCIDENT.search(text):
            self.report(line, "a \\ in double quotes is read as an escape; use 'single quotes'")
        if given.style:
            return text
        # YAML would join an entry that is indented too far to the one above it.
        for number in range(line, min(given.end_mark.line + 1, len(self.lines))):
            if self.lines[number].lstrip().startswith("- "):
                self.report(
                    number + 1,
                    "this entry is read as part of the line above; give each entry a line "
                    "of its own, with the dashes one below the other",
                )
        return None if text in _NOTHING else Unquoted(text) if in_brackets else text

    def mapping(self, given: yaml.MappingNode, level: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for pair in given.value:
            key, value = (self.node(part, level) for part in pair)
            if not isinstance(key.value, str):
                self.report(key.line, "a key is missing here; write `key: value`")
            elif key.value in entries:
                self.report(
                    key.line,
                    f"{key_name(key.value)} is already given on line {entries[key.value].line}; "
                    "join the two, or remove one",
                )
            else:
                entries[key.value] = replace(value, line=key.line)
        if "<<" in entries and entries["<<"].entries:
            return entries.pop("<<").entries | entries
        return entries

    def report(self, line: int, text: str) -> None:
        self.problems.append(Problem(self.file, line, text))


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
    "depth": f"this is nested over {MOST_LEVELS} deep; check the brackets and aliases",
    "size": f"with its aliases written out, the profile is over {MOST_VALUES:,} values or "
    f"{MOST_BYTES >> 20} MB; keep long lists in a file, and name it with `file:`",
    "undefined alias": "* starts a YAML alias here; put the text in quotes",
    "duplicate anchor": "this &name is also given above; choose another",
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


def _events(text: str) -> Iterator[Any]:
    """The parser's events, as far as the limits allow."""
    level = 0
    mark: Any = None
    try:
        for count, event in enumerate(yaml.parse(text, _PARSER)):
            level += isinstance(event, yaml.CollectionStartEvent)
            level -= isinstance(event, yaml.CollectionEndEvent)
            mark = event.end_mark
            if level > MOST_LEVELS or count > 2 * MOST_VALUES:
                limit = "depth" if level > MOST_LEVELS else "size"
                raise yaml.MarkedYAMLError(problem=limit, problem_mark=mark)
            yield event
    except (ValueError, OverflowError):  # a tag or an escape that stands for no character
        raise yaml.MarkedYAMLError(problem_mark=mark) from None


def _tidy(text: str, tab_width: int) -> str:
    """Undo tabs, curly quotes, bullets, code fences and odd spaces. Every line keeps its number."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    text = _TABBED_MARGIN.sub(lambda margin: margin[0].expandtabs(tab_width), text)
    text = _FENCE.sub("", _BULLET.sub(r"\1- ", text))
    return _straightened(text) if _CURLY.search(text) else text


def _straightened(text: str) -> str:
    """Replace the curly quotes around whole values with YAML's. Those within text stay."""
    values = set()
    with suppress(yaml.YAMLError):
        for event in _events(_CURLY.sub(lambda quoted: "x" * len(quoted[0]), text)):
            start, end = event.start_mark, event.end_mark
            if isinstance(event, yaml.ScalarEvent) and start.line == end.line:
                values.add((start.line, start.column, end.column))

    def straighten(number: int, quoted: re.Match[str]) -> str:
        if (number, *quoted.span()) not in values:
            return quoted[0]
        return "'" + quoted[0][1:-1].replace("'", "''") + "'"

    lines = enumerate(text.split("\n"))
    return "\n".join(_CURLY.sub(partial(straighten, number), line) for number, line in lines)


def _explain(error: yaml.MarkedYAMLError, text: str, file: Path) -> Problem:
    """Describe a syntax error without quoting its line, which may hold a password."""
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
    line = "" if re.search("depth|size|undefined|duplicate", complaint) else lines[number][:2000]
    reasons = [why for sign, why in _BY_LINE.items() if re.search(sign, line)]
    reasons += [why for sign, why in _BY_COMPLAINT.items() if re.search(sign, complaint)]
    return Problem(file, number + 1, reasons[0])


def _stopped_at_secret(error: yaml.MarkedYAMLError, line: str) -> bool:
    column = error.problem_mark.column if error.problem_mark else 0
    return line[column - 1 : column + 1] == "${"
