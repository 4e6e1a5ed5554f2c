"""Slow replies on a supplied clock, so that minutes of waiting take no real time.

A stand-in answers at once, and states in a header how long the real service would have taken.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from unittest import mock

from recommender.sources.http import Request
from recommender.sources.reply import Reply, TooSlow
from recommender.sources.session import Session

LATENCY = "X-Stand-In-Seconds"


@contextmanager
def latency(sleep: Callable[[float], object]) -> Iterator[None]:
    """Each request sleeps for the stated time, or until its deadline, and then fails."""
    exchange = Session.exchange

    def slow_exchange(session: Session, request: Request, seconds: float) -> Reply:
        reply = exchange(session, request, seconds)
        if stated := float(reply.headers.get(LATENCY, 0)):
            sleep(min(stated, seconds))
        if stated > seconds:
            raise TooSlow(request.name)
        return reply

    with mock.patch.object(Session, "exchange", slow_exchange):
        yield
