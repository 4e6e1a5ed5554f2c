"""The services that the daemon fetches for a reader."""

from collections.abc import Iterable

from recommender.ingest.sources import Entry, File, walk
from recommender.profile import Profile
from recommender.profile.libraries import LiveLibrary, ZoteroLibrary
from recommender.profile.sources import FileSource
from recommender.settings import Settings
from recommender.sources import Source


def live_sources(profile: Profile, settings: Settings) -> list[Source]:
    return _services((one for one in profile.sources if not isinstance(one, FileSource)), settings)


def remote_libraries(profile: Profile, settings: Settings) -> list[Source]:
    """The reader's live libraries, except the Zotero on this machine, which is mostly closed."""
    live = (like for like in profile.all_entries if isinstance(like, LiveLibrary))
    remote = (like for like in live if not (isinstance(like, ZoteroLibrary) and like.zotero.local))
    return _services(remote, settings)


def files_of(profile: Profile, settings: Settings) -> list[File]:
    found = walk((one for one in profile.sources if isinstance(one, FileSource)), settings)
    return [one for one in found if isinstance(one, File)]


def _services(entries: Iterable[Entry], settings: Settings) -> list[Source]:
    return [one for one in walk(entries, settings) if not isinstance(one, File)]
