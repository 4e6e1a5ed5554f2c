"""Asking politely: turns, retries, and staying away when told to."""

import copy
import math
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Self
from urllib.parse import urlencode, urlsplit

from recommender.clock import Clock, system_clock
from recommender.errors import SourceError
from recommender.settings import Settings
from recommender.sources.http import failures
from recommender.sources.http.exchange import Session
from recommender.sources.http.pacing import Pacer
from recommender.sources.http.reply import Reply

_PAUSES = (3.0, 10.0)  # before the second and the third try
_LONGEST_SLEEP = timedelta(seconds=30)
_AFTER_THROTTLE = timedelta(minutes=1)  # where the service names no time


class Http:
    """The client that all sources share.

    `patient=False` is for a person who waits: one try, a short deadline, no sleep on a throttle.
    """

    def __init__(
        self,
        settings: Settings,
        clock: Clock = system_clock,
        sleep: Callable[[float], object] = time.sleep,
        patient: bool = True,
    ) -> None:
        self.settings = settings
        self.patient = patient
        self._clock = clock
        self._sleep = sleep
        self._pacer = Pacer(clock)
        self._session = Session()
        self._ends = math.inf

    def close(self) -> None:
        self._session.close()

    def within(self, seconds: float) -> Self:
        """The same client, with a deadline for all its requests together."""
        hurried = copy.copy(self)
        hurried._ends = min(self._ends, time.monotonic() + seconds)
        return hurried

    def get(
        self,
        url: str,
        name: str,
        params: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """A whole, successful (or 304) reply, or `SourceError`. Messages say `name`, not `url`."""
        if self.settings.offline:
            raise SourceError(f"{name} is not asked while offline. Run without --offline.")
        try:
            urlsplit(url)
        except ValueError as error:
            raise failures.no_reply(name, error) from None
        if params:
            url = f"{url}?{urlencode(params)}"
        for pause in _PAUSES if self.patient else ():
            try:
                return self._try(url, name, headers or {})
            except failures.Dropped:
                self._wait(name, pause)
            except failures.BadReply as error:
                if not _may_pass(error):
                    raise
                if not error.retry_after:
                    self._wait(name, pause)
        return self._last_try(url, name, headers or {})

    def _last_try(self, url: str, name: str, headers: Mapping[str, str]) -> Reply:
        try:
            return self._try(url, name, headers)
        except failures.BadReply as error:
            if error.reply.status in failures.THROTTLED and error.retry_after is None:
                self._pacer.stay_away(url, name, _AFTER_THROTTLE)
            raise

    def _try(self, url: str, name: str, headers: Mapping[str, str]) -> Reply:
        if absence := self._pacer.absence_left(url, name):
            if not self.patient or absence > _LONGEST_SLEEP:
                raise failures.asked_to_wait(name, absence)
            self._wait(name, absence.total_seconds())
        self._wait(name, self._pacer.take_turn(url))
        seconds = min(120 if self.patient else 20, self._ends - time.monotonic())
        reply = self._session.exchange(url, name, headers, seconds)
        if requested := reply.requested_absence(self._clock()):
            self._pacer.stay_away(url, name, requested)
        if reply.cut_short or not (reply.status < 300 or reply.unchanged):
            raise failures.BadReply(reply, requested)
        return reply

    def _wait(self, name: str, seconds: float) -> None:
        if time.monotonic() + seconds >= self._ends:
            raise SourceError(f"{name} was not asked, for lack of time. Try again later.")
        if seconds:
            self._sleep(seconds)


def _may_pass(error: failures.BadReply) -> bool:
    status = error.reply.status
    is_passing = status < 300 or status >= 500 or status in failures.THROTTLED
    return is_passing and (error.retry_after or timedelta(0)) <= _LONGEST_SLEEP
