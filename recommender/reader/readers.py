"""A reader: a profile, its history in the store, and the settings changed in the web inbox."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import JsonValue, ValidationError

from recommender.errors import UsageError
from recommender.files import expanded
from recommender.profile import Profile, load_profile, profile_files
from recommender.profile.libraries import LiveLibrary
from recommender.profile.likes import library_at
from recommender.profile.sources import (
    JournalSource,
    ProceedingsSource,
    UploadedFeed,
    proceedings_named,
)
from recommender.profile.watch import Watch
from recommender.reader import history
from recommender.settings import Settings
from recommender.store import readers
from recommender.store.tables import Override, ReaderRow
from recommender.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Reader:
    id: int
    profile: Profile
    """With the settings that were changed in the web inbox."""
    written: Profile
    """As its file has it."""

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def place(self) -> str:
        """How a message points at the profile."""
        return str(self.profile.path or f"The profile {self.name}")


def open_reader(workspace: Workspace, profile: Profile) -> Reader:
    """Find the profile's history, or begin one. Its name is bound to its file."""
    with workspace.store.read() as db:
        row = readers.find(db, profile.name)
    if (
        row is None
        or (row.path, row.traits) != (history.path_of(profile), history.traits_of(profile))
        or standing_overrides(row.overrides, profile) != row.overrides
    ):
        with workspace.store.write() as db:
            row = history.bind(db, profile, workspace.clock())
            row.overrides = standing_overrides(row.overrides, profile)
    return Reader(row.id, as_changed(row, profile), profile)


def change_settings(
    workspace: Workspace,
    reader: Reader,
    changes: Mapping[str, object],
    shown: Mapping[str, object] | None = None,
) -> Reader:
    """Set some of `SETTING_KEYS` in the store. The profile's file is never rewritten.

    With what a form had `shown`, only what was edited in it changes, down to one rule or day.
    """
    with workspace.store.write() as db:
        row = readers.get(db, reader.id)
        if shown is not None:
            now = _values(as_changed(row, reader.written))
            old, new = (_values(_with(reader.written, one)) for one in (shown, changes))
            edited = (key for key in changes if new[key] != old[key])
            changes = {key: _merged(now[key], old[key], new[key]) for key in edited}
        written, wanted = _values(reader.written), _values(_with(reader.written, changes))
        changed = {key: Override(value=wanted[key], file=written[key]) for key in changes}
        row.overrides = standing_overrides(row.overrides | changed, reader.written)
    return open_reader(workspace, reader.written)


def find_profile(workspace: Workspace, named: Path | None) -> Profile:
    """Load a file, or the profile of that name, or the default one."""
    settings = workspace.settings
    path = expanded(named or settings.profile or _only_profile(settings))
    if not path.is_file() and path.name == str(path):
        with workspace.store.read() as db:
            known = readers.find(db, path.name)
        folder = settings.profiles_path
        files = [Path(known.path)] if known else []
        for file in [*files, *(profile_files(folder) if folder.exists() else [])]:
            if file.is_file() and path.name in (file.stem, history.name_in(file)):
                return load_profile(file)
    return load_profile(path)


def _only_profile(settings: Settings) -> Path:
    folder = settings.profiles_path
    found = profile_files(folder) if folder.exists() else []
    mine = [file for file in found if file.stem == "me"] or found
    if len(mine) == 1:
        return mine[0]
    if found:
        raise UsageError(f"{folder} holds several profiles. Choose one with --profile.")
    raise UsageError(
        f"There is no profile in {folder}. Write one with `recommend init`, name one with "
        "--profile, or try `recommend demo`."
    )


SETTING_KEYS = (
    *("about", "paused", "groups", "digest.at", "digest.days", "digest.timezone", "digest.papers"),
    *("follow.authors", "follow.keywords", "mute.authors", "mute.keywords"),
)
SECTIONS = {key.partition(".")[0] for key in SETTING_KEYS}
LINKS = ("libraries", "journals", "citations", "feeds")
"""Settings too: the parts of `liked`, `sources` and `watch` that reach only public services."""
Overrides = dict[str, Override]


def as_changed(row: ReaderRow | None, profile: Profile) -> Profile:
    """The profile with the settings that its reader changed in the web inbox."""
    overrides = standing_overrides(row.overrides if row else {}, profile)
    return _with(profile, {key: change.value for key, change in overrides.items()})


def standing_overrides(overrides: Overrides, profile: Profile) -> Overrides:
    """The changes that still hold. One ends when the file says something else than it did then."""
    if not overrides:
        return {}
    written = _values(profile)
    current = {
        key: Override(value=_reconciled(key, change, written[key]), file=written[key])
        for key, change in overrides.items()
    }
    return {key: change for key, change in current.items() if change.value != change.file}


def _reconciled(key: str, change: Override, written: JsonValue) -> JsonValue:
    if written == change.file:
        return change.value
    is_list = key.startswith(("follow.", "mute.", *LINKS))
    return _merged(change.value, change.file, written) if is_list else written


def _merged(ours: JsonValue, base: JsonValue, newer: JsonValue) -> JsonValue:
    """Merge two edits of `base`. The newer wins, but a list is merged item by item."""
    if not (isinstance(ours, list) and isinstance(base, list) and isinstance(newer, list)):
        return newer
    kept = [item for item in ours if item in newer or item not in base]
    return kept + [item for item in newer if item not in base and item not in kept]


def _values(profile: Profile) -> dict[str, Any]:
    sections = profile.model_dump(mode="json", include=SECTIONS)
    paths = {key: key.partition(".") for key in SETTING_KEYS}
    values = {key: sections[a][b] if b else sections[a] for key, (a, _, b) in paths.items()}
    return values | linked(profile)


def linked(profile: Profile) -> dict[str, list[str]]:
    """The public libraries' addresses, ISSNs and proceedings, watched works and uploaded feeds."""
    links = (like.link for like in profile.liked if isinstance(like, LiveLibrary))
    venues = (name for spec in profile.sources for name in _venues(spec))
    feeds = (spec.feed for spec in profile.sources if isinstance(spec, UploadedFeed))
    values = (filter(None, links), venues, profile.watch.citations, feeds)
    return {key: [*dict.fromkeys(some)] for key, some in zip(LINKS, values, strict=True)}


def _venues(spec: object) -> tuple[str, ...]:
    if isinstance(spec, JournalSource):
        return spec.journal
    return spec.proceedings if isinstance(spec, ProceedingsSource) else ()


def _with_links(profile: Profile, values: Mapping[str, Any]) -> Profile:
    before, changes = linked(profile), dict[str, object]()
    if (links := values.get("libraries")) is not None:
        gone = set(before["libraries"]) - set(links)
        kept = [e for e in profile.liked if not (isinstance(e, LiveLibrary) and e.link in gone)]
        changes["liked"] = (*kept, *(library_at(a) for a in links if a not in before["libraries"]))
    sources = profile.sources
    if (names := values.get("journals")) is not None:
        named = (
            ProceedingsSource(proceedings=n) if proceedings_named(n) else JournalSource(journal=n)
            for n in names
        )
        sources = (*(spec for spec in sources if not _venues(spec)), *named)
    if (feeds := values.get("feeds")) is not None:
        others = (spec for spec in sources if not isinstance(spec, UploadedFeed))
        sources = (*others, *(UploadedFeed(feed=url) for url in feeds))
    if (works := values.get("citations")) is not None:
        changes["watch"] = Watch.model_validate(dict(profile.watch) | {"citations": works})
    return profile.model_copy(update=changes | {"sources": sources})


def _with(profile: Profile, values: Mapping[str, object]) -> Profile:
    if not values:
        return profile
    sections = profile.model_dump(mode="json", include=SECTIONS)
    for key, value in values.items():
        section, _, field = key.partition(".")
        if key not in LINKS:
            sections[section] = sections[section] | {field: value} if field else value
    try:
        checked = Profile.model_validate(sections | {"name": profile.name})
        profile = _with_links(profile, values)
    except ValidationError as error:
        causes = (problem["msg"].removeprefix("Value error, ") for problem in error.errors())
        raise UsageError("\n".join(causes)) from None
    return profile.model_copy(update={name: getattr(checked, name) for name in SECTIONS})
