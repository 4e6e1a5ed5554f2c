"""Lines into paragraphs: which line breaks did the writer mean, and which did a margin make?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from recommender import identifiers
from recommender.formats.pasted import wording

LABEL = re.compile(
    r"[*_]{0,2}(?P<label>title|abstract|summary|authors?|author\(s\)|keywords|index terms|tags|url|"
    r"link|pdf|venue|journal|year|date|published|categories|subjects|comments?|notes?|code|tl;dr|"
    r"标题|题目|摘要|作者|关键词|链接)[*_]{0,2}(?: ?[:：—]|$|(?<=abstract)\.)[*_]{0,2}\s*",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(#{1,6})(?:\s+|$|(?=[^\W\d]))|(?://|%+)\s")
_NUMBER = re.compile(
    r"(?:\*\*)?(?:\[(\d{1,4})\]|\(?(\d{1,4})[.)](?=\s|[A-Z\u4e00-\u9fff])|(\d{1,4})[、．]"
    r"|(?:Paper|Abstract) (\d{1,4})(?:[:.]|$))\s*"
)
_BULLET = re.compile(r"(?:[-*+]\s+|[•·▪◦‣]\s*)(?:\[[ xX]\]\s+)?")
_RULE = re.compile(r"(?:[-=_*~—] ?){3,}|```\w*|\|[-:| ]+\|")
_OPENER = re.compile(
    r"(?:We|This|The|In|An?|Recent\w*|Despite|While|Although|Many|Most|Existing|Here|It|As|With)\b,? [a-z]"
)
_WIDEST_MARGIN = 200


@dataclass(slots=True)
class Paragraph:
    line: int
    text: str
    block: int
    """Paragraphs with no blank line between them have the same one."""
    heading: int = 0
    """The level of a Markdown heading."""
    item: bool = False
    """It begins with a bullet or a number."""
    indent: int = 0


def paragraphs(text: str) -> list[Paragraph]:
    blocks = list(_blocks(text))
    margin = _margin(blocks)
    found = []
    last_number = 0
    for block in blocks:
        found.append(first := block[0])
        last_number = _take_marker(first, last_number)
        parts = [first.text]
        for (above, line), written in zip(
            pairwise(block), [one.text for one in block[1:]], strict=True
        ):
            current = found[-1]
            wraps = not current.heading and _wraps(above, line, parts, margin)
            if _is_marked(line, above, current, last_number, wraps) or not wraps:
                current.text = _joined(parts)
                last_number = _take_marker(line, last_number)
                found.append(line)
                parts = [line.text]
            else:
                parts.append(written)
        found[-1].text = _joined(parts)
    return found


def _blocks(text: str) -> Iterator[list[Paragraph]]:
    """Each run of lines between blank lines and rules, as one paragraph a line."""
    lines: list[Paragraph] = []
    block = 0
    for number, written in enumerate(text.split("\n"), 1):
        line = re.sub(r"^(?:> ?)+", "", written.strip().strip("\u200b")).strip()
        if line and not _RULE.fullmatch(line):
            lines.append(
                Paragraph(number, line, block, indent=len(written) - len(written.lstrip()))
            )
            continue
        above = lines[-1] if lines and lines[-1].block == block else None
        if (
            above
            and line[:1] in ("=", "-")
            and len(above.text) < 150
            and not wording.ends_sentence(above.text)
            and (len(lines) == 1 or lines[-2].block != block)
        ):
            above.text = f"{'#' if line[0] == '=' else '##'} {above.text}"
        block += 1
    for _, run in groupby(lines, key=lambda line: line.block):
        yield list(run)


def _margin(blocks: list[list[Paragraph]]) -> dict[int, int]:
    """The width of each block that was wrapped: its sentences run on from line to line."""
    margins = {}
    for block in blocks:
        texts = [line.text for line in block]
        widths = [len(above) for above, below in pairwise(texts) if _runs_on(above, below)]
        if widths and any(map(wording.ends_sentence, texts)) or len(widths) > len(texts) / 2:
            margins[block[0].block] = sorted(widths)[len(widths) * 3 // 4]
    return margins


def _runs_on(above: str, below: str) -> bool:
    if (
        wording.ends_sentence(above)
        or len(above) > _WIDEST_MARGIN
        or _is_link(above)
        or _is_link(below)
    ):
        return False
    if below[0] >= "\u3000":
        return len(above) >= 20 and bool(re.search("[，。]", above))
    return len(above) > 25 and below[0].islower() and not re.match(r"\w*[A-Z\d:]", below)


def _is_link(text: str) -> bool:
    """Whether the line begins with an identifier or a link, and is no part of a sentence."""
    first, _, rest = text.partition(" ")
    if len(text) < 300 and identifiers.parse(text):
        return True
    return (first.startswith("http") or bool(identifiers.parse(first))) and not rest[:1].islower()


def _wraps(above: Paragraph, line: Paragraph, parts: list[str], margins: dict[int, int]) -> bool:
    """Whether the margin, and not the writer, ended the line above."""
    last, text = above.text, line.text
    if LABEL.fullmatch(last) or _is_link(parts[0]):
        return False
    if _is_link(text):
        return (
            bool(re.search(r"\b(?:at|see|in|from|of|on|to|and):?$", last)) and line.block in margins
        )
    if line.block not in margins:
        return last.endswith(",") or (
            len(last) > _WIDEST_MARGIN and text[0].islower() and not wording.ends_sentence(last)
        )
    if text[0].islower() and not wording.ends_sentence(last):
        return True
    if (
        len(parts) <= 3
        and not any(". " in part or wording.ends_sentence(part) for part in parts)
        or wording.count_names(last) > 1
        and len(parts) == 1
    ):
        # What there is so far may be a title, however near the margin it comes.
        if _OPENER.match(text) or (wording.count_names(text) > 1 and not last.endswith(",")):
            return False
        if (
            wording.is_title_case(" ".join(parts))
            and not wording.is_title_case(text)
            and " " in text
        ):
            return False
    next_word = 1 if text[0] >= "\u3000" else len(text.split()[0])
    slack = 0.9 if wording.ends_sentence(last) else 0.75
    return len(last) + 1 + next_word + (4 if len(parts) == 1 else 0) >= margins[line.block] * slack


def _is_marked(
    line: Paragraph, above: Paragraph, current: Paragraph, last_number: int, wraps: bool
) -> bool:
    """Whether the line begins something new. In mid-sentence, "2." or "-" is only a word."""
    if label := LABEL.match(line.text):
        return (
            line.text[0].isupper()
            or not wraps
            or label.end() < len(line.text)
            and wording.ends_sentence(above.text)
        )
    if number := _NUMBER.match(line.text):
        is_next = int(number[number.lastindex or 0]) == last_number + 1
        return (
            is_next
            and (last_number > 0 or wording.ends_sentence(above.text))
            and line.indent <= current.indent + 1
            and not line.text[number.end() :][:1].islower()
        )
    if _BULLET.match(line.text):
        return current.item or wording.ends_sentence(above.text)
    return bool(re.match(r"#+ ", line.text))


def _take_marker(line: Paragraph, last_number: int) -> int:
    """Moves a heading's or an item's marker from the text to the flags; gives the list's number."""
    if heading := _HEADING.match(line.text):
        line.heading = len(heading[1] or "#")
        line.text = line.text[heading.end() :].rstrip("# ")
    if bullet := _BULLET.match(line.text):
        line.item, line.text = True, line.text[bullet.end() :]
    if number := _NUMBER.match(line.text):
        rest = line.text[number.end() :]
        if number[0].startswith("**"):
            rest = rest[2:].lstrip() if rest.startswith("**") else f"**{rest}"
        line.item, line.text = True, rest
        return int(number[number.lastindex or 0])
    return last_number


def _joined(lines: list[str]) -> str:
    """A word that the margin broke at a hyphen keeps it, and Chinese needs no space."""
    glued = lines[:1]
    for above, below in pairwise(lines):
        is_tight = re.search(r"[^\W\d]-$", above) and not re.match(r"(?:and|or|to)\b", below)
        glued.append(below if is_tight or min(above[-1:], below[:1]) >= "\u3000" else f" {below}")
    return "".join(glued)
