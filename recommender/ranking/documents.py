"""Papers as TF-IDF rows and embeddings, and the background that the TF-IDF is fitted on."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import ClassVar, Self

import numpy as np

from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.arrays import Floats, Indices, Integers, unit_rows
from recommender.ranking.terms import TermTable, look_up
from recommender.ranking.vocabulary import COMMON_WORDS
from recommender.text import fold

# `python -m benchmarks.quality.search` chose these.
TITLE = 0.15
"""The title's share of the TF-IDF similarity."""
REPETITION = 0.6
"""A term that occurs n times counts 1 + REPETITION × ln n."""
UNSEEN = 0.5
"""The weight of a term that the background lacks, beside the rarest that it has. Most such terms
are names that a paper coined, and no other paper will match them."""
PAPERS_PER_COMPONENT = 60
DISCOUNT = 0.55
"""How much of each LSA component is taken out of a similarity. The first, which is the language
of all papers, goes entirely, as does the period's. Any other may be a reader's very subject."""

MULTILINGUAL_LIFT = 0.17
"""The multilingual model gives unrelated papers of one field higher cosines than the default does.
This is taken off, so that the same scale and floor apply."""


@dataclass(frozen=True)
class Background:
    """What ordinary papers look like: how common each term is, and their main LSA components."""

    MOST: ClassVar[int] = 3000
    ENOUGH: ClassVar[int] = 500
    VERSION: ClassVar[str] = f"5/{terms.TOKENISER}"

    keys: Integers
    """The terms of two papers or more, ascending."""
    idf: Floats
    """One for each key, and a last one for all other terms."""
    components: Floats
    """Terms by components, each scaled by the root of its discount."""

    @classmethod
    def fit(cls, recent: Sequence[bytes], past: Sequence[bytes] = ()) -> Self:
        """What sets the `past` papers apart from the recent ones is a component of its own."""
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.utils.extmath import randomized_svd

        counts = [*past, *recent]
        table = TermTable.from_counts(counts)
        table = table.select(np.bincount(table.rows.indices, minlength=len(table.keys)) >= 2)
        if not len(table.keys):
            return cls.built_in()
        idf = TfidfTransformer().fit(table.rows).idf_
        idf = np.append(idf, UNSEEN * idf.max()).astype(np.float32)
        rows = cls(table.keys, idf, np.zeros(0)).weigh(counts).over(table.keys)
        wanted = min(max(len(counts) // PAPERS_PER_COMPONENT, 1), len(table.keys))
        components = randomized_svd(rows, wanted, n_iter=4, random_state=0)[2]
        if past:
            period = rows[: len(past)].mean(axis=0) - rows[len(past) :].mean(axis=0)
            components = np.linalg.qr(np.insert(components, 1, period, axis=0).T)[0].T
        components[2 if past else 1 :] *= DISCOUNT**0.5
        return cls(table.keys, idf, np.ascontiguousarray(components.T))

    @classmethod
    @cache
    def built_in(cls) -> Self:
        """For a store with too few papers to fit one on: it knows only the commonest words."""
        share_of = {terms.key(w): s for s, words in COMMON_WORDS.items() for w in words.split()}
        keys = np.array(sorted(share_of), np.uint32)
        shares = np.array([*map(share_of.get, keys.tolist()), 2 / cls.ENOUGH], np.float32)
        idf = 1 - np.log(shares)
        return cls(keys, idf, unit_rows((shares * idf)[None, :-1]).T)

    def weigh(self, counts: Sequence[bytes]) -> TermTable:
        """TF-IDF rows. The title's terms make up `TITLE` of a row's squared length."""
        table = TermTable.from_counts(counts)
        rows = table.rows
        places, known = look_up(table.keys, self.keys)
        idf = self.idf[np.where(known, places, -1)]
        rows.data = (1 + REPETITION * np.log(rows.data)) * idf[rows.indices]
        in_title = table.keys[rows.indices] % 2
        part = 2 * np.repeat(np.arange(len(counts)), table.lengths) + in_title
        shares = np.where(in_title, TITLE, 1 - TITLE)
        rows.data *= np.sqrt(shares / np.bincount(part, rows.data**2)[part])
        return table

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))


@dataclass(frozen=True, eq=False)
class Documents:
    """Work that does not depend on the reader is done here, once for all who share the papers."""

    papers: Sequence[Paper]
    background: Background
    tfidf: TermTable
    lsa: Floats
    """How much of each of the background's components is in each paper."""
    vectors: Floats | None = None
    """A unit row for each paper, made by `model`."""
    model: str = ""

    @classmethod
    def of(cls, papers: Sequence[Paper], counts: Sequence[bytes], background: Background) -> Self:
        tfidf = background.weigh(counts)
        return cls(papers, background, tfidf, tfidf.over(background.keys) @ background.components)

    def __len__(self) -> int:
        return len(self.papers)

    def take(self, indices: Indices) -> "Documents":
        rows = np.asarray(indices, np.intp)
        vectors = None if self.vectors is None else self.vectors[rows]
        papers, tfidf = [self.papers[row] for row in rows.tolist()], self.tfidf.take(rows)
        return Documents(papers, self.background, tfidf, self.lsa[rows], vectors, self.model)

    def with_vectors(self, vectors: Floats, model: str) -> "Documents":
        return replace(self, vectors=np.asarray(vectors, np.float32), model=model)

    def without_vectors(self) -> "Documents":
        return self if self.vectors is None else replace(self, vectors=None, model="")

    def tfidf_similarity(self, other: "Documents") -> Floats:
        """TF-IDF cosines with the other papers, less what ordinary papers have in common."""
        return self.tfidf.dot(other.tfidf) - self.lsa @ other.lsa.T

    def embedding_similarity(self, other: "Documents") -> Floats | None:
        """Cosines between the embeddings, if both sides have them."""
        if self.vectors is None or other.vectors is None:
            return None
        lift = MULTILINGUAL_LIFT if "paraphrase-multilingual" in self.model else 0
        return (self.vectors @ other.vectors.T - lift) / (1 - lift)

    def similarity(self, other: "Documents") -> Floats:
        """For grouping: about 0.1 between fields and 0.5 within a topic, with vectors or not."""
        words, meaning = self.tfidf_similarity(other), self.embedding_similarity(other)
        return 0.1 + 2.5 * words if meaning is None else meaning + 0.7 * words

    def words(self, row: int) -> tuple[Integers, Floats]:
        """One row of `terms`: its keys and their values."""
        keys, values = self.tfidf.row(row)
        return keys[keys % 2 == 0], values[keys % 2 == 0] / (1 - TITLE) ** 0.5

    @cached_property
    def terms(self) -> TermTable:
        """The single words of title and abstract alone, in rows of length one."""
        table = self.tfidf.select(self.tfidf.keys % 2 == 0)
        table.rows.data /= (1 - TITLE) ** 0.5
        return table

    @cached_property
    def by_title(self) -> dict[str, list[int]]:
        """Rows by folded title. A lone line of text may well be a title, too."""
        rows = defaultdict(list)
        for row, paper in enumerate(self.papers):
            rows[fold(paper.title or paper.abstract[:300])].append(row)
        return dict(rows)
