"""Which of a reader's papers were retracted or corrected, as Crossref knows it.

Retraction Watch's records change no date of a work, so each DOI is asked for again now and then.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from recommender.formats.replies import fields
from recommender.formats.replies.catalogues import CORRECTIONS, RETRACTIONS
from recommender.sources import crossref
from recommender.sources.http import Http
from recommender.sources.source import MOST_AT_ONCE, Batch, Position, Stored

KEY = "retractions:crossref"
ASK_AGAIN = timedelta(days=7)
RECENT = timedelta(days=365)
"""A correction that was older than this when the paper was first asked for is no news."""
MOST_REQUESTS = 10


class RetractionsPosition(Position):
    asked: dict[str, date] = {}  # noqa: RUF012
    events: dict[str, str] = {}  # noqa: RUF012
    """By DOI: what befell the paper, such as "retracted"."""
    old: set[str] = set()  # noqa: RUF012
    """The DOIs whose correction is no news."""


@dataclass
class Retractions:
    dois: Callable[[], Collection[str]]

    key, label, private, interval = KEY, "Crossref's notices", True, timedelta(hours=6)
    host = label  # no digest waits for it, as one that follows a journal waits for Crossref

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        position, today = RetractionsPosition.model_validate(stored), now.date()
        due = sorted(
            (position.asked.get(doi, date.min), doi)
            for doi in self.dois()
            if "," not in doi  # it would end the filter
            and not today - ASK_AGAIN < position.asked.get(doi, date.min) <= today
        )
        for start in range(0, min(len(due), MOST_REQUESTS * MOST_AT_ONCE), MOST_AT_ONCE):
            dois = [doi for _, doi in due[start : start + MOST_AT_ONCE]]
            asked = {"filter": ",".join(dois), "select": "DOI,updated-by", "rows": len(dois)}
            for doi, event, day in crossref.ask(http, "/works", asked).read_json(_events):
                if event != "corrected" or today - (day or today) <= RECENT:
                    position.old.discard(doi)
                elif doi not in position.asked:
                    position.old.add(doi)
                position.events[doi] = event
            position.asked |= dict.fromkeys(dois, today)
            yield Batch([], position)


def _events(document: Any) -> list[tuple[str, str, date | None]]:
    """Each work's gravest update, with the day of its latest."""
    found = []
    for work in document["message"]["items"]:
        updates = work.get("updated-by") or []
        types = {update.get("type") for update in updates}
        applies = {
            "retracted": types & RETRACTIONS,
            "questioned by its editors": "expression_of_concern" in types,
            "corrected": types & CORRECTIONS,
        }
        days = (fields.day(fields.at(update, "updated", "date-time")) for update in updates)
        event = next(filter(applies.get, applies), "")
        if event and (doi := fields.named("doi", work["DOI"])):
            found.append((doi, event, max(filter(None, days), default=None)))
    return found
