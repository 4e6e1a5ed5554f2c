"""Why a paper stands where it does, or was not shown at all."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial

import numpy as np

from recommender import identifiers
from recommender.ingest.on_demand import Given
from recommender.ingest.sources import SourceState
from recommender.notices import does_not_stand
from recommender.paper import Paper, StoredPaper
from recommender.reader import references
from recommender.reader.feedback import Feedback
from recommender.reader.readers import Reader
from recommender.recommend import filters
from recommender.recommend.groups import GroupRanked
from recommender.recommend.pipeline import Prepared, Ranked, prepare, rank, require_taste
from recommender.recommend.pool import Pool, listed_in
from recommender.recommendation import Recommendation
from recommender.store import listings
from recommender.store.listings import Window
from recommender.store.tables import PUBLIC
from recommender.vote import Rating
from recommender.workspace import Workspace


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
    """Where the paper stands in the list that `recommend` would give, or what keeps it out."""
    prepared = prepare(workspace, reader, given, since, reader.profile.digest.papers, may_fail=True)
    if target := references.find(workspace, reader, named):
        answer = _kept_out(reader, prepared.feedback, target) or _placed(
            workspace, reader, prepared, target
        )
    else:
        identifier = identifiers.parse(named) or named
        answer = Why(
            Paper(identifiers=(identifier,), url=identifiers.link(identifier)),
            "never_fetched",
            "It was never fetched: none of your sources has listed it. Add its category or "
            "journal under `sources:` to see such papers.",
        )
    return replace(answer, warnings=[*prepared.candidates.warnings, *answer.warnings])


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
    if rule := filters.muted(reader, [paper]).get(0):
        return Why(paper, "muted", f"Not shown: it is muted by the rule “{rule}”.")
    if does_not_stand(paper):
        cause = "it was withdrawn" if paper.withdrawn else "it is a notice, or was retracted"
        return Why(paper, "withdrawn", f"Not shown: {cause}.")
    if not paper.text:
        return Why(paper, "no_text", "Not shown: it has no title or abstract to rank it by.")
    return None


def _placed(workspace: Workspace, reader: Reader, prepared: Prepared, target: StoredPaper) -> Why:
    feedback, found = prepared.feedback, prepared.candidates
    require_taste(reader, feedback)
    papers, among, absence = _among(workspace, reader, target, found.pool.stored, found.sources)
    pool = Pool(workspace, reader.id, [*papers, target])
    if (row := pool.row_of.get(target.work)) is None:
        return Why(target.paper, "withdrawn", "Not shown: a version of it was withdrawn.")
    count = reader.profile.digest.papers
    ranking = partial(rank, reader=reader, feedback=feedback, members=prepared.members)
    ranked = ranking(workspace, pool=pool, count=count)
    is_shortlisted = ranked is None or row in ranked.rows
    if not is_shortlisted:
        ranked = ranking(workspace, pool=pool, count=count, including=[row])
    if isinstance(ranked, GroupRanked):
        answer = _in_group(ranked, row, count)
    elif hidden := _hidden(ranked, pool, row):
        return hidden
    elif ranked:
        place = int(np.searchsorted(ranked.rows, row))
        ordered: Ranked | GroupRanked = ranked
        if not is_shortlisted:  # among the shortlisted alone, it would seem to be the 200th
            by_words = workspace.read_only().with_model("none")
            ordered = ranking(by_words, pool=pool.embedded_by(by_words), count=count) or ranked
        order = ordered.rows[ordered.order(len(pool))].tolist()
        position = order.index(row) + 1 if row in order else len(order)
        verb = "would rank" if absence else "ranks"
        standing = f"{verb} {position} of {ranked.considered}{among}"
        answer = _in_list(ranked, place, standing, position if is_shortlisted else None, count)
    if absence:
        answer = replace(answer, state="not_listed", explanation=f"{absence} {answer.explanation}")
    if day := feedback.sent.get(target.work):
        explanation = f"It was already sent to you on {day}. {answer.explanation}"
        answer = replace(answer, state="already_sent", explanation=explanation)
    return answer


def _hidden(ranked: Ranked | None, pool: Pool, row: int) -> Why | None:
    """The answer for a paper that only the ranking shows to be a copy, their own, or silenced."""
    place, paper = int(np.searchsorted(ranked.rows, row)) if ranked else 0, pool.papers[row]
    if not ranked or filters.owned(pool, ranked.feedback)[row] or ranked.scored.copies[place]:
        cause = "Not shown: it is a near-copy of a paper that is already in your library."
        return Why(paper, "in_library", cause)
    if ranked.eligible[place]:
        return None
    if ranked.scored.own[place]:
        cause = "Not shown: it is by the author of nearly all your likes, who is taken to be you."
        return Why(paper, "in_library", f"{cause} Put them under `follow:` to see their papers.")
    cause = f"Not shown: you silenced its interest, “{ranked.scored.labels[place]}”."
    return Why(paper, "muted", cause)


def _in_list(ranked: Ranked, place: int, standing: str, position: int | None, count: int) -> Why:
    """A paper that the shortlist leaves out has no `position`, and its standing is by TF-IDF."""
    pick = ranked.pick(place)[1]
    state = "shown" if position and position <= count else "ranked"
    if position:
        lines = [f"It {standing}, with a score of {pick.score}."]
        lines += [f"A list shows the first {count}."] if position > count else []
    else:
        lines = [
            f"By its words alone it {standing}, which keeps it off the shortlist of papers that",
            f"are embedded. With --exhaustive, it has a score of {pick.score}.",
        ]
    if pick.weak:
        state = "below_floor"
        lines.append("It is below the floor: a weak match, which a digest leaves out.")
    return Why(pick.paper, state, " ".join(lines), position, pick, ranked.warnings)


def _in_group(ranked: GroupRanked, row: int, count: int) -> Why:
    """It says no more of the members than the group's list would."""
    order, pick = ranked.order(count), ranked.pick(row)[1]
    position = order.index(row) + 1 if row in order else None
    if not pick.members:
        explanation = f"It is not among any member's first {count} papers."
        return Why(pick.paper, "ranked", explanation, None, None, ranked.warnings)
    suits = f"It is among the first {count} papers for {' and '.join(pick.members)}"
    if position:
        explanation = f"{suits}, and is number {position} in the group's list."
        return Why(pick.paper, "shown", explanation, position, pick, ranked.warnings)
    explanation = f"{suits}, but the group's list has no room for it."
    return Why(pick.paper, "ranked", explanation, None, None, ranked.warnings)


def _among(
    workspace: Workspace,
    reader: Reader,
    target: StoredPaper,
    papers: list[StoredPaper],
    asked: list[SourceState],
) -> tuple[list[StoredPaper], str, str]:
    """The papers to compare it with, where they are from, and why it is none of them."""
    if any(found.work == target.work for found in papers):
        return papers, "", ""
    with workspace.store.read() as db:
        listed = listings.listings_of(db, target.work, (PUBLIC, reader.id))
    for source, listing in listed:
        if source.id in {one.row.id for one in asked}:
            when = listing.date or (source.owner != PUBLIC and target.paper.year)
            cause = f"{source.label} listed it on {when or listing.listed_on}, before the period"
            return papers, "", f"Not shown: {cause} (see --since)."
    if files := [source for source, _ in listed if source.owner == reader.id]:
        return listed_in(workspace, [Window(files[-1].id)]), f" in {files[-1].label}", ""
    return papers, "", "Not shown: none of your sources has listed it."
