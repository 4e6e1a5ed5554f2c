"""Authors, Zotero libraries and journals that a reader gives by a name or a link."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from pydantic import ValidationError

from recommender.errors import ProfileError, SourceError, UsageError
from recommender.formats import opml
from recommender.ingest.lookups import look_up_once, some_of
from recommender.ingest.refresh import refresh
from recommender.ingest.sources import walk
from recommender.names import first_last
from recommender.profile.libraries import AuthorLibrary, LiveLibrary, ZoteroLibrary, library_link
from recommender.profile.likes import library_at
from recommender.profile.watch import cited
from recommender.reader.feedback import current_feedback
from recommender.reader.readers import Reader, change_settings, linked, open_reader
from recommender.sources import namesakes
from recommender.sources.author import works_of
from recommender.sources.feed import CREDENTIALS
from recommender.sources.namesakes import Namesake
from recommender.sources.zotero import user_number
from recommender.store import listings, papers, readers
from recommender.text import tidy
from recommender.workspace import Workspace

MOST_LINKS = 50  # of each kind, since all readers share the services' budgets
LOOKUP_SECONDS = 20  # someone waits
ADVICE = {
    AuthorLibrary: "A file of the papers, or their identifiers, will do as well.",
    ZoteroLibrary: "For a private library, set ZOTERO_KEY before `recommend init`, or export it.",
}
MEMBERS_ADVICE = ADVICE | {ZoteroLibrary: "If it is private, export it and upload the file."}
_WORD = r"[^\W\d_]+(?:(?:\.?[-'’][^\W\d_]+)|\.[^\W\d_](?=\.))*\.?"
_NAME = re.compile(rf"({_WORD}(?:,? {_WORD}){{1,4}}?|[一-鿿가-힣]{{2,4}})(?: at (.+))?")


def is_name(text: str) -> bool:
    """Whether it may be a person's name, alone or as in `First Last at Some University`."""
    return len(text) < 200 and bool(_NAME.fullmatch(tidy(text)))


def is_issn(text: str) -> bool:
    """Whether it has an ISSN's shape, so that a mistyped one is not taken for a name."""
    return bool(re.fullmatch(r"(?i)([ep]?-?issn:? ?)?\d{4}\W?\d{3}[\dx]", text.strip()))


def is_link(text: str) -> bool:
    try:
        return bool(library_link(tidy(text)))
    except ValueError:  # one that cannot be followed, as `library_named` will explain
        return True


def people_named(workspace: Workspace, text: str) -> "list[Namesake]":
    if not is_name(text):
        raise UsageError(f"“{text[:80]}” is no full name, ORCID iD or Zotero link. Correct it.")
    name, _, place = tidy(text).partition(" at ")
    if found := namesakes.people(workspace.http, first_last(name), place):
        return found
    raise UsageError(
        f"OpenAlex and ORCID know no author “{text}”. Spell the name as your papers do, "
        "or give your ORCID iD."
    )


def journals_named(workspace: Workspace, name: str) -> "list[Namesake]":
    """The one journal of that name or abbreviation, or else those that may be meant."""
    if found := namesakes.journals(workspace.http, tidy(name)[:200]):
        return [one for one in found if one.is_exact] or found
    raise UsageError(f"No journal is called “{name[:80]}”. Check the spelling, or give its ISSN.")


def library_named(workspace: Workspace, text: str) -> LiveLibrary | None:
    """The library that an ORCID iD or a link stands for, if the text is one."""
    try:
        entry = library_link(tidy(text))
        account = entry.get("zotero", {}) if entry else {}
        if not account.get("user", "0").isdecimal():
            account["user"] = user_number(workspace.http, account["user"])
        return library_at(entry) if entry else None
    except ValueError as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
        cause = cause.removeprefix("Value error, ")
        raise UsageError(f"{cause[0].upper()}{cause[1:]}.") from None


def read_library(
    workspace: Workspace, reader: Reader, library: LiveLibrary, advice: Mapping[Any, str] = ADVICE
) -> list[str]:
    """Fetch a library, which must hold a paper. Gives a line on its papers, then warnings."""
    checked = [refresh(workspace, one, reader.id) for one in walk([library], workspace.settings)]
    with workspace.store.read() as db:
        listed = [e for one in checked for e in listings.listed(db, listings.Window(one.row.id))]
    warnings = [line for one in checked for line in one.warnings]
    if not listed:
        remedy = advice[type(library)] if library.link else ""
        raise SourceError(
            tidy(" ".join([f"No papers came from {library.label}.", *warnings, remedy]))
        )
    titles = {entry.work: f"“{entry.paper.heading[:80]}”" for entry in listed}
    return [f"Liked from {library.label}: {some_of([*titles.values()])}.", *warnings]


def add_library(workspace: Workspace, reader: Reader, library: LiveLibrary) -> list[str]:
    """Fetch a library and add it to the reader's settings. Gives `read_library`'s lines."""
    if not library.link:  # the Zotero program here is the operator's, and not this reader's
        raise UsageError("The Zotero program can be named only in the profile's file.")
    lines = read_library(workspace, reader, library, MEMBERS_ADVICE)
    change(workspace, reader, "libraries", add=library.link)
    with suppress(ProfileError):  # the operator is told of that
        current_feedback(workspace, open_reader(workspace, reader.written))
    return lines


def add_feeds(workspace: Workspace, reader: Reader, data: bytes, name: str) -> list[str]:
    """Follow the feeds of an uploaded OPML file. Gives a line on the outcome, and any warnings."""
    listed = opml.read(data, name)
    public = [url for url in listed if len(url) < 1000 and not CREDENTIALS.search(url)]
    before = linked(open_reader(workspace, reader.written).profile)["feeds"]
    if len(after := list(dict.fromkeys([*before, *public]))) > opml.MOST_FEEDS:
        raise UsageError(f"{opml.MOST_FEEDS} feeds is the most that can be added. Remove some.")
    change_settings(workspace, reader, {"feeds": after}, {"feeds": before})
    lines = [f"Feeds added from {name}: {len(after) - len(before)}."]
    if secret := len(listed) - len(public):
        lines.append(
            f"Left out, since their addresses hold a password or a key: {secret}. "
            "Those belong in the profile's file."
        )
    return lines


def watch_citations(workspace: Workspace, reader: Reader, text: str) -> str:
    """Watch a paper or a person, unless the services say that there is none. Gives any name."""
    try:
        entry = cited(text)
    except ValueError as error:
        raise UsageError(f"“{text[:80]}”: {error}.") from None
    if ":" in entry:
        is_settled = not look_up_once(workspace, [entry], LOOKUP_SECONDS).pending
        with workspace.store.read() as db:
            found = [one.paper for one in papers.by_identifier(db, reader.id, entry)]
        name = next((paper.title for paper in found if paper.title), "")
    else:
        found, failures = works_of(workspace.http.within(LOOKUP_SECONDS), entry)
        is_settled, name = not failures, commonest_author(paper.authors for paper in found)
    if is_settled and not found:
        raise UsageError(f"No service knows {entry}. Check the identifier.")
    change(workspace, reader, "citations", add=entry)
    with workspace.store.write() as db:
        row = readers.get(db, reader.id)
        row.web = row.web.model_copy(update={"cited_names": row.web.cited_names | {entry: name}})
    return name


def commonest_author(bylines: Iterable[Sequence[str]]) -> str:
    """The name on most of one person's works, or "" if a co-author is on as many."""
    (name, most), (_, next_most), *_ = [*Counter(chain(*bylines)).most_common(2), ("", 0), ("", 0)]
    return name if most > next_most else ""


def change(
    workspace: Workspace, reader: Reader, kind: str, add: str = "", remove: str = ""
) -> None:
    """Add to one of the reader's `LINKS`, or remove from it."""
    before = linked(open_reader(workspace, reader.written).profile)[kind]
    if add and len(before) >= MOST_LINKS:
        raise UsageError(f"{MOST_LINKS} is the most that can be added here. Remove one first.")
    after = [one for one in dict.fromkeys([*before, add]) if one and one != remove]
    change_settings(workspace, reader, {kind: after}, {kind: before})
