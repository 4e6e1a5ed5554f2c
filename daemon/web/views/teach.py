"""Teaching. The papers asked about so far are in the address, so Back and reload both work."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.web.display import tell
from daemon.web.site import signed_in, site
from daemon.web.views import asked
from recommender.errors import UsageError
from recommender.usecases.reader.opinions import stored_opinions
from recommender.usecases.reader.visits import stored_pool
from recommender.usecases.recommending.inbox import ranking
from recommender.usecases.starting import teach

pages = Blueprint("teach", __name__)

PREVIEW = 6


@pages.get("/teach")
def start() -> ResponseReturnValue:
    return render_template("teach.html", sentence=signed_in().profile.about)


@pages.post("/teach")
def begin() -> ResponseReturnValue:
    sentence, pasted = (request.form.get(name, "").strip() for name in ("sentence", "pasted"))
    try:
        warnings = teach.begin(site.writing, signed_in(), sentence, pasted)
    except UsageError as error:
        return render_template("teach.html", sentence=sentence, pasted=pasted, error=error), 400
    tell("Noted. Now rate a few papers.", warnings)
    return redirect(url_for(".rate"), 303)


@pages.get("/teach/rate")
def rate() -> ResponseReturnValue:
    reader, seen = signed_in(), asked.keys("asked")
    opinions, pool = stored_opinions(site.viewing, reader), stored_pool(site.viewing, reader)
    question = None
    if len(seen) < teach.ROUND:
        question = teach.next_question(site.viewing, reader, opinions, pool, seen)
    ranked = ranking(site.viewing, reader, opinions, pool, PREVIEW)
    return render_template(
        "rate.html",
        question=question,
        seen=seen,
        round=teach.ROUND,
        picks=ranked.best(PREVIEW)[:PREVIEW] if ranked else [],
        warnings=ranked.scored.warnings if ranked else [],
    )
