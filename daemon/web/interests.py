"""A reader's interests: their map, steering one, and the health of sources and channels."""

from dataclasses import dataclass, replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.health import reader_health
from daemon.web.inbox import for_ranking
from daemon.web.site import notify, number_arg, paper_states, signed_in, site, way_back
from recommender.errors import ProfileError, UsageError
from recommender.interest import OTHER, NamedInterest
from recommender.profile.schema import interest_weight
from recommender.reader.feedback import Feedback, stored_feedback
from recommender.reader.steering import find_interest, steer
from recommender.recommend import filters
from recommender.recommend.candidates import stored_pool
from recommender.recommend.interests import interests_of, picture, split
from recommender.recommend.pipeline import Ranked, has_taste, rank, rank_stored
from recommender.store.outbox import Pick

pages = Blueprint("interests", __name__)

MOST_PAPERS = 200


@dataclass(frozen=True, slots=True)
class Trial:
    """What another weight for one interest would do to the inbox's list of unsent papers."""

    name: str
    weight: float
    length: int
    before: int
    after: int
    """How many of the list's papers are the interest's."""
    coming: list[Pick]
    leaving: list[Pick]


@pages.get("/interests")
def show(error: str = "") -> str:
    reader = signed_in()
    feedback = stored_feedback(site.viewing, reader)
    likes_something = has_taste(reader, feedback)
    return render_template(
        "interests.html",
        regions=picture(site.viewing, reader, feedback) if likes_something else [],
        steps=_steps,
        OTHER=OTHER,
        trial=_trial(feedback) if "weight" in request.args else None,
        error=error,
        health=reader_health(site.viewing, reader),
    )


def _trial(feedback: Feedback) -> Trial | None:
    reader, feedback = signed_in(), for_ranking(feedback)
    name, count = request.args.get("name", ""), reader.profile.digest.papers
    pool, now = rank_stored(site.viewing, reader, feedback, count, unsent=True)
    try:
        weight = interest_weight(request.args["weight"])
        if not isinstance(now, Ranked):
            return Trial(name, weight, 0, 0, 0, [], [])
        label = find_interest(now.scored.interests, name).label
    except (ValueError, UsageError):  # an old or a mistyped address
        return None
    scored = now.scored.reweighted(label, weight)
    allowed = filters.allowed(reader, feedback, pool, unsent=True)[scored.rows] & ~scored.copies
    is_heard = ~(scored.silenced | scored.own) | pool.mask(now.followed)[scored.rows]
    then = replace(now, scored=scored, eligible=allowed & is_heard)
    before, after = now.order(count), then.order(count)
    return Trial(
        name,
        weight,
        len(after),
        before=sum(scored.labels[place] == label for place in before),
        after=sum(scored.labels[place] == label for place in after),
        coming=[then.pick(place) for place in after if place not in before],
        leaving=[now.pick(place) for place in before if place not in after],
    )


def _steps(interest: NamedInterest) -> dict[str, float]:
    """The buttons of an interest's row, and the weight that each would give it."""
    weight = interest.weight
    last = {"Off": 0.0} if weight else {"On": interest.file_weight or 1}
    return {"Less": max(weight / 2, min(weight, 1 / 8)), "More": min(2 * weight, 10)} | last


@pages.get("/interest")
def one(error: UsageError | None = None) -> tuple[str, int]:
    """An interest's page. The address holds its first name, which a rename leaves as it is."""
    reader, count = signed_in(), number_arg("top", 10, MOST_PAPERS)
    feedback = stored_feedback(site.viewing, reader)
    try:
        interests = interests_of(site.viewing, reader, feedback)
        interest = find_interest(interests.named, request.args.get("name", ""))
    except (ProfileError, UsageError):
        return show("That interest has been regrouped or renamed. These are the present ones."), 404
    pool = stored_pool(site.viewing, reader)
    ranked = rank(site.viewing, reader, feedback, pool, count=count, interest=interest.label)
    picks = ranked.best(count) if ranked else []
    return render_template(
        "interest.html",
        interest=interest,
        likes=interests.likes(interest),
        picks=picks,
        marks=paper_states(dict(picks), feedback),
        more=count + 20 if count <= len(picks) < MOST_PAPERS else 0,
        error=error,
    ), 400 if error else 200


@pages.post("/interest")
def change() -> ResponseReturnValue:
    reader, form = signed_in(), request.form
    try:
        interests = interests_of(site.writing, reader, stored_feedback(site.writing, reader))
        named, weight = request.args.get("name", ""), form.get("set_weight", form.get("weight"))
        changed = steer(
            site.writing, reader, interests.named, named, rename=form.get("label"), weight=weight
        )
    except ProfileError:
        abort(404)
    except UsageError as error:
        return one(error)
    notify(f"“{changed.label}” is {'saved' if changed.weight else 'silenced'}.")
    return redirect(way_back() if "back" in form else url_for(".one", name=changed.name), 303)


@pages.post("/interest/split")
def halve() -> ResponseReturnValue:
    feedback = stored_feedback(site.writing, signed_in())
    try:
        parts = split(site.writing, signed_in(), feedback, request.form["split"])
    except UsageError as error:
        return show(str(error)), 400
    notify(f"It is now {' and '.join(f'“{part.label}”' for part in parts)}.")
    return redirect(way_back("interests.show"), 303)
