"""Any RSS or Atom feed. A journal's teasers are replaced by the abstracts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from recommender.formats import feed
from recommender.paper import Paper, short_hash
from recommender.secrets import remember
from recommender.settings import Settings
from recommender.sources.http import BadReply, Http
from recommender.sources.lookup import with_abstracts
from recommender.sources.source import Batch, Position, Source, broke_off, losses, with_secrets

_CREDENTIALS = re.compile(
    r"\$\{|://[^/]*@|://[^/]*:(?!\d+/).*@"
    r"|[?&;][\w-]*(?:key|token|secret|pass\w*|pwd?|auth\w*|sig\w*|code|cred\w*|jwt|sess\w*|sid|user\w*)="
    r"|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{24,}",  # a long random word
    re.IGNORECASE,
)
_LONG_ABSENCE = timedelta(days=3)


class FollowedFeed:
    interval = timedelta(hours=1)

    def __init__(self, url: str, settings: Settings) -> None:
        self._url, self._settings = url, settings
        self.private = bool(_CREDENTIALS.search(url))
        self.key = f"feed:{short_hash(url)}"
        self.label = _private_label(url) if self.private else url.partition("://")[2] or url

    def address(self) -> str:
        url = with_secrets(self._url, self._settings)
        if self.private:
            remember(url)
        return url

    def fetch(self, http: Http, position: Position, now: datetime) -> Iterator[Batch]:
        today = now.astimezone(UTC).date()
        validators = position.get("validators", {})
        listing, validators = fetch_feed(http, self.address(), self.label, validators)
        if listing is None:
            yield Batch([], {**position, "day": str(today)})
            return
        last = date.fromisoformat(position["day"]) if "day" in position else None
        marks = {_mark(paper): paper for paper in listing.reading.papers}
        seen = set(position.get("seen", ()))
        unseen = [mark for mark in marks if mark not in seen]
        filled = with_abstracts([marks[mark] for mark in unseen], http)
        pending = {unseen[index] for index in filled.pending}
        warnings = [*losses(self.label, listing.reading), *filled.warnings(self.label)]
        if last and today - last >= _LONG_ABSENCE and seen and marks and seen.isdisjoint(marks):
            warnings.append(
                f"{self.label} was last read on {last}, and a feed keeps no history, so entries "
                "may have been missed. `journal: ISSN` follows a journal without gaps."
            )
        moved = {
            "day": str(today),
            # An entry whose lookup is pending comes again, so the next reply must not be a 304.
            "validators": {} if pending else validators,
            "seen": [mark for mark in marks if mark not in pending] or sorted(seen),
        }
        papers = [_dated(paper, last, today) for paper in filled.papers]
        yield Batch(
            [paper for paper in papers if not listing.is_revision(paper)],
            dict(position) if listing.reading.truncated else moved,
            warnings,
            updates=[paper for paper in papers if listing.is_revision(paper)],
        )
        if listing.reading.truncated:
            raise broke_off(self.label)


def feed_source(url: str, settings: Settings) -> Source:
    return FollowedFeed(url, settings)


def download(url: str, http: Http) -> bytes:
    """Whatever is at an address, which may hold `${NAME}`."""
    source = FollowedFeed(url, http.settings)
    return http.get(source.address(), source.label).body


def fetch_feed(
    http: Http, url: str, name: str, validators: Mapping[str, str]
) -> tuple[feed.Feed | None, dict[str, str]]:
    """The feed, or `None` if it is unchanged, and the validators for next time."""
    try:
        reply = http.get(url, name, headers=validators)
    except BadReply as error:
        if error.reply.status != 200:
            raise
        reply = error.reply  # it broke off, and its whole entries are still of use
    if reply.unchanged:
        return None, dict(validators)
    return reply.read(feed.parse), reply.validators


def _private_label(url: str) -> str:
    """The host alone, since a path can be a secret too; the hash tells two feeds apart."""
    host = re.split("[/?#]", url.split("://", 1)[-1])[0].rpartition("@")[2]
    # What is no host is part of a password with a slash in it.
    shown = host if re.fullmatch(r"[\w.${}-]+(?::\d+)?", host) else "A server"
    return f"{shown} (private feed {short_hash(url, length=4)})"


def _mark(paper: Paper) -> str:
    """Changes when an entry is edited."""
    return short_hash(paper.id, paper.url, paper.text, length=12)


def _dated(paper: Paper, last: date | None, today: date) -> Paper:
    """Whatever its own date, an entry that was not there at the last fetch was listed since."""
    if paper.date is None:
        return paper
    return replace(paper, date=min(max(paper.date, last or date.min), today))
