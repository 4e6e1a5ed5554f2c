"""What papers in general look like: how common each term is, and which themes many share."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from recommender.ranking.arrays import Floats, Integers
from recommender.ranking.table import TermTable, look_up
from recommender.ranking.terms import TOKENISER

REPETITION = 0.65
"""A term that occurs n times counts 1 + REPETITION × ln n: an abstract repeats its subject."""
THEMES = 64
HALF_DISCOUNT = 10.0
"""A theme that is as strong as this many identical papers counts half."""
MOST_DISCOUNT = 0.6
"""The first theme is the language of all papers. Any other may be a reader's very subject."""


@dataclass(frozen=True)
class Background:
    MOST: ClassVar[int] = 3000
    ENOUGH: ClassVar[int] = 500
    VERSION: ClassVar[str] = f"4/{TOKENISER}"

    keys: Integers
    """The terms of two papers or more, ascending."""
    idf: Floats
    """One for each key, and a last one for every rarer term, seen or not."""
    themes: Floats
    """Terms by themes: the main directions of the papers' TF-IDF rows."""
    discounts: Floats
    """How much of each theme to take out of a similarity, from 0 to 1."""

    @classmethod
    def fit(cls, counts: Sequence[bytes]) -> "Background":
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.utils.extmath import randomized_svd

        table = TermTable.from_counts(counts)
        common = np.bincount(table.rows.indices, minlength=len(table.keys)) >= 2
        keys, nothing = table.keys[common], np.zeros(0, np.float32)
        if not len(keys):
            return cls(keys, np.ones(1, np.float32), nothing.reshape(0, 0), nothing)
        rarest = np.log((len(counts) + 1) / 2) + 1
        idf = np.append(TfidfTransformer().fit(table.over(keys)).idf_, rarest).astype(np.float32)
        rows = cls(keys, idf, nothing, nothing).weigh(counts).over(keys)
        _, strengths, themes = randomized_svd(
            rows, min(THEMES, *rows.shape), n_iter=3, random_state=0
        )
        discounts = strengths**2 / (strengths**2 + HALF_DISCOUNT)
        discounts[1:] = np.minimum(discounts[1:], MOST_DISCOUNT)
        return cls(keys, idf, np.ascontiguousarray(themes.T), discounts)

    def weigh(self, counts: Sequence[bytes]) -> TermTable:
        """TF-IDF rows of length one."""
        table = TermTable.from_counts(counts)
        rows = table.rows
        places, known = look_up(table.keys, self.keys)
        rarities = self.idf[np.where(known, places, -1)][rows.indices]
        rows.data = (1 + REPETITION * np.log(rows.data)) * rarities
        owners = np.repeat(np.arange(len(counts)), table.lengths)
        rows.data /= np.sqrt(np.bincount(owners, rows.data**2))[owners]
        return table

    def themes_of(self, table: TermTable) -> Floats:
        """How much of each theme is in each text."""
        amounts: Floats = table.over(self.keys) @ self.themes
        return amounts

    def shared_part(self, themes: Floats, keys: Integers) -> Floats:
        """The weights that a text with these themes would give these terms, once discounted."""
        places, known = look_up(keys, self.keys)
        part = np.zeros(len(keys), np.float32)
        part[known] = self.themes[places[known]] @ (themes * self.discounts)
        return part

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Background":
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))
