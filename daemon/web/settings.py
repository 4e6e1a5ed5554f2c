"""What a reader may change without the operator."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import PureWindowsPath
from typing import Any
from zoneinfo import available_timezones

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError

from daemon.health import reader_health
from daemon.web.links import feed_link
from daemon.web.site import notify, signed_in, site
from recommender.errors import FormatError, UsageError
from recommender.messages.wording import count, plain
from recommender.names import split_authors
from recommender.profile import Profile
from recommender.profile.schema import DAYS, Rules
from recommender.reader import uploads
from recommender.reader.readers import change_settings, linked
from recommender.recommend.candidates import stored_pool
from recommender.search import drafts

pages = Blueprint("settings", __name__)

RULES = ("follow.authors", "follow.keywords", "mute.authors", "mute.keywords")
TEXTS = ("digest.at", "digest.timezone", "digest.papers", *RULES)
NO_PLACES = ("Etc/", "posix/", "right/", "SystemV/")
Values = dict[str, Any]


@pages.get("/settings")
def show() -> ResponseReturnValue:
    return _page()


@pages.post("/settings")
def save() -> ResponseReturnValue:
    shown, typed = _form()
    try:
        if not typed["digest.days"]:
            raise UsageError("Tick at least one day. To get no messages, pause them.")
        change_settings(site.writing, signed_in(), _parsed(typed, shown), _parsed(shown, shown))
    except UsageError as error:
        return _page(error), 400
    notify("Your settings are saved.")
    return redirect(url_for(".show"), 303)


@pages.post("/settings/libraries")
def upload() -> ResponseReturnValue:
    try:
        name, data = _chosen_file("library")
        if alerts := uploads.add_if_alerts(site.writing, signed_in(), name, data):
            return _done(f"{name}: {count(alerts, 'paper')} from alerts will be ranked.")
        done = uploads.add(site.writing, signed_in(), name, data)
    except FormatError as error:
        return _page(error), 400
    if done.replaces:
        return _done(f"{done.name}: {done.added:,} added, {done.removed:,} removed.", done.warnings)
    return _done(f"{done.name}: {count(done.added, 'paper')} added to your likes.", done.warnings)


@pages.post("/settings/drafts")
def watch_draft() -> ResponseReturnValue:
    try:
        draft = drafts.upload(site.writing, signed_in().id, *_chosen_file("draft"))
    except (FormatError, UsageError) as error:
        return _page(error), 400
    return _done(f"{draft.name} is being watched.", draft.warnings)


@pages.post("/settings/drafts/remove")
def remove_draft() -> ResponseReturnValue:
    drafts.remove(site.writing, signed_in().id, request.form["draft_name"])
    return _done("The draft is removed.")


def _chosen_file(field: str) -> tuple[str, bytes]:
    file = request.files.get(field)
    if not file or not (name := plain(PureWindowsPath(file.filename or "").name)[-120:]):
        raise FormatError("Choose a file first.")
    return name, file.read()


@pages.post("/settings/libraries/<int:source>/remove")
def remove(source: int) -> ResponseReturnValue:
    name = uploads.remove(site.writing, signed_in(), source) or abort(404)
    return _done(f"{name} is removed, and its papers no longer count as likes.")


@pages.post("/settings/libraries/<int:source>/restore")
def restore(source: int) -> ResponseReturnValue:
    name = uploads.restore(site.writing, signed_in(), source) or abort(404)
    return _done(f"{name} is back as it was.")


def _done(news: str, warnings: Sequence[str] = ()) -> ResponseReturnValue:
    """The buttons of the libraries send the whole form, so that its unsaved fields come back."""
    notify(news, warnings)
    return _page() if _is_edited() else redirect(url_for(".show"), 303)


def _form() -> tuple[Values, Values]:
    """What the form showed when it was opened, and what it holds now."""
    form, shown = request.form, _values(signed_in().profile)
    try:
        shown |= TypeAdapter(Values).validate_json(form["shown"])
    except (KeyError, ValidationError):
        if request.endpoint != "settings.save":
            return shown, shown
    typed = {name: form.get(name, str(shown[name])).replace("\r\n", "\n") for name in TEXTS}
    typed_groups = "groups" in form if "in_group" in form else shown["groups"]
    return shown, typed | {
        "groups": typed_groups,
        "paused": "paused" in form,
        "digest.days": form.getlist("digest.days"),
    }


def _is_edited() -> bool:
    shown, typed = _form()
    return shown != typed


def _page(error: object = None) -> str:
    reader, is_edited = signed_in(), _is_edited()
    shown, typed = _form() if is_edited else [_values(reader.profile)] * 2
    pool = stored_pool(site.viewing, reader)

    def matches(kind: str, rule: str) -> int:
        return len(pool.matcher.matches(Rules().model_copy(update={kind: [rule]})))

    return render_template(
        "settings.html",
        shown=shown,
        values=typed,
        error=error,
        unsaved=is_edited,
        days=DAYS,
        zones=_zones(),
        recent=len(pool),
        matches=matches,
        health=reader_health(site.viewing, reader),
        libraries=uploads.uploaded(site.viewing, reader),
        set_aside=uploads.uploaded(site.viewing, reader, uploads.SET_ASIDE),
        drafts=drafts.uploaded(site.viewing, reader.id),
        draft_problems=drafts.watched(site.viewing, reader)[1],
        groups=[one.name for one in site.profile_set.profiles if reader.name in one.members],
        linked=linked(reader.profile),
        venues={one.paper.issn: one.paper.venue for one in pool.stored},
        feed=feed_link(site.viewing, reader),
    )


@cache
def _zones() -> list[str]:
    places = (zone for zone in available_timezones() if "/" in zone)
    return ["UTC", *sorted(zone for zone in places if not zone.startswith(NO_PLACES))]


def _parsed(values: Values, shown: Values) -> Values:
    rules = {name: _rules(name, str(values[name]), str(shown[name]).splitlines()) for name in RULES}
    return {name: values[name] for name in (*TEXTS, "paused", "groups", "digest.days")} | rules


def _values(profile: Profile) -> Values:
    digest, follow, mute = profile.digest, profile.follow, profile.mute
    rules = (follow.authors, follow.keywords, mute.authors, mute.keywords)
    return {name: "\n".join(lines) for name, lines in zip(RULES, rules, strict=True)} | {
        "paused": profile.paused,
        "groups": profile.groups,
        "digest.at": digest.at.isoformat("seconds" if digest.at.second else "minutes"),
        "digest.days": list(digest.days),
        "digest.timezone": digest.timezone,
        "digest.papers": str(digest.papers),
    }


def _rules(name: str, text: str, known: Sequence[str]) -> list[str]:
    """A rule a line. People also write several on one, but `Pearl, Judea` is one author."""
    rules: list[str] = []
    for line in map(plain, text.splitlines()):
        several = split_authors(line) if name.endswith("authors") else re.split("[,;，、]", line)
        rules += several if len(several) > 1 and line not in known else [line]
    return list(dict.fromkeys(filter(None, map(str.strip, rules))))
