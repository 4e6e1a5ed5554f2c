"""The libraries in a profile (files, Zotero, an author), and filters on their entries."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from recommender.paper import Paper
from recommender.profile.problems import shown
from recommender.profile.section import (
    Location,
    Secret,
    Section,
    Terms,
    Text,
    separated,
    text,
    words,
)

FIRST_YEAR, LAST_YEAR = 0, 9999
SAVED_TAG = "paper-recommender"
"""The tag on each Zotero item that a save made. It also travels in a library's exports."""

_AUTHOR = re.compile(
    r"(?i)(?:\S*(?:orcid|openalex)\.org/\S*?|(?:orcid(?: id)?|openalex):? ?)?"
    r"((?:[0-9]{4}[ ‐-―-]?){3}[0-9]{3}[0-9X]|A[0-9]{8,12})(?:[/?#]\S*)?"
)
_ZOTERO = re.compile(
    r"(?i)(?:(?:https?://)?(?:www\.|api\.)?zotero\.org|zotero://select)/"
    r"(?:(groups|users)/)?([\w.-]+)(?:\S*/(?:collections|collectionKey)/(\w{8}))?(?:[/?#]\S*)?"
)
# What BibTeX, Zotero and CSL call the kinds that a Paper has.
_KINDS = {
    "article": ("journal", "journalarticle", "articlejournal"),
    "conference": ("inproceedings", "conferencepaper", "paperconference"),
    "chapter": ("incollection", "inbook", "booksection", "bookchapter"),
    "thesis": ("phdthesis", "mastersthesis", "dissertation", "theses"),
    "report": ("techreport",),
    "webpage": ("online", "website"),
    "other": ("misc",),
    "book": (),
    "preprint": (),
}


def library_link(written: str) -> dict[str, Any] | None:
    """The entry that an ORCID iD, or a link to an author or a Zotero library, stands for."""
    if re.fullmatch(r"(?i)\S*scholar\.google\.[a-z.]+/citations\S*", written):
        raise ValueError(
            "Google Scholar lets no program read a profile; open yours while signed in, tick the "
            "box above the titles, choose Export and BibTeX, save the page as citations.bib, and "
            "give that file, or else give your name or ORCID iD"
        )
    if _AUTHOR.fullmatch(written) or re.fullmatch(r"(?i)(https?://)?orcid\.org/\S*", written):
        return {"orcid": written}
    if not (match := _ZOTERO.fullmatch(written)):
        return None
    kind = "group" if (match[1] or "").lower() == "groups" else "user"
    account: dict[str, object] = {kind: match[2], "collection": match[3] or ""}
    if written.lower().startswith("zotero:"):  # such a link opens the program
        account |= {"local": True, "user": ""}
    return {"zotero": account}


def kind(value: object) -> str:
    written = words(value).lower()
    letters = re.sub(r"[\W_]", "", written)
    for name, others in _KINDS.items():
        if {letters, letters.removesuffix("s")} & {name, *others}:
            return name
    return written


def year_range(value: object) -> tuple[int, int]:
    """The first and last year of 2020, 2018-2022, 2020- or `before 2015`."""
    if isinstance(value, list | tuple) and len(value) == 2:
        value = "-".join(text(year).zfill(4) for year in value)
    written = re.sub(r" ?(\.\.+|[-–—]|\bto\b) ?", "-", words(value).lower())
    first, last = FIRST_YEAR, LAST_YEAR
    if match := re.fullmatch(r"(\d{4})(?:-(\d{4}))?", written):
        first, last = int(match[1]), int(match[2] or match[1])
    elif match := re.fullmatch(r"(?:since|from|>=) ?(\d{4})|(\d{4})[-+]", written):
        first = int(match[1] or match[2])
    elif match := re.fullmatch(r"(?:until|<=|-) ?(\d{4})", written):
        last = int(match[1])
    elif match := re.fullmatch(r"(?:after|>) ?(\d{4})", written):
        first = int(match[1]) + 1
    elif match := re.fullmatch(r"(?:before|<) ?(\d{4})", written):
        last = int(match[1]) - 1
    if not match or first > last:
        raise ValueError(
            f"{shown(value)} is not a year or a range; write 2020, 2018-2022, 2020- or before 2015"
        )
    return first, last


def zotero_number(value: object) -> str:
    if re.fullmatch("[0-9]{0,12}", written := text(value)):
        return written
    raise ValueError(
        "Zotero knows users and groups by number, not by name; your user ID is at "
        "zotero.org/settings/keys, and a group's number is in its address"
    )


def author_id(value: object) -> str:
    """An ORCID iD, or OpenAlex's id for someone who has none, bare or in a link."""
    if not (match := _AUTHOR.fullmatch(words(value))):
        raise ValueError(f"{shown(value)} is not an ORCID iD; write it like 0000-0002-1825-0097")
    digits = re.sub(r"\W", "", match[1]).upper()
    if digits.startswith("A"):
        return digits
    total = sum(int(digit) * 2 ** (15 - place) for place, digit in enumerate(digits[:15]))
    if "0123456789X"[(12 - total) % 11] != digits[15]:
        raise ValueError(f"the ORCID iD {shown(value)} fails its check digit; copy it again")
    return "-".join(re.findall("....", digits))


AuthorId = Annotated[str, BeforeValidator(author_id)]
Kind = Annotated[str, BeforeValidator(kind)]
YearRange = Annotated[tuple[int, int], BeforeValidator(year_range)]
ZoteroNumber = Annotated[str, BeforeValidator(zotero_number)]


class Selection(Section):
    """Criteria for a library's entries. Within each, any one value is enough."""

    SHORT = "tags"
    ALSO: ClassVar = {"tag": "tags", "type": "types", "year": "years"}
    HINTS: ClassVar = {"keywords": "tags", "kinds": "types"}

    tags: Terms = Field(default=(), description="Tags or keywords, in any letter case.")
    types: Annotated[tuple[Kind, ...], BeforeValidator(separated)] = Field(
        default=(),
        description="article, preprint, conference, book, chapter, thesis, report and so on.",
    )
    years: Annotated[tuple[YearRange, ...], BeforeValidator(separated)] = Field(
        default=(), description="Years and inclusive ranges: 2020, 2018-2022, 2020-, before 2015."
    )

    def matches(self, paper: Paper) -> bool:
        """Whether the paper meets every criterion that is given."""
        return all(self._verdicts(paper))

    def touches(self, paper: Paper) -> bool:
        """Whether the paper meets any criterion."""
        return any(self._verdicts(paper))

    def unmatched(self, papers: Iterable[Paper]) -> list[str]:
        """The values that no paper has, such as `tag "ml"`: most likely misspelt."""
        papers = list(papers)
        single = {f'tag "{tag}"': Selection(tags=(tag,)) for tag in self.tags}
        single |= {f'type "{kind}"': Selection(types=(kind,)) for kind in self.types}
        single |= {_years(*years): Selection(years=(years,)) for years in self.years}
        return [name for name, one in single.items() if not any(map(one.matches, papers))]

    def _verdicts(self, paper: Paper) -> Iterator[bool]:
        if self.tags:
            yield not set(map(_folded, self.tags)).isdisjoint(map(_folded, paper.tags))
        if self.types:
            yield paper.kind.lower() in self.types
        if self.years:
            year = paper.year
            yield year is not None and any(first <= year <= last for first, last in self.years)


def _folded(tag: str) -> str:
    return text(tag).casefold()


def _years(first: int, last: int) -> str:
    if first == last:
        return f"year {first}"
    return f"years {'' if first == FIRST_YEAR else first}-{'' if last == LAST_YEAR else last}"


class Library(Section):
    include: Selection | None = Field(
        default=None, description="Only entries that meet all of these criteria count."
    )
    exclude: Selection | None = Field(
        default=None,
        description="Entries that meet any of these do not count, but are still owned.",
    )

    def selects(self, paper: Paper) -> bool:
        """Whether the entry counts as a like: it meets all of `include` and none of `exclude`."""
        # A paper that was only saved for later is no like, unless `include` asks for its tag.
        is_only_saved = SAVED_TAG in paper.tags and not (self.include and self.include.tags)
        included = not is_only_saved and (self.include is None or self.include.matches(paper))
        return included and not (self.exclude and self.exclude.touches(paper))

    def unmatched(self, papers: Iterable[Paper]) -> list[str]:
        """The criteria that match no paper, such as `include tag "ml"`, for a warning."""
        papers = list(papers)
        return [
            f"{key} {criterion}"
            for key, selection in (("include", self.include), ("exclude", self.exclude))
            if selection
            for criterion in selection.unmatched(papers)
        ]


class LibraryFile(Library):
    """The papers in a library file, which is read again when it changes."""

    file: Location = Field(description="A file, folder or glob, relative to the profile.")


class ZoteroAccount(Section):
    """Which Zotero library to read."""

    EXAMPLE = 'zotero: {user: 12345, key: "${ZOTERO_KEY}"}'
    HINTS: ClassVar = {"api_key": "key", "token": "key", "user_id": "user", "folder": "collection"}

    user: ZoteroNumber = Field(default="", description="Your numeric user ID.")
    group: ZoteroNumber = Field(default="", description="A group's number, in place of user.")
    local: bool = Field(default=False, description="Ask the Zotero program on this machine.")
    collection: Text = Field(default="", description="Only this collection and those inside it.")
    key: Secret = Field(default="", repr=False, description="An API key, best as ${NAME}.")

    @model_validator(mode="after")
    def _names_one_library(self) -> Self:
        if self.user and self.group:
            raise ValueError("zotero has both user and group; give each an entry of its own")
        if not (self.user or self.group or self.local):
            raise ValueError("zotero names no library; give it user, group or `local: true`")
        return self


class ZoteroLibrary(Library):
    """The papers in a Zotero library."""

    zotero: ZoteroAccount

    @property
    def label(self) -> str:
        account = self.zotero
        whose = f"group {account.group}" if account.group else f"user {account.user}"
        part = f", collection {account.collection}" if account.collection else ""
        return ("the Zotero program" if account.local else f"Zotero {whose}") + part

    @property
    def link(self) -> str:
        """The address that stands for it, unless it is private or names its collection."""
        account = self.zotero
        whose = f"groups/{account.group}" if account.group else f"users/{account.user}"
        part = f"/collections/{account.collection}" if account.collection else ""
        is_by_key = re.fullmatch("([A-Z0-9]{8})?", account.collection)
        is_public = not (account.local or account.key)
        return f"https://www.zotero.org/{whose}{part}" if is_public and is_by_key else ""


class AuthorLibrary(Library):
    """A person's own papers, which are kept current."""

    ALSO: ClassVar = {"openalex": "orcid"}

    orcid: AuthorId = Field(description="An ORCID iD, or OpenAlex's id for the author.")

    @property
    def label(self) -> str:
        return self.link.removeprefix("https://")

    @property
    def link(self) -> str:
        return f"https://{'openalex' if self.orcid.startswith('A') else 'orcid'}.org/{self.orcid}"


LiveLibrary = ZoteroLibrary | AuthorLibrary
