"""The JSON Schema for editors. `python -m recommender.profile.editors` prints it.

Pydantic describes a loaded profile; people write a looser one. The schema checks keys and shapes,
and leaves values, such as whether a time is a time, to the loader.
"""

import json
from collections.abc import Iterator
from typing import Any

from recommender.profile.likes import ID_KEYS
from recommender.profile.schema import Profile
from recommender.profile.section import Section

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number", "boolean"]}
_EMPTY: Schema = {"type": "null"}
_YES_OR_NO: Schema = {"enum": [True, False, "true", "false", "yes", "no", "on", "off"]}
_CAPITALISED = ("arXiv", "bioRxiv", "medRxiv", "PubMed", "DOI", "PMID")


def json_schema() -> Schema:
    loaded = Profile.model_json_schema()
    classes = {section.__name__: section for section in _sections(Section)}
    parts = {name: _section(part, classes[name]) for name, part in loaded["$defs"].items()}
    root = _section(loaded, Profile)
    del root["required"]  # the name defaults to the file's
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "paper-recommender profile",
        **root,
        "$defs": parts,
    }


def _sections(base: type[Section]) -> Iterator[type[Section]]:
    for section in base.__subclasses__():
        yield section
        yield from _sections(section)


def _section(loaded: Schema, section: type[Section]) -> Schema:
    keys = {key: _key(key, loaded["properties"][key]) for key in section.keys_to_write()}
    keys |= {other: keys[key] for other, key in section.ALSO.items()}
    if "id" in keys:
        keys = dict.fromkeys((*ID_KEYS, "url"), keys["id"]) | keys
    keys |= {key: keys[key.lower()] for key in _CAPITALISED if key.lower() in keys}
    written = {
        "description": loaded["description"],
        "type": "object",
        "properties": keys,
        "additionalProperties": False,
    }
    if required := loaded.get("required"):
        spellings = [key for key in keys if keys[key] is keys[required[0]]]
        needed = [{"required": [key]} for key in spellings]
        written |= needed[0] if len(needed) == 1 else {"anyOf": needed}
    return {"anyOf": [written, keys[section.SHORT]]} if section.SHORT else written


def _key(key: str, loaded: Schema) -> Schema:
    forms = _forms(loaded)
    if key in ("about", "abstract"):
        forms = _one_or_more(forms)
    elif key == "citations":
        forms = _one_or_more([_TEXT, {"type": "object"}])
    elif key == "summaries":
        forms.append({"enum": [False, "off", "no"]})
    elif key == "interests":
        topic = {"anyOf": [{"$ref": "#/$defs/Interest"}, {"type": "array"}]}
        forms = _one_or_more([_TEXT, {"type": "object", "additionalProperties": topic}])
    described = {"description": loaded["description"]} if "description" in loaded else {}
    return described | {"anyOf": [*forms, _EMPTY]}


def _forms(loaded: Schema) -> list[Schema]:
    """The ways to write a value that is loaded like this."""
    if "anyOf" in loaded:
        return [form for choice in loaded["anyOf"] for form in _forms(choice)]
    if "$ref" in loaded:
        is_like = loaded["$ref"].endswith("/IdentifiedPaper")
        return [*[_TEXT] * is_like, {"$ref": loaded["$ref"]}]
    match loaded["type"]:
        case "null":
            return []
        case "boolean":
            return [_YES_OR_NO]
        case "array":
            return _one_or_more(_forms(loaded["items"]) if "items" in loaded else [_TEXT])
        case "object":
            values = {"anyOf": _forms(loaded["additionalProperties"])}
            return _one_or_more([{"type": "object", "additionalProperties": values}])
    return [_TEXT | {"examples": loaded["enum"]} if "enum" in loaded else _TEXT]


def _one_or_more(forms: list[Schema]) -> list[Schema]:
    return [{"type": "array", "items": {"anyOf": [*forms, _EMPTY]}}, *forms]


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=1))
