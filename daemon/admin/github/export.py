"""Profiles and their history as they may leave this machine: no secret, draft or raw file."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from recommender import formats, secrets
from recommender.errors import DeliveryError, FormatError
from recommender.formats import manuscripts, opml
from recommender.messages.channels import channels_of, destination
from recommender.paper import Paper
from recommender.profile import Profile, expand_paths, load_profile
from recommender.profile.libraries import LibraryFile, ZoteroLibrary
from recommender.profile.section import Section
from recommender.profile.sources import FileSource, OpmlSource
from recommender.reader import transfer
from recommender.reader.library import sync_library
from recommender.reader.readers import open_reader
from recommender.settings import Settings
from recommender.sources.feed import is_private
from recommender.text import fold
from recommender.workspace import Workspace

LOCAL = re.compile(r"[/@](localhost|127\.0\.0\.1|\[::1\])(?![\w.-])")
_NAMED_SECRET = re.compile(r"([?&;][\w-]+=)?\$\{\s*\w+\s*\}")
# A word that mixes letters and digits, or a long one in mixed case. A wrong guess costs a secret.
_TOKEN = re.compile(r"(?=[^\W_]*\d)(?=\d*[^\W\d_])[^\W_]{8,}|(?=\w*[a-z][A-Z])\w{16,}|\d{12,}")


@dataclass
class Export:
    """Writes `profiles/` and `state/` into a folder."""

    settings: Settings
    folder: Path
    warnings: list[str] = field(default_factory=list)
    contents: dict[str, str] = field(default_factory=dict)
    """What each file holds, by its path in the folder."""
    _draft_marks: set[str] = field(default_factory=set)
    """The titles, starts of abstracts and identifiers that were read in the drafts."""

    def add(self, profiles: list[Profile]) -> None:
        for path in (path for profile in profiles for path in profile.watch.drafts):
            for paper in _readings(path):
                self._draft_marks.update(_openings(paper), paper.identifiers)
        for profile in profiles:
            self._add_reader(profile)
        self.contents["state/"] = "your votes, likes, reading list and the papers that were sent"

    def _add_reader(self, profile: Profile) -> None:
        """Write a reader's profile and history, so that nothing is sent a second time."""
        with Workspace(self.settings) as here:
            reader = open_reader(here, profile)
            sync_library(here, reader, fetch=False)
            history = transfer.History.model_validate_json(transfer.export_json(here, reader))
        moved = load_profile(self._add_profile(reader.profile))
        with TemporaryDirectory() as data:
            apart = {"state": self.folder / "state", "data_dir": Path(data), "database_url": None}
            with Workspace(self.settings.model_copy(update=apart)) as there:
                text = self._without_drafts(history).model_dump_json()
                transfer.import_json(there, open_reader(there, moved), text.encode(), profile.name)

    def _add_profile(self, profile: Profile) -> Path:
        dumped = profile.model_dump(mode="json", exclude_defaults=True, exclude={"path"})
        (content,) = self._carried(profile, dumped, profile.name)
        content["digest"] = content.get("digest", {}) | {"timezone": str(profile.digest.zone)}
        for name, channel in content.get("channels", {}).items():
            channel |= profile.channels[name].model_dump(include={"shared"}, exclude_unset=True)
            with suppress(DeliveryError):  # _defaults.yaml, which may be the only sign, stays here
                channel["shared"] = not destination(profile, name, self.settings).is_personal
        if not channels_of(profile):
            self.warnings.append(f"{profile.name} gets no messages until it has `channels:`.")
        text = yaml.safe_dump(content, allow_unicode=True, sort_keys=False)
        return self._write(f"{profile.name}.yaml", text, "the profile, with secrets by name only")

    def _carried(self, value: object, dumped: Any, place: str) -> list[Any]:
        """What takes the place of a part of a profile: mostly itself, and nothing if it stays.

        It goes by the schema: a `Path` is this machine's, and a field without a repr is a secret.
        """
        match value:
            case LibraryFile(file=path) | FileSource(file=path):
                return [dumped | {"file": name} for name in self._papers_in(path)]
            case OpmlSource(opml=path):
                return [{"feed": self._reference(a, f"{place}.feed")} for a in opml.read_file(path)]
            case ZoteroLibrary(zotero=account) if account.local:
                self.warnings.append(
                    "GitHub cannot reach the Zotero on this machine. Its present papers still "
                    "count; to follow it, write `zotero: {user: NUMBER, key: ...}` in the profile."
                )
                return []
            case Path():
                self.warnings.append(f"{place} is left out, since {value} stays on this machine.")
                return []
            case tuple():
                pairs = zip(value, dumped, strict=True)
                items = [item for pair in pairs for item in self._carried(*pair, place)]
                return [items] if items or not value else []
            case Section() | dict():
                fields = type(value).model_fields if isinstance(value, Section) else {}
                content = {}
                for key, written in dumped.items():
                    if isinstance(written, str) and key in fields and not fields[key].repr:
                        content[key] = self._reference(written, f"{place}.{key}")
                    else:
                        for kept in self._carried(dict(value)[key], written, f"{place}.{key}"):
                            content[key] = kept
                return [content] if content or not dumped else []
        return [dumped]

    def _reference(self, value: str, place: str) -> str:
        """Move a secret that is written out to `secrets.env`, and give its `${NAME}`."""
        rest = _NAMED_SECRET.sub("", value)
        if LOCAL.search(rest):
            self.warnings.append(f"{place} is an address on this machine, out of GitHub's reach.")
        is_plain = not (is_private(rest) or _TOKEN.search(rest))
        if not rest or (place.endswith((".feed", ".summaries.url")) and is_plain):
            return value
        value = secrets.expand(value, self.settings)
        name = secrets.free_name("SECRET", value, self.settings)
        file = secrets.store_secret(name, value, self.settings)
        self.warnings.append(f"{place} may hold a secret, so it became ${{{name}}}, set in {file}.")
        return f"${{{name}}}"

    def _papers_in(self, path: Path) -> list[str]:
        """Write what was read in a file or folder. Gives the new file's name, if there is one."""
        read = formats.read_files(expand_paths(path)).papers
        papers = [paper for paper in read if not self._is_draft(paper)]
        if not papers:
            self.warnings.append(f"{path} is left out, since it holds no paper that may be pushed.")
            return []
        records = (asdict(paper) | {"id": paper.given_id} for paper in papers)
        text = "".join(f"{json.dumps(record, default=str)}\n" for record in records)
        name = f"papers/{len(self.contents) + 1}-{re.sub(r'[^A-Za-z0-9_-]', '', path.stem)}.jsonl"
        self._write(name, text, f"the titles, abstracts and tags of {len(papers)} papers in {path}")
        return [name]

    def _is_draft(self, paper: Paper | transfer.PaperEntry) -> bool:
        """Whether it has a draft's text. A copy may lie elsewhere, or under another name."""
        is_published = paper.identifiers and self._draft_marks.isdisjoint(paper.identifiers)
        return not is_published and not self._draft_marks.isdisjoint(_openings(paper))

    def _without_drafts(self, history: transfer.History) -> transfer.History:
        """The history without drafts, and without reasons and notes, which may quote one."""
        kept = [n for n, entry in enumerate(history.papers) if not self._is_draft(entry)]
        index = {old: new for new, old in enumerate(kept)}
        for message in history.sent:
            message.label, message.notes = "", []
            message.papers = [
                transfer.SentEntry(paper=index[sent.paper], score=sent.score)
                for sent in message.papers
                if sent.paper in index
            ]
        return history.model_copy(update={"papers": [history.papers[n] for n in kept]})

    def _write(self, name: str, text: str, description: str) -> Path:
        file = self.folder / "profiles" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
        self.contents[f"profiles/{name}"] = description
        return file


def _readings(draft: Path) -> list[Paper]:
    """What a library would make of a draft, of the files that it includes, and of its PDF."""
    files, found = manuscripts.Files(draft.name, draft.parent), []
    with suppress(FormatError):
        found.append(manuscripts.read(files.read(draft), files).paper)
    parts = [one for one in files.opened if one.suffix.lower() in manuscripts.SUFFIXES]
    for file in {draft, draft.with_suffix(".pdf"), *parts}:
        papers = formats.read_files([file]).papers
        # Among several, those with identifiers are the works that it cites.
        found += (paper for paper in papers if len(papers) == 1 or not paper.identifiers)
    return found


def _openings(paper: Paper | transfer.PaperEntry) -> set[str]:
    return {fold(paper.title), fold(paper.abstract[:200])} - {""}
