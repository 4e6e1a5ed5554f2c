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
from recommender.usecases.scoring import embed_taste, lessons_of, like_of, require_a_like, taste_of
from recommender.usecases.workspace import Workspace


@dataclass(frozen=True, slots=True)
class InterestSummary:
    label: str
    words: list[str]
    likes: list[Like]


def interests_of(workspace: Workspace, reader: Reader) -> tuple[list[InterestSummary], list[str]]:
    """The interests, and warnings."""
    feedback = current_feedback(workspace, reader)
    lessons = lessons_of(reader, feedback, workspace.clock().date())
    require_a_like(reader, feedback, lessons)
    background = features.latest_background(workspace, reader.id, [one.paper for one in lessons])
    taste, warnings = taste_of(workspace, lessons, background), list(feedback.warnings)
    try:
        taste = embed_taste(workspace, taste) if workspace.model else taste
    except ModelError as error:
        warnings.append(f"Grouped by TF-IDF alone. {error}")
    found = [
        InterestSummary(one.label, one.words, [like_of(taste, example) for example in one.examples])
        for one in interests(taste)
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
    scored, taste = ranked.scored, ranked.scored.taste
    strong = ranked.eligible & ~scored.scores.weak
    places = scored.scores.order(NEW_PAPERS, strong if strong.any() else ranked.eligible)
    at_examples, at_new = layout(taste, scored.candidates.take(places))
    key_of = {said.stored.paper: said.stored.key for said in feedback.votes.values()}
    likes = [
        Point(x, y, paper, key_of.get(paper))
        for (x, y), paper in zip(at_examples.tolist(), taste.documents.papers, strict=True)
    ]
    new: dict[str, list[Point]] = {}
    for (x, y), place in zip(at_new.tolist(), places, strict=True):
        stored, score = pool.stored[scored.rows[place]], int(scored.scores.percent[place])
        point = Point(x, y, stored.paper, stored.key, score)
        new.setdefault(scored.scores.interest(place), []).append(point)
    regions = [
        Region(
            label=found.label,
            words=found.words,
            size=len(found.examples),
            likes=[likes[example] for example in found.examples[:LIKES_EACH]],
            new=new.pop(found.label, []),
        )
        for found in interests(taste)
    ]
    rest = [point for points in new.values() for point in points]
    return [*regions, Region("Other papers", [], 0, [], rest)] if rest else regions
