"""The sample of papers that says which words and themes are common."""

from collections.abc import Sequence
from datetime import timedelta
from weakref import WeakKeyDictionary

from recommender.paper import Paper, short_hash
from recommender.ranking.background import Background
from recommender.store import caches
from recommender.store.caches import Snapshot
from recommender.store.rows import text_hash
from recommender.store.tables import PUBLIC
from recommender.usecases.recommending.features import term_counts
from recommender.usecases.workspace import Workspace

OLDEST = timedelta(days=30)

_loaded: WeakKeyDictionary[Workspace, tuple[Snapshot, Background]] = WeakKeyDictionary()


def background_for(workspace: Workspace, reader: int, pool: Sequence[Paper]) -> Background:
    """The shared snapshot of public papers; with too few of those, one of the reader's pool."""
    if shared := _shared(workspace):
        return shared
    sample = _sample(pool)
    version = f"{Background.VERSION} {short_hash(*map(text_hash, sample))}"
    with workspace.store.read() as db:
        if (made := caches.snapshot(db, reader)) and made.version == version:
            return Background.from_bytes(caches.background(db, reader))
    return _kept(workspace, reader, version, sample)


def latest_background(workspace: Workspace, reader: int, papers: Sequence[Paper]) -> Background:
    """For papers that are no fair sample, such as likes: the one the reader was last ranked by."""
    if shared := _shared(workspace):
        return shared
    with workspace.store.read() as db:
        made = caches.snapshot(db, reader)
        if made and made.version.startswith(f"{Background.VERSION} ") and made.size >= len(papers):
            return Background.from_bytes(caches.background(db, reader))
    return _fit(workspace, _sample(papers))


def _shared(workspace: Workspace) -> Background | None:
    with workspace.store.read() as db:
        made = caches.snapshot(db, PUBLIC)
        full = made is not None and made.size >= Background.MOST
        size = made.size if made and full else caches.count_public(db, Background.MOST)
        if size < Background.ENOUGH:
            return None
        if made and _is_current(workspace, made, size):
            if workspace not in _loaded or _loaded[workspace][0] != made:
                _loaded[workspace] = made, Background.from_bytes(caches.background(db, PUBLIC))
            return _loaded[workspace][1]
        sample = [found.paper for found in caches.sample_public(db, Background.MOST)]
    return _kept(workspace, PUBLIC, Background.VERSION, sample)


def _is_current(workspace: Workspace, made: Snapshot, size: int) -> bool:
    outgrown = size > made.size and size >= min(1.5 * made.size, Background.MOST)
    young = workspace.clock() - made.made_at < OLDEST
    return made.version == Background.VERSION and young and not outgrown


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
    background = Background.fit(term_counts(workspace, sample))
    if memory:
        memory.put("background", {key: background.to_bytes()})
    return background
