"""Google Scholar's alerts, in one mail or a mailbox. Other mail is passed over."""

import email
import html
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from urllib.parse import unquote

from recommender.formats.builder import ReadingBuilder
from recommender.formats.fields import Fields
from recommender.formats.reading import Reading
from recommender.text import fold, from_html

FORMAT = "Google Scholar alerts"
MARK = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=From \S|[\w-]+:)")
SEPARATOR = b"\nFrom - Thu Jan  1 00:00:00 1970\n"
_NEXT_MAIL = re.compile(rb"^From \S+ +\w{3},? .*\n", re.MULTILINE)
_LINK = re.compile(r"<a\s[^<>]*>")
_HREF = re.compile(r"""href=["']?([^\s"'>]+)""")
_LABEL = re.compile(r"^(?:\[\w+\] ?)+")  # [PDF], [HTML], [BOOK] or [CITATION]
_BYLINE = re.compile(r"\s*<div[^<>]*>(.{0,2000}?)</div>", re.DOTALL)
_SNIPPET = re.compile(r"gse_alrt_sni[^<>]{0,500}>(.{0,2000}?)</div>", re.DOTALL)


def read(data: bytes, name: str) -> Reading | None:
    """The papers of all alerts in a mail or mbox file, or `None` if it holds no alert."""
    builder, line, seen = ReadingBuilder(name, FORMAT), 1, set()
    mails = _NEXT_MAIL.split(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    for raw in mails:
        for day, page in _alerts(raw):
            entries = page.split("<h3")[1:]
            if raw is mails[-1] and "<html" in page and "</html" not in page:
                builder.cut_off(line)
                entries = entries[:-1]
            for fields in filter(None, map(_fields, entries)):
                if (key := (fold(fields["title"][0]), *fields["url"])) not in seen:
                    seen.add(key)
                    builder.add(line, fields | {"date": [day]})
        line += raw.count(b"\n") + 1
    return builder.close() if seen else None


def _alerts(raw: bytes) -> Iterator[tuple[str, str]]:
    """Each alert's day and HTML. The sender is not checked, since people forward alerts."""
    with suppress(RecursionError):
        mail = email.message_from_bytes(raw)
        for part in mail.walk():
            body = part.get_payload(decode=True) if part.get_content_type() == "text/html" else None
            if isinstance(body, bytes) and b"gse_alrt_title" in body:
                with suppress(LookupError, ValueError):  # an unknown character set
                    yield _day(mail), body.decode(part.get_content_charset("utf-8"), "replace")


def _day(mail: Message) -> str:
    try:
        return parsedate_to_datetime(str(mail["Date"])).date().isoformat()
    except (ValueError, OverflowError):
        return ""


def _fields(entry: str) -> Fields | None:
    heading, _, rest = entry.partition(">")[2].partition("</h3>")
    title = _LABEL.sub("", from_html(heading))
    if not (title and (byline := _BYLINE.match(rest))):
        return None
    # "A Author, B Author… - Venue, 2026", where any part may be missing.
    authors, _, where = from_html(byline[1]).partition(" - ")
    venue, year = where.rpartition(" - ")[0] or where, ""
    if dated := re.search(r"(?:^|, ?)(\d{4})$", venue):
        venue, year = venue[: dated.start()], dated[1]
    snippet = from_html(found[1]).rstrip("… ") if (found := _SNIPPET.search(rest)) else ""
    return {
        "title": [title],
        "abstract": [snippet and f"{snippet}…"],
        "people": [name.strip("… ") for name in authors.split(",")],
        "venue": [venue],
        "year": [year],
        "url": [_target(heading)],
    }


def _target(heading: str) -> str:
    """The paper's own address. Scholar's link around it identifies the reader."""
    href = (link := _LINK.search(heading)) and _HREF.search(link[0])
    url = html.unescape(href[1]) if href else ""
    for _ in range(3):  # a mail server may have wrapped the link again
        if not (inner := re.search(r"[?&]url=(http[^&]+)", url)):
            break
        url = unquote(inner[1])
    return "" if "scholar.google." in url else url
