"""Any RSS or Atom feed. A journal's teasers are replaced by the abstracts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from pydantic import Field

from recommender.formats import feed
from recommender.paper import Paper, short_hash
from recommender.secrets import remember
from recommender.settings import Settings
from recommender.sources.http import Http, is_loopback
from recommender.sources.journal import Journal, UnknownJournal
from recommender.sources.lookup import AbstractRetries, with_abstracts
from recommender.sources.reply import BadReply
from recommender.sources.source import Batch, Stored, broke_off, losses, with_secrets
from recommender.store.matching import text_key

CREDENTIALS = re.compile(
    r"\$\{|://[^/]*@|://[^/]*:(?!\d+/).*@"
    r"|[?&;][\w-]*(?:key|token|secret|pass\w*|pwd?|auth\w*|sig\w*|code|cred\w*|jwt|sess\w*|sid|user\w*)=",
    re.IGNORECASE,
)
_RANDOM_WORD = re.compile(r"(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{24,}", re.IGNORECASE)
_LONG_ABSENCE = timedelta(days=3)


class FeedPosition(AbstractRetries):
    day: date | None = None
    """The day of the last fetch."""
    validators: dict[str, str] = Field(default_factory=dict)
    seen: list[str] = Field(default_factory=list)
    """The fingerprints of the entries that the feed then held."""
    issn: str = ""
    """The journal's ISSN, if it is the feed of one."""
    missed_since: date | None = None
    """The first day of a gap that Crossref is still to fill."""


class FollowedFeed:
    interval = timedelta(hours=1)

    def __init__(self, url: str, settings: Settings, is_uploaded: bool = False) -> None:
        self._url, self._settings = url, settings
        # Where others can sign in, their feeds must not reach into the operator's network.
        is_local = is_loopback(settings.public_url or f"//{settings.web_host}")
        self._public_only = is_uploaded and not is_local
        self.private = is_private(url)
        self.key = f"feed:{short_hash(url)}" + ":uploaded" * is_uploaded
        self.host = re.split("[/?#]", url.split("://", 1)[-1])[0].rpartition("@")[2]
        self.label = (
            _private_label(url, self.host) if self.private else url.partition("://")[2] or url
        )

    def address(self) -> str:
        url = with_secrets(self._url, self._settings)
        if self.private:
            remember(url)
        return url

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        position, today = FeedPosition.model_validate(stored), now.astimezone(UTC).date()
        client = http.public_only() if self._public_only else http
        listing, validators = fetch_feed(client, self.address(), self.label, position.validators)
        if listing is not None:
            yield self._new_entries(http, listing, validators, position, today)
            if listing.reading.truncated:
                raise broke_off(self.label)
        position.day = today
        yield Batch([], position, updates=position.retry(http, today))
        if position.missed_since and position.issn:
            gap = {"from": position.missed_since, "began": position.missed_since}
            lost = []
            try:
                for batch in Journal(position.issn).fetch(http, gap, now):
                    yield replace(batch, position=position)
            except UnknownJournal:
                lost = [self._gap_note(position.missed_since)]
            position.missed_since = None
            yield Batch([], position, lost)

    def past(
        self, http: Http, stored: Stored, first: date, last: date, most: int
    ) -> Iterator[list[Paper]]:
        issn = FeedPosition.model_validate(stored).issn
        return Journal(issn).past(http, {}, first, last, most) if issn else iter(())

    def _new_entries(
        self,
        http: Http,
        listing: feed.Feed,
        validators: dict[str, str],
        position: FeedPosition,
        today: date,
    ) -> Batch:
        """The entries that are new or changed. The position moves, unless the feed broke off."""
        last, seen = position.day, set(position.seen)
        entries = {_fingerprint(paper): paper for paper in listing.reading.papers}
        unseen = [entry for entry in entries if entry not in seen]
        filled = with_abstracts([entries[entry] for entry in unseen], http)
        pending = {unseen[index] for index in filled.pending}
        lost = losses(self.label, listing.reading)
        if len(unseen) == len(entries) > 0:  # nothing is left of what it held before
            position.issn = _journal_of(filled.papers) or position.issn
            if seen and position.issn:
                position.missed_since = position.missed_since or last
            elif seen and last and today - last >= _LONG_ABSENCE:
                lost.append(self._gap_note(last))
        if not listing.reading.truncated:
            # An entry whose lookup is pending comes again, so the next reply must not be a 304.
            position.day, position.validators = today, {} if pending else validators
            position.seen = [entry for entry in entries if entry not in pending] or position.seen
            position.note_unfilled(filled.papers, today)
        papers = [_dated(paper, last, today) for paper in filled.papers]
        return Batch(
            [paper for paper in papers if not listing.is_revision(paper)],
            position.model_copy(deep=True),
            lost,
            filled.warnings(self.label),
            updates=[paper for paper in papers if listing.is_revision(paper)],
        )

    def _gap_note(self, last: date | None) -> str:
        return (
            f"{self.label} was not read for a while after {last}, and a feed keeps no history, so "
            "entries may have been missed. `journal: ISSN` follows a journal without gaps."
        )


def is_private(url: str) -> bool:
    """Whether the address may hold a secret, so that its papers are one reader's alone."""
    # An address too long to be typed holds a token, and would be slow to search.
    return len(url) > 1000 or bool(CREDENTIALS.search(url) or _RANDOM_WORD.search(url))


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


def _journal_of(papers: Sequence[Paper]) -> str:
    """The ISSN, if these are several papers of one journal and so no search's results."""
    named = [paper.issn for paper in papers if re.fullmatch(r"\d{4}-\d{3}[\dX]", paper.issn)]
    return named[0] if len(named) > 2 and len(set(named)) == 1 else ""


def _private_label(url: str, host: str) -> str:
    """A label of the host, since a path can be a secret, and a hash to tell two feeds apart."""
    # What is no host is part of a password with a slash in it.
    shown = host if re.fullmatch(r"[\w.${}-]+(?::\d+)?", host) else "A server"
    return f"{shown} (private feed {short_hash(url, length=4)})"


def _fingerprint(paper: Paper) -> str:
    """A hash of the entry's text, since some feeds change every id and link at each fetch."""
    if text := text_key(paper):
        return short_hash(text, length=12)
    return short_hash(paper.id, paper.url, paper.text, length=12)


def _dated(paper: Paper, last: date | None, today: date) -> Paper:
    """The paper with its date moved to between the last fetch and today, when it appeared."""
    if paper.date is None:
        return paper
    return replace(paper, date=min(max(paper.date, last or date.min), today))
