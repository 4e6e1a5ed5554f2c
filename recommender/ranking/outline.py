"""Leads back from the keys of terms to a paper's own words and sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from recommender.paper import Paper
from recommender.ranking import terms
from recommender.text import sentences


def spellings(words: Sequence[str]) -> dict[int, str]:
    """Each term as it is first written, in lower case if it ever is: "GNNs", but "graph"."""
    backwards = words[::-1]
    preferred = [*backwards, *filter(str.islower, backwards)]
    return dict(zip(map(terms.key, preferred), preferred, strict=True))


def keys_in(words: Iterable[str]) -> frozenset[int]:
    return frozenset(map(terms.key, words))


@dataclass(frozen=True, slots=True)
class Outline:
    spellings: dict[int, str]
    sentences: dict[str, frozenset[int]]
    """The abstract's sentences, each with its terms."""

    @classmethod
    def of(cls, paper: Paper) -> "Outline":
        parts = {sentence: terms.words(sentence) for sentence in sentences(paper.abstract)}
        words = [word for part in parts.values() for word in part] + terms.words(paper.title)
        return cls(spellings(words), {text: keys_in(part) for text, part in parts.items()})
