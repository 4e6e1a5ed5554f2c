"""A new reader's start: the demo, proposed sources, a first profile and its channel."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tzlocal import get_localzone_name

from recommender import identifiers, sample, secrets
from recommender.errors import ProfileError, SourceError, UsageError
from recommender.files import expanded
from recommender.ingest.refresh import Completion, look_up_once
from recommender.paper import Paper
from recommender.profile import Profile, load_profile, parse_profile
from recommender.profile.likes import AuthorLibrary, LiveLibrary
from recommender.profile.sources import proceedings_named
from recommender.profile.subjects import ARXIV, arxiv_category_named
from recommender.reader.feedback import stored_feedback
from recommender.reader.library import sync_library
from recommender.reader.readers import Reader, open_reader
from recommender.reader.subscriptions import is_issn
from recommender.recommend.pipeline import recommend
from recommender.recommendation import Results
from recommender.settings import Settings
from recommender.store import listings
from recommender.store.deduplication import is_preprint
from recommender.vote import Rating
from recommender.workspace import ProgressBar, Workspace


def rank_sample(settings: Settings, top: int | None, progress: ProgressBar) -> Results:
    """It has a store of its own, so that no summary ever stands in for a real abstract."""
    with TemporaryDirectory() as folder:
        apart = settings.model_copy(update={"data_dir": Path(folder), "database_url": None})
        with Workspace(apart, progress=progress) as workspace:
            reader = open_reader(workspace, load_profile(sample.PROFILE))
            return recommend(workspace, reader, top=top)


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


SOURCE_EXAMPLES = (
    "arxiv: [cs.LG, stat.ML]",
    "biorxiv: [neuroscience]",
    "pubmed: crispr AND review[pt]",
    "feed: https://example.org/new.atom",
)


@dataclass(frozen=True, slots=True)
class ProfileDraft:
    path: Path
    name: str = ""
    about: str = ""
    liked: Sequence[str | LiveLibrary] = ()
    """Files and identifiers are as they were typed."""
    sources: Sequence[Proposal] = field(default_factory=tuple)
    model: str = ""

    def text(self) -> str:
        sources = [
            f"  - {source.kind}: {_quoted(source.value)}{_comment(source.reason)}"
            for source in self.sources
        ] or [f"  # - {example}" for example in SOURCE_EXAMPLES]
        lines = [
            "# What you like, where to look, and how to tell you. Edit it at any time.",
            *([f"name: {_quoted(self.name)}"] if self.name else []),
            f"about: {_quoted(self.about)}" if self.about else "# about: Your topic, in a sentence",
            *([f"model: {self.model}  # it reads your sentence's language"] if self.model else []),
            "",
            "liked:  # arXiv ids, DOIs, links and library files",
            *(f"  - {_like(typed)}" for typed in self.liked),
            "",
            "sources:  # where new papers come from",
            *sources,
            "",
            "# follow: {authors: [], keywords: []}  # shown in a section of their own",
            "# mute: {authors: [], keywords: []}    # never shown",
            "",
            "digest:",
            '  at: "08:00"',
            "  days: mon-fri",
            f"  timezone: {_quoted(get_localzone_name() or 'UTC')}",
            "  papers: 10",
        ]
        return "\n".join(lines) + "\n"

    def profile(self) -> Profile:
        try:
            return parse_profile(self.text(), self.path)
        except ProfileError as error:
            place = re.escape(str(self.path)) + r":\d+: "  # a line that nobody has seen yet
            raise ProfileError(*(re.sub(place, "", line) for line in error.problems)) from None

    def with_proposals(self, proposals: Sequence[Proposal]) -> "ProfileDraft":
        """A library's categories and ISSNs may be wrong, and those are left out."""
        return replace(self, sources=[one for one in proposals if self._accepts(one)])

    def write(self) -> None:
        text = self.text()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("x", encoding="utf-8", errors="replace") as file:
                file.write(text)
        except OSError as error:
            raise UsageError(
                f"{self.path} cannot be written: {error.strerror}. Name another with --profile."
            ) from error

    def _accepts(self, proposal: Proposal) -> bool:
        try:
            replace(self, sources=[proposal]).profile()
        except ProfileError:
            return False
        return True


# Likelier a mistyped category, identifier or file than a word of a journal's name.
_CODE = re.compile(r"\w{0,2}|[a-z]+-[a-z]{2,4}|\S*([./:\\]\S|\d)\S*")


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
    path = expanded(text.removeprefix("file:"))
    if path.exists():
        return Proposal("file", str(path.absolute()))
    if name := proceedings_named(text):
        return Proposal("proceedings", name)
    words = re.split(r"[,;+\s]+", text.strip())
    is_code = all(word.lower() in ARXIV or _CODE.fullmatch(word) for word in words)
    return Proposal("arxiv" if is_code else "journal", text.strip())


def send_test(workspace: Workspace, name: str, url: str) -> None:
    from recommender.messages.channels import Destination

    secrets.remember(url := secrets.expand(url, workspace.settings))
    note = "This is a test. Your digests will arrive here."
    Destination(url, workspace.settings).notify(name, workspace.clock().date(), [note])


def add_channel(workspace: Workspace, draft: ProfileDraft, url: str) -> Path | None:
    """The address goes into the secrets file, which is returned, unless it names its secrets."""
    start = url.lower().removeprefix("${")[:24]
    label = "mail" if start.startswith("mail") else "slack" if "slack" in start else "channel"
    names = (f"{label.upper()}_URL{f'_{n}' if n > 1 else ''}" for n in itertools.count(1))
    name = next(name for name in names if secrets.lookup(name, workspace.settings) in (None, url))
    file = None if "${" in url else secrets.store_secret(name, url, workspace.settings)
    entry = f"${{{name}}}  # set in {secrets.FILE_NAME}" if file else _quoted(url)
    with draft.path.open("a", encoding="utf-8") as profile:
        profile.write(f"\nchannels:\n  {label}: {entry}\n")
    return file


def _like(typed: str | LiveLibrary) -> str:
    if isinstance(typed, AuthorLibrary):
        return f"{'openalex' if typed.orcid.startswith('A') else 'orcid'}: {_quoted(typed.orcid)}"
    if not isinstance(typed, str):
        return f"zotero: {json.dumps(typed.zotero.model_dump(exclude_defaults=True))}"
    if identifier := identifiers.parse(f"pmid:{typed}" if typed.isdecimal() else typed):
        return _quoted(identifier)
    path = expanded(typed)
    if not path.exists():
        raise UsageError(
            f"{typed} is neither a file nor a full name, ORCID iD, arXiv id, DOI or PMID. "
            "Correct it, or give a sentence with --about."
        )
    return f"file: {_quoted(str(path.absolute()))}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # a JSON string is a YAML string


def _comment(text: str) -> str:
    return f"  # {' '.join(text.split())}" if text else ""
