"""Writing and publishing a private repository in which GitHub Actions sends the digests."""

import json
import re
import shutil
from collections.abc import Iterator
from datetime import UTC, date, datetime
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from pydantic import SecretStr

import daemon
import recommender
from daemon.admin.github.export import LOCAL, Export
from daemon.admin.github.sync import call, commit
from daemon.admin.units import Installed
from daemon.profiles import ProfileSet
from recommender import secrets
from recommender.embedding.hub import hub_name, local_folder
from recommender.errors import ProfileError, UsageError
from recommender.messages.channels import channels_of
from recommender.profile import Profile
from recommender.settings import APP, DEFAULT_MODEL, Settings

TEMPLATES = Path(__file__).with_name("files")
WORKFLOW = ".github/workflows/digest.yml"
_FILES = {WORKFLOW: "digest.yml", "README.md": "README.md"}
_FILES |= {".gitattributes": "gitattributes", ".gitignore": "gitignore"}
_SETTINGS_THAT_STAY = re.compile(r"database_url|offline|public_url|web(_\w+)?")
_PYTORCH = "pip install --quiet uv && uv pip install --system --torch-backend cpu"
_LEAK = (
    "Version 1.1 wrote this repository, and may have pushed webhooks, feed tokens, private mail or "
    "a draft. Its README now says what to do."
)


def write_repository(settings: Settings, folder: Path, force: bool) -> Installed:
    """Write the repository. `force` upgrades an earlier one, keeping its profiles and state."""
    if not force and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} is in use. Name another with --output, or add --force.")
    try:
        with TemporaryDirectory() as name:
            export = Export(settings, Path(name))
            if is_upgrade := (folder / "state").exists():
                export.warnings += [_LEAK] if "--strategy-option" in _workflow(folder) else []
            else:
                export.add(_profiles_in(settings.profiles_path))
            profiles = _profiles_in((folder if is_upgrade else export.folder) / "profiles")
            variables = _variables(settings, profiles) | _variables_in(folder)
            _add_program(export.folder / "program")
            _add_templates(export.folder, profiles, variables)
            shutil.rmtree(folder / "program", ignore_errors=True)
            shutil.copytree(export.folder, folder, dirs_exist_ok=True)
    except OSError as error:
        raise UsageError(
            f"{folder} cannot be written: {error}. Name another with --output."
        ) from None
    contents = export.contents | {
        "program/": "a copy of this program",
        WORKFLOW: f"the schedule, and these settings and secrets' names: {', '.join(variables)}",
    }
    commands = [
        "git init && git add . && git commit -m 'Send paper digests'",
        "gh repo create --private --source . --push",
    ]
    if (folder / ".git").exists():
        commands = ["git add . && git commit -m 'Upgrade' && git push"]
    commands += [f"gh secret set {name}" for name in _secrets_in(folder)]
    commands += ["gh workflow run digest.yml"]
    listing = ["What is pushed:", *(f"  {name}: {what}" for name, what in contents.items())]
    advice = "To push it, add --force --start, or run in that folder:"
    return Installed(folder, advice, commands, export.warnings, listing)


def publish(settings: Settings, folder: Path) -> list[str]:
    """Push the repository, set its secrets and start a first run. Gives warnings."""
    call(folder, "gh", "auth", "status")
    call(folder, "git", "init", "--quiet")
    commit(folder, "Send paper digests", "profiles", "state", "program", *_FILES)
    if call(folder, "git", "remote"):
        call(folder, "git", "push", "--set-upstream", "origin", "HEAD")
    else:
        name = folder.resolve().name
        call(folder, "gh", "repo", "create", name, "--private", "--source", ".", "--push")
    warnings = []
    for name in _secrets_in(folder):
        setting = getattr(settings, name.removeprefix("RECOMMEND_").lower(), None)
        given = setting.get_secret_value() if isinstance(setting, SecretStr) else setting
        if value := secrets.lookup(name, settings) or (name.startswith("RECOMMEND_") and given):
            call(folder, "gh", "secret", "set", name, stdin=str(value))
        else:
            warnings.append(f"{name} is not set here. In {folder}, run `gh secret set {name}`.")
    try:
        call(folder, "gh", "workflow", "run", "digest.yml")
    except UsageError as error:  # GitHub may not have noticed the new workflow yet
        warnings.append(f"{error} The first run then starts on schedule.")
    return warnings


def _profiles_in(place: Path) -> list[Profile]:
    served = ProfileSet(place)
    if problems := served.problems_or_none_found:
        raise ProfileError(*problems)
    return served.profiles


def _variables(settings: Settings, profiles: list[Profile]) -> dict[str, str]:
    """The run's environment: each secret that is in use, and each setting that was changed."""
    texts = [json.dumps(profile.model_dump(mode="json")) for profile in profiles]
    texts += [channel.url for profile in profiles for channel in channels_of(profile).values()]
    names = {name for text in texts for name in re.findall(r"\$\{\s*(\w+)\s*\}", text)}
    for name in secrets.names(settings):
        key = name.removeprefix("RECOMMEND_").lower()
        if name.startswith("RECOMMEND_") and (key.endswith("_key") or key not in dict(settings)):
            names.add(name)
    plain = {}
    for key, value in settings:
        is_local = isinstance(value, Path) or _SETTINGS_THAT_STAY.fullmatch(key)
        if is_local or value == Settings.model_fields[key].default or LOCAL.search(str(value)):
            continue
        if isinstance(value, SecretStr) or ("://" in str(value) and secrets.redact(value) != value):
            names.add(f"RECOMMEND_{key.upper()}")
        else:
            plain[f"RECOMMEND_{key.upper()}"] = str(value)
    return plain | {name: f"${{{{ secrets.{name} }}}}" for name in sorted(names)}


def _workflow(folder: Path) -> str:
    return (folder / WORKFLOW).read_text("utf-8") if (folder / WORKFLOW).exists() else ""


def _variables_in(folder: Path) -> dict[str, str]:
    """The variables of an existing workflow, to which its owner may have added."""
    try:
        jobs = (yaml.safe_load(_workflow(folder)) or {}).get("jobs", {})
    except yaml.YAMLError:
        raise UsageError(f"{folder / WORKFLOW} is not valid YAML. Mend or delete it.") from None
    steps = (step for job in jobs.values() for step in job.get("steps", ()))
    found = {name: str(value) for step in steps for name, value in step.get("env", {}).items()}
    return {name: value for name, value in found.items() if name != "PYTHONPATH"}


def _secrets_in(folder: Path) -> list[str]:
    return sorted(set(re.findall(r"\{\{\s*secrets\.(\w+)", _workflow(folder))))


def _add_program(program: Path) -> None:
    """Copy this version of the program, so that the workflow depends on no other repository."""
    version = distribution(APP).version
    for package in (recommender, daemon):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(package.__path__[0], program / package.__name__, ignore=ignored)
    (info := program / f"paper_recommender-{version}.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {APP}\nVersion: {version}\n")
    packaged = Path(daemon.__path__[0], "requirements-light.txt")
    pins = packaged if packaged.exists() else packaged.parents[1] / packaged.name
    shutil.copyfile(pins, program / "requirements.txt")


def _add_templates(folder: Path, profiles: list[Profile], variables: dict[str, str]) -> None:
    models = {one.model or variables.get("RECOMMEND_MODEL", DEFAULT_MODEL) for one in profiles}
    if local := next(filter(local_folder, models), None):
        raise UsageError(f"The model {local} is a folder here. Give GitHub a name on the hub.")
    is_light = all(one.lower() == "none" or hub_name(one) == DEFAULT_MODEL for one in models)
    times = sorted({time for profile in profiles for time in _times(profile)})
    values = {
        "SCHEDULE": "\n".join(f'    - cron: "{minute} {hour} * * *"' for hour, minute in times),
        "PYTORCH": "" if is_light else f"\n          {_PYTORCH} sentence-transformers",
        "VARIABLES": "".join(f"\n          {n}: {json.dumps(v)}" for n, v in variables.items()),
    }
    for target, name in _FILES.items():
        text = (TEMPLATES / name).read_text("utf-8")
        file = folder / target
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(re.sub(r"@(\w+)@", lambda found: values[found[1]], text), "utf-8")


def _times(profile: Profile) -> Iterator[tuple[int, int]]:
    """The UTC times to run at: just after the digest's, in winter and summer, and a retry."""
    for month in (1, 7):
        due = datetime.combine(date(2027, month, 15), profile.digest.at, profile.digest.zone)
        due = due.astimezone(UTC)
        yield due.hour, min(due.minute + 7, 59)
    yield (due.hour + 6) % 24, 37
