"""Opening the profiles that a command is given."""

from pathlib import Path

from daemon.profiles import ProfileSet
from recommender.cli.output import warn
from recommender.errors import ProfileError, UsageError
from recommender.ingest.lookups import some_of
from recommender.profile import Profile, load_profile, profile_files
from recommender.reader.readers import Reader
from recommender.settings import Settings
from recommender.workspace import Workspace


def watched(settings: Settings) -> ProfileSet:
    """The profiles to serve, of which there may be none yet."""
    profile_files(settings.profiles_path)  # a wrong path is refused, and not waited for
    return ProfileSet(settings.profiles_path)


def loaded(place: Path) -> ProfileSet:
    """The profiles in a file or folder, of which there must be one."""
    profile_set = ProfileSet(place)
    if not profile_set.profiles:
        raise ProfileError(*profile_set.problems_or_none_found)
    return profile_set


def named(name: str, place: Path) -> Profile:
    if name.endswith((".yaml", ".yml")) and Path(name).expanduser().is_file():
        return load_profile(Path(name).expanduser())
    profile_set = loaded(place)
    by_name = {profile.name: profile for profile in profile_set.profiles}
    by_stem = {profile.path.stem: profile for profile in profile_set.profiles if profile.path}
    if profile := by_name.get(name) or by_stem.get(name):
        return profile
    unknown = f"{place} has no profile called {name}. Choose from {some_of(sorted(by_name))}."
    raise UsageError("\n".join([*profile_set.problems, unknown]))


def prepared(workspace: Workspace, profile: Profile) -> Reader:
    from daemon.web.sources import prepare

    reader, warnings = prepare(workspace, profile)
    warn(warnings)
    return reader
