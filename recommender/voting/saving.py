"""Taking saved papers from the outbox to the places that `save_to` names.

Each place ignores a paper that it has, so processes need no lock, and a retry is always safe.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from recommender.background import in_background
from recommender.errors import DeliveryError, SourceError
from recommender.files import explained, replacing
from recommender.ingest.lookups import complete
from recommender.messages.wording import reasons
from recommender.paper import Paper, StoredPaper
from recommender.profile.saving import NotesTarget, SaveTarget, by_name
from recommender.reader.feedback import stored_feedback
from recommender.reader.readers import Reader
from recommender.store import listings, outbox, papers, reading_list
from recommender.store.database import Session
from recommender.store.listings import with_entries
from recommender.store.outbox import Waiting
from recommender.store.tables import ChannelRow
from recommender.vote import Rating
from recommender.workspace import Workspace

if TYPE_CHECKING:
    from recommender.sources import Http


def post(db: Session, reader: Reader, paper: StoredPaper, now: datetime) -> None:
    """Put a paper that has come onto the reading list into the outbox, for each place."""
    outbox.post_save(db, reader.id, paper.key, now, by_name(reader.profile.save_to))


def owed(workspace: Workspace, reader: Reader) -> list[tuple[ChannelRow, list[Waiting]]]:
    """Each place that papers wait for, or whose last try failed, with those papers."""
    if not (targets := by_name(reader.profile.save_to)):
        return []
    with workspace.store.read() as db:
        waiting = outbox.waiting(db, reader.id).get(reader.id, {})
        known = outbox.channels(db, reader.id).get(reader.id, {})
    # A try that hung may fail after another has delivered everything.
    failed = {name for name, channel in known.items() if channel.error}
    return [
        (known.get(name) or ChannelRow(reader=reader.id, name=name), waiting.get(name, []))
        for name in sorted((waiting.keys() | failed) & targets.keys())
    ]


def deliver_soon(workspace: Workspace, reader: Reader) -> None:
    """Deliver in the background, since a page must not wait for Zotero."""
    if reader.profile.save_to:
        in_background(partial(deliver_now, workspace, reader))


def deliver_now(workspace: Workspace, reader: Reader) -> list[str]:
    """Deliver all that waits for this reader, whatever the back-off. Gives warnings."""
    warnings = []
    for channel, waiting in owed(workspace, reader):
        warnings += deliver(workspace, reader, channel, waiting)
        if channel.error:
            retry = "The daemon, or the next `recommend save`, tries again."
            warnings.append(f"{channel.name}: {channel.error} {retry}")
    return warnings


def deliver(
    workspace: Workspace,
    reader: Reader,
    channel: ChannelRow,
    waiting: Sequence[Waiting],
    beat: Callable[[], None] = lambda: None,
) -> list[str]:
    """Take the waiting papers to one place. Gives a line on each that was there already."""
    remarks, problems = [], []
    try:
        add = _writer(workspace, reader, by_name(reader.profile.save_to)[channel.name])
        for one in waiting:
            beat()
            try:
                found = _still_saved(workspace, reader, int(one.message.label))
                if found and not add(*found):
                    remarks.append(f"{channel.name} has {found[0].paper.id}, and is left as it is.")
            except DeliveryError as error:  # one paper's fault must not hold up the others
                problems.append(str(error))
                continue
            one.delivery.done_at = workspace.clock()
            with workspace.store.write() as db:
                outbox.mark(db, one.delivery)
    except SourceError as error:
        problems.insert(0, str(error))
    with workspace.store.write() as db:
        outbox.record_attempt(db, channel, next(iter(problems), ""), workspace.clock())
    return remarks


def check(http: "Http", target: SaveTarget) -> str:
    """Whether papers could be saved there. Nothing is left behind."""
    if isinstance(target, NotesTarget):
        folder = next(one for one in (target.notes, *target.notes.parents) if os.path.lexists(one))
        with _writing_notes(target.notes):
            TemporaryFile(dir=folder).close()
        return f"notes can be written to {target.notes}"
    from recommender.sources.zotero_saving import ZoteroWriter

    if http.settings.offline:
        return "not asked while offline"
    return ZoteroWriter(http, target.zotero).check()


def _writer(
    workspace: Workspace, reader: Reader, target: SaveTarget
) -> Callable[[StoredPaper, list[str]], bool]:
    if isinstance(target, NotesTarget):
        return partial(_write_note, workspace, reader, target.notes)
    from recommender.sources.zotero_saving import Contents, ZoteroWriter

    library = ZoteroWriter(workspace.http, target.zotero)

    @cache
    def contents() -> Contents:
        with workspace.store.read() as db:
            row = listings.find_source(db, reader.id, library.key)
        found = library.contents(Contents.model_validate(row.position if row else {}))
        with workspace.store.write() as db:
            listings.source_for(db, reader.id, library.key, "Zotero").position = found.model_dump()
        return found

    return lambda stored, names: library.add(stored.paper, names, contents())


def _still_saved(
    workspace: Workspace, reader: Reader, key: int
) -> tuple[StoredPaper, list[str]] | None:
    """The paper and the names of all its versions, unless the save was undone meanwhile."""
    with workspace.store.read() as db:
        if not reading_list.holds(db, reader.id, key):
            return None
        paper = papers.load(db, [key])[key].paper
    complete(workspace, [paper])
    with workspace.store.read() as db:
        stored = papers.load(db, [key])[key]
        (paper,) = with_entries(db, reader.id, [stored])
        versions = papers.versions(db, reader.id, stored.work)
    if not paper.text:
        raise DeliveryError(f"{paper.id} has no title yet. If it is mistyped, forget it.")
    return StoredPaper(key, stored.work, paper), _names(versions)


def _names(versions: Sequence[Paper]) -> list[str]:
    """The identifiers of all versions, then their text ids, in the same order on any machine."""
    identifiers = {name for paper in versions for name in paper.identifiers}
    return sorted(identifiers) + sorted({paper.text_id for paper in versions})


def _write_note(
    workspace: Workspace, reader: Reader, folder: Path, stored: StoredPaper, names: list[str]
) -> bool:
    from recommender.messages import notes

    today = workspace.clock().astimezone(reader.profile.digest.zone).date()
    text = notes.write(stored.paper, _reasons(workspace, reader, stored), today)
    endings = tuple(map(notes.file_ending, names))
    with _writing_notes(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if any(file.name.endswith(endings) for file in folder.iterdir()):
            return False
        with replacing(folder / notes.file_name(stored.paper, names[0])) as draft:
            draft.write_bytes(text.encode())
    return True


def _writing_notes(folder: Path) -> AbstractContextManager[None]:
    remedy = "Make it a writable folder, or name another under `save_to`."
    return explained(DeliveryError, f"{folder} cannot take a note", remedy)


def _reasons(workspace: Workspace, reader: Reader, stored: StoredPaper) -> list[str]:
    """The reasons that the paper was sent with, or else those of a ranking now."""
    # Imported here, since most votes need no ranking, and its libraries load slowly.
    from recommender.recommend.candidates import stored_pool
    from recommender.recommend.pipeline import has_taste
    from recommender.recommend.pool import Pool
    from recommender.recommend.scoring import examples_of, score_pool

    with workspace.store.read() as db:
        for work, verdict in outbox.verdicts(db, reader.id):
            if work == stored.work:
                return reasons(verdict.on(stored.paper))
    feedback = stored_feedback(workspace, reader)
    pool = Pool(workspace, reader.id, [stored, *stored_pool(workspace, reader).stored])
    row, vote = pool.row_of.get(stored.work), feedback.votes.get(stored.work)
    if row is None or (vote and vote.rating is Rating.LIKE) or not has_taste(reader, feedback):
        return ["You chose it yourself."]
    examples = examples_of(reader, feedback)
    scored = score_pool(workspace, pool, examples, pool.mask([row]), reader=reader)
    return reasons(scored.recommendation(scored.rows.tolist().index(row)))
