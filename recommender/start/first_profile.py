"""The text of a first profile, and its channel."""

import json
import os
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tzlocal import get_localzone_name

from recommender import identifiers, secrets
from recommender.errors import ProfileError, UsageError
from recommender.files import exists, expanded, writing
from recommender.messages.channels import Destination
from recommender.paper import short_hash
from recommender.profile import Profile, parse_profile
from recommender.profile.libraries import AuthorLibrary, LiveLibrary
from recommender.settings import Settings
from recommender.start.proposals import Proposal
from recommender.workspace import Workspace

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
    sources: Sequence[Proposal] = ()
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
        """The draft with the valid proposals as its sources. A library's may be wrong."""
        valid = []
        for proposal in proposals:
            with suppress(ProfileError):
                replace(self, sources=[proposal]).profile()
                valid.append(proposal)
        return replace(self, sources=valid)

    def write(self) -> None:
        text = self.text()
        with writing(self.path, "Name another with --profile."):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("x", encoding="utf-8", errors="replace") as file:
                file.write(text)


def send_test(workspace: Workspace, name: str, url: str) -> None:
    secrets.remember(url := secrets.expand(url, workspace.settings))
    note = "This is a test. Your digests will arrive here."
    Destination(url, workspace.settings).notify(name, workspace.clock().date(), [note])


def add_channel(
    workspace: Workspace,
    draft: ProfileDraft,
    url: str,
    keys: Mapping[str, object],
    replies: bool | str,
) -> Path | None:
    """Add the channel. Unless its URL names secrets, it goes into the file that is returned."""
    start = url.lower().removeprefix("${")[:24]
    label = "mail" if start.startswith("mail") else "slack" if "slack" in start else "channel"
    file = None
    if "${" not in url:
        url, file = _as_secret(f"{label.upper()}_URL", url, workspace.settings)
    if isinstance(replies, str):
        replies = _as_secret("IMAP_URL", replies, workspace.settings)[0]
    lines = ["", "channels:", f"  {label}:"]
    lines += [f"    {key}: {json.dumps(value)}" for key, value in {"url": url, **keys}.items()]
    if replies:
        lines += ["", f"replies: {json.dumps(replies)}  # read votes from the channel's mailbox"]
    with draft.path.open("a", encoding="utf-8") as profile:
        profile.write("\n".join(lines) + "\n")
    return file


def _as_secret(name: str, value: str, settings: Settings) -> tuple[str, Path]:
    """Store a value under this name, or a free one. Gives the reference to it, and its file."""
    if secrets.lookup(name, settings) not in (None, value):
        name = secrets.free_name(name, value, settings)
    return f"${{{name}}}", secrets.store_secret(name, value, settings)


def out_of_downloads(typed: Sequence[str], profile: Path, settings: Settings) -> dict[str, str]:
    """On macOS, copy the files in Downloads to where a service may read. Gives each one's copy."""
    copies: dict[str, str] = {}
    for text in typed if sys.platform == "darwin" else ():
        file = expanded(text).absolute()
        if file.is_relative_to(Path.home() / "Downloads") and os.path.isfile(file):  # noqa: PTH113 (never raises)
            folder = settings.config_dir / "files" / short_hash(str(profile), str(file), length=6)
            folder.mkdir(parents=True, exist_ok=True)
            copies[text] = shutil.copy(file, str(folder.absolute()))
    return copies


def _like(typed: str | LiveLibrary) -> str:
    if isinstance(typed, AuthorLibrary):
        return f"{'openalex' if typed.orcid.startswith('A') else 'orcid'}: {_quoted(typed.orcid)}"
    if not isinstance(typed, str):
        return f"zotero: {json.dumps(typed.zotero.model_dump(exclude_defaults=True))}"
    if identifier := identifiers.parse(f"pmid:{typed}" if typed.isdecimal() else typed):
        return _quoted(identifier)
    if not exists(typed):
        raise UsageError(
            f"{typed} is neither a file nor a full name, ORCID iD, arXiv id, DOI or PMID. "
            "Correct it, or give a sentence with --about."
        )
    return f"file: {_quoted(str(expanded(typed).absolute()))}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # a JSON string is a YAML string


def _comment(text: str) -> str:
    return f"  # {' '.join(text.split())}" if text else ""
