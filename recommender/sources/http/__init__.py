"""The one door to the network."""

from recommender.sources.http.client import Http
from recommender.sources.http.failures import BadReply
from recommender.sources.http.pacing import RateLimit
from recommender.sources.http.reply import Reply

__all__ = ["BadReply", "Http", "RateLimit", "Reply"]
