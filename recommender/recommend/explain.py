"""Why a paper stands where it does, or was not shown at all."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

import numpy as np

from recommender import identifiers
from recommender.paper import Paper, StoredPaper
from recommender.reader import references
from recommender.reader.feedback import Feedback, completed_feedback
from recommender.reader.library import sync_library
from recommender.reader.readers import Reader
from recommender.recommend.candidates import Given, gather
from recommender.recommend.pipeline import Ranked, owned, rank
from recommender.recommend.pool import Matcher, Pool, listed_in
from recommender.recommendation import Recommendation
from recommender.store import listings
from recommender.store.listings import Window
from recommender.store.tables import PUBLIC, SourceRow
from recommender.vote import Rating
from recommender.workspace import Workspace

ORDERED = 200  # further down, the score alone gives the rank


@dataclass(frozen=True, slots=True)
class Why:
    paper: Paper
    state: str
    """`shown`, `ranked`, `below_floor`, `already_sent`, `not_listed`, `never_fetched`, `muted`,
    `in_library`, `voted`, `saved`, `withdrawn` or `no_text`."""
    explanation: str
    rank: int | None = None
    recommendation: Recommendation | None = None
    warnings: list[str] = field(default_factory=list)


def why(
    workspace: Workspace,
    reader: Reader,
    named: str,
    given: Sequence[Given] = (),
    since: timedelta | None = None,
) -> Why:
    library_warnings = sync_library(workspace, reader)
    papers: list[StoredPaper] = []
    asked: list[SourceRow] = []
    warnings: list[str] = []
    if given or reader.profile.sources:
        candidates = gather(workspace, reader, given, since, may_fail=True)
        papers, warnings = candidates.pool.stored, candidates.warnings
        asked = candidates.sources
    feedback = completed_feedback(workspace, reader, library_warnings)
    if target := references.find(workspace, reader, named):
        answer = _kept_out(reader, feedback, target) or _placed(
            workspace, reader, feedback, target, papers, asked
        )
    else:
        identifier = identifiers.parse(named) or named
        answer = Why(
            Paper(identifiers=(identifier,), url=identifiers.link(identifier)),
            "never_fetched",
            "It was never fetched: none of your sources has listed it. Add its category or "
            "journal under `sources:` to see such papers.",
        )
    return replace(answer, warnings=[*feedback.warnings, *warnings, *answer.warnings])


def _kept_out(reader: Reader, feedback: Feedback, target: StoredPaper) -> Why | None:
    paper, said = target.paper, feedback.votes.get(target.work)
    if said and said.rating is not Rating.NEUTRAL and said.is_direct:
        return Why(paper, "voted", f"Not shown: you {said.rating}d it on {said.stated_at:%F}.")
    if said and said.rating is Rating.DISLIKE:
        return Why(paper, "voted", "Not shown: your profile lists it as disliked.")
    if target.work in feedback.saved:
        return Why(paper, "saved", "Not shown: it is already on your reading list.")
    if target.work in feedback.known:
        return Why(paper, "in_library", "Not shown: it is already in your library.")
    if rule := Matcher([paper]).matches(reader.profile.mute).get(0):
        return Why(paper, "muted", f"Not shown: it is muted by the rule “{rule}”.")
    if paper.withdrawn:
        return Why(paper, "withdrawn", "Not shown: it was withdrawn.")
    if not paper.text:
        return Why(paper, "no_text", "Not shown: it has no title or abstract to rank it by.")
    return None


def _placed(
    workspace: Workspace,
    reader: Reader,
    feedback: Feedback,
    target: StoredPaper,
    papers: list[StoredPaper],
    asked: list[SourceRow],
) -> Why:
    papers, among, absence = _among(workspace, reader, target, papers, asked)
    pool = Pool(workspace, reader.id, [*papers, target])
    if (row := pool.row_of.get(target.work)) is None:
        return Why(target.paper, "withdrawn", "Not shown: a version of it was withdrawn.")
    count = reader.profile.digest.papers
    ranked = rank(workspace, reader, feedback, pool, count=count, including=[row])
    place = int(np.searchsorted(ranked.scored.rows, row)) if ranked else 0
    if not ranked or owned(pool, feedback)[row] or ranked.scored.copies[place]:
        cause = "Not shown: it is a near-copy of a paper that is already in your library."
        return Why(target.paper, "in_library", cause)
    if ranked.scored.silenced[place] and not ranked.eligible[place]:
        cause = f"Not shown: you silenced its interest, “{ranked.scored.labels[place]}”."
        return Why(target.paper, "muted", cause)
    pick, position = ranked.pick(place)[1], _position(ranked, place)
    state = "shown" if position <= count else "ranked"
    verb = "would rank" if absence else "ranks"
    lines = [f"It {verb} {position} of {ranked.considered}{among}, with a score of {pick.score}."]
    if position > count:
        lines.append(f"A list shows the first {count}.")
    if pick.weak:
        state = "below_floor"
        lines.append("It is below the floor: a weak match, which a digest leaves out.")
    if absence:
        state, lines = "not_listed", [absence, *lines]
    if day := feedback.sent.get(target.work):
        state, lines = "already_sent", [f"It was already sent to you on {day}.", *lines]
    return Why(pick.paper, state, " ".join(lines), position, pick, ranked.scored.warnings)


def _among(
    workspace: Workspace,
    reader: Reader,
    target: StoredPaper,
    papers: list[StoredPaper],
    asked: list[SourceRow],
) -> tuple[list[StoredPaper], str, str]:
    """The papers to compare it with, where they are from, and why it is none of them."""
    if any(found.work == target.work for found in papers):
        return papers, "", ""
    with workspace.store.read() as db:
        listed = listings.listings_of(db, target.work, (PUBLIC, reader.id))
    for source, listing in listed:
        if source.id in {one.id for one in asked}:
            when = listing.date or (source.owner != PUBLIC and target.paper.year)
            cause = f"{source.label} listed it on {when or listing.listed_on}, before the period"
            return papers, "", f"Not shown: {cause} (see --since)."
    if files := [source for source, _ in listed if source.owner == reader.id]:
        return listed_in(workspace, [Window(files[-1].id)]), f" in {files[-1].label}", ""
    return papers, "", "Not shown: none of your sources has listed it."


def _position(ranked: Ranked, place: int) -> int:
    scores = ranked.scored.scores
    order = scores.order(ORDERED, ranked.eligible)
    if place in order:
        return order.index(place) + 1
    ahead = ranked.eligible & (scores.strength > scores.strength[place])
    return max(int(ahead.sum()), len(order)) + 1
