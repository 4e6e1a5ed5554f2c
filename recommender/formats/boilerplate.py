"""What journals put in a feed where an abstract belongs."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from recommender.paper import Paper
from recommender.text import fold, from_html

_BREAK = re.compile(r"</?(?:p|div|br|h\d)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_LABEL = re.compile(r"(author\(s\)|authors?|publication date|source|doi) ?: ?(.*)", re.IGNORECASE)
_BYLINE = re.compile(r"by ((?:[^\W\d]|[ .,'’-])+)")
_NOTICE = re.compile(
    r"""[^.]{0,120},\ published\ online:.{0,120}
      | .{0,120},\ (?:vol(?:ume|\.)\ ?\d+|ahead\ of\ print|early\ ?view|advance\ article
                     |accepted\ (?:article|manuscript)).{0,100}
      | \[.{0,80}\]\ published\ .{0,40}
      | .{0,100}\b(?:19|20)\d\d\b.{0,60}\bdoi:\ ?10\.\S+.{0,60}
      | (?:no\ abstract|abstract\ (?:is\ )?(?:not\ |un)available).{0,40}
      | abstract | summary | graphical\ abstract | n/a | null | none | comments
      | (?:read\ more|continue\ reading).{0,80}
      | the\ post\ .{1,300}\ appeared\ first\ on\ .{1,100}
      | (?:©|copyright\ (?:©|\(c\)|\d)|the\ content\ of\ this\ rss\ feed|to\ cite\ this\ article
          |this\ article\ is\ (?:licensed|protected)).{0,300}
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A capital alone marks no heading: "Abstract Meaning Representation is ...".
_HEADING = re.compile(
    r"^(?:ABSTRACT|SUMMARY)\b[:.]? ?|^(?:Abstract|Summary)(?:[:.—] ?|(?=[A-Z])"
    r"| (?=(?:We|The|This|These|In|An?|Here|Background|Objectives?|Purpose|Introduction)\b))"
)
_SHORTEST_ABSTRACT = 60  # words; a teaser is a sentence or two


class Description(NamedTuple):
    abstract: str
    labelled: dict[str, str]
    """What the boilerplate told: `authors`, `publication date`, `source`, `doi`."""


def read_description(markup: str) -> Description:
    """Part an entry's HTML into the paper's own words and the publisher's."""
    kept: list[str] = []
    labelled = {}
    for block in filter(None, map(from_html, _BREAK.split(markup))):
        if label := _LABEL.fullmatch(block):
            key = label[1].lower()
            labelled["authors" if key.startswith("author") else key] = label[2]
        elif not kept and (byline := _BYLINE.fullmatch(block)):
            labelled["authors"] = byline[1]
        elif not _NOTICE.fullmatch(block):
            kept.append(block)
    return Description(without_heading(" ".join(kept)), labelled)


def without_heading(abstract: str) -> str:
    """Less an opening "Abstract"; nothing, where the text only says that there is none."""
    return "" if _NOTICE.fullmatch(abstract) else _HEADING.sub("", abstract)


def without_repeats(papers: list[Paper]) -> list[Paper]:
    """A text under several titles describes none of them, and the title itself adds nothing."""
    titles = defaultdict(set)
    for paper in papers:
        titles[paper.abstract].add(fold(paper.title))
    return [
        replace(paper, abstract="")
        if len(titles[paper.abstract]) > 1 or fold(paper.abstract) == fold(paper.title)
        else paper
        for paper in papers
    ]


def is_teaser(abstract: str) -> bool:
    return len(abstract.split()) < _SHORTEST_ABSTRACT or abstract.endswith(("…", "...", "…]"))
