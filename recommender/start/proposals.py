"""Sources for a new profile: those that the likes suggest, and those that were typed."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from recommender.errors import SourceError
from recommender.files import expanded
from recommender.formats import markup, opml
from recommender.ingest.lookups import Completion, look_up_once
from recommender.paper import Paper
from recommender.profile.sources import proceedings_named
from recommender.profile.subjects import ARXIV, arxiv_category_named
from recommender.reader.feedback import stored_feedback
from recommender.reader.library import sync_library
from recommender.reader.readers import Reader
from recommender.reader.subscriptions import is_issn
from recommender.store import listings
from recommender.store.deduplication import is_preprint
from recommender.vote import Rating
from recommender.workspace import Workspace

MOST_PROPOSALS = 5
MOST_LOOKUPS = 50
LOOKUP_SECONDS = 120  # arXiv can take 31 s to refuse, and OAI-PMH then gives a paper every 3 s
SMALLEST_SHARE = 0.2  # of the commonest source's likes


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
    wanted = [p for p in _likes(workspace, reader) if not p.text or (placed and not _home(p))]
    names = [_arxiv_id(paper) or paper.identifiers[0] for paper in wanted if paper.identifiers]
    return look_up_once(workspace, names[-MOST_LOOKUPS:], LOOKUP_SECONDS)


def propose_sources(workspace: Workspace, reader: Reader) -> Proposals:
    lookup = resolve_likes(workspace, reader, placed=True)
    likes, online = _likes(workspace, reader), not workspace.settings.offline
    warnings, failed = list(lookup.warnings), lookup.pending and online
    homes = list(filter(None, map(_home, likes)))
    on_arxiv = [home for home in homes if home.kind == "arxiv"]
    unplaced = sum(bool(_arxiv_id(paper)) and not _home(paper) for paper in likes)
    if unplaced and not on_arxiv:
        named = map(arxiv_category_named, _keywords(workspace, reader))
        on_arxiv = [Proposal("arxiv", name, "by your keywords") for name in named if name]
    if online and not on_arxiv and (unplaced or not homes):
        try:
            on_topic = _by_topic(
                workspace, [reader.profile.about, *(p.title or p.abstract for p in likes)]
            )
        except SourceError as error:
            on_topic, warnings, failed = [], [*warnings, str(error)], True
        if not unplaced:
            return Proposals(_commonest(on_topic, "papers on your topic"), warnings, failed)
        on_arxiv = [replace(home, reason="by your topic") for home in on_topic]
    if unplaced and not on_arxiv:
        warnings.append(
            f"{unplaced} of your likes are on arXiv, but their categories are not known. "
            "Add yours under `sources:`, such as `- arxiv: [cs.LG]`."
        )
    # Likes on arXiv whose category is unknown are shared out as the evidence is.
    guessed = [on_arxiv[n * len(on_arxiv) // unplaced] for n in range(unplaced) if on_arxiv]
    return Proposals(_commonest([*homes, *guessed], "of your likes"), warnings, failed)


def _likes(workspace: Workspace, reader: Reader) -> list[Paper]:
    return [vote.stored.paper for vote in stored_feedback(workspace, reader).rated(Rating.LIKE)]


def _keywords(workspace: Workspace, reader: Reader) -> list[str]:
    """They belong to a library's entries, and not to its papers."""
    with workspace.store.read() as db:
        windows = [listings.Window(source.id) for source in listings.sources_of(db, reader.id)]
        return [tag for w in windows for one in listings.listed(db, w) for tag in one.paper.tags]


def _arxiv_id(paper: Paper) -> str:
    return next((name for name in paper.identifiers if name.startswith("arxiv:")), "")


def _by_topic(workspace: Workspace, texts: Sequence[str]) -> list[Proposal]:
    from recommender.sources.arxiv.api import papers_about

    words = _telling_words(texts)
    papers = papers_about(workspace.http.within(LOOKUP_SECONDS / 2), words) if words else []
    return list(filter(None, map(_home, papers)))


def _commonest(homes: Sequence[Proposal], what: str) -> list[Proposal]:
    names = {(home.kind, home.value): home.reason for home in homes}
    counts = Counter((home.kind, home.value) for home in homes).most_common(MOST_PROPOSALS)
    return [
        Proposal(*key, ": ".join(filter(None, (names[key], f"{count} {what}"))))
        for key, count in counts
        if count >= SMALLEST_SHARE * counts[0][1]
    ]


def _home(paper: Paper) -> Proposal | None:
    server = paper.venue.lower()[:7]
    if paper.categories and server in ("biorxiv", "medrxiv"):
        return Proposal(server, paper.categories[0])
    if paper.categories and (_arxiv_id(paper) or paper.categories[0] in ARXIV):
        return Proposal("arxiv", paper.categories[0])
    if paper.issn and not is_preprint(paper):
        return Proposal("journal", paper.issn, paper.venue)
    return None


def _telling_words(texts: Sequence[str]) -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = (word for text in texts for word in re.findall(r"[a-z]{3,}", text.lower()))
    return [
        word for word, _ in Counter(w for w in words if w not in ENGLISH_STOP_WORDS).most_common(8)
    ]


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
