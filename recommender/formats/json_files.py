"""JSON and JSON Lines: lists of papers, CSL-JSON, and saved replies of services."""

import json
import re
from collections.abc import Iterator
from typing import Any

from recommender import identifiers
from recommender.errors import FormatError
from recommender.formats import limits
from recommender.formats.builder import ReadingBuilder
from recommender.formats.fields import COLUMNS, Fields
from recommender.formats.reading import Reading

MARK = re.compile(
    r"\A(?:\s*+(?://|#).*\n){0,20}\s*+(?:\{\s*+(?:[\"'}]|\Z)"
    r"|\[\s*+(?:\{|\[(?![^\W\d])|(?:null|[\d.]+|\"[^\"\n]*\")\s*+,"
    r"|(?:[\d.]+|\"[^\"\n]*\")?\s*+(?:\]\s*+)?\Z))"
)

_LIST_KEYS = ("papers", "items", "entries", "records", "results", "articles", "references", "data")
_LIST_OPENING = re.compile(rf'"(?:{"|".join(_LIST_KEYS)})"\s*+:\s*+\[')


def read(text: str, name: str) -> Reading:
    try:
        return _read(text, name)
    except RecursionError:
        raise limits.too_deep(name) from None


def _read(text: str, name: str) -> Reading:
    start = _skip_gap(text, 0)
    document, end = _value_at(text, start)
    if end is None:
        text = _without_trailing_commas(text)
        document, end = _value_at(text, start)
    is_alone = end is not None and _skip_gap(text, end) == len(text)
    if _depth(document) > limits.NESTING:
        raise limits.too_deep(name)
    if is_alone and (reply := _as_reply(text[start:end], name)):
        return reply
    if is_alone and (records := _by_key(document)):
        builder = ReadingBuilder(name, "JSON")
        for record in records:
            builder.add(1, _fields(record))
        return builder.close()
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


def _as_reply(text: str, name: str) -> Reading | None:
    from recommender.formats import replies

    try:
        document = json.loads(text, strict=False)
    except ValueError:
        return None
    try:
        return replies.read_json(document)
    except FormatError as error:
        raise FormatError(f"{name}: {error}") from None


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
        columns = [pair for pair in zip(document, values, strict=True) if COLUMNS.field(pair[0])]
        return [{key: column.get(row) for key, column in columns[:50]} for row in values[0]]
    if all(isinstance(value, dict) and "title" in value for value in document.values()):
        return [{"id": key} | value for key, value in document.items()]
    return []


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
        for opening in re.finditer(rf"{written}\s*+:\s*+\[", text):
            if _value_at(text, opening.end() - 1)[0] == document[key]:
                return opening.end()
    return None


def _read_list(text: str, start: int, name: str, format: str) -> Reading:
    builder = ReadingBuilder(name, format)
    for line, item in _items(text, start, builder, bracketed=format == "JSON"):
        if isinstance(item, dict | str):
            builder.add(line, _fields(item))
        else:
            builder.skip(line, "neither an object nor a text", json.dumps(item))
    return builder.close()


def _broken(text: str, start: int, name: str) -> FormatError:
    try:
        _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        return FormatError(
            f"{name}:{error.lineno}: broken JSON ({error.msg}). Mend it, or export it again."
        )
    return FormatError(f"{name} is broken JSON. Export it again.")


# Numbers stay text, so that the id 2404.10010 keeps its zero.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)

_GAP = re.compile(r"(?:[\s,\x1e]+|(?://|#).*)*+")
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[}\]])')
_FIRST_KEY = re.compile(r'\{\s*+"\w+"')
_LIST_END = re.compile(r'\}[\s,]*+(\])\s*+(?:,\s*+"\w+"\s*+:[^{}]*+)?\}?\s*+\Z')


def _value_at(text: str, start: int) -> tuple[Any, int | None]:
    """The value and where it ends, or two Nones if it is broken."""
    try:
        return _DECODER.raw_decode(text, start)
    except ValueError:
        return None, None


def _without_trailing_commas(text: str) -> str:
    """The text with spaces for its trailing commas, so that all else keeps its place."""
    return _TRAILING_COMMA.sub(lambda match: match[1] or " ", text)


def _skip_gap(text: str, position: int) -> int:
    """The position after any spaces, commas and comments."""
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _items(
    text: str, position: int, builder: ReadingBuilder, bracketed: bool
) -> Iterator[tuple[int, Any]]:
    """The line and value of each item of a list, or of values that simply follow each other."""
    line, counted = 1, 0
    while (position := _skip_gap(text, position)) < len(text):
        if text[position] == "]" and bracketed:
            # Files that were joined hold one list after another.
            position = _skip_gap(text, position + 1)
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
            builder.skip(line, reason, text[position : min(end, position + 300)])
        else:
            builder.cut_off(line)
            return
        position = end
    if bracketed:
        builder.cut_off()


def _item_at(text: str, start: int) -> tuple[Any, int | None]:
    """Like `_value_at`, but on a growing window, since each error counts the lines before it."""
    size = 4096
    while True:
        window = text[start : start + size]
        try:
            value, end = _DECODER.raw_decode(window)
        except json.JSONDecodeError as error:
            lacks_end = error.msg.startswith("Unterminated") or error.pos > size - 20
            if len(window) < size or not lacks_end:
                value, length = _value_at(_without_trailing_commas(window), 0)
                return value, length and start + length
        else:
            return value, start + end
        size *= 4


def _next_item(text: str, broken: int, bracketed: bool) -> int | None:
    """Where the next object as deep as the broken one opens, or else where the list ends."""
    before = text[max(broken - 40, 0) : broken].rpartition("\n")[2]
    if before.strip():
        first_key = _FIRST_KEY.match(text, broken)
        following = rf"\}}\s*+,?\s*+(?={re.escape(first_key[0] if first_key else '{')})"
    else:
        following = rf"\n{before}(?=\{{)"
    if match := re.compile(following).search(text, broken):
        return match.end()
    if bracketed:
        closing = _LIST_END.search(text, broken)
        return closing.start(1) if closing else None
    return len(text) if text.endswith(("\n", "}")) else None


_NAME_PARTS = (
    "given", "firstName", "first_name", "first", "dropping-particle", "non-dropping-particle",
    "family", "lastName", "last_name", "last", "suffix",
)  # fmt: skip
_TEXT_KEYS = (
    "literal", "raw", "name", "display_name", "full_name", "collective", "value", "tag", "term",
    "href",
)  # fmt: skip
_SCHEMES = ("doi", "arxiv", "pmid")
_LONGEST_TITLE = 30


def _fields(item: dict[str, Any] | str) -> Fields:
    if isinstance(item, str):
        return _from_text(item)
    if isinstance(item.get("paper"), dict):
        item = item | item["paper"]
    if str(item.get("pubtype")).startswith("PP_"):  # Paperpile
        item = item | {"kind": item["pubtype"][3:], "added": item.get("created")}
    pairs = list(item.items())
    for key, value in item.items():
        if isinstance(value, dict) and COLUMNS.field(key) == "identifiers":
            pairs += [pair for pair in value.items() if COLUMNS.field(pair[0]) in _SCHEMES]
    found = COLUMNS.gather([(key, _texts(value)) for key, value in pairs])
    # In CSL, a bare "article" is what Zotero calls a preprint.
    if item.get("type") == "article" and "issued" in item and "venue" not in found:
        found["kind"] = ["preprint"]
    if isinstance(item.get("tags"), list) and "keywords" not in item:
        found["tag"] = found.pop("tags", [])
    if "authors" not in found and "editor" in item:
        found["authors"] = _texts(item["editor"])
    if references := _texts(item.get("references")):
        found["references"] = references
    return found


def _from_text(text: str) -> Fields:
    if name := identifiers.parse(text):
        return {"identifiers": [name]}
    if not any(map(str.isalpha, text)):
        return {}
    is_title = len(text.split()) <= _LONGEST_TITLE and not text.rstrip().endswith((".", "。"))
    return {"title" if is_title else "abstract": [text]}


def _texts(value: Any) -> list[str]:
    if isinstance(value, str):
        return [value]
    return [text for one in (value if isinstance(value, list) else [value]) if (text := _text(one))]


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        # arXiv's parsed authors: surname, given names, suffix.
        return ", ".join(part for part in value[:2] if isinstance(part, str) and part)
    if not isinstance(value, dict):
        return "true" if value is True else ""
    parts = value.get("date-parts")
    if parts and isinstance(parts, list) and isinstance(parts[0], list):
        return "-".join(part for part in parts[0] if isinstance(part, str))
    texts = {key: text for key, text in value.items() if isinstance(text, str) and text}
    whole = next((texts[key] for key in _TEXT_KEYS if key in texts), "")
    date = "-".join(texts[key] for key in ("year", "month", "day") if key in texts)
    return whole or " ".join(texts[key] for key in _NAME_PARTS if key in texts) or date
