"""Teaching. The papers asked about so far are in the address, so Back and reload both work."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.web.site import keys_arg, notify, signed_in, site
from recommender.errors import UsageError
from recommender.usecases import teach
from recommender.usecases.candidates import stored_pool
from recommender.usecases.feedback import stored_feedback
from recommender.usecases.inbox import ranking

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
    notify("Noted. Now rate a few papers.", warnings)
    return redirect(url_for(".rate"), 303)


@pages.get("/teach/rate")
def rate() -> ResponseReturnValue:
    reader, seen = signed_in(), keys_arg("asked")
    feedback, pool = stored_feedback(site.viewing, reader), stored_pool(site.viewing, reader)
    question = None
    if len(seen) < teach.ROUND:
        question = teach.next_question(site.viewing, reader, feedback, pool, seen)
    ranked = ranking(site.viewing, reader, feedback, pool, PREVIEW)
    return render_template(
        "rate.html",
        question=question,
        seen=seen,
        round=teach.ROUND,
        picks=ranked.best(PREVIEW)[:PREVIEW] if ranked else [],
        warnings=ranked.scored.warnings if ranked else [],
    )
