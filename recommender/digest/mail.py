"""A message as an e-mail: HTML with its styles inlined, and a text part that says the same."""

import re
from collections.abc import Sequence

import css_inline
from markupsafe import Markup, escape

from recommender.digest.chat import write_entries, write_footer, write_label, write_note
from recommender.digest.entry import Entry, line
from recommender.digest.markup import Html, Verbatim
from recommender.digest.message import Message
from recommender.digest.templating import fill

# The at-rule is the dark theme, which cannot be inlined.
_INLINER = css_inline.CSSInliner(load_remote_stylesheets=False, minify_css=True, keep_at_rules=True)


class _Note(Html):
    def text(self, text: str) -> str:
        return str(escape(text))


def html(message: Message, entries: Sequence[Entry], notes: Sequence[str]) -> str:
    label = line(message.label, 80)
    marked_up = [Markup(write_note(note, _Note())) for note in notes]
    page = fill("mail.html", message=message, label=label, entries=entries, notes=marked_up)
    return re.sub(r"\n\s+", "\n", _INLINER.inline(page))


def text(message: Message, entries: Sequence[Entry], notes: Sequence[str]) -> str:
    markup = Verbatim()
    blocks = (
        f"{message.headline}\n{message.date}",
        write_label(message, markup),
        *notes,
        *write_entries(entries, markup),
        write_footer(message, markup),
    )
    return "\n\n".join(filter(None, blocks)) + "\n"
