"""Which pieces make one paper."""

import re
from collections import Counter

from recommender.formats.fields import Fields
from recommender.formats.ledger import Ledger
from recommender.formats.pasted import wording
from recommender.formats.pasted.headings import headings
from recommender.formats.pasted.pieces import Piece, Role
from recommender.text import sentences

_MEANT_AS_IDENTIFIER = re.compile(r"(?:arxiv|doi|pmid) ?:|\d{2,4}\.\d{3}", re.IGNORECASE)


class _Draft:
    """A paper, as far as it has been read."""

    def __init__(self, first: Piece, by_sentence: bool) -> None:
        self.first = self.last = first
        self.fields: Fields = {}
        self._by_sentence = by_sentence
        self.add(first)

    def add(self, piece: Piece) -> None:
        self.last = piece
        for name, values in piece.fields.items():
            self.fields.setdefault(name, []).extend(values)

    def takes(self, piece: Piece) -> bool:
        if piece.role is Role.DETAIL:
            return not piece.fields.keys() & self.fields.keys()
        starts_item = piece.passage.item or piece.passage.heading
        if piece.passage is self.last.passage or (starts_item and not self._encloses(piece)):
            return False
        if piece.role is Role.TITLE:
            is_bare = not self.fields.keys() & {"title", "abstract"}
            return is_bare and piece.touches(self.last)
        if piece.role is Role.REFERENCE:
            return self._takes_reference(piece)
        return "title" not in piece.fields and self._takes_prose(piece)

    def _encloses(self, piece: Piece) -> bool:
        return (
            piece.passage.indent > self.first.passage.indent
            or bool(self.first.passage.heading and not piece.passage.heading)
            or (piece.labelled and piece.role is not Role.TITLE)
        )

    def _takes_reference(self, piece: Piece) -> bool:
        names = {*self.fields.get("identifiers", []), *piece.fields.get("identifiers", [])}
        if len({name.partition(":")[0] for name in names}) < len(names):
            return False
        if self._encloses(piece):
            return not (piece.fields.keys() & self.fields.keys() & {"title"})
        is_in_list = self.last is self.first and self.first.role is Role.REFERENCE
        if "title" in piece.fields or is_in_list:
            return False
        return piece.touches(self.last) or not self.fields.keys() & {"abstract", "identifiers"}

    def _takes_prose(self, piece: Piece) -> bool:
        has_title = "title" in self.fields
        if "abstract" not in self.fields:
            return has_title or piece.labelled or piece.touches(self.last)
        if piece.labelled:
            return False
        # Where each paper has its number, heading or "Title:", only the next one ends it.
        is_delimited = self.first.is_marked and not self._is_bare_abstract
        if is_delimited or wording.continues(self.last.text, piece.text):
            return True
        return piece.touches(self.last) and (has_title or self._by_sentence)

    @property
    def _is_bare_abstract(self) -> bool:
        return self.first.labelled and "title" not in self.fields


def assemble(pieces: list[Piece], ledger: Ledger) -> None:
    no_titles = headings(pieces)
    by_sentence = _has_a_sentence_a_line(pieces)
    draft: _Draft | None = None
    for index, piece in enumerate(pieces):
        if piece.role is Role.NOISE:
            ledger.skip(piece.passage.line, "a comment, or no text of a paper", piece.text)
        elif index in no_titles:
            ledger.skip(piece.passage.line, "a heading or comment", piece.text)
            _enter(draft, ledger)
            draft = None
        elif draft and draft.takes(piece):
            draft.add(piece)
        else:
            _enter(draft, ledger)
            draft = _Draft(piece, by_sentence)
    _enter(draft, ledger)


def _enter(draft: _Draft | None, ledger: Ledger) -> None:
    if draft is None:
        return
    line, text = draft.first.passage.line, draft.first.text
    is_bare_title = draft.fields.keys() == {"title"} and not draft.first.labelled
    if is_bare_title and _MEANT_AS_IDENTIFIER.match(text):
        ledger.skip(line, "not a valid arXiv id, DOI or PMID", text)
    elif is_bare_title and wording.length(text) < (4 if text.endswith((".", "!")) else 2):
        ledger.skip(line, "too short for a title", text)
    else:
        ledger.add(line, draft.fields)


def _has_a_sentence_a_line(pieces: list[Piece]) -> bool:
    """Where blank lines part papers, lines of one sentence each are not papers of their own."""
    prose = [one.passage for one in pieces if one.role is Role.PROSE and not one.passage.item]
    blocks = Counter(passage.block for passage in prose)
    lines = [passage.text for passage in prose if blocks[passage.block] > 1]
    return len(blocks) > 1 and all(len(sentences(line)) == 1 for line in lines)
