"""The addresses that lead into the web inbox. None is ever built from a request's headers."""

import secrets
from datetime import date, timedelta
from pathlib import Path

from daemon.web.tokens import Purpose, Tokens
from recommender.settings import Settings
from recommender.store import outbox, papers, readers
from recommender.usecases.readers import Reader
from recommender.usecases.workspace import Workspace

SIGN_IN_LIFE = timedelta(days=7)
VOTE_LIFE = timedelta(days=60)
FEED_LIFE = timedelta(days=365)
VOTES = {"l": "like", "d": "dislike", "s": "save"}


class MessageLinks:
    """The links of one message. Tokens go into the query, which our servers never log."""

    def __init__(self, workspace: Workspace, reader: Reader) -> None:
        self._workspace, self._base = workspace, workspace.settings.public_url
        self._tokens = Tokens(workspace)
        self._holder = self._tokens.holder(reader.id)
        self._keys: dict[str, int | None] = {}

    def vote(self, paper_id: str, action: str) -> str:
        if paper_id not in self._keys:
            self._keys[paper_id] = self._key_of(paper_id)
        if (key := self._keys[paper_id]) is None:
            return f"{self._base}/"  # better the inbox than a vote on the wrong paper
        token = self._tokens.issue(Purpose.VOTE, self._holder, VOTE_LIFE, f"{action[0]}{key:x}")
        return f"{self._base}/v?t={token}"

    def settings(self) -> str:
        """It signs nobody in, since a digest may be posted in a shared channel."""
        return f"{self._base}/settings"

    def _key_of(self, paper_id: str) -> int | None:
        reader = self._holder.id
        with self._workspace.store.read() as db:
            found = papers.by_printed_id(db, reader, paper_id)
            found = found or papers.by_identifier(db, reader, paper_id)
            if len(found) > 1:  # two files gave one id to different papers
                sent = outbox.sent_works(db, reader)
                latest = max(sent.get(paper.work, date.min) for paper in found)
                found = [paper for paper in found if sent.get(paper.work) == latest]
        return found[0].key if len(found) == 1 else None


def links_for(workspace: Workspace, reader: Reader) -> MessageLinks | None:
    return MessageLinks(workspace, reader) if workspace.settings.public_url else None


def vote_in(subject: str) -> tuple[str, int]:
    """The action and the paper's key that a vote token names."""
    return VOTES[subject[0]], int(subject[1:], 16)


def sign_in_link(workspace: Workspace, reader: Reader, life: timedelta = SIGN_IN_LIFE) -> str:
    return _link(workspace, reader, "sign-in", Purpose.SIGN_IN, life)


def feed_link(workspace: Workspace, reader: Reader) -> str:
    return _link(workspace, reader, "feed.atom", Purpose.FEED, FEED_LIFE)


def revoke_links(workspace: Workspace, reader: Reader) -> None:
    """End every link, session and feed address of this reader."""
    with workspace.store.write() as db:
        readers.get(db, reader.id).link_salt = secrets.token_hex(16)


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
    """A running server leaves its address here, since `--port` may have chosen it."""
    return settings.data_dir / "web.url"


def local_url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _link(
    workspace: Workspace, reader: Reader, path: str, purpose: Purpose, life: timedelta
) -> str:
    tokens = Tokens(workspace)
    token = tokens.issue(purpose, tokens.holder(reader.id), life)
    return f"{base_url(workspace.settings)}/{path}?t={token}"
