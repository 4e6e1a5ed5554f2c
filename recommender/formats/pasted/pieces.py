"""What each paragraph is: a title, an abstract, a list of authors, a reference."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from recommender import identifiers
from recommender.formats import limits, markdown, tables
from recommender.formats.fields import COLUMNS, Fields
from recommender.formats.pasted import citations, wording
from recommender.formats.pasted.paragraphs import LABEL, Passage
from recommender.text import sentences

_BOLD_TITLE = re.compile(r"\*\*([^*]{15,}?)[:.]?\*\*[:. –—-]+(?=[A-Z])")
_AFFILIATION = re.compile(r"Universi|Institut|Department|Laborator|School of|\w@\w|大学|研究所")
_TOTAL = re.compile(r"(?i)\W*(?:grand |sub)?totals?\b[\W\d]*")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


class Role(Enum):
    TITLE = auto()
    """A title or a heading: only its neighbours can tell."""
    PROSE = auto()
    REFERENCE = auto()
    """An identifier or a link, perhaps with a title beside it."""
    DETAIL = auto()
    """Authors, keywords or the like, of the paper above."""
    NOISE = auto()


@dataclass(slots=True)
class Piece:
    role: Role
    passage: Passage
    fields: Fields = field(default_factory=dict)
    labelled: bool = False
    """The writer said what it is, as in "Title:"."""

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def is_marked(self) -> bool:
        return self.labelled or self.passage.item or bool(self.passage.heading)

    def touches(self, other: "Piece") -> bool:
        return self.passage.block == other.passage.block


def pieces(paragraphs: Iterable[Passage]) -> list[Piece]:
    found = [piece for paragraph in paragraphs for piece in _pieces_of(paragraph)]
    if sum(piece.role is Role.REFERENCE for piece in found) > len(found) / 2:
        found = [piece for one in found for piece in _as_item_of_a_list(one)]
    for piece, below in pairwise(found):
        if _is_title_with_stop(piece, below):
            piece.role, piece.fields = Role.TITLE, {"title": [piece.text]}
    for index in range(1, len(found)):
        detail = _byline(found[index - 1], found[index], found[index + 1 : index + 4])
        if detail is not None:
            found[index].role, found[index].fields = Role.DETAIL, detail
    return list(_with_whole_titles(found))


def _pieces_of(paragraph: Passage) -> list[Piece]:
    text = paragraph.text
    if paragraph.cells:
        several = [one for _, cell in paragraph.cells for one in citations.linked_papers(cell)]
        if len(several) < 2:
            return [_row(paragraph)]
        return [Piece(Role.REFERENCE, paragraph, fields) for fields in several]
    if citations.is_navigation(text):
        return [Piece(Role.NOISE, paragraph)]
    if label := LABEL.match(text):
        return [_labelled(paragraph, label["label"], text[label.end() :])]
    if pointed_to := citations.references(text):
        if paragraph.heading == 1 and not text.startswith("["):
            return [Piece(Role.NOISE, paragraph)]
        return [Piece(Role.REFERENCE, paragraph, fields) for fields in pointed_to]
    shown = citations.shown(text) if len(text) < 400 else text
    if not re.search(r"[^\W\d_]{2}", shown):
        return [Piece(Role.NOISE, paragraph)]
    if citations.is_citation(text) and (fields := citations.cited(text)):
        return [Piece(Role.TITLE, paragraph, {name: one for name, one in fields.items() if one})]
    if len(text) <= limits.TEXT_CHARACTERS and (paragraph.heading or not wording.is_prose(shown)):
        return [Piece(Role.TITLE, paragraph, {"title": [shown]})]
    if (bold := _BOLD_TITLE.match(text)) and wording.is_prose(abstract := text[bold.end() :]):
        return [Piece(Role.PROSE, paragraph, {"title": [bold[1]], "abstract": [abstract]})]
    return [Piece(Role.PROSE, paragraph, {"abstract": [text]})]


def _labelled(paragraph: Passage, label: str, value: str) -> Piece:
    name = "tags" if label.lower() in ("index terms", "subjects") else COLUMNS.field(label)
    if name in ("", "note"):
        return Piece(Role.NOISE, paragraph)
    if name == "title":
        return Piece(Role.TITLE, paragraph, _linked(value), labelled=True)
    if name == "url":
        fields = {"url": _linked(value).get("url", []), "identifiers": identifiers.find(value)}
        return Piece(Role.REFERENCE, paragraph, fields, labelled=True)
    role = Role.PROSE if name == "abstract" else Role.DETAIL
    return Piece(role, paragraph, {name: [value]}, labelled=True)


def _as_item_of_a_list(piece: Piece) -> list[Piece]:
    """Turn a short item such as "We should all read 2107.07511" into its references."""
    is_remark = piece.role is Role.PROSE and piece.passage.item and wording.length(piece.text) < 40
    names = identifiers.find(piece.text) if is_remark else []
    references = [Piece(Role.REFERENCE, piece.passage, {"identifiers": [one]}) for one in names]
    return references or [piece]


def _is_title_with_stop(piece: Piece, below: Piece) -> bool:
    """Whether one short sentence above a longer text is a title, as PubMed writes it."""
    if piece.role is not Role.PROSE or piece.labelled or (size := wording.length(piece.text)) > 25:
        return False
    if wording.has_authors_voice(piece.text) or len(sentences(piece.text)) > 1:
        return False
    if wording.is_section(piece.text) or below.passage.item:
        return False
    if wording.count_names(below.text) > 1 or (below.labelled and "abstract" in below.fields):
        return True
    is_longer = wording.length(below.text) > max(2 * size, 30)
    return below.role is Role.PROSE and piece.touches(below) and is_longer


def _byline(above: Piece, piece: Piece, following: list[Piece]) -> Fields | None:
    """The fields of a line of authors, institutions or venue under a title; else `None`."""
    is_title = "title" in above.fields and "abstract" not in above.fields
    if above.role is not Role.DETAIL and (not is_title or wording.names_a_list(above.text)):
        return None
    if piece.labelled or piece.passage.heading or piece.role not in (Role.TITLE, Role.PROSE):
        return None
    if piece.passage.item and piece.passage.indent <= above.passage.indent:
        return None
    touches = piece.touches(above)
    above_abstract = any(one.role is Role.PROSE for one in following[: 3 if touches else 1])
    names = 0 if "authors" in above.fields else wording.count_names(piece.text)
    # Two capitalised words could as well be the next title.
    if (names > 1 and (above_abstract or "," in piece.text)) or (names and above_abstract):
        return {"authors": [wording.without_footnotes(piece.text)]}
    if not above_abstract or piece.role is Role.PROSE or (is_title and not touches):
        return None
    if _AFFILIATION.search(piece.text) and not is_title:
        return {}
    is_venue = wording.length(piece.text) < 10 and _YEAR.search(piece.text)
    return {"venue": [piece.text], "year": [piece.text]} if is_venue else None


def _with_whole_titles(found: list[Piece]) -> Iterator[Piece]:
    """The pieces, with each title that runs on to a second line joined."""
    for index, piece in enumerate(found):
        if 0 < index < len(found) - 1 and _ends_title(*found[index - 1 : index + 2]):
            found[index - 1].fields.setdefault("title", []).append(piece.text)
        else:
            yield piece


def _ends_title(above: Piece, piece: Piece, below: Piece) -> bool:
    return (
        above.role is piece.role is Role.TITLE
        and below.role in (Role.PROSE, Role.DETAIL)
        and piece.touches(above)
        and not (piece.is_marked or above.passage.heading)
        and len(above.text) > max(45, len(piece.text))
    )


def _linked(text: str) -> Fields:
    """A title, with the link that it carries."""
    urls = citations.links(text)[:1]
    return {"title": [citations.shown(text)], "url": urls} if urls else {"title": [text]}


def _row(paragraph: Passage) -> Piece:
    """A table's row as a piece. The title may be in any cell that links to the paper."""
    columns = [tables.column_name(citations.shown(name)) for name, _ in paragraph.cells]
    cells = [cell for _, cell in paragraph.cells]
    fields = COLUMNS.gather((name, [cell]) for name, cell in zip(columns, cells, strict=True))
    own = [*fields.pop("title", []), *fields.pop("url", [])]
    naming = [*own, *(cell for cell in cells if citations.links(cell) and cell not in own)]
    fields = {name: [markdown.inline(one).text for one in fields[name]] for name in fields}
    is_titled = "title" in map(COLUMNS.field, columns)
    for cell in naming:
        if "title" not in fields and (is_titled or identifiers.find(paragraph.text)):
            fields |= citations.cited(cell)
    if own and is_titled and "title" not in fields and not _TOTAL.fullmatch(own[0]):
        fields["title"] = [citations.shown(own[0]) or markdown.inline(own[0]).text]
    urls = [url for cell in naming for url in citations.links(cell)]
    fields["url"] = sorted(urls, key=lambda url: not identifiers.find(url))
    fields["note"] = [*fields.get("note", []), *own]
    is_paper = fields.keys() & {"title", "abstract", "doi", "arxiv", "pmid", "id", "identifiers"}
    if is_paper or identifiers.find(" ".join(naming)):
        return Piece(Role.REFERENCE, paragraph, {k: v for k, v in fields.items() if v}, True)
    return Piece(Role.NOISE, paragraph)
