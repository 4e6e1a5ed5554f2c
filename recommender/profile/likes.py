"""The forms that a liked or disliked paper takes."""

import re
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Annotated, ClassVar, Self

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from recommender import identifiers
from recommender.profile import libraries, section
from recommender.profile.libraries import AuthorLibrary, LibraryFile, LiveLibrary, ZoteroLibrary
from recommender.profile.people import Authors
from recommender.profile.problems import nearest, shown
from recommender.profile.section import Paragraph, Section, Text, text, words

ID_KEYS = ("id", "arxiv", "doi", "pmid")

_LONGEST_TITLE = 200
_LONGEST_CITATION = 300
_PATH = re.compile(
    r"(?i)(~|\.\.?)?/.*|[a-z]:\\.*|\S+/"
    r"|.*\.(bib|bibtex|ris|nbib|jsonl?|gz|[ct]sv|xlsx|txt|md|xml|rss|atom|rdf|pdf)"
)
_LINK = re.compile(r"(?i)(?>\S*?://)\S*|www\.\S+|[\w.-]+\.(org|com|net|gov|edu|io)(/\S*)?")
_NEARLY_AN_ID = re.compile(
    r"(?i)[\W\d_]+$|-?(\d{3,}[.,]\w*\d|10\.\d{3,}|[a-z.-]+/\d{5,})"
    r"|-?(arxiv|doi|pmid|pmcid|pmc|isbn)([\W_]*\d|[^\w\s/]*+\s*+[^\s/]*+/\S*\d)"
    r"|[a-z_:-]+(19|20)\d\d[a-z_]*$|(?=.*\d)[0-9a-f]{12,}$"
)
_MONTH = "(0[1-9]|1[0-2])"
# An arXiv id without its dot or its archive, the halves of one cut at a comma, or a year.
_NO_SURE_PMID = re.compile(
    rf"0\d*|\d{{1,5}}|\d{{9,}}|9[1-9]{_MONTH}\d{{3}}|(1[0-4]|[789]){_MONTH}\d{{4}}"
)
_ID_FORMS = "write it as 2107.07511, doi:10.1038/nature14539 or pmid:26017442"


def several(value: object) -> list[object]:
    """The value as a list. Text that is only identifiers gives one entry for each."""
    if isinstance(value, str):
        parts = section.separated(value, r"[,;]?\s+|[,;](?=\d{4}\.)")
        if len(parts) > 1 and all(identifiers.parse(str(part)) for part in parts):
            return parts
    return section.listed(value)


def long_form(value: object) -> dict[str, object]:
    """A like as a mapping, with any identifier under `id`."""
    if isinstance(value, Mapping):
        return _with_id(section.lower_case_keys(value))
    if isinstance(value, Path):
        return {"file": value}
    if isinstance(value, float):
        raise ValueError("a number forgets its zeros; give the arXiv id as text")
    written = words(value)
    if entry := libraries.library_link(written):
        return entry
    if identifiers.parse(written) or written.isdigit():
        return {"id": written}
    if re.match(r"-\S|(file|zotero|title|abstract):[^\s/]", written):
        raise ValueError("there is no space after the dash or colon; write `- key: value`")
    if _PATH.fullmatch(written) and "://" not in written and len(written) < _LONGEST_CITATION:
        return {"file": text(value)}
    _require_prose(written)
    return {"title" if len(written) <= _LONGEST_TITLE else "abstract": written}


def identifier(value: object) -> str:
    written = words(value)
    if found := identifiers.parse(written):
        # `parse` takes an arXiv id on trust; `find` checks its month and its count of digits.
        number = found.removeprefix("arxiv:")
        if number != found and not identifiers.find(number):
            raise ValueError(_not_an_identifier(number))
        return found
    if not re.fullmatch("[0-9]+", written):
        raise ValueError(_not_an_identifier(written))
    if _NO_SURE_PMID.fullmatch(written):
        raise ValueError(
            f"{shown(written)} could be a mistyped arXiv id; "
            "write that like 2107.07511, or put pmid: before a PubMed id"
        )
    return f"pmid:{written}"


def optional_identifier(value: object) -> str:
    return identifier(value) if value != "" else ""


def _with_id(written: Mapping[str, object]) -> dict[str, object]:
    given = [key for key in ID_KEYS if written.get(key)]
    if len(given) > 1:
        raise ValueError(
            f"this entry has both {given[0]} and {given[1]}; "
            "keep one, or start each paper with a dash of its own"
        )
    paper = {key: value for key, value in written.items() if key not in ID_KEYS}
    if given:
        name = words(written[given[0]])
        is_whole = given == ["id"] or identifiers.parse(name)
        return paper | {"id": name if is_whole else f"{given[0]}:{name}"}
    if set(paper) == {"url"}:
        return {"id": paper["url"]}
    return paper


def _require_prose(written: str) -> None:
    """Raise ValueError for a short text that holds identifiers or links, or is nearly an id."""
    is_short = len(written) <= _LONGEST_CITATION
    found = identifiers.find(written)
    if len(found) > 1 and (is_short or len(found) * 8 > written.count(" ")):
        raise ValueError("this entry holds several identifiers; give each a line and a dash")
    if found and is_short:
        raise ValueError(
            f"this entry mixes an identifier with other text; write `- {found[0]}`, "
            "and any remark after a #"
        )
    if _NEARLY_AN_ID.match(written) or _LINK.fullmatch(written):
        raise ValueError(_not_an_identifier(written))
    if is_short and "://" in written:
        raise ValueError("this entry mixes a link with other text; give `title:` and `url:` apart")


def _not_an_identifier(written: str) -> str:
    if _LINK.fullmatch(written):
        return (
            "this link holds no valid arXiv id, DOI or PMID; "
            "give one of those, or the paper's `title:` and `abstract:`"
        )
    if re.fullmatch(r"(?i)(arxiv:)?\d{3,4}\.\d+(v\d+)?", written):
        return (
            f"{shown(written)} is not an arXiv id; look for a lost digit or zero: "
            "ids have year and month, a dot and five digits (four until 2014)"
        )
    return (
        f"{shown(written)} is not an arXiv id, DOI or PMID; {_ID_FORMS}, "
        "or after `title:` if it is a title"
    )


class IdentifiedPaper(Section):
    """A paper that is looked up by its identifier."""

    id: Annotated[str, BeforeValidator(identifier)] = Field(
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
    id: Annotated[str, BeforeValidator(optional_identifier)] = Field(
        default="", description="Its arXiv id, DOI or PMID, so that it is never recommended back."
    )

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if not self.title and not self.abstract:
            raise ValueError("this paper has no text; give it a title or an abstract")
        return self


Liked = IdentifiedPaper | InlinePaper | LibraryFile | LiveLibrary


def library_at(link: object) -> LiveLibrary:
    """The library that a link, or an entry from `library_link`, stands for."""
    entry = long_form(link)
    return (ZoteroLibrary if "zotero" in entry else AuthorLibrary).model_validate(entry)


_FORMS: Mapping[str, type[Liked]] = {
    "file": LibraryFile,
    "zotero": ZoteroLibrary,
    "orcid": AuthorLibrary,
    "openalex": AuthorLibrary,
    "title": InlinePaper,
    "abstract": InlinePaper,
}


def _like(value: object, info: ValidationInfo) -> object:
    """Validate a like as the form that its keys suggest, so only those problems are reported."""
    if isinstance(value, Section):
        return value
    entry = long_form(value)
    return _form(entry).model_validate(entry, context=info.context)


def _form(entry: Mapping[str, object]) -> type[Liked]:
    if set(entry) == {"id"}:
        return IdentifiedPaper
    for key in chain(entry, (nearest(key, _FORMS) or "" for key in entry)):
        if key in _FORMS:
            return _FORMS[key]
    if "id" in entry:
        raise ValueError("an identifier stands alone; remove the other keys, or add a title")
    if close := nearest(next(iter(entry), ""), ID_KEYS, cutoff=0.6):
        raise ValueError(f"this entry's key is not known; did you mean {close}?")
    raise ValueError(
        "this entry is no paper or library; start it with an identifier, title:, file:, "
        "orcid: or zotero:, and put a title that holds a colon in quotes"
    )


Likes = Annotated[tuple[Annotated[Liked, BeforeValidator(_like)], ...], BeforeValidator(several)]
