"""A saved paper as a Markdown note, with the front matter that Obsidian reads."""

import re
from collections.abc import Sequence
from datetime import date

import yaml
from pathvalidate import sanitize_filename

from recommender.messages import formulas
from recommender.messages.markup import Markdown
from recommender.messages.wording import plain, resources, web_link
from recommender.paper import Paper, short_hash
from recommender.text import FORMULA

_LONGEST_TITLE = 100  # bytes: Windows limits a whole path to 260 characters
# Tags, comments, highlights and block ids.
_SPECIAL_IN_OBSIDIAN = re.compile(r"(?<!\\)(?:[#^]|(?<=%)%|(?<==)=)")
# What could be a link, a tag or code, where Markdown's renderer knows no formulas or MathJax runs.
_ACTIVE = re.compile(r"<[a-zA-Z/!?%]|`|\[\[|\]\(|%%|\\(?:href|require|style|class|cssId|unicode)")


def file_ending(name: str) -> str:
    """The end of a note's file name: a hash, by which it is found even if its title changes."""
    return f"({short_hash(name, length=8)}).md"


def file_name(paper: Paper, name: str) -> str:
    # Obsidian cannot link to a name with brackets, # or ^.
    title = re.sub(r"[][#^/\\|]", " ", plain(formulas.to_text(paper.heading)))
    title = sanitize_filename(title, platform="universal", max_len=_LONGEST_TITLE)
    return f"{' '.join(title.split()).lstrip('. -')} {file_ending(name)}".lstrip()


def write(paper: Paper, reasons: Sequence[str], saved: date) -> str:
    title, page = plain(paper.heading), web_link(paper.url)
    links = [("Paper", page)] * bool(page) + [*resources(paper)]
    properties = {
        "title": title,
        "aliases": [title],
        "authors": list(map(plain, paper.authors)),
        "year": paper.year or (paper.date and paper.date.year),
        "venue": plain(paper.venue),
        **dict(name.split(":", 1) for name in reversed(paper.identifiers)),
        "url": page,
        **{label.lower(): url for label, url in resources(paper)},
        "saved": saved,
        "tags": ["paper"],
    }
    given = {key: value for key, value in properties.items() if value}
    front = yaml.safe_dump(given, allow_unicode=True, sort_keys=False, width=float("inf"))
    blocks = [f"# {_text(title)}", " · ".join(Markdown().link(*link) for link in links)]
    blocks += ["## Abstract", _text(paper.abstract)] if paper.abstract else []
    blocks += ["## Why it was picked", "\n".join(f"- {_text(reason)}" for reason in reasons)]
    return f"---\n{front}---\n\n" + "\n\n".join(filter(None, blocks)) + "\n\n## Notes\n"


def _text(text: str) -> str:
    """The text escaped for Markdown, except harmless formulas, which Obsidian typesets."""
    text, pieces, start = plain(text), [], 0
    for formula in FORMULA.finditer(text):
        if formula[0].startswith("$") and not _ACTIVE.search(formula[0]):
            pieces += [_escaped(text[start : formula.start()]), formula[0]]
            start = formula.end()
    return "".join(pieces) + _escaped(text[start:])


def _escaped(text: str) -> str:
    return _SPECIAL_IN_OBSIDIAN.sub(r"\\\g<0>", Markdown().text(text))
