"""Embedding ahead of need."""

from collections.abc import Sequence
from datetime import datetime

from daemon.cycle import Cycle, Member
from recommender.errors import ModelError
from recommender.paper import Paper
from recommender.secrets import redact
from recommender.store import caches, progress
from recommender.store.database import chunks
from recommender.store.papers import text_hash
from recommender.usecases import features

BETWEEN_BEATS = 128


def unembedded(cycle: Cycle, papers: Sequence[Paper]) -> list[Paper]:
    by_hash = {text_hash(paper): paper for paper in papers}
    with cycle.workspace.store.read() as db:
        stored = caches.VECTORS.get(db, cycle.workspace.model or "", by_hash)
    return [paper for key, paper in by_hash.items() if key not in stored]


def embed(cycle: Cycle, papers: Sequence[Paper]) -> bool:
    """Whether the model worked."""
    try:
        for some in chunks(sorted(papers, key=lambda paper: len(paper.text)), BETWEEN_BEATS):
            cycle.beat()
            features.vectors(cycle.workspace, some)
            cycle.model_error = ""
    except ModelError as error:
        cycle.model_error = redact(str(error))
        return False
    return True


def record_model(cycle: Cycle) -> None:
    """So that `status` and the operator hear of a model that cannot be loaded."""
    if cycle.model_error is None and cycle.workspace.model:
        return
    with cycle.workspace.store.write() as db:
        if row := progress.heartbeat(db):
            since = row.model_failing_since or cycle.workspace.clock()
            row.model_error = cycle.model_error or ""
            row.model_failing_since = since if row.model_error else None


class Backlog:
    """It works down from the newest paper, so no slice searches through those that are done."""

    def __init__(self) -> None:
        self._below: int | None = None
        self._read_at: datetime | None = None

    def notice(self, members: Sequence[Member]) -> None:
        """Start again from the top whenever a source has been read."""
        times = (source.state.succeeded_at for member in members for source in member.sources)
        if (read_at := max(filter(None, times), default=None)) != self._read_at:
            self._below, self._read_at = None, read_at

    def embed_some(self, cycle: Cycle, most: int) -> int:
        workspace = cycle.workspace
        while workspace.model and self._below != 0:
            with workspace.store.read() as db:
                found = caches.without_vector(db, workspace.model, self._below, most)
            # An entry that is only an identifier has nothing to embed until it is looked up.
            papers = [stored.paper for stored in found if stored.paper.text]
            worked = embed(cycle, papers)
            self._below = found[-1].key if found and worked else 0
            if papers:
                record_model(cycle)
                return len(papers) if worked else 0
        return 0
