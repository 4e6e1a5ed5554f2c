"""Signed tokens. Each serves one reader for one purpose, until it expires or is revoked."""

import hmac
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from itsdangerous import Signer

from daemon.web.key import signing_key
from recommender.store import readers
from recommender.store.tables import ReaderRow
from recommender.usecases.workspace import Workspace

# Reader, minute of expiry, subject, signature. Terse, since a chat message holds thirty of them.
SHAPE = re.compile(r"([0-9a-f]{1,7})\.([0-9a-f]{1,8})\.([0-9a-z]*)\.[\w-]+", re.ASCII)


class Purpose(StrEnum):
    SIGN_IN = "sign-in"
    SESSION = "session"
    VOTE = "vote"
    FEED = "feed"


@dataclass(frozen=True, slots=True)
class Grant:
    """What a sound token allows."""

    reader: ReaderRow
    subject: str
    expires: datetime


class Tokens:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._key = workspace, signing_key(workspace.settings)

    def holder(self, reader: int) -> ReaderRow:
        with self._workspace.store.read() as db:
            return readers.get(db, reader)

    def issue(self, purpose: Purpose, reader: ReaderRow, life: timedelta, subject: str = "") -> str:
        minute = int((self._workspace.clock() + life).timestamp()) // 60
        return self._signed(purpose, reader, f"{reader.id:x}.{minute:x}.{subject}")

    def check(self, purpose: Purpose, token: str) -> Grant | None:
        """`None` if it is forged, expired, revoked or meant for something else."""
        if not (parts := SHAPE.fullmatch(token)):
            return None
        with self._workspace.store.read() as db:
            reader = readers.by_id(db, int(parts[1], 16))
        # Compared as text, because several spellings in Base64 decode to one signature.
        claim = token.rpartition(".")[0]
        if not reader or not hmac.compare_digest(token, self._signed(purpose, reader, claim)):
            return None
        expires = datetime.fromtimestamp(int(parts[2], 16) * 60, UTC)
        return Grant(reader, parts[3], expires) if self._workspace.clock() < expires else None

    def derive(self, use: str, text: str = "") -> str:
        """A secret for another use, which tells nothing of the key."""
        return Signer(self._key, salt=use, key_derivation="hmac").get_signature(text).decode()

    def _signed(self, purpose: Purpose, reader: ReaderRow, claim: str) -> str:
        return f"{claim}.{self.derive(f'{purpose} {reader.link_salt}', claim)}"
