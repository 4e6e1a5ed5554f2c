"""The main job: a profile in, ranked papers out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from recommender.recommendation import Results
from recommender.usecases.collecting.candidates import Given, gather
from recommender.usecases.reader.library import sync_library
from recommender.usecases.reader.opinions import current_opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.reader.references import shown
from recommender.usecases.recommending.ranked import rank
from recommender.usecases.recommending.scoring import Depth
from recommender.usecases.workspace import Workspace


def recommend(
    workspace: Workspace,
    reader: Reader,
    *,
    given: Sequence[Given] = (),
    top: int | None = None,
    since: timedelta | None = None,
    depth: Depth = Depth.STORED,
) -> Results:
    """Refresh stale sources and rank their papers. Nothing is recorded as sent."""
    count = top or reader.profile.digest.papers
    # The library is read first, so that a wrong profile is told before anything is fetched.
    sync_library(workspace, reader, fetch=False)
    candidates = gather(workspace, reader, given, since)
    opinions = current_opinions(workspace, reader)
    warnings = [*opinions.warnings, *candidates.warnings]
    ranked = rank(workspace, reader, opinions, candidates.pool, count=count, depth=depth)
    picks = ranked.best(count) if ranked else []
    warnings += ranked.scored.warnings if ranked else []
    if not picks:
        warnings.append(_why_empty(len(candidates.pool)))
    results = shown(workspace, reader, picks, warnings)
    return replace(results, considered=ranked.considered if ranked else 0, failed=candidates.failed)


def _why_empty(listed: int) -> str:
    if listed:
        return f"All {listed} papers are in your library, voted on, saved or muted."
    return "The sources listed no papers in this period. --since looks further back."
