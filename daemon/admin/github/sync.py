"""Pushing a state folder to its git remote, merged with what was pushed there meanwhile."""

import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from recommender.errors import UsageError

PAUSES = (0, 1, 5)
"""Seconds before each try."""


def sync(state: Path, unpushed: Path | None) -> None:
    """Commit, merge and push the state. Until a push succeeds, `unpushed` keeps a copy."""
    if unpushed and (unpushed / "ours").exists():
        _merge(unpushed / "base", unpushed / "ours", into=state)
    # Even with no change, since a push is the only test of whether pushes are accepted.
    commit(state, "Keep the state", ".")
    if unpushed:
        _extract(state, _merge_base(state), unpushed / "base")
        _extract(state, "HEAD", unpushed / "ours")
    for pause in PAUSES:
        time.sleep(pause)
        try:
            _pull(state)
            call(state, "git", "push", "--quiet")
        except UsageError as error:
            failure = error
        else:
            if unpushed:
                shutil.rmtree(unpushed / "ours")
            return
    raise UsageError(f"The state cannot be pushed. Allow pushes to this branch. {failure}")


def _pull(state: Path) -> None:
    call(state, "git", "fetch", "--quiet")
    if (base := _merge_base(state)) == call(state, "git", "rev-parse", "@{upstream}"):
        return
    with TemporaryDirectory() as name:
        theirs = _extract(state, "@{upstream}", Path(name, "theirs"))
        _merge(_extract(state, base, Path(name, "base")), state, into=theirs)
        with suppress(UsageError):  # git finds a conflict in the state, which is settled below
            _as_author(state, "merge", "--no-commit", "--no-ff", "@{upstream}")
        if call(state, "git", "rev-list", "-1", "--ignore-missing", "MERGE_HEAD"):
            shutil.copytree(theirs, state, dirs_exist_ok=True)
            call(state, "git", "add", ".")
            _as_author(state, "commit", "--quiet", "--message", "Merge the state")
        else:
            raise UsageError("Other files have changes that are not committed. Commit them.")


def _merge(base: Path, other: Path, into: Path) -> None:
    from recommender.store.merging import merge_states  # slow to import, and seldom needed

    merge_states(base, other, into)


def _merge_base(state: Path) -> str:
    return call(state, "git", "merge-base", "HEAD", "@{upstream}")


def _extract(state: Path, revision: str, folder: Path) -> Path:
    """Write the state as a commit has it."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in call(state, "git", "ls-tree", "--name-only", revision).splitlines():
        text = call(state, "git", "show", f"{revision}:./{name}")
        (folder / name).write_bytes(f"{text}\n".encode())
    return folder


def commit(folder: Path, message: str, *paths: str) -> None:
    call(folder, "git", "add", "--", *paths)
    _as_author(folder, "commit", "--quiet", "--allow-empty", "--message", message, "--", *paths)


def _as_author(folder: Path, *arguments: str) -> None:
    """Run git under our own identity, since a runner has none and a reader may have none."""
    identity = ("-c", "user.name=paper-recommender", "-c", "user.email=paper-recommender@localhost")
    call(folder, "git", *identity, *arguments)


def call(folder: Path, *command: str, stdin: str = "") -> str:
    """Run git or gh, and give what it printed."""
    try:
        done = subprocess.run(
            command, cwd=folder, input=stdin, capture_output=True, encoding="utf-8", check=False
        )
    except OSError as error:
        raise UsageError(f"{command[0]} cannot be run in {folder}: {error.strerror}.") from None
    if done.returncode:
        raise UsageError(f"{command[0]} failed: {' '.join((done.stderr or done.stdout).split())}")
    return done.stdout.strip()
