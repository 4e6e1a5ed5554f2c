"""The two ways to run a model: ONNX Runtime for the default one, sentence-transformers for any."""

import gc
import hashlib
import logging
import os
import shutil
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar, Protocol, Self

import numpy as np

from recommender.embedding import hub
from recommender.errors import ModelError
from recommender.ranking.arrays import Floats
from recommender.settings import DEFAULT_MODEL

MOST_TOKENS = 512
"""An abstract fits, and a model that would read 8,000 tokens stays within memory."""
MOST_THREADS = 8
"""Each thread needs working memory of its own."""


class Engine(Protocol):
    step: int
    """How many texts to embed between two reports of progress."""

    def embed(self, texts: list[str]) -> Floats: ...


def load(model: str, offline: bool) -> Engine:
    """The quickest engine for a model, which is downloaded if need be."""
    if folder := hub.local_folder(model):
        for weights in _weights_by_speed():
            if _checksum(folder / weights) == Onnx.CHECKSUMS[weights]:
                return Onnx(folder, weights)
        _require_pytorch(model)
        return Transformer(str(folder), download=False)
    name = hub.hub_name(model)
    if name != DEFAULT_MODEL:
        return _transformer(name, offline)
    if _may_have_gpu():
        with suppress(ModelError):
            if (engine := _transformer(name, offline)).on_gpu:
                return engine
    quicker, slower = _weights_by_speed()
    try:
        return Onnx.from_hub(quicker, offline)
    except ModelError:
        with suppress(ModelError):  # The cache may have come from another machine.
            return Onnx.from_hub(slower, offline=True)
        if _has_pytorch() and hub.is_downloaded(name):
            return _transformer(name, offline=True)
        raise


class Onnx:
    """The default model, exported to ONNX. Its vectors mix with those of sentence-transformers."""

    REPOSITORY = "Xenova/all-MiniLM-L6-v2"
    REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
    TOKENIZER, FLOAT32, INT8 = "tokenizer.json", "onnx/model.onnx", "onnx/model_quantized.onnx"
    CHECKSUMS: ClassVar = {
        FLOAT32: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        INT8: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    }
    """They tell its files from other models' exports, which may need another pooling."""
    TOKENS = 256
    step = 64

    @classmethod
    def from_hub(cls, weights: str, offline: bool) -> Self:
        files = (cls.TOKENIZER, weights)
        return cls(hub.snapshot(cls.REPOSITORY, cls.REVISION, files, offline), weights)

    def __init__(self, folder: Path, weights: str) -> None:
        # Unless told so before its import, it reports to Microsoft.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        with _loading(DEFAULT_MODEL, f"Delete the download in {folder}, and fetch it again."):
            import onnxruntime
            from tokenizers import Tokenizer

            self._tokenizer = Tokenizer.from_file(str(folder / self.TOKENIZER))
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            options.log_severity_level = 4
            self._session = onnxruntime.InferenceSession(
                folder / weights, options, ["CPUExecutionProvider"]
            )
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.TOKENS)

    def embed(self, texts: list[str]) -> Floats:
        # A text to a thread needs no padding, and no core waits for another.
        with ThreadPoolExecutor(_threads()) as pool:
            return np.stack(list(pool.map(self._embed_one, texts)))

    def _embed_one(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        mean: Floats = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean


class Transformer:
    """Any model that sentence-transformers runs, on a GPU if PyTorch finds one."""

    def __init__(self, name: str, download: bool) -> None:
        with _loading(name, hub.REMEDY), _without_collector():
            from sentence_transformers import SentenceTransformer

            _silence_libraries()
            self._model = SentenceTransformer(
                name,
                local_files_only=not download,
                trust_remote_code=False,
                # Some models are saved as bfloat16, which most processors run slowly.
                model_kwargs={"dtype": "float32"},
            )
        self._model.max_seq_length = min(self._model.max_seq_length or MOST_TOKENS, MOST_TOKENS)
        self.on_gpu: bool = self._model.device.type != "cpu"
        # On a processor, small batches waste less on padding, and stay in its cache.
        self._batch = 64 if self.on_gpu else 8
        self.step = 8 * self._batch

    def embed(self, texts: list[str]) -> Floats:
        return np.asarray(
            self._model.encode(texts, batch_size=self._batch, show_progress_bar=False)
        )


def _transformer(name: str, offline: bool) -> Transformer:
    on_disk = hub.is_downloaded(name)
    _require_pytorch(name)
    if on_disk:
        with suppress(ModelError):  # An interrupted download left part of it; fetch the rest.
            return Transformer(name, download=False)
    hub.require_download(name, offline)
    return Transformer(name, download=True)


def _weights_by_speed() -> tuple[str, str]:
    """int8 is quicker only with VNNI instructions, which numpy counts under AVX512_ICL."""
    has_vnni = "AVX512_ICL" in np.show_config("dicts")["SIMD Extensions"].get("found", ())
    return (Onnx.INT8, Onnx.FLOAT32) if has_vnni else (Onnx.FLOAT32, Onnx.INT8)


def _checksum(file: Path) -> str:
    with suppress(OSError), file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
    return ""


def _has_pytorch() -> bool:
    return all(find_spec(module) for module in ("torch", "sentence_transformers"))


def _require_pytorch(model: str) -> None:
    if not _has_pytorch():
        raise ModelError(
            f"The model {model} needs PyTorch, which this installation lacks. Add it with "
            "`pip install sentence-transformers`, or by repeating `uv tool install` without "
            "--excludes, or use the default model, which needs none."
        )


def _may_have_gpu() -> bool:
    """Asking PyTorch takes seconds, so first look for the tools that come with a GPU's driver."""
    return any(map(shutil.which, ("nvidia-smi", "rocm-smi")))


def _threads() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (asked.isdecimal() and int(asked)) or min(os.cpu_count() or 1, MOST_THREADS)


@contextmanager
def _loading(name: str, remedy: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise
    except Exception as error:  # Each library underneath has failures of its own.
        raise ModelError(
            f"The model {name} cannot be loaded: {hub.cause(error)}. {remedy}"
        ) from error


def _silence_libraries() -> None:
    from transformers.utils import logging as transformers_logging

    hub.configure()
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)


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
