"""JSON and JSON Lines: lists of papers, CSL-JSON, and saved replies of services."""

import json
import re
from typing import Any

from recommender.errors import FormatError
from recommender.formats import json_entry, limits
from recommender.formats.fields import COLUMNS
from recommender.formats.json_scan import (
    DECODER,
    items,
    skip_gap,
    value_at,
    without_trailing_commas,
)
from recommender.formats.ledger import Ledger
from recommender.formats.reading import Reading

MARK = re.compile(
    r"\A(?:\s*(?://|#).*\n){0,20}\s*(?:\{\s*(?:[\"'}]|\Z)"
    r"|\[\s*(?:[{\[]|(?:null|[\d.]+|\"[^\"\n]*\")\s*,|(?:[\d.]+|\"[^\"\n]*\")?\s*(?:\]\s*)?\Z))"
)

_LIST_KEYS = ("papers", "items", "entries", "records", "results", "articles", "references", "data")
_LIST_OPENING = re.compile(rf'"(?:{"|".join(_LIST_KEYS)})"\s*:\s*\[')


def read(text: str, name: str) -> Reading:
    try:
        return _read(text, name)
    except RecursionError:
        raise limits.too_deep(name) from None


def _read(text: str, name: str) -> Reading:
    start = skip_gap(text, 0)
    document, end = value_at(text, start)
    if end is None:
        text = without_trailing_commas(text)
        document, end = value_at(text, start)
    is_alone = end is not None and skip_gap(text, end) == len(text)
    if _depth(document) > limits.NESTING:
        raise limits.too_deep(name)
    if is_alone and (reply := _as_reply(text[start:end])):
        return reply
    if is_alone and (records := _by_key(document)):
        return _read_records(records, name)
    if text.startswith("[", start):
        return _read_list(text, start + 1, name, "JSON")
    if (is_alone or end is None) and (opening := _list_within(text, document)):
        return _read_list(text, opening, name, "JSON")
    if end is None and not re.search(r"\n[ \t]?\{", text):
        raise _broken(text, start, name)
    return _read_list(text, start, name, "JSON Lines")


def _depth(document: Any) -> int:
    level, depth = [document], 0
    while level := [one for one in level if isinstance(one, dict | list)]:
        level = [
            inner for one in level for inner in (one.values() if isinstance(one, dict) else one)
        ]
        depth += 1
    return depth


def _as_reply(text: str) -> Reading | None:
    from recommender.formats import replies

    try:
        document = json.loads(text, strict=False)
    except ValueError:
        return None
    return replies.read_json(document)


def _by_key(document: Any) -> list[dict[str, Any]]:
    """Papers under their ids, or a table by columns, as pandas writes it."""
    if not isinstance(document, dict) or document.keys() & _LIST_KEYS:
        return []
    values = list(document.values())
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        values = [dict(enumerate(value)) for value in values]
    if not values or not all(isinstance(value, dict) for value in values):
        return []
    if any(COLUMNS.field(key) == "title" for key in document):
        return [
            {key: column.get(row) for key, column in zip(document, values, strict=True)}
            for row in values[0]
        ]
    if all(isinstance(value, dict) and "title" in value for value in document.values()):
        return [{"id": key} | value for key, value in document.items()]
    return []


def _read_records(records: list[dict[str, Any]], name: str) -> Reading:
    ledger = Ledger(name, "JSON")
    for record in records:
        ledger.add(1, json_entry.fields(record))
    return ledger.close()


def _list_within(text: str, document: Any) -> int | None:
    """Where the list of papers starts, in an object such as {"papers": [...], "warnings": []}."""
    if document is None:
        opening = _LIST_OPENING.search(text, 0, 10_000)
        is_first_key = opening and text.count("{", 0, opening.start()) == 1
        return opening.end() if opening and is_first_key else None
    if not isinstance(document, dict):
        return None
    lists = [key for key, value in document.items() if isinstance(value, list)]
    is_paper = any(COLUMNS.field(key) in ("title", "abstract", "doi") for key in document)
    keys = [key for key in _LIST_KEYS if key in lists and (key == "papers" or not is_paper)]
    keys += [key for key in lists if not is_paper and not COLUMNS.field(key)]
    for key in keys[:1]:
        written = re.escape(json.dumps(key, ensure_ascii=False))
        for opening in re.finditer(rf"{written}\s*:\s*\[", text):
            if value_at(text, opening.end() - 1)[0] == document[key]:
                return opening.end()
    return None


def _read_list(text: str, start: int, name: str, format: str) -> Reading:
    ledger = Ledger(name, format)
    for line, item in items(text, start, ledger, bracketed=format == "JSON"):
        if isinstance(item, dict | str):
            ledger.add(line, json_entry.fields(item))
        else:
            ledger.skip(line, "neither an object nor a text", json.dumps(item))
    return ledger.close()


def _broken(text: str, start: int, name: str) -> FormatError:
    try:
        DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        return FormatError(
            f"{name}:{error.lineno}: broken JSON ({error.msg}). Mend it, or export it again."
        )
    return FormatError(f"{name} is broken JSON. Export it again.")
