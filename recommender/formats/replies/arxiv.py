"""arXiv's records: the entries of its feeds and query API, and OAI-PMH."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from recommender import identifiers, links
from recommender.errors import FormatError
from recommender.formats import markup
from recommender.formats.markup import words
from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.names import split_authors
from recommender.paper import Paper
from recommender.text import clean, from_tex, tidy

_ENTRY_ID = re.compile(r"oai:arxiv\.org:|https?://(?:export\.)?arxiv\.org/abs/", re.IGNORECASE)
_PREFIX = re.compile(r"\A\s*arXiv:\S+\s+Announce Type:\s*([\w-]+)\s*(?:Abstract:)?", re.IGNORECASE)
_CATEGORY = re.compile(r"[a-z]+(?:-[a-z]+)?(?:\.[A-Za-z-]+)?")
_WITHDRAWN = re.compile(
    r"(?:^|[.:;] )\W{0,9}(?:(?:(?:this|the|our) )?"
    r"(?:paper|article|submission|manuscript|work|preprint)"
    r" (?:(?:has been|is being|is|was) )?withdrawn"
    r"|withdrawn(?:\W*$|[.:,;]| (?:by|due|because|as|for)\b))",
    re.IGNORECASE,
)


class VersionHistory(NamedTuple):
    submitted: dt.date | None
    """The day of the first version."""
    revised: bool


@dataclass(frozen=True, slots=True)
class OaiPage:
    reading: Reading
    histories: dict[str, VersionHistory]
    answered: dt.date | None
    token: str
    error: str
    """The protocol's code, such as `noRecordsMatch`."""
    explanation: str


def is_entry(entry: Any) -> bool:
    """Whether one of feedparser's entries comes from arXiv itself."""
    is_plain = entry.get("arxiv_announce_type") or entry.get("arxiv_primary_category")
    return bool(is_plain or _ENTRY_ID.match(entry.get("id", "")))


def announce_type(entry: Any) -> str:
    """`new`, `cross`, `replace` or `replace-cross`; empty for the query API."""
    prefix = _PREFIX.match(entry.get("summary", ""))
    return str(entry.get("arxiv_announce_type") or (prefix[1] if prefix else "")).strip().lower()


def from_entry(entry: Any, listed: dt.date | None) -> Paper:
    primary = entry.get("arxiv_primary_category", {}).get("term")
    people = [person.get("name", "") for person in entry.get("authors", [])]
    return _paper(
        name=identifiers.parse(entry.get("id", "")) or identifiers.parse(entry.get("link", "")),
        title=entry.get("title", ""),
        abstract=_PREFIX.sub("", entry.get("summary", ""), count=1),
        # The query API gives each author an element; the feeds put them all in one.
        authors=map(from_tex, people) if len(people) > 1 else _authors(entry.get("author", "")),
        categories=[primary, *(tag.get("term") for tag in entry.get("tags", []))],
        doi=entry.get("arxiv_doi", ""),
        reference=entry.get("arxiv_journal_ref") or entry.get("arxiv_journal_reference", ""),
        comment=entry.get("arxiv_comment", ""),
        listed=listed,
    )


def oai_page(data: bytes, name: str) -> OaiPage:
    if markup.root_name(data) != "OAI-PMH":
        raise FormatError(f"{name} sent something other than OAI-PMH records. Try again later.")
    document = markup.split(data, name, "record")
    histories: dict[str, VersionHistory] = {}

    def to_paper(text: str) -> Paper:
        paper, histories[paper.id] = _from_record(markup.element(text))
        return paper

    reading = fields.collect_xml(document, to_paper, "arXiv OAI-PMH reply")
    envelope = markup.envelope(document, name)
    error = envelope.find("error")
    return OaiPage(
        reading,
        histories,
        answered=fields.day(words(envelope, "responseDate")),
        token=words(envelope, "*/resumptionToken"),
        error="" if error is None else error.get("code", "error"),
        explanation=words(error),
    )


def read_oai(data: bytes, name: str) -> Reading:
    page = oai_page(data, name)
    if page.error not in ("", "noRecordsMatch"):
        raise fields.service_error(f"{name}: arXiv", page.explanation or page.error)
    return page.reading


def _from_record(record: Element) -> tuple[Paper, VersionHistory]:
    """The paper and its versions, from a record in the format `arXivRaw` or `arXiv`."""
    meta = record.find("metadata/*")
    if meta is None:
        raise fields.NoPaper("was deleted by arXiv")
    people = list(map(_name, meta.findall("authors/author")))
    paper = _paper(
        name=fields.named("arxiv", words(meta, "id")),
        title=words(meta, "title"),
        abstract=words(meta, "abstract"),
        authors=people or _authors(words(meta, "authors")),
        categories=words(meta, "categories").split(),
        doi=words(meta, "doi"),
        reference=words(meta, "journal-ref"),
        comment=words(meta, "comments"),
        listed=fields.day(words(record, "header/datestamp")),
    )
    versions = meta.findall("version")
    # A withdrawal is a version without a file.
    if len(versions) > 1 and words(versions[-1], "size") == "0kb":
        paper = replace(paper, withdrawn=True)
    try:
        submitted = parsedate_to_datetime(words(meta, "version/date")).date()
    except ValueError:
        submitted = None
    return paper, VersionHistory(submitted, revised=len(versions) > 1)


def _paper(
    *,
    name: str | None,
    title: str,
    abstract: str,
    authors: Iterable[str],
    categories: Iterable[str | None],
    doi: str,
    reference: str,
    comment: str,
    listed: dt.date | None,
) -> Paper:
    if not name:
        raise fields.NoPaper("has no arXiv id")
    # Further DOIs are those of errata and data sets.
    journal_doi = next((found for found in identifiers.find(doi) if found != name), "")
    abstract = clean(abstract)
    is_notice = len(abstract) < 400 and bool(_WITHDRAWN.search(abstract))
    year = int(digits[1]) if (digits := re.search(r"[:/](\d\d)", name)) else 0
    return Paper(
        title=clean(title),
        abstract="" if is_notice else abstract,  # the same notice stands on many papers
        authors=tuple(filter(None, authors)),
        url=identifiers.link(name),
        identifiers=fields.distinct(name, journal_doi),
        year=year + (1900 if year > 90 else 2000),
        categories=fields.distinct(*(c for c in categories if c and _CATEGORY.fullmatch(c))),
        published_as=clean(reference) or journal_doi,
        withdrawn=is_notice or bool(_WITHDRAWN.search(tidy(comment))),
        code_url=links.code_in(clean(comment)),
        date=listed,
        kind="preprint",
    )


def _name(person: Element) -> str:
    parts = (part for tag in ("forenames", "keyname", "suffix") for part in person.findall(tag))
    return from_tex(" ".join(map(words, parts)))


def _authors(text: str) -> tuple[str, ...]:
    """The names in arXiv's list, which has commas, and affiliations in brackets that may nest."""
    text = from_tex(text)
    for _ in range(5):
        text = re.sub(r"\([^()]*\)", "", text)
    text = re.sub(r",\s*(?=(?:Jr|Sr|II|III)\b)", " ", text)
    return split_authors(re.sub(r",|\sand\s", ";", text) + ";")
