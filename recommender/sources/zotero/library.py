"""Requests to Zotero."""

from typing import Any

from recommender.errors import SourceError
from recommender.profile.schema import ZoteroAccount
from recommender.secrets import remember
from recommender.sources.http import BadReply, Http, RateLimit, Reply
from recommender.sources.source import with_secrets

_PAGE = 100
_ENABLE = (
    "Start Zotero, and in Settings > Advanced allow other applications on this computer "
    "to communicate with it."
)


class Changed(Exception):
    """The library was edited between two pages, which may have shifted."""


class ZoteroApi:
    """One version of a library, over HTTP."""

    def __init__(self, http: Http, account: ZoteroAccount) -> None:
        self._http, self._local = http, account.local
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

    def get(self, path: str, **params: object) -> Reply:
        service = RateLimit.ZOTERO_LOCAL if self._local else RateLimit.ZOTERO
        try:
            reply = self._http.get(f"{self._url}/{path}", service, params, self._headers)
        except SourceError as error:
            raise self._explained(error) from None
        version = reply.headers.get("Last-Modified-Version", self._version)
        # Within a collection the header may be the collection's own version, which is lower.
        if self._version.isdecimal() and version.isdecimal() and int(version) > int(self._version):
            raise Changed
        return reply

    def _explained(self, error: SourceError) -> SourceError:
        status = error.reply.status if isinstance(error, BadReply) else None
        if self._local and status in (None, 403):
            return SourceError(f"The Zotero program does not answer, or refuses access. {_ENABLE}")
        if status in (403, 404):
            return SourceError(
                f"Zotero refused access to this library (HTTP {status}). Check the user or group "
                "number, and that `key:` is a key from zotero.org/settings/keys that may read it."
            )
        return error


def _entries(document: Any) -> dict[str, Any]:
    if not isinstance(document, list):
        raise TypeError
    return {entry["key"]: {**entry, "data": dict(entry.get("data") or {})} for entry in document}
