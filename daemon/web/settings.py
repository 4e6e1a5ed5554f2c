"""What a reader may change without the operator."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError

from daemon.health import reader_health
from daemon.web import libraries
from daemon.web.links import feed_link
from daemon.web.site import notify, signed_in, site, way_back
from recommender.errors import FormatError, UsageError
from recommender.messages.wording import plain
from recommender.names import split_authors
from recommender.profile import Profile
from recommender.profile.delivery import DAYS
from recommender.profile.schema import Rules
from recommender.reader import uploads
from recommender.reader.readers import change_settings, linked
from recommender.reader.subscriptions import add_feeds
from recommender.recommend.candidates import stored_pool
from recommender.store import outbox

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
    """Save the digest's form, or that of the rules. Only what was edited in it changes."""
    before, (shown, typed) = signed_in(), _form()
    try:
        if not typed["digest.days"]:
            raise UsageError("Tick at least one day. To get no messages, pause them.")
        after = change_settings(site.writing, before, _parsed(typed, shown), _parsed(shown, shown))
    except UsageError as error:
        return _page(error, shown, typed), 400
    if after.profile.paused != before.profile.paused:  # any pause by a link is over
        with site.writing.store.write() as db:
            outbox.withdraw_notices(db, after.id)
    notify("Your settings are saved.")
    return redirect(url_for(".show"), 303)


@pages.post("/settings/follow")
def follow() -> ResponseReturnValue:
    before, name = list(signed_in().profile.follow.authors), plain(request.form.get("follow", ""))
    after = [one for one in [*before, name] if one and one != request.form.get("unfollow")]
    key = "follow.authors"
    change_settings(site.writing, signed_in(), {key: after}, {key: before})
    notify(name and f"New papers by {name[:100]} get a section of your inbox and digests.")
    return redirect(way_back(), 303)


@pages.post("/settings/libraries")
def upload() -> ResponseReturnValue:
    refusals = libraries.add_chosen() if any(request.files.values()) else ["Choose a file first."]
    return (_page("\n".join(refusals)), 400) if refusals else redirect(url_for(".show"), 303)


@pages.post("/settings/feeds")
def upload_feeds() -> ResponseReturnValue:
    try:
        for name, data in libraries.chosen_files("opml"):
            news, *warnings = add_feeds(site.writing, signed_in(), data, name)
            notify(news, warnings)
    except (FormatError, UsageError) as error:
        return _page(error), 400
    return redirect(url_for(".show"), 303)


def _form() -> tuple[Values, Values]:
    """What the form showed when it was opened, and what it holds now."""
    form, shown = request.form, _values(signed_in().profile)
    with suppress(KeyError, ValidationError):
        shown |= TypeAdapter(Values).validate_json(form["shown"])
    typed = shown | {name: form[name].replace("\r\n", "\n") for name in TEXTS if name in form}
    if form.get("part") != "rules":  # a box that is not ticked is not sent
        typed |= {"paused": "paused" in form, "digest.days": form.getlist("digest.days")}
        typed |= {"groups": "groups" in form} if "in_group" in form else {}
    return shown, typed


def _page(error: object = None, shown: Values | None = None, typed: Values | None = None) -> str:
    reader = signed_in()
    pool = stored_pool(site.viewing, reader)

    def matches(kind: str, rule: str) -> int:
        return len(pool.matcher.matches(Rules().model_copy(update={kind: [rule]})))

    return render_template(
        "settings.html",
        shown=shown or _values(reader.profile),
        values=typed or _values(reader.profile),
        error=error,
        days=DAYS,
        zones=_zones(),
        recent=len(pool),
        matches=matches,
        health=reader_health(site.viewing, reader),
        libraries=uploads.uploaded(site.viewing, reader),
        set_aside=uploads.uploaded(site.viewing, reader, uploads.SET_ASIDE),
        read_as=libraries.read_as,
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
