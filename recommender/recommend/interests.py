"""A reader's interests: in words, and as a map with the best new papers among them."""

from dataclasses import dataclass, replace

from recommender.errors import ModelError, UsageError
from recommender.interest import NamedInterest, like_key
from recommender.paper import Paper
from recommender.ranking.interests import halves_of
from recommender.ranking.layout import layout
from recommender.ranking.training import TrainingSet
from recommender.reader.feedback import Feedback, current_feedback
from recommender.reader.readers import Reader
from recommender.reader.steering import current_interests, find_interest, replace_interest, steer
from recommender.recommend import features
from recommender.recommend.pipeline import Ranked, rank_stored
from recommender.recommend.scoring import (
    embed_training,
    examples_of,
    like_of,
    require_a_like,
    training_set,
)
from recommender.recommendation import Like
from recommender.vote import Vote
from recommender.workspace import Workspace

SEVERAL, LIBRARY = 3, 30  # interests, and likes


@dataclass(frozen=True, slots=True)
class Interests:
    named: list[NamedInterest]
    votes: dict[str, Vote]
    """By `like_key`."""
    warnings: list[str]

    def likes(self, interest: NamedInterest) -> list[Vote]:
        return [self.votes[key] for key in interest.likes]

    @property
    def worth_asking(self) -> bool:
        """Whether to ask which are current: they are several, of a library, and none is steered."""
        is_fresh = not any(one.is_steered or one.written for one in self.named)
        return is_fresh and len(self.named) >= SEVERAL and len(self.votes) >= LIBRARY


def interests_of(workspace: Workspace, reader: Reader, feedback: Feedback) -> Interests:
    """Group the reader's likes into interests, and name them."""
    training, embedded, failures = _training(workspace, reader, feedback)
    named = current_interests(workspace, reader, training, embedded, keep=not failures)
    votes = {like_key(vote): vote for vote in training.votes}
    return Interests(named, votes, [*feedback.warnings, *failures])


def split(
    workspace: Workspace, reader: Reader, feedback: Feedback, named: str
) -> list[NamedInterest]:
    """Make two interests of one, and give them."""
    training, embedded, _ = _training(workspace, reader, feedback)
    before = current_interests(workspace, reader, training, embedded)
    whole = find_interest(before, named)
    parts = halves_of(training, embedded, whole) if whole.can_split else []
    if len(parts) < 2:
        remedy = "Divide it in your profile." if whole.written else "Choose a larger interest."
        raise UsageError(f"“{whole.label}” cannot be split. {remedy}")
    replace_interest(workspace, reader, before, whole, parts)
    after = current_interests(workspace, reader, training, embedded)
    return [one for one in after if any(part.likes[0] in one.likes for part in parts)]


def _training(
    workspace: Workspace, reader: Reader, feedback: Feedback
) -> tuple[TrainingSet, TrainingSet, list[str]]:
    """The reader's votes, those of them that have vectors, and why none has."""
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
    return training, embedded, failures


@dataclass(frozen=True, slots=True)
class Interest:
    """An interest as it is shown to its reader."""

    label: str
    words: tuple[str, ...]
    weight: float
    """Its share of the places, from 0, which silences it, to 10. An old project has 0.1."""
    written: bool
    """The profile names it."""
    likes: tuple[Like, ...]
    """The most typical first."""


def show_or_steer(
    workspace: Workspace,
    reader: Reader,
    named: str | None = None,
    rename: str | None = None,
    weight: str | float | None = None,
    *,
    halve: bool = False,
) -> tuple[list[Interest], list[str]]:
    """The reader's interests, or the `named` one after any change to it; and warnings."""
    feedback = current_feedback(workspace, reader)
    found = interests_of(workspace, reader, feedback)
    shown = found.named if named is None else [find_interest(found.named, named)]
    if named is not None and halve:
        shown = split(workspace, reader, feedback, named)
    if named is not None and (rename, weight) != (None, None):
        weight = None if weight is None else str(weight)
        shown = [steer(workspace, reader, found.named, shown[0].label, rename, weight)]
    return [
        Interest(
            one.label, one.words, one.weight, one.written, tuple(map(like_of, found.likes(one)))
        )
        for one in shown
    ], found.warnings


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
