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
    """In a text that is mostly linked papers or tables, the remarks become noise."""
    linked = [one for one in pieces if one.passage.cells or "](" in one.text]
    abstracts = [one for one in pieces if one.role is Role.PROSE and not _is_remark(one)]
    has_table = any(one.passage.cells and one.role is Role.REFERENCE for one in linked)
    if not has_table and len(linked) <= max(len(abstracts), 1):
        return pieces
    kept, entry, in_own_section = [], None, False
    for piece, below in zip(pieces, [*pieces[1:], None], strict=True):
        if piece.passage.heading:
            entry, in_own_section = None, bool(_OWN_SECTION.fullmatch(piece.text[:100]))
        is_nested = entry is not None and piece.passage.indent > entry.passage.indent
        if piece.passage.cells or piece.passage.heading or "identifiers" in piece.fields:
            is_remark = False
        elif in_own_section or piece.role is Role.PROSE:
            is_remark = in_own_section or _is_remark(piece, is_nested)
        elif piece.role is Role.REFERENCE:
            is_remark = (
                is_nested and "title" in piece.fields and not piece.text.startswith(("*", "["))
            )
        else:
            is_remark = piece.role is Role.TITLE and (is_nested or _stands_alone(piece, below))
        if piece.role is Role.REFERENCE and not is_nested:
            entry = piece if piece.passage.item else None
        kept.append(replace(piece, role=Role.NOISE, fields={}) if is_remark else piece)
    return kept


def _is_remark(piece: Piece, is_nested: bool = False) -> bool:
    is_about_the_list = not is_nested and _ABOUT_THE_LIST.search(piece.text)
    return not piece.labelled and (wording.length(piece.text) < 25 or bool(is_about_the_list))


def _stands_alone(title: Piece, below: Piece | None) -> bool:
    """Whether a line is neither an item nor a citation, and has no part of a paper under it."""
    if title.is_marked or "people" in title.fields:
        return False
    return not below or bool(
        below.passage.heading or below.passage.cells or "title" in below.fields
    )
