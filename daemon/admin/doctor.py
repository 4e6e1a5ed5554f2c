"""Trying every part that the service depends on. Nothing is stored, and no position moves."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from daemon.admin import units
from daemon.compose.drafts import NO_CHANNEL
from daemon.compose.summaries import PATIENCE
from daemon.process.embedder import ChildEncoder
from daemon.profiles import ProfileSet
from daemon.voting.reactions import bot_of
from recommender import formats, sample
from recommender.clock import system_clock
from recommender.errors import (
    FormatError,
    MailboxError,
    ProfileError,
    RecommenderError,
    SourceError,
    StoreError,
)
from recommender.ingest.sources import File, walk
from recommender.messages.channels import channels_of, destination, personal_channels
from recommender.messages.mailbox import mailbox_of
from recommender.profile import Profile, expand_paths
from recommender.profile.libraries import LibraryFile, LiveLibrary
from recommender.profile.sources import FileSource
from recommender.profile.summaries import Summaries
from recommender.recommend import groups
from recommender.search import drafts
from recommender.secrets import redact
from recommender.settings import Settings
from recommender.sources import Http, Source
from recommender.sources.citations import OpenAlexCitations
from recommender.sources.summaries import summarise
from recommender.store import backups, listings, readers
from recommender.store.database import Store
from recommender.store.tables import PUBLIC
from recommender.voting import saving

LOW_DISK = 200 * 2**20


@dataclass(frozen=True, slots=True)
class Check:
    part: str
    """profile, store, model, source, channel, or a key of the profile such as save_to."""
    ok: bool
    summary: str


def examine(settings: Settings, send_test: bool) -> Iterator[Check]:
    profile_set = ProfileSet(settings.profiles_path)
    yield from (Check("profile", False, redact(why)) for why in profile_set.problems_or_none_found)
    for profile in profile_set.profiles:
        yield _try("profile", profile.name, partial(_profile, profile))
        if units.launchd_agent().exists():
            yield from (Check("profile", False, why) for why in units.refused_to_launchd(profile))
    yield (store := _try("store", "", partial(_store, settings)))
    models = {profile.model or settings.model for profile in profile_set.profiles}
    for model in sorted(models or [settings.model]):
        yield _try("model", "", partial(_model, settings.model_copy(update={"model": model})))
    yield from _sources(settings, profile_set.profiles, store.ok)
    for profile in profile_set.profiles:
        for name in channels_of(profile):
            trial = partial(_channel, settings, profile, name, profile_set.profiles, send_test)
            yield _try("channel", f"{name} of {profile.name}", trial)
    with closing(Http(settings, patient=False)) as http:
        for profile in profile_set.profiles:
            for part, attempt in _extras(http, profile, profile_set.profiles):
                yield _try(part, profile.name, attempt)
    if find_spec("mcp"):
        yield _try("mcp", "", _mcp)


def _mcp() -> str:
    import_module("recommender.cli.mcp_server")  # which refuses an SDK that is too old
    return "the SDK loads, so `recommend mcp` can serve an assistant"


def _extras(
    http: Http, profile: Profile, everyone: list[Profile]
) -> Iterator[tuple[str, Callable[[], str]]]:
    yield from (("save_to", partial(saving.check, http, target)) for target in profile.save_to)
    if not profile.members and _asks_for_mailbox(profile, http.settings):
        yield "replies", partial(_replies, http.settings, profile, everyone)
    for name in (name for name, channel in profile.channels.items() if channel.voter):
        yield "voter", partial(_voter, http.settings, profile, name)
    for path in profile.watch.drafts:
        yield "draft", partial(_draft, http.settings, path, profile, everyone)
    if entries := profile.watch.citations:
        yield "citations", _online(http, _citations, entries[0])
    if profile.summaries:
        yield "summaries", _online(http, _summary, profile.summaries)
    if profile.members:
        names = [one.name for one in groups.members_among(profile, everyone) if one.groups]
        yield "members", lambda: f"ranks for {', '.join(names) or 'nobody'}"


def _asks_for_mailbox(profile: Profile, settings: Settings) -> bool:
    try:
        return mailbox_of(profile, settings) is not None
    except MailboxError:
        return True


def _replies(settings: Settings, profile: Profile, everyone: list[Profile]) -> str:
    if mailbox := mailbox_of(profile, settings):
        mailbox.check()
    personal = personal_channels(profile, settings, everyone)
    if not any(destination(profile, name, settings).is_mail for name in personal):
        return "the mailbox can be read, but only a personal mail channel takes votes"
    return "the mailbox can be read"


def _voter(settings: Settings, profile: Profile, channel: str) -> str:
    bot_of(profile, channel, settings)
    return f"the reactions in {channel} are polled; `status` says how that goes"


def _draft(settings: Settings, path: Path, profile: Profile, everyone: list[Profile]) -> str:
    draft = drafts.read(path)
    personal = ", ".join(personal_channels(profile, settings, everyone))
    told = f"is watched through {personal}." if personal else f"can be read. {NO_CHANNEL}"
    return " ".join([f"{draft.name} {told}", *draft.warnings])


def _citations(http: Http, entry: str) -> str:
    *_, last = OpenAlexCitations([entry], per_day=5, per_fetch=1).fetch(http, {}, system_clock())
    if last.warnings:
        raise SourceError(" ".join(last.warnings))
    return f"OpenAlex answers for {entry}"


def _summary(http: Http, endpoint: Summaries) -> str:
    paper = formats.read_file(sample.PAPERS).papers[0]
    if not (summary := summarise(http.within(PATIENCE), endpoint, paper)):
        raise SourceError(f"{endpoint.model} wrote no summary. Try another model.")
    return f"{endpoint.model} writes “{summary}”"


def _online(http: Http, trial: Callable[..., str], *arguments: object) -> Callable[[], str]:
    """A trial that asks a service, and so is skipped while offline."""
    return lambda: "not asked while offline" if http.settings.offline else trial(http, *arguments)


def _try(part: str, name: str, trial: Callable[[], str]) -> Check:
    try:
        ok, summary = True, trial()
    except RecommenderError as error:
        ok, summary = False, str(error)
    return Check(part, ok, redact(f"{name}: {summary}" if name else summary))


def _profile(profile: Profile) -> str:
    if not profile.sources:
        raise ProfileError(f"{profile.path} has no `sources:`. Add some, such as `- arxiv: cs.LG`.")
    for library in profile.all_entries:
        if isinstance(library, LibraryFile):
            if not expand_paths(library.file):
                raise ProfileError(f"no file matches {library.file}. Correct the path.")
            _files(library.file)
    if profile.paused or not channels_of(profile):
        return "is paused" if profile.paused else "has no channel, so it gets no messages"
    digest = profile.digest
    return f"{digest.papers} papers at {digest.at:%H:%M} {digest.zone} on {', '.join(digest.days)}"


def _store(settings: Settings) -> str:
    with closing(Store.open(settings)) as store:
        with store.write():
            pass
        if damage := backups.damage(store):
            raise StoreError(f"{store.place} is damaged: {damage}. Restore a backup.")
    if store.file and (free := shutil.disk_usage(store.file).free) < LOW_DISK:
        raise StoreError(f"{store.place} has {free >> 20} MB left on its disk. Free some space.")
    return f"{store.place} can be read and written"


def _model(settings: Settings) -> str:
    if settings.model.lower() == "none":
        return "none is set, so papers are ranked by TF-IDF alone"
    with closing(ChildEncoder(settings)) as encoder:
        size = encoder.encode(["A sentence to embed."]).shape[1]
    return f"{settings.model} gives vectors of {size} numbers"


def _sources(settings: Settings, profiles: list[Profile], has_store: bool) -> Iterator[Check]:
    tried: set[object] = set()
    with closing(Http(settings, patient=False)) as http:
        for profile in profiles:
            libraries = (entry for entry in profile.all_entries if isinstance(entry, LiveLibrary))
            for spec in (*profile.sources, *libraries):
                trials = {
                    one.key: (one.label, _online(http, _fetch, one, profile, has_store))
                    for one in walk([spec], settings)
                    if not isinstance(one, File)
                }
                if isinstance(spec, FileSource):  # a folder is told of as a whole
                    trials[str(spec.file)] = str(spec.file), partial(_files, spec.file)
                yield from (_try("source", *trials[key]) for key in trials if key not in tried)
                tried.update(trials)


def _files(pattern: Path) -> str:
    files = expand_paths(pattern)
    if not files and not pattern.is_dir():  # an empty folder is being watched
        raise FormatError("no file matches it. Put one there, or correct the path.")
    return f"{sum(len(formats.read_file(file).papers) for file in files)} papers"


def _fetch(http: Http, source: Source, profile: Profile, has_store: bool) -> str:
    position = _position(http.settings, source, profile) if has_store else {}
    batch = next(iter(source.fetch(http, position, system_clock())), None)
    return " ".join(["answers.", *(batch.losses + batch.warnings if batch else [])])


def _position(settings: Settings, source: Source, profile: Profile) -> dict[str, object]:
    """How far the daemon has read the source, so that a trial need not fetch a whole week."""
    with closing(Store.open(settings)) as store, store.read() as db:
        reader = readers.find(db, profile.name)
        owner = reader.id if reader and source.private else PUBLIC
        row = listings.find_source(db, owner, source.key)
        return row.position if row else {}


def _channel(
    settings: Settings, profile: Profile, name: str, everyone: list[Profile], send_test: bool
) -> str:
    target = destination(profile, name, settings, everyone)
    kind = "personal" if target.is_personal else "shared, so it gets no likes, vote links or drafts"
    if not send_test:
        return f"{kind}; its address is usable; --send-test tries it"
    if profile.paused:
        return f"{kind}; its address is usable; a paused profile gets no test"
    note = f"This is a test. Messages for {profile.name} arrive here."
    today = system_clock().astimezone(profile.digest.zone).date()
    target.notify(profile.name, today, [note], "A test")
    return f"{kind}; a test message was accepted"
