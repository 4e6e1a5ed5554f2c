"""Months of arXiv through the daemon's real jobs, with a supplied clock and much going wrong.

    python -m benchmarks.replay [--quick] [DATA]

The store is a temporary one. Vectors are kept between runs in RECOMMEND_DATA_DIR.
"""

import json
import logging
import random
import re
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from benchmarks import replay_data
from benchmarks.replay_data import FIRST_MONTH, KeptVectors, MadeReader
from daemon.health import health
from daemon.profiles import ProfileSet
from daemon.runner import Runner
from recommender.paper import Paper
from recommender.settings import load_settings
from recommender.store import listings, outbox, readers
from recommender.store.listings import Window
from recommender.store.tables import PUBLIC
from recommender.usecases.pool import listed_in
from recommender.usecases.workspace import Workspace
from tests.stand_ins.arxiv import ArxivStandIn, Fault

HOURS = (6, 12, 18)
"""Of each day's cycles, in UTC. Papers are announced before the first."""
ZONES = ("Europe/Berlin", "America/New_York", "UTC")
FAULTS: tuple[Fault, ...] = ("429", "406", "truncated")
FAULTY_CYCLES = 0.15
TOLERANCE = 0.25

# In days from the start.
DOWNTIME = range(50, 60)
ARXIV_OUTAGE = range(80, 83)
CHANNEL_OUTAGE = range(95, 102)


@dataclass
class Clock:
    now: datetime

    def __call__(self) -> datetime:
        return self.now


class Sink(HTTPServer):
    """Takes each channel's messages at a path of its own. `/dead` never works."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Receiver)
        self.flaky_is_down = False
        self.received: defaultdict[str, list[set[str]]] = defaultdict(list)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def url(self, path: str) -> str:
        return f"json://127.0.0.1:{self.server_port}{path}"


class _Receiver(BaseHTTPRequestHandler):
    server: Sink

    def do_POST(self) -> None:
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["message"]
        is_down = "/dead" in self.path or ("/flaky" in self.path and self.server.flaky_is_down)
        if not is_down:
            ids = re.findall(r"recommend like (arxiv:\S+)", text)
            self.server.received[self.path].append(set(ids))
        self.send_response(503 if is_down else 200)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> int:
    parser = replay_data.parser(__doc__)
    parser.add_argument("--quick", action="store_true", help="play one day in three")
    arguments = parser.parse_args()
    logging.getLogger("daemon").setLevel(logging.ERROR)  # not the reports of planned faults
    everything = replay_data.read_papers(arguments.data)
    days = replay_data.days_of(everything)[:: 3 if arguments.quick else 1]
    papers = [paper for paper in everything if paper.date in days]
    lab = replay_data.readers_of(everything)
    clock, began = Clock(_at(days[0], 0)), time.perf_counter()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        arxiv, sink = stack.enter_context(ArxivStandIn(papers, clock)), stack.enter_context(Sink())
        stack.callback(sink.shutdown)
        encoder = KeptVectors(stack.enter_context(Workspace(load_settings())), everything)
        places = {"data_dir": folder, "config_dir": folder, "database_url": "", "public_url": ""}
        settings = load_settings(**places, **arxiv.settings)
        workspace = Workspace(settings, clock=clock, sleep=lambda _: None, encoder=encoder)
        stack.enter_context(workspace)
        _write_profiles(folder, lab, sink)
        cycle = Runner(workspace, ProfileSet(folder))
        for _ in _cycles(days, clock, arxiv, sink):
            cycle.run()
        print(f"{len(papers)} papers on {len(days)} days, {len(lab)} profiles, {settings.model}")
        statuses = Counter(request.status for request in arxiv.requests)
        print(f"arXiv's replies by status: {dict(sorted(statuses.items()))}")
        checks = [
            _nothing_is_missing(workspace, papers),
            _all_arrived_once(workspace, sink),
            _alerts_keep_their_budget(workspace, lab, days[0] + FIRST_MONTH, days[-1]),
            _the_dead_channel_shows(workspace, ProfileSet(folder)),
        ]
    print(f"{'Passed' if all(checks) else 'FAILED'} in {time.perf_counter() - began:.0f} s")
    return not all(checks)


def _at(day: date, hour: int) -> datetime:
    return datetime(day.year, day.month, day.day, hour, tzinfo=UTC)


def _write_profiles(folder: Path, lab: Sequence[MadeReader], sink: Sink) -> None:
    for number, reader in enumerate(lab):
        names = ["main", *{0: ["dead"], 1: ["flaky"]}.get(number, [])]
        keys = reader.keys() | {
            "digest": {"timezone": ZONES[number % len(ZONES)], "at": "08:00"},
            "alerts": {"per_week": reader.per_week},
            "channels": {name: sink.url(f"/{name}/{reader.name}") for name in names},
        }
        (folder / f"{reader.name}.yaml").write_text(json.dumps(keys, ensure_ascii=False), "utf-8")


def _cycles(days: list[date], clock: Clock, arxiv: ArxivStandIn, sink: Sink) -> Iterator[None]:
    """Sets the scene for each cycle. The last two days are left in peace."""
    chance, length = random.Random(1), (days[-1] - days[0]).days + 1
    for number in range(length + 2):
        print(f"Day {number + 1} of {length + 2}", end="\r", file=sys.stderr)
        for hour in () if number in DOWNTIME else HOURS:
            clock.now = _at(days[0] + timedelta(days=number), hour)
            sink.flaky_is_down = number in CHANNEL_OUTAGE and number < length
            arxiv.heal()
            if number in ARXIV_OUTAGE and number < length:
                arxiv.fail("outage")
            elif chance.random() < FAULTY_CYCLES and number < length:
                arxiv.fail(chance.choice(FAULTS), times=chance.choice((1, 3, 10, None)))
            yield


def _nothing_is_missing(workspace: Workspace, papers: Sequence[Paper]) -> bool:
    with workspace.store.read() as db:
        windows = [Window(source.id) for source in listings.sources_of(db, PUBLIC)]
    listed = {name for found in listed_in(workspace, windows) for name in found.paper.identifiers}
    missing = [paper.id for paper in papers if paper.identifiers[0] not in listed]
    print(f"Missing from the store: {len(missing)}", *missing[:5])
    return not missing


def _all_arrived_once(workspace: Workspace, sink: Sink) -> bool:
    repeated = lost = arrived = 0
    for path, received in sink.received.items():
        times = Counter(paper for message in received for paper in message)
        written = [paper for _, _, ids in _written(workspace, Path(path).name) for paper in ids]
        arrived += times.total()
        repeated += times.total() - len(times)
        lost += len(set(written) - set(times))
    print(
        f"Arrived: {arrived} papers in {sum(map(len, sink.received.values()))} messages on "
        f"{len(sink.received)} channels; twice: {repeated}; written and never arrived: {lost}"
    )
    return arrived > 0 and not repeated and not lost


def _alerts_keep_their_budget(
    workspace: Workspace, lab: Sequence[MadeReader], first: date, last: date
) -> bool:
    """By the calendar, so the downtime and the days without papers count too."""
    weeks = ((last - first).days + 1) / 7
    sent = [
        sum(
            len(ids)
            for kind, day, ids in _written(workspace, reader.name)
            if kind == "alert" and first <= day <= last
        )
        for reader in lab
    ]
    budgets = [reader.per_week * weeks for reader in lab]
    shares = [alerts / budget for alerts, budget in zip(sent, budgets, strict=True)]
    share = sum(sent) / sum(budgets)
    print(
        f"Alerts after the first month: {sum(sent)} for a budget of {sum(budgets):.0f} "
        f"({share:.0%}); single profiles from {min(shares):.0%} to {max(shares):.0%}"
    )
    return abs(share - 1) <= TOLERANCE


def _the_dead_channel_shows(workspace: Workspace, profile_set: ProfileSet) -> bool:
    problems = health(workspace, profile_set).problems
    print("Problems in status:", *problems, sep="\n  ")
    return len(problems) == 1 and "channel dead" in problems[0]


def _written(workspace: Workspace, name: str) -> list[tuple[str, date, list[str]]]:
    with workspace.store.read() as db:
        reader = readers.find(db, name)
        return [
            (row.kind, row.day, [pick.paper.id for _, pick in outbox.picks_of(db, row.id)])
            for row in (outbox.messages_of(db, reader.id) if reader else ())
        ]


if __name__ == "__main__":
    sys.exit(main())
