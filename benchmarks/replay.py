"""A year of arXiv, bioRxiv, Crossref and PubMed through the daemon's real cycle.

The services are slow, late and failing, and the daemon is killed with SIGKILL.

    python -m benchmarks.replay [--days N] [--kills N] [--papers N] [--readers N] [--plain] [DATA]

The clock is supplied, the store is a temporary one, and papers are ranked by TF-IDF. Each cycle
runs in a forked process, as under cron. One that is killed is started again a minute later.
"""

import gc
import json
import logging
import multiprocessing
import os
import random
import re
import signal
import sys
import tempfile
import threading
import time
import traceback
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import cycle
from pathlib import Path
from typing import NoReturn
from unittest import mock

from benchmarks import replay_data
from benchmarks.replay_data import FIRST_MONTH, MadeReader
from daemon.health import health
from daemon.profiles import ProfileSet
from daemon.runner import Runner
from recommender import identifiers
from recommender.paper import Paper
from recommender.recommend.pool import listed_in
from recommender.settings import load_settings
from recommender.sources.rate_limits import SPACING
from recommender.store import listings, outbox, readers
from recommender.store.listings import Window
from recommender.store.pruning import PAST
from recommender.store.tables import PUBLIC
from recommender.workspace import Workspace
from tests.stand_ins.arxiv import Endpoint, Fault
from tests.stand_ins.latency import latency
from tests.stand_ins.services import SOURCES, ServicesStandIn

FIRST_DAY = date(2026, 1, 5)
HOURS = (7, 14)
"""Of each day's cycles, in UTC. Papers are announced before the first."""
ZONES = ("Europe/Berlin", "America/New_York", "UTC")
FAULTS: tuple[Fault, ...] = (
    *("429", "406", "throttle as 200", "outage", "stall", "truncated", "empty page"),
)
ENDPOINTS: tuple[Endpoint, ...] = ("feed", "oai", "api", *SOURCES)
LATE_DAYS = {0: 80, 3: 8, 4: 4, 9: 4, 40: 4}
"""Outside arXiv: the percentage of papers that show so many days after their date."""
FAULTY_CYCLES = 0.25
OAI_SECONDS = (0.4, 0.4, 29, 67, 90, 200)
TOLERANCE = 0.25
STEPS = ("ingest", "compose", "delivery")
"""The daemon's modules by which kills are counted."""

# In days from the start, and again every `SEASON` days.
SEASON = 120
DOWNTIME = (*range(50, 60), 17, 23, 73, 108)
OAI_OUTAGE = range(14, 28)
OUTAGE = range(80, 83)
CHANNEL_OUTAGE = range(95, 102)


class SharedClock:
    """One supplied time for the stand-ins and the forked processes."""

    def __init__(self) -> None:
        self._seconds = multiprocessing.RawValue("d")

    def __call__(self) -> datetime:
        return datetime.fromtimestamp(self._seconds.value, UTC)

    def sleep(self, seconds: float) -> None:
        self._seconds.value += seconds

    def move_to(self, day: date, hour: int) -> None:
        moment = datetime(day.year, day.month, day.day, hour, tzinfo=UTC)
        self._seconds.value = max(self._seconds.value, moment.timestamp())


class Sink(HTTPServer):
    """Takes each channel's messages at a path of its own. `/dead` never works."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Receiver)
        self.flaky_is_down = False
        self.paths: set[str] = set()
        """Of the channels that should get every message."""
        self.received: list[tuple[str, frozenset[str]]] = []
        """Each message's path and papers."""
        self.before_kills: set[int] = set()
        """The messages that were the last before a kill, and so may not have been marked."""
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def url(self, path: str) -> str:
        if "/dead" not in path:
            self.paths.add(path)
        return f"json://127.0.0.1:{self.server_port}{path}"

    def count(self) -> int:
        """Requests are served in turn, so ours follows all that a killed process had sent."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.open(f"http://127.0.0.1:{self.server_port}").close()
        return len(self.received)

    def handle_error(self, request: object, client_address: object) -> None:
        """Its clients are killed on purpose."""


class _Receiver(BaseHTTPRequestHandler):
    server: Sink

    def do_GET(self) -> None:
        self.send_response(204)
        self.end_headers()

    def do_POST(self) -> None:
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["message"]
        is_down = "/dead" in self.path or ("/flaky" in self.path and self.server.flaky_is_down)
        if not is_down:
            links = re.findall(r"https://(?:arxiv|doi|pubmed)[\w./]+\d", text)
            ids = frozenset(filter(None, map(identifiers.parse, links)))
            self.server.received.append((self.path, ids))
        self.send_response(503 if is_down else 200)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


class Processes:
    """Runs each cycle in a new process, which it may kill at a random point of its CPU time."""

    def __init__(self, workspace: Workspace, folder: Path, sink: Sink) -> None:
        self._workspace, self._profiles, self._sink = workspace, ProfileSet(folder), sink
        self._chance, self._usual_seconds = random.Random(2), 0.2
        self._step = multiprocessing.RawValue("i")
        self.kills: Counter[str] = Counter()

    def warm_up(self) -> None:
        """One cycle in this process, so that kills fall into work and not into imports."""
        Runner(self._workspace, self._profiles).run(send_now=True)
        self._workspace.http.close()
        del self._workspace.http
        # The threads of Apprise's pools would not exist after a fork.
        vars(sys.modules["apprise.apprise"]).update(
            _shared_executor=None, _coordinator_executor=None
        )
        gc.freeze()

    def finish_cycle(self, may_kill: bool) -> bool:
        """False if the process was killed first."""
        limit = self._chance.uniform(0, self._usual_seconds) if may_kill else None
        before = len(self._sink.received)
        self._workspace.store.engine.dispose()  # no connection may cross the fork
        if not (child := os.fork()):
            self._run(limit)
        _, status, usage = os.wait4(child, 0)
        if not status:
            if not may_kill:
                self._usual_seconds += (usage.ru_utime + usage.ru_stime - self._usual_seconds) / 8
            return True
        if os.waitstatus_to_exitcode(status) != -signal.SIGKILL:
            raise RuntimeError("A cycle failed by itself.")
        self.kills[(*STEPS, "other")[self._step.value]] += 1
        if (after := self._sink.count()) > before:
            self._sink.before_kills.add(after - 1)
        return False

    def _run(self, limit: float | None) -> NoReturn:
        try:
            if limit is not None:
                threading.Thread(target=self._kill_after, args=[limit], daemon=True).start()
            Runner(self._workspace, self._profiles).run()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)

    def _kill_after(self, seconds: float) -> None:
        while time.process_time() < seconds:
            time.sleep(0.003)
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        modules = {one.f_globals["__name__"] for one, _ in traceback.walk_stack(frame)}
        self._step.value = next((n for n, s in enumerate(STEPS) if f"daemon.{s}" in modules), -1)
        os.kill(os.getpid(), signal.SIGKILL)


def main() -> int:
    parser = replay_data.parser(__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--papers", type=int, default=12, help="on arXiv each weekday")
    parser.add_argument("--readers", type=int, default=2, help="from 2 to 20")
    parser.add_argument("--plain", action="store_true", help="do not favour the readers' subjects")
    arguments = parser.parse_args()
    bugs = _Bugs()
    logging.getLogger("daemon").addHandler(bugs)
    everything = replay_data.read_papers(arguments.data)
    days = [FIRST_DAY + timedelta(days=number) for number in range(arguments.days)]
    lab = replay_data.readers_of(everything)[:: 20 // arguments.readers][: arguments.readers]
    daily = arguments.papers + len(SOURCES)
    papers = _spread(everything, () if arguments.plain else lab, days, daily)
    clock, began = SharedClock(), time.perf_counter()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        services = stack.enter_context(ServicesStandIn(clock=clock, page_size=50))
        listed = _publish(services, papers, arguments.papers, days[-1])
        sink = stack.enter_context(Sink())
        stack.callback(sink.shutdown)
        stack.enter_context(latency(clock.sleep))
        stack.enter_context(mock.patch.dict(SPACING, {"127.0.0.1": SPACING["arxiv.org"]}))
        places = {"data_dir": folder, "config_dir": folder, "database_url": "", "public_url": ""}
        keep_days = len(days) + 30  # a pruned paper would count as missing
        settings = load_settings(**places, **services.settings, model="none", keep_days=keep_days)
        workspace = Workspace(settings, clock=clock, sleep=clock.sleep, patient=True)
        stack.enter_context(workspace)
        _write_profiles(folder, lab, sink)
        processes = Processes(workspace, folder, sink)
        clock.move_to(days[0], HOURS[0])
        processes.warm_up()
        for played in _cycles(days, clock, services, sink):
            due = min(played * 1.05, 1) * arguments.kills
            while not processes.finish_cycle(may_kill=processes.kills.total() < due):
                clock.sleep(60)
        print(f"{len(papers)} papers in {len(days)} days, {len(lab)} profiles")
        replies = Counter(f"{request.endpoint} {request.status}" for request in services.requests)
        print(f"Replies: {dict(sorted(replies.items()))}")
        print(f"Kills: {processes.kills.total()}, by step {dict(processes.kills)}")
        print(f"Unexpected errors: {bugs.count.value}")
        checks = [
            processes.kills.total() == arguments.kills and not bugs.count.value,
            _nothing_is_missing(workspace, listed),
            _all_arrived(workspace, sink),
            _alerts_keep_their_budget(workspace, lab, days[0] + FIRST_MONTH, days[-1]),
            _the_dead_channel_shows(workspace, ProfileSet(folder)),
        ]
    seconds, cpu = time.perf_counter() - began, sum(os.times()[:4])
    print(f"{'Passed' if all(checks) else 'FAILED'} in {seconds:.0f} s, {cpu:.0f} s of CPU")
    return not all(checks)


class _Bugs(logging.StreamHandler):  # type: ignore[type-arg]
    """Counts what the processes log as errors. Planned faults are only warnings."""

    def __init__(self) -> None:
        super().__init__()
        self.setLevel(logging.ERROR)
        self.count = multiprocessing.RawValue("i")

    def emit(self, record: logging.LogRecord) -> None:
        self.count.value += 1
        super().emit(record)


def _spread(
    everything: Sequence[Paper], lab: Sequence[MadeReader], days: list[date], daily: int
) -> list[Paper]:
    """A sample of the papers, with new ids and dates, so that each weekday has some.

    Up to half mention a reader's phrase. A plain sample this small holds fewer papers on a subject
    than its reader's budget of alerts, and no rule could then meet the budget.
    """
    weekdays, chance = [day for day in days if day.weekday() < 5], random.Random(0)
    size, shuffled = daily * len(weekdays), chance.sample(everything, len(everything))
    topical = [p for p in shuffled if any(reader.phrase in p.title.lower() for reader in lab)]
    sample = list(dict.fromkeys([*topical[: size // 2], *shuffled]))[:size]
    chance.shuffle(sample)
    dated = ((paper, weekdays[n * len(weekdays) // len(sample)]) for n, paper in enumerate(sample))
    return [
        replace(paper, identifiers=(f"arxiv:{day:%y%m}.{number:05}",), given_id="", date=day)
        for number, (paper, day) in enumerate(dated)
    ]


def _publish(
    services: ServicesStandIn, papers: Sequence[Paper], on_arxiv: int, end: date
) -> defaultdict[str, set[str]]:
    """Gives the ids that each subject or service must list. The others get one paper a day each.

    arXiv held some in moderation, and some reach OAI-PMH late and the feed never.
    """
    chance, listed = random.Random(3), defaultdict[str, set[str]](set)
    services.api_lag_days, services.least_gap = 1, SPACING["arxiv.org"]
    for paper, service in zip(papers, cycle([*SOURCES, *[None] * on_arxiv])):
        if service:
            [late] = chance.choices([*LATE_DAYS], [*LATE_DAYS.values()])
            named = services.publish(service, paper, min(late, (end - (paper.date or end)).days))
            listed["".join(SOURCES[service])].add(named.id)
        else:
            held = chance.choices((0, 3, 40), (80, 15, 5))[0]
            services.add([paper], held, late_days=chance.random() < 0.02)
            for subject in replay_data.subjects(paper):
                listed[subject].add(paper.id)
    return listed


def _write_profiles(folder: Path, lab: Sequence[MadeReader], sink: Sink) -> None:
    for number, reader in enumerate(lab):
        names = ["main", *{0: ["dead"], 1: ["flaky"]}.get(number, [])]
        keys = reader.keys() | {
            "sources": [*reader.keys()["sources"], *SOURCES.values()],
            "digest": {"timezone": ZONES[number % len(ZONES)], "at": "08:00"},
            "alerts": {"per_week": reader.per_week},
            "channels": {name: sink.url(f"/{name}/{reader.name}") for name in names},
        }
        (folder / f"{reader.name}.yaml").write_text(json.dumps(keys, ensure_ascii=False), "utf-8")


def _cycles(
    days: list[date], clock: SharedClock, services: ServicesStandIn, sink: Sink
) -> Iterator[float]:
    """Sets the scene for each cycle, and gives the share played. Two days of peace come last."""
    chance = random.Random(1)
    for number in range(len(days) + 2):
        print(f"Day {number + 1} of {len(days) + 2}", end="\r", file=sys.stderr)
        is_troubled, in_season = number < len(days), number % SEASON
        for hour in () if is_troubled and in_season in DOWNTIME else HOURS:
            clock.move_to(days[0] + timedelta(days=number), hour)
            sink.flaky_is_down = is_troubled and in_season in CHANNEL_OUTAGE
            services.heal()
            services.seconds["oai"] = chance.choice(OAI_SECONDS)
            if is_troubled and in_season in OUTAGE:
                services.fail("outage")
            if is_troubled and in_season in OAI_OUTAGE:
                services.fail("stall", "oai")
            if is_troubled and chance.random() < FAULTY_CYCLES:
                endpoints = chance.sample(ENDPOINTS, chance.randint(1, len(ENDPOINTS)))
                services.fail(
                    chance.choice(FAULTS), *endpoints, times=chance.choice((1, 3, 10, None))
                )
            yield number / len(days)


def _nothing_is_missing(workspace: Workspace, wanted: Mapping[str, set[str]]) -> bool:
    """Each source must have listed each of its papers."""
    expected, missing = 0, list[str]()
    with workspace.store.read() as db:
        sources = [one for one in listings.sources_of(db, PUBLIC) if not one.key.startswith(PAST)]
    for source in sources:
        kind, _, name = source.key.partition(":")
        listed = {found.paper.id for found in listed_in(workspace, [Window(source.id)])}
        own = wanted[name if kind == "arxiv" else kind]
        expected, missing = expected + len(own), [*missing, *sorted(own - listed)]
    print(f"Missing: {len(missing)} of {expected} listings in {len(sources)} sources", *missing[:5])
    return expected > 0 and not missing


def _all_arrived(workspace: Workspace, sink: Sink) -> bool:
    """A paper may come again only if its message was the last before a kill."""
    arrived: defaultdict[str, set[str]] = defaultdict(set)
    certain: defaultdict[str, set[str]] = defaultdict(set)
    repeats = faults = 0
    for number, (path, ids) in enumerate(sink.received):
        repeats += bool(ids & arrived[path])
        faults += bool(ids & certain[path])
        arrived[path] |= ids
        certain[path] |= set() if number in sink.before_kills else ids
    lost = sum(
        not arrived[path].issuperset(ids)
        for path in sink.paths
        for _, _, ids in _written(workspace, Path(path).name)
    )
    print(
        f"Arrived: {sum(map(len, arrived.values()))} papers in {len(sink.received)} messages on "
        f"{len(arrived)} channels; lost: {lost}; repeated after a kill between sending and "
        f"marking: {repeats - faults}; repeated otherwise: {faults}"
    )
    return all(arrived[path] for path in sink.paths) and not faults and not lost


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
