"""Sources for a new profile: those that the likes suggest, and those that were typed."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from recommender.errors import SourceError
from recommender.files import expanded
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
from recommender.sources import Http, namesakes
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
        or (placed and not _preprint_home(like) and (_arxiv_id(like) or not like.issn))
    ]
    names = [_arxiv_id(paper) or paper.identifiers[0] for paper in wanted if paper.identifiers]
    return look_up_once(workspace, names[-MOST_LOOKUPS:], LOOKUP_SECONDS)


def propose_sources(workspace: Workspace, reader: Reader) -> Proposals:
    """Where the likes appeared, and for biology and medicine also what a search suggests."""
    lookup = resolve_likes(workspace, reader, placed=True)
    likes, http = _likes(workspace, reader), workspace.http.within(LOOKUP_SECONDS)
    texts = [
        text for text in (reader.profile.about, *(p.title or p.abstract for p in likes)) if text
    ]
    asking = _Asking(workspace.settings.offline)
    homes = [home for like in likes for home in _preprint_home(like)]
    on_arxiv = [home for home in homes if home.kind == "arxiv"]
    homes += _journals(http, asking, likes)
    is_biomedical = any(asking.ask(lambda: [topics.is_biomedical(http, likes)], needed=False))
    unplaced = sum(bool(_arxiv_id(like)) and not _preprint_home(like) for like in likes)
    # Outside biology, a conference's papers are mostly on arXiv too.
    at_meetings = sum(like.kind == "conference" and not _arxiv_id(like) for like in likes)
    guesses = unplaced + at_meetings * (not is_biomedical)
    if guesses and not on_arxiv:
        named = map(arxiv_category_named, _keywords(workspace, reader))
        on_arxiv = [Proposal("arxiv", name, "by your keywords") for name in named if name]
    words, sources = topics.telling_words(texts), []
    if words and not on_arxiv and (guesses or not (homes or is_biomedical)):
        found = asking.ask(lambda: papers_about(http.within(LOOKUP_SECONDS / 2), words))
        on_arxiv = [replace(h, reason="by your topic") for p in found for h in _preprint_home(p)]
        sources = [] if guesses else _by_topic(found)
        is_biomedical |= not likes and any(one.value.startswith("q-bio") for one in sources)
    # Likes whose category is unknown are shared out as the evidence is.
    homes += [on_arxiv[n * len(on_arxiv) // guesses] for n in range(guesses) if on_arxiv]
    sources += _commonest(homes, "of your likes")
    if is_biomedical and not any(
        one.kind.endswith("rxiv") and one.kind != "arxiv" for one in sources
    ):
        sources += _by_topic(asking.ask(lambda: preprints_about(http, words), needed=False))[:2]
    if is_biomedical:
        today = workspace.clock().date()
        query = asking.ask(lambda: [topics.pubmed_query(http, texts, today)], needed=False)
        sources += [Proposal("pubmed", one, "your commonest phrases") for one in query if one]
    if unplaced and not on_arxiv:
        asking.warnings.append(
            f"{unplaced} of your likes are on arXiv, but their categories are not known. "
            "Add yours under `sources:`, such as `- arxiv: [cs.LG]`."
        )
    failed = asking.failed or (lookup.pending and not asking.offline)
    return Proposals(sources, list(dict.fromkeys([*lookup.warnings, *asking.warnings])), failed)


@dataclass
class _Asking:
    """Asks the services, and keeps what went wrong. One that fails gives nothing."""

    offline: bool
    failed: bool = False
    warnings: list[str] = field(default_factory=list)

    def ask(self, question: Callable[[], list[T]], needed: bool = True) -> list[T]:
        try:
            return [] if self.offline else question()
        except SourceError as error:
            self.failed |= needed
            self.warnings += [str(error)] * needed
            return []


def _journals(http: Http, asking: _Asking, likes: Sequence[Paper]) -> list[Proposal]:
    """One for each like in a common journal, whichever ISSN, name or abbreviation it gives."""
    articles = [p for p in likes if p.issn or (p.venue and p.kind in ("", "article"))]
    articles = [p for p in articles if not p.venue.lower().startswith(_NO_JOURNALS)]
    names = {p.issn: p.venue or p.issn for p in articles if p.issn}
    issns = {fold(name): issn for issn, name in names.items()}
    counts = Counter(fold(names.get(p.issn, p.venue)) for p in articles)
    spelt = {fold(p.venue): p.venue for p in articles}
    homes: list[Proposal] = []
    for name, count in counts.most_common(2 * MOST_PROPOSALS):
        longer = [full for full in issns if namesakes.abbreviates(name, full)]
        if issn := issns.get(name) or (len(longer) == 1 and issns[longer[0]]):
            homes += [Proposal("journal", issn, names[issn])] * count
        elif count >= SMALLEST_SHARE * max(counts.values()):
            found = asking.ask(partial(namesakes.journal_called, http, spelt[name]))
            homes += [Proposal("journal", one.id, one.name) for one in found] * count
            asking.warnings += [
                f"The ISSN of “{spelt[name]}” was not found. To follow that journal, add "
                "`- journal: ISSN` under `sources:`."
            ] * (not found and count > 1)
    return homes


def _likes(workspace: Workspace, reader: Reader) -> list[Paper]:
    """Each with what all its versions, and the services, say of where it appeared."""
    liked = [vote.stored for vote in stored_feedback(workspace, reader).rated(Rating.LIKE)]
    with workspace.store.read() as db:
        described = listings.with_entries(db, reader.id, liked)
        versions = [papers.versions(db, reader.id, one.work) for one in liked]
    return list(map(_placed, described, versions))


def _placed(like: Paper, versions: Sequence[Paper]) -> Paper:
    journal = next((one for one in (like, *versions) if one.issn), like)
    preprint = next((one for one in (like, *versions) if _preprint_home(one)), None)
    names = distinct(*(name for one in (like, *versions) for name in one.identifiers))
    return replace(
        preprint or replace(like, issn=journal.issn, venue=journal.venue), identifiers=names
    )


def _keywords(workspace: Workspace, reader: Reader) -> list[str]:
    """They belong to a library's entries, and not to its papers."""
    with workspace.store.read() as db:
        windows = [listings.Window(source.id) for source in listings.sources_of(db, reader.id)]
        return [tag for w in windows for one in listings.listed(db, w) for tag in one.paper.tags]


def _arxiv_id(paper: Paper) -> str:
    return next((name for name in paper.identifiers if name.startswith("arxiv:")), "")


def _by_topic(found: Sequence[Paper]) -> list[Proposal]:
    homes = [home for paper in found for home in _preprint_home(paper)]
    return _commonest(homes, "papers on your topic")


def _commonest(homes: Sequence[Proposal], what: str) -> list[Proposal]:
    names = {(home.kind, home.value): home.reason for home in homes}
    counts = Counter((home.kind, home.value) for home in homes).most_common(MOST_PROPOSALS)
    return [
        Proposal(*key, ": ".join(filter(None, (names[key], f"{count} {what}"))))
        for key, count in counts
        if count >= SMALLEST_SHARE * counts[0][1]
    ]


def _preprint_home(paper: Paper) -> list[Proposal]:
    """The subject under which a preprint server has it, if that is known."""
    server = paper.venue.lower()[:7]
    if paper.categories and server in ("biorxiv", "medrxiv"):
        return [Proposal(server, paper.categories[0])]
    if paper.categories and (_arxiv_id(paper) or paper.categories[0] in ARXIV):
        return [Proposal("arxiv", paper.categories[0])]
    return []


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
    if path.exists():
        return Proposal("file", str(path.absolute()))
    if name := proceedings_named(text):
        return Proposal("proceedings", name)
    words = re.split(r"[,;+\s]+", text.strip())
    is_code = all(word.lower() in ARXIV or _CODE.fullmatch(word) for word in words)
    return Proposal("arxiv" if is_code else "journal", text.strip())
