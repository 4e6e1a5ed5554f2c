"""A message as an e-mail: HTML with its styles inlined, and a text part that says the same."""

import re
from collections.abc import Sequence

import css_inline

from recommender.digest.chat import write_entries, write_footer, write_label
from recommender.digest.entry import Entry, line
from recommender.digest.markup import Verbatim
from recommender.digest.message import Message
from recommender.digest.templating import fill

_INLINER = css_inline.CSSInliner(load_remote_stylesheets=False, minify_css=True)


def html(message: Message, entries: Sequence[Entry], notes: Sequence[str]) -> str:
    label = line(message.label, 80)
    page = fill("mail.html", message=message, label=label, entries=entries, notes=notes)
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
