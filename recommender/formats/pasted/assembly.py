"""Which pieces make one paper, and which are only headings."""

import re
from collections import Counter
from dataclasses import dataclass

from recommender.formats.fields import Fields
from recommender.formats.ledger import Ledger
from recommender.formats.pasted import wording
from recommender.formats.pasted.pieces import Piece, Role
from recommender.text import sentences

_LATER_SECTION = re.compile(
    r"[*_]*(?:(?:materials and )?methods?|results?|conclusions?|findings|interpretation|design|"
    r"discussion|significance|setting|participants|方法|结果|结论)[\w/ ]{0,25}[*_]*[:：]",
    re.IGNORECASE,
)


@dataclass(slots=True)
class _Draft:
    pieces: list[Piece]
    fields: Fields

    def add(self, piece: Piece) -> None:
        self.pieces.append(piece)
        for name, values in piece.fields.items():
            self.fields.setdefault(name, []).extend(values)

    @property
    def has_reference(self) -> bool:
        return any(piece.role is Role.REFERENCE for piece in self.pieces)


def assemble(pieces: list[Piece], ledger: Ledger) -> None:
    headings = _headings(pieces)
    by_sentence = _has_a_sentence_a_line(pieces)
    drafts: list[_Draft] = []
    is_open = False
    for index, piece in enumerate(pieces):
        line, text = piece.paragraph.line, piece.paragraph.text
        if index in headings:
            ledger.skip(line, "a heading or comment", text)
            is_open = False
        elif piece.role is Role.NOISE:
            ledger.skip(line, "a comment, or no text of a paper", text)
        elif is_open and _belongs(piece, drafts[-1], by_sentence):
            drafts[-1].add(piece)
        else:
            drafts.append(_Draft([], {}))
            drafts[-1].add(piece)
            is_open = True
    for draft in drafts:
        _enter(draft, ledger)


def _enter(draft: _Draft, ledger: Ledger) -> None:
    first = draft.pieces[0]
    names = draft.fields.keys()
    if names == {"title"} and not first.labelled and wording.length(draft.fields["title"][0]) < 2:
        ledger.skip(first.paragraph.line, "too short for a title", first.paragraph.text)
    elif names == {"title"} and _is_mistyped_identifier(first.paragraph.text):
        ledger.skip(first.paragraph.line, "not a valid arXiv id or DOI", first.paragraph.text)
    else:
        ledger.add(first.paragraph.line, draft.fields)


def _is_mistyped_identifier(text: str) -> bool:
    return bool(re.match(r"(?:arxiv|doi|pmid) ?:|\d{2,4}\.\d{3}", text, re.IGNORECASE))


def _headings(pieces: list[Piece]) -> set[int]:
    """A title has one abstract or reference under it. A heading has several, or other titles."""
    titles = [index for index, piece in enumerate(pieces) if piece.role is Role.TITLE]
    ends = [*titles[1:], len(pieces)][: len(titles)]
    under = {index: pieces[index + 1 : end] for index, end in zip(titles, ends, strict=True)}
    counts = {index: _count_papers(below) for index, below in under.items()}
    titled = sum(count == 1 for count in counts.values())
    is_bare_list = sum(count == 0 for count in counts.values()) > len(pieces) / 2
    is_itemised = sum(piece.paragraph.item for piece in pieces) > len(pieces) / 2
    deepest = max((pieces[index].paragraph.heading for index in titles), default=0)

    def is_heading(index: int) -> bool:
        piece, count = pieces[index], counts[index]
        paragraph = piece.paragraph
        size = wording.length(paragraph.text)
        if piece.labelled or paragraph.item:
            return False
        if wording.names_a_list(paragraph.text) or (is_itemised and not count):
            return True
        if not count:
            return bool(paragraph.heading) or not (is_bare_list or (index and size > 3))
        first = under[index][0]
        if (
            first.paragraph.item
            and not first.labelled
            and first.role is not Role.DETAIL
            or "title" in first.fields
        ):
            return True
        if all(below.role is not Role.PROSE for below in under[index]):
            return (
                count > 1
                or size < 3
                or paragraph.heading == 1
                or (
                    not paragraph.heading
                    and first.paragraph.block != paragraph.block
                    and first.role is Role.REFERENCE
                )
            )
        if count == 1 or first.role is not Role.PROSE or first.labelled:
            return False
        if len(titles) == 1:
            return True
        is_attached = first.paragraph.block == paragraph.block and not paragraph.heading
        return (
            size < 4
            or paragraph.heading not in (0, deepest)
            or not (titled or is_attached or paragraph.heading)
        )

    return set(filter(is_heading, titles))


def _count_papers(pieces: list[Piece]) -> int:
    abstracts = sum(piece.role is Role.PROSE and not _continues(piece) for piece in pieces)
    schemes = Counter(scheme for piece in pieces for scheme in _schemes(piece.fields))
    return abstracts or max(
        schemes.values(), default=int(any(piece.role is not Role.NOISE for piece in pieces))
    )


def _schemes(fields: Fields) -> set[str]:
    return {name.partition(":")[0] for name in fields.get("identifiers", [])}


def _continues(piece: Piece) -> bool:
    """Whether the prose cannot be the start of an abstract."""
    text = piece.paragraph.text
    return bool(
        _LATER_SECTION.match(text) or re.match(r"[a-z]+ ", text) and not piece.paragraph.item
    )


def _has_a_sentence_a_line(pieces: list[Piece]) -> bool:
    """Where blank lines part papers, lines of one sentence each are not papers of their own."""
    prose = [
        piece.paragraph for piece in pieces if piece.role is Role.PROSE and not piece.paragraph.item
    ]
    blocks = Counter(paragraph.block for paragraph in prose)
    lines = [paragraph.text for paragraph in prose if blocks[paragraph.block] > 1]
    return len(blocks) > 1 and all(len(sentences(line)) == 1 for line in lines)


def _belongs(piece: Piece, draft: _Draft, by_sentence: bool) -> bool:
    """Whether the piece is a further part of the paper above it."""
    first, last, paragraph = draft.pieces[0].paragraph, draft.pieces[-1], piece.paragraph
    adjacent = paragraph.block == last.paragraph.block
    if piece.role is Role.DETAIL:
        return not (piece.fields.keys() & draft.fields.keys())
    is_nested = (
        paragraph.indent > first.indent
        or (bool(first.heading) and not paragraph.heading)
        or (piece.labelled and piece.role is not Role.TITLE)
    )
    if paragraph is last.paragraph or ((paragraph.item or paragraph.heading) and not is_nested):
        return False
    if piece.role is Role.TITLE:
        if "title" in draft.fields:
            return False
        return (
            adjacent and "abstract" not in draft.fields and (piece.labelled or draft.has_reference)
        )
    if piece.role is Role.REFERENCE:
        is_second = _schemes(piece.fields) & _schemes(draft.fields) and piece.fields.get(
            "identifiers"
        ) != draft.fields.get("identifiers")
        if is_second or ("title" in piece.fields and not is_nested):
            return False
        has_text = draft.fields.keys() & {"title", "abstract"}
        own_line = draft.pieces[0].role is Role.REFERENCE and len(draft.pieces) == 1
        return is_nested or bool(
            has_text and not own_line and (adjacent or "abstract" not in draft.fields)
        )
    if "title" in piece.fields:
        return False
    if "abstract" not in draft.fields:
        return adjacent or piece.labelled or "title" in draft.fields
    if piece.labelled:
        return False
    is_delimited = (
        first.item or first.heading or draft.pieces[0].labelled and "title" in draft.fields
    )
    return bool(
        _continues(piece) or is_delimited or (adjacent and (by_sentence or "title" in draft.fields))
    )
