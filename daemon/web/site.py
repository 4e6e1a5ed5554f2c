"""What every page works with: the reader, the request's arguments and the template helpers."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import cast

from flask import abort, current_app, flash, g, request, url_for
from jinja2 import Environment
from markupsafe import Markup
from werkzeug.local import LocalProxy

from daemon.compose.first_digest import next_digest_at
from daemon.profiles import ProfileSet
from daemon.web.links import Grant, Purpose, Tokens
from recommender.messages import wording
from recommender.messages.formulas import to_html, to_text
from recommender.names import same_person
from recommender.paper import Paper, StoredPaper
from recommender.reader import unread
from recommender.reader.feedback import Feedback, stored_feedback
from recommender.reader.history import path_of
from recommender.reader.readers import Reader, as_changed
from recommender.recommendation import Figure, Recommendation
from recommender.search import drafts
from recommender.secrets import redact
from recommender.store import pages, search
from recommender.store.outbox import Pick
from recommender.store.tables import MessageRow
from recommender.voting.votes import states_of
from recommender.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Site:
    writing: Workspace
    """For POST alone."""
    viewing: Workspace
    profile_set: ProfileSet
    tokens: Tokens
    started_at: datetime

    def admit(self, purpose: Purpose, token: str) -> tuple[Reader, Grant] | None:
        """Whom a token stands for, if it is sound and their profile is still served.

        From then on, this request's `site` works with their model.
        """
        if not (grant := self.tokens.check(purpose, token)):
            return None
        self.profile_set.reload()
        row = grant.reader
        for profile in self.profile_set.profiles:
            if profile.name == row.name and path_of(profile) == row.path:
                g.site = replace(
                    self,
                    writing=self.writing.with_model(profile.model),
                    viewing=self.viewing.with_model(profile.model),
                )
                return Reader(row.id, as_changed(row, profile), profile), grant
        return None


site = cast(Site, LocalProxy(lambda: g.get("site") or current_app.extensions["site"]))


def signed_in() -> Reader:
    """The reader of this request. The guard admits none to a reader's page without one."""
    return cast(Reader, g.reader)


MOST_KEYS = 500


def number_arg(name: str, default: int, most: int = 10**6) -> int:
    return min(max(request.args.get(name, default, type=int), 1), most)


def keys_arg(name: str, most: int = MOST_KEYS) -> list[int]:
    """Papers' keys, written as `12.7.30`."""
    return [int(key) for key in re.findall("[0-9]{1,9}", request.values.get(name, ""))][-most:]


def tapped_at() -> datetime | None:
    """When the button was pressed, by the server's clock. The script may send it much later."""
    milliseconds = request.form.get("at", "")
    if not re.fullmatch("[0-9]{12,13}", milliseconds):
        return None
    return datetime.fromtimestamp(int(milliseconds) / 1000, UTC)


def figure_of(key: int) -> Figure | None:
    if not (g.get("reader") and signed_in().profile.full_text):
        return None
    with site.viewing.store.read() as db:
        return pages.figure_of(db, key)


def paper_or_404(key: int, reader: Reader | None = None) -> StoredPaper:
    """The paper with this key, if the reader may see it. By default that is who is signed in."""
    with site.viewing.store.read() as db:
        return search.visible_paper(db, (reader or signed_in()).id, key) or abort(404)


def own_page(field: str) -> str:
    """The path that this field of the request holds, or "" if it could lead to another site."""
    page = request.values.get(field, "")
    return page if re.fullmatch(r"/(?!/)[!-\[\]-~]*", page) else ""


def way_back(otherwise: str = "inbox.today") -> str:
    """The page that a form came from, if it is one of ours."""
    return own_page("back") or url_for(otherwise)


def add_template_helpers(templates: Environment) -> None:
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters.update(
        formulas=to_html,
        as_text=lambda text: to_text(wording.plain(text)),
        marked=marked,
        byline=wording.byline,
        venue=lambda paper: wording.byline(replace(paper, authors=())),
        resources=wording.resources,
        web_link=wording.web_link,
        shorten=wording.shorten,
        counted=wording.count,
        redact=redact,
        day=day,
        moment=moment,
        sections=sections,
        message_name=message_name,
    )
    templates.globals.update(
        now=lambda: site.viewing.clock(),
        next_digest_at=lambda: next_digest_at(site.viewing, signed_in()),
        is_compact=lambda: request.cookies.get("view") == "compact",
        matched_authors=matched_authors,
        shown_authors=shown_authors,
    )
    templates.globals.update(nearest_like=wording.nearest_like, flags=wording.marks, here=here)
    templates.globals.update(remarks=remarks, figure_of=figure_of, SUMMARY=wording.SUMMARY)


def marked(abstract: str, sentence: str) -> Markup:
    if not sentence or sentence not in abstract:
        return to_html(abstract)
    return Markup("{}<mark>{}</mark>{}").format(*map(to_html, abstract.partition(sentence)))


def matched_authors(pick: Recommendation) -> list[str]:
    """The authors for whom the paper is shown: searched for, followed, or authors of likes."""
    named = {*pick.reasons.words, *(author.name for author in pick.reasons.authors)}
    kind, _, followed = pick.followed.partition(" ")
    return [
        name
        for name in pick.paper.authors
        if name in named or (kind == "author" and same_person(followed, name))
    ]


def shown_authors(paper: Paper, wanted: Sequence[str]) -> list[str]:
    first = 4 if len(paper.authors) <= 4 else 3
    return [name for place, name in enumerate(paper.authors) if place < first or name in wanted[:3]]


def remarks(pick: Recommendation) -> list[str]:
    return wording.remarks(*drafts.with_passages(site.viewing, signed_in(), [pick]))


def sections(picks: Sequence[Pick]) -> list[tuple[str, list[Pick]]]:
    found = wording.sections([pick for _, pick in picks])
    return [(name, [picks[place] for place in places]) for name, places in found.items()]


def message_name(message: MessageRow) -> str:
    if message.kind == "list" and message.label:
        return f"Best of {message.label}"
    return message.label or message.kind.capitalize()


def day(date: dt.date) -> str:
    year = "" if date.year == site.viewing.clock().year else f" {date.year}"
    return f"{date:%A}, {date.day} {date:%B}{year}"


def local(when: dt.datetime) -> dt.datetime:
    return when.astimezone(signed_in().profile.digest.zone)


def moment(when: dt.datetime) -> str:
    return f"{day(local(when).date())}, {local(when):%H:%M}"


def here() -> str:
    return request.script_root + request.full_path.removesuffix("?")


def paper_states(
    keys: Iterable[int], feedback: Feedback | None = None
) -> dict[int, dict[str, bool]]:
    """What each paper's buttons show. A page that has loaded the feedback passes it."""
    feedback = feedback or stored_feedback(site.viewing, signed_in())
    states = states_of(site.viewing, feedback, set(keys))
    new = unread.among(site.viewing, signed_in(), feedback, states)
    return {key: asdict(state) | {"unread": key in new} for key, state in states.items()}


def notify(news: str, warnings: Sequence[str] = ()) -> None:
    """Show this on the next page. It travels in a cookie, which has little room."""
    if news:
        flash(news, "news")
    for warning in warnings[:3]:
        flash(wording.shorten(redact(warning), 400), "warning")
