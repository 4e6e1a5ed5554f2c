"""News of the papers that a reader liked or saved: published, withdrawn, retracted or corrected."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from heapq import nlargest

from daemon.compose.pools import BEGINNING
from daemon.cycle import Cycle, Member
from recommender.paper import StoredPaper, short_hash
from recommender.reader.feedback import Feedback, stored_feedback
from recommender.reader.readers import Reader
from recommender.sources import Source, retractions
from recommender.store import listings, papers
from recommender.store.tables import PUBLIC
from recommender.vote import Rating
from recommender.workspace import Workspace

READERS_A_CYCLE = 5


def sources(cycle: Cycle, members: Sequence[Member]) -> list[tuple[int, Source]]:
    """The Crossref look-ups of retractions, for the readers who have waited longest."""
    with cycle.workspace.store.read() as db:
        tried = listings.last_tried(db, retractions.KEY)
    known = (one.reader for one in members if one.progress.version and not one.profile.paused)
    now = cycle.workspace.clock()
    waited = [(abs(now - (tried.get(one.id) or BEGINNING)), one) for one in known]
    return [
        (reader.id, retractions.Retractions(partial(_dois, cycle.workspace, reader)))
        for wait, reader in nlargest(READERS_A_CYCLE, waited, key=lambda pair: pair[0])
        if wait >= retractions.Retractions.interval
    ]


def _dois(workspace: Workspace, reader: Reader) -> set[str]:
    kept = _kept(stored_feedback(workspace, reader)).values()
    return {name for one, _ in kept for name in one.paper.identifiers if name.startswith("doi:")}


def _kept(feedback: Feedback) -> dict[int, tuple[StoredPaper, str]]:
    """The liked and saved papers by work, each with the word "liked" or "saved"."""
    saved = {work: (entry.stored, "saved") for work, entry in feedback.saved.items()}
    return saved | {one.stored.work: (one.stored, "liked") for one in feedback.rated(Rating.LIKE)}


class News:
    """Writes the digest's notes. It reads the store's news once for all readers told together."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._since: dict[datetime, list[StoredPaper]] = {}

    def lines(self, reader: int, feedback: Feedback, since: datetime) -> dict[str, str]:
        """A sentence on each event, by a key that is the same whoever reported it."""
        with self._workspace.store.read() as db:
            if since not in self._since:
                self._since[since] = papers.news(db, PUBLIC, since)
            row = listings.find_source(db, reader, retractions.KEY)
        position = retractions.RetractionsPosition.model_validate(row.position if row else {})
        kept, lines = _kept(feedback), {}
        for found, event in (*_reported(self._since[since]), *_noticed(position, kept)):
            if found.work in kept:
                paper, tie = kept[found.work][0].paper, kept[found.work][1]
                key = short_hash(paper.id, event.replace("withdrawn", "retracted"), length=10)
                lines[key] = f"“{paper.heading}” ({paper.id}), which you {tie}, has been {event}."
        return lines


def _reported(news: list[StoredPaper]) -> Iterator[tuple[StoredPaper, str]]:
    for found in news:
        published = f"published: {found.paper.published_as.rstrip('.')}"
        yield found, "withdrawn" if found.paper.withdrawn else published


def _noticed(
    position: retractions.RetractionsPosition, kept: dict[int, tuple[StoredPaper, str]]
) -> Iterator[tuple[StoredPaper, str]]:
    news = position.events.keys() - position.old
    for found, _ in kept.values():
        yield from ((found, position.events[doi]) for doi in news & set(found.paper.identifiers))
