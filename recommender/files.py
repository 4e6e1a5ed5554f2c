"""Files: paths as people type them, bytes as text, and writing all or nothing."""

import codecs
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recommender.errors import FormatError


def expanded(path: Path | str) -> Path:
    """With `~` filled in. That of an unknown user stays, and is then a missing file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises)


@contextmanager
def replacing(target: Path, *, private: bool = False) -> Iterator[Path]:
    """Gives an empty, hidden file that takes the target's place only if the block succeeds."""
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600 if private else 0o666)
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def printable(path: Path | str) -> str:
    """A file's name need not be UTF-8, but what is stored must."""
    return str(path).encode(errors="backslashreplace").decode()


_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = ("cp1252", "gb18030", "mac_roman")
_SAMPLE = 4096
_CONTROL = re.compile("[\0-\b\x0e-\x19\x1c-\x1f]")
_FOREIGN_RUN = re.compile("[^\0-\x7f]+")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_USUAL_SIGNS = "\xa0\xad–—‘’“”„…•·°±×µ©®™€£§«»²³½¿¡≤≥−→≈"
_COMMON_HANZI = re.compile("[的一是在不了有和中大为与学用于对基研究法模型文]")


def decode(data: bytes, name: str) -> str:
    """The text, with `\\n` between lines. FormatError if it is binary or its encoding unclear."""
    text = _decode(data, name).replace("\ufeff", "").rstrip("\0\x1a")
    if _is_binary(text[:_SAMPLE]):
        raise _not_text(name)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, name: str) -> str:
    encoding = _wide_encoding(data) or "utf-8"
    try:
        # Not `final`: a file that is still being written may stop within a character.
        decoder = codecs.getincrementaldecoder(encoding)()
        text = decoder.decode(data)
        if encoding != "utf-8" or not (decoder.getstate()[0] and text.isascii()):
            return text
    except UnicodeError:
        if encoding != "utf-8":
            raise _not_text(name) from None
    if _is_binary(data[:_SAMPLE].decode("latin-1")):
        raise _not_text(name)
    return _patched_utf8(data) or _legacy(data, name)


def _wide_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    if odd.count(0) > 1 + len(odd) / 20 + 4 * even.count(0):
        return "utf-16-le"
    if even.count(0) > 1 + len(even) / 20 + 4 * odd.count(0):
        return "utf-16-be"
    return ""


def _is_binary(sample: str) -> bool:
    return len(_CONTROL.findall(sample)) > max(len(sample) / 50, 2)


def _not_text(name: str) -> FormatError:
    return FormatError(f"{name} is not a text file. Save or export it as text in UTF-8.")


def _patched_utf8(data: bytes) -> str:
    """UTF-8 to which another program added some Windows-1252, as happens to shared files."""
    text = data.decode(errors="surrogateescape")
    runs = _FOREIGN_RUN.findall(text)
    sound = [run for run in runs if not _STRAY_BYTE.search(run)]
    if not sound or sum(len(run) > 3 for run in runs if _STRAY_BYTE.search(run)) > len(runs) / 10:
        return ""
    # GB18030 has pairs of bytes that are also UTF-8, by chance.
    if _plausibility(data, "gb18030") > 0.9:
        return ""
    return _STRAY_BYTE.sub(
        lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace"), text
    )


def _legacy(data: bytes, name: str) -> str:
    """Nearly any bytes decode in these encodings, so the result must also look like writing."""
    scores = {encoding: _plausibility(data, encoding) for encoding in _LEGACY}
    # Old Macs are rare, and their letters are plausible punctuation elsewhere, and vice versa.
    scores["mac_roman"] -= 0.15
    best = max(scores, key=scores.__getitem__)
    if scores[best] >= 0.75:
        return data.decode(best)
    from charset_normalizer import from_bytes

    guess = from_bytes(data[:100_000]).best()
    hint = f" (perhaps {guess.encoding})" if guess else ""
    raise FormatError(f"{name} is in an encoding that cannot be told{hint}. Save it as UTF-8.")


def _plausibility(data: bytes, encoding: str) -> float:
    """The share of the characters beyond ASCII that make sense where they stand."""
    try:
        text = f" {data.decode(encoding)[:1_000_000]} "
    except UnicodeError:
        return 0
    hanzi = len(re.findall("[\u4e00-\u9fff]", text))
    if hanzi > 150 and len(_COMMON_HANZI.findall(text)) < hanzi / 50:
        return 0
    good = total = 0
    for run in _FOREIGN_RUN.finditer(text):
        before, after = text[run.start() - 1], text[run.end()]
        total += len(run[0])
        if encoding == "gb18030":
            good += _plausible_chinese(run[0], before, after)
        else:
            good += _plausible_western(run[0], before, after)
    return good / total if total else 0


def _plausible_western(run: str, before: str, after: str) -> int:
    if len(run.replace("\xa0", "")) > 3:
        return 0
    # No capital or sign stands within a word in lower case.
    is_inside = before.isalpha() and after.islower()
    if (run.isupper() and (before.islower() or is_inside)) or (is_inside and run in "„…•°§«»"):
        return 0
    return sum(sign in _USUAL_SIGNS or _is_latin(sign) for sign in run)


def _plausible_chinese(run: str, before: str, after: str) -> int:
    within_word = len(run) == 1 and (before.isalpha() or after.isalpha())
    return sum(
        not within_word and bool(sign.encode("gb2312", "ignore"))
        if sign >= "\u4e00" and sign.isalpha()
        else unicodedata.category(sign) not in ("Co", "Cn")
        for sign in run
    )


def _is_latin(sign: str) -> bool:
    return unicodedata.name(sign, "").startswith("LATIN")
