"""Links into the web inbox, the signed tokens in them, and the key that signs those.

No link is built from a request's headers.
"""

import hmac
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from urllib.parse import urlencode

from filelock import FileLock
from itsdangerous import Signer

from recommender.errors import UsageError
from recommender.files import explained, replacing
from recommender.paper import short_hash
from recommender.reader.readers import Reader
from recommender.secrets import lookup, remember
from recommender.settings import Settings
from recommender.store import copies, readers
from recommender.store.tables import ReaderRow
from recommender.workspace import Workspace

SECRET = "RECOMMEND_SECRET_KEY"
FILE_NAME = "secret.key"
SHORTEST = 32


def signing_key(settings: Settings) -> str:
    """The operator's secret, which several hosts can share, or else one made at first use."""
    if given := lookup(SECRET, settings):
        if len(given) < SHORTEST:
            raise UsageError(f"{SECRET} is too short. Set it from `openssl rand -hex 32`.")
        return given
    file = settings.data_dir / FILE_NAME
    remedy = f"Let this user read and write it, or set {SECRET}."
    with explained(UsageError, f"The signing key {file} cannot be used", remedy):
        if not file.exists():
            _create(file)
        key = file.read_text(encoding="ascii", errors="replace").strip()
    remember(key)
    if len(key) < SHORTEST:
        raise UsageError(f"{file} is damaged. Restore it, or remove it to revoke every link.")
    return key


def _create(file: Path) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(f"{file}.setup"):  # two first starts must end with one key
        if not file.exists():
            with replacing(file, private=True) as partial:
                partial.write_text(f"{secrets.token_hex(32)}\n", encoding="ascii")


# Reader, minute of expiry, subject, signature. Terse, since a chat message holds thirty of them.
SHAPE = re.compile(r"([0-9a-f]{1,7})\.([0-9a-f]{1,8})\.([0-9a-z]*)\.[\w-]+", re.ASCII)
NEVER = datetime(9000, 1, 1, tzinfo=UTC)


class Purpose(StrEnum):
    SIGN_IN = "sign-in"
    SESSION = "session"
    VOTE = "personal vote"
    OLD_VOTE = "vote"
    """Of the links that releases up to 1.1 sent, also to shared channels."""
    RATE = "rate"
    FEED = "feed"
    PAUSE = "pause"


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

    def issue(
        self, purpose: Purpose, reader: ReaderRow, life: timedelta | None, subject: str = ""
    ) -> str:
        """Sign a token. Without a `life` it lasts until revoked, and is always the same."""
        minute = int((self._workspace.clock() + life if life else NEVER).timestamp()) // 60
        return self._signed(purpose, reader, f"{reader.id:x}.{minute:x}.{subject}")

    def check(self, purpose: Purpose, token: str) -> Grant | None:
        """What the token allows; `None` if it is forged, expired, revoked or for another use."""
        if not (parts := SHAPE.fullmatch(token)):
            return None
        with self._workspace.store.read() as db:
            reader = readers.by_id(db, int(parts[1], 16))
        # Compared as text, because several spellings in Base64 decode to one signature.
        claim = token.rpartition(".")[0]
        if not reader or not hmac.compare_digest(token, self._signed(purpose, reader, claim)):
            return None
        if short_hash(token) in reader.web.signed_out or (
            purpose is Purpose.FEED and parts[3] != reader.web.feed_salt
        ):
            return None
        expires = datetime.fromtimestamp(int(parts[2], 16) * 60, UTC)
        return Grant(reader, parts[3], expires) if self._workspace.clock() < expires else None

    def derive(self, use: str, text: str = "") -> str:
        """A secret for another use, which tells nothing of the key."""
        return Signer(self._key, salt=use, key_derivation="hmac").get_signature(text).decode()

    def _signed(self, purpose: Purpose, reader: ReaderRow, claim: str) -> str:
        return f"{claim}.{self.derive(f'{purpose} {reader.link_salt}', claim)}"


SIGN_IN_LIFE = timedelta(days=7)
VOTE_LIFE = timedelta(days=60)
MOST_MERGED = 200
"""The most messages whose ids fit into a link."""
VOTES = {"l": "like", "d": "dislike", "s": "save"}


class MessageLinks:
    """The links of one message. Tokens go into the query, which our servers never log.

    `messages` are the ids in the outbox that it stands for, and `keys` its papers by printed id.
    """

    def __init__(
        self,
        workspace: Workspace,
        reader: Reader,
        messages: Sequence[int] = (),
        keys: Mapping[str, int] = {},
    ) -> None:
        self._messages, self._keys = messages[-MOST_MERGED:], keys
        self._base, self._tokens = workspace.settings.public_url, Tokens(workspace)
        self._holder = self._tokens.holder(reader.id)

    def vote(self, paper_id: str, action: str) -> str:
        return self._link("v", Purpose.VOTE, VOTE_LIFE, f"{action[0]}{self._keys[paper_id]:x}")

    def rate(self) -> str:
        subject = "x".join(f"{number:x}" for number in self._messages)
        return self._link("rate", Purpose.RATE, VOTE_LIFE, subject)

    def settings(self) -> str:
        """The address of Settings. It has no token, since a shared channel gets it too."""
        return f"{self._base}/settings"

    def pause(self) -> str:
        return self._link("stop", Purpose.PAUSE, None)

    def _link(self, page: str, purpose: Purpose, life: timedelta | None, subject: str = "") -> str:
        return f"{self._base}/{page}?t={self._tokens.issue(purpose, self._holder, life, subject)}"


def messages_in(subject: str) -> list[int]:
    """The ids of the messages that a rating token names."""
    return [int(number, 16) for number in subject.split("x") if number]


def vote_in(subject: str) -> tuple[str, int]:
    """The action and the paper's key that a vote token names."""
    return VOTES[subject[0]], int(subject[1:], 16)


def sign_in_link(
    workspace: Workspace, reader: Reader, life: timedelta = SIGN_IN_LIFE, page: str = ""
) -> str:
    """A link that signs the reader in once, and then leads to `page`."""
    tokens = Tokens(workspace)
    token = tokens.issue(Purpose.SIGN_IN, tokens.holder(reader.id), life, secrets.token_hex(4))
    query = {"t": token} | ({"next": page} if page else {})
    return f"{base_url(workspace.settings)}/sign-in?{urlencode(query)}"


def feed_link(workspace: Workspace, reader: Reader) -> str:
    tokens = Tokens(workspace)
    holder = tokens.holder(reader.id)
    token = tokens.issue(Purpose.FEED, holder, None, holder.web.feed_salt)
    return f"{base_url(workspace.settings)}/feed.atom?t={token}"


def revoke_feed(workspace: Workspace, reader: Reader) -> None:
    with workspace.store.write() as db:
        row = readers.get(db, reader.id)
        row.web = row.web.model_copy(update={"feed_salt": secrets.token_hex(4)})


def use_up(workspace: Workspace, token: str, grant: Grant) -> bool:
    """End a session or a sign-in link. False if another request was first."""
    now = workspace.clock()
    with workspace.store.write() as db:
        row = readers.get(db, grant.reader.id)
        ended = {key: expires for key, expires in row.web.signed_out.items() if expires > now}
        row.web = row.web.model_copy(
            update={"signed_out": ended | {short_hash(token): grant.expires}}
        )
    return short_hash(token) not in ended


def revoke_links(workspace: Workspace, reader: Reader) -> None:
    """End every link, session and feed address of this reader."""
    with workspace.store.write() as db:
        readers.get(db, reader.id).link_salt = secrets.token_hex(16)
        copies.forget_mails(db, reader.id)


def base_url(settings: Settings) -> str:
    """The public address, or that of the running server, or where one would listen."""
    if settings.public_url:
        return settings.public_url
    try:
        running = address_file(settings).read_text(encoding="utf-8").strip()
    except OSError:
        running = ""
    return running or local_url(settings.web_host, settings.web_port)


def address_file(settings: Settings) -> Path:
    """The file in which a running server leaves its address, which `--port` may have set."""
    return settings.data_dir / "web.url"


def local_url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
