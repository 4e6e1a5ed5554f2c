"""A private Atom feed. Its token allows reading the feed and nothing else."""

import uuid
from datetime import timedelta

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.web.links import Purpose, base_url, revoke_feed
from daemon.web.sent import latest_picks
from daemon.web.site import notify, signed_in, site
from recommender.formats.markup import NOT_IN_XML
from recommender.messages.message import for_message
from recommender.messages.wording import reasons

pages = Blueprint("feed", __name__)

LAST_DAYS = timedelta(days=30)


@pages.get("/feed.atom")
def atom() -> ResponseReturnValue:
    if not (admitted := site.admit(Purpose.FEED, request.args.get("t", ""))):
        abort(403, "This address has expired or was revoked. Your settings show the present one.")
    (reader, grant), now = admitted, site.viewing.clock()
    entries = latest_picks(site.viewing, reader)
    name = f"{reader.name} {grant.reader.created_at.isoformat()}"
    text = render_template(
        "feed.xml",
        name=reader.name,
        entries=entries,
        updated=max((when for when, _ in entries), default=now),
        base=base_url(site.viewing.settings),
        urn=lambda part: uuid.uuid5(uuid.NAMESPACE_URL, f"{name} {part}").urn,
        reasons=lambda pick: reasons(for_message(pick, is_personal=True)),
        # Older addresses expire. Feed readers hide errors, so that would pass for a quiet field.
        expires=grant.expires if grant.expires - now < LAST_DAYS else None,
    )
    return Response(NOT_IN_XML.sub("", text), mimetype="application/atom+xml")


@pages.post("/settings/feed/revoke")
def revoke() -> ResponseReturnValue:
    revoke_feed(site.writing, signed_in())
    notify("Your feed has a new address, and the old one no longer works.")
    return redirect(url_for("settings.show"), 303)
