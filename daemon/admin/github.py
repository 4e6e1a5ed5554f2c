"""Writing a private repository in which GitHub Actions sends the digests."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

import daemon
import recommender
from daemon.admin.units import Installed
from daemon.profiles import ProfileSet, change_secrets, no_profile_in
from recommender.errors import ProfileError, UsageError
from recommender.messages.channels import channels_of
from recommender.profile import Profile, expand_paths, load_profile
from recommender.reader import transfer
from recommender.reader.library import sync_library
from recommender.reader.readers import open_reader
from recommender.secrets import redact
from recommender.settings import APP, Settings
from recommender.workspace import Workspace

TEMPLATES = Path(__file__).with_name("github_files")
LARGEST_FILE = 50 * 2**20  # GitHub warns of larger ones
_REFERENCE = re.compile(r"\$\{\s*(\w+)\s*\}")


def write_repository(settings: Settings, folder: Path, force: bool) -> Installed:
    """With `force`, an earlier repository is upgraded, and keeps its profiles and its state."""
    served = ProfileSet(settings.profiles_path)
    if served.problems or not served.profiles:
        raise ProfileError(*served.problems or [no_profile_in(served.path)])
    if not force and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} is in use. Name another with --output, or add --force.")
    try:
        with TemporaryDirectory() as name:
            draft = _Repository(Path(name))
            draft.fill(settings, served.profiles, is_upgrade=(folder / "state").exists())
            shutil.rmtree(folder / "program", ignore_errors=True)
            shutil.copytree(draft.folder, folder, dirs_exist_ok=True)
    except OSError as error:
        raise UsageError(
            f"{folder} cannot be written: {error}. Name another with --output."
        ) from None
    return Installed(folder, "In that folder, run:", draft.commands(), draft.warnings)


@dataclass
class _Repository:
    folder: Path
    secrets: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    copied: dict[Path, str] = field(default_factory=dict)

    def fill(self, settings: Settings, profiles: list[Profile], is_upgrade: bool) -> None:
        for profile in profiles:
            if is_upgrade:
                self._add_profile(profile)  # for the names of its secrets
            else:
                self._add_reader(settings, profile)
        if is_upgrade:
            shutil.rmtree(self.folder / "profiles")
        self._add_program()
        self._add_templates(sorted({time for one in profiles for time in _times(one)}))

    def commands(self) -> list[str]:
        return [
            "git init && git add . && git commit -m 'Send paper digests'",
            "gh repo create --private --source . --push",
            *(f"gh secret set {name}" for name in sorted(self.secrets)),
            "gh workflow run digest.yml",
        ]

    def _add_profile(self, profile: Profile) -> Path:
        content = profile.model_dump(mode="json", exclude_defaults=True, exclude={"path"})
        content["digest"] = content.get("digest", {}) | {"timezone": str(profile.digest.zone)}
        self._leave_behind(content)
        change_secrets(content, self._as_reference)
        self.secrets |= {
            name for one in channels_of(profile).values() for name in _REFERENCE.findall(one.url)
        }
        for holder in (content, *content.get("interests", {}).values()):
            for key in holder.keys() & {"liked", "disliked", "sources"}:
                holder[key] = [moved for entry in holder[key] for moved in self._moved(entry)]
        if not channels_of(profile):
            self.warnings.append(f"{profile.name} gets no messages until it has `channels:`.")
        file = self.folder / "profiles" / f"{profile.name}.yaml"
        file.parent.mkdir(exist_ok=True)
        file.write_text(yaml.safe_dump(content, allow_unicode=True, sort_keys=False), "utf-8")
        return file

    def _leave_behind(self, content: dict[str, Any]) -> None:
        if content.get("watch", {}).pop("drafts", None):
            self.warnings.append("Drafts never leave this machine, so GitHub does not watch them.")
        if any("notes" in target for target in content.get("save_to", ())):
            content["save_to"] = [one for one in content["save_to"] if "notes" not in one]
            self.warnings.append("GitHub cannot write notes on this machine, and does not try.")

    def _as_reference(self, value: str) -> str:
        """A secret that the profile writes out must not be committed."""
        rest = _REFERENCE.sub("", value)
        is_public = rest.startswith(("http://", "https://")) and redact(rest) == rest
        if not rest or is_public:
            self.secrets.update(_REFERENCE.findall(value))
            return value
        name = f"SECRET_{len(self.secrets) + 1}"
        self.secrets.add(name)
        kind = value.partition("://")[0] + ":// address" if "://" in value else "key"
        self.warnings.append(f"A {kind} in the profile became ${{{name}}}. Give it that value.")
        return f"${{{name}}}"

    def _moved(self, entry: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """The entry as it works on another machine, with its files copied."""
        if entry.get("zotero", {}).get("local"):
            self.warnings.append(
                "GitHub cannot reach the Zotero on this machine. Its present papers still count; "
                "to follow it, write `zotero: {user: NUMBER, key: ...}` in the profile."
            )
        elif "file" not in entry:
            yield entry
        for file in expand_paths(Path(entry["file"])) if "file" in entry else ():
            if file.is_dir():
                raise UsageError(f"{file} is a mailbox, which GitHub cannot follow. Remove it.")
            if file.stat().st_size > LARGEST_FILE:
                raise UsageError(f"{file} is too large for GitHub. Export it without attachments.")
            if file not in self.copied:
                self.copied[file] = f"files/{len(self.copied) + 1}/{file.name}"
                target = self.folder / "profiles" / self.copied[file]
                target.parent.mkdir(parents=True)
                shutil.copyfile(file, target)
            yield entry | {"file": self.copied[file]}

    def _add_reader(self, settings: Settings, profile: Profile) -> None:
        """Votes and settings carry over, and nothing that this machine has sent is sent again."""
        with Workspace(settings) as here:
            reader = open_reader(here, profile)
            sync_library(here, reader, fetch=False)
            history = transfer.export_json(here, reader).encode()
        moved = load_profile(self._add_profile(reader.profile))
        with TemporaryDirectory() as data:
            apart = {"state": self.folder / "state", "data_dir": Path(data), "database_url": None}
            with Workspace(settings.model_copy(update=apart)) as there:
                transfer.import_json(there, open_reader(there, moved), history, profile.name)

    def _add_program(self) -> None:
        """A copy of this very version, so that the workflow depends on no other repository."""
        program, installed = self.folder / "program", distribution(APP)
        for package in (recommender, daemon):
            ignored = shutil.ignore_patterns("__pycache__")
            shutil.copytree(package.__path__[0], program / package.__name__, ignore=ignored)
        info = program / f"paper_recommender-{installed.version}.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {APP}\nVersion: {installed.version}\n")
        shutil.copyfile(_light_requirements(), program / "requirements.txt")

    def _add_templates(self, times: list[tuple[int, int]]) -> None:
        values = {
            "SCHEDULE": "\n".join(f'    - cron: "{minute} {hour} * * *"' for hour, minute in times),
            "SECRETS": "\n".join(
                f"          {n}: ${{{{ secrets.{n} }}}}" for n in sorted(self.secrets)
            ),
            "SECRET_LIST": "\n".join(f"- `{name}`" for name in sorted(self.secrets)) or "None yet.",
        }
        for name, target in (
            ("digest.yml", ".github/workflows/digest.yml"),
            ("README.md", "README.md"),
            ("gitattributes", ".gitattributes"),
            ("gitignore", ".gitignore"),
        ):
            text = (TEMPLATES / name).read_text("utf-8")
            file = self.folder / target
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(re.sub(r"@(\w+)@", lambda found: values[found[1]], text), "utf-8")


def _times(profile: Profile) -> Iterator[tuple[int, int]]:
    """In UTC: just after the digest's time in winter and in summer, and once more as a retry."""
    for month in (1, 7):
        due = datetime.combine(date(2027, month, 15), profile.digest.at, profile.digest.zone)
        due = due.astimezone(UTC)
        yield due.hour, min(due.minute + 7, 59)
    yield (due.hour + 6) % 24, 37


def _light_requirements() -> Path:
    packaged = Path(daemon.__path__[0], "requirements-light.txt")
    return packaged if packaged.exists() else packaged.parents[1] / packaged.name
