"""The model's verdict on a set of candidates."""

from dataclasses import dataclass

import numpy as np

from recommender.ranking import terms
from recommender.ranking.arrays import Floats, Integers, Mask, best_first
from recommender.ranking.documents import Documents
from recommender.ranking.interests import interests
from recommender.ranking.table import look_up
from recommender.ranking.taste import Taste


@dataclass(frozen=True, slots=True)
class Explanation:
    examples: list[int]
    words: list[str]
    sentence: str


@dataclass(frozen=True)
class Scores:
    taste: Taste
    candidates: Documents
    shares: Floats
    strength: Floats
    weak: Mask
    copies: Mask

    @property
    def percent(self) -> Integers:
        return np.rint(self.strength).astype(int)

    def order(self, count: int, allowed: Mask | None = None) -> list[int]:
        return [int(i) for i in best_first(self.shares.sum(axis=0), allowed)[:count]]

    def interest(self, index: int) -> str:
        nearest = self.explain(index).examples[:1]
        return next((i.label for i in interests(self.taste) if set(nearest) & set(i.examples)), "")

    def explain(self, index: int) -> Explanation:
        shares = self.shares[:, index]
        examples = best_first(shares, self.taste.liked & (shares > 0))[:3].tolist()
        paper = self.candidates.papers[index]
        keys, values = self.candidates.terms.row(index)
        _, shared = look_up(keys, self.taste.documents.terms.keys)
        spelt = {terms.key(word): word for word in terms.words(paper.text)}
        words = [spelt[key] for key in keys[best_first(values, shared)[:5]].tolist()]
        return Explanation(examples, words, paper.abstract.partition(". ")[0])
