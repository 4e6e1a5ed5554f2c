"""Paths as people type them, and as they can be shown."""

import os
from pathlib import Path


def expanded(path: Path | str) -> Path:
    """With `~` filled in. That of an unknown user stays, and is then a missing file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises)


def printable(path: Path | str) -> str:
    """A file's name need not be UTF-8, but what is stored must."""
    return str(path).encode(errors="backslashreplace").decode()
