import pytest

from recommender.profile.sources import PubmedSource
from recommender.secrets import store_secret
from recommender.sources import pubmed
from tests.support.http import Answer

QUERY = PubmedSource(pubmed="crispr AND review[pt]")


@pytest.fixture
def entered(server, monkeypatch):
    """The day on which each PMID entered a small PubMed, whose searches reach 20 hits."""
    days = {}
    monkeypatch.setattr(pubmed, "REACHABLE", 20)

    def search(request):
        query = request.query
        assert (query["term"], query["datetype"]) == (QUERY.pubmed, "edat")
        hits = [
            n
            for n, day in days.items()
            if query["mindate"] <= f"{day:%Y/%m/%d}" <= query["maxdate"]
        ]
        page = hits[:20][int(query["retstart"]) :][:7]
        return {"esearchresult": {"count": str(len(hits)), "idlist": list(map(str, page))}}

    server.on("/pubmed/esearch", search)
    server.on("/pubmed/efetch", articles)
    return days


def articles(request):
    records = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>On {pmid}"
        "</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
        for pmid in request.query["id"].split(",")
    )
    return f"<PubmedArticleSet>{records}</PubmedArticleSet>"


def test_a_catch_up_gets_more_hits_than_one_search_reaches(follow, entered, clock):
    follower = follow(QUERY)
    assert follower.fetch().error is None
    entered |= {n: clock.day(1 + n // 5) for n in range(1, 150)}
    clock.advance(days=40)
    fetched = follower.fetch()
    assert (fetched.ids, fetched.warnings) == ({f"pmid:{n}" for n in entered}, [])


def test_a_day_beyond_reach_is_reported(follow, entered, clock):
    entered |= dict.fromkeys(range(1, 30), clock.day())
    assert "Narrow the query" in follow(QUERY).fetch().losses[0]


def test_a_paper_indexed_late_arrives_and_no_article_is_fetched_twice(follow, entered, clock):
    follower = follow(QUERY)
    entered[1] = clock.day()
    follower.fetch()
    clock.advance(days=4)
    follower.fetch()
    entered[2] = clock.day(-4)
    assert follower.fetch().ids == {"pmid:2"}


def test_a_word_that_pubmed_does_not_know_is_named(follow, server):
    result = {"count": "0", "idlist": [], "errorlist": {"phrasesnotfound": ["crsipr"]}}
    server.on("/pubmed", {"esearchresult": result})
    fetched = follow(QUERY).fetch()
    assert "crsipr" in fetched.warnings[0]
    assert (fetched.error, server.requests[0].query["email"]) == (None, "operator@example.org")


@pytest.mark.parametrize(
    ("utility", "fault", "said"),
    [
        ("esearch", {"esearchresult": {"ERROR": "Search Backend failed"}}, "Backend failed"),
        ("esearch", {"error": "API rate limit exceeded"}, "rate limit"),
        ("esearch", {"esearchresult": {"count": "5", "idlist": []}}, "fewer papers"),
        ("efetch", "<eFetchResult><ERROR>No UID</ERROR></eFetchResult>", "No UID"),
        ("efetch", lambda request: articles(request)[:-60], "broke off"),
        ("efetch", Answer(status=429), "limiting requests"),
    ],
)
def test_a_failure_is_reported_and_made_up_for(
    follow, entered, server, clock, utility, fault, said
):
    follower = follow(QUERY)
    follower.fetch()
    entered |= {1: clock.day(), 2: clock.day()}
    with server.instead(f"/pubmed/{utility}", fault):
        first = follower.fetch()
    assert said in str(first.error)
    clock.advance(days=20)
    assert first.ids | follower.fetch().ids == {"pmid:1", "pmid:2"}


def test_the_ncbi_key_is_read_from_the_secrets_file(follow, entered, server, settings):
    store_secret("RECOMMEND_NCBI_API_KEY", "hunter2", settings)
    assert follow(QUERY).fetch().error is None
    assert server.requests[0].query["api_key"] == "hunter2"
