"""What `recommend init` asks in a terminal."""

import os
import shlex
import sys

import typer

from recommender import identifiers

MAIL_SERVERS = {"gmail.com": "smtp.gmail.com", "icloud.com": "smtp.mail.me.com"}


def ask_taste() -> tuple[list[str], str]:
    """The files or identifiers, and the sentence."""
    answer = _ask("A library file, some paper identifiers, or a sentence on what you read")
    if os.path.exists(os.path.expanduser(answer)):  # noqa: PTH110, PTH111 (Path raises on prose)
        return [answer], ""
    try:
        words = [word.strip(",") for word in shlex.split(answer)]
    except ValueError:  # an apostrophe
        return [], answer
    # One word with a dot or a slash is a mistyped file, and no topic.
    is_file = len(words) == 1 and any(mark in words[0] for mark in "./")
    return (words, "") if is_file or all(map(identifiers.parse, words)) else ([], answer)


def ask_sources(have_proposals: bool) -> list[str]:
    otherwise = "Enter keeps the proposed ones" if have_proposals else "Enter for none yet"
    answer = _ask(f"Sources, such as cs.LG, biorxiv:genomics, pubmed:QUERY ({otherwise})", "")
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
    question = "Write a systemd unit that sends the digests from now on?"
    return sys.platform == "linux" and typer.confirm(question, default=True, err=True)


def _ask_mail() -> str:
    from recommender.channels.setup import mail_url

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
