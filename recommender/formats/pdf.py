"""A PDF: its text, and the paper that it is."""

import re
from collections.abc import Iterable

from recommender.errors import FormatError
from recommender.formats import limits
from recommender.formats.pdf_lines import Line, PdfContent, extract
from recommender.text import tidy

MARK = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")
_FAULTS = {
    "password": "is encrypted. Save a copy without its password.",
    "damaged": "is a damaged or half-written PDF. Download or make it again.",
    "stopped": f"is a PDF that cannot be read within the limit of {limits.PDF_SECONDS} seconds. "
    "Print it to a new PDF, or give its arXiv id or DOI.",
}
_SCAN = "has no text, as a scan has none. Run OCR on it, or give its arXiv id or DOI."
# TeX's older fonts print an accent and then its letter, and have ligatures among the controls.
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˚˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u030b", strict=True)
)
_LIGATURES = str.maketrans({"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"})


def text(data: bytes, name: str) -> str:
    """A line for each paragraph, with empty lines between, as far as the limits allow.

    FormatError for a scan, and for a file that is encrypted, damaged, too large or too slow.
    """
    pages = _content(data, name, limits.PDF_PAGES).pages
    found = "\n\n".join(_joined(block) for page in pages for block in _blocks(page))
    if not found:
        raise FormatError(f"{name} {_SCAN}")
    return found


def _content(data: bytes, name: str, pages: int) -> PdfContent:
    if len(data) > limits.FILE_BYTES:
        raise limits.too_large(name)
    content = extract(data, pages, limits.ENTRY_CHARACTERS, limits.PDF_SECONDS)
    if content.fault:
        raise FormatError(f"{name} {_FAULTS[content.fault]}")
    return content


def _blocks(page: list[Line]) -> list[list[Line]]:
    """Paragraphs and headings. One ends at a gap, an indent or another size of type."""
    blocks: list[list[Line]] = []
    for line in (line for line in page if line.size):
        last = blocks[-1][-1] if blocks else line
        gap = last.baseline - line.baseline
        is_indented = 0.8 < (line.left - last.left) / line.size < 3 and last.text.endswith(".")
        is_apart = not -line.size < gap < 1.7 * line.size and not line.text[:1].islower()
        if not blocks or is_apart or is_indented or abs(line.size - last.size) > 0.6 < gap:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _joined(lines: Iterable[Line]) -> str:
    text = " ".join(line.text for line in lines).translate(_LIGATURES)
    text = re.sub(r"\ufffe (?=[a-z])", "", text).replace("\ufffe ", "-")
    text = re.sub(
        rf"([{''.join(_ACCENTS)}])([^\W\d])",
        lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]],
        text,
    )
    return tidy(text)
