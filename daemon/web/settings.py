"""What a reader may change without the operator."""

import re
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.web.links import feed_link
from daemon.web.site import notify, signed_in, site
from recommender.errors import FormatError, UsageError
from recommender.messages.wording import count, plain
from recommender.names import split_authors
from recommender.profile import Profile
from recommender.profile.schema import DAYS
from recommender.usecases import uploads
from recommender.usecases.readers import change_settings

pages = Blueprint("settings", __name__)

FIELDS = ("digest.at", "digest.timezone", "digest.papers")
RULES = ("follow.authors", "follow.keywords", "mute.authors", "mute.keywords")


@pages.get("/settings")
def show() -> ResponseReturnValue:
    return _page()


@pages.post("/settings")
def save() -> ResponseReturnValue:
    form, now = request.form, _values(signed_in().profile)
    typed: dict[str, Any] = {name: form.get(name, now[name]) for name in (*FIELDS, *RULES)}
    typed |= {"paused": "paused" in form, "digest.days": form.getlist("digest.days")}
    rules = {name: _rules(name, typed[name], now[name].splitlines()) for name in RULES}
    try:
        if not typed["digest.days"]:
            raise UsageError("Tick at least one day. To get no messages, pause them.")
        change_settings(site.writing, signed_in(), typed | rules)
    except UsageError as error:
        return _page(values=typed, error=error), 400
    notify("Your settings are saved.")
    return redirect(url_for(".show"), 303)


@pages.post("/settings/libraries")
def upload() -> ResponseReturnValue:
    file = request.files.get("library")
    name = plain(PureWindowsPath(file.filename or "").name)[-120:] if file else ""
    if not file or not name:
        return _page(upload_error="Choose a file first."), 400
    try:
        papers, warnings = uploads.add(site.writing, signed_in(), name, file.read())
    except FormatError as error:
        return _page(upload_error=error), 400
    notify(f"{name}: {count(papers, 'paper')} added to your likes.", warnings)
    return redirect(url_for(".show"), 303)


@pages.post("/settings/libraries/<int:source>/remove")
def remove(source: int) -> ResponseReturnValue:
    name = uploads.remove(site.writing, signed_in(), source) or abort(404)
    notify(f"{name} is removed, and its papers no longer count as likes.")
    return redirect(url_for(".show"), 303)


def _page(values: dict[str, Any] | None = None, **errors: object) -> str:
    reader = signed_in()
    return render_template(
        "settings.html",
        values=values or _values(reader.profile),
        days=DAYS,
        libraries=uploads.uploaded(site.viewing, reader),
        feed=feed_link(site.viewing, reader),
        **errors,
    )


def _values(profile: Profile) -> dict[str, Any]:
    digest, follow, mute = profile.digest, profile.follow, profile.mute
    rules = (follow.authors, follow.keywords, mute.authors, mute.keywords)
    return {name: "\n".join(lines) for name, lines in zip(RULES, rules, strict=True)} | {
        "paused": profile.paused,
        "digest.at": digest.at.isoformat("seconds" if digest.at.second else "minutes"),
        "digest.days": digest.days,
        "digest.timezone": digest.timezone,
        "digest.papers": digest.papers,
    }


def _rules(name: str, text: str, known: Sequence[str]) -> list[str]:
    """A rule a line. People also write several on one, but `Pearl, Judea` is one author."""
    rules: list[str] = []
    for line in map(plain, text.splitlines()):
        several = split_authors(line) if name.endswith("authors") else re.split("[,;，、]", line)
        rules += several if len(several) > 1 and line not in known else [line]
    return list(dict.fromkeys(filter(None, map(str.strip, rules))))
