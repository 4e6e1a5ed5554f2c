"""Lines into paragraphs: the marks that open them, and the line breaks that a margin made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from recommender import identifiers
from recommender.formats import markdown
from recommender.formats.pasted import wording

LABEL = re.compile(
    r"[*_]{0,2}(?P<label>title|abstract|summary|authors?|author\(s\)|keywords|index terms|tags|url|"
    r"link|pdf|venue|journal|year|date|published|categories|subjects|comments?|notes?|code|tl;dr|"
    r"标题|题目|摘要|作者|关键词|链接)[*_]{0,2}(?: ?[:：]|—|$|(?<=abstract)\.)[*_]{0,2}\s*",
    re.IGNORECASE,
)
# Markdown does not know these marks, or not everywhere that people put them.
_COMMENT = re.compile(r"(#{1,6})(?=[^\W\d])|(?://|%+)\s")
NUMBER = re.compile(
    r"(?:\*\*)?(?:\[\d{1,4}\](?!\()|\(?\d{1,3}[.)](?=\s|$|\*\*|[A-Z\u4e00-\u9fff])"
    r"|\d{1,4}[、．]|(?:Paper|Abstract) \d{1,4}(?:[:.]|$)|#\d{1,4}[:.]?(?!\S))\s*"
)
_BULLET = re.compile(r"[•·▪◦‣]\s*")
_RULE = re.compile(r"(?:[-=_*~—] ?){3,}+|\\\\")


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
    mark: str = ""
    """That bullet or number."""
    cells: tuple[tuple[str, str], ...] = ()

    @property
    def written(self) -> str:
        return f"{self.mark} {self.text}".strip()

    @property
    def number(self) -> int:
        return int(re.sub(r"\D", "", self.mark) or 0)


def _blocks(text: str) -> list[list[Passage]]:
    """The runs of lines between blank lines and rules."""
    found: list[list[Passage]] = []
    source, last = text.split("\n"), -1
    for _, paragraph in groupby(markdown.lines(text), lambda line: line.paragraph):
        for line in _as_one_entry(list(paragraph)):
            if _RULE.fullmatch(line.text) or not (line.text or line.mark):
                continue
            if line.number > last + 1 or line.cells:
                found.append([])
            written, last = source[line.number - 1], line.number + line.text.count("\n")
            indent = len(written) - len(written.lstrip())
            passage = Passage(line.number, line.text.replace("\n", " "), len(found), indent)
            passage.heading, passage.mark, passage.cells = line.heading, line.mark, line.cells
            found[-1].append(_take_marks(passage))
    return found


def _as_one_entry(lines: list[markdown.Line]) -> list[markdown.Line]:
    """Join a bold or linked title with the authors, venue and links on the lines below it."""
    text = "\n".join(line.text for line in lines)
    opening = [bool(re.match(r"\W{0,3}(?:\*\*|\[)(?:[^\s\]*]+ ){2}", line.text)) for line in lines]
    is_entry = opening[0] and not any(opening[1:]) and "](" in text and wording.length(text) < 70
    is_plain = not any(LABEL.match(one.text) or wording.length(one.text) > 40 for one in lines)
    if is_entry and is_plain and len(set(identifiers.find(text))) < 2:
        return [replace(lines[0], text=text)]
    return lines


def _take_marks(passage: Passage) -> Passage:
    """Moves the marks that are not Markdown's from the text to the attributes."""
    text = re.sub(r"^\[[ xX]\] ", "", passage.text)
    if comment := not passage.heading and _COMMENT.match(text):
        passage.heading, text = len(comment[1] or "#"), text[comment.end() :]
    if mark := not passage.cells and (NUMBER.match(text) or _BULLET.match(text)):
        passage.mark, text = mark[0].strip("* "), text[mark.end() :]
        if mark[0].startswith("**"):
            text = text[2:].lstrip() if text.startswith("**") else f"**{text}"
    passage.text, passage.item = text, bool(passage.mark or passage.cells)
    return passage


_OPENING_WORDS = re.compile(
    r"(?:We|This|The|In|An?|Recent\w*|Despite|While|Although|Many|Most|Existing|Here|It|As|With),? "
    r"[a-z]"
)
_WIDEST_MARGIN = 200
_FIRST_CJK = "\u3000"


def paragraphs(text: str) -> Iterator[Passage]:
    """The text's paragraphs. A number or label that stands alone is joined to the next."""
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
        current = block[0]
        parts = [current.text]
        for above, line in pairwise(block):
            last_number = current.number or last_number
            wraps = not current.heading and _wraps(parts, above.written, line.written, margin)
            # An abstract may open with a question too, so it takes other titles to tell.
            is_title = has_titles and len(parts) == 1 and re.fullmatch(r"[^.]+\?", parts[0])
            if wraps and not is_title and not _is_marked(line, above, current, last_number):
                parts.append(line.written)
            else:
                has_titles |= len(parts) == 1 and not wording.ends_sentence(parts[0])
                yield replace(current, text=_joined(parts))
                current = line
                parts = [current.text]
        last_number = current.number or last_number
        yield replace(current, text=_joined(parts))


def _margin(block: list[Passage]) -> int:
    """The width at which the block was wrapped, or 0 if its sentences never run on."""
    texts = [line.written for line in block]
    widths = sorted(len(above) for above, below in pairwise(texts) if _runs_on(above, below))
    # Titles have no stops, and one of them may begin in lower case.
    is_wrapped = len(widths) >= len(texts) / (25 if any(map(wording.ends_sentence, texts)) else 2)
    return widths[len(widths) * 3 // 4] if widths and is_wrapped else 0


def _borrowed_margin(block: list[Passage], margin: int) -> int:
    """The file's usual margin if the block keeps within it, and otherwise 0."""
    return margin if all(len(line.written) < margin * 1.15 for line in block) else 0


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
    """Whether the lines so far are a whole title or author list, however near the margin."""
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
    if line.heading or line.cells:
        return True
    if line.number:
        is_next = line.number == last_number + 1 and line.indent <= current.indent + 1
        return is_next and (last_number > 0 or after_stop) and not line.text[:1].islower()
    if line.item:
        return current.item or after_stop
    return bool(LABEL.match(line.text)) and (not line.text[0].islower() or after_stop)


def _joined(parts: list[str]) -> str:
    """Join wrapped lines, with no space after a hyphen or between Chinese characters."""
    glued = parts[:1]
    for above, below in pairwise(parts):
        is_broken = re.search(r"[^\W\d]-$", above[-2:]) and not re.match(r"(?:and|or) ", below)
        is_chinese = min(above[-1:], below[:1]) >= _FIRST_CJK
        glued.append(below if is_broken or is_chinese else f" {below}")
    return "".join(glued)
