"""The lines of a PDF, as PDFium reads them in a child process.

PDFium cannot be interrupted, nor shared between threads, and a bad file can crash it. The child
runs this file alone, so it imports nothing else of the project.
"""

import atexit
import json
import math
import re
import subprocess
import sys
import threading
from contextlib import closing, suppress
from functools import cache
from typing import Any, NamedTuple


class Line(NamedTuple):
    text: str
    size: float
    """Of its font, in points; 0 if it runs up the margin, as arXiv's stamp does."""
    left: float
    baseline: float


class PdfContent(NamedTuple):
    pages: list[list[Line]]
    metadata: dict[str, str]
    fault: str
    """`password`, `damaged` or `stopped`, if it could not be read."""


_turn = threading.Lock()


def extract(data: bytes, pages: int, characters: int, seconds: float) -> PdfContent:
    """The first `pages`, up to the one that passes `characters`."""
    with _turn:
        if _child().poll() is not None:
            _stop()
        child, reply = _child(), b""
        assert child.stdin and child.stdout
        timer = threading.Timer(seconds, child.kill)
        timer.start()
        try:
            with suppress(OSError):
                child.stdin.writelines([b"%d %d %d\n" % (len(data), pages, characters), data])
                child.stdin.flush()
                reply = child.stdout.readline()
        finally:
            timer.cancel()
            if not reply.endswith(b"\n"):
                _stop()
    found, metadata, fault = json.loads(reply) if reply.endswith(b"\n") else ([], {}, "stopped")
    return PdfContent([[Line(*line) for line in page] for page in found], metadata, fault)


@cache
def _child() -> "subprocess.Popen[bytes]":
    """One serves every file, since starting it takes longer than reading ten."""
    atexit.register(_stop)
    pipe, command = subprocess.PIPE, [sys.executable, "-P", __file__]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _stop() -> None:
    with suppress(OSError), _child() as child:
        child.kill()
    _child.cache_clear()
    atexit.unregister(_stop)


def _content(data: bytes, most_pages: int, characters: int) -> PdfContent:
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
            return PdfContent(pages, metadata, "")
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        return PdfContent([], {}, "password" if is_locked else "damaged")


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
    from ctypes import c_double

    from pypdfium2 import raw

    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    return x.value, y.value


if __name__ == "__main__":
    while request := sys.stdin.buffer.readline():
        length, *limits = map(int, request.split())
        print(json.dumps(_content(sys.stdin.buffer.read(length), *limits)), flush=True)
