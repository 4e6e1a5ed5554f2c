"""A reader's own lists of papers."""

from enum import StrEnum

from recommender.store import messages, rows
from recommender.store.rows import StoredPaper
from recommender.store.statements import Stance
from recommender.usecases.reader.opinions import stored_opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.workspace import Workspace


class Shelf(StrEnum):
    SAVED = "saved"
    DONE = "done"
    LIKED = "liked"
    DISLIKED = "disliked"
    SENT = "sent"


def papers_on(workspace: Workspace, reader: Reader, shelf: Shelf) -> list[StoredPaper]:
    """The newest first."""
    if shelf is Shelf.SENT:
        return _sent(workspace, reader)
    opinions = stored_opinions(workspace, reader)
    if shelf in (Shelf.SAVED, Shelf.DONE):
        done = shelf is Shelf.DONE
        return [entry.stored for entry in opinions.saved.values() if bool(entry.done_at) == done]
    said = opinions.with_stance(Stance.LIKE if shelf is Shelf.LIKED else Stance.DISLIKE)
    said.sort(key=lambda s: (s.added or s.stated_at.date(), s.stated_at), reverse=True)
    return [statement.stored for statement in said]


def _sent(workspace: Workspace, reader: Reader) -> list[StoredPaper]:
    with workspace.store.read() as db:
        picks = [
            pick
            for message in messages.of_reader(db, reader.id)
            for pick in messages.picks_of(db, message.id)
        ]
        stored = rows.load(db, {key for key, _ in picks})
    return [StoredPaper(key, stored[key].work, pick.paper) for key, pick in picks]
