"""Citations of the watched works: sharing out the indexes' budgets, and the digest's section."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from daemon.compose import pools
from daemon.compose.builder import MessageBuilder
from daemon.compose.pools import BEGINNING
from daemon.cycle import Cycle, Member
from recommender.ingest.sources import SourceState
from recommender.messages.wording import count
from recommender.names import same_person
from recommender.paper import Paper, StoredPaper
from recommender.ranking.arrays import best_first
from recommender.ranking.citations import citing
from recommender.reader.readers import Reader
from recommender.recommend import filters
from recommender.sources import Source
from recommender.sources.citations import (
    PREFIX,
    CitationsPosition,
    OpenAlexCitations,
    SemanticScholarCitations,
    WatchedWork,
)
from recommender.sources.source import api_key
from recommender.store import listings, outbox
from recommender.store.listings import Window
from recommender.store.outbox import Pick
from recommender.store.tables import SourceRow
from recommender.workspace import Workspace

OPENALEX_A_DAY = 500
"""Of 1,000 keyless credits. The rest is for lists of people's works, and for lookups."""
SECTION = 20


def sources(cycle: Cycle, members: Sequence[Member]) -> list[tuple[int, Source]]:
    """The citation indexes to ask in this cycle, each with the reader that it is asked for.

    Semantic Scholar allows a request a minute, so it is asked for one reader in a cycle.
    """
    watching = {m.reader.id: works for m in members if (works := m.profile.watch.citations)}
    if not watching:
        return []
    settings = cycle.workspace.settings
    with cycle.workspace.store.read() as db:
        rows = listings.last_tried(db, SemanticScholarCitations((), 0, 0).key)
    turn = min(watching, key=lambda reader: rows.get(reader) or BEGINNING)
    share, calls = max(OPENALEX_A_DAY // len(watching), 1), 1
    with cycle.isolated("Citations"):
        share *= 10 if api_key(settings, "openalex_api_key") else 1
        calls = 20 if api_key(settings, "semanticscholar_api_key") else 1
    return [
        *((reader, OpenAlexCitations(one, share, 50)) for reader, one in watching.items()),
        (turn, SemanticScholarCitations(watching[turn], 1000, calls)),
    ]


def section(
    builder: MessageBuilder, sources: Sequence[SourceState]
) -> tuple[list[Pick], list[str]]:
    """The citing papers that the reader has not been told of, and a note on any that must wait."""
    reader = builder.member.reader
    cited: defaultdict[int, list[WatchedWork]] = defaultdict(list)
    papers = []
    for found, works in _untold(builder, sources):
        papers.append(found)
        cited[found.work] += works
    if not papers:
        return [], []
    pool, feedback = builder.pools.of(reader.id, papers), builder.feedback()
    # That a paper cites the reader is news even if they have it, so only a mute rule hides it.
    allowed = ~pool.mask(filters.muted(reader, pool))
    own = allowed & pool.mask_of_works(
        work for work in cited if any(":" not in one.entry for one in cited[work])
    )
    if (ranked := builder.rank(pool, allowed, np.flatnonzero(own).tolist())) is None:
        return [], []
    places = best_first(ranked.strength, allowed[ranked.rows]).tolist()
    # Those who cite the reader must not wait behind the many who cite a famous paper.
    places.sort(key=lambda place: not own[ranked.rows[place]])
    picks = []
    for place in places[:SECTION]:
        found = pool.stored[ranked.rows[place]]
        works = cited[found.work]
        authors = {author for work in works for author in work.authors}
        pick = replace(
            ranked.pick(place)[1],
            followed="",
            weak=False,
            extra=True,
            sent=found.work in feedback.sent,
            cites=tuple({min(w.identifiers): w.title or w.identifiers[0] for w in works}.values()),
            self_citation=any(same_person(a, b) for a in authors for b in found.paper.authors[:50]),
        )
        picks.append((found.key, pick))
    builder.set_aside(picks)
    left = int(allowed.sum()) - len(picks)
    return picks, [f"The next digest has {count(left, 'more citing paper')}."] if left else []


def _untold(
    builder: MessageBuilder, sources: Sequence[SourceState]
) -> Iterator[tuple[StoredPaper, list[WatchedWork]]]:
    workspace, reader = builder.cycle.workspace, builder.member.reader
    if not (indexes := _indexes(workspace, reader)):
        return
    with workspace.store.read() as db:
        told = {work for work, verdict in outbox.verdicts(db, reader.id) if verdict.cites}
    entries = reader.profile.watch.citations
    works = [work for _, position in indexes for work in position.works if work.entry in entries]
    # What one index had from the start is no news when the other catches up.
    old = {(name, key) for work in works for name in work.identifiers for key in work.old}
    for found in builder.pools.listed(tuple(Window(row.id) for row, _ in indexes)):
        key = found.paper.entry_key
        cited = [w for w in works if key in w.new and (w.identifiers[0], key) not in old]
        if cited and found.work not in told:
            yield found, cited
    # A new paper's own references tell weeks before an index does.
    state = builder.member.progress
    if works and (new := pools.new_since(sources, state.marks, state, builder.now)):
        whole = pools.with_passed_over(sources, state.marks, state, builder.now)
        pool, _ = builder.pools.for_digest(reader.id, whole, new)
        for work in works if len(pool) else ():
            watched = Paper(title=work.title, authors=work.authors, identifiers=work.identifiers)
            found_in = (pool.stored[row] for row in sorted(citing(watched, pool.documents())))
            yield from ((one, [work]) for one in found_in if one.work not in told)


def _indexes(workspace: Workspace, reader: Reader) -> list[tuple[SourceRow, CitationsPosition]]:
    if not reader.profile.watch.citations:
        return []
    with workspace.store.read() as db:
        rows = listings.sources_of(db, reader.id, PREFIX)
    return [(row, CitationsPosition.model_validate(row.position)) for row in rows]


def problems(workspace: Workspace, reader: Reader) -> list[str]:
    """What keeps citations from coming, except single failures, which are usual without a key."""
    found: list[str] = []
    for row, position in _indexes(workspace, reader):
        found += position.problems.values()
        if row.failures > 3:
            found.append(f"{row.label} cannot be read just now, so citations may come later.")
    return list(dict.fromkeys(found))
