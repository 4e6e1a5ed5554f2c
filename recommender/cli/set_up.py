"""The steps of `recommend init`: from a library to a first list, a channel and the service."""

import os
import shlex
import shutil
import subprocess
import sys
import webbrowser
from dataclasses import replace
from pathlib import Path

import typer

from recommender import secrets
from recommender.cli import namesakes, options, questions
from recommender.cli.context import progress_bar
from recommender.cli.output import show_results, tell, warn
from recommender.errors import (
    DeliveryError,
    MailboxError,
    RecommenderError,
    SourceError,
    UsageError,
)
from recommender.files import expanded
from recommender.messages import mailbox
from recommender.messages.channels import Destination, personal_channels
from recommender.messages.wording import count
from recommender.profile import load_profile
from recommender.reader.feedback import stored_feedback
from recommender.reader.language import model_for
from recommender.reader.readers import Reader, open_reader
from recommender.reader.steering import keep_current
from recommender.reader.subscriptions import read_library
from recommender.recommend.interests import interests_of
from recommender.recommend.pipeline import recommend
from recommender.settings import Settings, load_settings
from recommender.start.first_profile import ProfileDraft, add_channel, out_of_downloads, send_test
from recommender.start.proposals import propose_sources, resolve_likes
from recommender.workspace import Workspace

NOT_PERSONAL = (
    "No channel is yours alone, so no message will tell of papers that are close to a draft. "
    "See them with `recommend similar DRAFT`, or under Watch in the inbox."
)


def set_up(
    liked: list[str],
    source: list[str],
    about: str,
    profile: Path | None,
    name: str,
    channel: str,
    service: bool,
    asking: bool,
    format: options.Format | None,
    offline: bool,
) -> None:
    settings = load_settings(offline=offline or None)
    path = expanded(profile or settings.profile or settings.profiles_path / "me.yaml")
    if path.exists():
        raise UsageError(f"{path} already exists. Edit it, or name a new file with --profile.")
    with Workspace(settings, progress=progress_bar) as opened:
        while not about.strip() and all(map(_is_opml, liked)):
            if not asking:
                raise UsageError(
                    "Say what you like, with a library file, a paper's identifier, your name, "
                    "`zotero` for the running program, or a sentence after --about."
                )
            more, about = questions.ask_taste(namesakes.zotero_is_running(opened))
            liked += more
        for typed, copy in out_of_downloads([*liked, *source], path, settings).items():
            tell("note", f"macOS keeps services out of Downloads, so the profile names {copy}")
            liked, source = ([copy if one == typed else one for one in s] for s in (liked, source))
        likes = namesakes.likes(opened, [one for one in liked if not _is_opml(one)], asking)
        sources = namesakes.sources(opened, [*filter(_is_opml, liked), *source], asking)
        draft = ProfileDraft(path.absolute(), name, about, likes, sources, model_for(opened, about))
        workspace = opened.with_model(draft.model)
        if draft.model:
            tell("note", f"Your sentence is not English, so the profile uses {draft.model}.")
        draft = _with_sources(workspace, draft, asking)
        if channel:  # first, so that a mistyped one can be corrected in the same command
            _test(workspace, draft, channel)
        draft.write()
        tell("note", f"Wrote {draft.path}")
        _show_first_papers(workspace, draft, format, asking)
        connected = _connect(workspace, draft, channel, asking)
    sender = "here" if service else questions.ask_sender() if connected and asking else ""
    if sender == "here":
        _start_service(settings, draft, asking)
    elif sender == "github":
        _hand_to_github(draft)
    if not connected:
        tell("note", "For a daily digest, add `channels:` to the profile.")
    if not sender:
        tell("note", "`recommend-daemon install --start` starts the service that sends digests.")


def _is_opml(typed: str) -> bool:
    """Whether it names a list of feeds, which says where to look and not what is liked."""
    return typed.lower().endswith(".opml")


def _with_sources(workspace: Workspace, draft: ProfileDraft, asking: bool) -> ProfileDraft:
    reader = open_reader(workspace, draft.profile())
    _read_libraries(workspace, reader, draft)
    if draft.sources:
        # A broken library is told before anything is written.
        resolve_likes(workspace, reader, placed=False)
        return draft
    proposals = propose_sources(workspace, reader)
    warn(proposals.warnings)
    draft = draft.with_proposals(proposals.sources)
    if proposals.failed and not (draft.sources or asking):
        raise RecommenderError(
            "No source can be proposed without those answers, so no profile was written. "
            "Try again later, or name one with --source, such as --source cs.LG."
        )
    for found in draft.sources:
        tell("note", f"Proposed source: {found.kind} {found.value} ({found.reason})")
    if draft.sources:
        tell("note", "To follow others, edit `sources:` in the profile.")
    while asking and not draft.sources and (typed := questions.ask_sources()):
        try:
            chosen = replace(draft, sources=namesakes.sources(workspace, typed, asking))
            chosen.profile()
            return chosen
        except (UsageError, SourceError) as error:
            tell("error", str(error))
    return draft


def _read_libraries(workspace: Workspace, reader: Reader, draft: ProfileDraft) -> None:
    """Read the live libraries. A failure is a warning, unless nothing else is liked."""
    failures = []
    for like in () if workspace.settings.offline else draft.liked:
        if not isinstance(like, str):
            try:
                tell("note", read_library(workspace, reader, like)[0])  # the first list warns
            except SourceError as error:
                failures.append(str(error))
    if failures and len(failures) == len(draft.liked) and not draft.about:
        raise SourceError("\n".join([*failures, "No profile was written."]))
    warn(failures)


def _show_first_papers(
    workspace: Workspace, draft: ProfileDraft, format: options.Format | None, asking: bool
) -> None:
    try:
        reader = open_reader(workspace, draft.profile())
        results = recommend(workspace, reader)  # first, since new papers help to name the interests
        if asking and _mark_old_projects(workspace, reader):
            results = replace(results, papers=recommend(workspace, reader).papers)
        show_results(results, format, None)
    except RecommenderError as error:
        warn([str(error)])  # the profile is written, so the set-up goes on
    tell("note", f"To rank again: recommend --profile {shlex.quote(str(draft.path))}")


def _mark_old_projects(workspace: Workspace, reader: Reader) -> bool:
    """Show a library's interests, and ask which are current. Gives whether any is not."""
    found = interests_of(workspace, reader, stored_feedback(workspace, reader))
    if not found.worth_asking:
        return False
    for number, one in enumerate(found.named, 1):
        likes = found.likes(one)
        example = f", such as “{likes[0].stored.paper.heading[:80]}”" if likes else ""
        tell("interest", f"{number}. {one.label} ({count(len(likes), 'like')}{example})")
    if current := questions.ask_current([one.label for one in found.named]):
        keep_current(workspace, reader, found.named, current)
    return bool(current)


def _connect(workspace: Workspace, draft: ProfileDraft, url: str, asking: bool) -> bool:
    """Add the channel, if there is one. A `url` that is given has been tested."""
    has_failed = False
    while not url and asking and (url := questions.ask_channel(has_failed)):
        try:
            _test(workspace, draft, url)
        except (DeliveryError, UsageError) as error:
            tell("error", str(error))
            url, has_failed = "", True
    if url:
        keys, replies = _about_channel(workspace, url) if asking else ({}, False)
        if file := add_channel(workspace, draft, url, keys, replies):
            tell("note", f"The channel's address is kept in {file}")
        else:
            tell("note", "A service does not see this shell's variables. Put them in secrets.env.")
    if not personal_channels(load_profile(draft.path), workspace.settings):
        tell("note", NOT_PERSONAL)
    return bool(url)


def _about_channel(workspace: Workspace, url: str) -> tuple[dict[str, object], bool | str]:
    """The channel's further keys, and the profile's `replies`."""
    settings = workspace.settings
    if not Destination(url := secrets.expand(url, settings), settings).is_mail:
        keys: dict[str, object] = {"shared": questions.confirm("Does anyone else read this chat?")}
        if url.startswith("slack://xoxb-") and (voter := questions.ask_voter()):
            keys["voter"] = voter
        return keys, False
    return {}, not settings.offline and _replies(url, settings)


def _replies(url: str, settings: Settings) -> bool | str:
    """Offer votes by mail. Gives true for a known provider, another's URL, or false."""
    offer = "Vote from the digest? This reads your mailbox, and opens only answers to digests"
    if known := mailbox.provider_mailbox(url, settings):
        try:
            if questions.confirm(offer):
                known.check()
                return True
        except MailboxError as error:
            warn([f"{error} Then add `replies: true` to the profile."])
    elif account := mailbox.account_of(url, settings):
        while server := questions.ask_imap_server(offer):
            try:
                mailbox.mailbox_at(address := mailbox.imap_url(server, account)).check()
                return address
            except MailboxError as error:
                tell("error", str(error))
    return False


def _test(workspace: Workspace, draft: ProfileDraft, url: str) -> None:
    if not workspace.settings.offline:
        send_test(workspace, draft.profile().name, url)
        tell("note", "A test message was sent.")


def _start_service(settings: Settings, draft: ProfileDraft, asking: bool) -> None:
    """Send the first digest, start the service, and open its inbox."""
    if not settings.offline:
        _daemon(draft, "once", "--send-now", check=False)  # the service retries what fails
    _daemon(draft, "install", "--start")
    if settings.web:
        link = _daemon(draft, "link", draft.profile().name, capture=True)
        print(f"Your inbox: {link}", file=sys.stderr)
        # With no screen, Python would start a text browser in this terminal.
        has_screen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
        if asking and (has_screen or sys.platform != "linux"):
            webbrowser.open(link)


def _hand_to_github(draft: ProfileDraft) -> None:
    _daemon(draft, "install", "--target", "github")
    question = "Push this to a new private repository, and give it these secrets, with gh?"
    if shutil.which("gh") and questions.confirm(question):
        _daemon(draft, "install", "--target", "github", "--force", "--start")


def _daemon(draft: ProfileDraft, *words: str, check: bool = True, capture: bool = False) -> str:
    """Run `recommend-daemon`, which the library knows only as a program."""
    words = (*words, "--profiles", str(draft.path))
    command = [sys.executable, "-P", "-m", "daemon.cli", *words]
    done = subprocess.run(command, stdout=subprocess.PIPE if capture else 2, text=True, check=False)
    if done.returncode and check:
        tell("note", f"The profile is ready. To try again: recommend-daemon {shlex.join(words)}")
        raise typer.Exit(done.returncode)
    return (done.stdout or "").strip()
