"""Which markup each service speaks, and how much of it fits in one message."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from recommender.digest import markup

_MAIL_SERVICES = frozenset(
    {"Email", "ACS", "Brevo", "Groundmail", "MailerSend", "Mailgun", "Office365", "Postmark"}
    | {"Resend", "SES", "SMTP2Go", "SendGrid", "SendPulse", "SparkPost"}
)


def _characters(text: str) -> int:
    """As JavaScript counts them: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _bytes(text: str) -> int:
    return len(text.encode())


def _as_json(text: str) -> int:
    return len(json.dumps(text))


@dataclass(frozen=True, slots=True)
class Style:
    markup: markup.Verbatim
    format: str
    """The body format to declare to Apprise."""
    most: int
    measure: Callable[[str], int]
    most_lines: int = 0

    def fits(self, text: str) -> bool:
        lines_fit = not self.most_lines or text.count("\n") < self.most_lines
        return lines_fit and self.measure(text) <= self.most


_MARKUP: dict[str, markup.Verbatim] = {
    "Slack": markup.Slack(),
    "GoogleChat": markup.GoogleChat(),
    "Telegram": markup.Telegram(),
    "Workflows": markup.Teams(),
    "Matrix": markup.Html(),
    "Pushover": markup.Html(),
    "DingTalk": markup.ChatMarkdown(),
    **dict.fromkeys(("Discord", "Guilded"), markup.Discord()),
    **dict.fromkeys(("Feishu", "Lark"), markup.Feishu()),
    **dict.fromkeys(("JSON", "XML", "Form", "Ntfy"), markup.Verbatim()),
}
# Apprise lists these as plain text, but they render Markdown.
_RENDER_MARKDOWN = frozenset({"Mattermost", "Zulip", "NextcloudTalk", "Revolt", "Fluxer"})
_BY_FORMAT = {"text": markup.Plain(), "markdown": markup.ChatMarkdown(), "html": markup.Html()}

# Where Apprise's own limit is too generous, or counts characters where the service counts bytes.
_LIMITS: dict[str, tuple[int, Callable[[str], int]]] = {
    "Slack": (7900, _bytes),
    "Ntfy": (4000, _as_json),  # beyond 4,096 bytes a message turns into an attachment
    "Matrix": (16000, _as_json),  # an event holds the body twice, and may be encrypted
    **dict.fromkeys(("WeComBot", "WeChat"), (2048, _bytes)),
    **dict.fromkeys(("Feishu", "Lark", "DingTalk"), (18000, _as_json)),
}


def name_of(plugin: type) -> str:
    return plugin.__name__.removeprefix("Notify")


def is_mail(plugin: type) -> bool:
    return name_of(plugin) in _MAIL_SERVICES


def style_for(service: Any) -> Style:
    """Choose the style, and stop Apprise from translating what is already in native markup."""
    name = name_of(type(service))
    native = _MARKUP.get(name)
    if name == "Matrix" and service.mode == "slack":
        native = markup.Plain()  # Apprise escapes the whole body in this mode
    format = service.resolve_format(native.FORMAT if native else None).value
    if native is None or format != native.FORMAT:
        native = markup.ChatMarkdown() if name in _RENDER_MARKDOWN else _BY_FORMAT[format]
    elif isinstance(native, markup.Slack | markup.Telegram):
        service.dialect_convert = lambda body, *_: body
    most, measure = _LIMITS.get(name, (service.body_maxlen, _characters))
    declared = service.resolve_format(format)
    return Style(
        markup=native,
        format=format,
        most=min(most, service.body_maxlen),
        measure=lambda text: measure(service.dialect_convert(text, declared)),
        most_lines=service.body_max_line_count,
    )
