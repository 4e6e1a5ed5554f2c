"""The one path to a list: candidates, what the reader may see, scores, order and reasons.

`prepare` does all the fetching, and `rank` the rest. Reasons are written when a paper is picked.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from recommender.errors import SourceError, UsageError
from recommender.ingest.on_demand import Given
from recommender.ranking.arrays import Floats, Integers, Mask
from recommender.reader.feedback import Feedback, completed_feedback
from recommender.reader.language import needs_every_vector
from recommender.reader.library import sync_library
from recommender.reader.readers import Reader
from recommender.reader.references import remember_list
from recommender.reader.steering import find_interest
from recommender.recommend import filters, groups
from recommender.recommend.candidates import Candidates, gather, stored_pool
from recommender.recommend.groups import GroupRanked, Members
from recommender.recommend.pool import Pool
from recommender.recommend.rules import Rule
from recommender.recommend.scoring import Depth, Scored, examples_of, require_a_like, score_pool
from recommender.recommendation import Results
from recommender.store.deduplication import Deduplicator
from recommender.store.outbox import Pick
from recommender.store.papers import load
from recommender.store.tables import PUBLIC
from recommender.vote import Rating
from recommender.workspace import Workspace

FOLLOWED_SECTION = 5  # a common keyword matches dozens of papers a day


@dataclass(frozen=True)
class Ranked:
    """A pool as one person ranks it. A place is an index into `rows`."""

    scored: Scored
    feedback: Feedback
    eligible: Mask
    """By place: those that may be shown."""
    followed: dict[int, Rule]
    """By row in the pool: the rule that matches."""
    considered: int

    @property
    def rows(self) -> Integers:
        return self.scored.rows

    @property
    def strength(self) -> Floats:
        return self.scored.scores.strength

    @property
    def warnings(self) -> list[str]:
        return self.scored.warnings

    def order(self, count: int, *, floor: bool = False) -> list[int]:
        """The first `count` places, none of them weak if there is a `floor`."""
        scores = self.scored.scores
        return scores.order(count, self.eligible & ~scores.weak if floor else self.eligible)

    def also_followed(self, listed: Collection[int]) -> list[int]:
        """The best places that a `follow` rule matches, besides the `listed` ones."""
        places = np.flatnonzero(self.eligible & np.isin(self.rows, list(self.followed))).tolist()
        kinds = {p: self.followed[int(self.rows[p])].kind for p in places if p not in listed}
        # An author's rare paper must not lose its place to the many that a keyword matches.
        wanted = sorted(kinds, key=lambda place: (kinds[place] != "author", -self.strength[place]))
        return sorted(wanted[:FOLLOWED_SECTION], key=lambda place: -self.strength[place])

    def best(self, count: int, *, floor: bool = False) -> list[Pick]:
        """The list: the first papers with their reasons, and then the followed section."""
        places = self.order(count, floor=floor)
        extra = self.also_followed(places)
        return [*map(self.pick, places), *(self.pick(place, extra=True) for place in extra)]

    def pick(self, place: int, *, extra: bool = False) -> Pick:
        row = int(self.rows[place])
        stored = self.scored.pool.stored[row]
        return stored.key, replace(
            self.scored.recommendation(place),
            sent=stored.work in self.feedback.sent,
            followed=str(self.followed.get(row, "")),
            extra=extra,
        )


def has_taste(reader: Reader, feedback: Feedback) -> bool:
    return any(vote.rating is Rating.LIKE for vote in examples_of(reader, feedback))


def require_taste(reader: Reader, feedback: Feedback) -> None:
    """Raise `ProfileError` for a person who likes nothing. A group goes by its members' likes."""
    if not reader.profile.members:
        require_a_like(reader, feedback, examples_of(reader, feedback))


def rank(
    workspace: Workspace,
    reader: Reader,
    feedback: Feedback,
    pool: Pool,
    *,
    count: int,
    members: Members = (),
    depth: Depth = Depth.STORED,
    unsent: bool = False,
    allowed: Mask | None = None,
    including: Collection[int] = (),
    interest: str | None = None,
) -> Ranked | GroupRanked | None:
    """Rank a pool for a person, or for a group of `members`; `None` if nothing can be shown.

    `count` is how many papers will be wanted. `unsent` leaves out those that were sent, and
    `allowed` replaces all the usual filters. The rows of `including` are scored even if a
    shortlist would pass them over. With an `interest`, only its papers may be shown.
    """
    if allowed is None:
        allowed = filters.allowed(reader, feedback, pool, unsent=unsent)
    if not reader.profile.members:
        return rank_for_person(
            workspace, reader, feedback, pool, allowed, count, depth, including, interest
        )
    if interest is not None:
        raise UsageError(f"{reader.name} is a group, and has no interests. Ask for a member's.")
    return _rank_for_group(workspace, members, pool, allowed, count, depth, including)


def rank_for_person(
    workspace: Workspace,
    reader: Reader,
    feedback: Feedback,
    pool: Pool,
    allowed: Mask,
    count: int,
    depth: Depth = Depth.STORED,
    including: Collection[int] = (),
    interest: str | None = None,
) -> Ranked | None:
    examples = examples_of(reader, feedback)
    if not (allowed.any() and any(vote.rating is Rating.LIKE for vote in examples)):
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
    eligible &= ~(scored.silenced | scored.own) | pool.mask(followed)[scored.rows]
    if interest is not None:
        eligible &= np.array(scored.labels) == find_interest(scored.interests, interest).label
    return Ranked(scored, feedback, eligible, followed, int(allowed.sum()))


def _rank_for_group(
    workspace: Workspace,
    members: Members,
    pool: Pool,
    allowed: Mask,
    count: int,
    depth: Depth,
    including: Collection[int],
) -> GroupRanked:
    lists, strengths, warnings, news = {}, {}, [], set()
    works = {pool.stored[row].work for row in np.flatnonzero(allowed).tolist()}
    for member, feedback in members:
        own = workspace.with_model(member.profile.model)
        # A name that was missing from a paper would give away a vote on it.
        blind = feedback.without(works)
        blind = blind if has_taste(member, blind) else feedback
        theirs = allowed & filters.allowed(member, blind, pool)
        if ranked := rank_for_person(
            own, member, blind, pool.embedded_by(own), theirs, count, depth, including
        ):
            lists[member.name] = rows = ranked.rows[ranked.order(2 * count, floor=True)].tolist()
            strengths[member.name] = np.zeros(len(pool))
            strengths[member.name][ranked.rows] = ranked.strength * ranked.eligible
            owned = filters.owned(pool, feedback)
            news |= {row for row in rows if not owned[row]}
            warnings += ranked.warnings
    # In a group with more members than papers, another one goes first each day.
    names = list(lists)
    turn = workspace.clock().toordinal() * count % max(len(names), 1)
    lists = {
        name: [row for row in lists[name] if row in news][:count]
        for name in names[turn:] + names[:turn]
    }
    return GroupRanked(pool, lists, strengths, allowed, list(dict.fromkeys(warnings)))


def rank_stored(
    workspace: Workspace, reader: Reader, feedback: Feedback, count: int, *, unsent: bool = False
) -> tuple[Pool, Ranked | GroupRanked | None]:
    """Rank what the store has of the reader's sources, for a page that cannot wait for a fetch."""
    reader, people, _ = groups.assemble(workspace, reader)
    pool = stored_pool(workspace, reader)
    members = groups.with_feedback(workspace, people, fetch=False)
    return pool, rank(
        workspace, reader, feedback, pool, count=count, members=members, unsent=unsent
    )


@dataclass(frozen=True, slots=True)
class Prepared:
    """All that a ranking on demand needs. The candidates' warnings are all that there are."""

    feedback: Feedback
    members: Members
    candidates: Candidates


def prepare(
    workspace: Workspace,
    reader: Reader,
    given: Sequence[Given],
    since: timedelta | None,
    count: int,
    *,
    may_fail: bool = False,
) -> Prepared:
    """Read the reader's libraries, refresh stale sources, and look up missing abstracts."""
    # The library is read first, so that a wrong profile is told before anything is fetched.
    library_warnings = sync_library(workspace, reader)
    reader, people, problems = groups.assemble(workspace, reader)
    found = gather(workspace, reader, given, since, may_fail=may_fail)
    feedback = completed_feedback(workspace, reader, library_warnings)
    members = groups.with_feedback(workspace, people, fetch=True)
    pool, failures = with_best_abstracts(workspace, reader, feedback, found.pool, count, members)
    warnings = [*problems, *feedback.warnings, *found.warnings, *failures]
    return Prepared(feedback, members, replace(found, pool=pool, warnings=warnings))


def with_best_abstracts(
    workspace: Workspace,
    reader: Reader,
    feedback: Feedback,
    pool: Pool,
    count: int,
    members: Members,
) -> tuple[Pool, list[str]]:
    """Some proceedings list only titles. Fetch the abstracts of the best, and drop the rest."""
    if workspace.settings.offline or all(paper.abstract for paper in pool.papers):
        return pool, []
    from recommender.sources import proceedings

    listed = [one for one in pool.stored if proceedings.has_page(one.paper, workspace.settings)]
    bare, wanted = {one.key for one in listed if not one.paper.abstract}, min(3 * count + 10, 150)
    titles = Pool(workspace, reader.id, listed)
    ranked = bare and rank(workspace, reader, feedback, titles, count=wanted, members=members)
    if not ranked:
        return pool, []
    places = ranked.order(wanted)
    places += ranked.also_followed(places) if isinstance(ranked, Ranked) else []
    rows = ranked.rows[places].tolist()
    best = {one.key: one.paper for row in rows if (one := titles.stored[row]).key in bare}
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


def recommend(
    workspace: Workspace,
    reader: Reader,
    *,
    given: Sequence[Given] = (),
    top: int | None = None,
    since: timedelta | None = None,
    depth: Depth = Depth.STORED,
    interest: str | None = None,
    unsent: bool = False,
    numbered: bool = True,
) -> Results:
    """Refresh stale sources and rank their papers. Nothing is recorded as sent.

    If they are `numbered`, commands take a row number to mean a paper of this list.
    """
    count = top or reader.profile.digest.papers
    prepared = prepare(workspace, reader, given, since, count)
    feedback, candidates = prepared.feedback, prepared.candidates
    require_taste(reader, feedback)
    ranked = rank(
        *(workspace, reader, feedback, candidates.pool),
        count=count,
        members=prepared.members,
        depth=depth,
        unsent=unsent,
        interest=interest,
    )
    picks = ranked.best(count) if ranked else []
    warnings = [*candidates.warnings, *(ranked.warnings if ranked else [])]
    if not picks:
        warnings.append(_why_empty(len(candidates.pool), ranked, interest, unsent))
    if numbered:
        remember_list(workspace, reader, [(key, pick.paper) for key, pick in picks])
    results = Results([pick for _, pick in picks], list(dict.fromkeys(warnings)))
    return replace(results, considered=ranked.considered if ranked else 0, failed=candidates.failed)


def _why_empty(
    listed: int, ranked: Ranked | GroupRanked | None, interest: str | None, unsent: bool
) -> str:
    if not listed:
        return "The sources listed no papers in this period. --since looks further back."
    if isinstance(ranked, GroupRanked):
        return "No paper suits a member."
    if ranked and interest is not None:
        return "No new paper is nearest to this interest. --since looks further back."
    if ranked and ranked.scored.silenced.any():
        return "Every new paper belongs to an interest that is silenced. See `recommend interests`."
    sent = "were sent, or " if unsent else ""
    return f"All {listed} papers {sent}are in your library, voted on, saved or muted."
