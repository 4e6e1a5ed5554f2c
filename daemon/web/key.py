"""The key that signs links and sessions."""

import secrets
from pathlib import Path

from filelock import FileLock

from recommender.errors import UsageError
from recommender.files import replacing
from recommender.secrets import lookup, remember
from recommender.settings import Settings

SECRET = "RECOMMEND_SECRET_KEY"
FILE_NAME = "secret.key"
SHORTEST = 32


def signing_key(settings: Settings) -> str:
    """The operator's secret, which several hosts can share, or else one made at first use."""
    if given := lookup(SECRET, settings):
        return _checked(given, f"{SECRET} is too short. Set it from `openssl rand -hex 32`.")
    file = settings.data_dir / FILE_NAME
    try:
        if not file.exists():
            _create(file)
        key = file.read_text(encoding="ascii", errors="replace").strip()
    except OSError as error:
        raise UsageError(
            f"The signing key {file} cannot be used: {error.strerror}. "
            f"Let this user read and write it, or set {SECRET}."
        ) from None
    remember(key)
    return _checked(key, f"{file} is damaged. Restore it, or remove it to revoke every link.")


def _create(file: Path) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(f"{file}.setup"):  # two first starts must end with one key
        if not file.exists():
            with replacing(file, private=True) as partial:
                partial.write_text(f"{secrets.token_hex(32)}\n", encoding="ascii")


def _checked(key: str, complaint: str) -> str:
    if len(key) < SHORTEST:
        raise UsageError(complaint)
    return key
