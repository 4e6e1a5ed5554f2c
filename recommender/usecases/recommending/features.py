"""Term counts and vectors: computed once, and kept in the store.

A read-only workspace keeps them in its memory.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.arrays import Floats
from recommender.ranking.background import Background
from recommender.ranking.documents import Documents
from recommender.store.caches import TERMS, VECTORS, TextCache
from recommender.store.database import chunks
from recommender.store.rows import text_hash
from recommender.usecases.workspace import Workspace

STORED_TYPE = np.dtype("<f2")  # half the size, and far finer than the model's own noise


def term_counts(workspace: Workspace, papers: Sequence[Paper]) -> list[bytes]:
    hashes = [text_hash(paper) for paper in papers]
    counts = _recall(workspace, TERMS, terms.TOKENISER, set(hashes))
    missing = {key: paper for key, paper in zip(hashes, papers, strict=True) if key not in counts}
    if missing:
        fresh = dict(zip(missing, terms.count([p.text for p in missing.values()]), strict=True))
        _keep(workspace, TERMS, terms.TOKENISER, fresh)
        counts |= fresh
    return [counts[key] for key in hashes]


def documents_of(
    workspace: Workspace, papers: Sequence[Paper], background: Background
) -> Documents:
    return Documents(papers, term_counts(workspace, papers), background)


def stored_vectors(workspace: Workspace, papers: Sequence[Paper]) -> Floats | None:
    """The papers' vectors, if every one of them is stored."""
    hashes = [text_hash(paper) for paper in papers]
    with workspace.store.read() as db:
        found = VECTORS.get(db, workspace.model or "", set(hashes))
    if not found or len(found) < len(set(hashes)):
        return None
    return unpack(b"".join(found[key] for key in hashes), len(hashes))


def vectors(workspace: Workspace, papers: Sequence[Paper]) -> Floats:
    """Embed what is not stored yet. Raises `ModelError` if that needs a model it cannot load."""
    model = workspace.model or ""
    hashes = [text_hash(paper) for paper in papers]
    found = _recall(workspace, VECTORS, model, set(hashes))
    missing = {key: p.text for key, p in zip(hashes, papers, strict=True) if key not in found}
    if missing:
        with workspace.progress("Embedding", len(missing)) as advance:
            # Stored in steps, so that an interruption loses little. Like lengths batch best.
            for keys in chunks(sorted(missing, key=lambda key: len(missing[key])), 256):
                rows = workspace.encoder.encode([missing[key] for key in keys], advance)
                fresh = dict(
                    zip(keys, (r.tobytes() for r in rows.astype(STORED_TYPE)), strict=True)
                )
                _keep(workspace, VECTORS, model, fresh)
                found |= fresh
    return unpack(b"".join(found[key] for key in hashes), len(hashes))


def unpack(data: bytes, rows: int) -> Floats:
    return np.frombuffer(data, STORED_TYPE).reshape(rows, -1).astype(np.float32)


def _recall(
    workspace: Workspace, cache: TextCache, maker: str, hashes: set[str]
) -> dict[str, bytes]:
    found = workspace.memory.get(maker, hashes) if workspace.memory else {}
    with workspace.store.read() as db:
        return found | cache.get(db, maker, hashes - found.keys())


def _keep(workspace: Workspace, cache: TextCache, maker: str, items: Mapping[str, bytes]) -> None:
    if workspace.memory:
        workspace.memory.put(maker, items)
        return
    with workspace.store.write() as db:
        cache.put(db, maker, items)
