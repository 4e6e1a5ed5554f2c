"""One JSON value as an entry: a plain record, a CSL item, or a bare text."""

from typing import Any

from recommender import identifiers
from recommender.formats.fields import COLUMNS, Fields

_NAME_PARTS = (
    "given", "firstName", "first_name", "first", "dropping-particle", "non-dropping-particle",
    "family", "lastName", "last_name", "last", "suffix",
)  # fmt: skip
_TEXT_KEYS = ("literal", "raw", "name", "display_name", "full_name", "value", "tag", "term", "href")
_SCHEMES = ("doi", "arxiv", "pmid")
_LONGEST_TITLE = 30


def fields(item: dict[str, Any] | str) -> Fields:
    if isinstance(item, str):
        return _from_text(item)
    if isinstance(item.get("paper"), dict):
        item = item | item["paper"]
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
    return whole or " ".join(texts[key] for key in _NAME_PARTS if key in texts)
