"""What each paragraph is: a title, an abstract, a list of authors, a reference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from recommender import identifiers
from recommender.formats import limits
from recommender.formats.fields import COLUMNS, Fields
from recommender.formats.pasted import wording
from recommender.formats.pasted.paragraphs import LABEL, Paragraph
from recommender.text import sentences


class Role(Enum):
    TITLE = auto()
    """Or a heading: only its neighbours can tell."""
    PROSE = auto()
    REFERENCE = auto()
    """An identifier or a link, perhaps with a title beside it."""
    DETAIL = auto()
    """Authors, keywords or the like, of the paper above."""
    NOISE = auto()


@dataclass(slots=True)
class Piece:
    role: Role
    paragraph: Paragraph
    fields: Fields = field(default_factory=dict)
    labelled: bool = False
    """The writer said what it is, as in "Title:"."""


_LINK = re.compile(
    r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\((https?://(?:[^\s()]|\([^\s()]*\))+)[^()]*\)|<?(https?://[^\s<>|]+)>?"
)
_COMMENT = re.compile(r"\s(?:#|//|%|<-+|←)\s.*|\s#\w.*")
_LEADS_IN = re.compile(
    r"\b(?:at|see|in|from|of|on|to|by|and|is|as|available|code|data)[:\s(<]*$", re.IGNORECASE
)
_AFFILIATION = re.compile(r"Universi|Institut|Department|Laborator|School of|\w@\w|大学|研究所")
_EDGES = ' \t-–—:|,;·*_"“”'


def pieces(paragraphs: list[Paragraph]) -> list[Piece]:
    found: list[Piece] = []
    for paragraph in _with_markers_joined(paragraphs):
        found.extend(_pieces_of(paragraph))
    found = list(_with_titles_unwrapped(found))
    for index in range(1, len(found)):
        _recognise_byline(found[index - 1], found[index], found[index + 1 : index + 4])
    for piece, following in zip(found, found[1:], strict=False):
        _recognise_title_with_stop(piece, following)
    return found


def _with_markers_joined(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """A number or a label that stands alone belongs to the text below it."""
    waiting: Paragraph | None = None
    for paragraph in paragraphs:
        if waiting and not (waiting.text and LABEL.match(paragraph.text)):
            label = LABEL.fullmatch(waiting.text)
            paragraph.text = f"{label['label']}: {paragraph.text}" if label else paragraph.text
            paragraph.item |= waiting.item
        waiting = paragraph if not paragraph.text or LABEL.fullmatch(paragraph.text) else None
        if not waiting:
            yield paragraph


def _with_titles_unwrapped(found: list[Piece]) -> Iterator[Piece]:
    """A long title that opens a block may run on to a second line, above its abstract."""
    for index, piece in enumerate(found):
        if index and index + 1 < len(found) and _ends_title(*found[index - 1 : index + 2]):
            found[index - 1].fields["title"].append(piece.paragraph.text)
        else:
            yield piece


def _ends_title(above: Piece, piece: Piece, below: Piece) -> bool:
    paragraph = piece.paragraph
    return (
        (above.role, piece.role, below.role) == (Role.TITLE, Role.TITLE, Role.PROSE)
        and above.paragraph.block == paragraph.block
        and not (paragraph.item or paragraph.heading or piece.labelled or above.paragraph.heading)
        and len(above.paragraph.text) > max(45, len(paragraph.text))
        and not wording.count_names(paragraph.text)
        and not re.search(r"\d{4}", paragraph.text)
    )


def _pieces_of(paragraph: Paragraph) -> list[Piece]:
    text = paragraph.text
    if len(text) > limits.TEXT_CHARACTERS:
        return [Piece(Role.PROSE, paragraph, {"abstract": [text]})]
    if label := LABEL.match(text):
        return [_labelled(paragraph, label["label"], text[label.end() :])]
    if references := _references(paragraph):
        return references
    if not re.search(r"[^\W\d_]{2}", text):
        return [Piece(Role.NOISE, paragraph)]
    if (
        not paragraph.heading
        and (bold := re.match(r"\*\*([^*]{15,}?)[:.]?\*\*[:. –—-]+(?=[A-Z])", text))
        and wording.is_prose(text[bold.end() :])
    ):
        return [
            Piece(Role.PROSE, paragraph, {"title": [bold[1]], "abstract": [text[bold.end() :]]})
        ]
    if not paragraph.heading and wording.is_prose(text):
        return [Piece(Role.PROSE, paragraph, {"abstract": [text]})]
    return [Piece(Role.TITLE, paragraph, {"title": [text]})]


def _labelled(paragraph: Paragraph, label: str, value: str) -> Piece:
    name = {"index terms": "tags", "subjects": "tags"}.get(label.lower()) or COLUMNS.field(label)
    if name in ("", "note"):
        return Piece(Role.NOISE, paragraph)
    fields = {name: [value]}
    if name in ("title", "url") and (link := _LINK.search(value)):
        fields = {name: [_LINK.sub(r"\1", value)], "url": [link[2] or link[3]]}
    if name == "url":
        fields["identifiers"] = identifiers.find(value)
    role = {"title": Role.TITLE, "abstract": Role.PROSE, "url": Role.REFERENCE}.get(
        name, Role.DETAIL
    )
    return Piece(role, paragraph, fields, labelled=True)


def _references(paragraph: Paragraph) -> list[Piece]:
    """The papers that the paragraph points to, unless it is prose that merely mentions them."""
    text = _COMMENT.sub("", paragraph.text)
    links = list(_LINK.finditer(text))
    names = identifiers.find(text)
    if not links and not names:
        return []
    title = _beside(text, links)
    if _merely_mentions(text, title):
        return []
    if paragraph.heading == 1 and not paragraph.text.startswith("["):
        return [Piece(Role.NOISE, paragraph)]
    if len({name.partition(":")[0] for name in names}) < len(names) and wording.length(title) < 4:
        return [Piece(Role.REFERENCE, paragraph, {"identifiers": [name]}) for name in names]
    fields = {"url": [(link[2] or link[3]).rstrip(".,;") for link in links]}
    if names:
        # Of several DOIs in a citation, the first is the paper's own.
        fields["identifiers"] = list({name[:3]: name for name in reversed(names)}.values())[::-1]
        fields["url"] = [url for url in fields["url"] if identifiers.find(url)]
    if _is_title(title):
        fields["title"] = [title]
    return [Piece(Role.REFERENCE, paragraph, fields)]


def _beside(text: str, links: list[re.Match[str]]) -> str:
    """The words beside a line's links and identifiers. Those of a Markdown link come first."""
    if links and links[0].start() < 4 and _is_title(links[0][1] or "") and len(text) < 400:
        text = links[0][1]
    text = _LINK.sub(lambda link: link[1] if _is_title(link[1] or "") else "", text)
    for found in reversed(list(identifiers.mentions(text))):
        text = text[: found.start] + text[found.end :]
    text = re.sub(r"[(\[][\s,;]*[)\]]|\[[a-z-]+(?:\.[A-Za-z-]+)?\]|(?<=\s)\.", "", text)
    return " ".join(text.strip(_EDGES).split())


def _is_title(words: str) -> bool:
    """Beside an identifier, a remark is short or begins in lower case."""
    size = wording.length(words)
    return wording.is_title_case(words) or (size > 2 and not words.split()[0].islower())


def _merely_mentions(text: str, beside: str) -> bool:
    size = wording.length(beside)
    starts = [match.start() for match in _LINK.finditer(text)]
    start = min(starts + [found.start for found in identifiers.mentions(text)])
    if start < 4:
        return size > 40 or (
            size > 12
            and beside[0].islower()
            and wording.ends_sentence(beside)
            and not re.search(r"^\S+\s*[-–—:|]", text.replace("arXiv:", ""))
        )
    long_sentences = sum(
        wording.length(one) > 7 and not wording.is_title_case(one) and one.count(",") < 4
        for one in sentences(beside)
    )
    in_sentence = (
        size > 6
        and _LEADS_IN.search(text[max(start - 20, 0) : start])
        and wording.ends_sentence(text)
    )
    return bool(
        size > 80
        or long_sentences > 2
        or in_sentence
        or (size > 6 and wording.has_authors_voice(beside) and not wording.is_title_case(beside))
        or (long_sentences > 1 and not re.search(r"\b(?:19|20)\d\d\b", beside))
    )


def _recognise_byline(above: Piece, piece: Piece, following: list[Piece]) -> None:
    """Between a title and its abstract stand authors, their institutions and the venue."""
    is_under_title = above.role is Role.DETAIL or (
        "title" in above.fields and "abstract" not in above.fields
    )
    paragraph, text = piece.paragraph, piece.paragraph.text
    if (
        not is_under_title
        or piece.labelled
        or paragraph.heading
        or piece.role not in (Role.TITLE, Role.PROSE)
    ):
        return
    if (paragraph.item and paragraph.indent <= above.paragraph.indent) or wording.names_a_list(
        above.paragraph.text
    ):
        return
    names = wording.count_names(text)
    same_block = paragraph.block == above.paragraph.block
    before_abstract = any(one.role is Role.PROSE for one in following[: 3 if same_block else 1])
    if (
        names
        and "authors" not in above.fields
        and (before_abstract and (same_block or names > 1) or (names > 1 and "," in text))
    ):
        piece.role, piece.fields = (
            Role.DETAIL,
            {"authors": [re.sub(r"[\d*†‡¹²³⁴]|^[Bb]y |(?<=\w\w)\.$", "", text)]},
        )
    elif before_abstract and piece.role is Role.TITLE and (same_block or "authors" in above.fields):
        if _AFFILIATION.search(text) and above.role is Role.DETAIL:
            piece.role, piece.fields = Role.DETAIL, {}
        elif wording.length(text) < 10 and re.search(r"\b(?:19|20)\d\d\b", text):
            piece.role, piece.fields = Role.DETAIL, {"venue": [text], "year": [text]}


def _recognise_title_with_stop(piece: Piece, following: Piece) -> None:
    """PubMed ends a title with a full stop: one short sentence, right above a longer text."""
    text = piece.paragraph.text
    if piece.role is not Role.PROSE or piece.labelled or wording.length(text) > 25:
        return
    is_above = following.paragraph.block == piece.paragraph.block and not following.paragraph.item
    is_longer = wording.length(following.paragraph.text) > max(2 * wording.length(text), 30)
    heads = following.role is Role.PROSE and (following.labelled or (is_above and is_longer))
    if (
        heads
        and len(sentences(text)) == 1
        and not wording.has_authors_voice(text)
        and ":" not in text[:15]
    ):
        piece.role, piece.fields = Role.TITLE, {"title": [text]}
