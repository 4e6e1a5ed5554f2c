"""Which files a path stands for."""

import re
from pathlib import Path

from recommender.errors import ProfileError
from recommender.paths import expanded

SUFFIXES = (".yaml", ".yml")

# Hidden files, and what editors, office programs, browsers and file managers leave behind.
_LEFTOVER = re.compile(
    r"(?i)[.#~].*|.*(~|\.(bak|orig|sw[op]|te?mp|part|partial|crdownload|download))"
    r"|thumbs\.db|desktop\.ini"
)


def profile_files(path: Path | str) -> list[Path]:
    """The profiles in a folder, or the one file given."""
    path = expanded(path)
    try:
        if path.is_file():
            return [path]
        return sorted(
            file
            for file in path.iterdir()
            if file.suffix.lower() in SUFFIXES and not file.name.startswith("_") and _counts(file)
        )
    except OSError as error:
        raise ProfileError(
            f"{path}: {error.strerror}; give a profile or a folder of profiles, "
            "or write a first one with `recommend init`"
        ) from None


def expand_paths(path: Path | str) -> list[Path]:
    """The files of a folder or a glob. Any other path stands for itself, even if it is missing."""
    path = Path(path)
    try:
        if path.is_dir():
            return sorted(filter(_counts, path.iterdir()))
        # Only what does not exist is a pattern: a real folder may be called "papers [old]".
        root = next(folder for folder in (path, *path.parents) if folder.exists())
        pattern = path.relative_to(root)
        if not re.search(r"[*?\[]", str(pattern)):
            return [path]
        return sorted(
            file
            for file in root.glob(_glob(pattern))
            if _counts(file) and not any(map(_hidden, file.relative_to(root).parts))
        )
    except OSError:
        return [path]  # reading it gives the reason


def _glob(pattern: Path) -> str:
    """pathlib refuses `**.bib`, and finds only folders for a final `**`."""
    *folders, name = pattern.parts
    if name.startswith("**"):
        folders.append("**")
    parts = [part if part == "**" else re.sub(r"\*+", "*", part) for part in folders]
    return "/".join([*parts, re.sub(r"\*+", "*", name)])


def _hidden(name: str) -> bool:
    return name.startswith(".") and name != ".."


def _counts(file: Path) -> bool:
    return not _LEFTOVER.fullmatch(file.name) and file.is_file()
