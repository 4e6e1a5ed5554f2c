"""Where a reader's new papers come from."""

from collections.abc import Callable, Mapping
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field, ValidationInfo

from recommender.profile.fields import Location
from recommender.profile.problems import nearest
from recommender.profile.section import Section
from recommender.profile.spelling import basics, sources


def _some(separator: str) -> Callable[[object], list[object]]:
    """At least one value. None of them holds the separator, so a list's entries are cut too."""

    def cut(value: object) -> list[object]:
        items = basics.listed(value)
        if parts := [part for item in items for part in basics.separated(item, separator)]:
            return parts
        raise ValueError("this source is empty; name what to follow, or remove it")

    return cut


Category = Annotated[str, BeforeValidator(sources.arxiv_category)]
BiorxivSubject = Annotated[str, BeforeValidator(sources.biorxiv_subject)]
MedrxivSubject = Annotated[str, BeforeValidator(sources.medrxiv_subject)]
Issn = Annotated[str, BeforeValidator(sources.issn)]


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

    pubmed: Annotated[str, BeforeValidator(sources.pubmed_query)] = Field(
        description="A query, as typed into PubMed."
    )


class JournalSource(Section):
    """New papers in journals."""

    HINTS: ClassVar = {"issn": "journal"}

    journal: Annotated[tuple[Issn, ...], BeforeValidator(_some("[,;]"))] = Field(
        description="ISSNs, such as 1476-4687."
    )


class FeedSource(Section):
    """The entries of an RSS or Atom feed."""

    HINTS: ClassVar = {"rss": "feed", "atom": "feed", "url": "feed"}

    feed: Annotated[str, BeforeValidator(sources.feed_address)] = Field(
        repr=False, description="Its address, which may hold ${NAME}."
    )


class FileSource(Section):
    """The papers in files."""

    HINTS: ClassVar = {"folder": "file", "path": "file"}

    file: Location = Field(description="A file, folder or glob, relative to the profile.")


LiveSource = ArxivSource | BiorxivSource | MedrxivSource | PubmedSource | JournalSource | FeedSource

_KINDS: Mapping[str, type[Section]] = {
    "arxiv": ArxivSource,
    "biorxiv": BiorxivSource,
    "medrxiv": MedrxivSource,
    "pubmed": PubmedSource,
    "journal": JournalSource,
    "feed": FeedSource,
    "file": FileSource,
}


def _several(value: object) -> list[object]:
    """Sources written without their dashes are one mapping to YAML, and several to us."""
    if not isinstance(value, Mapping):
        return basics.listed(value)
    entries: list[dict[object, object]] = []
    for key, content in value.items():
        if not entries or str(key).lower() in _KINDS:
            entries.append({})
        entries[-1][key] = content
    return list(entries)


def _source(value: object, info: ValidationInfo) -> object:
    """Choose the kind first, so that only that kind's problems are reported."""
    if isinstance(value, Section):
        return value
    entry = basics.lower_case_keys(value) if isinstance(value, Mapping) else {}
    given = [key for key in entry if key in _KINDS]
    if len(given) > 1:
        raise ValueError(f"{given[0]} and {given[1]} are two sources; start each with a dash")
    tried = {word: kind for key, kind in _KINDS.items() for word in (key, *kind.HINTS)}
    for word in given or (nearest(key, tried) for key in entry):
        if word:
            return tried[word].model_validate(entry, context=info.context)
    raise ValueError(sources.not_a_source(value))


Sources = Annotated[
    tuple[Annotated[LiveSource | FileSource, BeforeValidator(_source)], ...],
    BeforeValidator(_several),
]
