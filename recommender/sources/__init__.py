"""Papers from services: a module for each, behind one HTTP client. None uses the database."""

from collections.abc import Callable, Iterable
from typing import Any

from recommender.profile import libraries, sources
from recommender.settings import Settings
from recommender.sources.arxiv.category import ArxivCategory
from recommender.sources.author import author_sources
from recommender.sources.biorxiv import PreprintSubject
from recommender.sources.feed_lists import feeds_in, sources_behind
from recommender.sources.http import Http
from recommender.sources.journal import Journal
from recommender.sources.lookup import look_up
from recommender.sources.proceedings import Proceedings
from recommender.sources.pubmed import PubmedQuery
from recommender.sources.source import Batch, Source
from recommender.sources.zotero import Zotero

__all__ = ["Batch", "Http", "Source", "look_up", "sources_for"]

_SOURCES: dict[type, Callable[[Any, Settings], Iterable[Source]]] = {
    sources.ArxivSource: lambda spec, _: (ArxivCategory(c, spec.cross_lists) for c in spec.arxiv),
    sources.BiorxivSource: lambda spec, _: (PreprintSubject("bioRxiv", s) for s in spec.biorxiv),
    sources.MedrxivSource: lambda spec, _: (PreprintSubject("medRxiv", s) for s in spec.medrxiv),
    sources.PubmedSource: lambda spec, _: [PubmedQuery(spec.pubmed)],
    sources.JournalSource: lambda spec, _: map(Journal, spec.journal),
    sources.ProceedingsSource: lambda spec, _: map(Proceedings, spec.proceedings),
    sources.FeedSource: lambda spec, settings: sources_behind(spec.feed, settings),
    sources.UploadedFeed: lambda spec, settings: sources_behind(
        spec.feed, settings, is_uploaded=True
    ),
    sources.OpmlSource: lambda spec, settings: feeds_in(spec.opml, settings),
    libraries.AuthorLibrary: lambda spec, _: author_sources(spec.orcid),
    libraries.ZoteroLibrary: lambda spec, _: [Zotero(spec.zotero)],
}


def sources_for(
    spec: sources.LiveSource | libraries.LiveLibrary, settings: Settings
) -> list[Source]:
    """One source for each category, subject or ISSN, so that profiles can share them."""
    return list({source.key: source for source in _SOURCES[type(spec)](spec, settings)}.values())
