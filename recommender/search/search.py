"""Search and "more like this", over every stored paper that the reader may see."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

import numpy as np

from recommender import identifiers
from recommender.errors import UsageError
from recommender.names import first_last, same_person, surname
from recommender.paper import StoredPaper
from recommender.reader.feedback import stored_feedback
from recommender.reader.language import language_warnings, may_translate
from recommender.reader.readers import Reader
from recommender.recommend import features, filters
from recommender.recommend.pool import Pool
from recommender.recommend.scoring import like, score_pool, sentence
from recommender.recommendation import Reasons, Recommendation
from recommender.search.retrieval import (
    CANDIDATES,
    MOST_WORDS,
    POSTINGS,
    chief_words,
    retrieve,
    telling_words,
)
from recommender.store import fulltext, papers
from recommender.store.database import chunks
from recommender.store.fulltext import Query, holds, in_title, name_words, tokens, words
from recommender.store.outbox import Pick
from recommender.store.search import (
    load_as_listed,
    visible,
    visible_paper,
)
from recommender.text import clean, tidy
from recommender.vote import Vote
from recommender.workspace import Workspace

CLOSE, CLOSE_ACROSS_LANGUAGES = 0.4, 0.5
"""The cosine from which a paper matches by meaning alone. Random letters stay below it."""
SHARED_WORD = 0.1
"""How much less will do for a paper that holds one of the words."""
MENTIONED = 50
"""The score of a paper that was not ranked, and holds the words somewhere in its abstract."""


@dataclass(frozen=True, slots=True)
class Page:
    """Skip `start` matches, and count up to `counted` of them."""

    start: int = 0
    counted: int = 0


FIRST_PAGE = Page()


@dataclass(frozen=True, slots=True)
class Found:
    picks: list[Pick]
    warnings: list[str]
    """For whoever runs the program. The web inbox words its own, from the fields below."""
    by_words_alone: bool = False
    muted: int = 0
    """How many matches the mute rules hid."""
    is_foreign: bool = False
    total: int = 0
    """How many papers match, as far as they were counted."""


@dataclass(frozen=True, slots=True)
class Match:
    stored: StoredPaper
    pick: Callable[[], Recommendation]
    """Reasons take time to find, and most matches are never shown."""
    cosine: float | None = None
    is_named: bool = False
    """The query is its identifier or its whole title, so no mute rule hides it."""


def search(
    workspace: Workspace, reader: Reader, query: str, top: int = 10, page: Page = FIRST_PAGE
) -> Found:
    """Exact matches of an identifier, a title or an author come first, and then close ones."""
    if not words(query := tidy(query)):
        raise UsageError("There is nothing to search for. Give words, an author or an identifier.")
    finder = Finder(workspace, reader, top, page)
    if identifiers.parse(query) or re.fullmatch(r"(https?://|www\.)\S+", query):
        return finder.first(
            finder.identified(query), "No stored paper has this identifier or link."
        )
    found = finder.first(finder.matches(query), "No stored paper matches.")
    if found.picks or len(words(query)) < 3:  # less may well be a name
        return found
    advice = language_warnings(workspace, reader, query)
    return replace(found, warnings=found.warnings + advice, is_foreign=bool(advice))


def by_author(workspace: Workspace, reader: Reader, name: str, top: int, page: Page) -> Found:
    """One person's papers, and none that only mentions a word of the name."""
    finder = Finder(workspace, reader, top, page)
    return finder.first(finder.by_author(name), "No stored paper is by this author.")


def similar(workspace: Workspace, reader: Reader, paper: StoredPaper, top: int = 10) -> Found:
    if not paper.paper.text:
        raise UsageError(f"{paper.paper.id} has no title or abstract yet. Try again later.")
    finder = Finder(workspace, reader, top)
    ranked = finder.ranked(like(paper), chief_words(paper.paper))
    others = (match for match in ranked if match.stored.work != paper.work)
    found = finder.first(others, "No stored paper is like it.")
    # The paper only stood in for a like, so no reason may say that the reader liked it.
    picks = [
        (key, replace(one, reasons=replace(one.reasons, likes=(), authors=(), cited=())))
        for key, one in found.picks
    ]
    return replace(found, picks=picks)


@dataclass
class Finder:
    """The ways of finding papers for one request. Each is tried only if the list has room."""

    workspace: Workspace
    reader: Reader
    top: int
    page: Page = FIRST_PAGE
    warnings: list[str] = field(default_factory=list)

    def first(self, matches: Iterable[Match], otherwise: str) -> Found:
        """The first matches: each work once, and nothing muted unless it is the reader's own."""
        feedback = stored_feedback(self.workspace, self.reader)
        found: dict[int, Match] = {}
        muted = set()
        for match in matches:
            work = match.stored.work
            is_exempt = match.is_named or work in feedback.known or work in found
            if not is_exempt and filters.muted(self.reader, [match.stored.paper]):
                muted.add(work)
                continue
            found.setdefault(work, match)
            if len(found) >= max(self.top, self.page.counted):
                break
        picks = [
            (match.stored.key, replace(match.pick(), interest="", sent=work in feedback.sent))
            for work, match in islice(found.items(), self.page.start, self.page.start + self.top)
        ]
        notes = [f"Your mute rules hide {len(muted)} of the matches."] if muted else []
        warnings = self.warnings + (notes if picks or notes else [otherwise])
        return Found(picks, warnings, bool(self.warnings), len(muted), total=len(found))

    def matches(self, query: str) -> Iterator[Match]:
        yield from self.identified(query)
        query = clean(query)
        if not (wanted := words(query)):
            return
        for found in self._having([[fulltext.title_term(query)]]):
            yield _exact(found, query, is_named=True)
        is_author = False
        if len(wanted) > 1:  # one word is more often a subject than a surname
            for match in self.by_author(query):
                is_author = True
                yield match
        wanted = wanted[:MOST_WORDS]
        telling = list(dict.fromkeys(telling_words(query)))[:MOST_WORDS]
        queries = [
            [[in_title(word)] for word in wanted],
            fulltext.in_heading(query)[:MOST_WORDS],
            [[word] for word in telling],
        ]
        ranked = self.ranked(sentence(query), telling, queries)
        yield from (headed := list(_in_heading(ranked, query)))
        yield from (_exact(found, query) for found in self._having(queries[0]))
        if not (is_author or headed):  # or "graphene" would come before what is close to "graph"
            yield from self._holding(query, in_heading=True)
        close = CLOSE_ACROSS_LANGUAGES if may_translate(self.workspace) else CLOSE
        yield from (match for match in ranked if _is_close(match, set(telling), close))
        if len(wanted) == 1:  # a given name, or more of a surname than were ranked
            for found in self._having([[fulltext.in_name(word) for word in name_words(query)]]):
                named = (one for one in found.paper.authors if name_words(one) & name_words(query))
                yield _exact(found, *named)
        yield from self._holding(query, in_heading=False)

    def _holding(self, query: str, *, in_heading: bool) -> Iterator[Match]:
        """The papers of which `holds` is true: by title and authors, or by title and abstract."""
        for spelling in dict.fromkeys([query, query.replace("-", "")]):
            wanted = words(spelling)[:MOST_WORDS]
            for found in self._having(fulltext.loosely(wanted, in_heading)):
                paper = found.paper
                if in_heading and holds(query, paper.title, *paper.authors):
                    named = [one for one in paper.authors if any(holds(w, one) for w in wanted)]
                    yield _exact(found, *named[:3] or [query])
                elif not in_heading and holds(query, paper.text):
                    yield _exact(found, query, score=MENTIONED)

    def identified(self, query: str) -> Iterator[Match]:
        """The papers that the query names: by an identifier in it, a printed id or a link."""
        reader = self.reader.id
        names = [identifiers.parse(query) or f"pmid:{query}", *identifiers.find(query)]
        with self.workspace.store.read() as db:
            named = papers.by_printed_id(db, reader, query)
            for name in names[:MOST_WORDS]:
                named += papers.by_identifier(db, reader, name)
            known = [visible_paper(db, reader, found.key) for found in named]
        for found in [*filter(None, known), *self._having([[fulltext.link_term(query)]])]:
            yield _exact(found, query, is_named=True)

    def ranked(
        self, example: Vote, telling: Sequence[str], queries: Sequence[Query] = ()
    ) -> list[Match]:
        """The papers that are like the example, the closest first."""
        workspace, reader = self.workspace, self.reader.id
        paper = example.stored.paper
        found = retrieve(workspace, reader, paper, CANDIDATES + self.top, telling, queries)
        pool = Pool(workspace, reader, found)
        if not len(pool):
            return []
        scored = score_pool(workspace, pool, [example], np.ones(len(pool), bool), count=len(pool))
        self.warnings += scored.warnings
        cosines: list[float | None] = [None] * len(scored.rows)
        if scored.candidates.vectors is not None:
            wanted = features.vectors(workspace, [example.stored.paper])[0]
            cosines = (scored.candidates.vectors @ wanted).tolist()
        # By score alone: whoever searches wants the closest papers, however alike they are.
        return [
            Match(pool.stored[scored.rows[i]], partial(scored.recommendation, i), cosines[i])
            for i in np.argsort(-scored.scores.strength, kind="stable").tolist()
        ]

    def by_author(self, name: str) -> Iterator[Match]:
        """An author's papers: by the name as typed, then in another order or spelling."""
        typed, whole = tokens(first_last(name)), fulltext.name_term(name)
        ways: list[tuple[list[str], Callable[[str], bool]]] = [
            ([whole], lambda author: tokens(author) == typed),
            ([whole], lambda author: fulltext.name_term(author) == whole),
            (fulltext.initial_terms(name), partial(same_person, name)),
        ]
        for terms, is_them in ways:
            for found in self._having([terms]):
                yield from (_exact(found, one) for one in filter(is_them, found.paper.authors))

    def _having(self, query: Query) -> Iterator[StoredPaper]:
        """The papers that have these terms, the newest first."""
        with self.workspace.store.read() as db:
            keys = list(visible(db, self.reader.id, fulltext.matching(db, query, POSTINGS)))
        for some in chunks(keys, 100):
            with self.workspace.store.read() as db:
                loaded = load_as_listed(db, self.reader.id, some)
            yield from papers.one_per_work(reversed(loaded))


def _exact(found: StoredPaper, *shown: str, is_named: bool = False, score: int = 100) -> Match:
    pick = Recommendation(paper=found.paper, score=score, reasons=Reasons(words=shown))
    return Match(found, lambda: pick, is_named=is_named)


def _in_heading(ranked: Sequence[Match], query: str) -> Iterator[Match]:
    """The words in a title, as a phrase and in any order; then shared with its authors' names."""
    wanted, surnames = words(query), name_words(query)
    groups = fulltext.in_heading(query)
    titles = [(match, words(match.stored.paper.title)) for match in ranked]
    titles.sort(key=lambda pair: f" {' '.join(wanted)} " not in f" {' '.join(pair[1])} ")
    for match, title in titles:
        if set(wanted) <= set(title):
            yield _exact(match.stored, query)
    for match, title in titles:
        people = match.stored.paper.authors
        named = [one for one in people if surnames & _surnames(one)]
        terms = {*map(in_title, title), *map(fulltext.in_name, name_words(" ".join(named)))}
        if named and all(map(terms.intersection, groups)):
            yield _exact(match.stored, *named[:3])


def _surnames(author: str) -> set[str]:
    """A Chinese or Korean name is one word, and begins with its surname."""
    return {word for one in fulltext.spellings(author) for word in tokens(surname(one))[:1]}


def _is_close(match: Match, telling: set[str], close: float) -> bool:
    shared = len(telling.intersection(words(match.stored.paper.text)))
    if match.cosine is None:
        return 2 * shared >= len(telling)
    return shared == len(telling) or match.cosine >= close - SHARED_WORD * bool(shared)
