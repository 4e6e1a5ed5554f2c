"""Cuts papers into terms, and counts them.

A term is known by a hash, its key, so counts need no vocabulary and stay valid as papers come and
go. The words of a text have even keys. The words and word pairs of a title have odd ones.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from recommender.paper import Paper
from recommender.plurals import singular
from recommender.ranking.vocabulary import FOREIGN_STOP_WORDS, STOP_WORDS
from recommender.text import fold

TOKENISER = "terms-4"
"""Part of the key under which counts are kept. Change it with any rule here, or any stop word."""
ENTRY = np.dtype([("key", "<u4"), ("count", "<u2")])
FOREIGN = 3
"""A text with so many different stop words of other languages is taken to be in one of them."""

# Thai, Japanese and Chinese leave no space between words.
_UNSPACED = "\u0e01-\u0e5b\u3041-\u30ff\u3400-\u9fff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_WORD = re.compile(r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]{2,}")  # with its vowel marks
_NOT_PROSE = re.compile(r"https?://\S+|\\[A-Za-z]+")


def words(text: str) -> list[str]:
    """A text's words as it spells them. Without spaces, each pair of characters is a word."""
    text = _NOT_PROSE.sub(" ", text)
    if not text.isascii():
        text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(map(''.join, pairwise(run[0])))} ", text)
    return _WORD.findall(text)


def join(neighbours: Sequence[str]) -> str:
    """Neighbouring words as they stood in the text, where pairs of characters overlapped."""
    first, *rest = neighbours
    if rest and all(map(_UNSPACED_RUN.fullmatch, neighbours)) and first[-1] == rest[0][0]:
        return first + "".join(word[1:] for word in rest)
    return " ".join(neighbours)


@lru_cache(maxsize=1 << 15)
def term(word: str) -> str:
    """Without case, accents or a plural's ending. Cutting further, to stems, ranks worse."""
    return singular(fold(word))


@lru_cache(maxsize=1 << 15)
def key(word: str) -> int:
    return zlib.crc32(term(word).encode(errors="replace")) & ~1


def content_words(text: str) -> list[str]:
    """Without numbers and stop words. An acronym such as WHO or ALL is never a stop word."""
    found = words(text.lower() if text.isupper() and text.count(" ") > 3 else text)
    foreign = FOREIGN_STOP_WORDS.intersection(map(str.lower, found))
    ignored = STOP_WORDS | foreign if len(foreign) >= FOREIGN else STOP_WORDS
    return [w for w in found if (w.lower() not in ignored or w.isupper()) and not w.isdigit()]


def _title_keys(paper: Paper) -> set[int]:
    """The keys of the title's words and word pairs."""
    keys = list(map(key, content_words(paper.title)))
    return {zlib.crc32(str(part).encode()) | 1 for part in (*zip(keys), *pairwise(keys))}


def count(paper: Paper) -> bytes:
    """The paper's terms and how often they occur, as an array of `ENTRY`."""
    found = Counter(map(key, content_words(paper.title) + content_words(paper.abstract)))
    found.update(_title_keys(paper))
    return np.array([(k, min(found[k], 0xFFFF)) for k in sorted(found)], ENTRY).tobytes()
