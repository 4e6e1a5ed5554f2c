"""What a reader has told us."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.ranking.arrays import Indices, Mask
from recommender.ranking.documents import Documents


@dataclass(frozen=True, slots=True)
class Example:
    liked: bool
    interest: str = ""
    """The name of the profile's interest that lists it."""
    age_days: float | None = None
    sentence: bool = False
    """An `about` text, and not a paper."""
    voted: bool = False
    """An explicit vote, and not a library entry."""


@dataclass(frozen=True)
class Taste:
    documents: Documents
    examples: Sequence[Example]

    def take(self, indices: Indices) -> "Taste":
        return Taste(self.documents.take(indices), [self.examples[i] for i in indices])

    @cached_property
    def liked(self) -> Mask:
        return np.array([example.liked for example in self.examples], bool)

    @cached_property
    def sentences(self) -> Mask:
        return np.array([example.sentence for example in self.examples], bool)

    @cached_property
    def voted(self) -> Mask:
        return np.array([example.voted for example in self.examples], bool)
