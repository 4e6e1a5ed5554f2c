"""A lab's members: each is a file in the folder of profiles, and a history in the store."""

import itertools
import logging
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import sleep
from typing import Literal

import yaml

from recommender.errors import ProfileError, UsageError
from recommender.files import decode, explained, replacing
from recommender.messages.channels import channels_of
from recommender.profile import Profile, load_profile, parse_profile, people, profile_files
from recommender.profile.loading import SUFFIXES
from recommender.reader.readers import as_changed
from recommender.search import drafts
from recommender.store import readers
from recommender.store.database import store_url
from recommender.store.locks import LockKind, lock_on
from recommender.store.tables import ReaderRow
from recommender.workspace import Workspace

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LabMember:
    name: str
    state: Literal["active", "paused", "broken profile", "in another folder", "history only"]
    file: Path | None = None
    email: str = ""


class Lab:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._place = workspace.settings.profiles_path

    def members(self) -> list[LabMember]:
        with self.workspace.store.read() as db:
            known = readers.everyone(db)
        rows = {row.path: row for row in known}
        files = profile_files(self._place) if self._place.exists() else []
        found = [_member_in(file, rows.get(str(file.resolve()))) for file in files]
        served = {member.name for member in found}
        found += [_without_profile(row) for row in known if row.name not in served]
        return sorted(found, key=lambda member: member.name)

    def member(self, name: str) -> LabMember:
        match [member for member in self.members() if member.name == name]:
            case [member]:
                return member
            case [first, second, *_]:
                raise UsageError(f"Both {first.file} and {second.file} are {name}. Rename one.")
        raise UsageError(f"{self._place} has no member {name}. See `recommend-daemon member list`.")

    def profile_of(self, name: str) -> Profile:
        if file := self.member(name).file:
            return load_profile(file)
        raise UsageError(f"{name} has a history, but no profile in {self._place}. Add one first.")

    def add(self, name: str, keys: Mapping[str, object]) -> tuple[Path, list[str]]:
        """Write a member's profile. Gives its file, and warnings."""
        if self._place.is_file() or self._place.suffix in SUFFIXES:
            raise UsageError(f"{self._place} is one profile. Give a folder with --profiles.")
        file = self._place / f"{_checked(name)}.yaml"
        namesakes = self._namesakes(name)
        if taken := next((member.file for member in namesakes if member.file), None):
            raise UsageError(f"{taken} already has that name. Choose another, or edit that file.")
        text = _as_yaml({key: value for key, value in keys.items() if value})
        warnings = list(_shortcomings(parse_profile(text, file)))
        if any(member.name == name for member in namesakes):
            warnings.append(
                f"{name} takes over the history kept under that name. If that was someone else, "
                "use `member remove`, and add them again."
            )
        with _explained(file):
            self._place.mkdir(parents=True, exist_ok=True)
            _require_free(file)
            with replacing(file) as partial:  # the daemon must never read half of it
                partial.write_text(text, encoding="utf-8")
        return file, warnings

    def rename(self, name: str, new_name: str) -> tuple[Path | None, str]:
        """Rename a member. Gives their file, and what is left for the operator to do."""
        member = self.member(name)
        taken = [other for other in self._namesakes(_checked(new_name)) if other != member]
        with self.workspace.store.read() as db:
            # As after restoring a backup from before a rename: the file waits for its history.
            joins_a_file = not member.file and not readers.find(db, new_name)
        if taken and not (joins_a_file and taken[0].name == new_name):
            raise UsageError(
                f"{taken[0].name} already is a member's name ({taken[0].file or 'history only'}). "
                "Choose another, or use `member remove` on that one first."
            )
        file, to_do = self._place_for(member, new_name)
        groups = dict(self._groups_renaming(name, new_name))
        with self._between_cycles(), self.workspace.store.write() as db:
            if row := readers.find(db, name):
                row.name = new_name
                db.flush()
            if member.file and file:  # late, so that its failure undoes the rest
                with _explained(member.file):
                    _require_free(file)
                    member.file.rename(file)
                if row and file.stem == new_name:  # so that their pages and links go on working
                    row.path = str(file.resolve())
            for group, text in groups.items():
                with _explained(group), replacing(group) as partial:
                    partial.write_text(text, encoding="utf-8")
                    shutil.copymode(group, partial)
        return file, to_do

    def remove(self, name: str) -> Path | None:
        """Erase a member's data and retire their file. Gives that file's new path."""
        file = self.member(name).file
        with self._between_cycles():
            # The file first: without their history, it would have every paper sent again.
            retired = _retire(file) if file else None
            with self.workspace.store.read() as db:
                row = readers.find(db, name)
            if row:
                drafts.remove(self.workspace, row.id)
                with self.workspace.store.write() as db:
                    readers.erase(db, row.id)
            readers.scrub(self.workspace.store)
        return retired

    def _groups_renaming(self, name: str, new_name: str) -> Iterator[tuple[Path, str]]:
        """The file of each group that has this member, and its text with their new name."""
        sound = (one.file for one in self.members() if one.state in ("active", "paused"))
        for file in filter(None, sound):
            if name in load_profile(file).members:
                yield file.resolve(), _renamed(decode(file.read_bytes(), str(file)), name, new_name)

    def _namesakes(self, name: str) -> list[LabMember]:
        return [member for member in self.members() if member.name.casefold() == name.casefold()]

    def _place_for(self, member: LabMember, new_name: str) -> tuple[Path | None, str]:
        if member.file is None:
            return None, f"It goes to the profile in {self._place} that takes the name {new_name}."
        load_profile(member.file)  # only a sound file tells where its name comes from
        file = member.file.with_stem(new_name)
        if parse_profile(decode(member.file.read_bytes(), str(file)), file).name == new_name:
            hint = f"Start the daemon with --profiles {file}." if self._place.is_file() else ""
            return file, hint
        # Left in service under its old name, it would begin a new history and repeat papers.
        resting = file.with_name(f"_{file.name}")
        return resting, (
            f"Their profile sets its own name, so it is out of service until you write "
            f"`name: {new_name}` in {resting} and rename that to {member.file.name}."
        )

    @contextmanager
    def _between_cycles(self) -> Iterator[None]:
        lock = lock_on(store_url(self.workspace.settings), LockKind.WORK)
        try:
            if not lock.acquire():
                log.info("Waiting for the daemon to end its cycle.")
                while not lock.acquire():
                    sleep(0.02)
            yield
        finally:
            lock.release()


def _member_in(file: Path, row: ReaderRow | None) -> LabMember:
    try:
        profile = as_changed(row, load_profile(file))
    except ProfileError:
        return LabMember(row.name if row else file.stem, "broken profile", file)
    return LabMember(profile.name, "paused" if profile.paused else "active", file, profile.email)


def _without_profile(row: ReaderRow) -> LabMember:
    """The member for a history that has no profile in this folder, with its file if any."""
    last_file = Path(row.path)
    if last_file.is_file() and _member_in(last_file, row).name == row.name:
        return LabMember(row.name, "in another folder", last_file)
    return LabMember(row.name, "history only")


def _checked(name: str) -> str:
    try:
        usable = people.name(name) == name and name[0].isalnum()
    except ValueError:
        usable = False
    if not usable:
        raise UsageError(
            f"{name!r} cannot be a name. Use letters, digits, spaces and . _ - "
            "and start with a letter or a digit."
        )
    return name


def _renamed(group: str, name: str, new_name: str) -> str:
    """A group's profile with one of its `members` renamed, and its comments and layout kept."""
    item = rf"""((?:^|[:\[,;，、]|- )[ \t'"]*){re.escape(name)}(?=['"]?[ \t]*(?:[],;，、#]|$))"""
    return re.sub(
        r"""(?m)(?:^members|"members"):[^[\n]*(?:\[[^]]*]|(?:\n+[ \t#-].*)*)""",
        lambda members: re.sub(item, lambda m: m[1] + new_name, members[0], flags=re.MULTILINE),
        group,
    )


def _as_yaml(keys: Mapping[str, object]) -> str:
    if not keys:
        return "# Add `email:`, and `about:` or `liked:`.\n"
    return yaml.safe_dump(dict(keys), allow_unicode=True, sort_keys=False)


def _shortcomings(profile: Profile) -> Iterator[str]:
    if not channels_of(profile):
        yield f"{profile.name} gets no messages until their profile has `email:` or `channels:`."
    if not profile.sources:
        yield f"{profile.name} has no `sources:`. Add them to their profile or to _defaults.yaml."
    if not (profile.about or profile.liked or profile.interests):
        yield f"{profile.name} has no likes yet. `member invite` lets them give some."


def _retire(file: Path) -> Path:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (file.with_name(f"{file.name}.removed{ending}") for ending in endings)
    with _explained(file):
        return file.rename(next(name for name in names if not name.exists()))


def _require_free(file: Path) -> None:
    if file.exists() or file.is_symlink():
        raise UsageError(f"{file} already exists. Choose another name, or move that file away.")


def _explained(file: Path) -> AbstractContextManager[None]:
    remedy = "Run this as a user who may write to its folder."
    return explained(UsageError, f"{file} cannot be written or moved", remedy)
