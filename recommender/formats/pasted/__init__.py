"""Text as people paste or type it: abstracts, titles, and lists of identifiers or links.

`paragraphs` undoes line wrapping, `pieces` tells what each paragraph is, and `remarks` sets aside
what a reading list says about itself. Here the headings are told from the titles, and the pieces
are joined into papers.
"""

import re
from collections import Counter
from itertools import pairwise, starmap

from recommender.formats.builder import ReadingBuilder
from recommender.formats.fields import Fields
from recommender.formats.markdown import lines
from recommender.formats.pasted import wording
from recommender.formats.pasted.paragraphs import paragraphs
from recommender.formats.pasted.pieces import Piece, Role, pieces
from recommender.formats.pasted.remarks import without_remarks
from recommender.formats.reading import Reading
from recommender.text import sentences
from recommender.vault import front_matter

# A table's header, or the third line with a link.
_MARKDOWN = re.compile(
    r"(?m)^(?=.*\|).*+\n(?=.*\|)[ |:]*+-[-: |]*+$|^(?=[-*+\d\[#]).{0,999}?\]\((?P<link>http|#)"
)
_ONLY_PMIDS = re.compile(r"[\s,;]*(?:\d{5,8}(?:[\s,;]+|\Z))++")


def find(opening: str, name: str) -> int | None:
    """Where the text shows itself to be Markdown, whatever other format it goes on to quote."""
    if front_matter(opening)[0]:
        return 0
    for count, mark in enumerate(_MARKDOWN.finditer(opening), 1):
        if count >= 3 if mark["link"] else any(one.cells for one in lines(f"{mark[0]}\n|a")):
            return mark.start()
    return None


def read(text: str, name: str) -> Reading:
    builder = ReadingBuilder(name, "text")
    if _ONLY_PMIDS.fullmatch(text):
        builder.warn(1, "the file holds only numbers, which are taken as PubMed ids.")
        text = re.sub(r"\d+", r"pmid:\g<0>", text)
    _assemble(without_remarks(pieces(paragraphs(front_matter(text)[1]))), builder)
    return builder.close()


_MEANT_AS_IDENTIFIER = re.compile(r"(?:arxiv|doi|pmid) ?:|\d{2,4}\.\d{3}", re.IGNORECASE)


class _PartialPaper:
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
        if piece.passage.cells or self.first.passage.cells:
            return False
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
        is_delimited = self.first.is_marked and (has_title or not self.first.labelled)
        if is_delimited or wording.continues(self.last.text, piece.text):
            return True
        return piece.touches(self.last) and (has_title or self._by_sentence)


def _assemble(pieces: list[Piece], builder: ReadingBuilder) -> None:
    layout = _TitleLayout(pieces)
    by_sentence = _has_a_sentence_a_line(pieces)
    draft: _PartialPaper | None = None
    for index, piece in enumerate(pieces):
        if piece.role is Role.NOISE:
            builder.skip(piece.passage.line, "a comment, or no text of a paper", piece.text)
        elif piece.role is Role.TITLE and layout.is_heading(index):
            builder.skip(piece.passage.line, "a heading or comment", piece.text)
            _enter(draft, builder)
            draft = None
        elif draft and draft.takes(piece):
            draft.add(piece)
        else:
            _enter(draft, builder)
            draft = _PartialPaper(piece, by_sentence)
    _enter(draft, builder)


def _enter(draft: _PartialPaper | None, builder: ReadingBuilder) -> None:
    if draft is None:
        return
    line, text = draft.first.passage.line, draft.first.text
    is_bare_title = draft.fields.keys() == {"title"} and not draft.first.labelled
    if is_bare_title and _MEANT_AS_IDENTIFIER.match(text):
        builder.skip(line, "not a valid arXiv id, DOI or PMID", text)
    elif is_bare_title and wording.length(text) < (4 if text.endswith((".", "!")) else 2):
        builder.skip(line, "too short for a title", text)
    else:
        builder.add(line, draft.fields)


def _has_a_sentence_a_line(pieces: list[Piece]) -> bool:
    """Whether the text has a line for each sentence, and blank lines between its papers."""
    prose = [one.passage for one in pieces if one.role is Role.PROSE and not one.passage.item]
    blocks = Counter(passage.block for passage in prose)
    texts = [passage.text for passage in prose if blocks[passage.block] > 1]
    return len(blocks) > 1 and all(len(sentences(text)) == 1 for text in texts)


class _TitleLayout:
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
        if piece.labelled or (piece.passage.item and not piece.passage.heading):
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
        opens_list = first.passage.cells or (first.passage.item and not _is_part(first))
        if opens_list or "title" in first.fields:
            return True
        if not has_abstract:
            return self._heads_references(at)
        return self.counts[at] > 1 and first.role is not Role.DETAIL and self._heads_abstracts(at)

    def _style(self, at: int) -> tuple[int, bool]:
        """A title's level, and whether it touches what is under it."""
        return self.pieces[at].passage.heading, self.pieces[at].touches(self.under[at][0])

    def _is_opening_reference(self, at: int) -> bool:
        """Whether a bare identifier stands here, first in its block: its title may follow."""
        piece = self.pieces[at]
        is_first = at == 0 or not piece.touches(self.pieces[at - 1])
        return is_first and piece.role is Role.REFERENCE and "title" not in piece.fields

    def _heads_abstracts(self, at: int) -> bool:
        """Whether the title heads several abstracts, and not one abstract of several paragraphs."""
        piece = self.pieces[at]
        is_short = wording.length(piece.text) < 4
        is_among_titles = piece.passage.heading and self.titled_papers
        if len(self.under) == 1 or (is_short and not is_among_titles):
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
