"""YAML to a tree of text that remembers its lines.

Every value stays text until the schema knows what it is for, so `2404.10010` keeps its zero and
`8:00` does not become 480. The tree is built from the parser's events: nothing is constructed
from a tag, and a limit stops the reading at the moment it is passed.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from recommender.errors import ProfileError
from recommender.profile.problems import Problem, key_name
from recommender.profile.syntax import (
    MOST_BYTES,
    MOST_LEVELS,
    MOST_VALUES,
    events,
    explain,
    tab_widths,
    tidy,
)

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
    reader = _Reader(text, file)
    try:
        return reader.document(), reader.problems
    except yaml.MarkedYAMLError as error:
        problems = [*reader.problems, explain(error, text, file)]
        raise ProfileError(*map(str, problems)) from None


class _Reader:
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
