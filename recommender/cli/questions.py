"""What `init` asks. Each question is left out wherever its answer can be known."""

import re
import shlex
import sys

import typer

from recommender import identifiers
from recommender.cli.output import tell
from recommender.files import exists
from recommender.messages.channels import mail_url
from recommender.profile.people import slack_member
from recommender.reader.subscriptions import is_link, is_name

YES, NO = ("y", "yes"), ("n", "no", "none")
MAIL_SERVERS = {
    **dict.fromkeys(("gmail.com", "googlemail.com"), "smtp.gmail.com:587"),
    **dict.fromkeys(("icloud.com", "me.com"), "smtp.mail.me.com:587"),
    "fastmail.com": "smtp.fastmail.com:587",
    "yahoo.com": "smtp.mail.yahoo.com:587",
    **{domain: f"smtp.{domain}:465" for domain in ("qq.com", "163.com", "126.com")},
}
"""By an address's domain. Each of these takes only an app password."""
_ADDRESS = re.compile(r"[^\s@:/]+@[^\s@:/]+")


def ask_taste(has_zotero: bool) -> tuple[list[str], str]:
    """Ask what the reader likes. Gives files, identifiers or a name, and a sentence."""
    if has_zotero and confirm("Zotero is running. Learn from it?"):
        return ["zotero"], ""
    answer = ask("Your name, a library's file or link, paper identifiers, or what you read")
    if is_link(answer) or answer.lower() == "zotero" or exists(answer):
        return [answer], ""
    if is_name(answer) and not answer.rpartition(" ")[2][0].islower():
        return ([answer], "") if confirm("Is that an author's name?") else ([], answer)
    try:
        words = [word.strip(",") for word in shlex.split(answer)]
    except ValueError:  # an apostrophe
        return [], answer
    # One word with a dot or a slash is a mistyped file, and no topic.
    is_file = len(words) == 1 and any(mark in words[0] for mark in "./")
    return (words, "") if is_file or all(map(identifiers.parse, words)) else ([], answer)


def ask_sources() -> list[str]:
    answer = ask("Sources, such as cs.LG, biorxiv:genomics or a journal (Enter for none yet)", "")
    return [part.strip() for part in answer.split(",") if part.strip()]


def ask_current(labels: list[str]) -> list[str]:
    """The interests that are picked by number, or nothing if all are current."""
    by_number = {str(number): label for number, label in enumerate(labels, 1)}
    question = "Which do you work on now? Their numbers, or all"
    while (answer := ask(question, "all").lower()) not in ("all", *YES):
        if (picked := answer.replace(",", " ").split()) and by_number.keys() >= set(picked):
            return [by_number[number] for number in picked]
        tell("note", f"Give numbers from 1 to {len(labels)}, such as 1 3.")
    return []


def ask_channel(has_failed: bool) -> str:
    """Ask for a channel, and give its URL or nothing. After a failure, nothing is guessed."""
    while True:
        answer = ask("For a daily digest, give your e-mail address, or slack, other or no", "no")
        if answer.lower() in (*YES, "m", "mail", "email", "e-mail"):
            answer = ask("Your e-mail address")
        if _ADDRESS.fullmatch(answer):
            return _ask_account(answer, has_failed)
        if "://" in answer:
            return answer
        if answer.lower() in ("s", "slack"):
            return ask("The incoming webhook's address, from api.slack.com/apps", secret=True)
        if answer.lower() in ("o", "other"):
            return ask("The service's Apprise URL", secret=True)
        if answer.lower() in NO:
            return ""
        tell("note", "That is no e-mail address, and none of slack, other and no.")


def _ask_account(address: str, has_failed: bool) -> str:
    domain = address.rpartition("@")[2].lower()
    server = known = MAIL_SERVERS.get(domain, "")
    if has_failed or not known:
        server = ask("The SMTP server, as HOST:PORT", known or f"smtp.{domain}:587")
    host, _, port = server.rpartition(":")
    if not (host and port.isdecimal()):
        host, port = server, typer.prompt("Its port", default=587, type=int, err=True)
    user = ask("The user name", address) if has_failed else address
    if server == known:
        password = ask(f"An app password, from the security settings of {domain}", secret=True)
    else:
        password = ask(f"The password of {user} (Enter if the server needs none)", "", secret=True)
    return mail_url(host, int(port), user if password else "", password, address, address)


def ask_imap_server(offer: str) -> str:
    """The server that holds the reader's mail, or nothing. A password goes to no guessed host."""
    answer = ask(f"{offer}. Give its IMAP server, or no", "no")
    if answer.lower() in YES:
        answer = ask("The IMAP server, as HOST or HOST:PORT")
    return "" if answer.lower() in NO else answer


def ask_voter() -> str:
    while True:
        try:
            return slack_member(ask("To vote by reactions, your Slack member ID (or Enter)", ""))
        except ValueError as error:
            tell("error", str(error))


def ask_sender() -> str:
    """Ask what is to send the digests: `here`, `github`, or nothing."""
    question = "Have this machine send the digests from now on? yes, github or no"
    while (answer := ask(question, "yes").lower()) not in (*YES, *NO, "g", "github"):
        tell("note", "Answer yes, github or no.")
    return "here" if answer in YES else "" if answer in NO else "github"


def confirm(question: str) -> bool:
    return typer.confirm(question, default=True, err=True)


def ask(question: str, default: str | None = None, secret: bool = False) -> str:
    """Ask a question, and without a default repeat it until it is answered."""
    hidden = secret and sys.stdin.isatty()
    while True:
        typed = typer.prompt(
            question, default or "", hide_input=hidden, show_default=bool(default), err=True
        )
        if (answer := str(typed).strip()) or default is not None:
            return answer
        tell("note", "This needs an answer. Ctrl-C stops the set-up.")
