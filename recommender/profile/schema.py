"""What a profile may say."""

import datetime as dt
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class IdentifiedPaper(Section):
    id: str  # canonical: arxiv:..., doi:..., pmid:...


class InlinePaper(Section):
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    url: str = ""


class Selection(Section):
    tags: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    years: tuple[tuple[int, int], ...] = ()  # inclusive ranges


class Library(Section):
    include: Selection | None = None
    exclude: Selection | None = None


class LibraryFile(Library):
    file: Path  # absolute once loaded; may be a folder or a glob


class ZoteroAccount(Section):
    user: str = ""
    group: str = ""
    local: bool = False
    collection: str = ""
    key: str = ""  # may hold ${NAME}


class ZoteroLibrary(Library):
    zotero: ZoteroAccount


Liked = IdentifiedPaper | InlinePaper | LibraryFile | ZoteroLibrary


class Interest(Section):
    about: str = ""
    liked: tuple[Liked, ...] = ()


class Rules(Section):
    authors: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


class ArxivSource(Section):
    arxiv: tuple[str, ...]
    cross_lists: bool = True


class BiorxivSource(Section):
    biorxiv: tuple[str, ...]


class MedrxivSource(Section):
    medrxiv: tuple[str, ...]


class PubmedSource(Section):
    pubmed: str


class JournalSource(Section):
    journal: tuple[str, ...]  # ISSNs


class FeedSource(Section):
    feed: str  # may hold ${NAME}


class FileSource(Section):
    file: Path  # absolute once loaded; may be a folder or a glob


LiveSource = ArxivSource | BiorxivSource | MedrxivSource | PubmedSource | JournalSource | FeedSource


class Schedule(Section):
    at: dt.time = dt.time(8)
    days: tuple[Day, ...] = DAYS
    timezone: str = ""  # empty: the machine's
    papers: int = 10


class Alerts(Section):
    per_week: float = 0
    quiet: tuple[dt.time, dt.time] | None = None


class Channel(Section):
    url: str  # may hold ${NAME}
    send: tuple[Literal["digests", "alerts"], ...] = ("digests", "alerts")


class Profile(Section):
    name: str
    path: Path | None = None
    about: str = ""
    liked: tuple[Liked, ...] = ()
    disliked: tuple[Liked, ...] = ()
    interests: dict[str, Interest] = {}
    follow: Rules = Rules()
    mute: Rules = Rules()
    sources: tuple[LiveSource | FileSource, ...] = ()
    digest: Schedule = Schedule()
    alerts: Alerts = Alerts()
    channels: dict[str, Channel] = {}
    email: str = ""
    paused: bool = False
