"""A paper made ready for showing: each field is one line of bounded, unescaped text."""

from dataclasses import dataclass, replace

from recommender.digest import wording
from recommender.digest.formulas import to_text
from recommender.digest.wording import plain, shorten
from recommender.paper import Paper
from recommender.recommendation import Recommendation


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    id: str
    title: str
    link: str
    """An http(s) address, or nothing."""
    byline: str = ""
    marks: tuple[str, ...] = ()
    score: int | None = None
    interest: str = ""
    lead: str = ""
    """The words before `like`, such as "Because you liked"."""
    like: str = ""
    words: tuple[str, ...] = ()
    sentence: str = ""
    section: str = ""
    """The heading that it stands under in a message."""
    votes: tuple[tuple[str, str], ...] = ()
    """The label and address of each vote link."""
    command: str = ""
    """How to like it where there are no vote links."""

    def brief(self) -> "Entry":
        """What is left of it where room is short."""
        like = shorten(self.like, 60)
        return replace(self, byline="", sentence="", like=like, words=() if like else self.words)


def line(text: str, most: int) -> str:
    return shorten(to_text(plain(text[: most * 10])), most)


def paper_entry(paper: Paper) -> Entry:
    return Entry(
        id=plain(paper.id),
        title=line(paper.heading, 400) or "Untitled",
        link=wording.web_link(paper.url),
        byline=wording.byline(paper),
        marks=("withdrawn",) if paper.withdrawn else (),
    )


def recommendation_entry(recommendation: Recommendation) -> Entry:
    lead, like = wording.nearest_like(recommendation)
    return replace(
        paper_entry(recommendation.paper),
        marks=tuple(wording.marks(recommendation)),
        score=recommendation.score,
        interest=line(recommendation.interest, 80),
        lead=lead,
        like=line(like, 120),
        words=tuple(line(word, 40) for word in recommendation.reasons.words[:6]),
        sentence=line(recommendation.reasons.sentence, 360),
    )
