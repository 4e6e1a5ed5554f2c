"""Sources for a new profile: those that the likes suggest, and those that were typed."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from recommender.errors import SourceError
from recommender.files import exists, expanded
from recommender.formats import markup, opml
from recommender.formats.replies.fields import distinct
from recommender.ingest.lookups import Completion, look_up_once
from recommender.paper import Paper
from recommender.profile.sources import proceedings_named
from recommender.profile.subjects import ARXIV, arxiv_category_named
from recommender.reader.feedback import stored_feedback
from recommender.reader.library import sync_library
from recommender.reader.readers import Reader
from recommender.reader.subscriptions import is_issn
from recommender.sources import namesakes
from recommender.sources.arxiv.api import papers_about
from recommender.sources.crossref import preprints_about
from recommender.start import topics
from recommender.store import listings, papers
from recommender.store.deduplication import PREPRINT_SERVERS
from recommender.text import fold
from recommender.vote import Rating
from recommender.workspace import Workspace

MOST_PROPOSALS = 5
MOST_LOOKUPS = 50
LOOKUP_SECONDS = 120  # arXiv can take 31 s to refuse, and OAI-PMH then gives a paper every 3 s
SMALLEST_SHARE = 0.2  # of the commonest source's likes
_NO_JOURNALS = (*PREPRINT_SERVERS, "lecture notes")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: str
    value: str
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Proposals:
    sources: list[Proposal]
    warnings: list[str]
    failed: bool = False
    """A service did not answer, so another try may find more."""


def resolve_likes(workspace: Workspace, reader: Reader, *, placed: bool) -> Completion:
    """Wait for the likes that are bare identifiers, and if `placed`, for those without a source."""
    sync_library(workspace, reader)
    # An export often has the abstract, but not the category or the ISSN.
    wanted = [
        like
        for like in _likes(workspace, reader)
        if not like.text
        or (placed and not _preprint_homes([like]) and (_arxiv_id(like) or not like.issn))
    ]
    names = [_arxiv_id(paper) or paper.identifiers[0] for paper in wanted if paper.identifiers]
    return look_up_once(workspace, names[-MOST_LOOKUPS:], LOOKUP_SECONDS)


def propose_sources(workspace: Workspace, reader: Reader) -> Proposals:
    """Where the likes appeared, and what a search for their topic suggests."""
    lookup = resolve_likes(workspace, reader, placed=True)
    proposer = _Proposer(workspace, reader)
    sources = proposer.sources()
    failures = [str(error) for error in proposer.failures]
    warnings = list(distinct(*lookup.warnings, *failures, *proposer.warnings))
    is_pending = lookup.pending and not workspace.settings.offline
    return Proposals(sources, warnings, failed=bool(failures) or is_pending)


class _Proposer:
    """Proposes the commonest sources among those that would have listed the likes."""

    def __init__(self, workspace: Workspace, reader: Reader) -> None:
        self._workspace, self._reader = workspace, reader
        self._http, self._likes = workspace.http.within(LOOKUP_SECONDS), _likes(workspace, reader)
        self._texts = distinct(reader.profile.about, *(p.title or p.abstract for p in self._likes))
        self._words = topics.telling_words(self._texts)
        self.failures: list[SourceError] = []
        self.warnings: list[str] = []

    def sources(self) -> list[Proposal]:
        is_biomedical = False
        with suppress(SourceError):
            is_biomedical = topics.is_biomedical(self._http, self._likes)
        homes = _preprint_homes(self._likes) + self._journals()
        homes += self._guessed_categories(homes, is_biomedical)
        sources = _commonest(homes, "of your likes")
        if not (sources or is_biomedical or any(map(_arxiv_id, self._likes))):
            sources = _commonest(self._on_arxiv_by_topic, "papers on your topic")
            is_biomedical = any(one.value.startswith("q-bio") for one in sources)
        return sources + (self._biomedical(sources) if is_biomedical else [])

    def _journals(self) -> list[Proposal]:
        """A proposal for each liked article's journal, by its ISSN, name or abbreviation."""
        articles = [p for p in self._likes if p.issn or (p.venue and p.kind in ("", "article"))]
        articles = [p for p in articles if not p.venue.lower().startswith(_NO_JOURNALS)]
        names = {p.issn: p.venue or p.issn for p in articles if p.issn}
        issns = {fold(name): issn for issn, name in names.items()}
        counts = Counter(fold(names.get(p.issn, p.venue)) for p in articles)
        spelt = {fold(p.venue): p.venue for p in articles}
        homes: list[Proposal] = []
        for name, count in counts.most_common(2 * MOST_PROPOSALS):
            longer = [full for full in issns if namesakes.abbreviates(name, full)]
            if issn := issns.get(longer[0] if len(longer) == 1 else name):
                homes += [Proposal("journal", issn, names[issn])] * count
            elif count < SMALLEST_SHARE * max(counts.values()):
                break
            elif found := self._ask(partial(namesakes.journal_called, self._http, spelt[name])):
                homes += [Proposal("journal", found[0].id, found[0].name)] * count
            elif count > 1 or len(counts) == 1:
                self.warnings.append(
                    f"The ISSN of “{spelt[name]}” was not found. To follow that journal, add "
                    "`- journal: ISSN` under `sources:`."
                )
        return homes

    def _guessed_categories(self, homes: Sequence[Proposal], is_biomedical: bool) -> list[Proposal]:
        """A category for each like on arXiv that has none, in proportion to the evidence."""
        unplaced = [like for like in self._likes if not _preprint_homes([like])]
        count = with_id = sum(bool(_arxiv_id(like)) for like in unplaced)
        if not is_biomedical:  # elsewhere, a conference's papers are mostly on arXiv too
            count += sum(like.kind == "conference" and not _arxiv_id(like) for like in unplaced)
        if not count:
            return []
        named = map(arxiv_category_named, _keywords(self._workspace, self._reader))
        evidence = (
            [home for home in homes if home.kind == "arxiv"]
            or [Proposal("arxiv", name, "by your keywords") for name in named if name]
            or [replace(home, reason="by your topic") for home in self._on_arxiv_by_topic]
        )
        if with_id and not evidence:
            self.warnings.append(
                f"{with_id} of your likes are on arXiv, but their categories are not known. "
                "Add yours under `sources:`, such as `- arxiv: [cs.LG]`."
            )
        return [evidence[n * len(evidence) // count] for n in range(count) if evidence]

    @cached_property
    def _on_arxiv_by_topic(self) -> list[Proposal]:
        search = partial(papers_about, self._http.within(LOOKUP_SECONDS / 2), self._words)
        return _preprint_homes(self._ask(search)) if self._words else []

    def _biomedical(self, others: Sequence[Proposal]) -> list[Proposal]:
        """Subjects of bioRxiv or medRxiv, unless the likes gave some, and a PubMed query."""
        sources = []
        with suppress(SourceError):
            if not any(one.kind in ("biorxiv", "medrxiv") for one in others):
                homes = _preprint_homes(preprints_about(self._http, self._words))
                sources = _commonest(homes, "papers on your topic")[:2]
        with suppress(SourceError):
            today = self._workspace.clock().date()
            if query := topics.pubmed_query(self._http, self._texts, today):
                sources.append(Proposal("pubmed", query, "your commonest phrases"))
        return sources

    def _ask(self, question: Callable[[], list[T]]) -> list[T]:
        """The service's answer, or nothing if it fails, which is noted."""
        try:
            return [] if self._workspace.settings.offline else question()
        except SourceError as error:
            self.failures.append(error)
            return []


def _likes(workspace: Workspace, reader: Reader) -> list[Paper]:
    """The liked papers, with what all their versions say of where they appeared."""
    liked = [vote.stored for vote in stored_feedback(workspace, reader).rated(Rating.LIKE)]
    with workspace.store.read() as db:
        described = listings.with_entries(db, reader.id, liked)
        versions = [papers.versions(db, reader.id, one.work) for one in liked]
    return list(map(_placed, described, versions))


def _placed(like: Paper, versions: Sequence[Paper]) -> Paper:
    journal = next((one for one in (like, *versions) if one.issn), like)
    preprint = next((one for one in (like, *versions) if _preprint_homes([one])), None)
    names = distinct(*(name for one in (like, *versions) for name in one.identifiers))
    return replace(
        preprint or replace(like, issn=journal.issn, venue=journal.venue), identifiers=names
    )


def _keywords(workspace: Workspace, reader: Reader) -> list[str]:
    """The keywords of the entries in the reader's libraries."""
    with workspace.store.read() as db:
        windows = [listings.Window(source.id) for source in listings.sources_of(db, reader.id)]
        return [tag for w in windows for one in listings.listed(db, w) for tag in one.paper.tags]


def _arxiv_id(paper: Paper) -> str:
    return next((name for name in paper.identifiers if name.startswith("arxiv:")), "")


def _commonest(homes: Sequence[Proposal], what: str) -> list[Proposal]:
    names = {(home.kind, home.value): home.reason for home in homes}
    counts = Counter((home.kind, home.value) for home in homes).most_common(MOST_PROPOSALS)
    return [
        Proposal(*key, ": ".join(filter(None, (names[key], f"{count} {what}"))))
        for key, count in counts
        if count >= SMALLEST_SHARE * counts[0][1]
    ]


def _preprint_homes(some: Iterable[Paper]) -> list[Proposal]:
    """The subject of each that is known to be on a preprint server."""
    homes = []
    for paper in (paper for paper in some if paper.categories):
        if (server := paper.venue.lower()[:7]) in ("biorxiv", "medrxiv"):
            homes.append(Proposal(server, paper.categories[0]))
        elif _arxiv_id(paper) or paper.categories[0] in ARXIV:
            homes.append(Proposal("arxiv", paper.categories[0]))
    return homes


# Likelier a mistyped category, identifier or file than a word of a journal's name.
_CODE = re.compile(r"\w{0,2}|[a-z]+-[a-z]{2,4}|\S*([./:\\]\S|\d)\S*")


def _is_opml(path: Path) -> bool:
    """Some feed readers call their export `.xml`."""
    with suppress(OSError, ValueError):
        if path.suffix.lower() == ".xml":
            with path.open("rb") as file:
                return markup.root_name(file.read(4096)).lower() == "opml"
    return path.suffix.lower() == ".opml"


def typed_source(text: str) -> Proposal:
    """`cs.LG`, `biorxiv:neuroscience`, a journal's name or ISSN, a feed's address or a file."""
    kind, colon, value = text.strip().partition(":")
    kinds = ("arxiv", "biorxiv", "medrxiv", "pubmed", "journal", "proceedings", "feed")
    if colon and kind.lower() in kinds:
        return Proposal(kind.lower(), value.strip())
    if kind.lower() in ("http", "https"):
        return Proposal("feed", text.strip())
    if is_issn(text):
        return Proposal("journal", text.strip())
    path = expanded(value.strip() if kind.lower() in ("file", "opml") else text)
    if kind.lower() == "opml" or _is_opml(path):
        return Proposal("opml", str(path.absolute()), f"{len(opml.read_file(path))} feeds")
    if exists(path):
        return Proposal("file", str(path.absolute()))
    if name := proceedings_named(text):
        return Proposal("proceedings", name)
    words = re.split(r"[,;+\s]+", text.strip())
    is_code = all(word.lower() in ARXIV or _CODE.fullmatch(word) for word in words)
    return Proposal("arxiv" if is_code else "journal", text.strip())
