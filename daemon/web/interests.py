"""The picture of a reader's interests, and the health of their sources and channels."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from daemon.health import reader_health
from daemon.web.site import signed_in, site
from recommender.usecases.feedback import stored_feedback
from recommender.usecases.interests import picture

pages = Blueprint("interests", __name__)


@pages.get("/interests")
def show() -> ResponseReturnValue:
    reader = signed_in()
    return render_template(
        "interests.html",
        regions=picture(site.viewing, reader, stored_feedback(site.viewing, reader)),
        health=reader_health(site.viewing, reader),
    )
