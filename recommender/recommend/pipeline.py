"""The main job: ranking a pool for one reader, without what they know or muted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from recommender.errors import SourceError
from recommender.ranking.arrays import Mask
from recommender.reader.feedback import Feedback, completed_feedback
from recommender.reader.language import needs_every_vector
from recommender.reader.library import sync_library
from recommender.reader.readers import Reader
from recommender.reader.references import remember_list
from recommender.reader.steering import find_interest
from recommender.recommend.candidates import Given, gather
from recommender.recommend.pool import Pool, Rule
from recommender.recommend.scoring import Depth, Scored, examples_of, require_a_like, score_pool
from recommender.recommendation import Results
from recommender.store.deduplication import Deduplicator
from recommender.store.matching import same_by_title
from recommender.store.outbox import Pick
from recommender.store.papers import load
from recommender.store.reading_list import Saved
from recommender.store.tables import PUBLIC
from recommender.text import fold
from recommender.vote import Vote
from recommender.workspace import Workspace

FOLLOWED_SECTION = 5  # a common keyword matches dozens of papers a day


@dataclass(frozen=True)
class Ranked:
    scored: Scored
    feedback: Feedback
    eligible: Mask
    """By place in `scored`: those that may be shown."""
    followed: dict[int, Rule]
    """By row in the pool: the rule that matches."""
    considered: int

    def best(self, count: int, *, floor: bool = False) -> list[Pick]:
        """The first `count` papers, none weak if there is a `floor`; then the followed section."""
        scores, rows = self.scored.scores, self.scored.rows
        places = scores.order(count, self.eligible & ~scores.weak if floor else self.eligible)
        left = np.setdiff1d(
            np.flatnonzero(self.eligible & np.isin(rows, list(self.followed))), places
        )
        # An author's rare paper must not lose its place to the many that a keyword matches.
        wanted = sorted(
            map(int, left),
            key=lambda p: (
                self.followed[int(rows[p])].kind != "author",
                -scores.strength[p],
            ),
        )
        extra = sorted(wanted[:FOLLOWED_SECTION], key=lambda place: -scores.strength[place])
        return [*map(self.pick, places), *(self.pick(place, extra=True) for place in extra)]

    def pick(self, place: int, *, extra: bool = False) -> Pick:
        row = int(self.scored.rows[place])
        stored = self.scored.pool.stored[row]
        return stored.key, replace(
            self.scored.recommendation(place),
            sent=stored.work in self.feedback.sent,
            followed=str(self.followed.get(row, "")),
            extra=extra,
        )


def rank(
    workspace: Workspace,
    reader: Reader,
    feedback: Feedback,
    pool: Pool,
    *,
    count: int,
    depth: Depth = Depth.STORED,
    unsent: bool = False,
    including: Collection[int] = (),
    interest: str | None = None,
) -> Ranked | None:
    """Score a pool for a reader; `None` if nothing in it could be shown to them.

    `count` is how many papers will be wanted, `unsent` leaves out those that were sent, and the
    rows of `including` are scored even if a shortlist would pass them over. With an
    `interest`, only its papers may be shown.
    """
    examples = examples_of(reader, feedback)
    require_a_like(reader, feedback, examples)
    allowed = ~(owned(pool, feedback) | pool.mask(pool.matcher.matches(reader.profile.mute)))
    if unsent:
        allowed &= ~pool.mask_of_works(feedback.sent)
    if not allowed.any():
        return None
    followed = pool.matcher.matches(reader.profile.follow)
    authors = pool.mask(row for row, rule in followed.items() if rule.kind == "author")
    favoured = [allowed & authors, allowed & pool.mask(followed), pool.mask(including)]
    # A page of the inbox cannot wait for that; the daemon embeds for it.
    if depth is Depth.STORED and not workspace.memory and needs_every_vector(workspace, reader):
        depth = Depth.EXHAUSTIVE
    scored = score_pool(
        workspace,
        pool,
        examples,
        allowed,
        depth=depth,
        count=count,
        favoured=favoured,
        reader=reader,
        interest=interest,
    )
    eligible = allowed[scored.rows] & ~scored.copies
    eligible &= ~scored.silenced | pool.mask(followed)[scored.rows]
    if interest is not None:
        eligible &= np.array(scored.labels) == find_interest(scored.interests, interest).label
    return Ranked(scored, feedback, eligible, followed, int(allowed.sum()))


def with_best_abstracts(
    workspace: Workspace, reader: Reader, feedback: Feedback, pool: Pool, count: int
) -> tuple[Pool, list[str]]:
    """Some proceedings list only titles. The best of those get abstracts, and the rest drop out."""
    if workspace.settings.offline or all(paper.abstract for paper in pool.papers):
        return pool, []
    from recommender.sources import proceedings

    listed = [one for one in pool.stored if proceedings.has_page(one.paper, workspace.settings)]
    bare, wanted = {one.key for one in listed if not one.paper.abstract}, min(3 * count + 10, 150)
    titles = Pool(workspace, reader.id, listed)
    if not (bare and (ranked := rank(workspace, reader, feedback, titles, count=wanted))):
        return pool, []
    best = {key: pick.paper for key, pick in ranked.best(wanted) if key in bare}
    found, warnings = [], []
    try:
        with workspace.progress("Fetching abstracts", len(best)) as advance:
            for paper in best.values():
                found.append(proceedings.with_abstract(workspace.http, paper))
                advance(1)
    except SourceError as error:
        warnings.append(f"Some papers are ranked by their titles alone. {error}")
    with workspace.store.write() as db:
        Deduplicator(db, PUBLIC, workspace.clock()).add(found)
        completed = load(db, best).values()
    others = (one for one in pool.stored if one.key not in bare)
    return Pool(workspace, reader.id, [*others, *completed]), warnings


def owned(pool: Pool, feedback: Feedback) -> Mask:
    """The pool's papers that the reader has voted on, saved or has in their library."""
    kept: list[Vote | Saved] = [*feedback.votes.values(), *feedback.saved.values()]
    titled = ((fold(entry.stored.paper.title), entry.stored.paper) for entry in kept)
    namesakes = (
        row
        for title, paper in titled
        for row in pool.rows_by_title.get(title, ())
        if same_by_title(paper, pool.papers[row])
    )
    return pool.mask_of_works(feedback.known) | pool.mask(namesakes)


def recommend(
    workspace: Workspace,
    reader: Reader,
    *,
    given: Sequence[Given] = (),
    top: int | None = None,
    since: timedelta | None = None,
    depth: Depth = Depth.STORED,
    interest: str | None = None,
    numbered: bool = True,
) -> Results:
    """Refresh stale sources and rank their papers. Nothing is recorded as sent.

    If they are `numbered`, commands take a row number to mean a paper of this list.
    """
    count = top or reader.profile.digest.papers
    # The library is read first, so that a wrong profile is told before anything is fetched.
    library_warnings = sync_library(workspace, reader)
    candidates = gather(workspace, reader, given, since)
    feedback = completed_feedback(workspace, reader, library_warnings)
    pool, failures = with_best_abstracts(workspace, reader, feedback, candidates.pool, count)
    warnings = [*feedback.warnings, *candidates.warnings, *failures]
    ranked = rank(workspace, reader, feedback, pool, count=count, depth=depth, interest=interest)
    picks = ranked.best(count) if ranked else []
    warnings += ranked.scored.warnings if ranked else []
    if not picks:
        warnings.append(_why_empty(len(candidates.pool), ranked, interest))
    if numbered:
        remember_list(workspace, reader, [(key, pick.paper) for key, pick in picks])
    results = Results([pick for _, pick in picks], list(dict.fromkeys(warnings)))
    return replace(results, considered=ranked.considered if ranked else 0, failed=candidates.failed)


def _why_empty(listed: int, ranked: Ranked | None, interest: str | None) -> str:
    if ranked and interest is not None:
        return "No new paper is nearest to this interest. --since looks further back."
    if ranked and ranked.scored.silenced.any():
        return "Every new paper belongs to an interest that is silenced. See `recommend interests`."
    if listed:
        return f"All {listed} papers are in your library, voted on, saved or muted."
    return "The sources listed no papers in this period. --since looks further back."
