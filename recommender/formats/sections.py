"""A draft's sections, cut into passages that are short enough to compare."""

import re
from collections.abc import Callable, Iterable

from recommender.store.matching import word_count
from recommender.text import fold

Section = tuple[int, str, str]
"""The depth of its heading, the heading, and the text up to the next one."""
Passage = tuple[str, str]
"""The headings that it stands under, and its text."""

MOST_SECTIONS, PASSAGES = 300, 100
"""The sections share the passages, and each gets at least one."""
SHORTEST, LONGEST = 500, 3200
FEWEST_WORDS = 30

_CITES_NOTHING = re.compile(
    r"(?:[\divx]+ |[a-z] )*(?:abstract|acknowledge?ments?|references|bibliography|(?:table of )?"
    r"contents|list of \w+|(?:works|literature) cited|funding|dedication|declarations?(?: of .*)?|"
    r"(?:author|credit)\w* .*contributions?.*|author\w* contributions?|(?:competing|conflicts? of)"
    r" interests?|(?:data|code) .*availability|ethics|impact statement|reproducibility|"
    r".*checklist|curriculum vitae|致谢|参考文献|摘要)(?: statement| and (?:disclosure|funding).*)?"
)
_THANKS = re.compile(
    r"(?m)\\(?:begin\{)?ack|^[*_ \t]*+(?:\\\w+\*?\{)*+(?:Acknowledge?ment|ACKNOWLEDGE?MENT)"
)


def passages(sections: Iterable[Section], plain: Callable[[str], str]) -> list[Passage]:
    """The passages of the sections in which an author cites. `plain` removes markup."""
    above: dict[int, str] = {}
    kept: list[tuple[str, str]] = []
    for depth, heading, text in sections:
        above = {d: name for d, name in above.items() if d < depth} | {depth: plain(heading)[:100]}
        if text.strip() and not any(_CITES_NOTHING.fullmatch(fold(h)) for h in above.values()):
            kept.append((" › ".join(above.values()), _THANKS.split(text, maxsplit=1)[0]))
        if len(kept) == MOST_SECTIONS:
            break
    found = []
    for heading, text in kept:
        size = max(len(text) * len(kept) // PASSAGES, SHORTEST)
        # Whole paragraphs, of at least that size together.
        for part in re.findall(rf"(?s).{{1,{size}}}.*?(?:\n\s*\n|\Z)", text.strip()):
            passage = plain(part[: 2 * LONGEST])[:LONGEST]
            found += [(heading, passage)] if word_count(fold(passage)) >= FEWEST_WORDS else []
    return found
