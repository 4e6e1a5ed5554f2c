"""Which categories a topic belongs to, for a reader who has named no paper."""

from collections.abc import Sequence

from recommender.formats import feed
from recommender.paper import Paper
from recommender.sources.http import Http, RateLimit


def papers_about(http: Http, words: Sequence[str]) -> list[Paper]:
    query = " OR ".join(f"abs:{word}" for word in words if word.isalnum())
    params = {"search_query": query, "sortBy": "relevance", "max_results": 50}
    reply = http.get(http.settings.arxiv_api_url, RateLimit.ARXIV_API, params)
    return reply.read(feed.parse).reading.papers
