"""A folder of Markdown notes, as Obsidian and Logseq keep it, and which notes describe papers."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from recommender import identifiers
from recommender.files import Stamp, stamp_of
from recommender.text import fold

LONGEST_NOTE = 1_000_000
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n([\w#].*?)\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)
_KEY = re.compile(r"(?m)^([^\W\d][\w -]{0,30})::?(?=\s|\Z)")
_FIELD = re.compile(r"(?m)^[>\t *_+-]*+([^\W\d][\w ()-]{0,25}?)[*_]*(::?)(?:\*\*|__)?[ \t]+(\S.*)")
_TITLED = re.compile(r"\s*# .*\n\s*+[>\t *_+-]*+[\w ]{2,15}[*_]*:")
_TEMPLATE = re.compile(r"\{\{ ?(?:title|citekey|date)\b|<%[ *]")
_PAPER_TAG = re.compile(r"(?i)\b(?:paper|literature.?note)\b")
_NOT_NOTES = (".canvas", ".base", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def front_matter(text: str) -> tuple[dict[str, str], str]:
    """Each key's YAML as written, and the text with empty lines in the front matter's place.

    It is cut at its keys, since an unquoted colon in one title would make all of it invalid.
    """
    header = _FRONT_MATTER.match(text)
    parts = _KEY.split(header[1]) if header else [""]
    values = dict(zip(map(_key, parts[1::2]), parts[2::2], strict=True))
    if not (header and values) or parts[0].strip()[:1] not in "#":
        return {}, text
    # Rules may also stand between papers, each of which has the same labels.
    if (again := _KEY.match(text[header.end() :].lstrip())) and again[1] == parts[1]:
        return {}, text
    return values, "\n" * header[0].count("\n") + text[header.end() :]


def literature_note(text: str) -> dict[str, list[str]]:
    """The properties of a note on one paper, from front matter and `key:: value` lines.

    Any other text has none.
    """
    if len(text) > LONGEST_NOTE or _TEMPLATE.search(text):
        return {}
    given, body = front_matter(text)
    is_titled = _TITLED.match(body) and "\n# " not in body.lstrip()
    if not (given or is_titled or ":: " in body):
        return {}
    found: dict[str, list[str]] = {}
    for key, colon, value in _FIELD.findall(body):
        if given or is_titled or colon == "::":
            found.setdefault(_key(key), []).append(value.rstrip("\\ "))
    found |= {key: [value] for key, value in given.items() if value.strip("\"'[] \t\n")}
    if any(len(set(found.get(key, ()))) > 1 for key in ("title", "abstract", "authors", "doi")):
        return {}
    links = (value for key in ("url", "link", "source", "paper") for value in found.get(key, ()))
    if found.keys() & {"doi", "arxiv", "arxivid", "pmid", "citekey", "citationkey", "itemtype"}:
        return found
    is_described = (
        len(identifiers.find(" ".join(links))) == 1
        or (found.keys() & {"author", "authors"} and found.keys() & {"year", "journal", "venue"})
        or found.keys() >= {"title", "authors"}
        or found.keys() >= {"title", "abstract"}
        or any(_PAPER_TAG.search(given.get(key, "")) for key in ("tags", "type", "category"))
    )
    return found if is_described and not _is_reading_list(body) else {}


def _key(written: str) -> str:
    return fold(written).replace(" ", "")


def _is_reading_list(body: str) -> bool:
    """Whether most lines point to a paper, and not all to the same one."""
    lines = [line for line in body.split("\n") if line.strip() and not line.startswith("#")]
    names = [found[0] for line in lines if (found := identifiers.find(line))]
    return len(set(names)) > 1 and len(names) > len(lines) / 2


def library_files(folder: Path, files: Sequence[Path]) -> list[Path]:
    """Those of a folder's files that may hold papers. The Markdown of subfolders is among them.

    Diaries and ideas would pass for abstracts, so a vault gives only notes on papers, and lists.
    """
    kinds = {file: _kind(file, stamp_of(file)) for file in files if file.suffix.lower() == ".md"}
    others = {file for file, kind in kinds.items() if not kind}
    at_top = {file for file in others if file.parent == folder}
    is_vault = any((one / ".obsidian").is_dir() for one in (folder, *folder.absolute().parents))
    if is_vault or [*kinds.values()].count("note") > len(at_top):
        return [file for file in files if file not in others and file.suffix not in _NOT_NOTES]
    return [file for file in files if file.parent == folder or kinds.get(file, "note") == "note"]


@lru_cache(maxsize=50_000)
def _kind(file: Path, _: Stamp) -> str:
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            text = opened.read(LONGEST_NOTE)
    except OSError:
        return "note"  # reading it gives the reason
    if literature_note(text):
        return "note"
    return "list" if _is_reading_list(front_matter(text)[1]) else ""
