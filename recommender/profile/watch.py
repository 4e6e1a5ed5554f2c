"""What a reader wants watched: papers close to their drafts, and citations."""

from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field

from recommender.profile import libraries, likes, section
from recommender.profile.section import Location, Section


def cited(value: object) -> str:
    """A paper's identifier, or an ORCID iD, which has no colon."""
    entry = likes.long_form(value)
    if set(entry) == {"orcid"}:
        return libraries.author_id(entry["orcid"])
    if set(entry) != {"id"}:
        raise ValueError("this is no paper or person; give an arXiv id, DOI, PMID or ORCID iD")
    return likes.identifier(entry["id"])


def _citations(value: object) -> list[object]:
    entries = likes.several(value)
    if len(entries) > 100:
        raise ValueError("more than 100 entries are watched; name their author's ORCID iD instead")
    return entries


class Watch(Section):
    """Drafts to find rivals of, and works whose citations to tell."""

    EXAMPLE = "watch: {drafts: [paper.tex], citations: [2107.07511]}"
    ALSO: ClassVar = {"draft": "drafts", "citation": "citations"}
    HINTS: ClassVar = {"orcid": "to put it under citations", "authors": "follow", "file": "drafts"}

    drafts: Annotated[tuple[Location, ...], BeforeValidator(section.listed)] = Field(
        default=(), description="TeX, Markdown, PDF or text files. Close papers are sent at once."
    )
    citations: Annotated[
        tuple[Annotated[str, BeforeValidator(cited)], ...], BeforeValidator(_citations)
    ] = Field(default=(), description="Identifiers of papers, and ORCID iDs for all of a person's.")
