"""Markdown through markdown-it-py: the lines of its blocks, and the marked parts of a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from recommender.text import FORMULA, without_tags

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

LONGEST_LINE = 2000
"""A longer one is prose, and is not searched for marks."""
# Comments, Obsidian's too, and code. A fence around plain text only keeps it from being formatted.
_NOT_READ = re.compile(
    r"<!--.*?(?:-->|\Z)|%% (?:begin|end) .{0,50}?%%|^```(?!te?xt|md|markdown)\w+.*?(?:^```|\Z)"
    r"|^```\w*",
    re.DOTALL | re.MULTILINE,
)
# An empty line ends a table, but people leave them between its rows.
_GAP_IN_TABLE = re.compile(r"(?<=\|\n)\n(?=\|.*(?:\n(?![ |:]*-)|\Z))")
_TEX = re.compile(rf"{FORMULA.pattern}|\\['\"^`~=.]\{{?[A-Za-z]")


@dataclass(slots=True)
class Line:
    number: int
    text: str
    paragraph: int
    """The number of the first line of its paragraph."""
    heading: int = 0
    mark: str = ""
    """The bullet or number of the item that it opens."""
    cells: tuple[tuple[str, str], ...] = ()
    """Those of a table's row, each after the name of its column."""


class Span(NamedTuple):
    start: int
    end: int
    target: str | None = None
    """A link's address. Without one, the span is bold."""


class Inline(NamedTuple):
    text: str
    """As it is shown, without images."""
    spans: list[Span]


def lines(text: str) -> Iterator[Line]:
    """The lines that hold text, without the marks of headings, items and quotations."""
    text = _NOT_READ.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)
    text = text.replace("\u200b", "").replace("\xa0", " ")
    tokens = _parser().parse(_GAP_IN_TABLE.sub("|\n", text))
    mark, header = "", list[str]()
    cells: list[str] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        first = token.map[0] + 1 if token.map else 0
        if token.type == "list_item_open":
            mark = token.info + token.markup
        elif token.type == "list_item_close" and mark and before and before.map:
            yield Line(before.map[0] + 1, "", before.map[0] + 1, mark=mark)
            mark = ""
        elif token.type == "table_open":
            header = []
        elif token.type == "inline" and before and before.tag in ("th", "td"):
            (header if before.tag == "th" else cells).append(token.content)
            if cells and len(cells) == len(header):
                row = tuple(zip(header, cells, strict=True))
                if cells != header and "".join(cells).strip("-:"):
                    yield Line(first, " | ".join(cells), first, cells=row)
                cells = []
        elif token.type == "inline" and before:
            written = token.content.split("\n")
            # A rule under a paragraph of prose is meant to end it, and makes it no heading.
            is_ruled = before.markup in ("-", "=") and (len(written) > 1 or _is_prose(written[0]))
            level = int(before.tag[1]) if before.type == "heading_open" and not is_ruled else 0
            for number, line in enumerate(written, first):
                yield Line(number, " ".join(line.split()), first, level, mark)
                mark = ""


def _is_prose(line: str) -> bool:
    return line.rstrip().endswith((".", "。")) or len(line) > 250


@lru_cache(maxsize=64)
def inline(text: str) -> Inline:
    if len(text) > LONGEST_LINE or not re.search(r"[\[*_<\\`]", text):
        return Inline(text, [])
    shown, spans, opened = "", [], list[Span]()
    for token in _parser().inline.parse(text, _parser(), {}, []):
        kind, target = token.type, token.attrGet("href")
        if tag := kind == "html_inline" and re.match(r"<(/?)(?:a|b|strong)\b", token.content):
            address = re.search(r"""href=["']?([^"'\s>]+)""", token.content)
            kind, target = "link_close" if tag[1] else "link_open", address and address[1]
        if kind in ("link_open", "strong_open"):
            opened.append(Span(len(shown), 0, None if target is None else str(target)))
        elif kind in ("link_close", "strong_close") and opened:
            spans.append(opened.pop()._replace(end=len(shown)))
        elif kind != "image":
            shown += without_tags(token.content) if kind == "html_inline" else token.content
    return Inline(shown, sorted(spans, key=lambda span: (span.start, -span.end)))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # People indent prose, and wrap lists in HTML. Inline marks are parsed only where they matter.
    parser = MarkdownIt("js-default", {"html": True})
    parser.disable(["code", "fence", "html_block", "reference"]).core.ruler.disable("inline")
    parser.inline.ruler.before("escape", "tex", _keep_tex)
    parser.validateLink = bool  # type: ignore[method-assign,assignment]
    parser.normalizeLink = str  # type: ignore[method-assign,assignment]
    return parser


def _keep_tex(state: "StateInline", silent: bool) -> bool:
    """An inline rule that leaves formulas and accents alone, where `*` and `_` are TeX's."""
    if found := _TEX.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)
