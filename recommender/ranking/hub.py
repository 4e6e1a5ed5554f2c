"""Finds the embedding model on disk, and tells quickly when it cannot be downloaded."""

import os
import threading
from pathlib import Path

from recommender.errors import ModelError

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


def is_downloaded(model: str) -> bool:
    """Whether the hub's cache holds weights for it."""
    from huggingface_hub import try_to_load_from_cache

    cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    files = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
    try:
        return any(
            isinstance(try_to_load_from_cache(hub_name(model), f, cache), str) for f in files
        )
    except ValueError:
        raise ModelError(
            f"The model {model} is neither a folder nor a name on the model hub. "
            "Correct RECOMMEND_MODEL."
        ) from None


def require_download(model: str, offline: bool) -> None:
    """Raise `ModelError` unless the hub offers the model right now."""
    from huggingface_hub import constants

    if offline or constants.HF_HUB_OFFLINE:
        raise ModelError(
            f"The model {model} is not on disk, and this run is offline. Run once online, "
            "or set RECOMMEND_MODEL to a folder that holds the model."
        )
    # A thread, because no socket timeout bounds a name look-up or a reply that trickles in.
    problems: list[str] = []
    asking = threading.Thread(target=lambda: problems.append(_ask(model)), daemon=True)
    asking.start()
    asking.join(DEADLINE)
    problem = problems[0] if problems else f"the model hub did not answer. {REMEDY}"
    if problem:
        raise ModelError(f"The model {model} cannot be downloaded: {problem}")


def _ask(model: str) -> str:
    """What stands in the way of a download, if anything. The address may hold a password."""
    import requests
    from huggingface_hub import constants, get_token

    endpoint = os.environ.get("HF_ENDPOINT", constants.ENDPOINT).rstrip("/")
    url = f"{endpoint}/{hub_name(model)}/resolve/main/config.json"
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
