"""The lines of a PDF, as PDFium reads them.

PDFium cannot be interrupted, nor shared between threads, and a bad file can crash it. So `extract`
is for a child process.
"""

import math
import re
from contextlib import closing, suppress
from ctypes import c_double
from typing import Any, NamedTuple

from recommender.errors import PdfError


class Line(NamedTuple):
    text: str
    size: float
    """The font size in points; 0 if the line runs up the margin, as arXiv's stamp does."""
    left: float
    baseline: float


class PdfContent(NamedTuple):
    pages: list[list[Line]]
    metadata: dict[str, str]


def extract(data: bytes, name: str, most_pages: int, characters: int) -> PdfContent:
    """The first pages, up to the one that passes `characters`."""
    import pypdfium2 as pdfium

    pages: list[list[Line]] = []
    try:
        with pdfium.PdfDocument(data) as document:
            while len(pages) < min(len(document), most_pages) and characters > 0:
                with closing(document[len(pages)]) as page:
                    pages.append(_lines(page.get_textpage(), characters, page.get_rotation()))
                characters -= sum(len(line.text) for line in pages[-1])
            keys = ("Title", "Author", "Subject", "Keywords", "doi", "arXivID")
            metadata = dict.fromkeys(keys, "")
            for key in keys:
                with suppress(UnicodeError):
                    metadata[key] = document.get_metadata_value(key)[:5000]
            return PdfContent(pages, metadata)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise PdfError(f"{name} is encrypted. Save a copy without its password.") from None
        problem = "is a damaged or half-written PDF. Download or make it again."
        raise PdfError(f"{name} {problem}") from None


def _lines(page: Any, characters: int, rotation: int) -> list[Line]:
    from pypdfium2 import raw

    lines, matrix = [], raw.FS_MATRIX()
    text = page.get_text_range(0, min(page.count_chars(), characters))
    # PDFium writes a hyphen that ends a line as U+FFFE, and no line break after it.
    for found in re.finditer(r"\S[^\r\n\ufffe]*\ufffe?", text):
        letters = [letter.start() for letter in re.finditer(r"\w", found[0])] or [0]
        places, sizes = letters[:: len(letters) // 5 + 1], []
        indices = [raw.FPDFText_GetCharIndexFromTextIndex(page, found.start() + n) for n in places]
        for index in indices:
            raw.FPDFText_GetMatrix(page, index, matrix)
            is_level = (abs(matrix.a) > abs(matrix.b)) == (rotation % 180 == 0)
            size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
            sizes.append((round(abs(size), 1) * is_level, index))
        size, index = sorted(sizes)[len(sizes) // 2]
        left, baseline = _origin(page, indices[0])[0], _origin(page, index)[1]
        lines.append(Line(found[0].strip(), size, left, baseline))
    return lines


def _origin(page: Any, index: int) -> tuple[float, float]:
    from pypdfium2 import raw

    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    return x.value, y.value
