"""Bringing the members' sources up to date, each shared one once, and hosts side by side."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ALL_COMPLETED, FIRST_COMPLETED, Future, wait
from functools import partial
from pathlib import Path

from daemon import health
from daemon.compose import citations, news
from daemon.cycle import Cycle, Member
from daemon.sources import files_of
from recommender.background import in_background
from recommender.errors import SourceError
from recommender.files import Stamp, stamp_of
from recommender.ingest.past import fill_background
from recommender.ingest.refresh import fetch_if_due, refresh
from recommender.ingest.sources import File, owner_of, record_outcome, states
from recommender.sources import Http, Source
from recommender.store import listings

SETTLE_SECONDS = 1.0
"""A file that changed more recently than this may still be growing."""
MOST_HOSTS = 8
"""That are fetched from at a time."""
WAIT_FOR_ALL = 5.0
"""Seconds for which members wait for each other's sources, since together they rank faster."""
SERVE_AGAIN = 60.0
"""Seconds after which those who were served get another turn, while a host is still slow."""


class Ingest:
    def __init__(self) -> None:
        self._stamps: dict[tuple[int, Path], Stamp] = {}

    def run(self, cycle: Cycle, members: Sequence[Member]) -> Iterator[list[Member]]:
        """Fetch all sources, and yield groups of members as soon as their own are up to date."""
        fetches = _start_fetching(cycle, members)
        stamps: dict[tuple[int, Path], Stamp] = {}
        settings = cycle.workspace.settings
        files = {
            m.name: [
                f
                for f in files_of(m.profile, settings)
                if self._read(cycle, m.reader.id, f, stamps)
            ]
            for m in members
        }
        self._stamps = stamps
        for ready in _as_fetched(cycle, members, fetches):
            with cycle.workspace.store.read() as db:
                survey = listings.survey(db, cycle.workspace.clock())
            for member in ready:
                reader = member.reader.id
                member.sources = states(reader, [*member.live, *files[member.name]], survey)
                member.library_states = states(reader, member.libraries, survey, alerts=False)
            yield ready
        _report(cycle, members)

    def _read(
        self, cycle: Cycle, reader: int, file: File, stamps: dict[tuple[int, Path], Stamp]
    ) -> bool:
        """Read the file into the store if it has changed. False while it is still being written."""
        path, stamp = file.path, stamp_of(file.path)
        if self._stamps.get((reader, path)) != stamp or cycle.send_now:
            if _is_growing(path, stamp):
                cycle.say(f"{path} is still being written, and will be read when that is done.")
                return False
            with cycle.isolated(path.name, partial(_record, cycle, reader, file.key, file.label)):
                refresh(cycle.workspace, file, reader)
        stamps[reader, path] = stamp
        return True


def _start_fetching(cycle: Cycle, members: Sequence[Member]) -> dict[str, Future[None]]:
    """Start a thread for each host, which fetches that host's sources in turn."""
    by_host: defaultdict[str, dict[tuple[int, str], Source]] = defaultdict(dict)
    for member in members:
        for source in (*member.live, *member.libraries):
            by_host[source.host][owner_of(source, member.reader.id), source.key] = source
    # No member waits for these, and what comes late is in the next digest.
    for owner, source in (*citations.sources(cycle, members), *news.sources(cycle, members)):
        by_host[source.host][owner, source.key] = source
    workspace, places = cycle.workspace, threading.Semaphore(MOST_HOSTS)
    followed = sum(map(len, by_host.values()))

    def fetch(http: Http, sources: dict[tuple[int, str], Source]) -> None:
        for (owner, key), source in sources.items():
            record = partial(_record, cycle, owner, key, source.label)
            with places, cycle.isolated(source.label, record):
                fetched = fetch_if_due(
                    workspace, http, source, owner, insist=cycle.send_now, force=cycle.send_now
                )
                for warning in fetched.warnings:
                    cycle.complain(warning)
        with places, cycle.isolated("Filling the background"):
            fill_background(workspace, http, [*sources.values()], followed - len(sources))

    return {
        host: in_background(partial(fetch, workspace.http.sharing(), sources))
        for host, sources in by_host.items()
    }


def _as_fetched(
    cycle: Cycle, members: Sequence[Member], fetches: dict[str, Future[None]]
) -> Iterator[list[Member]]:
    served: set[str] = set()
    seconds, until = WAIT_FOR_ALL, ALL_COMPLETED
    while True:
        with cycle.workspace.http.waiting():
            done, _ = wait(fetches.values(), seconds, until)
        for fetch in done:
            fetch.result()  # raises what stops the whole cycle
        fetches = {host: fetch for host, fetch in fetches.items() if fetch not in done}
        if not done and not (cycle.send_now or cycle.dry):
            served.clear()  # a digest may have come due meanwhile
        ready = [
            member
            for member in members
            if member.name not in served
            and not any(s.host in fetches for s in (*member.live, *member.libraries))
        ]
        served.update(member.name for member in ready)
        if ready:
            yield ready
        if not fetches:
            return
        seconds, until = SERVE_AGAIN, FIRST_COMPLETED


def _record(cycle: Cycle, owner: int, key: str, label: str, cause: str) -> None:
    with cycle.workspace.store.write() as db:
        row = listings.source_for(db, owner, key, label)
        record_outcome(row, cycle.workspace.clock(), SourceError(cause))


def _is_growing(path: Path, stamp: Stamp) -> bool:
    age = time.time() - stamp[0] / 1e9 if stamp else SETTLE_SECONDS
    if 0 <= age < SETTLE_SECONDS:
        time.sleep(SETTLE_SECONDS - age)
    return stamp_of(path) != stamp


def _report(cycle: Cycle, members: Sequence[Member]) -> None:
    rows = {s.row.id: (s.row, m) for m in members for s in m.sources}.values()
    for row, member in rows:
        if row.error:
            cycle.complain(health.failure_note(row, member.profile.digest.zone))
    if rows and all(row.error for row, _ in rows):
        cycle.report.failed = True
