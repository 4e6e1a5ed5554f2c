"""From a file, and the defaults beside it, to a Profile or a list of all that is wrong."""

import re
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from recommender.errors import FormatError, ProfileError
from recommender.files import decode, expanded, is_maildir
from recommender.profile.delivery import Alerts, Schedule
from recommender.profile.document import MOST_BYTES, Node, read_document
from recommender.profile.problems import Problem, describe
from recommender.profile.schema import Profile
from recommender.profile.section import Section
from recommender.profile.summaries import Summaries
from recommender.vault import library_files

_PERSONAL = ("name", "email", "watch", "members")
_MERGED_BY_KEY: dict[str, type[Section]] = {
    "digest": Schedule,
    "alerts": Alerts,
    "summaries": Summaries,
}


def load_profile(path: Path | str) -> Profile:
    """Read a profile. A ProfileError lists every problem as `file:line: problem; remedy`."""
    path = expanded(path)
    return parse_profile(_read(path), path)


def parse_profile(text: str, path: Path | str) -> Profile:
    """Read `text` as if it were the file at `path`, with the defaults beside that."""
    path = Path(path)
    root, problems = _keys(text, path)
    if defaults_file := _defaults_beside(path):
        defaults, more = _keys(_read(defaults_file), defaults_file)
        problems += more + [
            node.problem(f"{key} cannot be shared; move it to a member's own profile")
            for key, node in defaults.entries.items()
            if key in _PERSONAL
        ]
        root = _with_defaults(root, defaults)
    if "path" in root.entries:
        problems.append(root.entries["path"].problem('"path" is not known here; remove it'))
    data = root.plain()
    data |= {"name": data.get("name") or path.stem, "path": path.resolve()}
    try:
        profile = Profile.model_validate(data, context={"folder": data["path"].parent})
    except ValidationError as error:
        problems += _located(error, root)
    if problems:
        problems.sort(key=lambda problem: (problem.file != path, problem.line))
        raise ProfileError(*dict.fromkeys(map(str, problems)))
    return profile


def _located(error: ValidationError, root: Node) -> list[Problem]:
    errors = error.errors(include_url=False)
    # A key that is misspelt is also missing, which needs no second mention.
    misspelt = {each["loc"][:-1] for each in errors if each["type"] == "extra_forbidden"}
    return [
        root.find(each["loc"]).problem(describe(each))
        for each in errors
        if each["type"] != "missing" or each["loc"][:-1] not in misspelt
    ]


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise ProfileError(
            f"{path}: there is no such file; check the path, or write one with `recommend init`"
        ) from None
    except OSError as error:
        raise ProfileError(f"{path}: {error.strerror}; give a YAML file you may read") from None
    if len(data) > MOST_BYTES:
        raise ProfileError(
            f"{path}: the profile is over {MOST_BYTES >> 20} MB; "
            "keep long lists in a file, and name it with `file:`"
        )
    try:
        return decode(data, str(path)) if data else ""
    except FormatError as error:
        raise ProfileError(str(error)) from None


def _keys(text: str, path: Path) -> tuple[Node, list[Problem]]:
    root, problems = read_document(text, path)
    if not isinstance(root.value, dict | None):
        problem = root.problem(
            "this is not a profile; write keys such as `about: your topics` or `liked:`, "
            "with a space after each colon"
        )
        raise ProfileError(str(problem))
    return replace(root, value=root.entries), problems


def _defaults_beside(path: Path) -> Path | None:
    files = (path.parent / f"_defaults{suffix}" for suffix in SUFFIXES)
    return next((file for file in files if file != path and file.is_file()), None)


def _with_defaults(root: Node, defaults: Node) -> Node:
    shared = {key: node for key, node in defaults.entries.items() if key not in _PERSONAL}
    entries = shared | root.entries
    for key, section in _MERGED_BY_KEY.items():
        if key in shared and key in root.entries:
            theirs, own = _sub_keys(shared[key], section), _sub_keys(root.entries[key], section)
            # The lab's key for summaries must not go to a profile's own endpoint.
            if theirs is not None and own is not None and "url" not in own:
                entries[key] = replace(entries[key], value=theirs | own)
    return replace(root, value=entries)


def _sub_keys(node: Node, section: type[Section]) -> dict[str, Node] | None:
    if isinstance(node.value, dict | None):
        return node.entries
    return {section.SHORT: node} if section.SHORT else None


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
    """The files of a folder or a glob. Any other path stands for itself, even if it is missing.

    Of a folder's subfolders only PDFs and notes on papers count, and a Maildir is one file.
    """
    path = Path(path)
    try:
        if is_maildir(path):
            return [path]
        if path.is_dir():
            inner = [*_matches(path, "*/**/*.[pP][dD][fF]"), *_matches(path, "*/**/*.md")]
            return library_files(path, sorted([*filter(_counts, path.iterdir()), *inner]))
        # Only what does not exist is a pattern: a real folder may be called "papers [old]".
        root = next(folder for folder in (path, *path.parents) if folder.exists())
        pattern = path.relative_to(root)
        if not re.search(r"[*?\[]", str(pattern)):
            return [path]
        return _matches(root, _glob(pattern))
    except OSError:
        return [path]  # reading it gives the reason


def _matches(root: Path, pattern: str) -> list[Path]:
    return sorted(
        file
        for file in root.glob(pattern)
        if _counts(file) and not any(map(_hidden, file.relative_to(root).parts))
    )


def _glob(pattern: Path) -> str:
    """The pattern as pathlib takes it: it refuses `**.bib`, and a final `**` finds no files."""
    *folders, name = pattern.parts
    if name.startswith("**"):
        folders.append("**")
    parts = [part if part == "**" else re.sub(r"\*+", "*", part) for part in folders]
    return "/".join([*parts, re.sub(r"\*+", "*", name)])


def _hidden(name: str) -> bool:
    return name.startswith(".") and name != ".."


def _counts(file: Path) -> bool:
    return not _LEFTOVER.fullmatch(file.name) and file.is_file()
