"""Ordinary papers from the years of an old library, for the background.

Against today's papers alone, what sets such a library apart is its period as much as its subject.
The samples come from the reader's own arXiv categories or journals. They are fetched in a thread
that nobody waits for, and only their term counts are kept, so they can never be candidates.
"""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, zip_longest
from weakref import WeakKeyDictionary

from cachetools import TTLCache

from recommender.background import in_background
from recommender.paper import Paper, short_hash
from recommender.profile import ArxivSource, JournalSource, Profile
from recommender.ranking import terms
from recommender.store.caches import TERMS
from recommender.store.database import Session, Store
from recommender.vote import Rating, Vote
from recommender.workspace import Workspace

SAMPLES = f"{terms.TOKENISER} by period"
"""What they are kept under, among the term counts."""
SPAN = 3
"""Years. One sample, from the middle one, stands for them all."""
MOST_SPANS = 4
FEWEST_LIKES = 5
RETRY_SECONDS = 6 * 3600

_tried = WeakKeyDictionary[Store, TTLCache[str, bool]]()
_lock = threading.Lock()


def old_years(votes: Sequence[Vote], this_year: int) -> list[int]:
    """The middle year of each past span that holds a tenth of the likes, the fullest first."""
    years = [vote.stored.paper.year for vote in votes if vote.rating is Rating.LIKE]
    spans = Counter(year // SPAN * SPAN + 1 for year in years if year)
    least = max(FEWEST_LIKES, len(years) / 10)
    old = [year for year, likes in spans.most_common() if likes >= least and year < this_year - 1]
    return old[:MOST_SPANS]


def fetch_missing(workspace: Workspace, profile: Profile, votes: Sequence[Vote]) -> None:
    """Returns at once. What fails, or is cut off when the program ends, is asked for again."""
    if workspace.settings.offline or workspace.settings.state or workspace.memory:
        return  # A state folder keeps no caches, and a read-only workspace writes none.
    categories = sorted(c for s in profile.sources if isinstance(s, ArxivSource) for c in s.arxiv)
    issns = sorted(i for s in profile.sources if isinstance(s, JournalSource) for i in s.journal)
    years = old_years(votes, workspace.clock().year) if categories or issns else []
    wanted = {short_hash(str(year), *(categories or issns)): year for year in years}
    with _lock:
        tried = _tried.setdefault(workspace.store, TTLCache(10_000, RETRY_SECONDS))
        wanted = {key: year for key, year in wanted.items() if key not in tried}
        tried.update(dict.fromkeys(wanted, True))
    if not wanted:
        return
    with workspace.store.read() as db:
        kept = TERMS.hashes(db, SAMPLES)
    if missing := {key: year for key, year in wanted.items() if key not in kept}:
        from recommender.sources import crossref
        from recommender.sources.arxiv import api

        sample = partial(api.sample if categories else crossref.sample, workspace.http)
        in_background(
            partial(_fetch, workspace.store, partial(sample, categories or issns), missing)
        )


def _fetch(store: Store, sample: Callable[[int], list[Paper]], years: dict[str, int]) -> None:
    for key, year in years.items():
        counts = " ".join(terms.count(paper).hex() for paper in sample(year) if paper.abstract)
        with store.write() as db:
            TERMS.put(db, SAMPLES, {key: counts.encode()})


def stored_counts(db: Session, most: int) -> list[bytes]:
    """The term counts of some papers of each sample."""
    found = TERMS.get(db, SAMPLES, TERMS.hashes(db, SAMPLES))
    in_turn = chain.from_iterable(zip_longest(*(found[key].split() for key in sorted(found))))
    return [bytes.fromhex(counts.decode()) for counts in filter(None, in_turn)][:most]
