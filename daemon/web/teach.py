"""The pages of Teach. The papers asked about are in the address, so Back and reload work."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.health import reader_health
from daemon.web import interests, libraries, subscriptions
from daemon.web.site import keys_arg, notify, signed_in, site
from recommender.errors import ProfileError, SourceError, UsageError
from recommender.ingest.lookups import some_of
from recommender.messages.wording import count
from recommender.names import same_person
from recommender.reader.feedback import stored_feedback
from recommender.reader.language import language_warnings
from recommender.reader.readers import change_settings
from recommender.reader.steering import keep_current
from recommender.reader.subscriptions import is_link, is_name, people_named
from recommender.recommend.interests import Interests, interests_of
from recommender.recommend.pipeline import has_taste, rank_stored
from recommender.store import fulltext
from recommender.vote import Rating
from recommender.voting import teach

pages = Blueprint("teach", __name__)

PREVIEW = 6


@pages.get("/teach")
def start() -> ResponseReturnValue:
    return render_template("teach.html", sentence=signed_in().profile.about)


@pages.post("/teach")
def begin() -> ResponseReturnValue:
    sentence, pasted = (request.form.get(name, "").strip() for name in ("sentence", "pasted"))
    reader, shown = signed_in(), request.form.get("shown", "").strip()
    own, has_files = request.form.get("own", "").strip(), any(request.files.values())
    is_person = sentence != shown and "topic" not in request.form and _may_be_a_name(sentence)
    # People put a link into whichever box they see first.
    named = [line for line in (sentence, *pasted.splitlines()) if is_link(line)] + [own] * bool(own)
    named += [sentence] * is_person
    topic, sentence = sentence * is_person, shown if sentence in named else sentence
    pasted = "\n".join(line for line in pasted.splitlines() if line not in named)
    if shown and not sentence:
        reader = change_settings(site.writing, reader, {"about": ""})
        notify("Your sentence is removed.")
        if not (pasted or named or has_files):
            return redirect(url_for(".start"), 303)
    # An untouched box must not bring back a sentence that was changed in another tab.
    is_untouched = sentence.split() == shown.split()
    refusals = libraries.add_chosen()
    try:
        if pasted or (sentence and not is_untouched) or not (named or shown or has_files):
            teach.begin(site.writing, reader, "" if is_untouched else sentence, pasted)
    except UsageError as error:
        if isinstance(error, ProfileError):
            raise
        refusals.append(str(error))
    if refusals:
        typed = {name: request.form.get(name, "") for name in ("sentence", "pasted", "own")}
        return render_template("teach.html", **typed, error="\n".join(refusals)), 400
    likes = stored_feedback(site.viewing, reader).rated(Rating.LIKE)
    blank = [like.stored.paper.id for like in likes if pasted and not like.stored.paper.text]
    late = [f"Not looked up yet, and tried again later: {some_of(blank)}."] if blank else []
    notify("" if named or has_files else "Noted. Now rate a few papers.", late)
    teach.note_beginning(site.writing, reader)
    return subscriptions.add_all("libraries", named, url_for(".imported"), topic)


def _may_be_a_name(text: str) -> bool:
    """Whether the text is an author's name rather than a topic, by stored papers or look-up."""
    if not is_name(text) or not (text.title() == text or len(text.split()) <= 3):
        return False
    with site.viewing.store.read() as db:
        if fulltext.matching(db, [[fulltext.name_term(text)]], 1):
            return True
        if fulltext.matching(db, [[word] for word in fulltext.words(text)], 1):
            return False
    try:
        return any(same_person(text, one.name) for one in people_named(site.writing, text))
    except UsageError:
        return False
    except SourceError:
        return text.title() == text


@pages.get("/teach/imported")
def imported() -> ResponseReturnValue:
    """Go on after an import: to the choice of current interests if that matters, or to rating."""
    found = _interests()
    return redirect(url_for(".current" if found and found.worth_asking else ".rate"), 303)


@pages.get("/teach/interests")
def current() -> ResponseReturnValue:
    if not (found := _interests()):
        return redirect(url_for(".start"), 303)
    return render_template("current.html", found=found)


@pages.post("/teach/interests")
def choose() -> ResponseReturnValue:
    """Keep the ticks, and then go on, or split one interest and ask again."""
    if not (found := _interests()):
        return redirect(url_for(".start"), 303)
    # One that the page did not show, after a change in another tab, stays as it is.
    shown, ticked = request.form.getlist("shown"), request.form.getlist("current")
    labels = [
        one.label
        for one in found.named
        if (one.name in ticked if one.name in shown else not one.is_old)
    ]
    keep_current(site.writing, signed_in(), found.named, labels)
    if "split" in request.form:
        return interests.halve()
    teach.note_beginning(site.writing, signed_in())
    notify(f"Noted: {len(labels)} of your {count(len(found.named), 'interest')} are current.")
    return redirect(url_for(".rate"), 303)


def _interests() -> Interests | None:
    reader, feedback = signed_in(), stored_feedback(site.viewing, signed_in())
    return interests_of(site.viewing, reader, feedback) if has_taste(reader, feedback) else None


@pages.get("/teach/rate")
def rate() -> ResponseReturnValue:
    reader, seen = signed_in(), keys_arg("asked")
    feedback = stored_feedback(site.viewing, reader)
    pool, ranked = rank_stored(site.viewing, reader, feedback, PREVIEW)
    question = None
    if len(seen) < teach.ROUND:
        question = teach.next_question(site.viewing, reader, feedback, pool, ranked, seen)
    return render_template(
        "rate.html",
        question=question,
        seen=seen,
        health=None if question else reader_health(site.viewing, reader),
        is_foreign=bool(language_warnings(site.viewing, reader)),
        round=teach.ROUND,
        picks=list(map(ranked.pick, ranked.order(PREVIEW))) if ranked else [],
        warnings=ranked.warnings if ranked else [],
    )
