"""Tables with a header row: CSV, TSV and Markdown. Workbooks share the reading of rows."""

import ast
import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from recommender import identifiers
from recommender.errors import FormatError
from recommender.formats import limits
from recommender.formats.fields import COLUMNS, Fields
from recommender.formats.ledger import Ledger
from recommender.formats.reading import Reading

HEADER_WITHIN = 30
NO_HEADER = "has no header row with a column named title, abstract, doi, arxiv, pmid or url"

_DELIMITERS = ",;\t|"
_SHEET_NAME = re.compile(r"\.[ct]sv(?:\.gz)?$", re.IGNORECASE)
_NAMING = frozenset({"title", "abstract", "doi", "arxiv", "pmid", "url", "identifiers"})
_LISTS = frozenset({"authors", "tags", "categories", "identifiers"})
_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((https?://\S+)\)")
_RULE = re.compile(r"[\s:|-]*")
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|count)\b[\s:\d]*", re.IGNORECASE)

csv.field_size_limit(limits.FILE_BYTES)


class Row(NamedTuple):
    line: int
    cells: list[str]


class _Header(NamedTuple):
    line: int
    delimiter: str


def find(opening: str, name: str) -> int | None:
    """Where the header row is."""
    header = _header(opening, name)
    if header is None:
        return None
    return sum(len(line) + 1 for line in opening.split("\n", header.line)[: header.line - 1])


def read(text: str, name: str) -> Reading:
    header = _header(text, name)
    if header is None:
        raise FormatError(f"{name} {NO_HEADER}. Add one.")
    format = {"\t": "TSV", "|": "table"}.get(header.delimiter, "CSV")
    ledger = Ledger(name, format)
    lines = text.split("\n")
    for number, line in enumerate(lines[: header.line - 1], 1):
        if line.strip(' ,;\t"') and not line.lower().startswith(("sep=", '"sep=')):
            ledger.skip(number, "above the header row", line.strip(_DELIMITERS))
    read_rows(_rows(lines, header, ledger), ledger)
    return ledger.close()


def refuse_without_header(opening: str, name: str) -> None:
    """A sheet whose columns are unknown would be misread as prose, unless it lists identifiers."""
    lines = [line for line in opening.split("\n", 50)[:50] if line.strip()]
    if not _SHEET_NAME.search(name) or sum(bool(identifiers.find(one)) for one in lines) * 2 > len(
        lines
    ):
        return
    for delimiter in _DELIMITERS:
        widths = [len(_cells(line, delimiter)) for line in lines[:3]]
        if len(set(widths)) == 1 and widths[0] > 1:
            raise FormatError(f"{name} {NO_HEADER}. Add one, or rename the columns.")


def header_strength(cells: list[str]) -> int:
    """How many fields the row names, or 0 if none of them could name a paper."""
    fields = {COLUMNS.field(_column(cell)) for cell in cells if len(cell) < 60} - {""}
    return len(fields) if fields & _NAMING or fields == {"id"} == set(map(str.lower, cells)) else 0


def read_rows(rows: Iterable[Row], ledger: Ledger) -> None:
    """The first row is the header."""
    rows = iter(rows)
    written = next(rows, Row(0, [])).cells
    columns = [_column(cell) for cell in written]
    if {"PT", "AU", "TI"} <= set(columns):
        # For Web of Science, ID means index terms.
        columns = ["" if column == "ID" else column for column in columns]
    for line, cells in rows:
        filled = [cell.strip() for cell in cells if cell.strip()]
        if all(_RULE.fullmatch(cell) for cell in filled) or cells == written:
            continue
        if _TOTAL.fullmatch(filled[0]) and all(len(cell) < 15 for cell in filled):
            ledger.skip(line, "a row of totals", " ".join(filled))
        elif len(cells) == 1 < len(columns) and filled[0].startswith("#"):
            ledger.skip(line, "a comment", filled[0])
        elif any(cell.strip() for cell in cells[len(columns) :]):
            reason = f"{len(cells)} cells under {len(columns)} columns (put quotes around its text)"
            ledger.skip(line, reason, " ".join(filled))
        else:
            ledger.add(line, _fields(columns, cells))


def _column(cell: str) -> str:
    """A header less remarks such as "(optional)"."""
    cell = cell.strip()
    return cell if COLUMNS.field(cell) else re.sub(r"\s*[(\[].*", "", cell)


def _header(text: str, name: str) -> _Header | None:
    lines = text[:200_000].split("\n")
    candidates = islice(
        ((n, line) for n, line in enumerate(lines, 1) if line.strip()), HEADER_WITHIN
    )
    best, best_strength = None, 0
    for order, (number, line) in enumerate(candidates):
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            strength = header_strength(cells)
            is_sure = _SHEET_NAME.search(name) or _is_surely_header(cells, delimiter, order)
            if strength > best_strength and is_sure:
                best, best_strength = (
                    _Header(number, delimiter if len(cells) > 1 else "\0"),
                    strength,
                )
        if best_strength > 1:
            break
    return best


def _is_surely_header(cells: list[str], delimiter: str, order: int) -> bool:
    """In a file that is not named as a sheet, prose may hold the words of a header."""
    if len(cells) == 1:
        return order == 0 and COLUMNS.field(cells[0]) in ("doi", "pmid") and ":" not in cells[0]
    if any(len(cell.split()) > 6 for cell in cells):
        return False
    return (
        header_strength(cells) > 1
        or delimiter in "\t|"
        or (order == 0 and " " not in "".join(cells))
    )


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(_reader([line], delimiter), [])
    except csv.Error:
        return []


def _reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=strict)


def _rows(lines: list[str], header: _Header, ledger: Ledger) -> Iterator[Row]:
    """Row by row, so that a quote left open costs one line and not the rest of the file."""
    index, width = header.line - 1, 0
    while index < len(lines):
        cells, length = _row_at(lines, index, header.delimiter, width)
        width = width or len(cells or ())
        is_last = index + length >= len(lines)
        if cells is None and not any(
            _is_whole(line, header.delimiter, width) for line in lines[index + 1 : index + 200]
        ):
            return ledger.cut_off(index + 1)
        if cells is None:
            ledger.skip(index + 1, "a quote is never closed", lines[index])
        elif is_last and 0 < len(cells) < width and _follows_whole_row(lines, index, header, width):
            ledger.cut_off(index + 1)
        else:
            yield Row(index + 1, cells)
        index += length


def _row_at(
    lines: list[str], index: int, delimiter: str, width: int
) -> tuple[list[str] | None, int]:
    """The row that starts at this line, and how many lines it takes."""
    line = lines[index]
    if '"' not in line or line.lstrip().startswith("|"):
        return re.split(r"(?<!\\)\|", line) if delimiter == "|" else line.split(delimiter), 1
    following = (lines[at] + "\n" for at in range(index, min(index + 2000, len(lines))))
    reader = csv.reader(
        following, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True
    )
    with suppress(csv.Error):
        return next(reader), reader.line_num
    # Some exports never quote, so that a title may simply begin with a quotation.
    if len(bare := line.split(delimiter)) == width and (
        delimiter in "\t\0" or line.count('"') % 2 == 0
    ):
        padded = all(cell.strip()[:1] == '"' == cell.strip()[-1:] for cell in bare if '"' in cell)
        return [cell.strip().strip('"') for cell in bare] if padded else bare, 1
    return (_cells(line, delimiter) if line.count('"') % 2 == 0 else None), 1


def _is_whole(line: str, delimiter: str, width: int) -> bool:
    return bool(line) and len(_cells(line, delimiter)) == width


def _follows_whole_row(lines: list[str], index: int, header: _Header, width: int) -> bool:
    """A short last row is cut off if rows are never short otherwise."""
    above = lines[max(header.line, index - 5) : index]
    return len(above) > 1 and all(_is_whole(line, header.delimiter, width) for line in above)


def _fields(columns: list[str], cells: list[str]) -> Fields:
    fields = COLUMNS.gather(
        (column, _values(column, cell))
        for column, cell in zip(columns, cells, strict=False)
        if cell
    )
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
