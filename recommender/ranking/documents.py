"""Papers in the form that the model reads."""

import copy
from collections.abc import Sequence

import numpy as np

from recommender.paper import Paper
from recommender.ranking.arrays import Floats, Indices
from recommender.ranking.background import Background


class Documents:
    """Work that does not depend on the reader is done here, once for all profiles."""

    def __init__(
        self, papers: Sequence[Paper], counts: Sequence[bytes], background: Background
    ) -> None:
        self.papers = papers
        self.background = background
        self.terms = background.weigh(counts)
        self.vectors: Floats | None = None
        self.model = ""

    def __len__(self) -> int:
        return len(self.papers)

    def take(self, indices: Indices) -> "Documents":
        rows = np.asarray(indices, np.intp)
        part = copy.copy(self)
        part.papers = [self.papers[i] for i in rows]
        part.terms = self.terms.take(rows)
        part.vectors = None if self.vectors is None else self.vectors[rows]
        return part

    def with_vectors(self, vectors: Floats, model: str) -> "Documents":
        embedded = copy.copy(self)
        embedded.vectors, embedded.model = np.asarray(vectors, np.float32), model
        return embedded
