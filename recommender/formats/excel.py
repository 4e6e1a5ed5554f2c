"""Excel workbooks. Each sheet with a header row is read as a table."""

import datetime as dt
import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from recommender.errors import FormatError
from recommender.formats import limits, tables
from recommender.formats.builder import ReadingBuilder
from recommender.formats.reading import Reading

_OTHER_DOCUMENTS = {
    "word/document.xml": "a Word document. Save it as plain text",
    "ppt/presentation.xml": "a presentation. Paste its papers in a text file",
    "content.xml": "an OpenDocument file. Save it as .xlsx, CSV or plain text",
}


def read(data: bytes, name: str) -> Reading:
    try:
        expansion = limits.Expansion(name, _unpacked_size(data, name))
        with warnings.catch_warnings(action="ignore"):
            return _read_workbook(data, name, expansion)
    except FormatError:
        raise
    except Exception as error:
        # zipfile, zlib, the XML parser and openpyxl each fail in ways of their own.
        raise FormatError(
            f"{name} is a damaged or half-written workbook or zip file ({type(error).__name__}). "
            "Save it again, as .xlsx or CSV."
        ) from error


def _unpacked_size(data: bytes, name: str) -> int:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    # zipfile never unpacks more than a member declares.
    if (size := sum(member.file_size for member in members)) > limits.FILE_BYTES:
        raise limits.too_large(name)
    names = {member.filename for member in members}
    if not any(member.startswith("xl/") for member in names):
        kinds = (what for member, what in _OTHER_DOCUMENTS.items() if member in names)
        what = next(kinds, "a zip archive. Unpack it first")
        raise FormatError(f"{name} is not a list of papers but {what}.")
    return size


def _read_workbook(data: bytes, name: str, expansion: limits.Expansion) -> Reading:
    from openpyxl import load_workbook

    builder = ReadingBuilder(name, "Excel")
    workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    any_header = False
    for sheet in workbook.worksheets:
        rows = _sheet_rows(sheet, name, expansion)
        top = list(islice(rows, tables.HEADER_WITHIN))
        strengths = [tables.header_strength(row.cells) for row in top]
        if any(strengths):
            any_header = True
            header = strengths.index(max(strengths))
            for row in top[:header]:
                builder.skip(row.line, "above the header row", " ".join(row.cells))
            # A note beside the table is no surplus cell, as it would be in CSV.
            width = len(top[header].cells)
            table = (
                tables.TableRow(line, cells[:width]) for line, cells in chain(top[header:], rows)
            )
            tables.read_rows(next(table), table, builder)
        elif top:
            builder.skip(top[0].line, "a sheet without a header row", sheet.title)
    if not any_header:
        raise tables.no_header(name)
    return builder.close()


def _sheet_rows(sheet: Any, name: str, expansion: limits.Expansion) -> Iterator[tables.TableRow]:
    # Some programs declare a sheet to be one cell, whatever it holds.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > 2**20:
            raise limits.too_many(name)
        cells = [_text(value) for value in values[: limits.COLUMNS]]
        expansion.add(sum(map(len, cells)))
        if any(cells):
            yield tables.TableRow(number, cells)


def _text(value: object) -> str:
    if isinstance(value, dt.datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "")
