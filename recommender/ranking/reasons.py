"""Names the likes and phrases that add most to a score, and the sentence that is worth quoting."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.arrays import Floats, Integers, best_first
from recommender.ranking.documents import Documents
from recommender.ranking.model import Scores
from recommender.ranking.phrases import Words, overlap, phrases_of, spelling, telling, terms_of
from recommender.text import sentences

MOST_LIKES = 3
MOST_PHRASES = 4
WORTH_NAMING = 0.3
"""The least share of the largest like's part that another must reach. For phrases, half of it."""
LIKES_READ = 8
"""A phrase is named only if it stands in one of so many likes that add most."""
ONE_WORD = 0.5
"""What a word counts alone, beside a phrase."""
LEAST_SCORE = 5
"""Below this, a paper has nothing to do with the likes, and none is named."""


def leading_likes(scores: Scores, index: int) -> list[int]:
    shares = scores.by_example[:, index]
    if scores.percent[index] < LEAST_SCORE:
        return []
    worthy = (shares > 0) & (shares >= WORTH_NAMING * shares.max())
    return [int(like) for like in best_first(shares, worthy)[:MOST_LIKES]]


def shared_phrases(scores: Scores, index: int) -> list[str]:
    """The paper's phrases that its nearest likes use too, by what their words add to its score."""
    paper, shares = scores.candidates.papers[index], scores.by_example[:, index]
    phrases = _prepared(scores, index)
    if scores.percent[index] < LEAST_SCORE or not phrases.written:
        return []
    papers = scores.training.documents.papers
    liked = _plain(" | ".join(papers[i].text for i in best_first(shares, shares > 0)[:LIKES_READ]))
    parts = scores.by_term(index, scores.candidates.background.columns(phrases.keys))
    merits = phrases.factors * np.bincount(phrases.owners, parts, len(phrases.written))
    chosen: dict[Words, str] = {}
    least = 1e-12
    for place in best_first(merits, merits >= least).tolist():
        if merits[place] < least or len(chosen) == MOST_PHRASES:
            break
        words = terms_of(written := phrases.written[place])
        # Single words only make up for a lack of phrases.
        is_wanted = len(words) > 1 or len(chosen) < 2 or written.isupper()
        is_shared = is_wanted and _stands_in(written, liked)
        if is_shared and not any(overlap(words, other) for other in chosen):
            chosen[words] = written
            least = max(least, WORTH_NAMING / 2 * merits[place])
    for written in set(chosen.values()) - phrases.spelt.keys():
        phrases.spelt[written] = spelling(written, paper)
    return [phrases.spelt[written] for written in chosen.values()]


def quotation(scores: Scores, index: int) -> str:
    """The candidate's `contribution`."""
    return _prepared(scores, index).sentence


class _Prepared(NamedTuple):
    """A paper's sentence and phrases. `keys` has their terms, and `owners` the phrase of each."""

    sentence: str
    written: list[str]
    factors: Floats
    keys: Integers
    owners: Integers
    spelt: dict[str, str]
    """The spellings that were asked for so far."""


_by_pool: WeakKeyDictionary[Documents, dict[int, _Prepared]] = WeakKeyDictionary()


def _prepared(scores: Scores, index: int) -> _Prepared:
    """Kept as long as the pool is, since its readers are sent many of the same papers."""
    known = _by_pool.setdefault(scores.candidates, {})
    if index not in known:
        known[index] = _prepare(scores.candidates.papers[index])
    return known[index]


def _prepare(paper: Paper) -> _Prepared:
    written, factors, keys, owners = list[str](), [], [], []
    for words, phrase in phrases_of(paper).items():
        is_whole = phrase.ends > 0 or not phrase.written.isascii()
        if is_whole and (len(words) > 1 or phrase.in_title or phrase.times > 1):
            for word in sorted(telling(words)):
                keys.append(terms.key(word))
                owners.append(len(written))
            written.append(phrase.written)
            factors.append(
                (1 if len(words) > 1 else ONE_WORD) * (10 + phrase.in_title + len(words))
            )
    arrays = np.array(factors), np.array(keys, np.uint32), np.array(owners, np.int16)
    return _Prepared(contribution(paper), written, *arrays, {})


def _plain(text: str) -> str:
    return f" {text.lower().replace('-', ' ')}"


def _stands_in(phrase: str, plain_text: str) -> bool:
    start = _plain(phrase).removesuffix("s")
    return (start if phrase.isascii() else start.lstrip()) in plain_text


_CUES: Sequence[tuple[float, re.Pattern[str]]] = [
    (weight, re.compile(pattern))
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
_BARE = 40  # characters: it says nothing but the name


def contribution(paper: Paper) -> str:
    """The sentence in which the authors first say what they did, or else their conclusion."""
    found = [part for whole in sentences(paper.abstract) for part in _GLUED.split(whole)]
    direction = 1 if len(found) > _SUMMARY else -1

    def merit(place: int) -> float:
        lower = found[place].lower()
        cues = [weight for weight, cue in _CUES if cue.search(lower)]
        best = max([0, *cues]) + min([0, *cues]) - 1.5 * (len(found[place]) < _SHORT)
        best -= 2 * (len(found[place]) < _BARE)
        return best - 0.4 * place if best > 0 else best - 9 + direction * place / len(found)

    return found[max(range(len(found)), key=merit)] if found else ""
