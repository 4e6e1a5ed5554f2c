"""The sources that a reader follows, as the store has them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from recommender.ingest.refresh import ALERTS, file_key, owner_of
from recommender.profile import FileSource, Profile, ZoteroLibrary, expand_paths
from recommender.profile.schema import LiveLibrary
from recommender.settings import Settings
from recommender.sources import Source, sources_for
from recommender.store.listings import SourceState
from recommender.store.tables import PROCEEDINGS

LONG_SILENCE = timedelta(days=14)

Survey = Mapping[tuple[int, str], SourceState]


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    watched: bool
    """A list that was found in a folder or by a glob, and not named."""


@dataclass(frozen=True, slots=True)
class Followed:
    state: SourceState
    file: File | None = None

    @property
    def is_whole(self) -> bool:
        """A file or proceedings: all of it is new to a reader who adds it, however old it is."""
        return bool(self.file) or self.state.key.startswith(PROCEEDINGS)

    def silent_since(self, started_at: datetime, now: datetime) -> datetime | None:
        """If the service answers, and yet has listed nothing for long."""
        since = self.state.latest or started_at
        lists_papers = not self.is_whole and not self.state.key.startswith(("zotero:", "author:"))
        answers = self.state.succeeded_at and not self.state.error
        return since if lists_papers and answers and now - since >= LONG_SILENCE else None


def live_sources(profile: Profile, settings: Settings) -> list[Source]:
    specs = (spec for spec in profile.sources if not isinstance(spec, FileSource))
    return list({s.key: s for spec in specs for s in sources_for(spec, settings)}.values())


def remote_libraries(profile: Profile, settings: Settings) -> list[Source]:
    """Without the Zotero on this machine, which is rightly closed most of the time."""
    likes = [*profile.liked, *profile.disliked]
    likes += [like for interest in profile.interests.values() for like in interest.liked]
    live = (like for like in likes if isinstance(like, LiveLibrary))
    specs = (like for like in live if not (isinstance(like, ZoteroLibrary) and like.zotero.local))
    return list({s.key: s for spec in specs for s in sources_for(spec, settings)}.values())


def files_of(profile: Profile) -> list[File]:
    return list({file.path: file for file in _files(profile)}.values())


def followed(reader: int, live: list[Source], files: list[File], survey: Survey) -> list[Followed]:
    """One that has never been read has an id of 0, under which nothing is listed."""

    def state(owner: int, key: str, label: str) -> SourceState:
        return survey.get((owner, key)) or SourceState(0, owner, key, label)

    uploaded = survey.get((reader, ALERTS))
    return [
        *([Followed(uploaded, File(Path(uploaded.label), watched=False))] if uploaded else []),
        *(Followed(state(owner_of(s, reader), s.key, s.label)) for s in live),
        *(Followed(state(reader, file_key(f.path), f.path.name), f) for f in files),
    ]


def _files(profile: Profile) -> Iterator[File]:
    for spec in profile.sources:
        if isinstance(spec, FileSource):
            for path in expand_paths(spec.file):
                yield File(path, path != spec.file and path.suffix.lower() not in (".eml", ".pdf"))
