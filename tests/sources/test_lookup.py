import threading

import pytest

from recommender.paper import Paper
from recommender.settings import Settings
from recommender.sources import Http, look_up
from tests.sources.constructed import (
    ABSTRACT,
    crossref_list,
    crossref_one,
    europepmc,
    openalex_work,
    work,
)
from tests.support.http import Answer

A, B, C, D = (f"10.1234/{letter}" for letter in "abcd")
UNKNOWN = "arxiv:2609.99999"


@pytest.fixture
def known(arxiv):
    names = [f"arxiv:2609.{n:05}" for n in range(45)]
    arxiv.add(
        Paper(identifiers=(n,), title=n, abstract="Text", categories=("cs.LG",)) for n in names
    )
    return names


def test_arxiv_ids_are_asked_in_batches_and_matched_by_id(arxiv, http, known):
    answer = look_up([UNKNOWN, *known, known[0]], http)
    assert {name: paper.title for name, paper in answer.found.items()} == {n: n for n in known}
    assert (answer.missing, answer.pending) == ([UNKNOWN], [])
    assert [request.endpoint for request in arxiv.requests] == ["api"] * 3


@pytest.mark.parametrize("fault", ["429", "406", "truncated", "throttle as 200", "stall"])
def test_oai_answers_when_the_query_api_does_not(arxiv, http, known, fault):
    arxiv.fail(fault, "api")
    answer = look_up([*known[:2], UNKNOWN], http)
    assert (list(answer.found), answer.missing, answer.warnings) == (known[:2], [UNKNOWN], [])


def test_a_short_page_does_not_make_papers_missing(arxiv, http, known):
    arxiv.page_size = 1
    assert list(look_up(known[:3], http).found) == known[:3]


def test_a_throttle_keeps_what_was_found_and_leaves_the_rest_pending(http, server):
    dois = [f"10.1234/{n}" for n in range(50)]
    first = crossref_list(*(work(doi, ABSTRACT) for doi in dois[:40]))
    throttle = Answer(status=429, headers={"Retry-After": 20000})
    server.on("/", throttle)
    server.on("/crossref", first, throttle)
    answer = look_up([f"doi:{doi}" for doi in dois], http)
    assert (len(answer.found), len(answer.pending), answer.missing) == (40, 10, [])
    assert "Crossref is limiting requests" in answer.warnings[0]


def test_a_paper_without_an_abstract_is_tried_at_the_next_service(http, server):
    server.on("/crossref", crossref_list(work(A.upper(), "First"), work(B), work(C)))
    server.on("/europepmc", europepmc({"doi": B, "pmid": "7", "abstractText": "<p>Second</p>"}))
    server.on("/openalex", {"meta": {}, "results": [openalex_work(C, "to be or not to be")]})
    answer = look_up([f"doi:{doi}" for doi in (A, B, C, D)], http)
    assert [p.abstract for p in answer.found.values()] == ["First", "Second", "to be or not to be"]
    assert answer.found[f"doi:{B}"].identifiers == (f"doi:{B}", "pmid:7")
    assert (answer.missing, answer.pending) == ([f"doi:{D}"], [])
    assert server.asked("/crossref")[0].query["mailto"] == "operator@example.org"
    assert server.asked("/europepmc")[0].query["resultType"] == "core"
    assert server.asked("/openalex")[0].query["filter"] == f"doi:{C}|{D}"


def test_a_pmid_is_found_in_europe_pmc(http, server):
    server.on("/europepmc", europepmc({"id": "7", "source": "MED", "abstractText": "Text"}))
    assert look_up(["pmid:7"], http).found["pmid:7"].abstract == "Text"


@pytest.mark.parametrize(
    ("said", "is_missing"),
    [
        (europepmc(), True),
        ({"errCode": 404, "errMsg": "Bad query"}, False),
        ({"version": "6.9"}, False),
        ("<html>Maintenance</html>", False),
        (Answer(status=503), False),
    ],
)
def test_missing_needs_the_word_of_every_service(http, server, said, is_missing):
    server.on("/europepmc", said)
    answer = look_up([f"doi:{A}"], http)
    assert (bool(answer.missing), bool(answer.pending)) == (is_missing, not is_missing)


def test_a_title_is_handed_over_while_its_abstract_is_pending(http, server):
    server.on("/", Answer(status=500))
    server.on("/crossref", crossref_one(work(A)))
    answer = look_up([f"doi:{A}"], http)
    assert (answer.found[f"doi:{A}"].title, answer.pending) == (f"Title of {A}", [f"doi:{A}"])


def test_a_doi_with_a_comma_is_asked_for_alone(http, server):
    server.on("/crossref/works", crossref_list(work(A, "One"), work(B, "Two")))
    server.on("/crossref/works/10.1234/x,y", crossref_one(work("10.1234/x,y", "Three")))
    assert len(look_up([f"doi:{A}", "doi:10.1234/x,y", f"doi:{B}"], http).found) == 3


def test_a_stalled_service_leaves_its_papers_pending_and_the_others_found(settings, server):
    released = threading.Event()
    server.on("/stalled", lambda _: released.wait(30))
    server.on("/crossref", crossref_one(work(A, "Text")))
    stalled = settings.model_copy(update={"arxiv_api_url": f"{server.url}/stalled"})
    answer = look_up([UNKNOWN, f"doi:{A}"], Http(stalled, patient=False).within(1.5))
    released.set()
    assert (list(answer.found), answer.pending) == ([f"doi:{A}"], [UNKNOWN])


def test_the_openalex_key_goes_in_a_header_and_to_nobody_else(server, settings):
    server.on("/europepmc", europepmc())
    look_up([f"doi:{A}"], Http(Settings(**settings.model_dump() | {"openalex_api_key": "hunter2"})))
    sent = [(one.path.split("/")[1], one.headers["Authorization"]) for one in server.requests]
    assert sent == [("crossref", None), ("europepmc", None), ("openalex", "Bearer hunter2")]
