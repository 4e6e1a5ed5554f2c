"""Papers from services: a module for each, behind one HTTP client. Knows nothing of the store."""

from recommender.sources.feed import download, feed_source
from recommender.sources.http import Http
from recommender.sources.lookup import Lookup, look_up
from recommender.sources.source import Batch, Source
from recommender.sources.table import sources_for

__all__ = [
    "Batch",
    "Http",
    "Lookup",
    "Source",
    "download",
    "feed_source",
    "look_up",
    "sources_for",
]
