"""A paper, as every part of the program passes it around."""

import datetime as dt
import hashlib
import textwrap
from dataclasses import dataclass
from enum import StrEnum

SNIPPET = 500
"""The most characters of an abstract that was cut short."""


def short_hash(*parts: str, length: int = 24) -> str:
    data = "\0".join(parts).encode(errors="replace")
    return hashlib.sha256(data).hexdigest()[:length]


@dataclass(frozen=True, slots=True, kw_only=True)
class Paper:
    """Any field may be empty. Text is plain: markup is gone, and formulas stay as `$TeX$`."""

    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    url: str = ""
    identifiers: tuple[str, ...] = ()
    """Canonical `arxiv:...`, `doi:...` and `pmid:...` names; the first is the paper's own."""
    venue: str = ""
    issn: str = ""
    year: int | None = None
    categories: tuple[str, ...] = ()
    """The subjects of arXiv or bioRxiv, the primary one first."""
    published_as: str = ""
    """Of a preprint: its journal version, as a reference or a DOI."""
    withdrawn: bool = False
    pdf_url: str = ""
    code_url: str = ""
    """These two hold only what a source stated apart from the abstract; see `links`."""
    references: tuple[str, ...] = ()
    """What it cites, if known: each a canonical identifier, or a whole reference as text."""

    # The rest describes the paper's entry in one file or source.
    given_id: str = ""
    """The id that a JSON or CSV file gave it."""
    entry_key: str = ""
    """What its source knows it by: a feed's guid, a Zotero item key."""
    date: dt.date | None = None
    """The day the source listed it, or the file's `date`."""
    added: dt.date | None = None
    """The day it was added to a library."""
    kind: str = ""
    """`article`, `preprint`, `conference`, `book`, `chapter`, `thesis`, `report` and so on."""
    tags: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """The name that is printed, and that commands accept."""
        return self.given_id or next(iter(self.identifiers), "") or self.text_id

    @property
    def text_id(self) -> str:
        # A bare title such as "Editorial" does not tell two papers apart.
        rest = (self.abstract,) if self.abstract else (*self.authors, self.url)
        return short_hash(self.title, *rest, length=12)

    @property
    def has_abstract(self) -> bool:
        """The sample's summaries are labelled, and never stand in for the real thing."""
        return bool(self.abstract) and not ("[Summary]" in self.abstract or self.has_snippet)

    @property
    def has_snippet(self) -> bool:
        """Only a few lines of the abstract, as Google Scholar's alerts give."""
        return len(self.abstract) <= SNIPPET and self.abstract.endswith("…")

    @property
    def text(self) -> str:
        """What the ranker reads."""
        return ". ".join(part for part in (self.title, self.abstract) if part)

    @property
    def heading(self) -> str:
        """The title, or the opening words where there is none."""
        if self.title or not self.abstract:
            return self.title or self.id
        opening = textwrap.shorten(self.abstract[:400], 90, placeholder="…")
        # Chinese and Japanese have no spaces to break at.
        return opening if len(opening) > 1 else self.abstract[:45] + "…"


@dataclass(frozen=True, slots=True)
class StoredPaper:
    """A paper with the numbers that the store knows it by."""

    key: int
    work: int
    """Equal for all rows of one paper."""
    paper: Paper


class PaperList(StrEnum):
    """The lists of papers that each reader has."""

    SAVED = "saved"
    DONE = "done"
    LIKED = "liked"
    DISLIKED = "disliked"
    SENT = "sent"
