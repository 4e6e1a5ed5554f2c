"""For `init`: from the names and links that were typed to the entries of a profile."""

import re
from collections.abc import Sequence

import typer

from recommender import secrets
from recommender.cli.output import tell
from recommender.errors import SourceError, UsageError
from recommender.files import exists
from recommender.profile.libraries import AuthorLibrary, LiveLibrary, ZoteroAccount, ZoteroLibrary
from recommender.reader import subscriptions
from recommender.sources.namesakes import MOST_SHOWN, Namesake
from recommender.sources.zotero import ZoteroApi
from recommender.start.proposals import Proposal, typed_source
from recommender.workspace import Workspace

ZOTERO_KEY = "ZOTERO_KEY"
_PROGRAM = ZoteroAccount(local=True)


def likes(workspace: Workspace, typed: Sequence[str], asking: bool) -> list[str | LiveLibrary]:
    """The likes, with names and links turned into libraries. Files and identifiers stay."""
    is_unquoted = not any(map(exists, typed)) and all(" " not in word for word in typed)
    if is_unquoted and subscriptions.is_name(" ".join(typed)):
        typed = [" ".join(typed)]
    return [like for text in typed for like in _likes(workspace, text, asking)]


def _likes(workspace: Workspace, text: str, asking: bool) -> Sequence[str | LiveLibrary]:
    if exists(text):
        return [text]
    if text.lower() == "zotero":
        return [ZoteroLibrary(zotero=_PROGRAM)]
    if library := subscriptions.library_named(workspace, text):
        is_remote = isinstance(library, ZoteroLibrary) and not library.zotero.local
        if is_remote and secrets.lookup(ZOTERO_KEY, workspace.settings):
            account = library.model_dump()["zotero"] | {"key": f"${{{ZOTERO_KEY}}}"}
            library = ZoteroLibrary(zotero=account)
        return [library]
    if not subscriptions.is_name(text):
        return [text]
    found = subscriptions.people_named(workspace, text)
    remedy = 'give the id in place of the name, or add a place, as in "First Last at Oxford"'
    return [AuthorLibrary(orcid=one.id) for one in _choose(found, text, asking, remedy)]


def sources(workspace: Workspace, typed: Sequence[str], asking: bool) -> list[Proposal]:
    chosen = []
    for source in map(typed_source, typed):
        name = source.value
        if source.kind == "journal" and not subscriptions.is_issn(name.split(",")[0]):
            found = subscriptions.journals_named(workspace, name)
            # A journal's exact name needs no question, where a person's may be someone else's.
            found = _choose(found, name, asking and not _is_sure(found), "give the ISSN")
            chosen += [Proposal("journal", one.id, one.name) for one in found]
        else:
            chosen.append(source)
    return chosen


def _is_sure(found: list[Namesake]) -> bool:
    return len(found) == 1 and found[0].is_exact


def _choose(found: list[Namesake], name: str, asking: bool, remedy: str) -> list[Namesake]:
    shown = found[:MOST_SHOWN]
    for number, one in enumerate(shown, 1):
        heading = f"{number}. {one.name}, {one.id} ({'; '.join(one.details[:4])})"
        tell("found", "\n".join([heading, *(f"     {title[:100]}" for title in one.titles)]))
    if len(found) > len(shown):
        tell("note", f"{len(found) - len(shown)} more are not shown. To reach them, {remedy}.")
    if not asking and _is_sure(found):
        tell("note", f"“{name}” is taken to be this one, since no other was found.")
        return found
    numbers = {str(number): one for number, one in enumerate(shown, 1)}
    while asking:
        answer = typer.prompt("Which is meant? One or more numbers, or 0 for none", err=True)
        if (picked := set(re.split(r"[\s,]+", answer.strip()))) <= numbers.keys():
            return [one for number, one in numbers.items() if number in picked]
        asking = picked != {"0"}
    raise UsageError(f"None was chosen for “{name}”. To say which is meant, {remedy}.")


def zotero_is_running(workspace: Workspace) -> bool:
    try:
        ZoteroApi(workspace.http.within(2), _PROGRAM).state()
    except SourceError:
        return False
    return True
