"""Adding a paper to a Zotero library, once.

An item's key is derived from the paper's name, and it is posted as version 0, which Zotero accepts
only if that key is free. So a repeat from any process or machine changes nothing.
"""

import html
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from recommender.errors import DeliveryError, SourceError
from recommender.formats.entry import kind_of
from recommender.formats.replies import zotero
from recommender.names import given_and_family, surname
from recommender.paper import Paper, short_hash
from recommender.profile.libraries import SAVED_TAG, ZoteroAccount
from recommender.sources.http import Http
from recommender.sources.zotero import Changed, Tree, ZoteroApi
from recommender.store.matching import is_book_doi
from recommender.text import fold

_KEY_LETTERS = "23456789ABCDEFGHIJKLMNPQRSTUVWXYZ"
_KEY_IS_TAKEN = 412
# By kind: Zotero's type, and its field for the venue.
_TYPES = {
    "preprint": ("preprint", "repository"),
    "article": ("journalArticle", "publicationTitle"),
    "conference": ("conferencePaper", "proceedingsTitle"),
    "chapter": ("bookSection", "bookTitle"),
    "book": ("book", "publisher"),
    "thesis": ("thesis", "university"),
    "report": ("report", "institution"),
}
_LABELS = {"arxiv": "arXiv", "doi": "DOI", "pmid": "PMID"}


class Contents(BaseModel):
    """What a library held at one version. Zotero cannot be searched for a DOI or an arXiv id."""

    version: str = "0"
    items: dict[str, list[str]] = {}
    """By an item's key, hashes of what identifies its paper."""


class ZoteroWriter:
    def __init__(self, http: Http, account: ZoteroAccount) -> None:
        self._http, self._api, self._account = http, ZoteroApi(http, account), account
        self.key = f"zotero-contents:{account.user}/{account.group}"

    def check(self) -> str:
        """Say whether the key may write, without writing."""
        if not self._api.may_write():
            raise SourceError(
                "The key may not write to this library. Check the user or group number, and "
                "allow write access at zotero.org/settings/keys."
            )
        wanted = self._account.collection
        to_make = f"; the first save makes “{wanted}”" if wanted and not self._find(wanted) else ""
        return f"the key may write{to_make}"

    def contents(self, known: Contents) -> Contents:
        """Bring what is known of the library up to date, by asking for what has changed."""
        api = ZoteroApi(self._http, self._account)
        version, _ = api.state()
        try:
            changed = [] if version == known.version else api.all("items/top", since=known.version)
        except Changed:
            raise SourceError("The Zotero library changed while it was read.") from None
        found = {
            one.entry_key: _hashes(one, one.identifiers) for one in zotero.papers_among(changed)
        }
        return Contents(version=version or "0", items=known.items | found)

    def add(self, paper: Paper, names: Sequence[str], contents: Contents) -> bool:
        """Add the paper, or give False if it is there. `names` identify all its versions."""
        if self._has(paper, names, contents):
            return False
        item = _item(paper) | {"collections": self._collections}
        return self._create("items", _key(names[0]), item)

    def _has(self, paper: Paper, names: Sequence[str], contents: Contents) -> bool:
        """Whether it was saved under any of its names, or the reader added it and still has it."""
        ours, hashes = list(map(_key, names)), set(_hashes(paper, names))
        theirs = [key for key, item in contents.items.items() if hashes.intersection(item)]
        found = self._api.page("items", itemKey=",".join([*theirs, *ours][:50]), includeTrashed=1)
        return bool(found.keys() & ours or any(zotero.papers_among(found.values())))

    @cached_property
    def _collections(self) -> list[str]:
        if not (wanted := self._account.collection):
            return []
        if key := self._find(wanted):
            return [key]
        self._create("collections", key := _key(f"collection {fold(wanted)}"), {"name": wanted})
        return [key]

    def _find(self, wanted: str) -> str | None:
        try:
            tree = Tree.of(self._api)
        except Changed:
            raise SourceError("Zotero's collections changed while they were read.") from None
        if not (keys := tree.named(wanted)) and "/" in wanted:
            raise tree.missing(wanted)
        return min(keys, default=None)

    def _create(self, path: str, key: str, data: dict[str, Any]) -> bool:
        def outcome(reply: Any) -> bool:
            if failure := dict(reply.get("failed") or {}).get("0"):
                if failure["code"] == _KEY_IS_TAKEN:
                    return False
                raise DeliveryError(f"Zotero refused it: {html.unescape(failure['message'])}.")
            return bool((reply.get("successful") or reply["unchanged"])["0"])

        return self._api.post(path, [data | {"key": key, "version": 0}]).read_json(outcome)


def _key(name: str) -> str:
    number, base = int(short_hash(name), 16), len(_KEY_LETTERS)
    return "".join(_KEY_LETTERS[number // base**place % base] for place in range(8))


def _hashes(paper: Paper, names: Sequence[str]) -> list[str]:
    """Hashes of the paper's identifiers, and of its title with its first author."""
    titled = [f"{fold(paper.title)} {surname(author)}" for author in paper.authors[:1]]
    return [short_hash(name, length=12) for name in (*names, *titled) if not is_book_doi(name)]


def _item(paper: Paper) -> dict[str, Any]:
    ids = dict(name.split(":", 1) for name in reversed(paper.identifiers))
    kind = paper.kind if paper.kind in _TYPES else "article"
    item_type, venue = _TYPES[kind_of([kind], paper.venue, paper.identifiers)]
    day = paper.date if paper.date and paper.year in (None, paper.date.year) else None
    fields = {
        "itemType": item_type,
        "title": paper.heading,
        "creators": [_creator(name) for name in paper.authors],
        "abstractNote": paper.abstract,
        "date": str(day or paper.year or ""),
        "url": paper.url,
        venue: paper.venue,
        "tags": [{"tag": SAVED_TAG}],
    }
    # A field that the type lacks fails the item. Zotero cites from `extra` too.
    if item_type == "preprint" and "arxiv" in ids:
        fields |= {"repository": "arXiv", "archiveID": f"arXiv:{ids['arxiv']}"}
    if item_type == "journalArticle":
        fields["ISSN"] = paper.issn
    if item_type in ("preprint", "journalArticle", "conferencePaper"):
        fields["DOI"] = ids.pop("doi", "")
    fields["extra"] = "\n".join(f"{_LABELS[scheme]}: {name}" for scheme, name in ids.items())
    return {name: value for name, value in fields.items() if value}


def _creator(name: str) -> dict[str, str]:
    given, family = given_and_family(name[:200])  # Zotero refuses names of over 255 characters
    parts = {"firstName": given, "lastName": family} if given else {"name": family}
    return {"creatorType": "author", **parts}
