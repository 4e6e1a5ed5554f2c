"""A reader's interests as a map, with the best new papers among them."""

from dataclasses import dataclass

from recommender.paper import Paper
from recommender.ranking.interests import interests
from recommender.ranking.layout import layout
from recommender.usecases.reader.opinions import Opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.reader.visits import stored_pool
from recommender.usecases.recommending.inbox import ranking
from recommender.usecases.workspace import Workspace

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


def picture(workspace: Workspace, reader: Reader, opinions: Opinions) -> list[Region]:
    """Empty until there is both a like and a new paper."""
    pool = stored_pool(workspace, reader)
    ranked = ranking(workspace, reader, opinions, pool, NEW_PAPERS)
    if ranked is None:
        return []
    scored, taste = ranked.scored, ranked.scored.taste
    strong = ranked.eligible & ~scored.scores.weak
    places = scored.scores.order(NEW_PAPERS, strong if strong.any() else ranked.eligible)
    at_examples, at_new = layout(taste, scored.candidates.take(places))
    key_of = {said.stored.paper: said.stored.key for said in opinions.standing.values()}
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
