"""Papers as BibTeX that LaTeX compiles and that reads back the same."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from recommender.messages import latex
from recommender.messages.wording import plain, web_link
from recommender.names import first_last, surname
from recommender.paper import Paper
from recommender.text import fold

_TYPES = {
    "article": ("article", "journal"),
    "conference": ("inproceedings", "booktitle"),
    "proceedings": ("proceedings", "booktitle"),
    "chapter": ("incollection", "booktitle"),
    "book": ("book", "publisher"),
    "thesis": ("phdthesis", "school"),
    "report": ("techreport", "institution"),
}
_SMALL_WORDS = frozenset({"a", "an", "the", "on", "of", "in", "to", "for"})


def write(papers: Sequence[Paper]) -> str:
    seen: Counter[str] = Counter()
    entries = []
    for paper in papers:
        key = _key(paper)
        seen[key] += 1
        entries.append(_entry(paper, key if seen[key] == 1 else f"{key}-{seen[key]}"))
    if needed := "\n  ".join(latex.definitions("".join(entries))):
        entries.append(f'@preamble{{"{needed}"}}\n')
    return "\n".join(entries)


def _key(paper: Paper) -> str:
    author = surname(paper.authors[0]) if paper.authors else ""
    word = next((word for word in fold(paper.heading).split() if word not in _SMALL_WORDS), "")
    return re.sub("[^a-z0-9]", "", f"{author}{_year(paper)}{word}")[:60] or "paper"


def _year(paper: Paper) -> str:
    return str(paper.year or (paper.date.year if paper.date else ""))


def _entry(paper: Paper, key: str) -> str:
    kind = paper.kind or ("article" if paper.venue else "")
    entry_type, venue_field = _TYPES.get(kind, ("misc", "howpublished"))
    names = {}
    for identifier in reversed(paper.identifiers):
        scheme, _, name = identifier.partition(":")
        names[scheme] = re.sub(r"[{}\\^$]", lambda sign: quote(sign[0]), plain(name))
    fields = {
        "title": _tex(paper.title),
        "author": " and ".join(filter(None, map(_author, paper.authors))),
        "year": _year(paper),
        venue_field: _tex(paper.venue),
        "issn": _tex(paper.issn),
        "eprint": names.get("arxiv"),
        "archiveprefix": "arXiv" if "arxiv" in names else "",
        "primaryclass": _tex(paper.categories[0]) if "arxiv" in names and paper.categories else "",
        "doi": names.get("doi"),
        "pmid": names.get("pmid"),
        "url": web_link(paper.url).replace("$", "%24"),
        "keywords": _tex(", ".join(paper.tags)),
        "abstract": _tex(paper.abstract),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{entry_type}{{{key},\n{lines}}}\n"


def _author(name: str) -> str:
    """A name in TeX, in braces if it is a group's or BibTeX would split or invert it."""
    name = plain(name)
    is_whole = re.search(r",|\band\b|&|;", name, re.IGNORECASE) or first_last(name) != name
    if not is_whole:
        return _without_entry_marks(latex.escape_name(name))
    # A style that makes a label of the first three bytes leaves a group that opens with \relax.
    return f"{{{_tex(name)}}}" if re.match(r"[A-Za-z ,.]{3}", name) else f"{{\\relax {_tex(name)}}}"


def _tex(text: str) -> str:
    return _without_entry_marks(latex.escape(plain(text)))


def _without_entry_marks(tex: str) -> str:
    """Put braces around each @ that a parser would take for the start of an entry."""
    return re.sub(r"@(?=\w*\s*[{(])", "{@}", tex)
