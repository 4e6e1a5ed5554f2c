"""The JSON shapes of a paper and of a recommendation."""

from typing import Any

from recommender.digest.wording import reasons
from recommender.paper import Paper
from recommender.recommendation import Recommendation


def paper_record(paper: Paper) -> dict[str, Any]:
    return {
        "id": paper.id,
        "title": paper.heading,
        "abstract": paper.abstract,
        "authors": list(paper.authors),
        "url": paper.url,
        "identifiers": list(paper.identifiers),
        "date": paper.date.isoformat() if paper.date else None,
        "year": paper.year,
        "venue": paper.venue,
        "kind": paper.kind,
        "categories": list(paper.categories),
        "tags": list(paper.tags),
        "published_as": paper.published_as,
        "withdrawn": paper.withdrawn,
    }


def recommendation_record(recommendation: Recommendation) -> dict[str, Any]:
    because = recommendation.reasons
    return paper_record(recommendation.paper) | {
        "score": recommendation.score,
        "reasons": reasons(recommendation),
        "because": {
            "likes": [{"id": like.id, "title": like.title} for like in because.likes],
            "words": list(because.words),
            "sentence": because.sentence,
        },
        "interest": recommendation.interest,
        "weak": recommendation.weak,
        "sent": recommendation.sent,
        "followed": recommendation.followed,
    }
