"""Making this machine run the service: a systemd unit, a launchd agent or a Windows task."""

import os
import plistlib
import re
import shlex
import subprocess
import sys
import sysconfig
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

import platformdirs

from daemon.profiles import ProfileSet
from recommender.clock import system_clock
from recommender.errors import RecommenderError, UsageError
from recommender.files import is_guarded_on_macos, replacing, writing
from recommender.profile import Profile
from recommender.secrets import FILE_NAME as SECRETS_FILE
from recommender.secrets import redact
from recommender.settings import Settings
from recommender.store import progress
from recommender.store.database import Store, parse_url

NAME = "paper-recommender"
SYSTEMD_COMMANDS = (
    "systemctl --user daemon-reload",
    f"systemctl --user enable {NAME}",
    f"systemctl --user restart {NAME}",
    "loginctl enable-linger",
)
PATIENCE = 120
"""Seconds for each command that starts the service, and then for its first cycle to begin."""
_MAY_FAIL = ("loginctl", "schtasks /end")
_FOLDERS = ("HF_HOME", "HF_HUB_CACHE", "SENTENCE_TRANSFORMERS_HOME", "XDG_CACHE_HOME")
_PATHS = (*_FOLDERS, "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "RECOMMEND_STATE")
_NETWORK = re.compile(r"(?i)(https?|all|no)_proxy|SSL_CERT_FILE|REQUESTS_CA_BUNDLE|TZ")
_SECRET_NAME = re.compile(r"TOKEN$|SECRET|PASSWORD|KEY$")


# It is tried every five minutes, so it soon follows a sign-in, a wake or a crash.
_TASK = """<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><TimeTrigger>
    <Repetition><Interval>PT5M</Interval></Repetition>
    <StartBoundary>2026-01-01T00:00:00</StartBoundary>
  </TimeTrigger></Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions><Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec></Actions>
</Task>
"""
_LAUNCHER = """\
# A scheduled task cannot set variables or keep a log, so it starts the service through this file.
import os
import sys

os.environ.update({environment!r})
sys.stdout = sys.stderr = open({log!r}, "a", buffering=1, encoding="utf-8")
sys.argv[1:] = {arguments!r}

from daemon.cli import main

main()
"""


@dataclass(frozen=True, slots=True)
class Installed:
    place: Path
    advice: str
    commands: Sequence[str]
    warnings: list[str]
    contents: Sequence[str] = ()


def units_folder() -> Path:
    """The folder of systemd units. A wheel carries it inside this package."""
    packaged = Path(__file__).parents[1] / "systemd_units"
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "systemd"


def systemd(settings: Settings, force: bool) -> Installed:
    file = platformdirs.user_config_path("systemd") / "user" / f"{NAME}.service"
    _write({file: os.fsencode(_user_unit(settings))}, force)
    advice = "To start it, and keep it running after you log out:"
    others = f"Set it with `systemctl --user edit {NAME}`, in an EnvironmentFile."
    return Installed(file, advice, SYSTEMD_COMMANDS, _left_out(settings, others))


def launchd_agent() -> Path:
    return Path.home() / "Library/LaunchAgents" / f"{NAME}.plist"


def launchd(settings: Settings, force: bool) -> Installed:
    file = launchd_agent()
    agent = {
        "Label": NAME,
        "ProgramArguments": [*_program(), *_arguments(settings)],
        "EnvironmentVariables": _environment(settings),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "ExitTimeOut": 30,
        "Nice": 10,
        "Umask": 0o077,
        "StandardErrorPath": str(Path.home() / "Library/Logs" / f"{NAME}.log"),
    }
    _write({file: plistlib.dumps(agent)}, force)
    commands = [
        f"launchctl bootout gui/$(id -u)/{NAME} 2>/dev/null || true",
        # bootout returns before the old job has gone, and until then bootstrap fails.
        f"while launchctl print gui/$(id -u)/{NAME} >/dev/null 2>&1; do sleep 1; done",
        f"launchctl bootstrap gui/$(id -u) {shlex.quote(str(file))}",
    ]
    warnings = _left_out(settings, "Set it with `launchctl setenv`.")
    for profile in ProfileSet(settings.profiles_path).profiles:
        warnings += refused_to_launchd(profile)
    return Installed(file, "To start it now, and at every sign-in:", commands, warnings)


def refused_to_launchd(profile: Profile) -> list[str]:
    """A warning for each of a profile's files that a terminal may read and an agent may not."""
    return [
        f"macOS may refuse the service {path}, without asking. Move it out of Documents, Desktop, "
        f"Downloads, iCloud Drive and external disks, and correct {profile.path}."
        for path in dict.fromkeys(_paths(profile.model_dump()))
        if is_guarded_on_macos(path)
    ]


def _paths(value: object) -> list[Path]:
    if isinstance(value, dict | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return [path for part in parts for path in _paths(part)]
    return [value] if isinstance(value, Path) else []


def windows(settings: Settings, force: bool) -> Installed:
    file = settings.config_dir.absolute() / f"{NAME}-task.xml"
    script, log = file.with_name(f"{NAME}.pyw"), file.with_name(f"{NAME}.log")
    launcher = _LAUNCHER.format(
        environment=_environment(settings), log=str(log), arguments=_arguments(settings)
    )
    task = _TASK.format(
        program=escape(str(Path(sys.executable).with_name("pythonw.exe"))),  # it opens no window
        arguments=escape(subprocess.list2cmdline([script])),
    )
    _write({file: task.encode("utf-16"), script: launcher.encode()}, force)
    commands = [f'schtasks /create /f /tn {NAME} /xml "{file}"']
    commands += [f"schtasks /end /tn {NAME}", f"schtasks /run /tn {NAME}"]
    warnings = _left_out(settings, "Set it for your account with `setx`.")
    return Installed(file, "To start it now, and whenever you are signed in:", commands, warnings)


def start(settings: Settings, unit: Installed) -> list[str]:
    """Run the unit's commands, and wait until the service begins a cycle. Gives warnings."""
    warnings, since = [], system_clock()
    for command in unit.commands:
        try:
            subprocess.run(
                command, shell=True, check=True, capture_output=True, text=True, timeout=PATIENCE
            )
        except subprocess.SubprocessError as error:
            cause = " ".join(str(getattr(error, "stderr", None) or error).split())
            if not command.startswith(_MAY_FAIL):
                raise RecommenderError(
                    f"The service did not start, since `{command}` failed: {cause}\n"
                    "`recommend-daemon run` runs it in this terminal, and shows any fault."
                ) from None
            warnings.append(f"`{command}` failed: {cause}")
    deadline = time.monotonic() + PATIENCE
    with closing(Store.open(settings)) as store:
        while time.monotonic() < deadline:
            with store.read() as db:
                if (heartbeat := progress.heartbeat(db)) and heartbeat.beat_at >= since:
                    return warnings
            time.sleep(0.2)
    raise RecommenderError("The service does not run. `recommend-daemon run` shows why.")


def _write(files: dict[Path, bytes], force: bool) -> None:
    for file, content in files.items():
        with writing(file, "Make its folder writable."):
            if file.exists() and file.read_bytes() != content and not force:
                raise UsageError(f"{file} exists, and differs. Add --force to replace it.")
    for file, content in files.items():
        with writing(file, "Make its folder writable."):
            file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(file) as partial:
                partial.write_bytes(content)


def _left_out(settings: Settings, others: str) -> list[str]:
    """A warning for each secret that only this shell knows. Any user can read a unit's settings."""
    unset = [name for name in _secrets_of_profiles(settings) if name in os.environ]
    names = [name for name in _relevant_variables() if _is_secret(name)]
    return [
        f"{name} may hold a secret, so it is not in the unit. {_home_for(name, settings, others)}"
        for name in sorted({*names, *unset})
    ]


def _home_for(name: str, settings: Settings, others: str) -> str:
    if (key := name.removeprefix("RECOMMEND_").lower()) in Settings.model_fields:
        return f"Set {key} in {settings.config_dir / 'settings.toml'}."
    if name.startswith("HF_") or _NETWORK.fullmatch(name):
        return others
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
    program, *arguments = *_program(), *_arguments(settings)
    command = [_quoted(program), *(_quoted(word).replace("$", "$$") for word in arguments)]
    start = "\n".join([*environment, f"ExecStart={' '.join(command)}"])
    template = (units_folder() / f"{NAME}-user.service").read_text(encoding="utf-8")
    return re.sub(r"(?ms)^# Where .*?^ExecStart=[^\n]*", lambda _: start, template)


def _arguments(settings: Settings) -> list[str]:
    return ["run", "--profiles", str(settings.profiles_path.absolute())]


def _program() -> list[str]:
    script = Path(sysconfig.get_path("scripts"), "recommend-daemon")
    program = [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "daemon.cli"]
    # systemd refuses these characters in a program's own path, but not in an argument.
    return ["/usr/bin/env", *program] if re.search(r"""['"\\$]""", program[0]) else program


def _environment(settings: Settings) -> dict[str, str]:
    """The service's variables, without secrets and with every path made absolute."""
    found = {name: os.environ[name] for name in _relevant_variables() if not _is_secret(name)}
    for name, value in found.items():
        is_folder = name == "RECOMMEND_MODEL" and Path(value).expanduser().is_dir()
        if is_folder or name in _PATHS:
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
    """Whether a variable may hold a secret, as any RECOMMEND_ one that is no setting does."""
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
