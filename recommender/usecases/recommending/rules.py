"""Which papers a `follow` or `mute` rule matches."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from recommender.names import same_person, surname
from recommender.paper import Paper
from recommender.profile.schema import Rules

ACCENTS = re.compile("[\u0300-\u036f]")
GAPS = re.compile(r"[\s\-‐‑–—]+")
# Chinese and Japanese put no spaces between words, so their characters bound a word.
LETTER = r"[^\W\u3040-\u9fff]"


class Matcher:
    """Remembers each rule's papers, since many readers of one pool follow the same things."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._papers = papers
        self._found: dict[str, list[int]] = {}

    def matches(self, rules: Rules) -> dict[int, str]:
        """The rule that each matching paper meets. An author comes before a keyword."""
        matched: dict[int, str] = {}
        for kind, values, find in (
            ("author", rules.authors, self._by_author),
            ("keyword", rules.keywords, self._by_keyword),
        ):
            for value in values:
                rule = f"{kind} {value}"
                if rule not in self._found:
                    self._found[rule] = find(value)
                matched = dict.fromkeys(self._found[rule], rule) | matched
        return matched

    def _by_author(self, name: str) -> list[int]:
        return [row for row, author in self._authors[surname(name)] if same_person(name, author)]

    def _by_keyword(self, keyword: str) -> list[int]:
        words = _plain(keyword).strip()
        if not words:
            return []
        before = f"(?<!{LETTER})" if re.match(LETTER, words[0]) else ""
        after = f"(?!{LETTER})" if re.match(LETTER, words[-1]) else ""
        whole = re.compile(before + re.escape(words) + after)
        return [row for row, text in enumerate(self._texts) if words in text and whole.search(text)]

    @cached_property
    def _texts(self) -> list[str]:
        return [_plain(paper.text) for paper in self._papers]

    @cached_property
    def _authors(self) -> defaultdict[str, list[tuple[int, str]]]:
        by_surname = defaultdict(list)
        for row, paper in enumerate(self._papers):
            for author in paper.authors:
                by_surname[surname(author)].append((row, author))
        return by_surname


def _plain(text: str) -> str:
    """Case, accents and hyphens are gone. Other marks stay, or "C++" would match "C"."""
    if text.isascii():
        return text.lower().replace("-", " ")
    return GAPS.sub(" ", ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))
