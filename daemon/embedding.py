"""Embedding stored papers before a ranking needs them, and recording a model's failure."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from daemon.cycle import Cycle, Member
from recommender.errors import ModelError
from recommender.paper import Paper
from recommender.recommend import features
from recommender.secrets import redact
from recommender.store import caches, progress
from recommender.store.database import chunks
from recommender.store.papers import text_hash
from recommender.store.search import LARGEST_KEY

BETWEEN_BEATS = 128


def with_model(cycle: Cycle, model: str) -> Cycle:
    """A copy of the cycle that uses a profile's `model`, and keeps that model's error apart."""
    workspace = cycle.workspace.with_model(model)
    if workspace is cycle.workspace:
        return cycle
    return replace(cycle, workspace=workspace, model_error=None)


def unembedded(cycle: Cycle, papers: Sequence[Paper]) -> list[Paper]:
    by_hash = {text_hash(paper): paper for paper in papers}
    with cycle.workspace.store.read() as db:
        stored = caches.VECTORS.get(db, cycle.workspace.model or "", by_hash)
    return [paper for key, paper in by_hash.items() if key not in stored]


def embed(cycle: Cycle, papers: Sequence[Paper]) -> bool:
    """Embed the papers and store their vectors. False if the model failed."""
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
    """Store whether the model works, for `status` and the operator."""
    if cycle.model_error is None and cycle.workspace.model:
        return
    with cycle.workspace.store.write() as db:
        if row := progress.heartbeat(db):
            since = row.model_failing_since or cycle.workspace.clock()
            row.model_error = cycle.model_error or ""
            row.model_failing_since = since if row.model_error else None


class Backlog:
    """Embeds the papers that lack a vector, from the newest down, remembering how far it got."""

    def __init__(self) -> None:
        self._below: dict[str, int | None] = {"": None}
        """By each model that the members name."""
        self._read_at: datetime | None = None

    def notice(self, members: Sequence[Member]) -> None:
        """Start again from the top whenever a source has been read or a model is new."""
        models = sorted({member.profile.model for member in members} or {""})
        times = (source.row.succeeded_at for member in members for source in member.sources)
        read_at = max(filter(None, times), default=None)
        if read_at != self._read_at or models != list(self._below):
            self._below, self._read_at = dict.fromkeys(models), read_at

    def embed_some(self, cycle: Cycle, most: int) -> int:
        """Embed up to `most` papers with the model that is furthest behind. Gives how many."""
        behind = sorted(self._below, key=lambda model: -(self._below[model] or LARGEST_KEY))
        return next(filter(None, (self._embed_with(model, cycle, most) for model in behind)), 0)

    def _embed_with(self, model: str, whole: Cycle, most: int) -> int:
        cycle = with_model(whole, model)
        workspace = cycle.workspace
        while workspace.model and self._below[model] != 0:
            with workspace.store.read() as db:
                found = caches.without_vector(db, workspace.model, self._below[model], most)
            # An entry that is only an identifier has nothing to embed until it is looked up.
            papers = [stored.paper for stored in found if stored.paper.text]
            worked = embed(cycle, papers)
            self._below[model] = found[-1].key if found and worked else 0
            if papers:
                record_model(whole)
                return len(papers) if worked else 0
        return 0
