"""The commands of the web inbox."""

import sys
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemon.cli.options import Profiles
from recommender.cli.running import tell
from recommender.errors import ProfileError, UsageError

if TYPE_CHECKING:
    from daemon.roster import Roster
    from recommender.profile import Profile
    from recommender.usecases.reader.readers import Reader
    from recommender.usecases.workspace import Workspace

Port = Annotated[
    int | None,
    typer.Option("--port", min=0, max=65535, help="Default: RECOMMEND_WEB_PORT, or 8765."),
]


def serve(profiles: Profiles = None, port: Port = None) -> None:
    """Serve the web inbox alone. It sends no digests.

    \b
    Example:
      recommend-daemon serve --profiles me.yaml --port 8080
    """
    from daemon.process.embedder import ChildEncoder
    from daemon.process.signals import StopRequest
    from daemon.web.server import WebServer
    from recommender.settings import load_settings
    from recommender.usecases.workspace import Workspace

    settings = load_settings(profiles=profiles, web_port=port)
    roster = _roster(settings.profiles_path)
    for problem in roster.problems:
        tell("warning", problem)
    encoder = ChildEncoder(settings)
    with Workspace(settings, encoder=encoder) as workspace, closing(encoder):
        server = WebServer(workspace, roster)
        try:
            for profile in roster.profiles:
                try:
                    _prepared(workspace, profile)
                except ProfileError as error:
                    tell("warning", str(error))
            stop = StopRequest()
            server.start()
            print(f"The web inbox is at {server.url}", flush=True)
            print("`recommend-daemon link NAME` prints a link to sign in.", file=sys.stderr)
            while not stop.signal:
                time.sleep(0.2)
        finally:
            server.stop()


def link(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A profile's name, or its file.")],
    profiles: Profiles = None,
    revoke: Annotated[
        bool,
        typer.Option("--revoke", help="First end all their links, sessions and feed addresses."),
    ] = False,
) -> None:
    """Print a link that signs a reader in to the web inbox. It works for a week.

    \b
    Examples:
      recommend-daemon link me
      recommend-daemon link me --revoke
    """
    from daemon.web.links import revoke_links, sign_in_link
    from recommender.settings import load_settings
    from recommender.usecases.workspace import Workspace

    settings = load_settings(profiles=profiles)
    profile = _named(name, settings.profiles_path)
    with Workspace(settings) as workspace:
        reader = _prepared(workspace, profile)
        if revoke:
            revoke_links(workspace, reader)
            print(f"All earlier links of {reader.name} are revoked. A new one:", file=sys.stderr)
        print(sign_in_link(workspace, reader))


def _roster(place: Path) -> "Roster":
    from daemon.roster import Roster, no_profile_in

    roster = Roster(place)
    if not roster.profiles:
        raise ProfileError(*roster.problems or [no_profile_in(place)])
    return roster


def _named(name: str, place: Path) -> "Profile":
    from recommender.profile import load_profile
    from recommender.usecases.collecting.lookups import some_of

    if name.endswith((".yaml", ".yml")) and Path(name).expanduser().is_file():
        return load_profile(Path(name).expanduser())
    roster = _roster(place)
    by_name = {profile.name: profile for profile in roster.profiles}
    by_stem = {profile.path.stem: profile for profile in roster.profiles if profile.path}
    if profile := by_name.get(name) or by_stem.get(name):
        return profile
    unknown = f"{place} has no profile called {name}. Choose from {some_of(sorted(by_name))}."
    raise UsageError("\n".join([*roster.problems, unknown]))


def _prepared(workspace: "Workspace", profile: "Profile") -> "Reader":
    from recommender.usecases.reader.visits import prepare

    reader, warnings = prepare(workspace, profile)
    for warning in warnings:
        tell("warning", warning)
    return reader
