"""Papers as TF-IDF rows and embeddings, and the background that the TF-IDF is fitted on."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender import identifiers
from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.arrays import (
    Floats,
    Indices,
    Integers,
    Mask,
    cells_of,
    look_up,
    row_of_cells,
    unit_rows,
)
from recommender.ranking.vocabulary import COMMON_WORDS
from recommender.text import fold

# `python -m benchmarks.quality.search` tries other values of these.
TITLE = 0.15
"""The title's share of the TF-IDF similarity."""
REPETITION = 0.6
"""A term that occurs n times counts 1 + REPETITION × ln n."""
UNSEEN = 0.5
"""The weight of a term that a full background lacks, beside the rarest that it has. Most such terms
are names that a paper coined. A small background lacks many real terms, so there it is 1."""
PAPERS_PER_COMPONENT, MOST_COMPONENTS = 15, 50
DISCOUNT = 0.55
"""How much of each LSA component is taken out of a similarity. The first, which is the language
of all papers, goes entirely. Any other may be a reader's very subject."""

SPARE_COLUMNS = 1 << 18
"""The terms that the background lacks share so many columns, by their keys."""
LARGEST_TEAM = 30
"""A longer list of authors says nothing of who did the work."""
MULTILINGUAL_LIFT = 0.17
"""The multilingual model gives unrelated papers of one field higher cosines than the default does.
This is taken off, so that the same scale and floor apply."""


@dataclass(frozen=True)
class Background:
    """What ordinary papers look like: how common each term is, and their main LSA components."""

    MOST: ClassVar[int] = 3000
    ENOUGH: ClassVar[int] = 100
    """With fewer papers, the built-in one ranks as well."""
    VERSION: ClassVar[str] = f"6/{terms.TOKENISER}"

    keys: Integers
    """The terms of two papers or more, ascending. Each has a column; the spare ones follow."""
    idf: Floats
    """One for each key, and a last one for all other terms."""
    components: Floats
    """Terms by components, each scaled by the root of its discount."""

    @classmethod
    def fit(cls, counts: Sequence[bytes]) -> Self:
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.utils.extmath import randomized_svd

        keys, papers = np.unique(_entries(counts)["key"], return_counts=True)
        if not len(keys := keys[papers >= 2]):
            return cls.built_in()
        unfitted = cls(keys, np.ones(len(keys) + 1, np.float32), np.zeros(0))
        idf = TfidfTransformer().fit(unfitted.weigh(counts)[:, : len(keys)]).idf_
        unseen = np.interp(len(counts), (cls.MOST / 10, cls.MOST), (1, UNSEEN))
        idf = np.append(idf, unseen * idf.max()).astype(np.float32)
        rows = replace(unfitted, idf=idf).weigh(counts)[:, : len(keys)]
        wanted = np.clip(len(counts) // PAPERS_PER_COMPONENT, 1, min(MOST_COMPONENTS, len(keys)))
        components = randomized_svd(rows, int(wanted), n_iter=4, random_state=0)[2]
        components[1:] *= DISCOUNT**0.5
        return cls(keys, idf, np.ascontiguousarray(components.T))

    @classmethod
    @cache
    def built_in(cls) -> Self:
        """For a store with too few papers to fit one on: it knows only the commonest words."""
        share_of = {terms.key(w): s for s, words in COMMON_WORDS.items() for w in words.split()}
        keys = np.array(sorted(share_of), np.uint32)
        shares = np.array([*map(share_of.get, keys.tolist()), 0.004], np.float32)
        idf = 1 - np.log(shares)
        return cls(keys, idf, unit_rows((shares * idf)[None, :-1]).T)

    def columns(self, keys: Integers) -> Integers:
        places, known = look_up(keys, self.keys)
        return np.where(known, places, len(self.keys) + keys % SPARE_COLUMNS).astype(np.int32)

    @cached_property
    def of_title(self) -> Mask:
        """By column: whether its term is a title's word or word pair."""
        return np.concatenate([self.keys % 2 == 1, np.tile([False, True], SPARE_COLUMNS // 2)])

    @cached_property
    def shares(self) -> Floats:
        """By column: about what share of ordinary papers holds its term."""
        return np.append(np.exp(1 - self.idf[:-1]), np.zeros(SPARE_COLUMNS, np.float32))

    def components_at(self, columns: Integers) -> Floats:
        is_known = columns < len(self.keys)
        return self.components[columns * is_known] * is_known[:, None]

    def weigh(self, counts: Sequence[bytes]) -> csr_array:
        """TF-IDF rows. The title's terms make up `TITLE` of a row's squared length."""
        entries, ends = _entries(counts), np.cumsum([0, *map(len, counts)]) // terms.ENTRY.itemsize
        cells = entries["count"].astype(np.float32), self.columns(entries["key"])
        rows = csr_array((*cells, ends.astype(np.int32)), (len(counts), len(self.of_title)))
        rows.sum_duplicates()
        idf = self.idf[np.minimum(rows.indices, len(self.keys))]
        rows.data = (1 + REPETITION * np.log(rows.data)) * idf
        in_title = self.of_title[rows.indices]
        part, shares = 2 * row_of_cells(rows) + in_title, np.where(in_title, TITLE, 1 - TITLE)
        rows.data *= np.sqrt(shares / np.bincount(part, rows.data**2)[part])
        return rows

    def project(self, tfidf: csr_array) -> Floats:
        """How much of each component is in each row."""
        lsa: Floats = tfidf[:, : len(self.keys)] @ self.components
        return lsa

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, keys=self.keys, idf=self.idf, components=self.components)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))


def _entries(counts: Sequence[bytes]) -> NDArray[np.void]:
    return np.frombuffer(b"".join(counts), terms.ENTRY)


def blend(tfidf: Floats, cosines: Floats | None) -> Floats:
    """For grouping: about 0.1 between fields and 0.5 within a topic, with embeddings or not."""
    return 0.1 + 2.5 * tfidf if cosines is None else cosines + 0.7 * tfidf


def clauses(text: str) -> list[str]:
    """A reference or a title, cut at its punctuation and folded. A colon cuts nothing."""
    return list(filter(None, map(fold, re.split(r'[.,;?!"“”()\[\]]', text))))


@dataclass(frozen=True, eq=False)
class Documents:
    """Work that does not depend on the reader is done here, once for all who share the papers."""

    papers: Sequence[Paper]
    background: Background
    tfidf: csr_array
    lsa: Floats
    """How much of each of the background's components is in each paper."""
    vectors: Floats | None = None
    """A unit row for each paper, made by `model`."""
    model: str = ""

    @classmethod
    def of(cls, papers: Sequence[Paper], counts: Sequence[bytes], background: Background) -> Self:
        tfidf = background.weigh(counts)
        return cls(papers, background, tfidf, background.project(tfidf))

    def __len__(self) -> int:
        return len(self.papers)

    def take(self, indices: Indices) -> "Documents":
        rows = np.asarray(indices, np.intp)
        vectors = None if self.vectors is None else self.vectors[rows]
        papers, tfidf = [self.papers[row] for row in rows.tolist()], self.tfidf[rows]
        return Documents(papers, self.background, tfidf, self.lsa[rows], vectors, self.model)

    def with_tfidf(self, tfidf: csr_array) -> "Documents":
        return replace(self, tfidf=tfidf, lsa=self.background.project(tfidf))

    def with_vectors(self, vectors: Floats, model: str) -> "Documents":
        return replace(self, vectors=np.asarray(vectors, np.float32), model=model)

    def without_vectors(self) -> "Documents":
        return self if self.vectors is None else replace(self, vectors=None, model="")

    def tfidf_similarity(self, other: "Documents") -> Floats:
        """TF-IDF cosines with the other papers, less what ordinary papers have in common."""
        similarity: Floats = (self.tfidf @ other.by_term).toarray() - self.lsa @ other.lsa.T
        return similarity

    def embedding_similarity(self, other: "Documents") -> Floats | None:
        """Cosines between the embeddings, if both sides have them."""
        if self.vectors is None or other.vectors is None:
            return None
        lift = MULTILINGUAL_LIFT if "paraphrase-multilingual" in self.model else 0
        return (self.vectors @ other.vectors.T - lift) / (1 - lift)

    def similarity(self, other: "Documents") -> Floats:
        return blend(self.tfidf_similarity(other), self.embedding_similarity(other))

    def words(self, row: int) -> tuple[Integers, Floats]:
        """The columns and values of one paper's single words, scaled to a length of one."""
        columns, values = cells_of(self.tfidf, row)
        is_word = ~self.background.of_title[columns]
        return columns[is_word], values[is_word] / (1 - TITLE) ** 0.5

    @cached_property
    def by_term(self) -> csr_array:
        return self.tfidf.T.tocsr()

    @cached_property
    def by_title(self) -> dict[str, list[int]]:
        """Rows by folded title. A lone line of text may well be a title, too."""
        rows = defaultdict(list)
        for row, paper in enumerate(self.papers):
            rows[fold(paper.title or paper.abstract[:300])].append(row)
        return dict(rows)

    @cached_property
    def by_author(self) -> dict[str, dict[str, list[tuple[int, str]]]]:
        """By folded surname and then by given name: each row, with the name as it writes it."""
        rows: dict[str, dict[str, list[tuple[int, str]]]] = {}
        for row, paper in enumerate(self.papers):
            for name in paper.authors if len(paper.authors) <= LARGEST_TEAM else ():
                if len(words := fold(name.replace("-", "")).split()) > 1:
                    rows.setdefault(words[-1], {}).setdefault(words[0], []).append((row, name))
        return rows

    @cached_property
    def by_reference(self) -> dict[str, list[tuple[int, list[str]]]]:
        """By each identifier and clause in the references: the row, with that entry's clauses."""
        rows = defaultdict(list)
        for row, paper in enumerate(self.papers):
            for reference in paper.references:
                entry = clauses(reference) if " " in reference else []
                for key in (*identifiers.find(reference), *entry):
                    rows[key].append((row, entry))
        return dict(rows)
