"""A reader's interests: in words, and as a map with the best new papers among them."""

from dataclasses import dataclass, replace

from recommender.errors import ModelError, UsageError
from recommender.interest import NamedInterest, like_key
from recommender.paper import Paper
from recommender.ranking.layout import layout
from recommender.reader.feedback import Feedback
from recommender.reader.readers import Reader
from recommender.reader.steering import current_interests
from recommender.recommend import features
from recommender.recommend.pipeline import Ranked, rank_stored
from recommender.recommend.scoring import embed_training, examples_of, require_a_like, training_set
from recommender.vote import Vote
from recommender.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Interests:
    named: list[NamedInterest]
    votes: dict[str, Vote]
    """By `like_key`."""
    warnings: list[str]

    def likes(self, interest: NamedInterest) -> list[Vote]:
        return [self.votes[key] for key in interest.likes]


def interests_of(workspace: Workspace, reader: Reader, feedback: Feedback) -> Interests:
    """Group the reader's likes into interests, and name them."""
    if reader.profile.members:
        raise UsageError(f"{reader.name} is a group, and has no interests. Ask for a member's.")
    examples = examples_of(reader, feedback)
    require_a_like(reader, feedback, examples)
    background = features.background_for(workspace, reader.id)
    embedded = training = training_set(workspace, examples, background)
    failures = []
    try:
        embedded = embed_training(workspace, training) if workspace.model else training
    except ModelError as error:
        failures.append(f"Grouped by TF-IDF alone. {error}")
    named = current_interests(workspace, reader, training, embedded, keep=not failures)
    return Interests(named, {like_key(v): v for v in examples}, [*feedback.warnings, *failures])


NEW_PAPERS = 60
LIKES_EACH = 40  # more would only blot the picture


@dataclass(frozen=True, slots=True)
class Point:
    """`x` and `y` run from 0 to 1."""

    x: float
    y: float
    paper: Paper
    key: int
    """0 for a sentence of the profile."""
    score: int | None = None


@dataclass(frozen=True, slots=True)
class Region:
    """An interest, with what lies in it."""

    interest: NamedInterest
    likes: list[Point]
    new: list[Point]


def picture(workspace: Workspace, reader: Reader, feedback: Feedback) -> list[Region]:
    """The map of a reader's interests. Without new papers, its regions have no points."""
    pool, ranked = rank_stored(workspace, reader, feedback, NEW_PAPERS)
    if not isinstance(ranked, Ranked):
        return [Region(one, [], []) for one in interests_of(workspace, reader, feedback).named]
    scored, training = ranked.scored, ranked.scored.training
    places = ranked.order(NEW_PAPERS, floor=True) or ranked.order(NEW_PAPERS)
    label_of = {key: one.label for one in scored.interests for key in one.likes}
    labels = [label_of.get(like_key(vote), "") for vote in training.votes]
    at_examples, at_new = layout(training, labels, scored.candidates.take(places))
    likes = {
        like_key(vote): Point(x, y, vote.stored.paper, vote.stored.key)
        for (x, y), vote in zip(at_examples.tolist(), training.votes, strict=True)
    }
    regions = {
        one.label: Region(one, [likes[key] for key in one.likes if key in likes][:LIKES_EACH], [])
        for one in scored.interests
    }
    for (x, y), place in zip(at_new.tolist(), places, strict=True):
        stored, score = pool.stored[scored.rows[place]], int(scored.scores.percent[place])
        regions[scored.labels[place]].new.append(Point(x, y, stored.paper, stored.key, score))
    return [
        replace(region, new=sorted(region.new, key=lambda point: -(point.score or 0)))
        for region in regions.values()
    ]
