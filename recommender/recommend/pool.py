"""The papers to choose from, with their term counts and vectors."""

import copy
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from cachetools import cachedmethod

from recommender.notices import does_not_stand
from recommender.paper import StoredPaper
from recommender.ranking.arrays import Mask
from recommender.ranking.documents import Documents
from recommender.recommend import features
from recommender.recommend.rules import Matcher
from recommender.store import listings
from recommender.store.listings import Window
from recommender.store.papers import one_per_work
from recommender.text import fold
from recommender.workspace import Workspace


class Pool:
    """Candidates, each work once. Readers of the same sources can share one, and its work."""

    def __init__(self, workspace: Workspace, reader: int, papers: Iterable[StoredPaper]) -> None:
        self._workspace, self._reader = workspace, reader
        usable = [found for found in papers if found.paper.text]
        withdrawn = {found.work for found in usable if found.paper.withdrawn}
        usable = [found for found in usable if not does_not_stand(found.paper)]
        self.stored = one_per_work(found for found in usable if found.work not in withdrawn)
        self.papers = [found.paper for found in self.stored]
        self.row_of = {found.work: row for row, found in enumerate(self.stored)}
        self.matcher = Matcher(self.papers)
        self._loaded: dict[str, Documents | None] = {}
        self._by_model: dict[str | None, Pool] = {}

    def __len__(self) -> int:
        return len(self.stored)

    def embedded_by(self, workspace: Workspace) -> "Pool":
        """The same papers in the same rows, with the vectors of that workspace's model."""
        if workspace.model == self._workspace.model:
            return self
        if workspace.model not in self._by_model:
            other = self._by_model[workspace.model] = copy.copy(self)
            other._workspace, other._loaded = workspace, {"documents": self.documents()}
        return self._by_model[workspace.model]

    def mask(self, rows: Iterable[int]) -> Mask:
        marked = np.zeros(len(self), bool)
        marked[list(rows)] = True
        return marked

    def mask_of_works(self, works: Iterable[int]) -> Mask:
        return self.mask(self.row_of[work] for work in works if work in self.row_of)

    @cachedmethod(lambda self: self._loaded, key=lambda _: "documents")
    def documents(self) -> Documents:
        background = features.background_for(self._workspace, self._reader, self.papers)
        return features.documents_of(self._workspace, self.papers, background)

    @cachedmethod(lambda self: self._loaded, key=lambda _: "embedded")
    def embedded(self) -> Documents | None:
        """The documents with their vectors, if all were stored when this was first asked."""
        vectors = features.stored_vectors(self._workspace, self.papers)
        if vectors is None:
            return None
        return self.documents().with_vectors(vectors, self._workspace.settings.model)

    @cached_property
    def rows_by_title(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, paper in enumerate(self.papers):
            rows[fold(paper.title)].append(row)
        return dict(rows)


def listed_in(workspace: Workspace, windows: Iterable[Window]) -> list[StoredPaper]:
    with workspace.store.read() as db:
        return [found for window in windows for found in listings.listed(db, window)]
