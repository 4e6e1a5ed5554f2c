"""Finds the embedding model on disk, and tells quickly when it cannot be downloaded."""

import logging
import os
import threading
from collections.abc import Sequence
from pathlib import Path

from recommender.errors import ModelError
from recommender.paper import short_hash
from recommender.secrets import redact

DEADLINE = 4.0
"""Seconds that the hub has to answer. Its own client retries for minutes."""
REMEDY = (
    "Set HF_ENDPOINT to a mirror of the model hub or HTTPS_PROXY to a proxy, "
    "or set RECOMMEND_MODEL to a folder that holds the model."
)


def local_folder(model: str) -> Path | None:
    folder = Path(model).expanduser()
    return folder.resolve() if folder.is_dir() else None


def hub_name(model: str) -> str:
    return model if "/" in model else f"sentence-transformers/{model}"


def model_key(model: str) -> str:
    """What a model's vectors are kept under. A folder's key changes with the files in it."""
    folder = local_folder(model)
    if folder is None:
        return hub_name(model)
    files = sorted(path for path in folder.iterdir() if path.is_file())
    stamps = (f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files)
    return f"{folder.name}@{short_hash(*stamps, length=12)}"


def is_downloaded(model: str) -> bool:
    """Whether the hub's cache holds weights for it."""
    from huggingface_hub import try_to_load_from_cache

    files = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
    try:
        return any(
            isinstance(try_to_load_from_cache(hub_name(model), f, _cache()), str) for f in files
        )
    except ValueError:
        raise ModelError(
            f"The model {model} is neither a folder nor a name on the model hub. "
            "Correct RECOMMEND_MODEL."
        ) from None


def snapshot(repository: str, revision: str, files: Sequence[str], offline: bool) -> Path:
    """The folder of the hub's cache that holds these files. Those it lacks are downloaded."""
    folder = _cache() / f"models--{repository.replace('/', '--')}" / "snapshots" / revision
    if missing := [file for file in files if not (folder / file).is_file()]:
        require_download(repository, offline, f"{revision}/{missing[0]}")
        from huggingface_hub import hf_hub_download

        configure()
        try:
            for file in missing:
                hf_hub_download(repository, file, revision=revision, cache_dir=_cache())
        except Exception as error:  # The disk, the network and the hub each fail in their own way.
            raise ModelError(
                f"The model {repository} cannot be downloaded to {_cache()}: {cause(error)}. "
                f"Try again, or set HF_HOME to another folder. {REMEDY}"
            ) from error
    return folder


def configure() -> None:
    """Make the hub's client quiet, and have it download by plain HTTP."""
    from huggingface_hub import constants
    from huggingface_hub.utils.tqdm import disable_progress_bars

    # Its telemetry calls the hub even for a model that is on disk.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    # Xet fetches from the hub's own hosts whatever mirror is set, and never falls back to HTTP.
    constants.HF_HUB_DISABLE_XET = True
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    if constants.HF_HUB_DISABLE_PROGRESS_BARS is None:
        disable_progress_bars()


def cause(error: Exception) -> str:
    return redact(str(error)).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def _cache() -> Path:
    from huggingface_hub import constants

    return Path(os.environ.get("SENTENCE_TRANSFORMERS_HOME") or constants.HF_HUB_CACHE).expanduser()


def require_download(model: str, offline: bool, file: str = "main/config.json") -> None:
    """Raise `ModelError` unless the hub offers the model right now."""
    from huggingface_hub import constants

    if offline or constants.HF_HUB_OFFLINE:
        raise ModelError(
            f"The model {model} is not on disk, and this run is offline. Run once online, "
            "or set RECOMMEND_MODEL to a folder that holds the model."
        )
    # A thread, because no socket timeout bounds a name look-up or a reply that trickles in.
    problems: list[str] = []
    asking = threading.Thread(target=lambda: problems.append(_ask(model, file)), daemon=True)
    asking.start()
    asking.join(DEADLINE)
    problem = problems[0] if problems else f"the model hub did not answer. {REMEDY}"
    if problem:
        raise ModelError(f"The model {model} cannot be downloaded: {problem}")


def _ask(model: str, file: str) -> str:
    """What stands in the way of a download, if anything. The address may hold a password."""
    import requests
    from huggingface_hub import constants, get_token

    endpoint = os.environ.get("HF_ENDPOINT", constants.ENDPOINT).rstrip("/")
    url = f"{endpoint}/{hub_name(model)}/resolve/{file}"
    headers = {"Authorization": f"Bearer {token}"} if (token := get_token()) else {}
    trusted = os.environ.get("SSL_CERT_FILE") or True
    try:
        reply = requests.head(url, headers=headers, timeout=DEADLINE + 1, verify=trusted)
    except (OSError, ValueError):
        return f"the model hub cannot be reached. {REMEDY}"
    if reply.status_code in (401, 403, 404):
        return (
            f"the model hub does not offer it (HTTP {reply.status_code}). "
            "Set RECOMMEND_MODEL to another name, or to a folder that holds the model."
        )
    return "" if reply.ok else f"the model hub answered HTTP {reply.status_code}. {REMEDY}"
