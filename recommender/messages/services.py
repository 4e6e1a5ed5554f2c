"""From a channel's URL to its recipients, each with the Apprise plugin that reaches them."""

import re
from dataclasses import dataclass, field
from typing import Any

from apprise import AppriseAsset, NotificationManager, plugins
from apprise.plugins.email import NotifyEmail
from apprise.utils.parse import parse_list

from recommender.errors import DeliveryError
from recommender.messages.failures import keep_urls_out_of_the_log
from recommender.messages.parts import is_mail, name_of
from recommender.messages.plugins import EXTENDED, Mailer
from recommender.paper import short_hash
from recommender.settings import APP, Settings

SMTP_SECRET = "RECOMMEND_SMTP_URL"
SEND_SECONDS = 45.0
"""The most that one part may take, however slowly its service answers."""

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


@dataclass(frozen=True, slots=True)
class Recipient:
    service: Any
    """An Apprise plugin that sends to this recipient alone."""
    name: str
    key: str
    """Stands for the recipient in the store, since a chat's id or a topic may be a secret."""
    options: dict[str, Any] = field(default_factory=dict, repr=False)
    """What the plugin was made from."""


def recipients_of(url: str, settings: Settings, only: str = "") -> list[Recipient]:
    """The recipients of an Apprise URL. `only` is an e-mail address that replaces them all."""
    keep_urls_out_of_the_log()
    plugin, options = _parse(url.strip())
    if only:
        options = _only_to(only, plugin, options)
    whole = _open(plugin, options, settings)
    if isinstance(whole, Mailer):
        # Apprise misreads some valid addresses, so `only` is not left to it.
        targets = [(False, only)] if only else whole.targets
        if not targets:
            raise _incomplete(plugin)
        copies = [(False, address) for address in sorted(whole.cc | whole.bcc)]
        by_address = {target[1]: target for target in (*targets, *copies)}
        return [_mailbox(_open(plugin, options, settings), to) for to in by_address.values()]
    targets = parse_list(options.get("targets"), sort=False)  # type: ignore[no-untyped-call]
    # A plugin fails as a whole if one target does. Its length is the number of its requests.
    if len(targets) < 2 or len(whole) < 2:
        name = ", ".join(targets) if is_mail(plugin) else ""
        return [Recipient(whole, name, short_hash(*targets), options)]
    is_public = is_mail(plugin) or name_of(plugin) == "Slack"
    return [
        Recipient(
            _open(plugin, options | {"targets": [target]}, settings),
            target if is_public else f"recipient {number}",
            short_hash(target),
        )
        for number, target in enumerate(targets, 1)
    ]


def with_reply_to(recipient: Recipient, address: str, settings: Settings) -> Any:
    """The recipient's mail plugin, set to direct replies to the address unless its URL names one.

    Some plugins take a header and others an option. Each ignores what it does not know.
    """
    options = recipient.options
    headers = {"Reply-To": address} | options.get("headers", {})
    ours = {"headers": headers, "reply_to": options.get("reply_to") or address}
    return _open(type(recipient.service), options | ours, settings)


def _mailbox(mailer: Mailer, target: tuple[Any, str]) -> Recipient:
    mailer.targets, mailer.cc, mailer.bcc = [target], set(), set()
    return Recipient(mailer, target[1], short_hash(target[1]))


def _open(plugin: Any, options: dict[str, Any], settings: Settings) -> Any:
    storage = _token_folder(settings) if name_of(plugin) == "Office365" else None
    asset = AppriseAsset(
        storage_path=storage, storage_mode="flush",
        app_id=APP, app_desc=APP, image_url_mask="", image_url_logo="",
    )  # fmt: skip
    # A service that is given up on while it still answers gets the message again at each retry.
    patient = {"rto": SEND_SECONDS} | ({"cto": SEND_SECONDS} if is_mail(plugin) else {})
    ours = {"asset": asset, "overflow": "upstream", "retry": 0, "optional": False}
    try:
        service = EXTENDED.get(plugin, plugin)(**patient | options | ours)
    except Exception:  # its words would quote the URL's tokens
        raise _incomplete(plugin) from None
    for name, attribute, setting, ending in _ADDRESSES:
        address = getattr(settings, setting)
        if name == name_of(plugin) and address != Settings.model_fields[setting].default:
            setattr(service, attribute, address + ending)
    return service


def _token_folder(settings: Settings) -> str:
    """The folder where Apprise keeps Microsoft's refresh token, which changes at each use."""
    folder = settings.data_dir / "apprise"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return str(folder)


def _parse(url: str) -> tuple[Any, dict[str, Any]]:
    # To look a scheme up, Apprise loads all its plugins: 14 MB, which mail can do without.
    by_mail = dict.fromkeys(("mailto", "mailtos"), NotifyEmail)
    is_mail_url = url.partition("://")[0] in by_mail
    known: Any = by_mail if is_mail_url else NotificationManager()  # type: ignore[no-untyped-call]
    parse: Any = NotifyEmail.parse_url if is_mail_url else plugins.url_to_dict
    try:
        options = parse(url.replace("/#", "/%23"))
    except Exception:
        options = None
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
