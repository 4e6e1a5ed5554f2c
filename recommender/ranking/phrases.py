"""Finds the noun phrases of a text, as it writes them, without a parser.

A phrase is a run of words that no punctuation, function word or common verb interrupts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.vocabulary import FOREIGN_STOP_WORDS, STOP_WORDS

LONGEST = 4  # words

_MORE_STOP_WORDS = """
    a aber au aux darüber hinaus need three two unlike versus vs
"""
_VERBS = """
    accelerate achieve address adopt aim allow analyze apply argue assess become bring build call
    capture combine compare conduct consider consist construct contain create demonstrate depend
    derive describe develop discuss employ enable enhance ensure establish evaluate examine exhibit
    exist exploit explore extend facilitate fail find focus generate give identify improve include
    incorporate indicate integrate introduce investigate involve lack lead learn leverage maintain
    make mitigate obtain offer outperform overcome perform predict present preserve produce propose
    prove provide reduce rely remain require rethink reveal revisit seek serve show solve struggle
    suffer suggest surpass tackle take treat unlock use utilize validate yield
"""
_PRAISE = """
    best better challenging comprehensive crucial current different driven effective great important
    key known new novel previous promising simple state-of-the-art strong substantial superior
"""
_VAGUE = """
    ability accuracy advance algorithm analysis application approach architecture art baseline
    benchmark capability case challenge code comment component conclusion data dataset design effect
    effectiveness efficiency efficient empirical evaluation evidence experiment experimental feature
    field finding framework future gain gap general high impact improvement information insight
    introduction issue large large-scale level limitation low mechanism method model module multiple
    number overview page paper paradigm part performance perspective pipeline potential problem
    process project quality range real-world report research result review role scale scenario set
    setting solution state strategy study success summary survey system task technical technique
    term time tool training type unified use version way wide work year
"""


def _forms(verb: str) -> tuple[str, ...]:
    stem = verb.removesuffix("e")
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb, f"{verb[:-1]}ies", f"{verb[:-1]}ied", f"{verb}ing"
    return verb, f"{verb}s", f"{verb}es", f"{stem}ed", f"{stem}ing"


_BREAKS = STOP_WORDS.union(
    FOREIGN_STOP_WORDS, _MORE_STOP_WORDS.split(), _PRAISE.split(), *map(_forms, _VERBS.split())
) - {"learning"}
_VAGUE_TERMS = frozenset(map(terms.term, _VAGUE.split()))
_NOT_PROSE = re.compile(r"https?://\S+|\$[^$]*\$|\\[A-Za-z]+")
_TOKEN = re.compile(r"[\w\u0300-\u036f\u0900-\u0dff]+(?:[-‐'’][\w\u0300-\u036f]+)*\+*|\S")
_LETTERS = re.compile(r"[^\W\d_]+")
_ADVERB = re.compile(r".{3,}(?<!ma|mi|mb|pp|po|rf)ly")  # but anomaly, family, assembly, supply
_MODIFIER = re.compile(
    r".{2,}([^e]ed|ous|ful|less|[ai]ble|ical|[^et]ive|ative|[nr]al|ic)|.+-(aware|driven|free|level"
    r"|specific|wise|time|scale|shot|world|term|range|form|grained|quality|horizon|context|end)"
)
_NOUNS_AFTER_ALL = frozenset(
    "clinic epidemic logic metric music pandemic signal topic traffic variable".split()  # noqa: SIM905
)

Words = tuple[str, ...]


@dataclass(slots=True)
class Phrase:
    written: str
    times: int = 0
    ends: int = 0
    """How often no further word followed. "Large language" never ends, so it is half a phrase."""
    starts: int = 0
    in_title: bool = False


def phrases_of(paper: Paper) -> dict[Words, Phrase]:
    """By their terms, so that "World Models" and "world-model" are one phrase."""
    found: dict[Words, Phrase] = {}
    # The abstract comes first, since a title's capitals are not how a phrase is spelt.
    for text, in_title in ((paper.abstract, False), (paper.title, True)):
        for run in _runs(text[:5000]):
            keys = [terms_of(word) for word in run]
            for end in range(1, len(run) + 1):
                if not _is_noun(run[end - 1]):
                    continue
                key: Words = ()
                for start in reversed(range(max(end - LONGEST, 0), end)):
                    key = keys[start] + key
                    if not (phrase := found.get(key)):
                        phrase = found[key] = Phrase(terms.join(run[start:end]))
                    phrase.times += 1
                    phrase.starts += start == 0
                    phrase.ends += end == len(run)
                    phrase.in_title |= in_title
    return {key: phrase for key, phrase in found.items() if not _VAGUE_TERMS.issuperset(key)}


@lru_cache(maxsize=1 << 14)
def terms_of(text: str) -> Words:
    words = re.split("[- ]", text) if text.isascii() else terms.words(text)
    return tuple(map(terms.term, words))


@lru_cache(maxsize=1 << 12)
def telling(words: Words) -> frozenset[str]:
    """Those of a phrase's terms that say something of a subject."""
    return frozenset(words) - _VAGUE_TERMS - _BREAKS


def overlap(one: Words, other: Words) -> bool:
    """Whether one only repeats or abbreviates the other."""
    short, long = sorted((one, other), key=len)
    initials = "".join(word[:1] for word in long)
    abbreviates = len(long) > 1 and any(
        len(word) > 1 and word.removesuffix("s") in initials for word in short
    )
    shared = telling(one) & telling(other)
    return abbreviates or shared in (telling(one), telling(other)) or len(shared) > 1


def spelling(written: str, paper: Paper) -> str:
    """Without the capitals of a title or a sentence's start, but "Gaussian" and "LLMs" stay."""
    capitalised = [w for w in _LETTERS.findall(written) if w.istitle() and len(w) > 1]

    def is_name(word: str, within: str) -> bool:
        is_inside = re.search(within.format(word), paper.abstract)
        return bool(is_inside) and not re.search(rf"(?<![\w/-]){word.lower()}\b", paper.text)

    if all(is_name(word, r"[\w,][ -]{}\b") for word in capitalised):
        return written
    common = {word for word in capitalised if not is_name(word, r" [a-z]+ {} [a-z]")}
    return _LETTERS.sub(lambda word: word[0].lower() if word[0] in common else word[0], written)


def _runs(text: str) -> Iterator[list[str]]:
    run: list[str] = []
    for token in _TOKEN.findall(_NOT_PROSE.sub(".", text)):
        if not _is_break(token) or (run and token.lower() == "use"):  # as in "tool use"
            # Chinese and Japanese are cut into pairs of characters.
            run += [token] if token.isascii() or "-" in token else terms.words(token)
        elif run:
            yield run
            run = []
    if run:
        yield run


@lru_cache(maxsize=1 << 14)
def _is_break(token: str) -> bool:
    if len(token) < 2 or not any(map(str.isalpha, token)):
        return True
    if token.isupper() and len(token) > 2 and token not in ("THE", "AND", "FOR", "WITH"):
        return False  # ALS, DAS
    return token.lower() in _BREAKS or bool(_ADVERB.fullmatch(token.lower()))


@lru_cache(maxsize=1 << 14)
def _is_noun(word: str) -> bool:
    lower = word.lower()
    return lower in _NOUNS_AFTER_ALL or not _MODIFIER.fullmatch(lower)
