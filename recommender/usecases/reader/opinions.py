"""Where a reader stands on each paper, once votes and the profile are weighed."""

from dataclasses import dataclass, field, replace
from datetime import date

from recommender.store import messages, reading_list, statements
from recommender.store.reading_list import Saved
from recommender.store.statements import Stance, Statement
from recommender.usecases.collecting.lookups import complete, some_of
from recommender.usecases.reader.library import PRECEDENCE, sync_library
from recommender.usecases.reader.readers import Reader
from recommender.usecases.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Opinions:
    """Every mapping is by work."""

    standing: dict[int, Statement]
    """The statement that counts."""
    claimed: dict[int, Statement]
    """What the profile says, whether it counts or not."""
    saved: dict[int, Saved]
    sent: dict[int, date]
    known: set[int]
    """Voted on, saved or in the library: never recommended."""
    warnings: list[str] = field(default_factory=list)

    def with_stance(self, stance: Stance) -> list[Statement]:
        return [statement for statement in self.standing.values() if statement.stance is stance]


def current_opinions(workspace: Workspace, reader: Reader) -> Opinions:
    """Read the libraries that changed, and look up the abstracts that are missing."""
    warnings = sync_library(workspace, reader)
    opinions = stored_opinions(workspace, reader)
    lookup = complete(workspace, (s.stored.paper for s in _taught(opinions)))
    if lookup.changed:
        opinions = stored_opinions(workspace, reader)
    warnings += lookup.warnings
    unknown = [s.stored.paper.id for s in _taught(opinions) if not s.stored.paper.text]
    if unknown and not lookup.warnings:
        warnings.append(
            f"No service knows {some_of(unknown)}. Check the identifier, or give the paper's "
            f"title and abstract in {reader.place}."
        )
    return replace(opinions, warnings=warnings)


def stored_opinions(workspace: Workspace, reader: Reader) -> Opinions:
    with workspace.store.read() as db:
        said = statements.of_reader(db, reader.id)
        saved = {entry.stored.work: entry for entry in reading_list.of_reader(db, reader.id)}
        sent = messages.sent_works(db, reader.id)
        other_versions = statements.other_versions(db, reader.id)
    claims = sorted((s for s in said if not s.voted), key=_weight)
    claimed = {claim.stored.work: claim for claim in claims}
    standing = dict(claimed)
    for vote in sorted((s for s in said if s.voted), key=lambda s: s.stated_at):
        work = vote.stored.work
        if winner := _newer(vote, claimed.get(work)):
            standing[work] = winner
        else:
            standing.pop(work, None)
            other_versions.discard(work)
    return Opinions(standing, claimed, saved, sent, {*standing, *saved, *other_versions})


def _weight(claim: Statement) -> tuple[int, bool, bool]:
    """Of a paper that a profile names several times, the fullest entry counts."""
    return PRECEDENCE.index(claim.stance), bool(claim.interest), bool(claim.added)


def _newer(vote: Statement, claim: Statement | None) -> Statement | None:
    if claim is None:
        return None if vote.stance is Stance.NEUTRAL else vote
    if claim.stance is not Stance.NEUTRAL and claim.stated_at > vote.stated_at:
        return claim
    return replace(vote, interest=claim.interest)


def _taught(opinions: Opinions) -> list[Statement]:
    return opinions.with_stance(Stance.LIKE) + opinions.with_stance(Stance.DISLIKE)
