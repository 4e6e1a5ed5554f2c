"""A message as an e-mail: HTML with its styles inlined, and a text part that says the same."""

import re
from binascii import b2a_qp
from collections.abc import Sequence

import css_inline
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from recommender.messages.chat import write_entries, write_footer, write_label, write_note
from recommender.messages.formulas import to_html
from recommender.messages.markup import Html, Verbatim
from recommender.messages.message import Entry, Message, line

_TEMPLATES = Environment(
    loader=PackageLoader("recommender.messages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["formulas"] = to_html
# The at-rule is the dark theme, which cannot be inlined.
_INLINER = css_inline.CSSInliner(load_remote_stylesheets=False, minify_css=True, keep_at_rules=True)


def fill(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


class _Note(Html):
    def text(self, text: str) -> str:
        return str(escape(text))


def html(
    message: Message, entries: Sequence[Entry], notes: Sequence[str], inlined: bool = True
) -> str:
    """The mail's HTML. Inlined styles reach every mail program, but add half to its size."""
    page = fill(
        "mail.html",
        message=message,
        label=line(message.label, 80),
        contents=_contents(entries),
        entries=entries,
        notes=[Markup(write_note(note, _Note())) for note in notes],
    )
    return re.sub(r"\n\s+", "\n", _INLINER.inline(page) if inlined else page)


def _contents(entries: Sequence[Entry]) -> Sequence[Entry]:
    """The papers whose titles open the mail. One or two are on the first screen anyway."""
    return entries if len(entries) > 2 else ()


def encoding(body: str) -> tuple[int, str]:
    """The size and the name of the shorter transfer encoding for a mail's body."""
    data = body.replace("\n", "\r\n").encode()
    return min((len(b2a_qp(data)), "quoted-printable"), (len(data) * 137 // 100, "base64"))


def text(message: Message, entries: Sequence[Entry], notes: Sequence[str]) -> str:
    markup, link = Verbatim(), message.pause_link
    blocks = (
        f"{message.headline}\n{message.date}",
        write_label(message, markup),
        *notes,
        markup.link(*message.button) if message.button else "",
        "\n".join(f"{entry.number}. {entry.title}" for entry in _contents(entries)),
        *write_entries(entries, markup),
        write_footer(message, markup),
        markup.link("Stop these messages", link) if link else message.how_to_stop,
    )
    return "\n\n".join(filter(None, blocks)) + "\n"


def headers(message: Message) -> tuple[tuple[str, str], ...]:
    """Where replies go, and how to unsubscribe: in one click (RFC 8058) only over HTTPS."""
    link = message.pause_link
    values = {
        "Reply-To": message.reply_to.address if message.reply_to else "",
        "X-Auto-Response-Suppress": "All",  # Exchange then sends no absence notice
        "List-Unsubscribe": link and f"<{link}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click" if link.startswith("https:") else "",
    }
    return tuple((name, value) for name, value in values.items() if value)
