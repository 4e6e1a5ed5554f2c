"""A reader's interests, in words."""

from dataclasses import dataclass

from recommender.errors import ModelError
from recommender.ranking.interests import interests
from recommender.recommendation import Like
from recommender.usecases.reader.opinions import current_opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.recommending import backgrounds
from recommender.usecases.recommending.lessons import lessons_of, require_a_like
from recommender.usecases.recommending.scoring import embed_taste, like_of, taste_of
from recommender.usecases.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Interest:
    label: str
    words: list[str]
    likes: list[Like]


def interests_of(workspace: Workspace, reader: Reader) -> tuple[list[Interest], list[str]]:
    """The interests, and warnings."""
    opinions = current_opinions(workspace, reader)
    lessons = lessons_of(reader, opinions, workspace.clock().date())
    require_a_like(reader, opinions, lessons)
    background = backgrounds.latest_background(workspace, reader.id, [one.paper for one in lessons])
    taste, warnings = taste_of(workspace, lessons, background), list(opinions.warnings)
    try:
        taste = embed_taste(workspace, taste) if workspace.model else taste
    except ModelError as error:
        warnings.append(f"Grouped by TF-IDF alone. {error}")
    found = [
        Interest(one.label, one.words, [like_of(taste, example) for example in one.examples])
        for one in interests(taste)
    ]
    return found, warnings
