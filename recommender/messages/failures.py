"""Why a message did not go, and the remedy, from what Apprise reported while sending it."""

import logging
import re
import smtplib
import socket
import ssl
import sys
from dataclasses import dataclass, field
from http.client import responses
from urllib.parse import unquote

from apprise import NotifyLogEntry

from recommender.errors import causes_of
from recommender.messages.wording import plain, shorten
from recommender.secrets import HIDDEN, redact

_CHECK_ADDRESS = "Check the host and port in the channel's URL"
_CHECK_TLS = "Port 465 needs mode=ssl, 587 mode=starttls, and a server without TLS mailto://"
_NEW_TOKEN = "The token or webhook is wrong or was revoked; put a new one in the channel's URL"
_NO_PASSWORDS = re.compile(r"\b5\.7\.30\b|5\.7\.139 .*is disabled")
_REMEDIES = {
    **dict.fromkeys((401, 403, 404, 410), _NEW_TOKEN),
    429: "The service is limiting messages; try again later",
}


class Refusal(Exception):
    """A service's answer that it did not take the message."""

    def __init__(self, status: int, reply: str) -> None:
        self.status, self.reply = status, reply


@dataclass(slots=True)
class Attempt:
    """What Apprise reported during one attempt to send. It may hold secrets."""

    error: BaseException | None = None
    said: list[str] = field(default_factory=list)
    """Apprise's first warning and what it logged next, which is usually the service's reply."""

    def note(self, entry: NotifyLogEntry, _service: object) -> None:
        """Apprise's `log_callback`. It logs in `except` blocks, so the exception is at hand."""
        error = sys.exception()
        if self.error is None and isinstance(error, OSError | UnicodeEncodeError | Refusal):
            self.error = error
        if len(self.said) == 1 or (not self.said and entry.level in ("WARNING", "ERROR")):
            self.said.append(entry.message)


def keep_urls_out_of_the_log() -> None:
    """Silence the loggers of Apprise and urllib3, which write whole URLs with their tokens."""
    logging.getLogger("apprise").propagate = False
    logging.getLogger("apprise").setLevel(logging.DEBUG)
    logging.getLogger("urllib3.connectionpool").setLevel(logging.ERROR)


def explain(attempt: Attempt, url: str) -> str:
    """The cause and the remedy, with nothing of the URL in them."""
    if attempt.error:
        return _explain_error(attempt.error, url)
    warning, reply = [*attempt.said, "", ""][:2]
    if status := re.search(r"error=(\d{3})\b", warning):  # as Apprise's plugins word it
        return _explain_status(int(status[1]), _quoted(reply, url))
    return f"it reported a failure{_quoted(warning, url)}. Check the URL."


def _explain_status(status: int, reply: str) -> str:
    if status < 300:
        return f"it refused the message{reply}. Check the token and the recipient in the URL."
    otherwise = "The service is in trouble; try again later" if status >= 500 else None
    remedy = _REMEDIES.get(status, otherwise or "Check the recipient and options in the URL")
    return f"it answered HTTP {status} {responses.get(status, '')}".strip() + f"{reply}. {remedy}."


def _explain_error(error: BaseException, url: str) -> str:
    match error:
        case Refusal():
            return _explain_status(error.status, _quoted(error.reply, url))
        case UnicodeEncodeError():
            return "SMTP takes only ASCII in a login or address. Use an app password, or retype it."
        case smtplib.SMTPResponseException() if _NO_PASSWORDS.search(str(error.smtp_error)):
            return (
                "Microsoft takes no password for mail from this account, not even an app password"
                f"{_smtp_reply(error.smtp_code, error.smtp_error, url)}. Send through o365:// or "
                "from an account elsewhere, or ask its administrator to allow SMTP AUTH."
            )
        case smtplib.SMTPAuthenticationError():
            return (
                f"the login was refused{_smtp_reply(error.smtp_code, error.smtp_error, url)}. "
                "Check the user name and password; Gmail and others need an app password."
            )
        case smtplib.SMTPRecipientsRefused():
            reply = _smtp_reply(*next(iter(error.recipients.values())), url)
            return f"the recipient was refused{reply}. Check the address, and that you log in."
        case smtplib.SMTPResponseException():
            reply = _smtp_reply(error.smtp_code, error.smtp_error, url)
            remedy = "Try again later" if error.smtp_code < 500 else "Check the login and from="
            return f"the server refused the message{reply}. {remedy}."
        case smtplib.SMTPNotSupportedError():
            return f"the server lacks a feature{_quoted(str(error), url)}. {_CHECK_TLS}."
    return _explain_connection(list(causes_of(error)), url)


def _explain_connection(causes: list[BaseException], url: str) -> str:
    tls = _CHECK_TLS if url.lower().startswith("mailto") else _CHECK_ADDRESS
    for kind, explanation in (
        (ConnectionRefusedError, f"connection refused. {_CHECK_ADDRESS}, and that it is running"),
        (socket.gaierror, f"its host name was not found. {_CHECK_ADDRESS}, and the network"),
        (ssl.SSLCertVerificationError, "its certificate is not trusted. Check the host name, or "
            "name its authority's file in SSL_CERT_FILE and REQUESTS_CA_BUNDLE"),
        (ssl.SSLError, f"the TLS handshake failed. {tls}"),
        (TimeoutError, f"it timed out, though the message may have arrived. {tls}"),
        ((ConnectionError, smtplib.SMTPServerDisconnected), f"it closed the connection. {tls}"),
    ):  # fmt: skip
        if any(isinstance(cause, kind) for cause in causes):
            return f"{explanation}."
    detail = getattr(causes[-1], "strerror", None) or type(causes[-1]).__name__
    return f"it could not be reached{_quoted(detail, url)}. {_CHECK_ADDRESS}, and the network."


def _smtp_reply(code: int, words: bytes | str, url: str) -> str:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return _quoted(f"{code} {text}", url)


def _quoted(words: str, url: str) -> str:
    """A service's own words, less any piece of the URL that they repeat."""
    values = re.sub(r"(?<=[?&])[^=&?]*=", "", url.partition("://")[2])
    pieces = {*re.split(r"[/:@?&#]", values), *re.split(r"[/@?&]", values)}
    pieces |= {unquote(piece) for piece in pieces} | {unquote(unquote(piece)) for piece in pieces}
    for piece in sorted(pieces, key=len, reverse=True):
        if len(piece) >= 4:
            words = words.replace(piece, HIDDEN)
    words = shorten(plain(redact(words)), 200)
    return f" ({words})" if words and not words.startswith("<") else ""
