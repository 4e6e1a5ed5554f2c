"""Real abstracts for the papers that a journal lists with a teaser or nothing."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from recommender.errors import SourceError
from recommender.formats.replies import fields
from recommender.formats.replies.boilerplate import is_teaser
from recommender.paper import Paper
from recommender.sources import catalogues
from recommender.sources.http import Http, RateLimit
from recommender.sources.lookup import look_up, time_for_lookups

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


def with_abstracts(papers: Sequence[Paper], http: Http, skip: Collection[RateLimit] = ()) -> Filled:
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
        dois = catalogues.dois_of_piis(http, list(numbers.values()))
    except SourceError as error:
        return Filled(list(papers), set(numbers), [str(error)])
    named = list(papers)
    for index, number in numbers.items():
        named[index] = replace(named[index], identifiers=fields.distinct(dois.get(number)))
    return Filled(named, set(), [])


def _completed(paper: Paper, found: Paper) -> Paper:
    return replace(
        paper,
        title=paper.title or found.title,
        abstract=max(paper.abstract, found.abstract, key=len),
        authors=paper.authors or found.authors,
        identifiers=fields.distinct(*paper.identifiers, *found.identifiers),
        venue=paper.venue or found.venue,
        issn=paper.issn or found.issn,
        kind=paper.kind or found.kind,
    )
