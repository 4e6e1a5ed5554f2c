"""A message in the markup of its service, cut between papers into parts that fit."""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from recommender.messages import chat, mail, markup
from recommender.messages.markup import Slack
from recommender.messages.message import Entry, Message
from recommender.messages.wording import plain, shorten

_MAIL_SERVICES = frozenset(
    {"Email", "ACS", "Brevo", "Groundmail", "MailerSend", "Mailgun", "Office365", "Postmark"}
    | {"Resend", "SES", "SMTP2Go", "SendGrid", "SendPulse", "SparkPost"}
)


def _characters(text: str) -> int:
    """The length as JavaScript counts it: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _as_json(text: str) -> int:
    return len(json.dumps(text))


@dataclass(frozen=True, slots=True)
class Style:
    markup: markup.Verbatim
    format: str | None
    """The body format to declare to Apprise. Without one it converts nothing."""
    most: int
    measure: Callable[[str], int]
    most_lines: int = 0
    in_blocks: bool = False
    """Each paragraph is one of Slack's blocks, and the title is another."""

    def fits(self, text: str) -> bool:
        lines_fit = not self.most_lines or text.count("\n") < self.most_lines
        blocks = text.split(self.markup.GAP) if self.in_blocks else []
        blocks_fit = len(blocks) <= 50 and all(_characters(block) <= 3000 for block in blocks)
        return lines_fit and blocks_fit and self.measure(text) <= self.most


_MARKUP: dict[str, markup.Verbatim] = {
    "GoogleChat": markup.GoogleChat(),
    "Telegram": markup.Telegram(),
    "Workflows": markup.Teams(),
    "Matrix": markup.Html(),
    "Pushover": markup.Html(),
    "DingTalk": markup.ChatMarkdown(),
    **dict.fromkeys(("Discord", "Guilded"), markup.Discord()),
    **dict.fromkeys(("Feishu", "Lark"), markup.Feishu()),
    **dict.fromkeys(("JSON", "XML", "Form", "Ntfy"), markup.Verbatim()),
}
# Apprise lists these as plain text, but they render Markdown.
_RENDER_MARKDOWN = frozenset({"Mattermost", "Zulip", "NextcloudTalk", "Revolt", "Fluxer"})
_BY_FORMAT = {"text": markup.Plain(), "markdown": markup.ChatMarkdown(), "html": markup.Html()}

# Where Apprise's own limit is too generous, or counts characters where the service counts bytes.
_LIMITS: dict[str, tuple[int, Callable[[str], int]]] = {
    "Ntfy": (4000, _as_json),  # beyond 4,096 bytes a message turns into an attachment
    "Matrix": (16000, _as_json),  # an event holds the body twice, and may be encrypted
    **dict.fromkeys(("WeComBot", "WeChat"), (2048, lambda text: len(text.encode()))),
    **dict.fromkeys(("Feishu", "Lark", "DingTalk", "Workflows"), (18000, _as_json)),
}
_SLACK_CHARACTERS = 12_000  # from about 13,000 it answers msg_blocks_too_long


def name_of(plugin: type) -> str:
    """Apprise's name for the plugin, or for the one that it extends."""
    names = (kind.__name__ for kind in plugin.__mro__)
    return next(name.removeprefix("Notify") for name in names if name.startswith("Notify"))


def is_mail(plugin: type) -> bool:
    return name_of(plugin) in _MAIL_SERVICES


def style_for(service: Any) -> Style:
    """The markup and the size limit of an Apprise plugin."""
    name = name_of(type(service))
    native = _MARKUP.get(name)
    if name == "Slack" and service.takes_blocks:
        format = service.resolve_format("markdown").value
        native = Slack() if format == "markdown" else markup.Plain()
        return Style(native, format, _SLACK_CHARACTERS, _characters, in_blocks=True)
    if name == "Slack" or (name == "Matrix" and service.mode == "slack"):
        native = markup.Plain()  # Apprise escapes the whole body
    format = service.resolve_format(native.FORMAT if native else None).value
    if native is None or format != native.FORMAT:
        native = markup.ChatMarkdown() if name in _RENDER_MARKDOWN else _BY_FORMAT[format]
    elif name == "GoogleChat":
        return Style(native, None, service.body_maxlen, _characters)
    most, measure = _LIMITS.get(name, (service.body_maxlen, _characters))
    declared = service.resolve_format(format)
    return Style(
        markup=native,
        format=format,
        most=min(most, service.body_maxlen),
        measure=lambda text: measure(service.dialect_convert(text, declared)),
        most_lines=service.body_max_line_count,
    )


# Gmail clips at 102 KB, which headers and signatures count towards.
_MAIL_BYTES = 97_000
_MAIL_NOTES_BYTES = 25_000
_ROOM_FOR_TITLE = 500  # a text message has none to spare
_WIDEST_COUNTER = " (999/999)"
_LONGEST_NOTE = 2000

Block = tuple[str, Entry]


@dataclass(frozen=True, slots=True)
class Part:
    """One message as the service receives it."""

    paper_ids: tuple[str, ...]
    title: str
    body: str
    text: str = ""
    """The plain alternative of an HTML e-mail, or what Slack shows in a notification."""
    headers: tuple[tuple[str, str], ...] = ()
    """An e-mail's further headers."""
    images: tuple[tuple[str, bytes], ...] = ()
    """The JPEGs that an e-mail shows, each with its Content-ID."""
    thread: str = ""
    """The `ts` of the Slack message under which it goes."""


def mail_parts(message: Message) -> list[Part]:
    """One e-mail if that fits, if need be without inlined styles; otherwise as many as it takes."""

    def leave_room(notes: list[str]) -> bool:
        alone = mail.html(message, [], notes) + mail.text(message, [], notes)
        return len(alone.encode()) <= _MAIL_NOTES_BYTES

    notes = _fitting_notes(message, leave_room)
    headers = mail.headers(message)

    def write(rows: Sequence[Block], first: bool, inlined: bool = False) -> Part:
        entries, own = [entry for _, entry in rows], message
        if 0 < len(rows) < len(message.papers):
            ends = dict.fromkeys(str(entries[end].number) for end in (0, -1))
            own = replace(message, span=f"{'–'.join(ends)} of ")
        # Mail programs decode "=?...?=" in a subject, and it may hide a line break.
        subject = own.subject.replace("=?", "= ?")
        subject = message.reply_to.subject(subject) if message.reply_to else subject
        told = notes if first else []
        body = mail.html(own, entries, told, inlined)
        if not inlined and message.papers[1:]:  # the text still has the rating page, or the replies
            entries = [replace(entry, votes=()) for entry in entries]
        images = tuple((f"figure{e.number}@digest", e.figure.image) for e in entries if e.figure)
        return Part(_ids(rows), subject, body, mail.text(own, entries, told), headers, images)

    def fits(part: Part) -> bool:
        return mail.encoding(part.body)[0] + mail.encoding(part.text)[0] <= _MAIL_BYTES

    rows = message.entries()
    if fits(whole := write(rows, True, inlined=True)):
        return [whole]
    return _numbered(_pack(rows, write, fits, bool(notes)))


def chat_parts(message: Message, style: Style, rows: Sequence[Block] | None = None) -> list[Part]:
    """As many messages as it takes. A paper is shortened only if it does not fit in one alone."""
    if message.button:
        message = replace(message, notes=[*message.notes, message.button[1]])
    markup = style.markup
    roomy = style.most >= _ROOM_FOR_TITLE and not style.most_lines
    title = f"{message.headline} · {message.day.day} {message.day:%b}" if roomy else ""
    # Some services put the title in the body.
    reserved = markup.bold(title + _WIDEST_COUNTER) + markup.GAP if title else ""
    label = chat.write_label(message, markup) if roomy else ""
    footer = chat.write_footer(message, markup) if roomy else ""
    if style.measure(label + footer) > style.most // 3:
        label = footer = ""

    def compose(rows: Sequence[Block], notes: Sequence[str], footer: str = footer) -> Part:
        entries = chat.write_entries([entry for _, entry in rows], markup)
        written = (chat.write_note(note, markup) for note in notes)
        blocks = (label, *written, *entries, footer)
        body = markup.GAP.join(filter(None, blocks)) or message.headline
        return Part(_ids(rows), title, body, Slack().text(message.subject))

    def fits(part: Part) -> bool:
        return style.fits(reserved + part.body)

    notes = _fitting_notes(message, lambda notes: fits(compose([], notes)))

    def write(rows: Sequence[Block], first: bool) -> Part:
        return compose(rows, notes) if first else compose(rows, [], "")

    rows = message.entries() if rows is None else rows
    return _numbered(_pack(rows, write, fits, bool(notes)))


def thread_parts(message: Message, style: Style) -> list[Part]:
    """A part that opens a thread, with the notes, and then one for each paper."""
    markup = style.markup

    def write(rows: Sequence[Block], _first: bool) -> Part:
        entries = [replace(entry, number=0, section="") for _, entry in rows]
        body = markup.GAP.join(chat.write_entries(entries, markup))
        return Part(_ids(rows), "", body, Slack().text(entries[0].title))

    papers = (_pack([row], write, lambda p: style.fits(p.body), False) for row in message.entries())
    return [*chat_parts(message, style, rows=[]), *(part for (part,) in papers)]


def _pack(
    rows: Sequence[Block],
    write: Callable[[Sequence[Block], bool], Part],
    fits: Callable[[Part], bool],
    has_notes: bool,
) -> list[Part]:
    """Fill each part in turn. `write` is told whether the part is the first."""
    parts: list[Part] = []

    def fit(some: Sequence[Block]) -> bool:
        return fits(write(some, not parts))

    def longest_start(rest: Sequence[Block]) -> Sequence[Block]:
        return rest[: _largest(len(rest), lambda size: fit(rest[:size]))]

    while rows or not parts:
        taken = longest_start(rows)
        if rows and not taken and (parts or not has_notes):
            paper_id, entry = rows[0]
            versions = [[(paper_id, shorter)] for shorter in _ever_shorter(entry)]
            taken = next(filter(fit, versions), versions[-1])
        parts.append(write(taken, not parts))
        rows = rows[len(taken) :]
    return parts


def _largest(most: int, holds: Callable[[int], bool]) -> int:
    """The largest number up to `most` for which it holds, or 0."""
    ceiling = 1
    while ceiling < most and holds(ceiling):
        ceiling *= 4
    return bisect_left(range(1, min(ceiling, most) + 1), True, key=lambda size: not holds(size))


def _ever_shorter(entry: Entry) -> Iterator[Entry]:
    """Ever shorter versions of an entry. The title and the link are the last to go."""
    yield replace(entry, sentence="", summary="")
    yield entry.brief()
    entry = replace(entry, resources=())
    yield entry.brief()
    yield replace(entry.brief(), title=shorten(entry.title, 150), like="", words=())
    yield replace(entry.brief(), votes=())
    for link in (entry.link, ""):
        for most in (400, 200, 150, 120, 100, 80, 60, 40, 20):
            title = shorten(entry.title, most)
            yield Entry(id=entry.id, title=title, link=link, number=entry.number)
    yield Entry(id=entry.id, title=shorten(entry.title, 8), link="")


def _fitting_notes(message: Message, fit: Callable[[list[str]], bool]) -> list[str]:
    """The notes, shortened to fit in the first part. Those that still do not are counted."""
    notes = [note for note in map(plain, message.notes) if note]

    def cut(number: int, most: int) -> list[str]:
        rest = [f"And {len(notes) - number} more."] if number < len(notes) else []
        return [*(shorten(note, most) for note in notes[:number]), *rest]

    if not notes or fit(cut(len(notes), _LONGEST_NOTE)):
        return cut(len(notes), _LONGEST_NOTE)
    number = _largest(len(notes), lambda number: fit(cut(number, 120))) or 1
    return cut(number, _largest(_LONGEST_NOTE, lambda most: fit(cut(number, most))))


def _ids(rows: Sequence[Block]) -> tuple[str, ...]:
    return tuple(paper_id for paper_id, _ in rows)


def _numbered(parts: list[Part]) -> list[Part]:
    if len(parts) == 1 or not parts[0].title:
        return parts
    return [
        replace(part, title=f"{part.title} ({number}/{len(parts)})")
        for number, part in enumerate(parts, 1)
    ]
