"""Writing the systemd user unit for this installation."""

import os
import re
import sys
import sysconfig
from pathlib import Path

import platformdirs

from recommender.errors import UsageError
from recommender.secrets import FILE_NAME as SECRETS_FILE
from recommender.secrets import redact
from recommender.settings import Settings
from recommender.store.database import parse_url

NAME = "paper-recommender"
NEXT_COMMANDS = (
    "systemctl --user daemon-reload",
    f"systemctl --user enable {NAME}",
    f"systemctl --user restart {NAME}",
    "loginctl enable-linger",
)
_FOLDERS = ("HF_HOME", "HF_HUB_CACHE", "SENTENCE_TRANSFORMERS_HOME", "XDG_CACHE_HOME")
_NETWORK = re.compile(r"(?i)(https?|all|no)_proxy|SSL_CERT_FILE|REQUESTS_CA_BUNDLE|TZ")
_SECRET_NAME = re.compile(r"TOKEN$|SECRET|PASSWORD|KEY$")


def units_folder() -> Path:
    """A wheel carries the repository's `systemd` folder inside this package."""
    packaged = Path(__file__).parents[1] / "systemd_units"
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "systemd"


def install(settings: Settings, force: bool) -> Path:
    file = platformdirs.user_config_path("systemd") / "user" / f"{NAME}.service"
    content = os.fsencode(_user_unit(settings))
    try:
        if file.exists() and file.read_bytes() != content and not force:
            raise UsageError(f"{file} exists, and differs. Add --force to replace it.")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    except OSError as error:
        raise UsageError(
            f"{file} cannot be written: {error.strerror}. Make its folder writable."
        ) from None
    return file


def left_out(settings: Settings) -> list[str]:
    """A warning for each secret that only this shell knows. Any user can read a unit's settings."""
    unset = [name for name in _secrets_of_profiles(settings) if name in os.environ]
    names = [name for name in _relevant_variables() if _is_secret(name)]
    return [
        f"{name} may hold a secret, so it is not in the unit. {_home_for(name, settings)}"
        for name in sorted({*names, *unset})
    ]


def _home_for(name: str, settings: Settings) -> str:
    if (key := name.removeprefix("RECOMMEND_").lower()) in Settings.model_fields:
        return f"Set {key} in {settings.config_dir / 'settings.toml'}."
    if name.startswith("HF_") or _NETWORK.fullmatch(name):
        return f"Set it with `systemctl --user edit {NAME}`, in an EnvironmentFile."
    return f"Put it in {settings.config_dir / SECRETS_FILE}."


def _secrets_of_profiles(settings: Settings) -> set[str]:
    place = settings.profiles_path
    files = (
        [*place.glob("*.y*ml")] if place.is_dir() else [place, *place.parent.glob("_defaults.*")]
    )
    texts = (f.read_text(errors="replace") for f in files if f.is_file() and os.access(f, os.R_OK))
    return {name for text in texts for name in re.findall(r"\$\{\s*(\w+)\s*\}", text)}


def _user_unit(settings: Settings) -> str:
    environment = [
        f"Environment={_quoted(f'{name}={value}')}"
        for name, value in _environment(settings).items()
    ]
    program, *arguments = _program()
    arguments += ["run", "--profiles", str(settings.profiles_path.absolute())]
    command = [_quoted(program), *(_quoted(word).replace("$", "$$") for word in arguments)]
    start = "\n".join([*environment, f"ExecStart={' '.join(command)}"])
    template = (units_folder() / f"{NAME}-user.service").read_text(encoding="utf-8")
    return re.sub(r"(?ms)^# Where .*?^ExecStart=[^\n]*", lambda _: start, template)


def _program() -> list[str]:
    script = Path(sysconfig.get_path("scripts"), "recommend-daemon")
    program = [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "daemon.cli"]
    # systemd refuses these characters in a program's own path, but not in an argument.
    return ["/usr/bin/env", *program] if re.search(r"""['"\\$]""", program[0]) else program


def _environment(settings: Settings) -> dict[str, str]:
    """Every path is absolute, since the service starts in another folder."""
    found = {name: os.environ[name] for name in _relevant_variables() if not _is_secret(name)}
    for name, value in found.items():
        is_folder = name == "RECOMMEND_MODEL" and Path(value).expanduser().is_dir()
        if is_folder or name in (*_FOLDERS, "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
            found[name] = str(Path(value).expanduser().absolute())
        elif name == "RECOMMEND_DATABASE_URL" and value.startswith("sqlite:///"):
            found[name] = f"sqlite:///{Path(value.removeprefix('sqlite:///')).absolute()}"
    for name in ("RECOMMEND_PROFILE", "RECOMMEND_PROFILES"):  # --profiles says it
        found.pop(name, None)
    return found | {
        "RECOMMEND_CONFIG_DIR": str(settings.config_dir.absolute()),
        "RECOMMEND_DATA_DIR": str(settings.data_dir.absolute()),
    }


def _relevant_variables() -> list[str]:
    return sorted(
        name
        for name, value in os.environ.items()
        if value
        and (name.startswith(("RECOMMEND_", "HF_")) or name in _FOLDERS or _NETWORK.fullmatch(name))
    )


def _is_secret(name: str) -> bool:
    """A RECOMMEND_ variable that is no setting is a channel's address or a key."""
    key, value = name.removeprefix("RECOMMEND_").lower(), os.environ[name]
    if key == "database_url":
        url = parse_url(value)
        return bool(url.password or "password" in url.query)
    is_unknown = name.startswith("RECOMMEND_") and key not in Settings.model_fields
    has_login = redact(value) != value or (_NETWORK.fullmatch(name) and "@" in value)
    return bool(is_unknown or has_login or _SECRET_NAME.search(name))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w@+=:,./-]+", word, re.ASCII):
        return word
    escaped = re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"' + re.sub(r"[\x00-\x1f]", lambda found: f"\\x{ord(found[0]):02x}", escaped) + '"'
