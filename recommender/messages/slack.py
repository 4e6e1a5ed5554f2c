"""Slack's Web API, which a bot token opens: posting to a thread, and reading its reactions."""

import time
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import requests

from recommender.messages.failures import Refusal

_SECONDS = 15.0  # for one answer
_TRIES = 3
_INVITE = "Invite the app to the channel, with /invite @paper-recommender"
_REMEDIES = {
    "not_in_channel": _INVITE,
    "channel_not_found": f"Check the channel's name. {_INVITE}",
    "missing_scope": "Give the app the scopes of slack-app.yaml in the manual, and reinstall it",
}


class SlackError(Refusal):
    """Slack's refusal, by its own `code`. `wait` is how long it asked to be left alone."""

    def __init__(self, code: str, wait: timedelta | None = None) -> None:
        remedy = "Try again later" if wait else _REMEDIES.get(code, "Check the token in the URL")
        super().__init__(429 if wait else 200, f"{code}. {remedy}")
        self.code, self.wait = code, wait


@dataclass(frozen=True, slots=True)
class Bot:
    api_url: str
    """With `{}` for the method."""
    token: str = field(repr=False)

    def post(self, payload: dict[str, Any]) -> tuple[str, str]:
        """Post a message, and give its channel and `ts`, by which Slack knows it."""
        answer = self._call("chat.postMessage", 10, json=payload)
        return answer["channel"], answer["ts"]

    def reactions(
        self, channel: str, thread: str, member: str, cursor: str = ""
    ) -> tuple[dict[str, list[str]], str]:
        """For one page of a thread: the member's emoji on each message, and the next cursor."""
        query = {"channel": channel, "ts": thread, "limit": 200, "cursor": cursor or None}
        page, found = self._call("conversations.replies", 3, params=query), {}
        for message in page["messages"]:
            ts, shown = message["ts"], message.get("reactions", [])
            if any(
                member not in one["users"] and one["count"] > len(one["users"]) for one in shown
            ):
                query = {"channel": channel, "timestamp": ts, "full": "true"}
                shown = self._call("reactions.get", 3, params=query)["message"].get("reactions", [])
            # A skin tone follows the name, as in +1::skin-tone-2.
            found[ts] = [one["name"].partition("::")[0] for one in shown if member in one["users"]]
        return found, page.get("response_metadata", {}).get("next_cursor", "")

    def _call(self, method: str, patience: float, **request: Any) -> Any:
        """Call a method of the API. A throttle of up to `patience` seconds is waited out."""
        verb, url = "POST" if "json" in request else "GET", self.api_url.format(method)
        headers = {"Authorization": f"Bearer {self.token}"}
        for tries_left in reversed(range(_TRIES)):
            reply = requests.request(verb, url, headers=headers, timeout=_SECONDS, **request)
            if reply.status_code != 429:
                break
            asked = reply.headers.get("Retry-After", "")
            seconds = min(int(asked), 3600) if asked.isdecimal() else 60
            if seconds > patience or not tries_left:
                raise SlackError("ratelimited", timedelta(seconds=max(seconds, 1)))
            time.sleep(seconds)
        if not reply.ok:
            raise Refusal(reply.status_code, reply.text)
        if not (answer := reply.json()).get("ok"):
            raise SlackError(answer.get("error", "without a reason"))
        return answer
