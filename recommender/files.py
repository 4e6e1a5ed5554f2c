"""Files: paths as people type them, bytes as text, and writing all or nothing."""

import codecs
import itertools
import os
import re
from collections.abc import Container, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from recommender.errors import FormatError, RecommenderError, UsageError


def expanded(path: Path | str) -> Path:
    """The path with `~` expanded. That of an unknown user stays, and is then a missing file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises)


def exists(typed: Path | str) -> bool:
    """Whether what was typed names a file or folder. `Path.exists` raises on a long sentence."""
    return os.path.exists(expanded(typed))  # noqa: PTH110


@contextmanager
def replacing(target: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a temporary file that replaces the target only if the block succeeds."""
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600 if private else 0o666)
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def explained(kind: type[RecommenderError], failure: str, remedy: str) -> Iterator[None]:
    """Turn an `OSError` into one of ours, with the system's cause between failure and remedy."""
    try:
        yield
    except OSError as error:
        raise kind(f"{failure}: {error.strerror}. {remedy}") from None


def writing(path: Path, remedy: str) -> AbstractContextManager[None]:
    return explained(UsageError, f"{path} cannot be written", remedy)


def is_maildir(path: Path) -> bool:
    return (path / "cur").is_dir() and (path / "new").is_dir()


def status_of(path: Path) -> os.stat_result:
    """The file's `stat`, or for a Maildir that of the mail folder which changed last."""
    parts = [path / "cur", path / "new"] if is_maildir(path) else [path]
    return max((part.stat() for part in parts), key=lambda status: status.st_mtime_ns)


Stamp = tuple[int, ...]


def stamp_of(path: Path) -> Stamp:
    """A value that differs whenever the file has changed. Its modification time comes first."""
    try:
        status = status_of(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def printable(path: Path | str) -> str:
    """The path with its undecodable bytes escaped, so that it can be stored as UTF-8."""
    return str(path).encode(errors="backslashreplace").decode()


# What programs really save in. Any rarer encoding would win on some short Western file.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be",
    "utf-32-le", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257",
    "cp874", "iso8859-2", "koi8-r", "mac-roman", "gb18030", "big5hkscs", "cp932", "cp949",
    "euc_jis_2004", "iso2022_jp_2",
)  # fmt: skip


def decode(data: bytes, name: str) -> str:
    """The text, with `\\n` between lines. FormatError if it is not text."""
    import chardet

    # All of the file counts, since its first accent may come late.
    guess = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, prefer_superset=True
    )
    try:
        # chardet names no encoding for a text that opens with "BMI", taking it for a bitmap.
        # The decoder is not final: a file that is being written may stop within a character.
        text = codecs.getincrementaldecoder(guess["encoding"] or "utf-8")().decode(data)
    except UnicodeError:
        problem = f"{name} is not a text file. Save or export it as text in UTF-8."
        raise FormatError(problem) from None
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def free_name(name: str, taken: Container[str]) -> str:
    """`main.pdf`, or else `main (2).pdf` and so on: the first that is not taken."""
    suffix = Path(name).suffix
    numbered = (f"{name.removesuffix(suffix)} ({n}){suffix}" for n in itertools.count(2))
    return next(one for one in itertools.chain([name], numbered) if one not in taken)


def unnumbered(name: str) -> str:
    """The name without the number that `free_name` or a browser gave it."""
    return re.sub(r" \(\d+\)(?=\.\w+$|$)", "", name)


def is_guarded_on_macos(path: Path) -> bool:
    """Whether it lies where macOS lets a terminal read, but may refuse a launchd agent."""
    folders = ("Documents", "Desktop", "Downloads", "Library/Mobile Documents", "/Volumes")
    return any(path.resolve().is_relative_to((Path.home() / name).resolve()) for name in folders)
