"""The papers to choose from, and which of them a `follow` or `mute` rule matches."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from cachetools import cachedmethod

from recommender.names import same_person, surname
from recommender.paper import Paper, StoredPaper
from recommender.profile.schema import Rules
from recommender.ranking.arrays import Mask
from recommender.ranking.documents import Documents
from recommender.recommend import features
from recommender.store import listings
from recommender.store.listings import Window
from recommender.store.papers import one_per_work
from recommender.text import fold
from recommender.workspace import Workspace


class Pool:
    """Candidates, each work once. Readers of the same sources can share one, and its work."""

    def __init__(self, workspace: Workspace, reader: int, papers: Iterable[StoredPaper]) -> None:
        self._workspace, self._reader = workspace, reader
        usable = [found for found in papers if found.paper.text]
        withdrawn = {found.work for found in usable if found.paper.withdrawn}
        self.stored = one_per_work(found for found in usable if found.work not in withdrawn)
        self.papers = [found.paper for found in self.stored]
        self.row_of = {found.work: row for row, found in enumerate(self.stored)}
        self.matcher = Matcher(self.papers)
        self._loaded: dict[str, Documents | None] = {}

    def __len__(self) -> int:
        return len(self.stored)

    def mask(self, rows: Iterable[int]) -> Mask:
        marked = np.zeros(len(self), bool)
        marked[list(rows)] = True
        return marked

    def mask_of_works(self, works: Iterable[int]) -> Mask:
        return self.mask(self.row_of[work] for work in works if work in self.row_of)

    @cachedmethod(lambda self: self._loaded, key=lambda _: "documents")
    def documents(self) -> Documents:
        background = features.background_for(self._workspace, self._reader, self.papers)
        return features.documents_of(self._workspace, self.papers, background)

    @cachedmethod(lambda self: self._loaded, key=lambda _: "embedded")
    def embedded(self) -> Documents | None:
        """The documents with their vectors, if all were stored when this was first asked."""
        vectors = features.stored_vectors(self._workspace, self.papers)
        if vectors is None:
            return None
        return self.documents().with_vectors(vectors, self._workspace.settings.model)

    @cached_property
    def rows_by_title(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, paper in enumerate(self.papers):
            rows[fold(paper.title)].append(row)
        return dict(rows)


def listed_in(workspace: Workspace, windows: Iterable[Window]) -> list[StoredPaper]:
    with workspace.store.read() as db:
        return [found for window in windows for found in listings.listed(db, window)]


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
    """Remembers each rule's papers, since many readers of one pool follow the same things."""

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
    if len(word) < 3 or not re.search("[a-z]$", word):
        return word, ""
    # "LLMs" and "models" are plurals. "AIDS", "news" and "loss" are not.
    if not re.search(r"[A-Z]s$", typed) and (len(word) < 5 or not re.search("[^s]s$", word)):
        if re.search("[^aeiou]y$", word):
            return word[:-1], "(?:y|ies)"
        return word, "(?:e?s)?" if re.search("([sxzo]|[cs]h)$", word) else "s?"
    if word.endswith("ies"):
        return word[:-3], "(?:y|ies?)"
    if re.search("([sxzo]|[cs]h)es$", word):
        return word[:-2], "(?:es?)?"
    return word[:-1], "(?:s|ses)?"


def _plain(text: str) -> str:
    """Case, accents and hyphens are gone. Other marks stay, or "C++" would match "C"."""
    if text.isascii():
        return text.lower().replace("-", " ")
    return GAPS.sub(" ", ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))
