"""Looking papers up by their identifiers, for the abstracts that an entry lacks."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import timedelta

from recommender.paper import Paper
from recommender.store import papers as stored_papers
from recommender.store.deduplication import Deduplicator
from recommender.store.tables import PUBLIC
from recommender.workspace import Workspace

ASK_AGAIN = timedelta(days=30)  # services gain abstracts with time


@dataclass(frozen=True, slots=True)
class Completion:
    changed: bool = False
    """Stored papers gained text, so those in hand are out of date."""
    warnings: list[str] = field(default_factory=list)
    pending: bool = False
    """Some papers could not be asked about, and will be later."""


def complete(workspace: Workspace, papers: Iterable[Paper]) -> Completion:
    """Look up the papers that lack an abstract. A reader's copy takes it from the public one."""
    wanting = (paper for paper in papers if not paper.abstract or paper.has_snippet)
    return look_up_once(workspace, {name for paper in wanting for name in paper.identifiers})


def look_up_once(
    workspace: Workspace, identifiers: Iterable[str], seconds: float | None = None
) -> Completion:
    """Look up the identifiers that were not asked for lately, in `seconds` at most if given."""
    wanted = set(identifiers)
    if wanted:
        with workspace.store.read() as db:
            wanted -= stored_papers.looked_up(db, wanted, workspace.clock() - ASK_AGAIN)
    if not wanted:
        return Completion()
    if workspace.settings.offline:
        return Completion(
            warnings=[_pending(sorted(wanted), "a run without --offline")], pending=True
        )
    from recommender.sources import look_up

    with workspace.progress("Looking up abstracts", 0):
        answer = look_up(sorted(wanted), workspace.http, seconds=seconds)
    found = [
        replace(paper, identifiers=tuple(dict.fromkeys((*paper.identifiers, asked))))
        for asked, paper in answer.found.items()
    ]
    with workspace.store.write() as db:
        Deduplicator(db, PUBLIC, workspace.clock()).add(found)
        settled = {*answer.found, *answer.missing} - set(answer.pending)
        stored_papers.record_lookups(db, sorted(settled), workspace.clock())
    pending = [_pending(answer.pending, "the next run")] if answer.pending else []
    return Completion(bool(found), [*answer.warnings, *pending], bool(answer.pending))


def some_of(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _pending(identifiers: list[str], until: str) -> str:
    return (
        f"The lookup of {some_of(identifiers)} is pending until {until}. "
        "Meanwhile a paper counts by its title, if it has one."
    )
