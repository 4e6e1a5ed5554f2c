"""The citation indexes of OpenAlex and Semantic Scholar, with their keyless budgets."""

from collections import Counter
from datetime import timedelta

from tests.stand_ins.authors import AuthorsStandIn, record
from tests.support.http import Answer


class CitationsStandIn:
    """A work is as `authors.work` makes it. Semantic Scholar knows only arXiv's."""

    def __init__(self, server, clock):
        self.people, self._clock = AuthorsStandIn(server), clock
        self.settings = self.people.settings | {"semanticscholar_url": f"{server.url}/s2"}
        self.credits, self.citing, self._last_call = Counter(), [], None
        server.on("/openalex/works", self._openalex)
        server.on("/s2/paper/", self._semantic_scholar)

    def cite(self, work, cited, author="Bo Other", days_ago=0):
        day = self._clock().date() - timedelta(days=days_ago)
        self.citing.append((work, cited, author, day))

    def _openalex(self, request):
        self.credits[self._clock().date()] += 1
        if self.credits[self._clock().date()] > 1000:
            return Answer(status=429, headers={"Retry-After": 30_000})
        kind, _, values = request.query.get("filter", "").partition(":")
        own = [record(work, one) for one in self.people.people for work in one["works"]]
        if kind == "doi":
            found = [r for r in own if r["doi"].split("/", 3)[3] in values.split("|")]
        elif kind == "locations.landing_page_url":
            works = [(work, one) for one in self.people.people for work in one["works"]]
            pages = values.split("|")
            found = [
                record(w, one) for w, one in works if f"http://arxiv.org/abs/{w['arxiv']}" in pages
            ]
        elif kind == "cites":
            ids, _, oldest = values.partition(",from_publication_date:")
            found = [
                record(work, {"name": author})
                | {"publication_date": str(day), "referenced_works": [target]}
                for work, cited, author, day in self.citing
                for target in [record(cited, {"name": ""})["id"]]
                if target.rpartition("/")[2] in ids.split("|") and str(day) >= oldest
            ]
        else:
            return self.people.openalex_works(request)
        start = int(request.query.get("cursor", "*").replace("*", "0"))
        meta = {"count": len(found), "next_cursor": str(start + 100) if found[start:] else None}
        return {"meta": meta, "results": found[start : start + 100]}

    def _semantic_scholar(self, request):
        before, self._last_call = self._last_call, self._clock()
        if before and self._clock() - before < timedelta(minutes=1):
            return Answer({"message": "Too Many Requests"}, 429)
        papers = [
            {"paperId": None, "title": work["title"], "abstract": work["abstract"]}
            | {"externalIds": {"ArXiv": work["arxiv"]}, "publicationDate": str(day)}
            | {"authors": [{"name": author}]}
            for work, cited, author, day in self.citing
            if work["arxiv"] and f"ARXIV:{cited['arxiv']}/" in request.path
        ]
        return {"offset": 0, "data": [{"citingPaper": paper} for paper in papers]}
