"""What a reading list holds besides papers: its introduction, notices and remarks."""

import re
from dataclasses import replace

from recommender.formats.pasted import wording
from recommender.formats.pasted.pieces import Piece, Role

_OWN_SECTION = re.compile(
    r"(?i)(?:\W|:\w+:)*(?:(?:table of )?contents?|contribut\w+|licen[cs]e|citation|acknowledg\w+|"
    r"contact|star history|news|updates|目录)\W*"
)
_ABOUT_THE_LIST = re.compile(r"(?i)\]\(|\b(?:repo|repository|curated|pull requests?|this list)\b")


def without_remarks(pieces: list[Piece]) -> list[Piece]:
    """Mark the remarks as noise, if the text is mostly linked papers or tables."""
    linked = [one for one in pieces if one.passage.cells or "](" in one.text]
    abstracts = [one for one in pieces if one.role is Role.PROSE and not _is_remark(one)]
    has_table = any(one.passage.cells and one.role is Role.REFERENCE for one in linked)
    if not has_table and len(linked) <= max(len(abstracts), 1):
        return pieces
    is_itemised = sum(one.passage.item for one in linked) > len(linked) / 2
    kept, entry, in_own_section = [], None, False
    for piece, below in zip(pieces, [*pieces[1:], None], strict=True):
        passage = piece.passage
        if passage.heading:
            entry, in_own_section = None, bool(_OWN_SECTION.fullmatch(piece.text[:100]))
        is_nested = entry is not None and passage.indent > entry.passage.indent
        is_beside = entry is not None and passage.item and not is_nested
        if passage.cells or passage.heading or "identifiers" in piece.fields:
            is_remark = False
        elif in_own_section:
            is_remark = True
        elif piece.role is Role.PROSE:
            is_remark = not is_beside and _is_remark(piece, is_nested)
        elif piece.role is Role.REFERENCE:
            is_remark = is_nested and "title" in piece.fields and piece.text[0] not in "*["
        else:
            is_stray = is_itemised and not is_beside and _stands_alone(piece, below, has_table)
            is_remark = piece.role is Role.TITLE and (is_nested or is_stray)
        if piece.role is Role.REFERENCE and not is_nested:
            entry = piece if passage.item and not passage.cells else None
        kept.append(replace(piece, role=Role.NOISE, fields={}) if is_remark else piece)
    return kept


def _is_remark(piece: Piece, is_nested: bool = False) -> bool:
    is_about_the_list = not is_nested and _ABOUT_THE_LIST.search(piece.text)
    return not piece.labelled and (wording.length(piece.text) < 25 or bool(is_about_the_list))


def _stands_alone(title: Piece, below: Piece | None, has_table: bool) -> bool:
    """Whether a line is no citation and has no part of a paper under it. Items count in lists."""
    if title.labelled or "people" in title.fields or (title.passage.item and not has_table):
        return False
    return not below or below.role is Role.NOISE or "title" in below.fields
