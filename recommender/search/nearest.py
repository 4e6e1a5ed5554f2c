"""Finding the stored vectors that are nearest to a paper's, without reading them all each time.

A process keeps the sign of each number of each vector, which takes 48 bytes a paper. The vectors
whose signs agree most with the paper's are then read and compared exactly.
"""

import threading
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from recommender.errors import ModelError
from recommender.paper import Paper
from recommender.ranking.arrays import Floats
from recommender.recommend import features
from recommender.store import search
from recommender.store.caches import VECTORS
from recommender.store.database import Session, Store
from recommender.store.papers import text_hash
from recommender.workspace import Workspace

COMPARED = 1500
"""The fewest vectors that are compared exactly."""


class Signs:
    """The signs of one model's stored vectors."""

    def __init__(self, model: str) -> None:
        self._model, self._stored = model, -1
        self._hashes = np.zeros(0, bytes)
        self._bits = np.zeros((0, 0), np.uint8)

    def update(self, db: Session, newest: str) -> None:
        """Catch up with the store. Often it has gained only the query's vector, the `newest`."""
        stored = search.count_vectors(db)
        if stored == self._stored:
            return
        if not len(self._hashes):
            batches = list(map(_signs_of, search.vectors(db, self._model)))
        else:
            found = VECTORS.get(db, self._model, [newest])
            if stored != self._stored + 1 or not found or newest.encode() in self._hashes:
                present = np.array(list(VECTORS.hashes(db, self._model)), bytes)
                kept = np.isin(self._hashes, present)
                new = np.setdiff1d(present, self._hashes, assume_unique=True)
                found = VECTORS.get(db, self._model, new.astype(str).tolist())
                self._hashes, self._bits = self._hashes[kept], self._bits[kept]
            batches = [(self._hashes, self._bits)]
            batches += [_signs_of((list(found), b"".join(found.values())))] if found else []
        if batches:
            self._hashes, self._bits = map(np.concatenate, zip(*batches, strict=True))
        self._stored = stored

    def most_alike(self, vector: Floats, count: int) -> list[str]:
        """The hashes of the texts whose signs differ least from this vector's."""
        rows = np.arange(len(self._hashes))
        if len(rows) > count:
            differing = np.bitwise_count(self._bits ^ np.packbits(vector > 0))
            rows = np.argpartition(differing.sum(axis=1, dtype=np.uint16), count)[:count]
        return [one.decode() for one in self._hashes[rows].tolist()]


def _signs_of(batch: tuple[Sequence[str], bytes]) -> tuple[NDArray[np.bytes_], NDArray[np.uint8]]:
    hashes, data = batch
    # As integers, half-precision numbers keep their signs, and need no conversion.
    numbers = np.frombuffer(data, "<i2").reshape(len(hashes), -1)
    return np.array(hashes, bytes), np.packbits(numbers > 0, axis=1)


_signs = WeakKeyDictionary[Store, dict[str, Signs]]()
_lock = threading.Lock()


def nearest(workspace: Workspace, paper: Paper, wanted: int) -> list[str]:
    """The hashes of the embedded texts that are closest to the paper, several times `wanted`."""
    if not (model := workspace.model):
        return []
    try:
        vector = features.vectors(workspace, [paper])[0]
    except ModelError:
        return []  # scoring meets the same error, and reports it
    with _lock, workspace.store.read() as db:
        signs = _signs.setdefault(workspace.store, {}).setdefault(model, Signs(model))
        signs.update(db, text_hash(paper))
        found = VECTORS.get(db, model, signs.most_alike(vector, max(COMPARED, 5 * wanted)))
    if not found:
        return []
    hashes, cosines = list(found), features.unpack(b"".join(found.values()), len(found)) @ vector
    return [hashes[row] for row in np.argsort(-cosines, kind="stable").tolist()]
