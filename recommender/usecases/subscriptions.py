"""Authors, Zotero libraries and journals that a reader gives by a name or a link."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import ValidationError

from recommender.errors import SourceError, UsageError
from recommender.profile.likes import LiveLibrary, library_at, library_link
from recommender.store import listings
from recommender.text import tidy
from recommender.usecases.ingest import refresh, some_of
from recommender.usecases.readers import Reader, change_settings, linked
from recommender.usecases.workspace import Workspace

if TYPE_CHECKING:
    from recommender.sources.namesakes import Namesake

MOST_LINKS = 50  # of each kind, since all readers share the services' budgets
_WORD = r"[^\W\d_]+(?:(?:\.?[-'’][^\W\d_]+)|\.[^\W\d_](?=\.))*\.?"
_NAME = re.compile(rf"({_WORD}(?:,? {_WORD}){{1,4}}?|[一-鿿가-힣]{{2,4}})(?: at (.+))?")


def is_name(text: str) -> bool:
    """Whether it may be a person's name, alone or as in `First Last at Some University`."""
    return len(text) < 200 and bool(_NAME.fullmatch(tidy(text)))


def people_named(workspace: Workspace, text: str) -> "list[Namesake]":
    from recommender.names import first_last
    from recommender.sources import namesakes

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
    from recommender.sources import namesakes

    if found := namesakes.journals(workspace.http, tidy(name)[:200]):
        return [one for one in found if one.is_exact] or found
    raise UsageError(f"No journal is called “{name[:80]}”. Check the spelling, or give its ISSN.")


def library_named(workspace: Workspace, text: str) -> LiveLibrary | None:
    """The library that an ORCID iD or a link stands for, if the text is one."""
    from recommender.sources.zotero import user_number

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


def read_library(workspace: Workspace, reader: Reader, library: LiveLibrary) -> list[str]:
    """Fetch it, which must give a paper. Gives a line on what it holds, and then any warnings."""
    from recommender.sources import sources_for

    checked = [refresh(workspace, s, reader.id) for s in sources_for(library, workspace.settings)]
    with workspace.store.read() as db:
        listed = [e for one in checked for e in listings.listed(db, listings.Window(one.source.id))]
    warnings = [line for one in checked for line in one.warnings]
    if not listed:
        raise SourceError(" ".join([f"No papers were found for {library.label}.", *warnings]))
    titles = {entry.work: f"“{entry.paper.heading[:80]}”" for entry in listed}
    return [f"Liked from {library.label}: {some_of([*titles.values()])}.", *warnings]


def add_library(workspace: Workspace, reader: Reader, library: LiveLibrary) -> list[str]:
    """From the web inbox. Gives what `read_library` does."""
    if not library.link:  # the Zotero program here is the operator's, and not this reader's
        raise UsageError("The Zotero program can be named only in the profile's file.")
    _require_room(linked(reader.profile)["libraries"])
    lines = read_library(workspace, reader, library)
    change(workspace, reader, "libraries", add=[library.link])
    return lines


def change(
    workspace: Workspace, reader: Reader, kind: str, add: Sequence[str] = (), remove: str = ""
) -> Reader:
    """Add to the reader's `libraries` or `journals`, or remove one."""
    before = linked(reader.profile)[kind]
    if add:
        _require_room([*before, *add[1:]])
    after = [one for one in dict.fromkeys([*before, *add]) if one != remove]
    return change_settings(workspace, reader, {kind: after}, {kind: before})


def _require_room(links: list[str]) -> None:
    if len(links) >= MOST_LINKS:
        raise UsageError(f"{MOST_LINKS} is the most that can be added here. Remove one first.")
