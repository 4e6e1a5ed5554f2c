"""`recommend init`: from a library to a first list, a channel and the service."""

import os
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recommender import identifiers
from recommender.cli import options
from recommender.cli.context import progress_bar
from recommender.cli.output import show_results, tell, warn
from recommender.errors import DeliveryError, RecommenderError, SourceError, UsageError
from recommender.files import expanded

if TYPE_CHECKING:
    from recommender.reader.readers import Reader
    from recommender.start.first_profile import ProfileDraft
    from recommender.workspace import Workspace


def init(
    liked: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE_OR_ID",
            help="Library files, arXiv ids, DOIs, your name or ORCID iD, a Zotero link, "
            "or `zotero` for the running program.",
        ),
    ] = None,
    about: Annotated[str, typer.Option(help="What you want to read, in a sentence.")] = "",
    profile: Annotated[
        Path | None,
        typer.Option("--profile", "-p", "--output", "-o", help="Where to write the profile."),
    ] = None,
    name: Annotated[str, typer.Option(help="Its name. Default: the file's stem.")] = "",
    source: Annotated[
        list[str] | None,
        typer.Option(
            "--source",
            "--from",
            metavar="SOURCE",
            help="cs.LG, biorxiv:genomics, pubmed:QUERY, a journal's name or ISSN, a feed or "
            "a file. Repeatable. Default: proposed from your likes.",
        ),
    ] = None,
    channel: Annotated[
        str, typer.Option(help="An Apprise URL to send digests to, or '${NAME}'.")
    ] = "",
    service: Annotated[
        bool, typer.Option("--service", help="Have this machine send the digests.")
    ] = False,
    interactive: Annotated[
        bool | None, typer.Option(help="Ask questions. Default: in a terminal.", show_default=False)
    ] = None,
    format: options.ListFormat = None,
    offline: options.Offline = False,
) -> None:
    """Write a first profile, and show its first papers.

    \b
    Examples:
      recommend init library.bib
      recommend init "First Last" --source "Nature Methods"
      recommend init 2107.07511 --about "conformal prediction" --source stat.ML
    """
    from recommender.cli import namesakes
    from recommender.reader.language import model_for
    from recommender.settings import load_settings
    from recommender.start.first_profile import ProfileDraft
    from recommender.workspace import Workspace

    settings = load_settings(offline=offline or None)
    path = expanded(profile or settings.profile or settings.profiles_path / "me.yaml")
    if path.exists():
        raise UsageError(f"{path} already exists. Edit it, or name a new file with --profile.")
    asking = sys.stdin.isatty() if interactive is None else interactive
    if not (liked or about.strip() or asking):
        raise UsageError(
            "Give a library file, a paper's identifier, your name, `zotero` for the running "
            "program, or a sentence with --about."
        )
    with Workspace(settings, progress=progress_bar) as opened:
        if not liked and not about.strip():
            liked, about = ask_taste(namesakes.zotero_is_running(opened))
        likes = namesakes.likes(opened, liked or (), asking)
        sources = namesakes.sources(opened, source or (), asking)
        draft = ProfileDraft(path.absolute(), name, about, likes, sources, model_for(opened, about))
        workspace = opened.with_model(draft.model)
        if draft.model:
            tell("note", f"Your sentence is not English, so the profile uses {draft.model}.")
        draft = _with_sources(workspace, draft, asking)
        if channel:  # first, so that a mistyped one can be corrected in the same command
            _test(workspace, draft, channel)
        draft.write()
        tell("note", f"Wrote {draft.path}")
        _show_first_papers(workspace, draft, format)
        connected = _connect(workspace, draft, channel, asking)
    if service or (connected and asking and ask_service()):
        _install_service(draft.path)
    if not connected:
        tell("note", "For a daily digest, add `channels:` to it and run `recommend-daemon run`.")


def _with_sources(workspace: "Workspace", draft: "ProfileDraft", asking: bool) -> "ProfileDraft":
    from recommender.cli import namesakes
    from recommender.reader.readers import open_reader
    from recommender.start.proposals import propose_sources, resolve_likes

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
    while asking and (typed := ask_sources(bool(draft.sources))):
        try:
            chosen = replace(draft, sources=namesakes.sources(workspace, typed, asking))
            chosen.profile()
            return chosen
        except (UsageError, SourceError) as error:
            tell("error", str(error))
    return draft


def _read_libraries(workspace: "Workspace", reader: "Reader", draft: "ProfileDraft") -> None:
    """One that gives no paper is kept for later, unless there is nothing else to learn from."""
    from recommender.reader.subscriptions import read_library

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
    workspace: "Workspace", draft: "ProfileDraft", format: options.Format | None
) -> None:
    from recommender.reader.readers import open_reader
    from recommender.recommend.pipeline import recommend

    try:
        show_results(recommend(workspace, open_reader(workspace, draft.profile())), format, None)
    except RecommenderError as error:
        warn([str(error)])  # the profile is written, so the set-up goes on
    tell("note", f"To rank again: recommend --profile {shlex.quote(str(draft.path))}")


def _connect(workspace: "Workspace", draft: "ProfileDraft", url: str, asking: bool) -> bool:
    from recommender.start.first_profile import add_channel

    while not url and asking and (url := ask_channel()):
        try:
            _test(workspace, draft, url)
        except (DeliveryError, UsageError) as error:
            tell("error", str(error))
            url = ""
    if url and (file := add_channel(workspace, draft, url)):
        tell("note", f"The channel's address is kept in {file}")
    elif url:
        tell("note", "A service does not see this shell's variables. Put its own in secrets.env.")
    return bool(url)


def _test(workspace: "Workspace", draft: "ProfileDraft", url: str) -> None:
    from recommender.start.first_profile import send_test

    if not workspace.settings.offline:
        send_test(workspace, draft.profile().name, url)
        tell("note", "A test message was sent.")


def _install_service(profile: Path) -> None:
    # The library knows the daemon only as a program.
    command = [sys.executable, "-P", "-m", "daemon.cli", "install", "--profiles", str(profile)]
    if status := subprocess.run(command, stdout=2, check=False).returncode:
        raise typer.Exit(status)


MAIL_SERVERS = {"gmail.com": "smtp.gmail.com", "icloud.com": "smtp.mail.me.com"}


def ask_taste(has_zotero: bool) -> tuple[list[str], str]:
    """The files, identifiers or name, and the sentence."""
    from recommender.reader.subscriptions import is_link, is_name

    if has_zotero and typer.confirm("Zotero is running. Learn from it?", default=True, err=True):
        return ["zotero"], ""
    answer = _ask("Your name, a library's file or link, paper identifiers, or what you read")
    if not answer:
        return ask_taste(has_zotero=False)
    if is_link(answer) or answer.lower() == "zotero":
        return [answer], ""
    if os.path.exists(os.path.expanduser(answer)):  # noqa: PTH110, PTH111 (Path raises on prose)
        return [answer], ""
    if is_name(answer) and not answer.rpartition(" ")[2][0].islower():
        is_person = typer.confirm("Is that an author's name?", default=True, err=True)
        return ([answer], "") if is_person else ([], answer)
    try:
        words = [word.strip(",") for word in shlex.split(answer)]
    except ValueError:  # an apostrophe
        return [], answer
    # One word with a dot or a slash is a mistyped file, and no topic.
    is_file = len(words) == 1 and any(mark in words[0] for mark in "./")
    return (words, "") if is_file or all(map(identifiers.parse, words)) else ([], answer)


def ask_sources(have_proposals: bool) -> list[str]:
    otherwise = "Enter keeps the proposed ones" if have_proposals else "Enter for none yet"
    answer = _ask(f"Sources, such as cs.LG, biorxiv:genomics or a journal ({otherwise})", "")
    return [part.strip() for part in answer.split(",") if part.strip()]


def ask_channel() -> str:
    """An Apprise URL, or nothing."""
    while True:
        answer = _ask("Get a daily digest by mail, slack, other, or no", "no").lower()
        if answer in ("m", "mail", "email", "e-mail"):
            return _ask_mail()
        if answer in ("s", "slack"):
            return _ask("The incoming webhook's address, from api.slack.com/apps", secret=True)
        if answer in ("o", "other"):
            return _ask("The service's Apprise URL", secret=True)
        if answer in ("n", "no", "none"):
            return ""


def ask_service() -> bool:
    question = "Have this machine send the digests from now on?"
    return typer.confirm(question, default=True, err=True)


def _ask_mail() -> str:
    from recommender.messages.channels import mail_url

    address = _ask("Your e-mail address")
    domain = address.rpartition("@")[2].lower()
    host = _ask("The SMTP server", MAIL_SERVERS.get(domain, f"smtp.{domain}"))
    port = typer.prompt("Its port", default=587, type=int, err=True)
    user = _ask("The user name, or - for no login", address)
    if user == "-":
        return mail_url(host, port, "", "", address, address)
    password = _ask("The password (Gmail and iCloud want an app password)", secret=True)
    return mail_url(host, port, user, password, address, address)


def _ask(question: str, default: str | None = None, secret: bool = False) -> str:
    hidden = secret and sys.stdin.isatty()
    answer = typer.prompt(
        question, default, hide_input=hidden, show_default=bool(default), err=True
    )
    return str(answer).strip()
