"""Keeping up with a library by its version number."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from recommender.errors import SourceError
from recommender.formats.replies import zotero
from recommender.paper import short_hash
from recommender.profile.schema import ZoteroAccount
from recommender.sources.http import Http
from recommender.sources.source import Batch, Position, losses
from recommender.sources.zotero.library import Changed, ZoteroApi
from recommender.sources.zotero.tree import Tree

_MOST_RESTARTS = 3


class Zotero:
    private = True

    def __init__(self, account: ZoteroAccount) -> None:
        self._account = account
        # The API key as it is written, which is usually `${NAME}`, plays no part.
        parts = (account.user, account.group, str(account.local), account.collection)
        self.key = f"zotero:{short_hash(*parts)}"
        whose = f"group {account.group}" if account.group else "library"
        self.label = f"Zotero {whose}" + (f", {account.collection}" if account.collection else "")
        self.interval = timedelta(minutes=1 if account.local else 15)

    def fetch(self, http: Http, position: Position, now: datetime) -> Iterator[Batch]:
        for _ in range(_MOST_RESTARTS):
            try:
                batch = self._sync(ZoteroApi(http, self._account), position)
            except Changed:
                continue
            yield batch
            return
        raise SourceError(f"{self.label} kept changing while it was read. Try again later.")

    def _sync(self, library: ZoteroApi, position: Position) -> Batch:
        version, server = library.state()
        # A local library without a server id does not count the edits that it has not synced.
        is_same_count = bool(version) and position.get("server") == server
        is_same_count &= bool(server) or not self._account.local
        if is_same_count and position.get("version") == version:
            return Batch([], dict(position))
        collections = self._collections(library)
        place = {"version": version, "server": server, "collections": collections}
        # The program answers at once and keeps no list of deletions, so it is read whole.
        if is_same_count and not self._account.local and position["collections"] == collections:
            return self._changes(library, position["version"], place)
        paths = [f"collections/{key}/items/top" for key in collections] or ["items/top"]
        items = {item.get("key"): item for path in paths for item in library.all(path)}
        reading = zotero.read([item for item in items.values() if _counts(item, [])])
        return Batch(reading.papers, place, losses(self.label, reading), complete=True)

    def _changes(self, library: ZoteroApi, since: str, place: dict[str, Any]) -> Batch:
        # The whole library is asked, since an item that left a collection is not listed in it.
        items = library.all("items/top", since=since, includeTrashed=1)
        deleted = library.get("deleted", since=since).read_json(lambda gone: [*gone["items"]])
        reading = zotero.read([item for item in items if _counts(item, place["collections"])])
        kept = {paper.entry_key for paper in reading.papers}
        left = [item["key"] for item in items if item["key"] not in kept]
        return Batch(reading.papers, place, losses(self.label, reading), [*left, *deleted])

    def _collections(self, library: ZoteroApi) -> list[str]:
        """The keys of the chosen collection and of all below it."""
        wanted = self._account.collection
        if not wanted:
            return []
        tree = Tree({c["key"]: c["data"] for c in library.all("collections") if _counts(c, [])})
        if chosen := tree.named(wanted):
            return sorted(key for key in tree.nodes if chosen.intersection(tree.lineage(key)))
        known = ", ".join(sorted(map(tree.path, tree.nodes))[:50]) or "none"
        raise SourceError(
            f"Zotero has no collection “{wanted}”. Use one of its collections: {known}."
        )


def _counts(entry: Any, collections: list[str]) -> bool:
    data = entry["data"]
    if data.get("deleted") or data.get("itemType") in zotero.ATTACHED:
        return False
    return not collections or any(key in collections for key in data.get("collections", []))
