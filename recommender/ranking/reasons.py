"""Names the largest terms of a raw score."""

from dataclasses import dataclass

from recommender.ranking.arrays import Floats, best_first
from recommender.ranking.model import Scores
from recommender.ranking.outline import Outline

MOST_LIKES = 3
MOST_WORDS = 5
WORTH_NAMING = 0.3
"""The least share of the largest like's term that another must reach. For words, its square."""


@dataclass(frozen=True, slots=True)
class Explanation:
    examples: list[int]
    words: list[str]
    sentence: str


def explain(scores: Scores, index: int) -> Explanation:
    shares, outline = scores.by_term(index), scores.candidates.outline(index)
    return Explanation(
        leading_likes(scores.by_example[:, index]),
        leading_words(shares, outline),
        leading_sentence(shares, outline),
    )


def leading_likes(shares: Floats) -> list[int]:
    worthy = (shares > 0) & (shares >= WORTH_NAMING * shares.max())
    return [int(like) for like in best_first(shares, worthy)[:MOST_LIKES]]


def leading_words(shares: dict[int, float], outline: Outline) -> list[str]:
    least = max(WORTH_NAMING**2 * max(shares.values(), default=0), 1e-12)
    best = sorted(shares, key=shares.__getitem__, reverse=True)[:MOST_WORDS]
    spelt = outline.spellings
    return [spelt[key] for key in best if shares[key] >= least and key in spelt]


def leading_sentence(shares: dict[int, float], outline: Outline) -> str:
    """The one whose words add most for its length; the first if none adds anything."""

    def relevance(sentence: str) -> float:
        keys = outline.sentences[sentence]
        return float(sum(shares[key] for key in shares.keys() & keys) / (len(keys) + 20))

    return max(outline.sentences, key=relevance, default="")
