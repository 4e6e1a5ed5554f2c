"""YAML to a tree of text that remembers its lines, with what editors do to it mended."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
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
    *likely, last = tab_widths(text)
    for width in likely:
        with suppress(ProfileError):
            root, problems = _read(tidy(text, width), file)
            if not problems:
                return root, problems
    return _read(tidy(text, last), file)


def _read(text: str, file: Path) -> tuple[Node, list[Problem]]:
    reader = _Builder(text, file)
    try:
        return reader.document(), reader.problems
    except yaml.MarkedYAMLError as error:
        problems = [*reader.problems, explain(error, text, file)]
        raise ProfileError(*map(str, problems)) from None


class _Builder:
    def __init__(self, text: str, file: Path) -> None:
        self.file = file
        self.lines = text.split("\n")
        self.events = events(text)
        self.problems: list[Problem] = []
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        self.values = self.characters = 0

    def document(self) -> Node:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        nodes = (self.node(next(self.events), 0) for _ in starts)
        written = (node for node in nodes if node.value is not None)
        first = next(written, Node(None, self.file, 1))
        if second := next(written, None):
            self.report(
                second.line,
                "a second document starts here; remove the --- above it, "
                "or give each profile a file of its own",
            )
        return first

    def node(self, event: Any, level: int) -> Node:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, line)
        if level > MOST_LEVELS:
            raise self.refusal(line, f"this is nested over {MOST_LEVELS} deep; check the brackets")
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            self.report(line, "! starts a YAML tag here; remove it, or put the text in quotes")
        values, characters = self.values, self.characters
        node = Node(self.content(event, line, level), self.file, line)
        self.count(line, 1, len(node.value) if isinstance(node.value, str) else 0)
        if event.anchor:
            self.anchors[event.anchor] = node, self.values - values, self.characters - characters
        return node

    def content(
        self, event: Any, line: int, level: int
    ) -> str | list[Node] | dict[str, Node] | None:
        if isinstance(event, yaml.MappingStartEvent):
            return self.mapping(level + 1)
        if isinstance(event, yaml.SequenceStartEvent):
            return self.sequence(level + 1, bool(event.flow_style))
        return self.scalar(event, line)

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def scalar(self, event: Any, line: int) -> str | None:
        text: str = event.value
        if event.style == '"' and _ESCAPED_BY_ACCIDENT.search(text):
            self.report(line, "a \\ in double quotes is read as an escape; use 'single quotes'")
        if event.style:
            return text
        # YAML would join an entry that is indented too far to the one above it.
        for number in range(line, min(event.end_mark.line + 1, len(self.lines))):
            if self.lines[number].lstrip().startswith("- "):
                self.report(
                    number + 1,
                    "this entry is read as part of the line above; give each entry a line "
                    "of its own, with the dashes one below the other",
                )
        return None if text in _NOTHING else text

    def sequence(self, level: int, in_brackets: bool) -> list[Node]:
        items = []
        for event in self.children():
            item = self.node(event, level)
            if in_brackets and isinstance(item.value, str) and not getattr(event, "style", ""):
                item = replace(item, value=Unquoted(item.value))
            if item.value is not None:
                items.append(item)
        return items

    def mapping(self, level: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for event in self.children():
            key, value = self.node(event, level), self.node(next(self.events), level)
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

    def alias(self, event: Any, line: int) -> Node:
        if event.anchor not in self.anchors:
            raise self.refusal(line, "* starts a YAML alias here; put the text in quotes")
        node, values, characters = self.anchors[event.anchor]
        self.count(line, values, characters)
        if _levels(node) > MOST_LEVELS:
            raise self.refusal(line, f"this is nested over {MOST_LEVELS} deep; check the aliases")
        return node

    def count(self, line: int, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.values > MOST_VALUES or self.characters > MOST_BYTES:
            raise self.refusal(
                line,
                f"with its aliases written out, the profile is over {MOST_VALUES:,} values or "
                f"{MOST_BYTES >> 20} MB; keep long lists in a file, and name it with `file:`",
            )

    def report(self, line: int, text: str) -> None:
        self.problems.append(Problem(self.file, line, text))

    def refusal(self, line: int, text: str) -> ProfileError:
        return ProfileError(str(Problem(self.file, line, text)))


def _levels(node: Node) -> int:
    children = node.value if isinstance(node.value, list) else node.entries.values()
    return 1 + max(map(_levels, children), default=0)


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
