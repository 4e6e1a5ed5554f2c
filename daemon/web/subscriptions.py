"""Adding authors, Zotero libraries, journals and watched works, from Teach and Settings."""

from collections.abc import Sequence

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.web.site import notify, signed_in, site, way_back
from recommender.errors import ProfileError, SourceError, UsageError
from recommender.profile.sources import proceedings_named
from recommender.reader import subscriptions
from recommender.reader.library import sync_if_sound
from recommender.reader.readers import open_reader
from recommender.sources.namesakes import MOST_SHOWN, Namesake

pages = Blueprint("subscriptions", __name__)


@pages.post("/subscriptions/<any(libraries, journals, citations):kind>")
def add(kind: str) -> ResponseReturnValue:
    return add_all(kind, request.form.getlist("named") or [""], way_back())


@pages.post("/subscriptions/<any(libraries, journals, citations, feeds):kind>/remove")
def remove(kind: str) -> ResponseReturnValue:
    link = request.form["link"]
    subscriptions.change(site.writing, signed_in(), kind, remove=link)
    sync_if_sound(site.writing, open_reader(site.writing, signed_in().written))
    notify(f"{link[:200]} is removed.")
    return redirect(url_for("watching.show" if kind == "citations" else "settings.show"), 303)


def add_all(kind: str, named: Sequence[str], back: str, topic: str = "") -> ResponseReturnValue:
    """Go `back` when all are added. A name or a failure leads to a page of its own.

    That page offers to take `topic` as what the reader wants to read, and as no name.
    """
    for text in named[:MOST_SHOWN]:
        page = {"kind": kind, "named": text, "back": back, "most": MOST_SHOWN, "topic": topic}
        try:
            if found := _add(kind, text.strip()):
                return render_template("namesakes.html", found=found, **page)
        except ProfileError:
            raise
        except (UsageError, SourceError) as error:
            return render_template("namesakes.html", error=error, **page), 400
    return redirect(back, 303)


def _add(kind: str, text: str) -> list[Namesake]:
    """Add what the text names. If several may be meant, add nothing and give those."""
    workspace, reader = site.writing, signed_in()
    if not text:
        raise UsageError("Nothing was typed or chosen.")
    if kind == "libraries":
        if not (library := subscriptions.library_named(workspace, text)):
            return subscriptions.people_named(workspace, text)
        news, *warnings = subscriptions.add_library(workspace, reader, library)
        notify(news, warnings)
        return []
    if kind == "citations":
        if subscriptions.is_name(text):
            return subscriptions.people_named(workspace, text)
        name = subscriptions.watch_citations(workspace, reader, text)
        unnamed = [] if name else ["No service has named it yet, so check that it is right."]
        notify(f"New citations of “{(name or text)[:200]}” will be in your digests.", unnamed)
        return []
    if subscriptions.is_issn(text) or proceedings_named(text):
        issn = name = text
    elif len(found := subscriptions.journals_named(workspace, text)) == 1 and found[0].is_exact:
        issn, name = found[0].id, f"{found[0].name} ({found[0].id})"
    else:
        return found
    subscriptions.change(workspace, reader, kind, add=issn)
    notify(f"{name} is one of your sources now.")
    return []
