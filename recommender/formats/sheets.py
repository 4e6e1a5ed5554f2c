"""Rows under a header, whether they come from CSV or from a workbook."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from recommender.errors import FormatError
from recommender.formats.fields import COLUMNS, Fields
from recommender.formats.ledger import Ledger

HEADER_WITHIN = 30
"""Rows from the top, not counting empty ones."""

_NAMING = frozenset({"title", "abstract", "doi", "arxiv", "pmid", "url", "identifiers"})
_LISTS = frozenset({"authors", "tags", "categories", "identifiers"})
_GUARD = re.compile(r"^'(?='*\s*[=+\-@]|[\t\r])")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((https?://\S+)\)")
_RULE = re.compile(r"[\s:|-]*")
_TOTAL = re.compile(r"(?:grand |sub)?(?:totals?|sum|count)\b[\s:\d]*", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]


def no_header(name: str) -> FormatError:
    return FormatError(
        f"{name} has no header row with a column named title, abstract, doi, arxiv, pmid or url. "
        "Add one, or rename the columns."
    )


def header_strength(cells: list[str]) -> int:
    """How many fields the row names, or 0 if none of them could name a paper."""
    fields = {COLUMNS.field(_column(cell)) for cell in cells if len(cell) < 60} - {""}
    return len(fields) if fields & _NAMING or (fields == {"id"} and len(cells) == 1) else 0


def read_rows(header: Row, rows: Iterable[Row], ledger: Ledger) -> None:
    columns = _columns(header, ledger)
    for row in rows:
        line, cells = row
        filled = [cell.strip() for cell in cells if cell.strip()]
        if all(map(_RULE.fullmatch, filled)) or cells == header.cells:
            continue
        if _is_another_header(filled):
            header, columns = row, _columns(row, ledger)
        elif _TOTAL.fullmatch(filled[0]) and all(len(cell) < 15 for cell in filled):
            ledger.skip(line, "a row of totals", " ".join(filled))
        elif len(cells) == 1 < len(columns) and filled[0].startswith("#"):
            ledger.skip(line, "a comment", filled[0])
        elif any(cell.strip() for cell in cells[len(columns) :]):
            reason = f"{len(cells)} cells under {len(columns)} columns (put quotes around its text)"
            ledger.skip(line, reason, " ".join(filled))
        else:
            ledger.add(line, _fields(columns, cells))


def _is_another_header(filled: list[str]) -> bool:
    """Of a second table. A paper's row has few cells that could be the name of a column."""
    return all(len(cell) < 40 for cell in filled) and header_strength(filled) > len(filled) / 2 >= 1


def _columns(header: Row, ledger: Ledger) -> list[str]:
    columns = [_column(cell) for cell in header.cells]
    if {"PT", "AU", "TI"} <= set(columns):
        # For Web of Science, ID means index terms.
        return ["" if column == "ID" else column for column in columns]
    names = [column.lower() for column in columns if COLUMNS.field(column)]
    for name in sorted({name for name in names if names.count(name) > 1}):
        ledger.warn(header.line, f"several columns are named {name}; the first comes first.")
    return columns


def _column(cell: str) -> str:
    """A header less remarks such as "(optional)"."""
    cell = cell.strip()
    return cell if COLUMNS.field(cell) else re.split(r"[(\[]", cell)[0].strip()


def _fields(columns: list[str], cells: list[str]) -> Fields:
    pairs = zip(columns, cells, strict=False)
    fields = COLUMNS.gather((column, _values(column, cell)) for column, cell in pairs)
    for field in ("title", "url"):
        if field in fields and (link := _MARKDOWN_LINK.search(fields[field][0])):
            fields[field][0] = _MARKDOWN_LINK.sub(r"\1", fields[field][0])
            fields.setdefault("url", []).append(link[2])
    return fields


def _values(column: str, cell: str) -> list[str]:
    """A cell less what guards it from a spreadsheet: a leading apostrophe, or ="..."."""
    cell = _GUARD.sub("", cell.strip(" "))
    if cell.startswith('="') and cell.endswith('"'):
        return [cell[2:-1]]
    if cell.startswith(("['", '["')) and COLUMNS.field(column) in _LISTS and len(cell) < 100_000:
        # pandas writes a list as Python does.
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return [str(item) for item in ast.literal_eval(cell)]
    return [cell]
