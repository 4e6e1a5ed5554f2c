"""Writing a first profile, and giving it a channel. No file is ever overwritten."""

import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tzlocal import get_localzone_name

from recommender import identifiers, secrets
from recommender.digest.message import Message
from recommender.errors import ProfileError, UsageError
from recommender.paths import expanded
from recommender.profile import Profile, parse_profile
from recommender.usecases.starting.proposals import Proposal
from recommender.usecases.workspace import Workspace

SOURCE_EXAMPLES = (
    "arxiv: [cs.LG, stat.ML]",
    "biorxiv: [neuroscience]",
    "pubmed: crispr AND review[pt]",
    "feed: https://example.org/new.atom",
)


@dataclass(frozen=True, slots=True)
class Draft:
    path: Path
    name: str = ""
    about: str = ""
    liked: Sequence[str] = ()
    """Files and identifiers, as they were typed."""
    sources: Sequence[Proposal] = field(default_factory=tuple)

    def text(self) -> str:
        sources = [
            f"  - {source.kind}: {_quoted(source.value)}{_comment(source.reason)}"
            for source in self.sources
        ] or [f"  # - {example}" for example in SOURCE_EXAMPLES]
        lines = [
            "# What you like, where to look, and how to tell you. Edit it at any time.",
            *([f"name: {_quoted(self.name)}"] if self.name else []),
            f"about: {_quoted(self.about)}" if self.about else "# about: Your topic, in a sentence",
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

    def with_proposals(self, proposals: Sequence[Proposal]) -> "Draft":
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


def typed_source(text: str) -> Proposal:
    """`cs.LG`, `biorxiv:neuroscience`, an ISSN, a feed's address or a file."""
    kind, colon, value = text.strip().partition(":")
    if colon and kind.lower() in ("arxiv", "biorxiv", "medrxiv", "pubmed", "journal", "feed"):
        return Proposal(kind.lower(), value.strip())
    if kind.lower() in ("http", "https"):
        return Proposal("feed", text.strip())
    if re.fullmatch(r"\d{4}-?\d{3}[\dXx]", text.strip()):
        return Proposal("journal", text.strip())
    path = expanded(text.removeprefix("file:"))
    return Proposal("file", str(path.absolute())) if path.exists() else Proposal("arxiv", text)


def send_test(workspace: Workspace, name: str, url: str) -> None:
    from recommender.channels import Destination

    secrets.remember(url)
    note = "This is a test. Your digests will arrive here."
    message = Message("notice", name, workspace.clock().date(), [], [note])
    channel = Destination(url, workspace.settings)
    for part in channel.parts(message):
        channel.send(part)


def add_channel(workspace: Workspace, draft: Draft, url: str) -> Path:
    """The address goes into the secrets file, which is returned; the profile only names it."""
    label = "mail" if url.startswith("mailto") else "slack" if "slack" in url[:24] else "channel"
    names = (f"{label.upper()}_URL{f'_{n}' if n > 1 else ''}" for n in itertools.count(1))
    name = next(name for name in names if secrets.lookup(name, workspace.settings) in (None, url))
    file = secrets.store_secret(name, url, workspace.settings)
    with draft.path.open("a", encoding="utf-8") as profile:
        profile.write(f"\nchannels:\n  {label}: ${{{name}}}  # set in {secrets.FILE_NAME}\n")
    return file


def _like(typed: str) -> str:
    if identifier := identifiers.parse(f"pmid:{typed}" if typed.isdecimal() else typed):
        return _quoted(identifier)
    path = expanded(typed)
    if not path.exists():
        raise UsageError(
            f"{typed} is neither a file nor an arXiv id, DOI or PMID. Correct it, or give a "
            "sentence with --about."
        )
    return f"file: {_quoted(str(path.absolute()))}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # a JSON string is a YAML string


def _comment(text: str) -> str:
    return f"  # {' '.join(text.split())}" if text else ""
