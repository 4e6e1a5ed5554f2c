"""What the templates need to show papers."""

import datetime as dt
from collections.abc import Iterable, Sequence

from flask import flash, request
from jinja2 import Environment
from markupsafe import Markup

from daemon.web.site import signed_in, site
from recommender.messages import wording
from recommender.messages.formulas import to_html, to_text
from recommender.secrets import redact
from recommender.store.outbox import Pick
from recommender.store.tables import MessageRow
from recommender.usecases.feedback import Feedback
from recommender.usecases.votes import PaperState, states_of


def equip(templates: Environment) -> None:
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters.update(
        formulas=to_html,
        as_text=lambda text: to_text(wording.plain(text)),
        marked=marked,
        byline=wording.byline,
        web_link=wording.web_link,
        shorten=wording.shorten,
        counted=wording.count,
        redact=redact,
        day=day,
        moment=moment,
        sections=sections,
        message_name=message_name,
    )
    templates.globals.update(nearest_like=wording.nearest_like, flags=wording.marks, here=here)


def marked(abstract: str, sentence: str) -> Markup:
    if not sentence or sentence not in abstract:
        return to_html(abstract)
    return Markup("{}<mark>{}</mark>{}").format(*map(to_html, abstract.partition(sentence)))


def sections(picks: Sequence[Pick]) -> list[tuple[str, list[Pick]]]:
    """By interest, in the order of each one's best paper, with the followed section last."""
    several = wording.has_several_interests([pick for _, pick in picks])
    found: dict[str, list[Pick]] = {}
    for key, pick in sorted(picks, key=lambda entry: entry[1].extra):
        interest = (pick.interest or "Other papers") if several else ""
        found.setdefault(wording.FOLLOWED if pick.extra else interest, []).append((key, pick))
    return list(found.items())


def message_name(message: MessageRow) -> str:
    if message.kind == "list" and message.label:
        return f"Best of {message.label}"
    return message.kind.capitalize()


def day(date: dt.date) -> str:
    year = "" if date.year == site.viewing.clock().year else f" {date.year}"
    return f"{date:%A}, {date.day} {date:%B}{year}"


def local(when: dt.datetime) -> dt.datetime:
    return when.astimezone(signed_in().profile.digest.zone)


def moment(when: dt.datetime) -> str:
    return f"{day(local(when).date())}, {local(when):%H:%M}"


def here() -> str:
    return request.script_root + request.full_path.removesuffix("?")


def marks_for(feedback: Feedback, keys: Iterable[int]) -> dict[int, PaperState]:
    return states_of(site.viewing, feedback, set(keys))


def tell(news: str, warnings: Sequence[str] = ()) -> None:
    """Show this on the next page. It travels in a cookie, which has little room."""
    flash(news, "news")
    for warning in warnings[:3]:
        flash(wording.shorten(redact(warning), 400), "warning")
