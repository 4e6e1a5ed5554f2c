"""Turns texts into vectors. A model is loaded at its first use."""

import threading
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from recommender.embedding import engines
from recommender.ranking.arrays import Floats, unit_rows

MOST_CHARACTERS = 10 * engines.MOST_TOKENS
CROWDED = 0.15
"""Some models put any two texts close together. Above this mean cosine between unrelated ones,
what they all share is taken out, so that one scale and one floor serve every model."""
_UNRELATED = """
    A randomised trial of an anticoagulant in elderly patients after hip surgery.
    We prove a lower bound on the chromatic number of sparse random graphs.
    Interest rates and household debt in Scandinavia after the banking crisis.
    The rotation curves of dwarf galaxies constrain the density of dark matter.
    A compiler pass that removes bounds checks from loops is verified and measured.
    Pollinating bees decline where hedgerows give way to fields of maize.
    Parish registers reveal the age at marriage in seventeenth-century Flanders.
    A palladium catalyst couples aryl halides with amines at room temperature.
    Toddlers acquire irregular verbs faster in bilingual homes.
    Fatigue cracks grow in the welded joints of steel railway bridges.
    Ice cores record volcanic eruptions over the last glacial period.
    A transcription factor controls the segmentation of the zebrafish embryo.
    Constitutional courts shape the outcome of disputed elections.
    A neural network segments street scenes from a single camera image.
    Superconductivity appears in twisted layers of graphene under pressure.
    Counterpoint and tuning in the keyboard music of the late Renaissance.
"""


class Encoder:
    """A model is a name on the model hub, or a folder. `model` serves where no other is named."""

    def __init__(self, model: str, offline: bool = False) -> None:
        self.model = model
        self.offline = offline
        self._loaded: dict[str, tuple[engines.Engine, Floats]] = {}
        self._loading = threading.Lock()

    def encode(
        self,
        texts: Sequence[str],
        progress: Callable[[int], None] | None = None,
        model: str | None = None,
    ) -> NDArray[np.float32]:
        """A unit row for each text. `progress` is told how many more texts are done."""
        if not texts:
            return np.zeros((0, 0), np.float32)
        engine, shared = self._load(model or self.model)
        return unit_rows(_embed(engine, texts, progress) - shared).astype(np.float32)

    def _load(self, model: str) -> tuple[engines.Engine, Floats]:
        """The model's engine, and what to take out of its vectors."""
        with self._loading:
            if model not in self._loaded:
                engine = engines.load(model, self.offline)
                vectors = _embed(engine, [line.strip() for line in _UNRELATED.strip().splitlines()])
                cosines = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
                self._loaded[model] = engine, vectors.mean(axis=0) * (cosines.mean() > CROWDED)
            return self._loaded[model]


def _embed(
    engine: engines.Engine, texts: Sequence[str], progress: Callable[[int], None] | None = None
) -> Floats:
    by_length = np.argsort([-len(text) for text in texts], kind="stable")
    parts = []
    for start in range(0, len(texts), engine.step):
        part = [_readable(texts[i]) for i in by_length[start : start + engine.step]]
        parts.append(unit_rows(engine.embed(part)))
        if progress:
            progress(len(part))
    vectors: NDArray[np.float32] = np.concatenate(parts, dtype=np.float32)
    return vectors[np.argsort(by_length)]


def _readable(text: str) -> str:
    # The tokeniser refuses lone surrogates, which JSON can carry.
    return text[:MOST_CHARACTERS].encode(errors="replace").decode()
