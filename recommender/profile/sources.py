"""Where a reader's new papers come from, and the ways people write that."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field, ValidationInfo

from recommender import identifiers
from recommender.profile import section, subjects
from recommender.profile.problems import nearest, shown, suggest
from recommender.profile.section import Location, Section, secret, words

_CATEGORIES = {category.lower(): category for category in subjects.ARXIV}


def not_a_source(value: object) -> str:
    written = str(value).lower()
    if written in _CATEGORIES:
        return f"this source has no kind; write `arxiv: {_CATEGORIES[written]}`"
    if written.startswith(("http://", "https://")):
        return "this source has no kind; put `feed: ` before the address"
    if written.endswith(".opml"):
        return "this source has no kind; put `opml: ` before the file"
    if proceedings_named(written):
        return "this source has no kind; put `proceedings: ` before it"
    return (
        "this source has no kind; write it like `arxiv: [cs.LG]`, `biorxiv: [neuroscience]`, "
        "`pubmed: crispr`, `journal: 1476-4687`, `feed: URL` or `file: PATH`"
    )


def arxiv_category(value: object) -> str:
    written = words(value).lower().removesuffix(".*")
    if written in _CATEGORIES:
        return _CATEGORIES[written]
    if identifiers.parse(written):
        raise ValueError(f"{shown(value)} is a paper, not a category; put it under `liked:`")
    # "cs.ML" and "LG" are nearer to the category with those letters than to a look-alike.
    ending = "." + re.split(r"[./:_]", written)[-1]
    same = [category for name, category in _CATEGORIES.items() if name.endswith(ending)]
    close = nearest(written, same, cutoff=0) or nearest(written, subjects.ARXIV)
    remedy = f"did you mean {close}?" if close else "see arxiv.org/category_taxonomy"
    raise ValueError(f"{shown(value)} is not an arXiv category; {remedy}")


def _subject(server: str, known: tuple[str, ...], value: object) -> str:
    written = re.sub(r"\([^()]*\)", "", words(value).lower().replace("&", " and "))
    written = " ".join(re.split(r"[\s_/-]+", written)).strip()
    if written in (*known, "all"):
        return written
    remedy = suggest(written, known, f"write all, or some of: {', '.join(known)}")
    raise ValueError(f"{shown(value)} is not a subject of {server}; {remedy}")


def issn(value: object) -> str:
    digits = re.sub(r"^[EP]?-?ISSN:?|[\s‐-―-]", "", words(value).upper())
    if not re.fullmatch(r"[0-9]{7}[0-9X]", digits):
        raise ValueError(
            f"{shown(value)} is not an ISSN; write the journal's eight digits, "
            "like 1476-4687 (portal.issn.org finds them by name)"
        )
    total = sum(int(digit) * (8 - place) for place, digit in enumerate(digits[:7]))
    if (check := "0123456789X"[-total % 11]) != digits[7]:
        raise ValueError(
            f"the ISSN {shown(value)} fails its check digit, so a digit is mistyped; "
            f"did you mean {digits[:4]}-{digits[4:7]}{check}?"
        )
    return f"{digits[:4]}-{digits[4:]}"


def proceedings_named(text: str) -> str:
    """`ICML 2025` and `icml25` as `icml2025`; nothing, if the text is no such name."""
    match = re.fullmatch(r"([a-z]{2,12}?)[ _'-]?v?([0-9]{1,4})", text.strip().lower())
    if match and match[1] == "pmlr":
        return f"pmlr{int(match[2])}"
    if not (match and re.fullmatch("(20)?[0-9]{2}", match[2])):
        return ""
    return f"{'neurips' if match[1] == 'nips' else match[1]}20{match[2][-2:]}"


def _proceedings(value: object) -> str:
    if name := proceedings_named(words(value)):
        return name
    raise ValueError(
        f"{shown(value)} names no proceedings; write a venue and a year, like icml2025, "
        "or use `file:` for a saved list"
    )


def pubmed_query(value: object) -> str:
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    query = re.sub("[“”„]", '"', words(value))
    if any(query.count(one) != query.count(other) for one, other in ("()", "[]")):
        raise ValueError("a bracket in this query is not closed; close it, or remove it")
    return query


def feed_address(value: object) -> str:
    written = secret(value)
    if not re.fullmatch(r"(?i)(https?://|(?=\$\{))\S+", written):
        raise ValueError(
            "feed is not one web address; start it with https://, or use `file:` for a saved feed"
        )
    return written


def _some(separator: str) -> Callable[[object], list[object]]:
    """A validator that cuts text, or a list's entries, at the separator, and needs one value."""

    def cut(value: object) -> list[object]:
        items = section.listed(value)
        if parts := [part for item in items for part in section.separated(item, separator)]:
            return parts
        raise ValueError("this source is empty; name what to follow, or remove it")

    return cut


Category = Annotated[str, BeforeValidator(arxiv_category)]
BiorxivSubject = Annotated[str, BeforeValidator(partial(_subject, "bioRxiv", subjects.BIORXIV))]
MedrxivSubject = Annotated[str, BeforeValidator(partial(_subject, "medRxiv", subjects.MEDRXIV))]
Issn = Annotated[str, BeforeValidator(issn)]
Volume = Annotated[str, BeforeValidator(_proceedings)]


class ArxivSource(Section):
    """New papers on arXiv."""

    arxiv: Annotated[tuple[Category, ...], BeforeValidator(_some(r"[,;+\s]"))] = Field(
        description="Categories such as cs.LG, or whole archives such as cs."
    )
    cross_lists: bool = Field(
        default=True, description="Also papers whose main category is another."
    )


class BiorxivSource(Section):
    """New preprints on bioRxiv."""

    biorxiv: Annotated[tuple[BiorxivSubject, ...], BeforeValidator(_some("[,;]"))] = Field(
        description="Subjects such as neuroscience, or all."
    )


class MedrxivSource(Section):
    """New preprints on medRxiv."""

    medrxiv: Annotated[tuple[MedrxivSubject, ...], BeforeValidator(_some("[,;]"))] = Field(
        description="Subjects such as epidemiology, or all."
    )


class PubmedSource(Section):
    """New results of a PubMed search."""

    pubmed: Annotated[str, BeforeValidator(pubmed_query)] = Field(
        description="A query, as typed into PubMed."
    )


class JournalSource(Section):
    """New papers in journals."""

    HINTS: ClassVar = {"issn": "journal"}

    journal: Annotated[tuple[Issn, ...], BeforeValidator(_some("[,;]"))] = Field(
        description="ISSNs, such as 1476-4687."
    )


class ProceedingsSource(Section):
    """Whole proceedings. The best of each are sent when it is published."""

    HINTS: ClassVar = {"conference": "proceedings", "venue": "proceedings"}

    proceedings: Annotated[tuple[Volume, ...], BeforeValidator(_some("[,;]"))] = Field(
        description="Venues with their years: icml2025, acl2025, neurips2025."
    )


class FeedSource(Section):
    """The entries of an RSS or Atom feed."""

    HINTS: ClassVar = {"rss": "feed", "atom": "feed", "url": "feed"}

    feed: Annotated[str, BeforeValidator(feed_address)] = Field(
        repr=False, description="Its address, which may hold ${NAME}."
    )


class UploadedFeed(FeedSource):
    """A feed that the reader added in the web inbox."""


class OpmlSource(Section):
    """The feeds that a feed reader exported."""

    opml: Location = Field(description="An OPML file, relative to the profile.")


class FileSource(Section):
    """The papers in files."""

    HINTS: ClassVar = {"folder": "file", "path": "file"}

    file: Location = Field(description="A file, folder or glob, relative to the profile.")


LiveSource = (
    ArxivSource
    | BiorxivSource
    | MedrxivSource
    | PubmedSource
    | JournalSource
    | ProceedingsSource
    | FeedSource
    | OpmlSource
)

_KINDS: Mapping[str, type[Section]] = {
    "arxiv": ArxivSource,
    "biorxiv": BiorxivSource,
    "medrxiv": MedrxivSource,
    "pubmed": PubmedSource,
    "journal": JournalSource,
    "proceedings": ProceedingsSource,
    "feed": FeedSource,
    "opml": OpmlSource,
    "file": FileSource,
}


def _several(value: object) -> list[object]:
    """The sources as a list. Those written without dashes are one mapping to YAML."""
    if not isinstance(value, Mapping):
        return section.listed(value)
    entries: list[dict[object, object]] = []
    for key, content in value.items():
        if not entries or str(key).lower() in _KINDS:
            entries.append({})
        entries[-1][key] = content
    return list(entries)


def _source(value: object, info: ValidationInfo) -> object:
    """Validate a source as the kind that its key names, so only those problems are reported."""
    if isinstance(value, Section):
        return value
    entry = section.lower_case_keys(value) if isinstance(value, Mapping) else {}
    given = [key for key in entry if key in _KINDS]
    if len(given) > 1:
        raise ValueError(f"{given[0]} and {given[1]} are two sources; start each with a dash")
    tried = {word: kind for key, kind in _KINDS.items() for word in (key, *kind.HINTS)}
    for word in given or (nearest(key, tried) for key in entry):
        if word:
            return tried[word].model_validate(entry, context=info.context)
    raise ValueError(not_a_source(value))


Sources = Annotated[
    tuple[Annotated[LiveSource | FileSource, BeforeValidator(_source)], ...],
    BeforeValidator(_several),
]
