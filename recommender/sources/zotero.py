"""A Zotero library, group or collection, through the web API or the running program."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from pydantic import Field

from recommender.errors import SourceError
from recommender.formats.replies import zotero
from recommender.paper import short_hash
from recommender.profile.libraries import ZoteroAccount
from recommender.secrets import remember
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.reply import BadReply, Reply, tolerating
from recommender.sources.source import Batch, Position, Stored, losses, with_secrets
from recommender.text import tidy

_PAGE = 100
_ENABLE = (
    "Start Zotero, and in Settings > Advanced allow other applications on this computer "
    "to communicate with it."
)


def user_number(http: Http, name: str) -> str:
    """A user's number, which the API needs, from their public page."""
    with tolerating(403, 404):
        page = http.get(f"{http.settings.zotero_site_url}/{name}", "zotero.org").body
        if match := re.search(rb'"profileUserID": ?"?([0-9]+)', page):
            return match[1].decode()
    raise SourceError(
        f"zotero.org does not tell the number of the user “{name}”. Find it at "
        "zotero.org/settings/keys, and give the link zotero.org/users/NUMBER."
    )


class Changed(Exception):
    """The library was edited between two pages, which may have shifted."""


class ZoteroApi:
    """One version of a library, over HTTP."""

    def __init__(self, http: Http, account: ZoteroAccount) -> None:
        self._http, self._account, self._local = http, account, account.local
        base = http.settings.zotero_local_url if account.local else http.settings.zotero_url
        user = "0" if account.local else account.user
        self._url = f"{base}/groups/{account.group}" if account.group else f"{base}/users/{user}"
        self._headers = {"Zotero-API-Version": "3"}
        self._version = ""
        if account.key and not account.local:
            self._headers["Zotero-API-Key"] = with_secrets(account.key, http.settings)
            remember(self._headers["Zotero-API-Key"])

    def state(self) -> tuple[str, str]:
        """The library's version, and which server counts it."""
        reply = self.get("items/top", limit=1)
        reply.read_json(_entries)
        self._version = reply.headers.get("Last-Modified-Version", "")
        return self._version, reply.headers.get("Zotero-Server-ID", "")

    def all(self, path: str, **params: object) -> list[Any]:
        entries: dict[str, Any] = {}
        while True:
            reply = self.get(path, **params, limit=_PAGE, start=len(entries))
            page, before = reply.read_json(_entries), len(entries)
            entries |= page
            total = reply.headers.get("Total-Results", "")
            has_more = 'rel="next"' in reply.headers.get("Link", "") or (
                len(entries) < int(total) if total.isdecimal() else len(page) == _PAGE
            )
            if has_more and len(entries) == before:
                raise Changed
            if not has_more:
                return list(entries.values())

    def page(self, path: str, **params: object) -> dict[str, Any]:
        """The first entries, by key."""
        return self.get(path, **params, limit=_PAGE).read_json(_entries)

    def post(self, path: str, objects: list[Any]) -> Reply:
        # With the token, a repeat after a lost reply is refused. The next try then finds the item.
        headers = self._headers | {"Zotero-Write-Token": uuid4().hex}
        try:
            return self._http.post(f"{self._url}/{path}", Service.ZOTERO, objects, headers)
        except BadReply as error:
            if error.reply.status == 412:
                raise SourceError("Zotero's answer was lost. It will be asked again.") from None
            raise self._explained(error, "write to") from None

    def may_write(self) -> bool:
        def allowed(key: Any) -> bool:
            access, account = key.get("access") or {}, self._account
            groups = access.get("groups") or {}
            if account.group:
                return bool((groups.get(account.group) or groups.get("all") or {}).get("write"))
            return str(key["userID"]) == account.user and bool(access.get("user", {}).get("write"))

        url = f"{self._http.settings.zotero_url}/keys/current"
        return self._http.get(url, Service.ZOTERO, {}, self._headers).read_json(allowed)

    def get(self, path: str, **params: object) -> Reply:
        service = Service.ZOTERO_LOCAL if self._local else Service.ZOTERO
        try:
            reply = self._http.get(f"{self._url}/{path}", service, params, self._headers)
        except SourceError as error:
            raise self._explained(error) from None
        version = reply.headers.get("Last-Modified-Version", self._version)
        # Within a collection the header may be the collection's own version, which is lower.
        if self._version.isdecimal() and version.isdecimal() and int(version) > int(self._version):
            raise Changed
        return reply

    def _explained(self, error: SourceError, use: str = "read") -> SourceError:
        status = error.reply.status if isinstance(error, BadReply) else None
        if self._local and status in (None, 403):
            return SourceError(f"The Zotero program does not answer, or refuses access. {_ENABLE}")
        if status in (403, 404):
            return SourceError(
                f"Zotero refused access to this library (HTTP {status}). Check the user or group "
                f"number, and that `key:` is a key from zotero.org/settings/keys that may {use} it."
            )
        return error


def _entries(document: Any) -> dict[str, Any]:
    if not isinstance(document, list):
        raise TypeError
    return {entry["key"]: {**entry, "data": dict(entry.get("data") or {})} for entry in document}


@dataclass(frozen=True, slots=True)
class Tree:
    nodes: dict[str, Any]

    @classmethod
    def of(cls, library: ZoteroApi) -> "Tree":
        return cls({c["key"]: c["data"] for c in library.all("collections") if _counts(c, [])})

    def missing(self, wanted: str) -> SourceError:
        known = ", ".join(sorted(map(self.path, self.nodes))[:50]) or "none"
        return SourceError(
            f"Zotero has no collection “{wanted}”. Use one of its collections: {known}."
        )

    def lineage(self, key: str) -> list[str]:
        keys: list[str] = []
        while key in self.nodes and key not in keys:
            keys.insert(0, key)
            key = self.nodes[key].get("parentCollection")
        return keys

    def path(self, key: str) -> str:
        return "/".join(tidy(self.nodes[step].get("name", "")) for step in self.lineage(key))

    def named(self, wanted: str) -> set[str]:
        """The collections with this key, path (`Projects/To read`) or name, in any case."""
        if wanted in self.nodes:
            return {wanted}
        name = tidy(wanted).casefold()
        paths = {key: self.path(key).casefold() for key in self.nodes}
        found = {key for key, path in paths.items() if path == name}
        found = found or {key for key, path in paths.items() if path.endswith(f"/{name}")}
        if len({paths[key] for key in found}) > 1:
            choices = ", ".join(sorted(map(self.path, found)))
            raise SourceError(
                f"Zotero has several collections “{wanted}”. Write one of: {choices}."
            )
        return found


_MOST_RESTARTS = 3


class ZoteroPosition(Position):
    version: str = ""
    server: str = ""
    """Which server counts the versions."""
    collections: list[str] = Field(default_factory=list)


class Zotero:
    private = True
    host = "Zotero"

    def __init__(self, account: ZoteroAccount) -> None:
        self._account = account
        # The API key as it is written, which is usually `${NAME}`, plays no part.
        parts = (account.user, account.group, str(account.local), account.collection)
        self.key = f"zotero:{short_hash(*parts)}"
        whose = f"group {account.group}" if account.group else "library"
        self.label = f"Zotero {whose}" + (f", {account.collection}" if account.collection else "")
        self.interval = timedelta(minutes=1 if account.local else 15)

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        position = ZoteroPosition.model_validate(stored)
        for _ in range(_MOST_RESTARTS):
            with suppress(Changed):
                yield self._sync(ZoteroApi(http, self._account), position)
                return
        raise SourceError(f"{self.label} kept changing while it was read. Try again later.")

    def _sync(self, library: ZoteroApi, position: ZoteroPosition) -> Batch:
        version, server = library.state()
        # A local library without a server id does not count the edits that it has not synced.
        is_same_count = bool(version) and bool(position.version) and position.server == server
        is_same_count &= bool(server) or not self._account.local
        if is_same_count and position.version == version:
            return Batch([], position)
        collections = self._collections(library)
        place = ZoteroPosition(version=version, server=server, collections=collections)
        # The program answers at once and keeps no list of deletions, so it is read whole.
        if is_same_count and not self._account.local and position.collections == collections:
            return self._changes(library, position.version, place)
        paths = [f"collections/{key}/items/top" for key in collections] or ["items/top"]
        items = {item.get("key"): item for path in paths for item in library.all(path)}
        reading = zotero.read([item for item in items.values() if _counts(item, [])])
        return Batch(reading.papers, place, losses(self.label, reading), complete=True)

    def _changes(self, library: ZoteroApi, since: str, place: ZoteroPosition) -> Batch:
        # The whole library is asked, since an item that left a collection is not listed in it.
        items = library.all("items/top", since=since, includeTrashed=1)
        deleted = library.get("deleted", since=since).read_json(lambda gone: [*gone["items"]])
        reading = zotero.read([item for item in items if _counts(item, place.collections)])
        kept = {paper.entry_key for paper in reading.papers}
        left = [item["key"] for item in items if item["key"] not in kept]
        return Batch(reading.papers, place, losses(self.label, reading), removed=[*left, *deleted])

    def _collections(self, library: ZoteroApi) -> list[str]:
        """The keys of the chosen collection and of all below it."""
        wanted = self._account.collection
        if not wanted:
            return []
        tree = Tree.of(library)
        if chosen := tree.named(wanted):
            return sorted(key for key in tree.nodes if chosen.intersection(tree.lineage(key)))
        raise tree.missing(wanted)


def _counts(entry: Any, collections: list[str]) -> bool:
    data = entry["data"]
    if data.get("deleted") or data.get("itemType") in zotero.ATTACHED:
        return False
    return not collections or any(key in collections for key in data.get("collections", []))
