"""Turns texts into vectors with sentence-transformers. PyTorch is imported on first use."""

import gc
import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.errors import ModelError
from recommender.paper import short_hash
from recommender.ranking import hub
from recommender.ranking.arrays import Floats, unit_rows
from recommender.secrets import redact

MOST_TOKENS = 512
"""An abstract fits, and a model that would read 8,000 tokens stays within memory."""
MOST_CHARACTERS = 10 * MOST_TOKENS
CPU_BATCH = 8
"""Small batches waste less on padding, and stay in the processor's cache."""
GPU_BATCH = 64
BATCHES_PER_STEP = 8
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


def model_key(model: str) -> str:
    """What a model's vectors are kept under. A folder's key changes with the files in it."""
    folder = hub.local_folder(model)
    if folder is None:
        return hub.hub_name(model)
    files = sorted(path for path in folder.iterdir() if path.is_file())
    stamps = (f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files)
    return f"{folder.name}@{short_hash(*stamps, length=12)}"


class Encoder:
    """`model` is a name on the model hub, or a folder."""

    def __init__(self, model: str, offline: bool = False) -> None:
        self.model = model
        self.offline = offline

    def encode(
        self, texts: Sequence[str], progress: Callable[[int], None] | None = None
    ) -> NDArray[np.float32]:
        """A unit row for each text. `progress` is told how many more texts are done."""
        if not texts:
            return np.zeros((0, 0), np.float32)
        return unit_rows(self._embed(texts, progress) - self._shared).astype(np.float32)

    @cached_property
    def _shared(self) -> Floats:
        vectors = self._embed([line.strip() for line in _UNRELATED.strip().splitlines()])
        cosines = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
        return np.asarray(vectors.mean(axis=0) * (cosines.mean() > CROWDED))

    def _embed(self, texts: Sequence[str], progress: Callable[[int], None] | None = None) -> Floats:
        batch = CPU_BATCH if self._transformer.device.type == "cpu" else GPU_BATCH
        step = batch * BATCHES_PER_STEP
        by_length = np.argsort([-len(text) for text in texts], kind="stable")
        parts = []
        for start in range(0, len(texts), step):
            part = [_readable(texts[i]) for i in by_length[start : start + step]]
            parts.append(
                self._transformer.encode(
                    part, batch_size=batch, normalize_embeddings=True, show_progress_bar=False
                )
            )
            if progress:
                progress(len(part))
        vectors: NDArray[np.float32] = np.concatenate(parts, dtype=np.float32)
        return vectors[np.argsort(by_length)]

    @cached_property
    def _transformer(self) -> Any:
        if folder := hub.local_folder(self.model):
            return _load(str(folder), download=False)
        if hub.is_downloaded(self.model):
            try:
                return _load(hub.hub_name(self.model), download=False)
            except ModelError:
                pass  # An interrupted download left part of it; fetch the rest.
        hub.require_download(self.model, self.offline)
        return _load(hub.hub_name(self.model), download=True)


def _readable(text: str) -> str:
    # The tokeniser refuses lone surrogates, which JSON can carry.
    return text[:MOST_CHARACTERS].encode(errors="replace").decode()


def _load(name: str, download: bool) -> Any:
    try:
        with _without_collector(), warnings.catch_warnings(action="ignore"):
            from sentence_transformers import SentenceTransformer

            _silence_libraries()
            transformer = SentenceTransformer(
                name,
                local_files_only=not download,
                trust_remote_code=False,
                # Some models are saved as bfloat16, which most processors run slowly.
                model_kwargs={"dtype": "float32"},
            )
    except Exception as error:  # Each library underneath has failures of its own.
        cause = redact(str(error)).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelError(f"The model {name} cannot be loaded: {cause}. {hub.REMEDY}") from error
    transformer.max_seq_length = min(transformer.max_seq_length or MOST_TOKENS, MOST_TOKENS)
    return transformer


def _silence_libraries() -> None:
    from huggingface_hub import constants
    from transformers.utils import logging as transformers_logging

    # Its telemetry calls the hub even for a model that is on disk.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    for library in ("sentence_transformers", "huggingface_hub"):
        logging.getLogger(library).setLevel(logging.ERROR)


@contextmanager
def _without_collector() -> Iterator[None]:
    """PyTorch's import makes a million lasting objects, and scanning them only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
