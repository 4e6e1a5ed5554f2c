"""`${NAME}` in a profile: where its value comes from, and keeping it out of what is printed."""

import io
import itertools
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from dotenv import dotenv_values

from recommender.errors import UsageError
from recommender.files import replacing, writing
from recommender.settings import Settings

FILE_NAME = "secrets.env"
HIDDEN = "***"

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_REFERENCE = re.compile(rf"\$\{{\s*({_NAME})\s*\}}")
_QUOTES = tuple("'\"“„‘")
_QUOTED = re.compile(r"""(?:'(.*?)'|"(.*?)"|[“„](.*?)[”“]|‘(.*?)’)(?:\s+#.*)?""")
_LOGIN = re.compile(r"(?<=://)(?:[^\s/:]+:(?!\d+/)\S{1,500}|[^\s/]+)(?=@)")
_PARAMETER = re.compile(
    r"(?i)([?&;][\w-]{0,30}(?:key|token|secret|pass|passwd|password|pwd|jwt|auth|sig|signature)=)([^\s&#'\"]+)"
)
_SHORTEST = 4  # hiding every "1" or "on" would garble messages and protect nothing

_known: set[str] = set()


def expand(text: str, settings: Settings) -> str:
    """Replace each `${NAME}`. A value is taken as it is, and never expanded in its turn."""
    values = {name: lookup(name, settings) for name in _REFERENCE.findall(text)}
    if missing := [name for name, value in values.items() if value is None]:
        raise UsageError("\n".join(_not_set(name, settings) for name in missing))
    return _REFERENCE.sub(lambda match: values[match[1]] or "", text)


def lookup(name: str, settings: Settings) -> str | None:
    """The first value in the environment, systemd's credentials and `secrets.env`."""
    value = next(filter(None, _candidates(name, settings)), None)
    if value:
        remember(value)
    return value


def names(settings: Settings) -> list[str]:
    """Every name that has a value in the environment or in `secrets.env`."""
    written = re.findall(
        rf"(?m)^(?!\s*#)\W*(?:export\s+)?({_NAME})\s*=", _read(settings.config_dir / FILE_NAME)
    )
    return [name for name in (*os.environ, *written) if any(_candidates(name, settings))]


def free_name(stem: str, value: str, settings: Settings) -> str:
    """The first of STEM_1, STEM_2 and so on that has no other value."""
    numbered = (f"{stem}_{number}" for number in itertools.count(1))
    return next(name for name in numbered if lookup(name, settings) in (None, value))


def store_secret(name: str, value: str, settings: Settings) -> Path:
    """Add a name to `secrets.env`, which only its owner may then read."""
    file = settings.config_dir / FILE_NAME
    remember(value)
    line = _line_for(name, value)
    text = _read(file)
    if stored := _value_in(file, name):
        if stored == value:
            return file
        raise UsageError(f"{file} already sets {name}. Choose another name, or edit that line.")
    with writing(file, "Make its folder writable, or set RECOMMEND_CONFIG_DIR to one that is."):
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file.resolve(), private=True) as partial:
            partial.write_text(f"{text.rstrip()}\n{line}\n".lstrip(), encoding="utf-8")
    return file


def remember(value: str) -> None:
    """Have `redact` hide a value, and the parts of a URL that a library might quote alone."""
    parts = [value]
    if "://" in value:
        parts += [login.partition(":")[2] for login in _LOGIN.findall(value)]
        parts += [secret for _, secret in _PARAMETER.findall(value)]
        parts += re.findall(r"(?<=[/:=])[\w-]{16,}(?![\w.-])", value)
    for part in parts:
        if len(part) >= _SHORTEST:
            _known.update((part, unquote(part), quote(part, safe="", errors="replace")))


def redact(text: str) -> str:
    """Hide every secret that was handed out or remembered, and credentials in any URL."""
    for secret in sorted(_known, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    return _PARAMETER.sub(rf"\1{HIDDEN}", _LOGIN.sub(HIDDEN, text))


class RedactingFormatter(logging.Formatter):
    """Redacts the whole record, its traceback included."""

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


def _candidates(name: str, settings: Settings) -> Iterator[str]:
    yield os.environ.get(name, "").strip()
    if credentials := os.environ.get("CREDENTIALS_DIRECTORY"):
        yield _read(Path(credentials, name)).strip()
        yield _value_in(Path(credentials, FILE_NAME), name)
    yield _value_in(settings.config_dir / FILE_NAME, name)


def _read(file: Path) -> str:
    """The file's text, or nothing. Only UTF-8 is read, since a guess could change a password."""
    try:
        return file.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise UsageError(
            f"{file} cannot be read: {error.strerror}. Let this user read it."
        ) from None
    except UnicodeError:
        raise UsageError(f"{file} is not text in UTF-8. Save it as UTF-8.") from None


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(_read(file).split("\n"), 1):
        line = re.sub("[\u200b\ufeff]", "", line).strip()
        if line and not line.startswith("#"):
            yield number, line


def _value_in(file: Path, name: str) -> str:
    """The name's value in a file. Lines are read singly, so an open quote spoils only its own."""
    found: dict[str, int] = {}
    for number, line in _lines(file):
        if re.match(rf"(export\s+)?{name}\s*=", line):
            if (value := _value_of(line)) is None:
                raise UsageError(
                    f"{file}:{number}: the quote that opens the value of {name} does not close "
                    "at its end; put the whole value in one pair of quotes, on one line"
                )
            if value:
                found.setdefault(value, number)
    if len(found) > 1:
        first, second, *_ = found.values()
        raise UsageError(f"{file}:{second}: {name} is also set on line {first}; remove one")
    return next(iter(found), "")


def _value_of(line: str) -> str | None:
    """A line's value, or `None` if its quote is open. Unlike in dotenv, `\\` escapes nothing."""
    written = line.partition("=")[2].lstrip()
    if written.startswith(_QUOTES):
        quoted = _QUOTED.fullmatch(written)
        return "".join(quoted.groups("")) if quoted else None
    return next(iter(dotenv_values(stream=io.StringIO(line), interpolate=False).values()), None)


def _line_for(name: str, value: str) -> str:
    if not re.fullmatch(_NAME, name):
        raise UsageError("A secret's name may hold letters, digits and _, as in MAIL_URL.")
    for line in (f"{name}='{value}'", f'{name}="{value}"'):
        if value and value.isprintable() and _value_of(line) == value:
            return line
    raise UsageError(f"The value for {name} cannot be stored. Give one line of ordinary text.")


def _not_set(name: str, settings: Settings) -> str:
    file = settings.config_dir / FILE_NAME
    message = f"{name} is not set. Add a line {name}=... to {file}, or set it in the environment."
    for number, line in _lines(file):
        if re.match(rf"(?i)(\w+\s+)?{name}\b", line):
            return f"{message} Line {number} comes close: check its capitals, = sign and value."
    return message
