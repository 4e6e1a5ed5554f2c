"""A library on Zotero's web API that can be written to."""

from tests.support.http import Answer

KEY = "zotero-key-not-to-be-seen"
COMMON = {"key", "version", "itemType", "title", "creators", "abstractNote", "date", "url", "extra"}
FIELDS = {
    "preprint": {"repository", "archiveID", "DOI"},
    "journalArticle": {"publicationTitle", "ISSN", "DOI"},
    "conferencePaper": {"proceedingsTitle", "DOI"},
}


class ZoteroStandIn:
    def __init__(self, server):
        self.items, self.collections, self.may_write = {}, {}, True
        self._version, self._tokens, self._changed = 1, set(), {}
        self.settings = {"zotero_url": f"{server.url}/zotero"}
        self.account = {"user": 12, "key": KEY}
        server.on("/zotero/users/12/", self.answer)
        server.on(
            "/zotero/keys/current",
            lambda _: {"key": KEY, "userID": 12, "access": {"user": {"write": self.may_write}}},
        )

    def put(self, key, data):
        """As the reader adds an item in Zotero."""
        self.items[key] = data
        self._version = self._changed[key] = self._version + 1

    def answer(self, request):
        path = request.path.removeprefix("/zotero/users/12/")
        held = self.collections if path == "collections" else self.items
        if request.headers["Zotero-API-Key"] != KEY:
            return Answer("Invalid key", 403)
        if request.method == "POST":
            return self._write(request, held)
        found = [
            {"key": key, "version": self._version, "data": data}
            for key, data in held.items()
            if key in request.query.get("itemKey", key)
            and self._changed.get(key, 1) > int(request.query.get("since", 0))
            and all(word in data["title"] for word in request.query.get("q", "").split())
        ]
        body = {"items": []} if path == "deleted" else found
        return Answer(body, headers={"Last-Modified-Version": self._version})

    def _write(self, request, held):
        if not self.may_write:
            return Answer("Write access denied", 403)
        if (token := request.headers["Zotero-Write-Token"]) in self._tokens:
            return Answer("Write token already used", 412)
        self._tokens.add(token)
        (data,) = request.json()
        known = COMMON | {"tags", "collections", "name"} | FIELDS.get(data.get("itemType"), set())
        faults = {
            (412, "It exists"): data["key"] in held,
            (400, "A field is not valid"): data.keys() - known,
            (409, "Collection not found"): set(data.get("collections", ()))
            - self.collections.keys(),
        }
        for code, message in filter(faults.get, faults):
            return {"successful": {}, "failed": {"0": {"code": code, "message": message}}}
        held[data["key"]] = data
        self._version = self._changed[data["key"]] = self._version + 1
        return {"successful": {"0": {"key": data["key"], "data": data}}, "failed": {}}
