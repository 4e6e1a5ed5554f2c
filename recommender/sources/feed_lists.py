"""The sources that an OPML file, or the address of one feed, stands for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from recommender.errors import FormatError, SourceError
from recommender.files import printable
from recommender.formats import opml
from recommender.profile.sources import ArxivSource, BiorxivSource, MedrxivSource
from recommender.settings import Settings
from recommender.sources.arxiv.category import ArxivCategory
from recommender.sources.biorxiv import PreprintSubject
from recommender.sources.feed import FollowedFeed
from recommender.sources.http import Http
from recommender.sources.source import Batch, Source, Stored

_ARXIV = re.compile(r"https?://(?:\w+\.)?arxiv\.org/(?:rss|atom)/([\w.+-]+)/?(?:\?version=[\d.]+)?")
_PREPRINTS = re.compile(r"https?://connect\.(bio|med)rxiv\.org/\w+_xml\.php\?subject=([\w+]+)")


def sources_behind(url: str, settings: Settings, is_uploaded: bool = False) -> list[Source]:
    """The sources for a feed's address. A preprint server's API replaces its one-day feed."""
    with suppress(ValueError):  # a subject that we do not know
        if match := _ARXIV.fullmatch(url):
            return [ArxivCategory(name) for name in ArxivSource(arxiv=(match[1],)).arxiv]
        if match := _PREPRINTS.fullmatch(url):
            named = tuple(match[2].split("+"))
            if match[1] == "bio":
                return [PreprintSubject("bioRxiv", s) for s in BiorxivSource(biorxiv=named).biorxiv]
            return [PreprintSubject("medRxiv", s) for s in MedrxivSource(medrxiv=named).medrxiv]
    return [FollowedFeed(url, settings, is_uploaded)]


def feeds_in(path: Path, settings: Settings) -> list[Source]:
    try:
        return [source for url in opml.read_file(path) for source in sources_behind(url, settings)]
    except FormatError as error:
        return [_Unreadable(path, str(error))]


class _Unreadable:
    """A source that always fails, so that an unreadable OPML file stops no other source."""

    private = True
    host = "OPML"
    interval = timedelta(0)

    def __init__(self, path: Path, problem: str) -> None:
        self.key, self.label = f"opml:{printable(path)}", printable(path.name)
        self._problem = problem

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        raise SourceError(self._problem)
