"""From a channel's URL to the Apprise plugin that serves it."""

import email
import email.policy
import re
from typing import Any

from apprise import NotifyFormat
from apprise.plugins.email import NotifyEmail
from apprise.plugins.email.base import PGPMode
from apprise.plugins.email.smtp import AppriseSMTPController

from recommender.errors import DeliveryError
from recommender.messages.failures import overheard
from recommender.messages.parts import is_mail, name_of
from recommender.settings import APP, Settings

SMTP_SECRET = "RECOMMEND_SMTP_URL"

# The plugin, its attribute, our setting, and what the plugin expects after the address.
_ADDRESSES = (
    ("Slack", "webhook_url", "slack_webhook_url", ""),
    ("Slack", "api_url", "slack_api_url", "/{}"),
    ("Discord", "notify_url", "discord_webhook_url", ""),
    ("Telegram", "notify_url", "telegram_api_url", "/bot"),
)
_EXAMPLES = {
    "Email": "mailtos://USER:PASSWORD@smtp.example.org?from=ADDRESS&to=ADDRESS",
    "Slack": "https://hooks.slack.com/services/T.../B.../...",
    "Discord": "https://discord.com/api/webhooks/ID/TOKEN",
    "Telegram": "tgram://BOT_TOKEN/CHAT_ID",
}


def open_service(url: str, settings: Settings, recipient: str = "") -> tuple[Any, bool]:
    """The plugin, and whether it sends e-mail. A `recipient` replaces all that the URL names."""
    from apprise import AppriseAsset

    with overheard():
        plugin, options = _parse(url.strip())
        if recipient:
            options = _only_to(recipient, plugin, options)
        asset = AppriseAsset(app_id=APP, app_desc=APP, image_url_mask="", image_url_logo="")
        options |= {"asset": asset, "overflow": "upstream"}
        try:
            service = (Mailer if name_of(plugin) == "Email" else plugin)(**options)
        except Exception:  # its words would quote the URL's tokens
            raise _incomplete(plugin) from None
    if isinstance(service, Mailer):
        if recipient:
            service.targets = [(False, recipient)]  # Apprise misreads some valid addresses
        if not service.targets:
            raise _incomplete(plugin)
    for name, attribute, setting, ending in _ADDRESSES:
        address = getattr(settings, setting)
        if name == name_of(plugin) and address != Settings.model_fields[setting].default:
            setattr(service, attribute, address + ending)
    return service, is_mail(plugin)


def _parse(url: str) -> tuple[Any, dict[str, Any]]:
    from apprise import NotificationManager, plugins

    try:
        options = plugins.url_to_dict(url)  # type: ignore[no-untyped-call]
    except Exception:
        options = None
    known = NotificationManager()  # type: ignore[no-untyped-call]
    scheme = options["schema"] if options else url.partition("://")[0].lower()
    if not re.fullmatch(r"[a-z0-9]+", scheme) or scheme not in known:
        raise DeliveryError(
            "The channel's URL names no service that Apprise knows. It starts with mailtos://, "
            "slack://, tgram:// or the like; for a webhook of your own write jsons://HOST/PATH."
        )
    plugin = known[scheme]
    if not plugin.enabled:
        raise DeliveryError(
            f"{plugin.service_name} needs a package that is not installed. "
            "`apprise --details` names it."
        )
    if not options:
        raise _incomplete(plugin)
    return plugin, options


def _only_to(recipient: str, plugin: type, options: dict[str, Any]) -> dict[str, Any]:
    if not is_mail(plugin):
        raise DeliveryError(
            f"{SMTP_SECRET} is not an e-mail service. Set it to a URL such as {_EXAMPLES['Email']}."
        )
    options = {name: value for name, value in options.items() if name not in ("cc", "bcc")}
    return options | {"targets": [recipient]}


def _incomplete(plugin: Any) -> DeliveryError:
    form = _EXAMPLES.get(name_of(plugin))
    remedy = f"Write it as {form}" if form else f"See {plugin.setup_url or 'Apprise’s manual'}"
    return DeliveryError(
        f"The channel's URL for {plugin.service_name} is incomplete or malformed. {remedy}, "
        "and percent-encode any of @ : / ? # & % in a password."
    )


class Mailer(NotifyEmail):  # type: ignore[no-untyped-call]
    text = ""
    """The plain alternative of the next message."""

    def send(self, body: str, title: str = "", *args: Any, **kwargs: Any) -> bool:
        if self.pgp_mode != PGPMode.NONE or kwargs["body_format"] != NotifyFormat.HTML:
            # What Apprise signs or encrypts cannot be changed afterwards.
            kwargs["body_format"] = NotifyFormat.TEXT
            self._format_override = None
            return bool(super().send(self.text, title, *args, **kwargs))  # type: ignore[no-untyped-call]
        letters = self.prepare_emails(
            subject=title,
            body="",
            notify_format=NotifyFormat.TEXT,
            from_addr=self.from_addr,
            to=self.targets,
            cc=self.cc,
            bcc=self.bcc,
            reply_to=self.reply_to,
            names=self.names,
            # The first header keeps out-of-office replies away.
            headers={"Auto-Submitted": "auto-generated", **self.headers},
        )
        with AppriseSMTPController(
            host=self.smtp_host,
            port=self.port or 0,
            secure_mode=str(self.secure_mode),
            user=self.user,
            password=self.password,
            verify_certificate=self.verify_certificate,
            socket_connect_timeout=int(self.socket_connect_timeout) or 1,
        ) as smtp:
            sender = str(self.from_addr[1])
            accepted = [
                smtp.sendmail(sender, letter.to_addrs, self._filled(letter.body, body))
                for letter in letters
            ]
        return all(accepted)

    def _filled(self, empty_letter: str, html: str) -> str:
        policy = email.policy.default.clone(refold_source="none")
        letter = email.message_from_string(empty_letter, policy=policy)
        letter.set_content(self.text, cte="base64")
        letter.add_alternative(html, subtype="html", cte="base64")
        return letter.as_string()
