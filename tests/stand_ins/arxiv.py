"""arXiv's feed, OAI-PMH and query API on loopback, constructed from their documentation.

    with ArxivStandIn(papers, clock) as arxiv:
        settings = Settings(**arxiv.settings)  # or os.environ | arxiv.environment
        arxiv.fail("429", "oai", times=2)

A paper needs an `arxiv:` identifier and categories. It is announced on its `date` (by default
today), which is a day in New York. Replies state how long the real ones take, and
`stand_ins.latency` makes that time pass.
"""

import re
import sys
import threading
import traceback
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal, NamedTuple, Self
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit
from xml.sax.saxutils import escape
from zlib import crc32
from zoneinfo import ZoneInfo

from recommender.clock import Clock, system_clock
from recommender.paper import Paper
from recommender.profile.subjects import ARXIV
from tests.stand_ins.latency import LATENCY

Endpoint = Literal["feed", "oai", "api", "biorxiv", "crossref", "pubmed"]
Fault = Literal["outage", "429", "406", "truncated", "throttle as 200", "stall", "empty page"]

USUAL_SECONDS = {"feed": 0.5, "oai": 0.4, "api": 2.0, "biorxiv": 7, "crossref": 1, "pubmed": 1}
CATEGORY_SET_SECONDS = 400.0  # from 29 s to no answer at all
FAULT_SECONDS = {"429": 31.0, "outage": 46.0, "stall": 3600.0}

_NEW_YORK = ZoneInfo("America/New_York")
_ATOM = (
    '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">{}</feed>'
)


class Request(NamedTuple):
    endpoint: str
    path: str
    query: dict[str, str]
    status: int


class Reply(NamedTuple):
    body: str
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()


@dataclass(slots=True)
class _Trouble:
    fault: Fault
    endpoints: tuple[Endpoint, ...]
    times: int | None
    until: datetime | None
    retry_after: int | None


@dataclass(frozen=True, slots=True)
class _Listing:
    """One announcement of a paper."""

    paper: Paper
    day: date
    versions: tuple[date, ...]
    """When each version so far was submitted."""
    in_feed: bool = True
    late_days: int = 0

    @property
    def id(self) -> str:
        return self.paper.identifiers[0].removeprefix("arxiv:")


class ArxivStandIn:
    def __init__(
        self, papers: Iterable[Paper] = (), clock: Clock = system_clock, page_size: int = 2500
    ) -> None:
        self.clock = clock
        self.page_size = page_size
        self.feed_cap = 2000
        self.seconds = dict(USUAL_SECONDS)
        self.api_lag_days = 0
        """How long after its announcement the query API first has a paper."""
        self.least_gap = 0.0
        """A request that follows another in fewer seconds is throttled. arXiv asks for 3."""
        self._asked_at = datetime.min.replace(tzinfo=UTC)
        self.requests: list[Request] = []
        self._troubles: list[_Trouble] = []
        self._by_id: dict[str, list[_Listing]] = defaultdict(list)
        self._by_subject: dict[str, dict[date, list[_Listing]]] = defaultdict(dict)
        self._lock = threading.Lock()
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.add(papers)

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self) -> dict[str, Any]:
        """What it takes to reach the stand-in, whatever the shell has set."""
        urls = {f"arxiv_{name}_url": f"{self.url}/{name}" for name in ("feed", "oai", "api")}
        return {**urls, "offline": False}

    @property
    def environment(self) -> dict[str, str]:
        return {f"RECOMMEND_{name.upper()}": str(value) for name, value in self.settings.items()}

    @property
    def today(self) -> date:
        return self.clock().astimezone(_NEW_YORK).date()

    def add(self, papers: Iterable[Paper], held_days: int = 0, late_days: int = 0) -> None:
        """Announce papers: after `held_days` in moderation, or `late_days` late and by OAI only."""
        for paper in papers:
            day = paper.date or self.today
            submitted = day - timedelta(days=1 + held_days)
            self._list(_Listing(paper, day, (submitted,), not late_days, late_days))

    def revise(self, paper: Paper, new_version: bool = True) -> None:
        """Replace a paper on its `date`. An edit without a new version is not in the feed."""
        day = paper.date or self.today
        versions = self._by_id[paper.identifiers[0].removeprefix("arxiv:")][-1].versions
        added = (day - timedelta(days=1),) if new_version else ()
        self._list(_Listing(paper, day, versions + added, in_feed=new_version))

    def fail(
        self,
        fault: Fault,
        *endpoints: Endpoint,
        times: int | None = None,
        until: datetime | None = None,
        retry_after: int | None = None,
    ) -> None:
        """Fail those endpoints (by default all) so many `times`, `until` then, or until `heal`."""
        self._troubles.append(_Trouble(fault, endpoints, times, until, retry_after))

    def heal(self) -> None:
        self._troubles.clear()

    def answer(self, target: str, etag: str) -> Reply:
        url = urlsplit(target)
        endpoint, query = url.path.split("/")[1], dict(parse_qsl(url.query))
        with self._lock:
            trouble = self._trouble(endpoint)
            fault = trouble.fault if trouble else ""
            if 0 <= (self.clock() - self._asked_at).total_seconds() < self.least_gap - 0.001:
                fault = "429"
            self._asked_at = self.clock()
            if fault in ("outage", "429", "406"):
                status = 503 if fault == "outage" else int(fault)
                seconds = trouble and trouble.retry_after
                wait = (("Retry-After", str(seconds)),) if seconds else ()
                reply = Reply("Rate exceeded." if status == 429 else "Unavailable", status, wait)
            elif fault == "throttle as 200":
                reply = Reply("Rate exceeded.")
            elif endpoint == "feed":
                reply = self._feed(url.path.rpartition("/")[2], "" if trouble else etag)
            elif endpoint == "oai":
                reply = self._oai(query)
            elif endpoint == "api":
                reply = self._api(query, is_empty=fault == "empty page")
            else:
                reply = self.other_service(url.path, query)
            if fault == "truncated":
                reply = reply._replace(body=reply.body[: len(reply.body) * 2 // 3])
            self.requests.append(Request(endpoint, url.path, query, reply.status))
        is_category_set = query.get("set", "").count(":") == 2
        usual = CATEGORY_SET_SECONDS if is_category_set else self.seconds[endpoint]
        latency = (LATENCY, str(FAULT_SECONDS.get(fault, usual)))
        return reply._replace(headers=(*reply.headers, latency))

    def other_service(self, path: str, query: dict[str, str]) -> Reply:
        return Reply("Not found", 404)

    def _trouble(self, endpoint: str) -> _Trouble | None:
        for trouble in self._troubles:
            is_over = trouble.times == 0 or (trouble.until and self.clock() >= trouble.until)
            if not is_over and (not trouble.endpoints or endpoint in trouble.endpoints):
                trouble.times = trouble.times and trouble.times - 1
                return trouble
        return None

    def _list(self, listing: _Listing) -> None:
        categories = listing.paper.categories
        with self._lock:
            self._by_id[listing.id].append(listing)
            for subject in {*categories, *(name.partition(".")[0] for name in categories)}:
                self._by_subject[subject].setdefault(listing.day, []).append(listing)

    def _is_known(self, subject: str) -> bool:
        return subject in ARXIV or subject in self._by_subject

    def _current(self, name: str) -> _Listing | None:
        today = self.today
        listings = self._by_id.get(name, ())
        shown = [one for one in listings if (today - one.day).days >= one.late_days]
        return shown[-1] if shown else None

    def _changed(self, subject: str, first: date) -> Iterator[_Listing]:
        today = self.today
        for day, listings in sorted(self._by_subject.get(subject, {}).items()):
            if first <= day <= today:
                yield from (one for one in listings if self._current(one.id) is one)

    def _feed(self, subject: str, etag: str) -> Reply:
        if not self._is_known(subject):
            return Reply(
                _ATOM.format(f"<title>Feed error for query: {escape(subject)}</title>"), 400
            )
        listings = [one for one in self._by_subject[subject].get(self.today, ()) if one.in_feed]
        # Like the real one, an over-full feed keeps the replacements and loses new papers.
        listings.sort(key=lambda one: len(one.versions) == 1)
        entries = "".join(_feed_entry(one, subject) for one in listings[: self.feed_cap][::-1])
        body = _ATOM.format(f"<title>{subject} updates on arXiv.org</title>{entries}")
        tag = f'"{self.today}-{crc32(body.encode())}"'
        return Reply("", 304) if tag == etag else Reply(body, 200, (("ETag", tag),))

    def _oai(self, query: dict[str, str]) -> Reply:
        now = self.clock().astimezone(UTC)
        if query.get("verb") == "GetRecord":
            listing = self._current(query.get("identifier", "").removeprefix("oai:arXiv.org:"))
            content = (
                f"<GetRecord>{_record(listing)}</GetRecord>"
                if listing
                else _error("idDoesNotExist")
            )
        else:
            content = self._list_records(query, now.date())
        return Reply(
            '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{now:%Y-%m-%dT%H:%M:%SZ}</responseDate>{content}</OAI-PMH>"
        )

    def _list_records(self, query: dict[str, str], utc_day: date) -> str:
        if "resumptionToken" in query:
            if query.keys() != {"verb", "resumptionToken"}:
                return _error("badArgument")
            query = dict(parse_qsl(unquote(query["resumptionToken"])))
            if query.get("issued") != str(utc_day):
                return _error("badResumptionToken")
        group, *names = query.get("set", "").split(":")
        subject = ".".join(names) or group
        first = date.fromisoformat(query.get("from", "2005-09-16"))
        if "." in group or not self._is_known(subject) or first > utc_day:
            return _error("badArgument")
        listings, skip = list(self._changed(subject, first)), int(query.get("skip", 0))
        if not listings:
            return _error("noRecordsMatch")
        end = skip + self.page_size
        token = quote(urlencode({**query, "skip": end, "issued": utc_day}), safe="")
        resumption = f"<resumptionToken>{token if end < len(listings) else ''}</resumptionToken>"
        records = "".join(map(_record, listings[skip:end]))
        is_lone_page = not skip and end >= len(listings)
        return f"<ListRecords>{records}{'' if is_lone_page else resumption}</ListRecords>"

    def _api(self, query: dict[str, str], is_empty: bool) -> Reply:
        search = re.search(r"cat:([\w.-]+).*\[(\d{8})\d* TO (\d{8})", query.get("search_query", ""))
        if search:
            first, last = date.fromisoformat(search[2]), date.fromisoformat(search[3])
            found = [
                one for one in self._changed(search[1], first) if first <= one.versions[0] <= last
            ]
        else:
            found = list(filter(None, map(self._current, query.get("id_list", "").split(","))))
        found = [one for one in found if (self.today - one.day).days >= self.api_lag_days]
        start, size = (
            int(query.get("start", 0)),
            0 if is_empty else int(query.get("max_results", 10)),
        )
        entries = "".join(map(_api_entry, found[start : start + min(size, self.page_size)]))
        total = f"<opensearch:totalResults>{len(found)}</opensearch:totalResults>"
        return Reply(_ATOM.format(f"<title>arXiv Query</title>{total}{entries}"))


def _error(code: str) -> str:
    return f'<error code="{code}">{code}</error>'


def _tags(**texts: str) -> str:
    """An element for each text that is not empty; `arxiv__doi` is `arxiv:doi`."""
    names = ((name.replace("__", ":"), text) for name, text in texts.items() if text)
    return "".join(f"<{name}>{escape(text)}</{name}>" for name, text in names)


def _doi(paper: Paper) -> str:
    return next((name[4:] for name in paper.identifiers if name.startswith("doi:")), "")


def _comment(paper: Paper) -> str:
    if paper.code_url:
        return f"12 pages, 3 figures. Code: {paper.code_url}"
    return "This paper has been withdrawn by the authors" if paper.withdrawn else ""


def _entry(listing: _Listing, content: str) -> str:
    terms = "".join(f'<category term="{name}"/>' for name in listing.paper.categories)
    link = f'<link href="https://arxiv.org/abs/{listing.id}" rel="alternate"/>'
    return f"<entry>{_tags(title=listing.paper.title)}{link}{terms}{content}</entry>\n"


def _feed_entry(listing: _Listing, subject: str) -> str:
    paper, name = listing.paper, f"{listing.id}v{len(listing.versions)}"
    is_primary = subject in (paper.categories[0], paper.categories[0].partition(".")[0])
    kinds = ("new", "cross") if len(listing.versions) == 1 else ("replace", "replace-cross")
    kind = kinds[not is_primary]
    content = _tags(
        id=f"oai:arXiv.org:{name}",
        summary=f"arXiv:{name} Announce Type: {kind} \nAbstract: {paper.abstract}",
        published=datetime.combine(listing.day, time(), _NEW_YORK).isoformat(),
        arxiv__announce_type=kind,
        arxiv__DOI=_doi(paper),
        arxiv__journal_reference=paper.published_as,
        dc__creator=", ".join(paper.authors),
    )
    return _entry(listing, content)


def _api_entry(listing: _Listing) -> str:
    paper = listing.paper
    content = _tags(
        id=f"http://arxiv.org/abs/{listing.id}v{len(listing.versions)}",
        summary=paper.abstract,
        published=f"{listing.versions[0]}T12:00:00Z",
        arxiv__doi=_doi(paper),
        arxiv__journal_ref=paper.published_as,
        arxiv__comment=_comment(paper),
    )
    authors = "".join(f"<author>{_tags(name=name)}</author>" for name in paper.authors)
    return _entry(
        listing, f'{content}<arxiv:primary_category term="{paper.categories[0]}"/>{authors}'
    )


def _record(listing: _Listing) -> str:
    paper = listing.paper
    moments = (
        format_datetime(datetime.combine(day, time(12), UTC), True) for day in listing.versions
    )
    versions = "".join(
        f'<version version="v{number}">{_tags(date=moment, size="100kb")}</version>'
        for number, moment in enumerate(moments, 1)
    )
    content = _tags(
        id=listing.id,
        title=paper.title,
        authors=", ".join(paper.authors),
        categories=" ".join(paper.categories),
        comments=_comment(paper),
        doi=_doi(paper),
        abstract=paper.abstract,
        **{"journal-ref": paper.published_as},
    )
    header = _tags(identifier=f"oai:arXiv.org:{listing.id}", datestamp=str(listing.day))
    return (
        f"<record><header>{header}</header><metadata>"
        f'<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/">{versions}{content}</arXivRaw>'
        "</metadata></record>\n"
    )


class _Server(ThreadingHTTPServer):
    def __init__(self, arxiv: ArxivStandIn) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.arxiv = arxiv

    def handle_error(self, request: object, client_address: object) -> None:
        # A client that is killed in the middle of a request is no fault of the server.
        if not isinstance(sys.exception(), ConnectionError):
            traceback.print_exc()


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        reply = self.server.arxiv.answer(self.path, self.headers.get("If-None-Match", ""))
        body = reply.body.encode()
        self.send_response(reply.status)
        for name, value in (*reply.headers, ("Content-Length", str(len(body)))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass
