"""The lines of a text in blocks, and the marks that open a line: headings, bullets, labels."""

import re
from dataclasses import dataclass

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


def blocks(text: str) -> list[list[Passage]]:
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


def take_marks(passage: Passage) -> Passage:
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
        passage.item, passage.text, passage.number = True, rest, number_of(number)
    return passage


def number_of(mark: re.Match[str]) -> int:
    return int(next(filter(None, mark.groups())))
