"""What a mail says in answer to a digest: the token in its subject, and the commands at its top."""

import re
import unicodedata
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import getaddresses
from html.parser import HTMLParser

from recommender import identifiers
from recommender.messages.wording import plain

TOKEN = re.compile(r"\[#([a-z2-7]{16})\]")
_LONGEST_LINE, _MOST_LINES = 2000, 50

# A mail server may put a tag such as [EXTERNAL] before a subject.
_TAGS = r"(?:\[[^\]]*\]|\*+[^*]+\*+|ext\w*:|\s)*+"
_BUTTON = re.compile(rf"{_TAGS}((?:like|dislike|save) \d+) \[#\w+\]\s*", re.IGNORECASE)
_PREFIX = re.compile(rf"{_TAGS}[\w.\[\]^]+ ?[:：]", re.IGNORECASE)
_ABSENCE = re.compile(
    r"[^:：]*(?:\bauto(?:mati|[ -]?re|:)|out of (?:the )?office|abwesen|自动回复)", re.IGNORECASE
)
_VERB = re.compile(r"(?<![a-z])(dislike|like|save|pause|resume)(?![a-z])")
# Words beside a link are mostly its title, but these may mean something else than a like.
_DOUBT = re.compile(r"(?i)(?:n['’]?t|not) like|\b(?:(?:dis)?like|save)\W*\d{1,3}\b(?!\.\d)")
_NUMBERS = re.compile(r"(\d{1,3})(?: ?[-–] ?(\d{1,3}))?")
_FILLER = re.compile(r"\b(?:and|please)\b|[\s,;:.!&#、。]+")


@dataclass(frozen=True, slots=True)
class Command:
    verb: str
    paper: int | str | None = None
    """Its number in the digest, or an identifier. Pausing and resuming have none."""


@dataclass(slots=True)
class Reply:
    commands: list[Command] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    """The lines that seem to be meant as commands, and are none."""


def header(mail: EmailMessage, name: str) -> str:
    """A header's text, or nothing if it is malformed: the parser then raises any error."""
    try:
        return " ".join(str(mail.get(name, "")).split())
    except Exception:
        return ""


def addresses(mail: EmailMessage, name: str) -> list[str]:
    return [address for _, address in getaddresses([header(mail, name)])]


def is_automatic(mail: EmailMessage) -> bool:
    """Whether it is an absence notice, a bounce, or one of our own messages."""
    submitted = header(mail, "Auto-Submitted").partition(";")[0].strip().lower()
    return (
        submitted not in ("", "no")
        or header(mail, "Precedence").lower() in ("bulk", "junk", "auto_reply")
        or any(name in mail for name in ("X-Autoreply", "X-Autorespond"))
        or header(mail, "Return-Path") == "<>"
        or header(mail, "Content-Type").lower().startswith("multipart/report")
        or bool(_ABSENCE.match(header(mail, "Subject")))
    )


def is_answer(mail: EmailMessage) -> bool:
    """Whether it has a button's subject or a prefix such as "Re:", which our own mails lack."""
    subject = header(mail, "Subject")
    return bool(_BUTTON.fullmatch(subject) or _PREFIX.match(subject))


def read(mail: EmailMessage) -> Reply:
    """The commands down to the first other line, since not every program marks what it quotes."""
    button, reply = _BUTTON.fullmatch(header(mail, "Subject")), Reply()
    for line in ([button[1]] if button else _lines(mail))[:_MOST_LINES]:
        if commands := _commands(line):
            reply.commands += commands
        elif re.match(r"(?i)(?:(?:dis)?like|save)\W*\d|\d\d?(?:[ ,]+\d\d?)*$", line) or (
            identifiers.find(line)
        ):
            reply.unclear.append(line)
        else:
            if not reply.commands and not reply.unclear and is_answer(mail):
                reply.unclear.append(line)
            break
    return reply


def _commands(line: str) -> list[Command]:
    """The commands on a line, or none unless the whole line is understood."""
    if papers := identifiers.find(line):
        if _DOUBT.search(line) or (papers[1:] and _VERB.findall(line.lower())[1:]):
            return []
        start = re.match(r"(?i)(dislike|save)\W*(?:http|www\.|arxiv|doi|pmid|\d)", line)
        if not start and re.search(r"(?i)\bdislike\b", line):
            return []
        return [Command(start[1].lower() if start else "like", paper) for paper in papers]
    before, *pieces = _VERB.split(line.lower())
    if _FILLER.sub("", before):
        return []
    commands: list[Command] = []
    for verb, rest in zip(pieces[::2], pieces[1::2], strict=True):
        spans = [range(int(a), int(b or a) + 1) for a, b in _NUMBERS.findall(rest)]
        is_odd = _FILLER.sub("", _NUMBERS.sub(" ", rest)) or re.search(r"\d{4}|\d\.\d", rest)
        if is_odd or not all(spans) or bool(spans) == (verb in ("pause", "resume")):
            return []
        commands += [Command(verb, number) for span in spans for number in span] or [Command(verb)]
    return commands


def _lines(mail: EmailMessage) -> list[str]:
    """The lines of text above any marked quotation. HTML is preferred, as nothing wraps it."""
    try:
        body = mail.get_body(("html", "plain"))
        text = body.get_content() if body else ""
    except (LookupError, ValueError):
        return ["(text in an unknown encoding)"]
    if body and body.get_content_subtype() == "html":
        page = _Text()
        page.feed(text)
        page.close()
        text = "".join(page.pieces)
    text = text.replace("&nbsp;", " ")  # QQ leaves these in its plain text
    top = re.split(r"(?m)^\s?>", text, maxsplit=1)[0]
    lines = (unicodedata.normalize("NFKC", line[:_LONGEST_LINE]) for line in top.splitlines())
    return list(filter(None, map(plain, lines)))


class _Text(HTMLParser):
    """HTML as lines of text, with the address of each link to a paper, and `>` for a quotation."""

    _BREAKS = frozenset({"br", "p", "div", "li", "tr", "hr", "pre", "h1", "h2", "h3"})
    _UNSEEN = frozenset({"style", "script", "title"})

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._open: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open.add(tag)
        self.pieces.append("\n>" if tag == "blockquote" else "\n" * (tag in self._BREAKS))
        if tag == "a" and identifiers.find(address := dict(attrs).get("href") or ""):
            self.pieces.append(f" {address} ")

    def handle_endtag(self, tag: str) -> None:
        self._open.discard(tag)
        self.pieces.append("\n" * (tag in self._BREAKS))

    def handle_data(self, data: str) -> None:
        if not self._open & self._UNSEEN:
            self.pieces.append(data if "pre" in self._open else re.sub(r"\s+", " ", data))
