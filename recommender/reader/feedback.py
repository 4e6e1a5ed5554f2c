"""What a reader has liked, disliked, saved and been sent: their votes and profile together."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date

from recommender.ingest.lookups import complete, some_of
from recommender.paper import PaperList, StoredPaper
from recommender.reader.language import language_warnings
from recommender.reader.library import sync_library, untold
from recommender.reader.readers import Reader
from recommender.store import outbox, papers, reading_list
from recommender.store import votes as stored_votes
from recommender.store.reading_list import Saved
from recommender.vote import Rating, Vote
from recommender.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Feedback:
    """A reader's votes, reading list and sent papers. Every mapping is keyed by work."""

    votes: dict[int, Vote]
    """The vote that counts: the direct one or the profile's, whichever is newer."""
    in_profile: dict[int, Vote]
    """What the profile says, whether it counts or not."""
    saved: dict[int, Saved]
    sent: dict[int, date]
    known: set[int]
    """Voted on, saved or in the library: never recommended."""
    warnings: list[str] = field(default_factory=list)
    lookup_warnings: list[str] = field(default_factory=list)
    """Those of the warnings that come from looking up abstracts."""

    def rated(self, rating: Rating) -> list[Vote]:
        return [vote for vote in self.votes.values() if vote.rating is rating]

    def without(self, works: Collection[int]) -> "Feedback":
        """The feedback as if the reader had neither voted on nor saved these works."""
        votes = {work: said for work, said in self.votes.items() if work not in works}
        saved = {work: entry for work, entry in self.saved.items() if work not in works}
        return replace(self, votes=votes, saved=saved, known=self.known.difference(works))


def current_feedback(workspace: Workspace, reader: Reader) -> Feedback:
    """Read the libraries that changed, and look up the abstracts that are missing."""
    return _completed(workspace, reader, sync_library(workspace, reader))[0]


def completed_feedback(workspace: Workspace, reader: Reader, warnings: list[str]) -> Feedback:
    """The feedback after a `sync_library` that gave these warnings, less those told before."""
    feedback, unknown = _completed(workspace, reader, warnings)
    if not (reader.profile.about or any(v.stored.paper.text for v in feedback.rated(Rating.LIKE))):
        return feedback  # they may be why there is nothing to rank by
    return replace(feedback, warnings=untold(workspace, reader, feedback.warnings, unknown))


def _completed(
    workspace: Workspace, reader: Reader, warnings: list[str]
) -> tuple[Feedback, list[str]]:
    """The feedback with abstracts looked up, and the warning on any unknown identifiers."""
    feedback = stored_feedback(workspace, reader)
    lookup = complete(workspace, (s.stored.paper for s in _taught(feedback)))
    if lookup.changed:
        feedback = stored_feedback(workspace, reader)
    warnings = [*warnings, *lookup.warnings, *language_warnings(workspace, reader)]
    blank = [s.stored.paper.id for s in _taught(feedback) if not s.stored.paper.text]
    unknown = []
    if blank and not lookup.pending:
        unknown.append(
            f"No service knows {some_of(blank)}. Check the identifier, or give the paper's "
            f"title and abstract in {reader.place}."
        )
    failed = [*lookup.warnings, *unknown]
    return replace(feedback, warnings=warnings + unknown, lookup_warnings=failed), unknown


def stored_feedback(workspace: Workspace, reader: Reader, work: int | None = None) -> Feedback:
    """The feedback as it is stored, or only the votes and saved entry of one `work`."""
    with workspace.store.read() as db:
        said = stored_votes.of_reader(db, reader.id, work)
        saved = {entry.stored.work: entry for entry in reading_list.of_reader(db, reader.id, work)}
        sent = outbox.sent_works(db, reader.id) if work is None else {}
        other_versions = stored_votes.other_versions(db, reader.id) if work is None else set()
    written = sorted((s for s in said if not s.is_direct), key=lambda vote: vote.precedence)
    in_profile = {vote.stored.work: vote for vote in written}
    votes = dict(in_profile)
    for vote in sorted((s for s in said if s.is_direct), key=lambda s: s.stated_at):
        voted_on = vote.stored.work
        if winner := _newer(vote, in_profile.get(voted_on)):
            votes[voted_on] = winner
        else:
            votes.pop(voted_on, None)
            other_versions.discard(voted_on)
    return Feedback(votes, in_profile, saved, sent, {*votes, *saved, *other_versions})


def _newer(vote: Vote, written: Vote | None) -> Vote | None:
    if written is None:
        return None if vote.rating is Rating.NEUTRAL else vote
    if written.rating is not Rating.NEUTRAL and written.stated_at > vote.stated_at:
        return written
    return replace(vote, interest=written.interest)


def _taught(feedback: Feedback) -> list[Vote]:
    return feedback.rated(Rating.LIKE) + feedback.rated(Rating.DISLIKE)


def papers_on(workspace: Workspace, reader: Reader, which: PaperList) -> list[StoredPaper]:
    """The papers on one of the reader's lists, the newest first."""
    if which is PaperList.SENT:
        return _sent(workspace, reader)
    feedback = stored_feedback(workspace, reader)
    if which in (PaperList.SAVED, PaperList.DONE):
        done = which is PaperList.DONE
        return [entry.stored for entry in feedback.saved.values() if bool(entry.done_at) == done]
    said = feedback.rated(Rating.LIKE if which is PaperList.LIKED else Rating.DISLIKE)
    said.sort(key=lambda s: (s.added or s.stated_at.date(), s.stated_at), reverse=True)
    return [vote.stored for vote in said]


def _sent(workspace: Workspace, reader: Reader) -> list[StoredPaper]:
    with workspace.store.read() as db:
        picks = [
            pick
            for message in outbox.messages_of(db, reader.id)
            for pick in outbox.picks_of(db, message.id)
        ]
        stored = papers.load(db, {key for key, _ in picks})
    return [StoredPaper(key, stored[key].work, pick.paper) for key, pick in picks]
