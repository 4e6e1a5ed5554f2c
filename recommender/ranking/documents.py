"""Papers in the form that the model reads."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from recommender.paper import Paper
from recommender.ranking.arrays import Floats, Indices
from recommender.ranking.background import Background
from recommender.ranking.outline import Outline
from recommender.text import fold

FAINT_THEMES = 0.25
"""A text with less of the background's themes than this is from another field."""


class Documents:
    """Work that does not depend on the reader is done here, once for all profiles."""

    def __init__(
        self, papers: Sequence[Paper], counts: Sequence[bytes], background: Background
    ) -> None:
        self.papers = papers
        self.background = background
        self.terms = background.weigh(counts)
        self.themes = background.themes_of(self.terms)
        self.vectors: Floats | None = None
        self.model = ""

    def __len__(self) -> int:
        return len(self.papers)

    def take(self, indices: Indices) -> "Documents":
        rows = np.asarray(indices, np.intp)
        part = Documents.__new__(Documents)
        part.papers = [self.papers[i] for i in rows]
        part.background, part.model = self.background, self.model
        part.terms, part.themes = self.terms.take(rows), self.themes[rows]
        part.vectors = None if self.vectors is None else self.vectors[rows]
        return part

    def with_vectors(self, vectors: Floats, model: str) -> "Documents":
        """`vectors` has a unit row for each paper, made by `model`."""
        embedded = copy.copy(self)
        embedded.vectors, embedded.model = np.asarray(vectors, np.float32), model
        return embedded

    def without_vectors(self) -> "Documents":
        plain = copy.copy(self)
        plain.vectors, plain.model = None, ""
        return plain

    def wording(self, other: "Documents", cosines: Floats | None = None) -> Floats:
        """TF-IDF cosines with the other papers, less what most papers have in common."""
        cosines = self.terms.dot(other.terms) if cosines is None else cosines
        return cosines - (self.themes * self.background.discounts) @ other.themes.T

    def meaning(self, other: "Documents") -> Floats | None:
        """Cosines between the embeddings, if both sides have them."""
        if self.vectors is None or other.vectors is None:
            return None
        return self.vectors @ other.vectors.T

    def subject(self, other: "Documents") -> Floats:
        """Cosines between the themes, which relate papers that use different words."""
        return self._unit_themes @ other._unit_themes.T

    def outline(self, row: int) -> Outline:
        if row not in self._outlines:
            self._outlines[row] = Outline.of(self.papers[row])
        return self._outlines[row]

    @cached_property
    def _outlines(self) -> dict[int, Outline]:
        return {}

    @cached_property
    def _unit_themes(self) -> Floats:
        lengths = np.linalg.norm(self.themes, axis=1, keepdims=True)
        units: Floats = self.themes / np.maximum(lengths, FAINT_THEMES)
        return units

    @cached_property
    def by_title(self) -> dict[str, list[int]]:
        """Rows by folded title. A lone line of text may well be a title, too."""
        rows = defaultdict(list)
        for row, paper in enumerate(self.papers):
            rows[fold(paper.title or paper.abstract[:300])].append(row)
        return dict(rows)
