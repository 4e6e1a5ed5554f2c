"""Lines into paragraphs: the marks that open them, and the line breaks that a margin made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from recommender import identifiers
from recommender.formats.pasted import wording

LABEL = re.compile(
    r"[*_]{0,2}(?P<label>title|abstract|summary|authors?|author\(s\)|keywords|index terms|tags|url|"
    r"link|pdf|venue|journal|year|date|published|categories|subjects|comments?|notes?|code|tl;dr|"
    r"标题|题目|摘要|作者|关键词|链接)[*_]{0,2}(?: ?[:：]|—|$|(?<=abstract)\.)[*_]{0,2}\s*",
    re.IGNORECASE,
)
HEADING = re.compile(r"(#{1,6})(?:\s+|$|(?=[^\W\d]))|(?://|%+)\s")
NUMBER = re.compile(
    r"(?:\*\*)?(?:\[(\d{1,4})\](?!\()|\(?(\d{1,3})[.)](?=\s|$|\*\*|[A-Z\u4e00-\u9fff])"
    r"|(\d{1,4})[、．]|(?:Paper|Abstract) (\d{1,4})(?:[:.]|$)|#(\d{1,4})[:.]?(?!\S))\s*"
)
BULLET = re.compile(r"(?:[-*+]\s+|[•·▪◦‣]\s*)(?:\[[ xX]\]\s+)?")
_RULE = re.compile(r"(?:[-=_*~—] ?){3,}+|```\w*|\|[-:| ]+|\\\\")


@dataclass(slots=True)
class Passage:
    """A line, or the paragraph that starts with it."""

    line: int
    text: str
    block: int
    """Passages with no blank line between them have the same one."""
    indent: int = 0
    heading: int = 0
    """The level of a Markdown heading."""
    item: bool = False
    """It began with a bullet or a number."""
    number: int = 0


def _blocks(text: str) -> list[list[Passage]]:
    """The runs of lines between blank lines and rules."""
    found: list[list[Passage]] = [[]]
    for number, written in enumerate(text.split("\n"), 1):
        line = " ".join(written.lstrip("> \t").replace("\u200b", "").split())
        if line and not _RULE.fullmatch(line):
            indent = len(written) - len(written.lstrip())
            found[-1].append(Passage(number, line, len(found), indent))
        elif block := found[-1]:
            if line[:1] in ("=", "-") and len(block) == 1 and not wording.is_prose(block[0].text):
                block[0].heading = 1 if line[0] == "=" else 2
            found.append([])
    return [block for block in found if block]


def _take_marks(passage: Passage) -> Passage:
    """Moves the marks of a heading or an item from the text to the attributes."""
    if heading := HEADING.match(passage.text):
        passage.heading = len(heading[1] or "#")
        passage.text = re.sub(" #+$", "", passage.text[heading.end() :])
    if bullet := BULLET.match(passage.text):
        passage.item, passage.text = True, passage.text[bullet.end() :]
    if number := NUMBER.match(passage.text):
        rest = passage.text[number.end() :]
        if number[0].startswith("**"):
            rest = rest[2:].lstrip() if rest.startswith("**") else f"**{rest}"
        passage.item, passage.text, passage.number = True, rest, _number_of(number)
    return passage


def _number_of(mark: re.Match[str]) -> int:
    return int(next(filter(None, mark.groups())))


_OPENING_WORDS = re.compile(
    r"(?:We|This|The|In|An?|Recent\w*|Despite|While|Although|Many|Most|Existing|Here|It|As|With),? "
    r"[a-z]"
)
_WIDEST_MARGIN = 200
_FIRST_CJK = "\u3000"


def paragraphs(text: str) -> Iterator[Passage]:
    """A number or a label that stands alone is joined to the text below it."""
    waiting: Passage | None = None
    for paragraph in _unwrapped(_blocks(text)):
        if waiting and not (waiting.text and LABEL.match(paragraph.text)):
            label = LABEL.fullmatch(waiting.text)
            paragraph.text = f"{label['label']}: {paragraph.text}" if label else paragraph.text
            paragraph.item |= waiting.item
        waiting = paragraph if not paragraph.text or LABEL.fullmatch(paragraph.text) else None
        if not waiting:
            yield paragraph


def _unwrapped(blocks: list[list[Passage]]) -> Iterator[Passage]:
    margins = [_margin(block) for block in blocks]
    usual = sorted(filter(None, margins))
    last_number, has_titles = 0, False
    for block, own_margin in zip(blocks, margins, strict=True):
        margin = own_margin or _borrowed_margin(block, usual[len(usual) // 2] if usual else 0)
        current = _take_marks(replace(block[0]))
        parts = [current.text]
        for above, line in pairwise(block):
            last_number = current.number or last_number
            wraps = not current.heading and _wraps(parts, above.text, line.text, margin)
            # An abstract may open with a question too, so it takes other titles to tell.
            is_title = has_titles and len(parts) == 1 and re.fullmatch(r"[^.]+\?", parts[0])
            if wraps and not is_title and not _is_marked(line, above, current, last_number):
                parts.append(line.text)
            else:
                has_titles |= len(parts) == 1 and not wording.ends_sentence(parts[0])
                yield replace(current, text=_joined(parts))
                current = _take_marks(replace(line))
                parts = [current.text]
        last_number = current.number or last_number
        yield replace(current, text=_joined(parts))


def _margin(block: list[Passage]) -> int:
    """The width at which the block was wrapped, or 0 if its sentences never run on."""
    texts = [line.text for line in block]
    widths = sorted(len(above) for above, below in pairwise(texts) if _runs_on(above, below))
    # Titles have no stops, and one of them may begin in lower case.
    is_wrapped = any(map(wording.ends_sentence, texts)) or len(widths) >= len(texts) / 2
    return widths[len(widths) * 3 // 4] if widths and is_wrapped else 0


def _borrowed_margin(block: list[Passage], margin: int) -> int:
    """In a wrapped file, a block is wrapped too if it keeps within the margin."""
    return margin if all(len(line.text) < margin * 1.15 for line in block) else 0


def _runs_on(above: str, below: str) -> bool:
    if wording.ends_sentence(above) or not 20 <= len(above) <= _WIDEST_MARGIN:
        return False
    if below[0] >= _FIRST_CJK:
        return bool(re.search("[，。]", above))
    # Unlike "and", "wav2vec" or "mixup:" may begin a title.
    is_plain_word = below[0].islower() and not re.match(r"\w*[A-Z\d:]", below)
    return is_plain_word and not _is_link(above) and not _is_link(below)


def _is_link(text: str) -> bool:
    """Whether the line begins with an identifier or a link that is no part of a sentence."""
    first, _, rest = text[:300].partition(" ")
    if len(text) < 300 and identifiers.parse(text):
        return True
    return (first.startswith("http") or bool(identifiers.parse(first))) and not rest[:1].islower()


def _wraps(parts: list[str], above: str, below: str, margin: int) -> bool:
    """Whether the margin, and not the writer, ended the line above. `parts` lead up to it."""
    if not parts[0] or LABEL.fullmatch(parts[-1]) or (len(parts) == 1 and _is_link(parts[0])):
        return False
    is_unfinished = not wording.ends_sentence(above)
    if _is_link(below):
        return bool(margin) and is_unfinished and (len(parts) > 2 or wording.leads_in(above))
    if not margin:
        is_broken_off = len(above) > _WIDEST_MARGIN and is_unfinished and below[0].islower()
        return above.endswith(",") or is_broken_off
    if below[0].islower() and is_unfinished:
        return True
    if _ends_title(parts, below):
        return False
    next_word = 1 if below[0] >= _FIRST_CJK else len(below.split()[0])
    # Text from a PDF has a ragged margin, counted in letters.
    return len(above) + 1 + next_word >= margin * (0.75 if is_unfinished else 0.9)


def _ends_title(parts: list[str], below: str) -> bool:
    """A title or a list of authors ends where it ends, however near the margin."""
    if len(parts) > 3 or parts[-1].endswith(","):
        return False
    above = " ".join(parts)
    if wording.count_names(above) > 1:
        return not wording.count_names(below)
    if ". " in above or "。" in above or above.endswith("."):
        return False
    if _OPENING_WORDS.match(below) or wording.count_names(below) > 1:
        return True
    return wording.is_title_case(above) and not wording.is_title_case(below) and len(below) > 30


def _is_marked(line: Passage, above: Passage, current: Passage, last_number: int) -> bool:
    """Whether a mark begins something new. In mid-sentence, "2." or "-" is only a word."""
    after_stop = wording.ends_sentence(above.text)
    if LABEL.match(line.text):
        return not line.text[0].islower() or after_stop
    if number := NUMBER.match(line.text):
        is_next = _number_of(number) == last_number + 1 and line.indent <= current.indent + 1
        is_in_list = last_number > 0 or after_stop
        return is_next and is_in_list and not line.text[number.end() :][:1].islower()
    if BULLET.match(line.text):
        return current.item or after_stop
    return bool(re.match("#+ ", line.text))


def _joined(parts: list[str]) -> str:
    """A word that the margin broke at a hyphen keeps it, and Chinese needs no space."""
    glued = parts[:1]
    for above, below in pairwise(parts):
        is_broken = re.search(r"[^\W\d]-$", above[-2:]) and not re.match(r"(?:and|or) ", below)
        is_chinese = min(above[-1:], below[:1]) >= _FIRST_CJK
        glued.append(below if is_broken or is_chinese else f" {below}")
    return "".join(glued)
