"""Cuts a text into terms and counts them.

A term is known by a hash, so counts need no vocabulary and stay valid as papers come and go.
"""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from recommender.ranking.filler import FILLER
from recommender.text import fold

TOKENISER = "terms-2"
"""Part of the key under which counts are kept. Change it with any rule here or in `filler`."""
ENTRY = np.dtype([("key", "<u4"), ("count", "<u2")])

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
    folded = fold(word)
    if len(folded) > 4 and folded.endswith("ies"):
        return folded[:-3] + "y"
    if len(folded) > 5 and folded.endswith(("sses", "ches", "shes", "xes")):
        return folded[:-2]
    if len(folded) > 3 and folded.endswith("s") and not folded.endswith(("ss", "us", "is")):
        return folded[:-1]
    return folded


@lru_cache(maxsize=1 << 15)
def key(word: str) -> int:
    return _hash(term(word))


def _hash(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))


def count(texts: Sequence[str]) -> list[bytes]:
    """Each text's terms and how often they occur, as an array of `ENTRY`."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

    ignored = {"", *map(term, ENGLISH_STOP_WORDS | FILLER)}
    found = [
        [name for name in map(term, words(text)) if name not in ignored and not name.isdigit()]
        for text in texts
    ]
    if not any(found):
        return [b""] * len(texts)
    counter = CountVectorizer(analyzer=iter)
    matrix = counter.fit_transform(found)
    keys = np.array([_hash(name) for name in counter.get_feature_names_out()], np.uint32)
    entries = np.empty(matrix.nnz, ENTRY)
    entries["key"], entries["count"] = keys[matrix.indices], np.minimum(matrix.data, 0xFFFF)
    return [np.sort(entries[start:end]).tobytes() for start, end in pairwise(matrix.indptr)]
