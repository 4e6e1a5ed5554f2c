from datetime import date

import pytest

from recommender.profile.libraries import ZoteroAccount, ZoteroLibrary
from tests.support.http import Answer


class Library:
    """Zotero's API, constructed after its documentation."""

    def __init__(self):
        self.version, self.items, self.deleted, self.headers = 0, {}, {}, {}
        self.collections = {
            "PROJECTS": {"name": "Projects", "parentCollection": False},
            "TOREAD00": {"name": "To read", "parentCollection": "PROJECTS"},
            "URGENT00": {"name": "Urgent", "parentCollection": "TOREAD00"},
        }

    def save(self, key, **data):
        self.version += 1
        self.items[key] = {
            "itemType": "journalArticle",
            "title": key,
            "version": self.version,
        } | data

    def delete(self, key):
        self.version += 1
        self.deleted[key] = self.version
        del self.items[key]

    def __call__(self, request):
        query, path = request.query, request.path.split("/")[4:]
        since = int(query.get("since", 0))
        headers = {"Last-Modified-Version": self.version, **self.headers}
        if path == ["deleted"]:
            return Answer(
                {"items": [k for k, v in self.deleted.items() if v > since]}, 200, headers
            )
        entries = (
            self.collections
            if path == ["collections"]
            else {
                key: data
                for key, data in self.items.items()
                if data["version"] > since
                and (not data.get("deleted") or "includeTrashed" in query)
                and (path[0] == "items" or path[1] in data.get("collections", []))
            }
        )
        listed = [{"key": key, "data": data} for key, data in entries.items()]
        page = listed[int(query.get("start", 0)) :][: min(int(query.get("limit", 25)), 100)]
        return Answer(page, 200, headers | {"Total-Results": len(listed)})


@pytest.fixture
def library(server):
    library = Library()
    for prefix in ("/zotero/users/1/", "/zotero/groups/2/", "/zotero_local/users/0/"):
        server.on(prefix, library)
    return library


@pytest.fixture
def sync(follow):
    return lambda **account: follow(ZoteroLibrary(zotero=ZoteroAccount(**account)))


def keys(fetched):
    return sorted(paper.entry_key for paper in fetched.papers)


@pytest.mark.parametrize("account", [{"user": "1"}, {"group": "2"}, {"local": True}])
def test_a_library_is_read_whole_over_pages(library, sync, account):
    follower = sync(**account)
    empty = follower.fetch()
    assert (empty.papers, empty.complete, follower.source.private) == ([], True, True)
    for number in range(230):
        library.save(f"K{number}")
    fetched = sync(**account).fetch()
    assert (keys(fetched), fetched.complete) == (sorted(library.items), True)


def test_items_without_abstracts_count_and_what_is_no_paper_is_listed(library, sync):
    more = {"dateAdded": "2026-03-04T05:06:07Z", "tags": [{"tag": "core"}]}
    library.save("A", itemType="conferencePaper", extra="arXiv:2107.07511 [cs]", **more)
    library.save("NOTE", itemType="note")
    library.save("Sign in", itemType="webpage")
    fetched = sync(user="1").fetch()
    [paper] = fetched.papers
    assert (paper.id, paper.kind) == ("arxiv:2107.07511", "conference")
    assert (paper.added, paper.tags) == (date(2026, 3, 4), ("core",))
    assert "Sign in" in fetched.warnings[0]


def test_a_later_sync_brings_only_what_was_saved_trashed_or_deleted(library, sync, server):
    for key in "ABC":
        library.save(key)
    follower = sync(user="1")
    follower.fetch()
    library.save("D")
    library.save("A", deleted=1)
    library.delete("B")
    fetched = follower.fetch()
    assert (keys(fetched), fetched.removed, fetched.complete) == (["D"], ["A", "B"], False)
    server.requests.clear()
    assert (follower.fetch().papers, len(server.requests)) == ([], 1)


@pytest.mark.parametrize("name", ["To read", "to READ", "TOREAD00", "Projects/To read"])
def test_a_collection_includes_its_children(library, sync, name):
    for key in library.collections:
        library.save(f"in {key}", collections=[key])
    follower = sync(user="1", collection=name)
    assert keys(follower.fetch()) == ["in TOREAD00", "in URGENT00"]
    library.save("in URGENT00", collections=[])
    assert follower.fetch().removed == ["in URGENT00"]


def test_a_collection_that_moves_in_brings_its_old_items(library, sync):
    library.collections["OTHER000"] = {"name": "Other", "parentCollection": False}
    library.save("A", collections=["OTHER000"])
    follower = sync(user="1", collection="Projects")
    assert keys(follower.fetch()) == []
    library.collections["OTHER000"]["parentCollection"] = "PROJECTS"
    library.version += 1
    assert keys(follower.fetch()) == ["A"]


def test_an_unknown_or_ambiguous_collection_names_those_that_exist(library, sync):
    error = sync(user="1", collection="Reading").fetch().error
    assert "Projects, Projects/To read, Projects/To read/Urgent" in str(error)
    library.collections["URGENT01"] = {"name": "Urgent", "parentCollection": "PROJECTS"}
    error = sync(user="1", collection="Urgent").fetch().error
    assert "Projects/To read/Urgent, Projects/Urgent" in str(error)


def test_an_edit_between_two_pages_restarts_the_sync(library, sync, server):
    for number in range(150):
        library.save(f"K{number}")
    server.on(
        "/zotero/users/1/", library, library, lambda r: library.delete("K0") or library(r), library
    )
    assert keys(sync(user="1").fetch()) == sorted(library.items)


def test_backoff_on_a_good_reply_delays_the_next_request(library, sync, clock):
    library.headers["Backoff"] = 9
    assert sync(user="1").fetch().error is None
    assert clock.slept == [9]


@pytest.mark.parametrize("server_id", [{}, {"Zotero-Server-ID": "one"}])
def test_local_versions_are_trusted_only_from_the_same_server(library, sync, server_id):
    library.headers = server_id
    library.save("A")
    follower = sync(local=True)
    follower.fetch()
    assert follower.fetch().complete == (not server_id)
    library.headers = {"Zotero-Server-ID": "two"}
    assert follower.fetch().complete


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Answer("Invalid key", 403), "zotero.org/settings/keys"),
        (Answer(status=429, headers={"Retry-After": 900}), "15 minutes"),
        ("<html>Maintenance</html>", "a web page"),
        ({}, "unfamiliar"),
    ],
)
def test_a_failure_never_empties_the_library(sync, server, monkeypatch, fault, said):
    monkeypatch.setenv("ZOTERO_KEY", "hunter2")
    server.on("/zotero", fault)
    fetched = sync(user="1", key="${ZOTERO_KEY}").fetch()
    assert said in str(fetched.error)
    assert not fetched.complete
    assert server.requests[0].headers["Zotero-API-Key"] == "hunter2"


def test_a_program_that_refuses_says_which_setting_to_change(sync, server):
    server.on("/zotero_local", Answer(status=403))
    assert "Settings > Advanced" in str(sync(local=True).fetch().error)
