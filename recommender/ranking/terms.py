"""Cuts a text into terms and counts them.

A term is known by a hash, so counts need no vocabulary and stay valid as papers come and go.
"""

import re
import unicodedata
import zlib
from collections.abc import Sequence

import numpy as np

TOKENISER = "words-1"
"""Part of the key under which counts are kept. Change it with any rule in this file."""
ENTRY = np.dtype([("key", "<u4"), ("count", "<u2")])
_WORD = re.compile(r"[^\W\d_]\w+")


def key(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


def count(texts: Sequence[str]) -> list[bytes]:
    """Each text's terms and how often they occur, as an array of `ENTRY`."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    blobs = []
    for text in texts:
        keys = [key(word) for word in words(text) if word not in ENGLISH_STOP_WORDS]
        unique, counts = np.unique(np.array(keys, np.uint32), return_counts=True)
        entries = np.empty(len(unique), ENTRY)
        entries["key"], entries["count"] = unique, np.minimum(counts, 65535)
        blobs.append(entries.tobytes())
    return blobs
