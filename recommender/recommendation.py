"""What ranking gives back."""

from dataclasses import dataclass, field

from recommender.paper import Paper


@dataclass(frozen=True, slots=True)
class Like:
    """A liked paper as a reason names it. A sentence from the profile has no id."""

    id: str
    title: str


@dataclass(frozen=True, slots=True)
class SharedAuthor:
    """An author of a paper, and of so many of the reader's likes."""

    name: str
    likes: int


@dataclass(frozen=True, slots=True)
class Figure:
    """A paper's first figure."""

    image: bytes = field(repr=False)
    """A small JPEG."""
    caption: str
    may_share: bool
    """The paper has a Creative Commons licence."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Reasons:
    """The likes and words that added most to a score, the largest first."""

    likes: tuple[Like, ...] = ()
    words: tuple[str, ...] = ()
    authors: tuple[SharedAuthor, ...] = ()
    cited: tuple[Like, ...] = ()
    """The likes that the paper cites. Like `likes` and `authors`, not for a shared channel."""
    sentence: str = ""
    """The abstract's most relevant sentence, exactly as it stands there."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Recommendation:
    paper: Paper
    score: int
    """From 0 to 100, on one scale for every day and every profile."""
    reasons: Reasons = Reasons()
    interest: str = ""
    weak: bool = False
    """Below the floor: shown on demand, but never sent."""
    sent: bool = False
    followed: str = ""
    """The `follow` rule that it matches, such as `author Judea Pearl`."""
    extra: bool = False
    """It is listed only for that rule, or for what it `cites`, in a section of its own."""
    cites: tuple[str, ...] = ()
    """The titles of the watched works that it cites."""
    self_citation: bool = False
    draft: str = ""
    """The name of the draft that it was compared with."""
    passage: str = ""
    """The draft's sentence that matches the paper's. It is never stored."""
    uncited: bool = False
    """The draft has references, and this paper is not among them."""
    section: str = ""
    """The heading of the draft's section that might cite it. It is never stored."""
    members: tuple[str, ...] = ()
    """In a group's digest: whom it is for."""
    summary: str = ""
    """Machine-written, and not to be trusted."""


@dataclass(frozen=True, slots=True)
class Results:
    """Papers in rank order, with the followed section last."""

    papers: list[Recommendation]
    warnings: list[str] = field(default_factory=list)
    considered: int = 0
    """How many papers were candidates."""
    failed: bool = False
    """No source could be read just now, so these come from what was stored before."""
