"""Names the likes and phrases that add most to a score, and the sentence that is worth quoting."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.arrays import best_first
from recommender.ranking.model import Scores
from recommender.ranking.phrases import Words, overlap, phrases_of, spelling, telling
from recommender.text import sentences

MOST_LIKES = 3
MOST_PHRASES = 4
WORTH_NAMING = 0.3
"""The least share of the largest like's part that another must reach. For phrases, half of it."""
LIKES_READ = 8
"""A phrase is named only if it stands in one of so many likes that add most."""
ONE_WORD = 0.5
"""What a word counts alone, beside a phrase."""


def leading_likes(scores: Scores, index: int) -> list[int]:
    shares = scores.by_example[:, index]
    worthy = (shares > 0) & (shares >= WORTH_NAMING * shares.max())
    return [int(like) for like in best_first(shares, worthy)[:MOST_LIKES]]


def shared_phrases(scores: Scores, index: int) -> list[str]:
    """The paper's phrases that its nearest likes use too, by what their words add to its score."""
    paper, shares = scores.candidates.papers[index], scores.by_example[:, index]
    likes = [
        scores.training.documents.papers[i] for i in best_first(shares, shares > 0)[:LIKES_READ]
    ]
    liked = _plain(" | ".join(like.text for like in likes))
    by_term, phrases = scores.by_term(index), _nameable(paper)
    merits = [one.factor * sum([by_term.get(key, 0) for key in one.keys]) for one in phrases]
    chosen: list[_Nameable] = []
    least = 1e-12
    for merit, one in sorted(zip(merits, phrases, strict=True), reverse=True):
        if merit < least or len(chosen) == MOST_PHRASES:
            break
        # Single words only make up for a lack of phrases.
        is_wanted = len(one.words) > 1 or len(chosen) < 2 or one.written.isupper()
        is_shared = is_wanted and _stands_in(one.written, liked)
        if is_shared and not any(overlap(one.words, other.words) for other in chosen):
            chosen.append(one)
            least = max(least, WORTH_NAMING / 2 * merit)
    return [spelling(one.written, paper) for one in chosen]


class _Nameable(NamedTuple):
    words: Words
    written: str
    keys: tuple[int, ...]
    factor: float


@lru_cache(maxsize=512)  # readers of the same sources are sent many of the same papers
def _nameable(paper: Paper) -> list[_Nameable]:
    found = []
    for words, phrase in phrases_of(paper).items():
        is_whole = phrase.ends > 0 or not phrase.written.isascii()
        if is_whole and (len(words) > 1 or phrase.in_title or phrase.times > 1):
            factor = (1 if len(words) > 1 else ONE_WORD) * (10 + phrase.in_title + len(words))
            keys = tuple(map(terms.key, sorted(telling(words))))
            found.append(_Nameable(words, phrase.written, keys, factor))
    return found


def _plain(text: str) -> str:
    return f" {text.lower().replace('-', ' ')}"


def _stands_in(phrase: str, plain_text: str) -> bool:
    start = _plain(phrase).removesuffix("s")
    return (start if phrase.isascii() else start.lstrip()) in plain_text


_CUES: Sequence[tuple[float, re.Pattern[str]]] = [
    (weight, re.compile(pattern, re.IGNORECASE))
    for weight, pattern in (
        (3, r"\bwe (?:\w+ )?(?:propos|introduc|present|develop|design|describ|build|built|deriv)"),
        (3, r"\b(?:this|our) (?:\w+ )?(?:paper|work|study|article|survey|review|report) \w+s\b"),
        (3, r"\b(?:in this (?:paper|work|study|article)|here),? we\b"),
        (2, r"\bwe (?:\w+ )?(?:study|investigat|evaluat|examin|formali[sz])"),
        (2, r"\bwe (?:\w+ )?(?:show|prove|find|found|report|identif|reveal|argue|establish|give)"),
        (2, r"\b(?:is|are) (?:proposed|presented|introduced)\b|^conclusions?\b|本文|提出"),
        (1, r"\bwe\b|\bour\b|\bthis (?:paper|work|study|article)\b|^here\b|\b(?:wir|nous)\b"),
        (-1.5, r"\b(?:also|further(?:more)?|additionally|moreover|finally|in addition|then)\b"),
        (-9, r"https?://|\bcode\b.*\bavailable\b|©"),
    )
]
_GLUED = re.compile(r"(?<=[a-z]{3}\.)(?=[A-Z][a-z]+ )")  # a lost line break
_SUMMARY = 3  # sentences: so few have no room for background, and begin with the point
_SHORT = 70  # characters: "We propose FOO." names a method, and does not say what it is


@lru_cache(maxsize=512)
def contribution(paper: Paper) -> str:
    """The sentence in which the authors first say what they did, or else their conclusion."""
    found = [part for whole in sentences(paper.abstract) for part in _GLUED.split(whole)]
    direction = 1 if len(found) > _SUMMARY else -1

    def merit(place: int) -> float:
        cues = [weight for weight, cue in _CUES if cue.search(found[place])]
        best = max([0, *cues]) + min([0, *cues]) - 1.5 * (len(found[place]) < _SHORT)
        return best - 0.4 * place if best > 0 else best - 9 + direction * place / len(found)

    return found[max(range(len(found)), key=merit)] if found else ""
