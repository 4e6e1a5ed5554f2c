"""Entries and messages as lines of text, in any markup."""

import re
from collections.abc import Iterator, Sequence

from recommender.messages.markup import Verbatim
from recommender.messages.message import Entry, Message, line
from recommender.messages.wording import web_link

_ADDRESS = re.compile(r"""(https?://[^\s<>"]*[^\s<>".,;:!?)])""")


def write_entry(entry: Entry, markup: Verbatim) -> str:
    return markup.NEWLINE.join(filter(None, _lines(entry, markup)))


def write_entries(entries: Sequence[Entry], markup: Verbatim) -> Iterator[str]:
    """A block for each paper, and one for the heading of each section."""
    section = ""
    for entry in entries:
        if entry.section and entry.section != section:
            yield markup.bold(markup.text(f"▍{entry.section}"))
        section = entry.section
        yield write_entry(entry, markup)


def write_note(note: str, markup: Verbatim) -> str:
    """A note in this markup, with each address as a link that shows where it leads."""

    def address(url: str) -> str:
        if not (link := web_link(url)):
            return markup.text(url)
        return markup.link(url, link) if markup.HAS_LINKS else markup.url(link)

    pieces = enumerate(_ADDRESS.split(note))
    return "".join(address(piece) if place % 2 else markup.text(piece) for place, piece in pieces)


def write_label(message: Message, markup: Verbatim) -> str:
    return markup.bold(markup.text(label)) if (label := line(message.label, 80)) else ""


def write_footer(message: Message, markup: Verbatim) -> str:
    links = ("Rate them all", message.rate_link), ("Settings", message.settings_link)
    lines = (markup.link(label, link) for label, link in links if link)
    return markup.NEWLINE.join(filter(None, (markup.text(message.how_to_vote), *lines)))


def _lines(entry: Entry, markup: Verbatim) -> Iterator[str]:
    number = markup.text(f"{entry.number}. ") if entry.number else ""
    if entry.link and markup.HAS_LINKS:
        yield number + markup.bold(markup.link(entry.title, entry.link))
    else:
        yield number + markup.bold(markup.text(entry.title))
        yield markup.url(entry.link)
    score = "" if entry.score is None else f"Score {entry.score}"
    yield markup.text(" · ".join(filter(None, (score, *entry.marks, entry.byline))))
    if entry.summary or entry.sentence:
        yield markup.text(entry.summary or f"“{entry.sentence}”")
    yield from map(markup.text, entry.remarks)
    yield markup.text(entry.reason)
    between = " · " if markup.HAS_LINKS else markup.NEWLINE
    yield between.join(markup.link(label, url) for label, url in (*entry.resources, *entry.votes))
