"""For the operator's monitoring. Anyone may ask, so the answer names nothing."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from daemon.health import STOPPED_AFTER, health
from daemon.web.site import site
from recommender.errors import StoreError

pages = Blueprint("health", __name__)


@pages.get("/healthz")
def healthz() -> ResponseReturnValue:
    site.profile_set.reload()
    try:
        found = health(site.viewing, site.profile_set)
    except StoreError:
        return {"healthy": False, "problems": 1, "last_cycle": None}, 503
    last_cycle = found.last_cycle and found.last_cycle.isoformat(timespec="seconds")
    problems = len(found.problems)
    if not last_cycle and site.viewing.clock() - site.started_at < STOPPED_AFTER:
        problems -= 1  # the first cycle gets as much time as any other
    answer = {"healthy": not problems, "problems": problems, "last_cycle": last_cycle}
    return answer, 503 if problems else 200
