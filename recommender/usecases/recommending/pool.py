"""The papers to choose from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from recommender.paper import Paper
from recommender.ranking.arrays import Mask
from recommender.ranking.background import Background
from recommender.ranking.documents import Documents
from recommender.store import listings
from recommender.store.listings import Window
from recommender.store.papers import one_per_work
from recommender.store.rows import StoredPaper
from recommender.text import fold
from recommender.usecases.recommending import backgrounds, features
from recommender.usecases.recommending.rules import Matcher
from recommender.usecases.workspace import Workspace

BackgroundChoice = Callable[[Workspace, int, Sequence[Paper]], Background]


class Pool:
    """Candidates, each work once. Readers of the same sources can share one, and its work."""

    def __init__(
        self,
        workspace: Workspace,
        reader: int,
        papers: Iterable[StoredPaper],
        choose_background: BackgroundChoice = backgrounds.background_for,
    ) -> None:
        self._workspace, self._reader, self._choose = workspace, reader, choose_background
        usable = [found for found in papers if found.paper.text]
        withdrawn = {found.work for found in usable if found.paper.withdrawn}
        self.stored = one_per_work(found for found in usable if found.work not in withdrawn)
        self.papers = [found.paper for found in self.stored]
        self.row_of = {found.work: row for row, found in enumerate(self.stored)}
        self.matcher = Matcher(self.papers)

    def __len__(self) -> int:
        return len(self.stored)

    def mask(self, rows: Iterable[int]) -> Mask:
        marked = np.zeros(len(self), bool)
        marked[list(rows)] = True
        return marked

    def mask_of_works(self, works: Iterable[int]) -> Mask:
        return self.mask(self.row_of[work] for work in works if work in self.row_of)

    @cached_property
    def documents(self) -> Documents:
        background = self._choose(self._workspace, self._reader, self.papers)
        return features.documents_of(self._workspace, self.papers, background)

    @cached_property
    def embedded(self) -> Documents | None:
        """The documents with their vectors, if all were stored when this was first asked."""
        vectors = features.stored_vectors(self._workspace, self.papers)
        if vectors is None:
            return None
        return self.documents.with_vectors(vectors, self._workspace.settings.model)

    @cached_property
    def rows_by_title(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, paper in enumerate(self.papers):
            rows[fold(paper.title)].append(row)
        return dict(rows)


def listed_in(workspace: Workspace, windows: Iterable[Window]) -> list[StoredPaper]:
    with workspace.store.read() as db:
        return [found for window in windows for found in listings.listed(db, window)]
