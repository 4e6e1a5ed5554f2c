"""A reader's opinion of a paper, as it travels from the command to the store and the ranker."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import Enum, StrEnum, auto
from typing import Annotated

from pydantic import AwareDatetime, Field

from recommender.paper import StoredPaper

# A time that comes from a form or a file. The calendar's ends overflow in other zones.
Moment = Annotated[
    AwareDatetime, Field(gt=datetime(1000, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]


class Rating(StrEnum):
    LIKE = "like"
    DISLIKE = "dislike"
    NEUTRAL = "neutral"
    """In the library but excluded from the likes, or a vote that cancels the profile's."""


class Origin(Enum):
    DIRECT = auto()
    """A command, a button or a link."""
    PROFILE = auto()
    """The profile, or a library that it names."""
    IMPORTED = auto()
    """Another machine's profile. It counts as a direct vote until this profile says the same."""
    SENTENCE = auto()
    """An `about` text or a query. It is stored nowhere, and its paper has the key 0."""


@dataclass(frozen=True, slots=True)
class Vote:
    stored: StoredPaper
    rating: Rating
    origin: Origin
    stated_at: datetime
    """When it was cast, or first seen in the profile. The newer of two votes counts."""
    added: date | None = None
    """When the paper joined the library, or was voted on."""
    interest: str = ""
    """The name of the profile's interest that lists it."""

    @property
    def is_direct(self) -> bool:
        return self.origin in (Origin.DIRECT, Origin.IMPORTED)

    @property
    def precedence(self) -> tuple[int, bool, bool]:
        """Orders a paper's entries in one profile: a dislike wins, and then the fullest."""
        order = (Rating.NEUTRAL, Rating.LIKE, Rating.DISLIKE)
        return order.index(self.rating), bool(self.interest), bool(self.added)
