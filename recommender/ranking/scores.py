"""The model's verdict on a set of candidates."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recommender.ranking import reasons
from recommender.ranking.arrays import Floats, Integers, Mask
from recommender.ranking.documents import Documents
from recommender.ranking.fit import Fit, Terms
from recommender.ranking.interests import label, telling_words
from recommender.ranking.ordering import arrange
from recommender.ranking.reasons import Explanation


@dataclass(frozen=True)
class Scores:
    fit: Fit
    candidates: Documents
    terms: Terms
    raw: Floats
    strength: Floats
    """From 0 to 100, unrounded."""
    merits: Floats
    """What orders the list: the same, but for the protection of small interests."""
    weak: Mask
    """Below the floor."""
    copies: Mask
    """Near-copies of a liked or disliked paper."""
    _labels: dict[int, str] = field(default_factory=dict)

    @cached_property
    def percent(self) -> Integers:
        return np.rint(self.strength).astype(int)

    @cached_property
    def group_of(self) -> Integers:
        """The interest that adds most to each candidate."""
        groups: Integers = self.fit.groups.totals(self.terms.shares).argmax(axis=0)
        return groups

    def order(self, count: int, allowed: Mask | None = None) -> list[int]:
        """Candidates as the reader sees them. Weak ones come last."""
        allowed = np.ones(len(self.raw), bool) if allowed is None else allowed
        tiers = [allowed & ~self.weak, allowed & self.weak]
        return arrange(self.merits, self.group_of, self.fit.groups, self.candidates, tiers, count)

    def interest(self, index: int) -> str:
        """The label that `interests` gives this candidate's interest."""
        group, likes, groups = int(self.group_of[index]), self.fit.likes, self.fit.groups
        if group not in self._labels:
            members = groups.members[group]
            self._labels[group] = groups.names[group] or label(
                likes, members, telling_words(likes.documents, members)
            )
        return self._labels[group]

    def word_shares(self, index: int) -> dict[int, float]:
        """What each shared term adds to a candidate's raw score, by key."""
        per_wording = self.terms.per_wording[:, index]
        return reasons.word_shares(self.fit.likes.documents, per_wording, self.candidates, index)

    def explain(self, index: int) -> Explanation:
        shares, outline = self.word_shares(index), self.candidates.outline(index)
        return Explanation(
            self.fit.rows[reasons.leading_likes(self.terms.shares[:, index])].tolist(),
            reasons.leading_words(shares, outline),
            reasons.leading_sentence(shares, outline),
        )
