"""BibTeX and BibLaTeX. bibtexparser finds entries and fields; their meaning is worked out here."""

import logging
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from recommender.formats import limits
from recommender.formats.builder import ReadingBuilder
from recommender.formats.fields import FieldNames, Fields
from recommender.formats.reading import Reading
from recommender.names import first_last, split_authors
from recommender.text import from_tex

MARK = re.compile(
    r"^[ \t]*@(?:(?:string|comment|preamble)[ \t]*[{(]|\w+\s*[{(]\s*+(?:[^\n,=]*+\s*,|\w+\s*=))",
    re.MULTILINE | re.IGNORECASE,
)

_NAMES = FieldNames(
    title="title",
    abstract="abstract, abstractnote, summary",
    doi="doi",
    arxiv="arxivid, arxiv",
    pmid="pmid, pubmedid",
    url="url, ee, howpublished, link, bdsk-url-1, pdf",
    note="eprint, note, volume, number, eid, pages, publisher, addendum",
    venue="journaltitle, journal, booktitle, eventtitle, school, institution",
    issn="issn",
    year="year",
    month="month",
    day="day",
    date="date",
    added="date-added, creationdate, added-at, timestamp",
    tags="keywords, keyword, author_keywords, groups, mendeley-tags, mendeley-groups, tags",
    categories="primaryclass, eprintclass",
)
_INHERITED = ("author", "year", "date", "booktitle", "journal", "journaltitle", "issn")
_START = re.compile(
    # IEEE starts an entry on the line where the last one ends.
    r"(?:^|(?<=\})(?= ?@\w+\{[^\s,{}]*,))[ \t]*@(\w+)\s*(?=\{|\(\s*+[^\s,=()]*+\s*[,=])",
    re.MULTILINE,
)
# Scopus makes a key from a name, with whatever signs that holds.
_KEY = re.compile(r"(@\w+[{(])([^\n=]*),(?=\s*(?:[\w-]+\s*=|%))")
_SYNTAX = re.compile(r'\\.|[{}"%]', re.DOTALL)
_FIELD_BELOW = re.compile(r"[ \t]*+(?:%.*)?\n[ \t]*[A-Za-z][\w-]*[ \t]*=")
_NO_KEY = re.compile(r"^@(?!string)\w+[{(]\s*(?=[\w-]+\s*=)", re.IGNORECASE)
_TOKEN = re.compile(r'\\.|[{}"#]|\sand\s', re.IGNORECASE | re.DOTALL)

# The parser logs each broken entry, which the builder reports better.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)


class _BibEntry(NamedTuple):
    line: int
    type: str
    key: str
    values: dict[str, str]


def read(text: str, name: str) -> Reading:
    builder = ReadingBuilder(name, "BibTeX", from_tex)
    expansion = limits.Expansion(name, len(text))
    entries = list(_entries(text, builder, expansion))
    by_key = {entry.key: entry for entry in reversed(entries)}
    parents = {entry.values["crossref"].lower() for entry in entries if "crossref" in entry.values}
    for entry in entries:
        parent = by_key.get(entry.values.get("crossref", "\0").lower())
        for field, value in _inherited(parent).items():
            if field not in entry.values:
                expansion.add(len(value))
                entry.values[field] = value
    for entry in entries:
        if entry.type == "proceedings" and entry.key in parents:
            title = from_tex(entry.values.get("title", ""))
            builder.skip(entry.line, "a volume of proceedings that other entries refer to", title)
        else:
            builder.add(entry.line, _fields(entry.type, entry.values))
    return builder.close()


def _chunks(text: str) -> Iterator[tuple[int, str, bool]]:
    """The text cut before each @, so that a broken entry cannot take the next one with it."""
    starts = [0, *(match.start() for match in _START.finditer(text))]
    line = 1
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        chunk = text[start:end]
        yield line, chunk, end is None
        line += chunk.count("\n")


def _entries(
    text: str, builder: ReadingBuilder, expansion: limits.Expansion
) -> Iterator[_BibEntry]:
    from bibtexparser import model
    from bibtexparser.splitter import Splitter

    strings: dict[str, str] = {}
    for first_line, chunk, is_last in _chunks(text):
        if len(chunk) > limits.ENTRY_CHARACTERS:
            builder.skip(first_line, limits.LONG_ENTRY)
            continue
        broken = False
        for block in Splitter(_mended(chunk)).split().blocks:
            line = first_line + (block.start_line or 0)
            # Repeated keys and fields are failures to the parser, but harmless here.
            if isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
                block = block.ignore_error_block
            if isinstance(block, model.String):
                strings[block.key.lower()] = _value(block.value, strings, expansion)
            elif isinstance(block, model.Entry):
                values = {
                    _field_name(field.key): value
                    for field in reversed(block.fields)
                    if (value := _value(field.value, strings, expansion))
                }
                if sum(map(len, values.values())) > limits.ENTRY_CHARACTERS:
                    builder.skip(line, limits.LONG_ENTRY)
                else:
                    yield _BibEntry(line, block.entry_type.lower(), block.key.lower(), values)
            elif isinstance(block, model.ParsingFailedBlock):
                broken = True
                _report_broken(builder, line, block.raw or "", is_last)
            elif isinstance(block, model.ImplicitComment) and not broken:
                _report_stray(builder, line, block.comment, is_last)


def _field_name(written: str) -> str:
    """A field's name, without stray words that the parser took in after the last comma."""
    return "".join(written.lower().split()[-1:])


def _mended(chunk: str) -> str:
    """Repair the slips of hand-kept files that have only one meaning. Lines keep their numbers."""
    if match := _START.match(chunk):
        rest = chunk[match.end() :]
        chunk = f"@{match[1]}{rest[0]}" + "\n" * match[0].count("\n") + rest[1:]
    if key := _KEY.match(chunk):
        chunk = key[1] + re.sub(r'[,{}"%\\]', "", key[2]) + chunk[key.end(2) :]
    chunk = _NO_KEY.sub(r"\g<0>,", "".join(_mended_between_values(chunk)))
    # The parser takes the brace after a line break, \\}, for an escaped one.
    return chunk.replace("\\\\}", "\\\\ }").replace(",,\n", ",\n")


def _mended_between_values(chunk: str) -> Iterator[str]:
    """The entry in pieces, without comments and with missing commas. A % in a value stays."""
    outer = 0 if re.match(r"@\w+\(", chunk) else 1
    depth, quoted, copied, position = 0, False, 0, 0
    while token := _SYNTAX.search(chunk, position):
        mark, position = token[0], token.end()
        depth += (mark == "{") - (mark == "}")
        quoted ^= mark == '"' and depth == outer
        if depth > outer or quoted:
            continue
        if mark == "%":
            yield chunk[copied : token.start()]
            end = chunk.find("\n", position)
            copied = position = end if end >= 0 else len(chunk)
        elif mark in ("}", '"') and depth == outer and _FIELD_BELOW.match(chunk, position):
            yield chunk[copied:position] + ","
            copied = position
    yield chunk[copied:]


def _report_broken(builder: ReadingBuilder, line: int, raw: str, is_last: bool) -> None:
    if is_last and raw.count("{") > raw.count("}") and not re.search(r"\n\}\s*$", raw):
        builder.cut_off(line)
    else:
        reason = "a broken entry (check its braces, quotes and commas)"
        builder.skip(line, reason, raw.partition("\n")[0])


def _report_stray(builder: ReadingBuilder, line: int, text: str, is_last: bool) -> None:
    """Report the text between entries that was probably not meant as a comment."""
    text = re.sub(r"^[ \t]*%.*", "", text, flags=re.MULTILINE).strip()
    if is_last and re.fullmatch(r"@\w*", text):
        builder.cut_off(line)
    elif re.search(r"\w\s*=\s*[{\"]", text):
        builder.skip(
            line, "fields outside any entry (check for a missing @ or a stray brace)", text
        )
    elif len(text.split()) > 40:
        builder.skip(line, "text outside any entry", text)


def _split(text: str, separator: str) -> list[str]:
    """The text cut at each separator that no brace or quote shelters."""
    parts, start, depth, quoted = [], 0, 0, False
    for token in _TOKEN.finditer(text):
        mark = token[0].strip().lower()
        depth += (mark == "{") - (mark == "}")
        if depth == 0 and mark == '"' and separator == "#":
            quoted = not quoted
        elif depth == 0 and mark == separator and not quoted:
            parts.append(text[start : token.start()])
            start = token.end()
    return [part.strip() for part in (*parts, text[start:])]


def _value(written: str, strings: dict[str, str], expansion: limits.Expansion) -> str:
    """A field's text: its literals and @string names, which # joins."""
    parts = [
        part[1:-1] if part[:1] in ("{", '"') else strings.get(part.lower(), part)
        for part in (_split(written, "#") if "#" in written else [written])
    ]
    # Strings made of strings double at each step.
    if (size := sum(map(len, parts))) > limits.ENTRY_CHARACTERS:
        return _oversized()
    expansion.add(size)
    return "".join(parts)


@cache
def _oversized() -> str:
    """One shared placeholder for every value that is past the limit, to save memory."""
    return "x" * (limits.ENTRY_CHARACTERS + 1)


def _inherited(parent: _BibEntry | None) -> dict[str, str]:
    if parent is None:
        return {}
    values = {name: parent.values[name] for name in _INHERITED if name in parent.values}
    return {"booktitle": parent.values.get("title", "")} | values


def _fields(entry_type: str, values: dict[str, str]) -> Fields:
    archive = values.get("eprinttype", values.get("archiveprefix", "")).lower()
    if "eprint" in values and archive in ("arxiv", "pubmed", "pmid"):
        values["arxiv" if archive == "arxiv" else "pmid"] = values.pop("eprint")
    if "biburl" in values:
        # DBLP's timestamp is when DBLP changed the record.
        values.pop("timestamp", None)
    if values.keys() >= {"title", "subtitle"}:
        values["title"] += f": {values['subtitle']}"
    fields = _NAMES.gather((name, [value]) for name, value in values.items())
    for name in fields.keys() & {"doi", "url", "note"}:
        fields[name] = [_verbatim(value) for value in fields[name]]
    fields["kind"] = [entry_type]
    fields["people"] = _people(values.get("author", values.get("editor", "")))
    return fields


def _verbatim(value: str) -> str:
    """A link or DOI, less the escapes that some programs add."""
    value = re.sub(r"\\href\{([^{}]*)\}", r"\1 ", value).replace("\\textunderscore ", "_")
    return re.sub(r"\\(?:url|doi)\b|[\\{}]", "", value)


@lru_cache(maxsize=16)  # the entries of one volume may inherit its authors
def _people(written: str) -> list[str]:
    written = re.sub(r"\$\^[^$]*\$", "", written)
    parts = _split(written, "and")
    if len(parts) == 1 and (written.count(",") > 2 or ";" in written) and written[0] != "{":
        return list(split_authors(from_tex(written)))
    # Braces around a whole name say that it is an organisation's.
    return [
        from_tex(part) if re.fullmatch(r"\{[^{}]*\}", part) else first_last(from_tex(part))
        for part in parts
        if part.lower() not in ("", "others", "et al.")
    ]
