"""The kinds of markup that services speak, and how text stays text in each."""

import html
import re
from urllib.parse import quote

_UNSEEN = "\u200b"
# "recall@10", "p<0.05" and the "<1661::aid>" of an old DOI trigger nothing.
_TRIGGER = re.compile(r"@(?=[^\s\d])|(?<!\w)@(?=\d)|<(?=[^\s\d=])|\](?=\()")


def defuse(text: str) -> str:
    """Break mentions, tags and links with an invisible space, which needs no escape syntax."""
    return _TRIGGER.sub(rf"\g<0>{_UNSEEN}", text)


class Verbatim:
    """For a receiver that interprets nothing."""

    FORMAT = "text"
    """What Apprise calls it."""
    NEWLINE = "\n"
    GAP = "\n\n"
    HAS_LINKS = False

    def text(self, text: str) -> str:
        return text

    def code(self, text: str) -> str:
        return self.text(text)

    def bold(self, marked_up: str) -> str:
        return marked_up

    def link(self, label: str, url: str) -> str:
        return f"{self.text(label)}: {self.url(url)}"

    def url(self, url: str) -> str:
        return url


class Plain(Verbatim):
    """Plain text, with mentions and tags broken, since many services look for them there."""

    def text(self, text: str) -> str:
        return defuse(text)

    def url(self, url: str) -> str:
        return quote(url, safe="%/:?#&+,;=~")


class Markdown(Plain):
    """CommonMark, as in a file."""

    FORMAT = "markdown"
    NEWLINE = "  \n"
    HAS_LINKS = True
    _SPECIAL = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[#+=-]|(?<=\s)#+$")

    def text(self, text: str) -> str:
        return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", self._SPECIAL.sub(r"\\\g<0>", text))

    def code(self, text: str) -> str:
        return self.text(text) if "`" in text else f"`{text}`"

    def bold(self, marked_up: str) -> str:
        return f"**{marked_up}**"

    def link(self, label: str, url: str) -> str:
        return f"[{self.text(label)}]({self.url(url)})"


class ChatMarkdown(Markdown):
    """Markdown for chats, where a backslash does not stop a mention."""

    def text(self, text: str) -> str:
        return super().text(defuse(text))


class Discord(ChatMarkdown):
    NEWLINE = "\n"

    def link(self, label: str, url: str) -> str:
        # Angle brackets spare the channel a preview of each link. Escapes are not safe in a label.
        escaped, address = self.text(label), f"<{self.url(url)}>"
        return f"{escaped} {address}" if "\\" in escaped else f"[{escaped}]({address})"


class Teams(ChatMarkdown):
    """The Markdown of an adaptive card, which knows no single line breaks."""

    NEWLINE = "\n\n"


class Feishu(Markdown):
    """A card's `lark_md` escapes with entities."""

    NEWLINE = "\n"

    def text(self, text: str) -> str:
        return re.sub(r"[&<>*_~`\[\]\\]", lambda match: f"&#{ord(match[0])};", defuse(text))


class Slack(Markdown):
    """Slack's `mrkdwn` cannot escape its emphasis signs, so look-alikes stand in for them."""

    NEWLINE = "\n"
    _LOOK_ALIKES = str.maketrans("*~`", "∗∼ˋ")

    def text(self, text: str) -> str:
        text = re.sub(r"(?<![^\W_])_", "＿", text.translate(self._LOOK_ALIKES))
        return self._escaped(text)

    def bold(self, marked_up: str) -> str:
        return f"*{marked_up}*"

    def link(self, label: str, url: str) -> str:
        return f"<{self._escaped(self.url(url))}|{self.text(label)}>"

    def _escaped(self, text: str) -> str:
        return defuse(html.escape(text, quote=False))


class GoogleChat(Slack):
    """Like Slack's, without entities."""

    def _escaped(self, text: str) -> str:
        return defuse(text.replace("<", "＜").replace(">", "＞"))


class Html(Plain):
    FORMAT = "html"
    NEWLINE = "<br>"
    GAP = "<br><br>"
    HAS_LINKS = True

    def text(self, text: str) -> str:
        return defuse(html.escape(text, quote=False))

    def bold(self, marked_up: str) -> str:
        return f"<b>{marked_up}</b>"

    def link(self, label: str, url: str) -> str:
        return f'<a href="{html.escape(self.url(url))}">{self.text(label)}</a>'


class Telegram(Html):
    NEWLINE = "\n"
    GAP = "\n\n"
