"""The page of what a reader has watched: drafts with their nearest papers, and cited works."""

from dataclasses import dataclass
from datetime import date

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.compose.drafts import last_checked
from daemon.health import reader_health
from daemon.web.libraries import chosen_files
from daemon.web.site import notify, paper_states, signed_in, site
from recommender.errors import FormatError, UsageError
from recommender.messages.channels import personal_channels
from recommender.paper import StoredPaper
from recommender.reader.subscriptions import commonest_author
from recommender.recommend.pool import listed_in
from recommender.search import drafts
from recommender.sources.citations import PREFIX, CitationsPosition
from recommender.store import listings, readers
from recommender.store.listings import Window

pages = Blueprint("watching", __name__)

CLOSEST = 20


@dataclass(frozen=True, slots=True)
class Cited:
    """An entry of `watch.citations`, and what the citation indexes have said of it."""

    entry: str
    name: str
    checked: date | None
    problem: str
    citing: list[StoredPaper]
    """Those that appeared while it was watched, the newest first."""


@pages.get("/watch")
def show(error: object = None) -> str:
    workspace, reader = site.viewing, signed_in()
    watched, problems = drafts.watched(workspace, reader)
    return render_template(
        "watching.html",
        drafts=[(one, drafts.similar(workspace, reader, one, 1).picks) for one in watched],
        uploaded=[draft.name for draft in drafts.uploaded(workspace, reader.id)],
        problems=problems,
        checked=last_checked(workspace, reader),
        is_told=personal_channels(reader.profile, workspace.settings, site.profile_set.profiles),
        health=reader_health(workspace, reader),
        cited=_cited(),
        error=error,
    )


@pages.get("/watch/draft")
def draft() -> ResponseReturnValue:
    workspace, reader, name = site.viewing, signed_in(), request.args.get("name")
    for one in drafts.watched(workspace, reader)[0]:
        if one.name == name:
            found = drafts.similar(workspace, reader, one, CLOSEST, by_section=True)
            marks = paper_states(dict(found.picks))
            return render_template("draft.html", draft=one, found=found, marks=marks)
    return show("That draft is no longer watched."), 404


@pages.post("/settings/drafts")
def add_draft() -> ResponseReturnValue:
    given = chosen_files("draft")
    if pasted := request.form.get("pasted", "").strip():
        given.append(("Pasted draft", pasted.encode()))
    refusals = [] if given else ["Choose a file or paste a draft first."]
    for name, data in given:
        try:
            added = drafts.upload(site.writing, signed_in().id, name, data)
            notify(f"{added.name} is being watched.", added.warnings)
        except (FormatError, UsageError) as error:
            refusals.append(str(error))
    return (show("\n".join(refusals)), 400) if refusals else redirect(url_for(".show"), 303)


@pages.post("/settings/drafts/remove")
def remove_draft() -> ResponseReturnValue:
    drafts.remove(site.writing, signed_in().id, request.form["draft_name"])
    notify("The draft is removed.")
    return redirect(url_for(".show"), 303)


def _cited() -> list[Cited]:
    with site.viewing.store.read() as db:
        rows = listings.sources_of(db, signed_in().id, PREFIX)
        names = readers.get(db, signed_in().id).web.cited_names
    positions = [CitationsPosition.model_validate(row.position) for row in rows]
    citing = {
        one.paper.entry_key: one for one in listed_in(site.viewing, [Window(r.id) for r in rows])
    }
    found = []
    for entry in signed_in().profile.watch.citations:
        works = [work for one in positions for work in one.works if work.entry == entry]
        title = next((work.title for work in works if work.title), "")
        name = title if ":" in entry else commonest_author(work.authors for work in works)
        checked = max((work.answered for work in works if work.answered), default=None)
        problem = next((one.problems[entry] for one in positions if entry in one.problems), "")
        new = {key for work in works for key in work.new} & citing.keys()
        papers = sorted((citing[key] for key in new), key=lambda paper: -paper.key)
        found.append(Cited(entry, names.get(entry) or name, checked, problem, papers))
    return found
