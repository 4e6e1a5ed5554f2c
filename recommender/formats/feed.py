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
from recommender.formats import boilerplate, markup
from recommender.formats.reading import Reading
from recommender.formats.replies import arxiv, biorxiv, fields
from recommender.names import first_last, split_authors
from recommender.paper import Paper, short_hash
from recommender.text import clean, from_html, tidy

_FEED_ROOT = re.compile(r"(?:\w+:)?(?:rss|feed|RDF)")
_CLOSING = {"rss": "</channel></rss>"}
# feedparser keeps only the last of several of these.
_IDENTIFIER = re.compile(r"<(?:dc:identifier|prism:doi)[^<>]*>(?:\s*<!\[CDATA\[)?([^<\]]+)")
_TRACKING = re.compile(r"[?&](?:rss|af|dgcid|utm_\w+)=[^&#]*(?=$|&(?:rss|af|dgcid|utm_))")


@dataclass(frozen=True, slots=True)
class Feed:
    reading: Reading
    announced: dict[str, str]
    """arXiv's announce type, by paper id."""
    total: int | None
    """How many results a search has, over all its pages."""

    @property
    def size(self) -> int:
        return len(self.reading.papers) + len(self.reading.skipped)

    def is_revision(self, paper: Paper) -> bool:
        return paper.withdrawn or self.announced.get(paper.id, "").startswith("replace")


def read(data: bytes, name: str) -> Reading:
    return parse(data, name).reading


def parse(data: bytes, name: str) -> Feed:
    document = markup.split(data, name, r"(?:atom:)?entry|item")
    if not _FEED_ROOT.fullmatch(document.root):
        raise FormatError(_not_a_feed(document, name))
    if document.truncated and not document.records:
        raise FormatError(f"{name} breaks off before its first entry ends. Fetch it again.")
    channel, entries = _entries(document)
    _refuse_errors(channel, entries, name)
    announced: dict[str, str] = {}
    entry_of = dict(zip((record.text for record in document.records), entries, strict=True))

    def to_paper(text: str) -> Paper:
        entry = entry_of[text]
        if not arxiv.is_entry(entry):
            return _paper(entry, text, channel)
        paper = arxiv.from_entry(entry, _listed(entry))
        announced[paper.id] = arxiv.announce_type(entry)
        return paper

    reading = fields.collect_xml(document, to_paper, "feed")
    if not announced:
        reading.papers = _without_repeated_keys(boilerplate.without_repeats(reading.papers))
    total = str(channel.get("opensearch_totalresults", ""))
    return Feed(reading, announced, int(total) if total.isdecimal() else None)


def _entries(document: markup.Document) -> tuple[Any, list[Any]]:
    """The feed's own fields, and an entry for each record: `None` for one that is beyond repair."""
    closing = _CLOSING.get(document.root, f"</{document.root}>")
    tail = closing if document.truncated else document.tail
    texts = [record.text for record in document.records]
    whole = _feedparser(document.head + "".join(texts) + tail)
    if not whole.bozo and len(whole.entries) == len(texts):
        return whole.feed, whole.entries
    # One fault puts feedparser in its lenient mode, which would garble the sound entries too.
    alone = (_feedparser(document.head + text + tail).entries for text in texts)
    return whole.feed, [entries[0] if entries else None for entries in alone]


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


def _refuse_errors(channel: Any, entries: list[Any], name: str) -> None:
    """arXiv words its errors as valid feeds."""
    if channel.get("title", "").startswith("Feed error for query"):
        raise fields.service_error(f"{name}: arXiv", channel.get("subtitle") or channel["title"])
    if len(entries) == 1 and entries[0] and "arxiv.org/api/errors" in entries[0].get("id", ""):
        raise fields.service_error(f"{name}: arXiv", entries[0].get("summary", ""))


def _paper(entry: Any, text: str, channel: Any) -> Paper:
    abstract, labelled = _description(entry)
    guid = entry.get("id", "").strip()
    link = _TRACKING.sub("", fields.web_link(entry.get("link")))
    places = (*_IDENTIFIER.findall(text), link, guid, labelled.get("doi", ""))
    found = [identifiers.parse(html.unescape(place).replace("info:doi/", "")) for place in places]
    names = fields.one_of_each_scheme(fields.distinct(*found))
    if any(map(biorxiv.is_preprint, names)):
        abstract = biorxiv.without_residue(abstract)
    listed = _listed(entry)
    venue = entry.get("prism_publicationname") or channel.get("prism_publicationname")
    return Paper(
        title=_plain(entry.get("title_detail", {})),
        abstract=abstract,
        authors=_authors(entry) or split_authors(labelled.get("authors", "")),
        url=link or fields.page_of(names),
        identifiers=names,
        venue=from_html(venue or labelled.get("source", "").split(", Volume")[0]),
        issn=tidy(entry.get("prism_issn") or channel.get("prism_issn", "")),
        year=listed.year if listed else fields.year(labelled.get("publication date")),
        entry_key=short_hash(guid) if guid else "",  # a private feed's guids may hold its token
        date=listed,
    )


def _plain(detail: Any) -> str:
    text = detail.get("value", "")
    return clean(text) if detail.get("type") == "text/plain" else from_html(text)


def _description(entry: Any) -> boilerplate.Description:
    """The summary, unless it is a teaser and the content says more."""
    details = [entry.get("summary_detail", {}), *entry.get("content", [])]
    summary, *contents = (
        boilerplate.read_description(
            html.escape(part.get("value", ""))
            if part.get("type") == "text/plain"
            else part.get("value", "")
        )
        for part in details
    )
    if not boilerplate.is_teaser(summary.abstract):
        return summary
    return max(summary, *contents, summary, key=lambda one: (len(one.abstract), len(one.labelled)))


def _authors(entry: Any) -> tuple[str, ...]:
    people = [from_html(person.get("name", "")) for person in entry.get("authors", [])]
    people = [person for person in people if person]
    return split_authors(people[0]) if len(people) == 1 else tuple(map(first_last, people))


def _listed(entry: Any) -> dt.date | None:
    # `in` comes first, since feedparser warns when `updated` falls back to `published`.
    key = next((key for key in ("published", "updated") if entry.get(key)), None)
    if key is None:
        return None
    parsed = entry.get(f"{key}_parsed")
    return fields.day(entry[key]) or (fields.day("{}-{}-{}".format(*parsed)) if parsed else None)


def _without_repeated_keys(papers: list[Paper]) -> list[Paper]:
    counts = Counter(paper.entry_key for paper in papers)
    return [replace(p, entry_key="") if counts[p.entry_key] > 1 else p for p in papers]
