"""Reading a profile's sources for the inbox: its files at the start, and all of them on request."""

from contextlib import suppress
from datetime import timedelta
from enum import Enum

from flask import Blueprint, flash, redirect, url_for
from flask.typing import ResponseReturnValue

from daemon.web.site import signed_in, site
from recommender.errors import ProfileError, RecommenderError
from recommender.ingest.lookups import complete
from recommender.ingest.refresh import refresh
from recommender.ingest.sources import File, Origin, owner_of, source_row, walk
from recommender.messages.wording import count, shorten
from recommender.profile import Profile
from recommender.profile.sources import FileSource
from recommender.reader.feedback import current_feedback
from recommender.reader.readers import Reader, open_reader
from recommender.recommend.candidates import stored_pool
from recommender.recommend.pool import listed_in
from recommender.store.listings import Window
from recommender.workspace import Workspace

pages = Blueprint("sources", __name__)

FRESH = timedelta(minutes=1)
"""A source that answered this recently is not asked again, however often a reader presses."""


class Outcome(Enum):
    READ = "Checked {names}: {new}."
    FRESH = "Not asked again, after an answer in the last minute: {names}."
    FAILED = "Could not be read: {names}."
    THROTTLED = "Not asked, since the service told us to wait: {names}."
    OFFLINE = "Not asked, since this server is set to stay offline: {names}."


@pages.post("/check")
def check() -> ResponseReturnValue:
    labels, new = check_sources(site.writing, signed_in())
    for outcome, names in labels.items():
        if names:
            kind = "news" if outcome in (Outcome.READ, Outcome.FRESH) else "warning"
            listed = shorten(", ".join(names), 200)
            flash(outcome.value.format(names=listed, new=count(new, "new paper")), kind)
    return redirect(url_for("inbox.today"), 303)


def prepare(workspace: Workspace, profile: Profile) -> tuple[Reader, list[str]]:
    """Store what pages need, the likes and the files of papers; gives the reader and warnings."""
    reader = open_reader(workspace, profile)
    warnings = []
    try:
        for origin in walk(profile.sources, workspace.settings):
            if isinstance(origin, File):
                warnings += refresh(workspace, origin, reader.id).warnings
        warnings += current_feedback(workspace, reader).warnings
    except RecommenderError as error:
        warnings.append(str(error))
    return reader, warnings


def check_sources(workspace: Workspace, reader: Reader) -> tuple[dict[Outcome, list[str]], int]:
    """Ask each of the profile's sources now; gives their labels by outcome, and how much is new."""
    before = stored_pool(workspace, reader).row_of
    labels: dict[Outcome, list[str]] = {outcome: [] for outcome in Outcome}
    for entry in reader.profile.sources:
        origins = walk([entry], workspace.settings)
        if isinstance(entry, FileSource) and not origins:
            labels[Outcome.FAILED].append(entry.file.name)
        for origin in origins:
            labels[_check(workspace, reader, origin)].append(origin.label)
    with suppress(ProfileError):  # the daemon tells the operator
        current_feedback(workspace, reader)
    return labels, len(stored_pool(workspace, reader).row_of.keys() - before)


def _check(workspace: Workspace, reader: Reader, origin: Origin) -> Outcome:
    if not isinstance(origin, File):
        now = workspace.clock()
        row = source_row(workspace, owner_of(origin, reader.id), origin.key, origin.label)
        if workspace.settings.offline:
            return Outcome.OFFLINE
        if row.throttled and row.retry_at and now < row.retry_at:
            return Outcome.THROTTLED
        if not row.error and row.succeeded_at and now - FRESH < row.succeeded_at <= now:
            return Outcome.FRESH
    row = refresh(workspace, origin, reader.id, force=True).row
    if isinstance(origin, File):
        complete(workspace, (found.paper for found in listed_in(workspace, [Window(row.id)])))
    return Outcome.FAILED if row.error else Outcome.READ
