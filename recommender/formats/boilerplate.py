"""What publishers and databases put around an abstract: citations, bylines, rights notices."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from recommender.names import count_people
from recommender.paper import Paper
from recommender.text import fold, from_html

_BREAK = re.compile(r"</?(?:p|div|br|li|h\d)(?:\s[^<>]*)?/?>|\n[ \t]*\n", re.IGNORECASE)
_LABEL = re.compile(
    r"(author(?:\(s\)|s)?|(?:publication|publish|online) (?:date|year)|published(?: online)?|date"
    r"|source|journal|doi|key ?words|categor(?:y|ies)|volume|issue|pages?|issn) ?: ?(.*)",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"(?:by|By(?=:)):? ((?:[^\W\d]|[ .,;'’-])+)")
_NOTICE = re.compile(
    r"""[^.]{0,120},\ published\ online:[\w ,;:]{0,40}\S*
      | \[.{0,80}\]\ published\ .{0,40}
      | publication\ date:.{0,80}source:.*
      | [\[(]?(?:no\ abstract|abstract\ (?:is\ )?(?:not\ |un)available
                |(?:an?\ )?(?:abstract|summary)\ is\ not\ available
                |this\ (?:article|paper)\ (?:has\ no|does\ not\ have\ an)\ abstract).{0,150}
      | (?:graphical\ |toc\ )?(?:abstract|graphic) | summary | n/a | null | none | comments
      | open\ access | \W*
      | (?:read\ more|continue\ reading|(?:view|read)\ (?:the\ )?full\ (?:text|article)).{0,80}
      | the\ post\ .{1,300}\ appeared\ first\ on\ .{1,100}
      | .{0,80}\(discussion:\ .{0,60}\)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CITATION_MARK = re.compile(
    r"""\b10\.\d{4,9}/ | \bpmid:\ ?\d | \bvol(?:ume|\.)\ ?\d | \b\d{4}[\w ]{0,8};\ ?\d+[(:]
      | \d,\ \w{0,3}\d[\d–-]{0,20}\ \(\d{4}\) | \d,\ \d+[–-]\d+,\ \d{4}
      | ahead\ of\ print | early\ ?(?:view|access) | advance\ article | online\ ?first
      | accepted\ (?:article|manuscript) | just\ accepted | articles?\ in\ press""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD_OF_A_SENTENCE = re.compile(
    r"(?<!\S)(?!(?:and|the|for|und|der|des|doi|vol|volume|issue|pages?|online|ahead|print|press"
    r"|published|article|e[A-Z]\w*)\b)[a-z]{2,}(?<!\b(?:of|in|on|pp|no|de|et))[,.]?(?!\S)|[，。]"
)
# Where a relay or a reference manager has run the citation and the abstract together.
_OPENING_CITATION = re.compile(
    r"""[^.]{0,120},\ Published\ online:[\w ]{0,30};\ doi:\ ?\S+
      | [^.]{0,120},\ (?:Ahead\ of\ Print|EarlyView
                        |Volume\ \d+,\ Issue\ [\w-]+,(?:\ Page\ [\w-]+,)?\ [\w -]{0,25}\d{4})\.
      | [\w ()]{1,80}\.\ \d{4}[\w ;:().-]{0,60}\.\ doi:\ \S+
        (?:\ (?:Epub|eCollection|Online\ ahead)[\w ]{0,20}\.)?
      | arXiv:\S{1,30}\ Announce\ Type:\ [\w-]+""",
    re.VERBOSE,
)
# A capital alone marks no heading: "Abstract Meaning Representation is ...".
_HEADING = re.compile(
    r"(?:ABSTRACT|SUMMARY)\b[:.]? ?|Abstract(?: ?[:.：—–] ?| (?=[A-Z][a-z]* [a-z]))"
    r"|Summary[:.—] ?|(?:Abstract|Summary)(?:(?=[A-Z])"
    r"| (?=(?:We|The|This|These|In|An?|Here|Background|Objectives?|Purpose|Introduction)\b))"
)
_RIGHTS = (
    r"(?:(?:Crown |Published |Journal compilation )?(?:Copyright|COPYRIGHT):? ?)?"
    r"(?:[©Ⓒⓒ]|\([cC]\) ?(?:\d{4},? (?:[A-Z]|by |the )|The Author|Author))"
    r"|(?:Crown )?Copyright:? (?:\(?\d{4}\)?,? (?:[A-Z]|by |the )|\([cC]\))"
    r"|All [Rr]ights [Rr]eserved|Published by (?:Elsevier|Oxford|Wolters|BMJ|Informa|John Wiley)"
    r"|(?:Published \d{4}\. )?This (?:article|work|paper) is (?:protected by copyright"
    r"|(?:licensed|distributed|published) under|a U\.?S\.? Government work|an open.access article)"
    r"|This is an [Oo]pen.[Aa]ccess article|The content of this RSS|To cite this article"
)
_OPENING_RIGHTS = re.compile(_RIGHTS)
_LEGAL = re.compile(
    r"\b(?:permi[st]\w+|licen[cs]\w+|copyright\w*|rights|prohibited|re-?use|published (?:by|on)"
    r"|public domain|all abstracts|warranty|print, download|abridged|original published)\b",
    re.IGNORECASE,
)
_CLOSING_NOTICE = re.compile(
    rf"(?:^|(?<=[.!?)\]”\"。]) ?)(?:{_RIGHTS}|Copyright of .{{1,200}} is the property of"
    r"|\((?:As Provided|Author(?: abstract|/[A-Z]+)?|Contains \d+ [\w ,]+\.?)\)\.?$"
    r"|(?:PMID: ?\d+|DOI: ?\S+)(?: \| \S+)*$)"
    r"|(?:Copyright )?© ?\d{4},? [A-Z]|\(Psyc\w+ Database Record"
    r"|\[(?:ABSTRACT FROM [A-Z]+|PUBLICATION ABSTRACT|Copyright |Figure not available)"
)
_LONGEST_NOTICE = 900
_SHORTEST_ABSTRACT = 60  # words; a teaser is a sentence or two


class Description(NamedTuple):
    abstract: str
    labelled: dict[str, str]
    """What the boilerplate told: `authors`, `date`, `source`, `doi`."""


def read_description(markup: str, title: str, known: Collection[str]) -> Description:
    """Part a feed entry's HTML into the paper's own words and the publisher's.

    `known` holds what the entry says elsewhere, folded: its authors, and its journal's names.
    """
    kept: list[str] = []
    labelled: dict[str, str] = {}
    title_words, follows_title = set(fold(title[:2000]).split()), False
    for block in filter(None, map(from_html, _BREAK.split(markup))):
        folded = fold(block[:2000])
        words = set(folded.split())
        # Two capitalised words are one author under the title, and a heading anywhere else.
        is_byline = not kept and count_people(block) > (not follows_title)
        # The repeated title may differ a little, as where a formula is set another way.
        follows_title = not kept and len(words & title_words) > 0.75 * len(words | title_words)
        label = _LABEL.fullmatch(block)
        if label and (len(block) < 300 or _key(label[1]) == "authors"):
            labelled.setdefault(_key(label[1]), label[2])
        elif not kept and (byline := _BYLINE.fullmatch(block)):
            labelled.setdefault("authors", byline[1])
        elif follows_title or (folded and folded in known) or _is_notice(block):
            if online := re.search(r"Published online:?([\w ,]+)", block):
                labelled.setdefault("date", online[1])
        elif is_byline:
            labelled.setdefault("authors", block)
        elif block := _without_opening_rights(block):
            kept.append(block)
    return Description(without_notices(" ".join(kept)), labelled)


def _key(label: str) -> str:
    label = label.lower()
    if label.startswith(("publi", "online")):
        return "date"
    return "authors" if label.startswith("author") else label.replace("journal", "source")


def without_notices(abstract: str) -> str:
    """The authors' own words: no heading, citation or rights notice. There may be none."""
    if citation := _OPENING_CITATION.match(abstract):
        abstract = abstract[citation.end() :].lstrip()
    abstract = _without_opening_rights(abstract)
    if closing := _CLOSING_NOTICE.search(abstract, max(len(abstract) - _LONGEST_NOTICE, 0)):
        # A lay summary may follow the notice.
        notice = abstract[closing.start() :].lstrip()
        rest = _without_opening_rights(notice) if _OPENING_RIGHTS.match(notice) else ""
        own = abstract[: closing.start()].rstrip()
        abstract = f"{own} {without_notices(rest)}".strip() if rest else own
    if _is_notice(abstract):
        return ""
    return abstract[heading.end() :] if (heading := _HEADING.match(abstract)) else abstract


def _without_opening_rights(text: str) -> str:
    """The text without an opening rights notice, which Scopus once ran into the abstract."""
    if not _OPENING_RIGHTS.match(text):
        return text
    for stop in re.finditer(r"\. ?(?=[A-Z])", text[:_LONGEST_NOTICE]):
        sentence = re.split(r"\.(?: ?[A-Z]|$)", text[stop.end() : stop.end() + 300])[0]
        is_prose = len(_WORD_OF_A_SENTENCE.findall(sentence)) > 1
        if is_prose and not (_OPENING_RIGHTS.match(sentence) or _LEGAL.search(sentence)):
            return text[stop.end() :]
    return text if len(text) > _LONGEST_NOTICE else ""


def _is_notice(text: str) -> bool:
    """Whether it is stock text, or a citation: a volume or a DOI, and hardly any prose."""
    is_citation = len(text) < 400 and _CITATION_MARK.search(text)
    return bool(
        (is_citation and len(_WORD_OF_A_SENTENCE.findall(text)) < 2) or _NOTICE.fullmatch(text)
    )


def without_repeats(papers: list[Paper]) -> list[Paper]:
    """Blank each abstract that stands under several titles, or only repeats its title."""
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
