"""What reading a file gives: its papers, and an account of every other entry."""

from dataclasses import dataclass, field

from recommender.paper import Paper


@dataclass(frozen=True, slots=True)
class Skipped:
    line: int
    reason: str


@dataclass(slots=True)
class Reading:
    papers: list[Paper] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    format: str = ""
    warnings: list[str] = field(default_factory=list)
    truncated: bool = False
    """The file stops in the middle of an entry, as one does while it is being written."""

    @property
    def size(self) -> int:
        """How many entries there were, the skipped ones included."""
        return len(self.papers) + len(self.skipped)
