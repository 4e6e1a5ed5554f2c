"""What ORCID, OpenAlex and arXiv know of people, in the shapes of their replies.

people = AuthorsStandIn(server)  # under /orcid, /openalex and /arxiv_author
people.add("Ada Reader", orcid=ORCID, works=[work(1, "A title"), work(2, "B", at=["orcid"])])
"""

from xml.sax.saxutils import escape

from tests.support.http import Answer

ORCID = "0000-0002-1825-0097"  # ORCID's own example
SERVICES = ("orcid", "openalex", "arxiv_author")


def work(number, title, abstract="", arxiv="", at=SERVICES, type="article"):
    """Its DOI is 10.5555/own.NUMBER. arXiv lists it only if it has an id there."""
    doi = f"10.5555/own.{number}"
    return {
        "doi": doi,
        "title": title,
        "abstract": abstract,
        "arxiv": arxiv,
        "at": at,
        "type": type,
    }


class AuthorsStandIn:
    def __init__(self, server):
        self.people = []
        self.settings = {f"{name}_url": f"{server.url}/{name}" for name in SERVICES}
        server.on("/orcid/", self._orcid_works)
        server.on("/orcid/expanded-search", self._orcid_search)
        server.on("/openalex/works", self.openalex_works)
        server.on("/openalex/authors", self._openalex_search)
        server.on("/arxiv_author/", self._arxiv_works)

    def add(self, name, orcid=None, place="", works=()):
        key = f"A50000000{len(self.people):02}"
        self.people.append(
            {"name": name, "orcid": orcid, "place": place, "works": [*works], "id": key}
        )
        return self.people[-1]

    def _person(self, text):
        return next((p for p in self.people if p["id"] in text or str(p["orcid"]) in text), None)

    def _named(self, query):
        return [person for person in self.people if person["name"].lower() in query.lower()]

    def _orcid_works(self, request):
        if request.headers["Accept"] != "application/json":
            return "<activities:works/>"
        if not (person := self._person(request.path)):
            return Answer({"response-code": 404, "error-code": 9016}, 404)
        return {"group": [_group(one) for one in person["works"] if "orcid" in one["at"]]}

    def _orcid_search(self, request):
        found = [
            {
                "orcid-id": person["orcid"],
                "given-names": person["name"].rpartition(" ")[0],
                "family-names": person["name"].rpartition(" ")[2],
                "institution-name": [person["place"]],
            }
            for person in self._named(request.query["q"])
            if person["orcid"]
        ]
        return {"expanded-result": found or None, "num-found": len(found)}

    def openalex_works(self, request):
        person = self._person(request.query.get("filter", "")) or {"works": []}
        works = [record(one, person) for one in person["works"] if "openalex" in one["at"]]
        start = int(request.query.get("cursor", "*").replace("*", "0"))
        end = start + int(request.query.get("per-page", 25))
        cursor = str(end) if start < len(works) else None  # the last page is an empty one
        return {"meta": {"count": len(works), "next_cursor": cursor}, "results": works[start:end]}

    def _openalex_search(self, request):
        found = [
            {
                "id": f"https://openalex.org/{person['id']}",
                "orcid": person["orcid"] and f"https://orcid.org/{person['orcid']}",
                "display_name": person["name"],
                "works_count": len(person["works"]),
                "affiliations": [{"institution": {"display_name": person["place"]}}],
                "last_known_institutions": None,
            }
            for person in self._named(request.query["search"])
        ]
        return {"meta": {"count": len(found)}, "results": found}

    def _arxiv_works(self, request):
        person = self._person(request.path) or {"works": []}
        entries = [
            f"<entry><id>http://arxiv.org/abs/{one['arxiv']}v1</id>"
            f"<published>2024-03-01T00:00:00Z</published><title>{escape(one['title'])}</title>"
            f"<summary>{escape(one['abstract'])}</summary>"
            f"<author><name>{escape(person['name'])}</name></author>"
            '<category term="stat.ML" scheme="http://arxiv.org/schemas/atom"/></entry>'
            for one in person["works"]
            if one["arxiv"] and "arxiv_author" in one["at"]
        ]
        feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'
        return feed if entries else Answer("Not found", 404)


def _group(work):
    ids = [("doi", work["doi"].upper(), "self"), ("doi", "10.5555/the.book", "part-of")]
    keys = ("external-id-type", "external-id-value", "external-id-relationship")
    summary = {
        "title": {"title": {"value": work["title"]}, "subtitle": None},
        "type": {"article": "journal-article", "dataset": "data-set"}[work["type"]],
        "publication-date": {"year": {"value": "2024"}, "month": None, "day": None},
        "journal-title": None,
    }
    return {
        "external-ids": {"external-id": [dict(zip(keys, one, strict=True)) for one in ids]},
        "work-summary": [summary, summary],
    }


def record(work, person):
    index = {}
    for place, word in enumerate(work["abstract"].split()):
        index.setdefault(word, []).append(place)
    return {
        "id": f"https://openalex.org/W{work['doi'].rpartition('.')[2]}",
        "doi": f"https://doi.org/{work['doi']}",
        "title": work["title"],
        "authorships": [{"author": {"display_name": person["name"]}}],
        "abstract_inverted_index": index or None,
        "publication_year": 2024,
        "publication_date": "2024-05-01",
        "type": work["type"],
    }
