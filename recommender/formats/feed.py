"""RSS, Atom and RDF feeds, arXiv's included."""

import datetime as dt
import html
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from recommender import identifiers
from recommender.errors import FormatError
from recommender.formats import boilerplate, dates, limits, markup
from recommender.formats.reading import Reading
from recommender.formats.replies import arxiv, biorxiv, fields
from recommender.names import count_people, first_last, split_authors
from recommender.paper import Paper, short_hash
from recommender.text import clean, fold, from_html

_FEED_ROOT = re.compile(r"(?:\w+:)?(?:rss|feed|RDF)")
_OWN_PREFIX = re.compile(
    rb"""xmlns:([\w.-]{1,50})\s*=\s*["']https?://(?:purl\.org/rss/1\.0/|www\.w3\.org/2005/Atom)["']"""
)
_DECLARATION = re.compile(
    r"""\s(xmlns(?::[\w.-]{1,50})?|xml:base)\s*=\s*("[^"<]{0,300}"|'[^'<]{0,300}')"""
)
_TRACKING = re.compile(r"(?:rss|af|ai|mi|dgcid|utm_\w+)=")
_TITLE_PREFIX = re.compile(r"\[ASAP\] |[^:]{1,100}, Vol\. \d+, Pages [\d-]+: ")
_BYLINE = re.compile(r" (?:--|[–—]) by (?=[^\Wa-z])(.+)")  # NBER's
_LONGEST_HEAD = 100_000
# feedparser's lenient parser slows down with the square of the length.
_LONGEST_BROKEN = 30_000


@dataclass(frozen=True, slots=True)
class Feed:
    reading: Reading
    announced: dict[str, str]
    """arXiv's announce type, by paper id."""
    total: int | None
    """How many results a search has, over all its pages."""

    def is_revision(self, paper: Paper) -> bool:
        return paper.withdrawn or self.announced.get(paper.id, "").startswith("replace")


def read(data: bytes, name: str) -> Reading:
    return parse(data, name).reading


def parse(data: bytes, name: str) -> Feed:
    # A relay may bind the namespace of RSS or Atom to any prefix: <ns1:item>.
    prefixes = {re.escape(prefix.decode()) for prefix in _OWN_PREFIX.findall(data[:10_000])}
    document = markup.split(
        data, name, rf"(?:(?:{'|'.join({'atom', *prefixes})}):)?(?i:entry|item)"
    )
    if not _FEED_ROOT.fullmatch(document.root):
        raise FormatError(_not_a_feed(document, name))
    if document.truncated and not document.records:
        raise FormatError(f"{name} breaks off before its first entry ends. Fetch it again.")
    channel = _FeedHead(document)
    if channel.fields.get("title", "").startswith("Feed error for query"):
        said = channel.fields.get("subtitle") or channel.fields["title"]
        raise fields.service_error(f"{name}: arXiv", said)
    announced: dict[str, str] = {}

    def to_paper(text: str) -> Paper:
        entry = channel.entry(text)
        if "arxiv.org/api/errors" in entry.get("id", "") and len(document.records) == 1:
            raise fields.service_error(f"{name}: arXiv", entry.get("summary", ""))
        if not arxiv.is_entry(entry):
            return _paper(entry, text, channel)
        paper = arxiv.from_entry(entry, _listed(entry))
        announced[paper.id] = arxiv.announce_type(entry)
        return paper

    reading = fields.collect_xml(document, to_paper, "feed")
    total = str(channel.fields.get("opensearch_totalresults", ""))[:18]
    # A search may answer with an empty entry for an id that it does not know.
    if not reading.papers and ((reading.skipped and not total) or _has_other_entries(document)):
        why = "".join(f" ({skipped.reason})" for skipped in reading.skipped[:1])
        raise FormatError(
            f"{name} is a feed with entries, but none can be read{why}. "
            "Try the site's other feeds, or follow a journal by `journal: ISSN`."
        )
    if not announced:
        reading.papers = _without_repeated_keys(boilerplate.without_repeats(reading.papers))
    return Feed(reading, announced, int(total) if total.isdecimal() else None)


class _FeedHead:
    """What a feed says of itself, and the namespaces that its entries are read in."""

    def __init__(self, document: markup.Document) -> None:
        head = document.head[:_LONGEST_HEAD]
        whole = head + document.tail[:_LONGEST_HEAD]
        self.fields = _feedparser(
            whole if markup.is_well_formed(whole) else head[:_LONGEST_BROKEN]
        ).feed
        self._root = document.root
        self._declared = dict(reversed(_DECLARATION.findall(head)[:50]))
        title = from_html(self.fields.get("title", "")[:300])
        self.venue = _value(head, "publicationName")[:300]
        self.issn = _value(head, "issn")[:20]
        self.names = {fold(part) for part in (title, self.venue, *re.split(": | - ", title))}

    def entry(self, text: str) -> Any:
        """Parse one entry alone, since a fault in any makes feedparser lenient, and garble text."""
        if len(text) > limits.ENTRY_CHARACTERS:
            raise fields.NoPaper(f"is {limits.LONG_ENTRY}")
        if len(text) > _LONGEST_BROKEN and not markup.is_well_formed(text):
            raise fields.NoPaper("is malformed")
        declared = " ".join(f"{name}={value}" for name, value in self._declared.items())
        # feedparser has its own use for the name of IEEE's <authors>.
        text = re.sub(r"<(/?)authors\b", r"<\1people", text)
        return _feedparser(f"<{self._root} {declared}>{text}</{self._root}>").entries[0]


def _has_other_entries(document: markup.Document) -> bool:
    """Whether anything but the feed itself and its logo has a title, or is named like an entry."""
    text = document.head
    titles = len(re.findall(r"<(?!dc:|itunes:|media:)(?:\w+:)?title[\s>]", text, re.IGNORECASE))
    own = 1 + len(re.findall(r"<(?:\w+:)?(?:image|textinput)(?:\s[^<>]*)?(?<!/)>", text, re.I))
    named = re.search(r"<(?:\w+:)?(?:item|entry|article|record)[\s>]", text, re.IGNORECASE)
    return not document.records and bool(titles > own or named)


def _values(text: str, name: str) -> list[str]:
    """The texts of the elements so named, under any prefix. feedparser keeps only the last."""
    opening = rf"<(?:[\w.-]+:)?(?:{name})(?:\s[^<>]*)?(?<!/)>\s*+"
    found = re.findall(rf"{opening}(?:<!\[CDATA\[(.*?)(?:\]\]>|\Z)|([^<]*))", text, re.DOTALL)
    return [value for raw, escaped in found if (value := raw or html.unescape(escaped))]


def _value(text: str, name: str) -> str:
    return from_html(next(iter(_values(text, name)), ""))


def _feedparser(text: str) -> Any:
    import feedparser

    # A stream, since it takes bytes for a path. Its two HTML passes mangle `$a<b$` and `<think>`.
    stream = io.BytesIO(text.encode())
    try:
        return feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, LookupError, AttributeError, TypeError, AssertionError, OverflowError):
        return feedparser.FeedParserDict(bozo=True, feed={}, entries=[])


def _not_a_feed(document: markup.Document, name: str) -> str:
    if not document.head.strip() and not document.records:
        return f"{name} is empty, and not even a feed without entries. Try again later."
    what = "a web page" if document.root.lower() in ("html", "head", "body") else "something else"
    return (
        f"{name} holds {what}, not an RSS or Atom feed. Check the address in a browser: "
        "the site may be down or turn programs away, or its feed may have moved."
    )


def _paper(entry: Any, text: str, channel: _FeedHead) -> Paper:
    title = _plain(entry.get("title_detail", {}))
    if prefix := _TITLE_PREFIX.match(title):
        title = title[prefix.end() :]
    authors = _authors(entry, text)
    if (byline := _BYLINE.search(title)) and (authors or count_people(byline[1])):
        title, authors = title[: byline.start()], authors or split_authors(byline[1])
    venue = _value(text, "publicationName") or channel.venue
    source = from_html(entry.get("dc_source", ""))
    known = {fold(venue), fold(source), fold(" ".join(authors)), *channel.names}
    abstract, labelled = _description(entry, text, title, known)
    guid = entry.get("id", "").strip()
    link = _without_tracking(fields.web_link(entry.get("link")))
    places = (*_values(text, "identifier|doi"), link, guid, labelled.get("doi", "").split(", ")[0])
    found = [identifiers.parse(place.replace("info:doi/", "")) for place in places]
    names = fields.one_of_each_scheme(fields.distinct(*found))
    if any(map(biorxiv.is_preprint, names)):
        abstract = biorxiv.without_residue(abstract)
    written = labelled.get("date") or _value(text, "publicationDate|coverDate")
    listed = _listed(entry) or dates.day_in(written)
    return Paper(
        title=title,
        abstract=abstract,
        authors=authors or split_authors(labelled.get("authors", "")),
        url=link or fields.page_of(names),
        identifiers=names,
        venue=venue or re.split(r",? (?:Vol|\d{4}\b)", labelled.get("source", source))[0],
        issn=_value(text, "issn") or channel.issn,
        year=listed.year if listed else fields.year(written),
        entry_key=short_hash(guid) if guid else "",  # a private feed's guids may hold its token
        date=listed,
    )


def _without_tracking(link: str) -> str:
    page, _, query = link.partition("?")
    parameters = query.split("&")
    while parameters and _TRACKING.match(parameters[-1]) and "#" not in parameters[-1]:
        parameters.pop()
    return f"{page}?{'&'.join(parameters)}" if any(parameters) else page


def _plain(detail: Any) -> str:
    text = _bounded(detail.get("value", ""))
    return clean(text) if detail.get("type") == "text/plain" else from_html(text)


def _bounded(text: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        raise fields.NoPaper(f"is {limits.LONG_TEXT}")
    return text


def _description(entry: Any, text: str, title: str, known: set[str]) -> boilerplate.Description:
    """The summary, unless it is a teaser and the content says more."""
    first, *others = (
        html.escape(part.get("value", ""))
        if part.get("type") == "text/plain"
        else part.get("value", "")
        for part in (entry.get("summary_detail", {}), *entry.get("content", []))
    )
    # What is longer than any abstract is the whole article.
    others = [
        one for one in (*others, *_values(text, "abstract")) if len(one) <= limits.TEXT_CHARACTERS
    ]
    summary = boilerplate.read_description(_bounded(first), title, known)
    if not boilerplate.is_teaser(summary.abstract):
        return summary
    parts = [summary, *(boilerplate.read_description(one, title, known) for one in others)]
    labelled = {key: value for part in reversed(parts) for key, value in part.labelled.items()}
    return boilerplate.Description(max((part.abstract for part in parts), key=len), labelled)


def _authors(entry: Any, text: str) -> tuple[str, ...]:
    people = [from_html(person.get("name", "")) for person in entry.get("authors", [])]
    people = list(filter(None, people)) or list(map(from_html, _values(text, "authors")))
    return split_authors(people[0]) if len(people) == 1 else tuple(map(first_last, people))


def _listed(entry: Any) -> dt.date | None:
    # `published` comes first, since feedparser warns when `updated` falls back to it.
    key = next((key for key in ("published", "updated") if entry.get(key)), None)
    if key is None:
        return None
    parsed = entry.get(f"{key}_parsed")
    by_feedparser = fields.day("{}-{}-{}".format(*parsed)) if parsed else None
    return fields.day(entry[key]) or by_feedparser or dates.day_in(entry[key])


def _without_repeated_keys(papers: list[Paper]) -> list[Paper]:
    counts = Counter(paper.entry_key for paper in papers)
    return [replace(p, entry_key="") if counts[p.entry_key] > 1 else p for p in papers]
