"""What papers in general look like: how common each term is, and which terms go together."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from recommender.ranking.arrays import Floats, Integers
from recommender.ranking.table import TermTable, look_up
from recommender.ranking.terms import TOKENISER


@dataclass(frozen=True)
class Background:
    MOST: ClassVar[int] = 3000
    ENOUGH: ClassVar[int] = 500
    VERSION: ClassVar[str] = f"1/{TOKENISER}"

    keys: Integers
    idf: Floats
    """One for each key, and a last one for every other term."""

    @classmethod
    def fit(cls, counts: Sequence[bytes]) -> "Background":
        table = TermTable.from_counts(counts)
        papers = np.append(np.bincount(table.rows.indices, minlength=len(table.keys)), 1)
        return cls(table.keys, (np.log((len(counts) + 1) / (papers + 1)) + 1).astype(np.float32))

    def weigh(self, counts: Sequence[bytes]) -> TermTable:
        """TF-IDF rows of length one."""
        table = TermTable.from_counts(counts)
        rows = table.rows
        places, known = look_up(table.keys, self.keys)
        rows.data = (1 + np.log(rows.data)) * self.idf[np.where(known, places, -1)][rows.indices]
        owners = np.repeat(np.arange(len(counts)), np.diff(rows.indptr))
        rows.data /= np.sqrt(np.bincount(owners, rows.data**2))[owners]
        return table

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Background":
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))
