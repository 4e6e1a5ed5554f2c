"""Tables as text: CSV with any usual delimiter, TSV, and Markdown."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from recommender import identifiers
from recommender.formats import limits, sheets
from recommender.formats.fields import COLUMNS
from recommender.formats.ledger import Ledger
from recommender.formats.reading import Reading
from recommender.formats.sheets import Row

_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\0"
_SHEET_NAME = re.compile(r"\.[ct]sv(?:\.gz)?$", re.IGNORECASE)
_LINES_IN_A_ROW = 2000

csv.field_size_limit(limits.FILE_BYTES)


class _Header(NamedTuple):
    index_of_line: int
    delimiter: str
    cells: list[str]


def find(opening: str, name: str) -> int | None:
    """Where the header row is."""
    lines = opening.split("\n", 1000)[:1000]
    header = _header(lines, name)
    return sum(len(line) + 1 for line in lines[: header.index_of_line]) if header else None


def read(text: str, name: str) -> Reading:
    lines = text.split("\n")
    header = _header(lines[:1000], name)
    if header is None:
        raise sheets.no_header(name)
    ledger = Ledger(name, {"\t": "TSV", "|": "table"}.get(header.delimiter, "CSV"))
    for number, line in enumerate(lines[: header.index_of_line], 1):
        if line.strip(' ,;\t"') and not line.lower().startswith(("sep=", '"sep=')):
            ledger.skip(number, "above the header row", line.strip(_DELIMITERS))
    first = Row(header.index_of_line + 1, header.cells)
    sheets.read_rows(first, _rows(lines, header, ledger), ledger)
    return ledger.close()


def refuse_without_header(opening: str, name: str) -> None:
    """A sheet whose columns are unknown would be misread as prose, unless it lists identifiers."""
    if not _SHEET_NAME.search(name):
        return
    lines = [line for line in opening.split("\n", 50)[:50] if line.strip()]
    if sum(len(line) < 300 and bool(identifiers.find(line)) for line in lines) > len(lines) / 2:
        return
    for delimiter in _DELIMITERS:
        widths = {len(_cells(line, delimiter)) for line in lines[:3]}
        if len(widths) == 1 and min(widths) > 1:
            raise sheets.no_header(name)


def _header(lines: list[str], name: str) -> _Header | None:
    """The first row that names several fields, or else the first that names one."""
    filled = [at for at, line in enumerate(lines) if line.strip(" ,;\t")][: sheets.HEADER_WITHIN]
    best, best_strength = None, 0
    for order, at in enumerate(filled):
        for delimiter in _DELIMITERS if len(lines[at]) < 20_000 else "":
            cells = _cells(lines[at], delimiter)
            strength = sheets.header_strength(cells)
            is_sure = _SHEET_NAME.search(name) or _is_surely_header(cells, delimiter, order)
            if strength > best_strength and is_sure:
                best = _Header(at, delimiter if len(cells) > 1 else _ONE_COLUMN, cells)
                best_strength = strength
        if best_strength > 1:
            break
    return best


def _is_surely_header(cells: list[str], delimiter: str, order: int) -> bool:
    """In a file that is not named as a sheet, prose may hold the words of a header."""
    if len(cells) == 1:
        return order == 0 and COLUMNS.field(cells[0]) in ("doi", "pmid") and ":" not in cells[0]
    if any(len(cell.split()) > 8 or re.search("[:`]", cell) for cell in cells):
        return False
    is_compact = order == 0 and " " not in "".join(cells)
    return sheets.header_strength(cells) > 1 or delimiter in "\t|" or is_compact


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return []


def _rows(lines: list[str], header: _Header, ledger: Ledger) -> Iterator[Row]:
    """Row by row, so that a quote left open costs one line and not the rest of the file."""
    index, width = header.index_of_line + 1, len(header.cells)
    is_markdown = lines[header.index_of_line].lstrip().startswith("|")
    whole_rows = short_rows = 0
    while index < len(lines):
        line = lines[index]
        cells, length = _markdown_row(line) if is_markdown else _row_at(lines, index, header)
        if cells is None and not is_markdown and not _rows_follow(lines, index, header):
            ledger.cut_off(index + 1)
            return
        is_short = cells is not None and bool(line) and len(cells) < width
        if cells is None:
            reason = "outside the table" if is_markdown else "a quote is never closed"
            ledger.skip(index + 1, reason, line)
        elif is_short and index + length == len(lines) and whole_rows > 1 and not short_rows:
            ledger.cut_off(index + 1)
        else:
            yield Row(index + 1, cells)
        short_rows += is_short
        whole_rows += bool(line) and not is_short
        index += length


def _markdown_row(line: str) -> tuple[list[str] | None, int]:
    if line.strip() and not line.lstrip().startswith("|"):
        return None, 1
    return [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)], 1


def _row_at(lines: list[str], index: int, header: _Header) -> tuple[list[str] | None, int]:
    """The row that starts at this line, and how many lines it takes."""
    line, delimiter = lines[index], header.delimiter
    if '"' not in line:
        return line.split(delimiter), 1
    following = (lines[at] + "\n" for at in range(index, min(index + _LINES_IN_A_ROW, len(lines))))
    reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
    with suppress(csv.Error):
        return next(reader), reader.line_num
    # Some exports never quote, so that a title may simply begin with a quotation.
    bare = line.split(delimiter)
    never_quotes = delimiter == "\t" and not any(cell.strip().endswith('"') for cell in bare)
    if never_quotes and len(bare) == len(header.cells):
        return bare, 1
    return (None if line.count('"') % 2 else _cells(line, delimiter)), 1


def _rows_follow(lines: list[str], index: int, header: _Header) -> bool:
    below = filter(None, lines[index + 1 : index + 200])
    return any(len(_cells(line, header.delimiter)) == len(header.cells) for line in below)
