"""A sparse table of texts by terms, which can be multiplied with one that has other terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommender.ranking.arrays import Floats, Indices, Integers, Mask
from recommender.ranking.terms import ENTRY


def look_up(keys: Integers, among: Integers) -> tuple[Integers, Mask]:
    """Where each key stands in a sorted array, and whether it is there at all."""
    if not len(among):
        return np.zeros(len(keys), np.intp), np.zeros(len(keys), bool)
    places = np.minimum(np.searchsorted(among, keys), len(among) - 1)
    return places, among[places] == keys


@dataclass(frozen=True)
class TermTable:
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
        places, found = look_up(self.keys, keys)
        kept = found[self.rows.indices]
        ends = np.concatenate([[0], np.cumsum(kept)])[self.rows.indptr].astype(np.int32)
        cells = self.rows.data[kept], places[self.rows.indices[kept]].astype(np.int32), ends
        return csr_array(cells, shape=(self.rows.shape[0], len(keys)))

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
