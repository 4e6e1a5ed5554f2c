"""The forms a liked or disliked paper takes."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Annotated, ClassVar, Self

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from recommender.paper import Paper
from recommender.profile.fields import Authors, Location, Paragraph, Secret, Text, Words
from recommender.profile.problems import nearest
from recommender.profile.section import Section
from recommender.profile.spelling import basics, likes
from recommender.profile.spelling.likes import FIRST_YEAR, LAST_YEAR

Kind = Annotated[str, BeforeValidator(likes.kind)]
YearRange = Annotated[tuple[int, int], BeforeValidator(likes.year_range)]
ZoteroNumber = Annotated[str, BeforeValidator(likes.zotero_number)]


class IdentifiedPaper(Section):
    """A paper that is looked up by its identifier."""

    id: Annotated[str, BeforeValidator(likes.identifier)] = Field(
        description="An arXiv id, DOI or PMID, or a link that holds one."
    )


class InlinePaper(Section):
    """A paper given by its text, which needs no network."""

    ALSO: ClassVar = {"author": "authors"}
    HINTS: ClassVar = {"summary": "abstract", "text": "abstract", "link": "url"}

    title: Text = Field(default="", description="The title; this or the abstract is enough.")
    abstract: Paragraph = Field(
        default="", description="The abstract; this or the title is enough."
    )
    authors: Authors = Field(default=(), description="The authors' names.")
    url: Text = Field(default="", description="The paper's page.")
    id: Annotated[str, BeforeValidator(likes.optional_identifier)] = Field(
        default="", description="Its arXiv id, DOI or PMID, so that it is never recommended back."
    )

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if not self.title and not self.abstract:
            raise ValueError("this paper has no text; give it a title or an abstract")
        return self


class Selection(Section):
    """Criteria for a library's entries. Within each, any one value is enough."""

    SHORT = "tags"
    ALSO: ClassVar = {"tag": "tags", "type": "types", "year": "years"}
    HINTS: ClassVar = {"keywords": "tags", "kinds": "types"}

    tags: Words = Field(default=(), description="Tags or keywords, in any letter case.")
    types: Annotated[tuple[Kind, ...], BeforeValidator(basics.separated)] = Field(
        default=(),
        description="article, preprint, conference, book, chapter, thesis, report and so on.",
    )
    years: Annotated[tuple[YearRange, ...], BeforeValidator(basics.separated)] = Field(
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
    return basics.text(tag).casefold()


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
        included = self.include is None or self.include.matches(paper)
        return included and not (self.exclude and self.exclude.touches(paper))

    def unmatched(self, papers: Iterable[Paper]) -> list[str]:
        """For a warning: the criteria that match no paper, such as `include tag "ml"`."""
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


Liked = IdentifiedPaper | InlinePaper | LibraryFile | ZoteroLibrary

_FORMS: Mapping[str, type[Liked]] = {
    "file": LibraryFile,
    "zotero": ZoteroLibrary,
    "title": InlinePaper,
    "abstract": InlinePaper,
}


def _like(value: object, info: ValidationInfo) -> object:
    """Choose the form first, so that only that form's problems are reported."""
    if isinstance(value, Section):
        return value
    entry = likes.entry(value)
    return _form(entry).model_validate(entry, context=info.context)


def _form(entry: Mapping[str, object]) -> type[Liked]:
    if set(entry) == {"id"}:
        return IdentifiedPaper
    for key in chain(entry, (nearest(key, _FORMS) or "" for key in entry)):
        if key in _FORMS:
            return _FORMS[key]
    if "id" in entry:
        raise ValueError("an identifier stands alone; remove the other keys, or add a title")
    if close := nearest(next(iter(entry), ""), likes.ID_KEYS, cutoff=0.6):
        raise ValueError(f"this entry's key is not known; did you mean {close}?")
    raise ValueError(
        "this entry is no paper or library; start it with an identifier, title:, file: or "
        "zotero:, and put a title that holds a colon in quotes"
    )


Likes = Annotated[
    tuple[Annotated[Liked, BeforeValidator(_like)], ...], BeforeValidator(likes.several)
]
