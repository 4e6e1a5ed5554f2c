"""JSON a value at a time, so that each has its line and a broken one costs only itself."""

import json
import re
from collections.abc import Iterator
from typing import Any

from recommender.formats.ledger import Ledger

# Numbers stay text, so that the id 2404.10010 keeps its zero.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)

_GAP = re.compile(r"(?:[\s,\x1e]+|(?://|#).*)*+")
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*[}\]])')
_FIRST_KEY = re.compile(r'\{\s*"\w+"')
_LIST_END = re.compile(r'\}[\s,]*(\])\s*(?:,\s*"\w+"\s*:[^{}]*)?\}?\s*\Z')


def value_at(text: str, start: int) -> tuple[Any, int | None]:
    """The value and where it ends, or two Nones if it is broken."""
    try:
        return DECODER.raw_decode(text, start)
    except ValueError:
        return None, None


def without_trailing_commas(text: str) -> str:
    """Everything else keeps its place."""
    return _TRAILING_COMMA.sub(lambda match: match[1] or " ", text)


def skip_gap(text: str, position: int) -> int:
    """Past spaces, commas and comments."""
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def items(text: str, position: int, ledger: Ledger, bracketed: bool) -> Iterator[tuple[int, Any]]:
    """The line and value of each item of a list, or of values that simply follow each other."""
    line, counted = 1, 0
    while (position := skip_gap(text, position)) < len(text):
        if text[position] == "]" and bracketed:
            # Files that were joined hold one list after another.
            position = skip_gap(text, position + 1)
            if not text.startswith("[", position):
                return
            position += 1
            continue
        line += text.count("\n", counted, position)
        counted = position
        item, end = _item_at(text, position)
        if end is not None:
            yield line, item
        elif (end := _next_item(text, position, bracketed)) is not None:
            reason = "broken JSON (check its quotes, commas and brackets)"
            ledger.skip(line, reason, text[position : min(end, position + 300)])
        else:
            ledger.cut_off(line)
            return
        position = end
    if bracketed:
        ledger.cut_off()


def _item_at(text: str, start: int) -> tuple[Any, int | None]:
    """An error counts the lines before it, so a growing window keeps many errors cheap."""
    size = 4096
    while True:
        window = text[start : start + size]
        try:
            value, end = DECODER.raw_decode(window)
        except json.JSONDecodeError as error:
            lacks_end = error.msg.startswith("Unterminated") or error.pos > size - 20
            if len(window) < size or not lacks_end:
                value, length = value_at(without_trailing_commas(window), 0)
                return value, length and start + length
        else:
            return value, start + end
        size *= 4


def _next_item(text: str, broken: int, bracketed: bool) -> int | None:
    """Where the next object as deep as the broken one opens, or else where the list ends."""
    before = text[max(broken - 40, 0) : broken].rpartition("\n")[2]
    if before.strip():
        first_key = _FIRST_KEY.match(text, broken)
        following = rf"\}}\s*,?\s*(?={re.escape(first_key[0] if first_key else '{')})"
    else:
        following = rf"\n{before}(?=\{{)"
    if match := re.compile(following).search(text, broken):
        return match.end()
    if bracketed:
        closing = _LIST_END.search(text, broken)
        return closing.start(1) if closing else None
    return len(text) if text.endswith(("\n", "}")) else None
