"""Looking up papers by identifier, and the abstracts that a journal lists without."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from pydantic import Field

from recommender.background import in_background
from recommender.errors import SourceError
from recommender.formats.boilerplate import is_teaser
from recommender.formats.replies.fields import distinct
from recommender.paper import Paper
from recommender.sources import crossref, openalex, pubmed
from recommender.sources.arxiv import api, oai
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.reply import BadReply
from recommender.sources.source import MOST_AT_ONCE, Answers, Position


@dataclass(frozen=True, slots=True)
class Lookup:
    found: dict[str, Paper] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    """Every service that could know these said that it does not."""
    pending: list[str] = field(default_factory=list)
    """The identifiers to ask for again. One found without an abstract may be here too."""
    warnings: list[str] = field(default_factory=list)


class _Step(NamedTuple):
    service: Service
    ask: Callable[[Http, Sequence[str]], Answers]
    at_once: int


_EUROPEPMC = _Step(Service.EUROPEPMC, pubmed.from_europepmc, MOST_AT_ONCE)
_OPENALEX = _Step(Service.OPENALEX, openalex.by_id, MOST_AT_ONCE)
_STEPS = {
    # arXiv has failed batches of 50 where it answered those of 20.
    "arxiv": (_Step(Service.ARXIV_API, api.by_id, 20), _Step(Service.ARXIV_OAI, oai.by_id, 1)),
    "doi": (_Step(Service.CROSSREF, crossref.by_id, MOST_AT_ONCE), _EUROPEPMC, _OPENALEX),
    "pmid": (_EUROPEPMC, _OPENALEX),
}
_SHORTEST_TURN, _LONGEST_TURN = 5, 120  # seconds for one batch
_SEPARATOR = re.compile(r"[,|+]")  # in a filter, these would split a DOI


def time_for_lookups(http: Http) -> float:
    """The seconds that lookups may take. Even the short time allows two requests to arXiv."""
    return 300 if http.patient else 5


def look_up(
    identifiers: Sequence[str],
    http: Http,
    skip: Collection[Service] = (),
    seconds: float | None = None,
) -> Lookup:
    """Look papers up by identifier. What a failing service should have answered is pending."""
    http = http.within(seconds or time_for_lookups(http))

    def ask(scheme: str) -> Lookup:
        names = [name for name in distinct(*identifiers) if name.startswith(f"{scheme}:")]
        steps = [step for step in _STEPS[scheme] if step.service not in skip]
        return _through(steps, names, http, one_catalogue=scheme == "arxiv")

    # Side by side, so that a stalled arXiv does not use up the time of the others.
    outcomes = [in_background(partial(ask, scheme)) for scheme in _STEPS]
    with http.waiting():
        parts = [outcome.result() for outcome in outcomes]
    return Lookup(
        {name: paper for part in parts for name, paper in part.found.items()},
        [name for part in parts for name in part.missing],
        [name for part in parts for name in part.pending],
        list(distinct(*(warning for part in parts for warning in part.warnings))),
    )


def _through(steps: list[_Step], names: list[str], http: Http, one_catalogue: bool) -> Lookup:
    """Ask each service in turn for what is missing. With `one_catalogue`, any answer is final."""
    found: dict[str, Paper] = {}
    unanswered: set[str] = set()
    warnings: list[str] = []
    wanted = names
    for step in steps:
        answers = _ask(step, wanted, http, warnings, has_fallback=step is not steps[-1])
        for name in wanted:
            if paper := answers.get(name):
                found[name] = _combined(found.get(name), paper)
        unanswered |= {name for name in wanted if name not in answers}
        settled = set(answers) if one_catalogue else {n for n in found if found[n].abstract}
        wanted = [name for name in wanted if name not in settled]
    pending = unanswered.intersection(wanted)
    return Lookup(
        found,
        missing=[name for name in names if name not in found and name not in pending],
        pending=[name for name in names if name in pending],
        warnings=warnings if pending else [],
    )


def _ask(
    step: _Step, names: list[str], http: Http, warnings: list[str], has_fallback: bool
) -> Answers:
    answers: Answers = {}
    for batch in _batches(names, step.at_once):
        # A service that stalls must leave the next one time to answer.
        seconds = max(http.seconds_left() / 2, _SHORTEST_TURN) if has_fallback else _LONGEST_TURN
        try:
            answers |= step.ask(http.within(min(seconds, _LONGEST_TURN)), batch)
        except SourceError as error:
            warnings.append(str(error))
            # A rejected identifier says nothing about the next batch; any other failure does.
            if not (isinstance(error, BadReply) and error.reply.status == 400):
                break
    return answers


def _batches(names: list[str], size: int) -> Iterator[list[str]]:
    plain = [name for name in names if not _SEPARATOR.search(name)]
    yield from (plain[start : start + size] for start in range(0, len(plain), size))
    yield from ([name] for name in names if _SEPARATOR.search(name))


def _combined(earlier: Paper | None, later: Paper) -> Paper:
    if earlier is None or not earlier.title:
        return later
    names = distinct(*earlier.identifiers, *later.identifiers)
    return replace(earlier, abstract=later.abstract, identifiers=names)


# Elsevier's feeds give no DOI, only this number in the link.
_PII = re.compile(r"sciencedirect\.com/science/article/(?:abs/)?pii/(\w{16,17})")


class Filled(NamedTuple):
    papers: list[Paper]
    """All that were given, in order."""
    pending: set[int]
    """Which of them are worth another try."""
    causes: list[str]

    def warnings(self, label: str) -> list[str]:
        if not self.pending:
            return []
        count = f"{len(self.pending)} abstract{'s' if len(self.pending) > 1 else ''}"
        return [" ".join([f"{label}: the lookup of {count} is put off.", *self.causes[:1]])]


def with_abstracts(papers: Sequence[Paper], http: Http, skip: Collection[Service] = ()) -> Filled:
    http = http.within(time_for_lookups(http))
    named = _with_dois(papers, http)
    wanted = {
        index: paper.identifiers[0]
        for index, paper in enumerate(named.papers)
        if paper.identifiers and _lacks_abstract(paper)
    }
    answer = look_up(list(wanted.values()), http, skip)
    for index, name in wanted.items():
        if name in answer.found:
            named.papers[index] = _completed(named.papers[index], answer.found[name])
    pending = {index for index, name in wanted.items() if name in answer.pending}
    return Filled(named.papers, named.pending | pending, [*named.causes, *answer.warnings])


def _lacks_abstract(paper: Paper) -> bool:
    # arXiv's own abstracts, which come with categories, are whole however short.
    return is_teaser(paper.abstract) and not paper.categories


def _with_dois(papers: Sequence[Paper], http: Http) -> Filled:
    numbers = {
        index: match[1]
        for index, paper in enumerate(papers)
        if not paper.identifiers and (match := _PII.search(paper.url))
    }
    try:
        dois = crossref.dois_of_piis(http, list(numbers.values()))
    except SourceError as error:
        return Filled(list(papers), set(numbers), [str(error)])
    named = list(papers)
    for index, number in numbers.items():
        named[index] = replace(named[index], identifiers=distinct(dois.get(number)))
    return Filled(named, set(), [])


def _completed(paper: Paper, found: Paper) -> Paper:
    return replace(
        paper,
        title=paper.title or found.title,
        abstract=max(paper.abstract, found.abstract, key=len),
        authors=paper.authors or found.authors,
        identifiers=distinct(*paper.identifiers, *found.identifiers),
        venue=paper.venue or found.venue,
        issn=paper.issn or found.issn,
        kind=paper.kind or found.kind,
    )


RETRY_FOR = timedelta(days=14)


class AbstractRetries(Position):
    """The part of a position that keeps a journal's papers which have no abstract yet."""

    unfilled: dict[str, date] = Field(default_factory=dict)
    """By identifier: the day on which the paper was listed."""
    retried: date | None = None

    def note_unfilled(self, papers: Sequence[Paper], today: date) -> None:
        for paper in papers:
            if paper.identifiers and _lacks_abstract(paper):
                self.unfilled.setdefault(paper.identifiers[0], today)

    def retry(self, http: Http, today: date) -> list[Paper]:
        """Once a day, ask again. Gives the abstracts that were found, as updates."""
        if self.retried == today:
            return []
        due = [name for name, day in self.unfilled.items() if day != today]
        answer = look_up(due, http)
        found = {name: paper for name, paper in answer.found.items() if paper.abstract}
        self.retried = today
        self.unfilled = {
            name: day
            for name, day in self.unfilled.items()
            if (name not in found or _lacks_abstract(found[name]))
            and timedelta(0) <= today - day < RETRY_FOR
        }
        return [Paper(identifiers=(name,), abstract=one.abstract) for name, one in found.items()]
