"""Files of papers: bytes in, papers and an account of every other entry out."""

from collections.abc import Iterable
from pathlib import Path

from recommender.errors import FormatError
from recommender.files import is_maildir
from recommender.formats import limits
from recommender.formats.reading import Reading, Skipped

__all__ = ["VERSION", "Reading", "Skipped", "read", "read_file", "read_files"]

VERSION = 3
"""Raise this when the same bytes come to give other papers: remembered readings then lapse."""


def read(data: bytes, name: str) -> Reading:
    """The papers in `data`, whose content decides the format. FormatError if there is none."""
    from recommender.formats.detect import read_any

    return read_any(data, name)


def read_file(path: Path | str) -> Reading:
    """The papers in a file. FormatError if it cannot be read, or holds none."""
    path = Path(path)
    try:
        if is_maildir(path):
            return _read_maildir(path)
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise FormatError(f"{path} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise FormatError(f"{path} is a folder. Name a file in it.") from None
    except OSError as error:
        problem = f"{path} cannot be read: {error.strerror}. Check its path and permissions."
        raise FormatError(problem) from None
    return read(data, str(path))


def read_files(paths: Iterable[Path]) -> Reading:
    """The papers of several files as one reading. Each skipped entry's reason names its file."""
    whole = Reading(format="a folder")
    for path in paths:
        try:
            part = read_file(path)
        except FormatError as error:
            whole.skipped.append(Skipped(0, str(error)))
            continue
        whole.papers += part.papers
        whole.warnings += part.warnings
        whole.skipped += (Skipped(0, f"{path}:{one.line}: {one.reason}") for one in part.skipped)
    return whole


def _read_maildir(path: Path) -> Reading:
    from recommender.formats import scholar

    # A mail's name starts with the time of its arrival.
    mails = sorted((*path.glob("cur/[!.]*"), *path.glob("new/[!.]*")), key=lambda mail: mail.name)
    if sum(mail.stat().st_size for mail in mails) > limits.FILE_BYTES:
        raise limits.too_large(str(path))
    if reading := scholar.read(scholar.SEPARATOR.join(map(Path.read_bytes, mails)), str(path)):
        return reading
    raise FormatError(
        f"{path} is not a list of papers but e-mail, with no alert from Google Scholar in it. "
        "Name the folder in which those arrive."
    )
