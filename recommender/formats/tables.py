"""Rows under a header, and the text files that hold them: CSV with any delimiter, and TSV."""

import ast
import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from recommender import identifiers
from recommender.errors import FormatError
from recommender.formats import limits, markdown
from recommender.formats.builder import ReadingBuilder
from recommender.formats.fields import COLUMNS, Fields, first
from recommender.formats.reading import Reading
from recommender.names import count_people
from recommender.text import fold, tidy

HEADER_WITHIN = 30
"""Rows from the top, not counting empty ones."""

_NAMING = frozenset({"title", "abstract", "doi", "arxiv", "pmid", "url", "identifiers"})
_LISTS = frozenset({"authors", "tags", "categories", "identifiers"})
_BESIDE_A_JOURNAL = frozenset({"volume", "issue", "issn", "central id", "cochrane review id"})
_GUARD = re.compile(r"^'(?='*\s*[=+\-@]|[\t\r])")
_RULE = re.compile(r"[\s:|-]*")
_RUN_TOGETHER = re.compile(r"\w(?<!\b(?:Mc|De|Di|Du|La|Le))(?<!\bMac)(?=[^\Wa-z])")
_TOTAL = re.compile(r"(?:grand |sub)?(?:totals?|sum|count)\b[\s:\d]*", re.IGNORECASE)


class TableRow(NamedTuple):
    line: int
    cells: list[str]


def no_header(name: str) -> FormatError:
    return FormatError(
        f"{name} has no header row with a column named title, abstract, doi, arxiv, pmid or url. "
        "Add one, or rename the columns."
    )


def header_strength(cells: list[str]) -> int:
    """How many fields the row names, or 0 if none of them could name a paper."""
    fields = {COLUMNS.field(column_name(cell)) for cell in cells if len(cell) < 60} - {""}
    return len(fields) if fields & _NAMING or (fields == {"id"} and len(cells) == 1) else 0


def read_rows(header: TableRow, rows: Iterable[TableRow], builder: ReadingBuilder) -> None:
    columns = _columns(header, builder)
    rows = iter(rows)
    top = list(islice(rows, HEADER_WITHIN))
    if _runs_downwards(header, top):
        return _read_downwards(chain([header], top, rows), builder)
    _warn_of_unread(header.line, columns, top, builder)
    for row in chain(top, rows):
        line, cells = row
        filled = [cell.strip() for cell in cells if cell.strip()]
        if all(map(_RULE.fullmatch, filled)) or cells == header.cells:
            continue
        if _is_another_header(filled):
            header, columns = row, _columns(row, builder)
        elif _TOTAL.fullmatch(filled[0]) and all(len(cell) < 15 for cell in filled):
            builder.skip(line, "a row of totals", " ".join(filled))
        elif len(cells) == 1 < len(columns) and filled[0].startswith("#"):
            builder.skip(line, "a comment", filled[0])
        elif any(cell.strip() for cell in cells[len(columns) :]):
            reason = f"{len(cells)} cells under {len(columns)} columns (put quotes around its text)"
            builder.skip(line, reason, " ".join(filled))
        else:
            builder.add(line, _fields(columns, cells))
    return None


def _runs_downwards(header: TableRow, top: list[TableRow]) -> bool:
    """Whether each field has a row that opens with its name, as in some exports of Embase."""
    below = {COLUMNS.field(row.cells[0]) for row in top if len(row.cells) > 1}
    is_title = COLUMNS.field(header.cells[0]) == "title" and header_strength(header.cells) == 1
    return is_title and "authors" in below


def _read_downwards(rows: Iterable[TableRow], builder: ReadingBuilder) -> None:
    records: list[list[TableRow]] = []
    for row in rows:
        if row.cells and (not records or row.cells[0] == records[0][0].cells[0]):
            records.append([row])
        elif row.cells:
            records[-1].append(row)
    for record in records:
        builder.add(record[0].line, COLUMNS.gather((cells[0], cells[1:]) for _, cells in record))


def _warn_of_unread(
    line: int, columns: list[str], top: list[TableRow], builder: ReadingBuilder
) -> None:
    """Warn if no column is known to hold the titles or authors, but an unknown one might."""
    known = set(map(COLUMNS.field, columns))
    unknown = {
        column: [cells[at] for _, cells in top if at < len(cells) and cells[at].strip()]
        for at, column in enumerate(columns)
        if not COLUMNS.field(column)
    }
    for field, may_hold in (("title", _may_hold_titles), ("authors", _may_hold_authors)):
        if field in known:
            continue
        likely = [
            f"“{tidy(name)[:40]}”" for name, cells in unknown.items() if may_hold(name, cells)
        ]
        if likely:
            builder.warn(
                line,
                f"no column is known to hold the {field}, so papers are read without. "
                f"If {' or '.join(likely[:3])} does, rename it to {field}.",
            )


def _may_hold_titles(column: str, cells: list[str]) -> bool:
    wordy = sum(len(cell.split()) > 2 or not cell.isascii() for cell in cells)
    return "title" in column.lower() or wordy > len(cells) / 2


def _may_hold_authors(column: str, cells: list[str]) -> bool:
    lists = sum(count_people(cell) > 1 or (count_people(cell) and "," in cell) for cell in cells)
    return bool(re.search("(?i)auth|creator|writ", column)) or lists > len(cells) / 3


def _is_another_header(filled: list[str]) -> bool:
    """Whether the row heads a second table: most of its cells are names of columns."""
    return all(len(cell) < 40 for cell in filled) and header_strength(filled) > len(filled) / 2 >= 1


def _columns(header: TableRow, builder: ReadingBuilder) -> list[str]:
    columns = [column_name(cell) for cell in header.cells]
    folded = set(map(fold, columns))
    if {"pt", "au"} <= folded:
        # For Web of Science, ID means index terms.
        return ["" if fold(column) == "id" else column for column in columns]
    if folded & _BESIDE_A_JOURNAL and "venue" not in map(COLUMNS.field, columns):
        # Elsewhere, a source is the database or the site where the paper was found.
        columns = ["venue" if fold(column) == "source" else column for column in columns]
    names = [column.lower() for column in columns if COLUMNS.field(column)]
    for name in sorted({name for name in names if names.count(name) > 1}):
        builder.warn(header.line, f"several columns are named {name}; the first comes first.")
    return columns


def column_name(cell: str) -> str:
    """A header less remarks such as "(optional)"."""
    cell = cell.strip()
    return cell if COLUMNS.field(cell) else re.split(r"[(\[（［【]", cell)[0].strip()


def _fields(columns: list[str], cells: list[str]) -> Fields:
    pairs = zip(columns, cells, strict=False)
    fields = COLUMNS.gather((column, _values(column, cell)) for column, cell in pairs)
    for field in ("title", "url"):
        if "](http" in (cell := first(fields, field)):
            fields[field][0], spans = markdown.inline(cell)
            fields.setdefault("url", []).extend(span.target for span in spans if span.target)
    if "Item DOI" in columns and len(fields.get("authors", ())) == 1:
        fields["authors"] = [_RUN_TOGETHER.sub(_part_names, fields["authors"][0])]
    return fields


def _part_names(match: re.Match[str]) -> str:
    """Put a semicolon between names that Springer runs together: "Mira OlsenTomas Varga"."""
    is_joint = match[0].islower() and match.string[match.end()].isupper()
    return f"{match[0]}; " if is_joint else match[0]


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


def read_text(text: str, name: str) -> Reading:
    lines = text.split("\n")
    header = _header(lines[:1000], name)
    if header is None:
        raise no_header(name)
    builder = ReadingBuilder(name, {"\t": "TSV", "|": "table"}.get(header.delimiter, "CSV"))
    for number, line in enumerate(lines[: header.index_of_line], 1):
        if line.strip(' ,;\t"') and not line.lower().startswith(("sep=", '"sep=')):
            builder.skip(number, "above the header row", line.strip(_DELIMITERS))
    top = TableRow(header.index_of_line + 1, header.cells)
    read_rows(top, _rows(lines, header, builder), builder)
    return builder.close()


def refuse_without_header(opening: str, name: str) -> None:
    """Raise FormatError for a sheet of unknown columns, which would be misread as prose."""
    if not _SHEET_NAME.search(name):
        return
    lines = [line for line in opening.split("\n", 50)[:50] if line.strip()]
    if sum(len(line) < 300 and bool(identifiers.find(line)) for line in lines) > len(lines) / 2:
        return
    for delimiter in _DELIMITERS:
        widths = {len(_cells(line, delimiter)) for line in lines[:3]}
        if len(widths) == 1 and min(widths) > 1:
            raise no_header(name)


def _header(lines: list[str], name: str) -> _Header | None:
    """The first row that names several fields, or else the first that names one."""
    filled = [at for at, line in enumerate(lines) if line.strip(" ,;\t")][:HEADER_WITHIN]
    best, best_strength = None, 0
    for order, at in enumerate(filled):
        for delimiter in _DELIMITERS if len(lines[at]) < 20_000 else "":
            cells = _cells(lines[at], delimiter)
            strength = header_strength(cells)
            is_sure = _SHEET_NAME.search(name) or _is_surely_header(cells, delimiter, order)
            if strength > best_strength and is_sure:
                best = _Header(at, delimiter if len(cells) > 1 else _ONE_COLUMN, cells)
                best_strength = strength
        if best_strength > 1:
            break
    return best


def _is_surely_header(cells: list[str], delimiter: str, order: int) -> bool:
    """Whether the cells are a header and not prose, in a file that is not named as a sheet."""
    if len(cells) == 1:
        return order == 0 and COLUMNS.field(cells[0]) in ("doi", "pmid") and ":" not in cells[0]
    if any(len(cell.split()) > 8 or re.search("[:`]", cell) for cell in cells):
        return False
    is_compact = order == 0 and " " not in "".join(cells)
    return header_strength(cells) > 1 or delimiter in "\t|" or is_compact


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return []


def _rows(lines: list[str], header: _Header, builder: ReadingBuilder) -> Iterator[TableRow]:
    """The rows under the header. Each is parsed alone, so an open quote costs only its line."""
    index, width = header.index_of_line + 1, len(header.cells)
    whole_rows = short_rows = broken_rows = 0
    while index < len(lines):
        line = lines[index]
        # Each open quote is followed far down the file, which only a few of them can afford.
        reach = _LINES_IN_A_ROW if broken_rows < 100 else 20
        cells, length = _row_at(lines, index, header, reach)
        broken_rows += length == 1 and line.count('"') % 2
        if cells is None and not _rows_follow(lines, index, header):
            builder.cut_off(index + 1)
            return
        is_short = cells is not None and bool(line) and len(cells) < width
        if cells is None:
            builder.skip(index + 1, "a quote is never closed", line)
        elif is_short and index + length == len(lines) and whole_rows > 1 and not short_rows:
            builder.cut_off(index + 1)
        else:
            yield TableRow(index + 1, cells)
        short_rows += is_short
        whole_rows += bool(line) and not is_short
        index += length


def _row_at(
    lines: list[str], index: int, header: _Header, reach: int
) -> tuple[list[str] | None, int]:
    """The row that starts at this line, and how many lines it takes."""
    line, delimiter = lines[index], header.delimiter
    if '"' not in line:
        return line.split(delimiter), 1
    following = (lines[at] + "\n" for at in range(index, min(index + reach, len(lines))))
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
