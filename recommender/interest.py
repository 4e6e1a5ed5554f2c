"""One of a reader's interests, as it is kept from day to day."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from recommender.paper import short_hash
from recommender.vote import Vote

OTHER = "other papers"
"""The name of the likes that fit no interest."""
OLD = 0.1
"""The weight of an old project."""
SPLITTABLE = 6
"""The fewest likes that are worth making two interests of."""


def like_key(vote: Vote) -> str:
    """A key for a like that is the same on every machine, and before and after its lookup."""
    paper = vote.stored.paper
    return short_hash(vote.interest, paper.title or paper.abstract, length=10)


@dataclass(frozen=True, slots=True, kw_only=True)
class NamedInterest:
    name: str
    """The profile's name for it, or else one or two phrases of its papers."""
    written: bool = False
    """The profile names it."""
    words: tuple[str, ...] = ()
    likes: tuple[str, ...] = ()
    """The `like_key` of each, the most typical first."""
    loose: tuple[str, ...] = ()
    """Those of them that have not settled here, and are placed anew when the likes change."""
    sentence: str = ""
    """The key of the profile's `about`, if it is among them."""
    renamed: str = ""
    weight: Annotated[float, Field(ge=0, le=10)] = 1
    """Its share of the places, beside the others. 0 silences it."""
    file_weight: float = 1
    """What the profile said when `weight` was set. If it says something else, that counts."""

    @property
    def label(self) -> str:
        return self.renamed or self.name

    @property
    def is_steered(self) -> bool:
        return bool(self.renamed) or self.weight != self.file_weight

    @property
    def is_old(self) -> bool:
        return 0 < self.weight <= OLD

    @property
    def can_split(self) -> bool:
        return not self.written and self.name != OTHER and len(self.likes) >= SPLITTABLE
