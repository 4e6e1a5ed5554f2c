"""Uploading libraries and PDFs, from Settings and Teach; removing and restoring them."""

from pathlib import PureWindowsPath

from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from daemon.web.site import notify, signed_in, site
from recommender.errors import FormatError, UsageError
from recommender.formats.markup import root_name
from recommender.messages.wording import count, plain, shorten
from recommender.reader import uploads
from recommender.reader.subscriptions import add_feeds
from recommender.recommend.pool import listed_in
from recommender.store.listings import Window
from recommender.store.tables import SourceRow

pages = Blueprint("libraries", __name__)

MOST_TOLD = 6  # notices travel in a cookie


def chosen_files(field: str) -> list[tuple[str, bytes]]:
    files = request.files.getlist(field)
    named = ((plain(PureWindowsPath(file.filename or "").name)[-120:], file) for file in files)
    return [(name, file.read()) for name, file in named if name]


def add_chosen() -> list[str]:
    """Add each file of the field `library`, and say what it held. Gives why any was refused."""
    done, refusals = [], []
    for name, data in chosen_files("library"):
        try:
            done.append(_add(name, data))
        except (FormatError, UsageError) as error:
            refusals.append(str(error))
    for news, _ in done[:MOST_TOLD]:
        flash(shorten(news, 200), "news")
    if more := len(done[MOST_TOLD:]):
        flash(f"Settings lists what was read from {count(more, 'more file')}.", "news")
    notify("", [warning for _, warnings in done for warning in warnings])
    return refusals


def _add(name: str, data: bytes) -> tuple[str, list[str]]:
    if root_name(data) == "opml":
        news, *warnings = add_feeds(site.writing, signed_in(), data, name)
        return news, warnings
    if alerts := uploads.add_if_alerts(site.writing, signed_in(), name, data):
        return f"{name}: {count(alerts, 'paper')} from alerts will be ranked.", []
    done = uploads.add(site.writing, signed_in(), name, data)
    if done.replaces:
        return f"{done.name}: {done.added:,} added, {done.removed:,} removed.", done.warnings
    rows = uploads.uploaded(site.writing, signed_in())
    title = "".join(read_as(row) for row in rows if row.label == done.name)
    news = f"{done.name}: {count(done.added, 'paper')} added to your likes"
    return f"{news}, read as “{title}”." if title else f"{news}.", done.warnings


def read_as(upload: SourceRow) -> str:
    """The title of the paper, if the file held only one, as a PDF does."""
    listed = listed_in(site.viewing, [Window(upload.id)]) if upload.position["papers"] == 1 else []
    return listed[0].paper.heading if listed else ""


@pages.post("/settings/libraries/<int:source>/remove")
def remove(source: int) -> ResponseReturnValue:
    name = uploads.remove(site.writing, signed_in(), source) or abort(404)
    notify(f"{name} is removed, and its papers no longer count as likes.")
    return redirect(url_for("settings.show"), 303)


@pages.post("/settings/libraries/<int:source>/restore")
def restore(source: int) -> ResponseReturnValue:
    name = uploads.restore(site.writing, signed_in(), source) or abort(404)
    notify(f"{name} is back as it was.")
    return redirect(url_for("settings.show"), 303)
