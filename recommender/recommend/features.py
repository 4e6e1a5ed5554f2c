"""Term counts, vectors and backgrounds: computed once, and kept in the store.

A read-only workspace keeps them in its memory.
"""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from weakref import WeakKeyDictionary

import numpy as np

from recommender.paper import Paper, short_hash
from recommender.ranking import offload, terms
from recommender.ranking.arrays import Floats
from recommender.ranking.documents import Background, Documents
from recommender.store import caches
from recommender.store.caches import TERMS, VECTORS, Snapshot, TextCache
from recommender.store.database import chunks
from recommender.store.papers import text_hash
from recommender.store.tables import PUBLIC
from recommender.workspace import Workspace

STORED_TYPE = np.dtype("<f2")  # half the size, and far finer than the model's own noise


def term_counts(workspace: Workspace, papers: Sequence[Paper]) -> list[bytes]:
    hashes = [text_hash(paper) for paper in papers]
    counts = _recall(workspace, TERMS, terms.TOKENISER, set(hashes))
    missing = {key: paper for key, paper in zip(hashes, papers, strict=True) if key not in counts}
    if missing:
        fresh = {key: terms.count(paper) for key, paper in missing.items()}
        _keep(workspace, TERMS, terms.TOKENISER, fresh)
        counts |= fresh
    return [counts[key] for key in hashes]


def documents_of(
    workspace: Workspace, papers: Sequence[Paper], background: Background
) -> Documents:
    return Documents.of(papers, term_counts(workspace, papers), background)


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


OLDEST = timedelta(days=30)

_loaded: WeakKeyDictionary[Workspace, tuple[Snapshot, Background]] = WeakKeyDictionary()
PLENTY = 500
"""So many public papers make the background of every reader, whatever they rank."""
GROWTH = 1.5
"""A background is fitted anew once there are so many times as many papers."""


def background_for(workspace: Workspace, reader: int, pool: Sequence[Paper] = ()) -> Background:
    """The one fitted on the public papers, or while those are few, on the reader's own pool.

    A small pool replaces only a much smaller background, so that a paper's score does not depend
    on the papers that came with it. With too few papers of either kind, the built-in one serves.
    """
    with workspace.store.read() as db:
        made = caches.snapshot(db, PUBLIC)
        full = made is not None and made.size >= Background.MOST
        public = Background.MOST if full else caches.count_public(db, Background.MOST)
        own = None if public >= PLENTY else caches.snapshot(db, reader)
    if public < PLENTY:
        own = own if own and own.version.startswith(Background.VERSION) else None
        outgrown = min(PLENTY, GROWTH * max(public, own.size if own else 0))
        if len(pool) >= max(Background.ENOUGH, outgrown):
            sample = _sample(pool)
            version = f"{Background.VERSION} {short_hash(*map(text_hash, sample))}"
            if not own or own.version != version:
                return _kept(workspace, reader, version, sample)
        if own and own.size > public:
            with workspace.store.read() as db:
                return Background.from_bytes(caches.background(db, reader))
    return (
        _shared(workspace, made, public) if public >= Background.ENOUGH else Background.built_in()
    )


def _shared(workspace: Workspace, made: Snapshot | None, size: int) -> Background:
    with workspace.store.read() as db:
        if made and made.version == Background.VERSION and _is_current(workspace, made, size):
            if workspace not in _loaded or _loaded[workspace][0] != made:
                _loaded[workspace] = made, Background.from_bytes(caches.background(db, PUBLIC))
            return _loaded[workspace][1]
        sample = [found.paper for found in caches.sample_public(db, Background.MOST)]
    return _kept(workspace, PUBLIC, Background.VERSION, sample)


def _is_current(workspace: Workspace, made: Snapshot, size: int) -> bool:
    outgrown = size > made.size and size >= min(GROWTH * made.size, Background.MOST)
    young = workspace.clock() - made.made_at < OLDEST
    return young and not outgrown


def _sample(papers: Sequence[Paper]) -> list[Paper]:
    by_hash = {text_hash(paper): paper for paper in papers}
    return [by_hash[key] for key in sorted(by_hash)[: Background.MOST]]


def _kept(workspace: Workspace, owner: int, version: str, sample: Sequence[Paper]) -> Background:
    background = _fit(workspace, sample)
    if not workspace.memory:
        made = Snapshot(version, len(sample), workspace.clock())
        with workspace.store.write() as db:
            caches.put_background(db, owner, made, background.to_bytes())
    return background


def _fit(workspace: Workspace, sample: Sequence[Paper]) -> Background:
    memory, key = workspace.memory, short_hash(*map(text_hash, sample))
    if memory and (known := memory.get("background", [key])):
        return Background.from_bytes(known[key])
    background = offload.call(Background.fit, term_counts(workspace, sample))
    if memory:
        memory.put("background", {key: background.to_bytes()})
    return background
