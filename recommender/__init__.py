"""Learns from the papers you liked, and ranks new ones.

>>> from recommender import Recommender
>>> with Recommender("me.yaml") as papers:
...     for pick in papers.recommend(top=10).papers:
...         print(pick.score, pick.paper.heading, pick.paper.url)

The names in `__all__` are the public interface; the modules behind them are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from recommender import sample
from recommender.errors import ProfileError, RecommenderError

if TYPE_CHECKING:
    from recommender.api import Recommender
    from recommender.formats import Reading, Skipped, read_file
    from recommender.paper import Paper
    from recommender.profile import Profile, load_profile
    from recommender.recommend.explain import Why
    from recommender.recommend.interests import Interest
    from recommender.recommendation import Like, Reasons, Recommendation, Results

__all__ = [
    "Interest",
    "Like",
    "Paper",
    "Profile",
    "ProfileError",
    "Reading",
    "Reasons",
    "Recommendation",
    "Recommender",
    "RecommenderError",
    "Results",
    "Skipped",
    "Why",
    "load_profile",
    "read_file",
    "sample",
]

_HOMES = {
    "api": ("Interest", "Recommender", "Why"),
    "formats": ("Reading", "Skipped", "read_file"),
    "paper": ("Paper",),
    "profile": ("Profile", "load_profile"),
    "recommendation": ("Like", "Reasons", "Recommendation", "Results"),
}


def __getattr__(name: str) -> object:
    """Import a name when it is first used, so that the commands start quickly."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
