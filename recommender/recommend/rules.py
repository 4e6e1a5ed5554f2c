"""Which papers a `follow` or `mute` rule matches."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from recommender import plurals
from recommender.names import same_person, surname
from recommender.paper import Paper
from recommender.profile.schema import Rules

ACCENTS = re.compile("[\u0300-\u036f]")
GAPS = re.compile(r"[\s\-‐‑–—]+")
# Chinese and Japanese put no spaces between words, so their characters bound a word.
LETTER = r"[^\W\u3040-\u9fff]"
QUOTES = "\"'“”„‘’«» "
TITLES = re.compile(
    r"^(?:(?:Prof|Professor|Dr|Mr|Mrs|Ms|Sir)(?:\.\s*|\s+))+(?=\w)|,? Ph\.?D\.?$|^(?i:prof|dr)\. "
)


class Rule(NamedTuple):
    kind: str
    """`author` or `keyword`."""
    value: str

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"


class Matcher:
    """Finds each rule's papers once, since many readers of one pool follow the same things."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._papers = papers
        self._found: dict[Rule, list[int]] = {}

    def matches(self, rules: Rules) -> dict[int, Rule]:
        """The rule that each matching paper meets. An author comes before a keyword."""
        matched: dict[int, Rule] = {}
        for kind, values, find in (
            ("author", rules.authors, self._by_author),
            ("keyword", rules.keywords, self._by_keyword),
        ):
            for value in values:
                rule = Rule(kind, value)
                if rule not in self._found:
                    self._found[rule] = find(value)
                matched = dict.fromkeys(self._found[rule], rule) | matched
        return matched

    def _by_author(self, name: str) -> list[int]:
        name = TITLES.sub("", name.strip(QUOTES))
        return [row for row, author in self._authors[surname(name)] if same_person(name, author)]

    def _by_keyword(self, keyword: str) -> list[int]:
        words = [_forms(word) for word in GAPS.split(keyword.strip(QUOTES)) if word]
        if not words:
            return []
        stem = max((stem for stem, _ in words), key=len)
        phrase = " ".join(re.escape(stem) + ending for stem, ending in words)
        before = f"(?<!{LETTER})" if re.match(LETTER, words[0][0]) else ""
        after = f"(?!{LETTER})" if re.match(LETTER, words[-1][0][-1:]) else ""
        whole = re.compile(before + phrase + after)
        return [row for row, text in enumerate(self._texts) if stem in text and whole.search(text)]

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


def _forms(typed: str) -> tuple[str, str]:
    """A word's stem, and a pattern for its endings: singular and plural, or any after a `*`."""
    word = _plain(typed)
    if word.endswith("*") and len(word.rstrip("*")) > 2:  # but "A*" is a name
        return word.rstrip("*"), f"{LETTER}*"
    # "LLMs" is a plural, and "AIDS" is not.
    forms = [word] if typed.isupper() and word.endswith("s") else plurals.forms(word)
    stem = forms[0][:-1] if forms[-1].endswith("ies") else forms[0]
    return stem, f"(?:{'|'.join(re.escape(form.removeprefix(stem)) for form in forms)})"


def _plain(text: str) -> str:
    """The text without case, accents and hyphens. Other marks stay, or "C++" would be "C"."""
    if text.isascii():
        return text.lower().replace("-", " ")
    return GAPS.sub(" ", ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))
