"""A title has one abstract or reference under it. A heading has several, or other titles."""

from collections import Counter
from itertools import pairwise, starmap

from recommender.formats.pasted import wording
from recommender.formats.pasted.pieces import Piece, Role


def headings(pieces: list[Piece]) -> set[int]:
    """The places of the pieces that look like titles, but name no paper."""
    outline = _Outline(pieces)
    return set(filter(outline.is_heading, outline.under))


class _Outline:
    """What stands under each title, and what the text's other titles make likely."""

    def __init__(self, pieces: list[Piece]) -> None:
        titles = [index for index, piece in enumerate(pieces) if piece.role is Role.TITLE]
        self.pieces = pieces
        self.under = {at: pieces[at + 1 : end] for at, end in pairwise([*titles, len(pieces)])}
        self.counts = {at: _count_papers(below) for at, below in self.under.items()}
        tally = Counter(self.counts.values())
        self.titled_papers = tally[1]
        self.styles = Counter(self._style(at) for at in titles if self.counts[at] == 1)
        self.is_list_of_titles = tally[0] > len(pieces) / 2
        self.is_itemised = sum(piece.passage.item for piece in pieces) > len(pieces) / 2
        self.deepest = max((pieces[at].passage.heading for at in titles), default=0)

    def is_heading(self, at: int) -> bool:
        piece, below = self.pieces[at], self.under[at]
        if piece.labelled or piece.passage.item:
            return False
        has_abstract = any(one.role is Role.PROSE for one in below)
        is_like_the_others = self.counts[at] == 1 and self.styles[self._style(at)] > 1
        if wording.names_a_list(piece.text) and not (has_abstract and is_like_the_others):
            return True
        if at and self._is_opening_reference(at - 1) and piece.touches(self.pieces[at - 1]):
            return bool(piece.passage.heading)
        if not self.counts[at]:
            may_be_title = self.is_list_of_titles or (at > 0 and wording.length(piece.text) > 3)
            return bool(piece.passage.heading) or self.is_itemised or not may_be_title
        first = below[0]
        if "title" in first.fields or (first.passage.item and not _is_part(first)):
            return True
        if has_abstract:
            return (
                self.counts[at] > 1 and first.role is not Role.DETAIL and self._heads_abstracts(at)
            )
        return self._heads_references(at)

    def _style(self, at: int) -> tuple[int, bool]:
        """A title's level, and whether it touches what is under it."""
        return self.pieces[at].passage.heading, self.pieces[at].touches(self.under[at][0])

    def _is_opening_reference(self, at: int) -> bool:
        """Whether a bare identifier stands here, first in its block: its title may follow."""
        piece = self.pieces[at]
        is_first = at == 0 or not piece.touches(self.pieces[at - 1])
        return is_first and piece.role is Role.REFERENCE and "title" not in piece.fields

    def _heads_abstracts(self, at: int) -> bool:
        """Several paragraphs under it may also be one abstract, if the other papers have titles."""
        piece = self.pieces[at]
        is_short = wording.length(piece.text) < 4
        if len(self.under) == 1 or (
            is_short and not (piece.passage.heading and self.titled_papers)
        ):
            return True
        if piece.passage.heading:
            return piece.passage.heading < self.deepest
        return not (self.titled_papers or piece.touches(self.under[at][0]))

    def _heads_references(self, at: int) -> bool:
        piece, first = self.pieces[at], self.under[at][0]
        if self.counts[at] > 1 or piece.passage.heading == 1:
            return True
        if _is_part(first):
            return False
        return wording.length(piece.text) < 3 or not (piece.passage.heading or piece.touches(first))


def _is_part(piece: Piece) -> bool:
    """Whether the piece is plainly part of a paper, so that what stands above it is a title."""
    return piece.role is Role.DETAIL or piece.labelled


def _count_papers(pieces: list[Piece]) -> int:
    prose = [piece.text for piece in pieces if piece.role is Role.PROSE]
    abstracts = len(prose) - sum(starmap(wording.continues, pairwise(prose)))
    names = {name for piece in pieces for name in piece.fields.get("identifiers", [])}
    of_one_scheme = Counter(name.partition(":")[0] for name in names).values()
    anything = any(piece.role is not Role.NOISE for piece in pieces)
    return abstracts or max(of_one_scheme, default=int(anything))
