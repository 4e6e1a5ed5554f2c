"""Cuts papers into terms, counts them, and holds the counts in a sparse table.

A term is known by a hash, its key, so counts need no vocabulary and stay valid as papers come and
go. The words of a text have even keys. The words and word pairs of a title have odd ones.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from recommender.paper import Paper
from recommender.ranking.arrays import Floats, Indices, Integers, Mask
from recommender.ranking.vocabulary import FOREIGN_STOP_WORDS, STOP_WORDS
from recommender.text import fold

TOKENISER = "terms-3"
"""Part of the key under which counts are kept. Change it with any rule here, or any stop word."""
ENTRY = np.dtype([("key", "<u4"), ("count", "<u2")])
FOREIGN = 3
"""A text with so many different stop words of other languages is taken to be in one of them."""

# Thai, Japanese and Chinese leave no space between words.
_UNSPACED = "\u0e01-\u0e5b\u3041-\u30ff\u3400-\u9fff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_WORD = re.compile(r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]{2,}")  # with its vowel marks
_NOT_PROSE = re.compile(r"https?://\S+|\\[A-Za-z]+")


def words(text: str) -> list[str]:
    """A text's words as it spells them. Without spaces, each pair of characters is a word."""
    text = _NOT_PROSE.sub(" ", text)
    if not text.isascii():
        text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(map(''.join, pairwise(run[0])))} ", text)
    return _WORD.findall(text)


def join(neighbours: Sequence[str]) -> str:
    """Neighbouring words as they stood in the text, where pairs of characters overlapped."""
    first, *rest = neighbours
    if rest and all(map(_UNSPACED_RUN.fullmatch, neighbours)) and first[-1] == rest[0][0]:
        return first + "".join(word[1:] for word in rest)
    return " ".join(neighbours)


@lru_cache(maxsize=1 << 15)
def term(word: str) -> str:
    """Without case, accents or a plural's ending. Cutting further, to stems, ranks worse."""
    folded = fold(word)
    if len(folded) > 4 and folded.endswith("ies"):
        return folded[:-3] + "y"
    if len(folded) > 5 and folded.endswith(("sses", "ches", "shes", "xes")):
        return folded[:-2]
    if len(folded) > 3 and folded.endswith("s") and not folded.endswith(("ss", "us", "is")):
        return folded[:-1]
    return folded


@lru_cache(maxsize=1 << 15)
def key(word: str) -> int:
    return zlib.crc32(term(word).encode(errors="replace")) & ~1


def content_words(text: str) -> list[str]:
    """Without numbers and stop words. An acronym such as WHO or ALL is never a stop word."""
    found = words(text.lower() if text.isupper() and text.count(" ") > 3 else text)
    foreign = FOREIGN_STOP_WORDS.intersection(map(str.lower, found))
    ignored = STOP_WORDS | foreign if len(foreign) >= FOREIGN else STOP_WORDS
    return [w for w in found if (w.lower() not in ignored or w.isupper()) and not w.isdigit()]


def title_terms(paper: Paper) -> dict[int, tuple[int, ...]]:
    """The key of each word and word pair of the title, with the keys that its words have alone."""
    keys = list(map(key, content_words(paper.title)))
    parts = [*zip(keys), *pairwise(keys)]
    return {zlib.crc32(str(part).encode()) | 1: part for part in parts}


def count(paper: Paper) -> bytes:
    """The paper's terms and how often they occur, as an array of `ENTRY`."""
    found = Counter(map(key, content_words(paper.title) + content_words(paper.abstract)))
    found.update(title_terms(paper).keys())
    return np.array([(k, min(found[k], 0xFFFF)) for k in sorted(found)], ENTRY).tobytes()


def look_up(keys: Integers, among: Integers) -> tuple[Integers, Mask]:
    """Where each key stands in a sorted array, and whether it is there at all."""
    if not len(among):
        return np.zeros(len(keys), np.intp), np.zeros(len(keys), bool)
    places = np.minimum(np.searchsorted(among, keys), len(among) - 1)
    return places, among[places] == keys


@dataclass(frozen=True)
class TermTable:
    """Texts by terms. It can be multiplied with a table that has other terms."""

    keys: Integers
    """The term of each column, ascending."""
    rows: csr_array

    @classmethod
    def from_counts(cls, counts: Sequence[bytes]) -> "TermTable":
        entries = np.frombuffer(b"".join(counts), ENTRY)
        keys, columns = np.unique(entries["key"], return_inverse=True)
        ends = np.cumsum([0, *map(len, counts)]) // ENTRY.itemsize
        cells = entries["count"].astype(np.float32), columns.astype(np.int32), ends.astype(np.int32)
        return cls(keys, csr_array(cells, shape=(len(counts), len(keys))))

    def take(self, indices: Indices) -> "TermTable":
        return TermTable(self.keys, self.rows[np.asarray(indices, np.intp)])

    def row(self, index: int) -> tuple[Integers, Floats]:
        """The keys of one text's terms, and their values."""
        cells = slice(*self.rows.indptr[index : index + 2])
        return self.keys[self.rows.indices[cells]], self.rows.data[cells]

    def over(self, keys: Integers) -> csr_array:
        """The same rows with these terms as columns. Other terms are dropped."""
        if keys is self.keys:
            return self.rows
        columns = self.rows.indices
        if len(columns) < len(self.keys):  # a few rows, taken from a large table
            places, kept = look_up(self.keys[columns], keys)
        else:
            by_column, found = look_up(self.keys, keys)
            places, kept = by_column[columns], found[columns]
        ends = np.concatenate([[0], np.cumsum(kept)])[self.rows.indptr].astype(np.int32)
        cells = self.rows.data[kept], places[kept].astype(np.int32), ends
        return csr_array(cells, shape=(self.rows.shape[0], len(keys)))

    def select(self, columns: Mask) -> "TermTable":
        return TermTable(self.keys[columns], self.over(self.keys[columns]))

    def dot(self, other: "TermTable") -> Floats:
        """Every row here times every row there. `other` should be the one that is used again."""
        products: Floats = (self.over(other.keys) @ other.by_term).toarray()
        return products

    def dot_row(self, index: int) -> Floats:
        """Every row times one of them."""
        cells = slice(*self.rows.indptr[index : index + 2])
        dense = np.zeros(len(self.keys), np.float32)
        dense[self.rows.indices[cells]] = self.rows.data[cells]
        products: Floats = self.rows @ dense
        return products

    @cached_property
    def lengths(self) -> Integers:
        """How many different terms each text has."""
        lengths: Integers = np.diff(self.rows.indptr)
        return lengths

    @cached_property
    def by_term(self) -> csr_array:
        return self.rows.T.tocsr()
