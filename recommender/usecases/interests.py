"""A reader's interests: in words, and as a map with the best new papers among them."""

from dataclasses import dataclass

from recommender.errors import ModelError
from recommender.paper import Paper
from recommender.ranking.interests import interests
from recommender.ranking.layout import layout
from recommender.recommendation import Like
from recommender.usecases import features
from recommender.usecases.candidates import stored_pool
from recommender.usecases.feedback import Feedback, current_feedback
from recommender.usecases.inbox import ranking
from recommender.usecases.readers import Reader
from recommender.usecases.scoring import (
    embed_training,
    examples_of,
    like_of,
    require_a_like,
    training_set,
)
from recommender.usecases.workspace import Workspace


@dataclass(frozen=True, slots=True)
class InterestSummary:
    label: str
    words: list[str]
    likes: list[Like]


def interests_of(workspace: Workspace, reader: Reader) -> tuple[list[InterestSummary], list[str]]:
    """The interests, and warnings."""
    feedback = current_feedback(workspace, reader)
    examples = examples_of(reader, feedback)
    require_a_like(reader, feedback, examples)
    background = features.background_for(workspace, reader.id)
    training, warnings = training_set(workspace, examples, background), list(feedback.warnings)
    try:
        training = embed_training(workspace, training) if workspace.model else training
    except ModelError as error:
        warnings.append(f"Grouped by TF-IDF alone. {error}")
    found = [
        InterestSummary(
            one.label, one.words, [like_of(training, example) for example in one.examples]
        )
        for one in interests(training)
    ]
    return found, warnings


NEW_PAPERS = 60
LIKES_EACH = 40  # more would only blot the picture


@dataclass(frozen=True, slots=True)
class Point:
    """`x` and `y` run from 0 to 1."""

    x: float
    y: float
    paper: Paper
    key: int | None
    """A sentence of the profile has none."""
    score: int | None = None


@dataclass(frozen=True, slots=True)
class Region:
    """An interest, with what lies in it."""

    label: str
    words: list[str]
    size: int
    likes: list[Point]
    new: list[Point]


def picture(workspace: Workspace, reader: Reader, feedback: Feedback) -> list[Region]:
    """Empty until there is both a like and a new paper."""
    pool = stored_pool(workspace, reader)
    ranked = ranking(workspace, reader, feedback, pool, NEW_PAPERS)
    if ranked is None:
        return []
    scored, training = ranked.scored, ranked.scored.training
    strong = ranked.eligible & ~scored.scores.weak
    places = scored.scores.order(NEW_PAPERS, strong if strong.any() else ranked.eligible)
    at_examples, at_new = layout(training, scored.candidates.take(places))
    key_of = {said.stored.paper: said.stored.key for said in feedback.votes.values()}
    likes = [
        Point(x, y, paper, key_of.get(paper))
        for (x, y), paper in zip(at_examples.tolist(), training.documents.papers, strict=True)
    ]
    new: dict[str, list[Point]] = {}
    for (x, y), place in zip(at_new.tolist(), places, strict=True):
        stored, score = pool.stored[scored.rows[place]], int(scored.scores.percent[place])
        point = Point(x, y, stored.paper, stored.key, score)
        new.setdefault(scored.interest(place), []).append(point)
    regions = [
        Region(
            label=found.label,
            words=found.words,
            size=len(found.examples),
            likes=[likes[example] for example in found.examples[:LIKES_EACH]],
            new=new.pop(found.label, []),
        )
        for found in interests(training)
    ]
    rest = [point for points in new.values() for point in points]
    return [*regions, Region("Other papers", [], 0, [], rest)] if rest else regions
