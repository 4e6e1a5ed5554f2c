"""From a channel's URL to the Apprise plugin that serves it."""

import re
from typing import Any

from recommender.channels.failures import overheard
from recommender.channels.styles import is_mail, name_of
from recommender.errors import DeliveryError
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

    from recommender.channels.mailer import Mailer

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
