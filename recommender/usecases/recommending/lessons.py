"""What the ranker learns from: a reader's likes, dislikes and sentences."""

from dataclasses import dataclass
from datetime import date

from recommender.errors import ProfileError
from recommender.paper import Paper
from recommender.ranking.taste import Example
from recommender.store.statements import Stance, Statement
from recommender.text import clean
from recommender.usecases.reader.opinions import Opinions
from recommender.usecases.reader.readers import Reader


@dataclass(frozen=True, slots=True)
class Lesson:
    paper: Paper
    example: Example


def sentence(text: str, interest: str = "") -> Lesson:
    example = Example(liked=True, interest=interest, sentence=True)
    return Lesson(Paper(abstract=clean(text)), example)


def lessons_of(reader: Reader, opinions: Opinions, today: date) -> list[Lesson]:
    """Possibly none: see `require_a_like`."""
    profile = reader.profile
    lessons = [
        _lesson(statement, today)
        for statement in opinions.standing.values()
        if statement.stance is not Stance.NEUTRAL and statement.stored.paper.text
    ]
    # In an order that does not depend on the store's history.
    lessons.sort(key=lambda lesson: lesson.paper.text)
    taught = {lesson.example.interest for lesson in lessons if lesson.example.liked}
    # An interest with nothing under it is described by its name.
    about = {"": profile.about} | {
        name: interest.about or ("" if name in taught else name)
        for name, interest in profile.interests.items()
    }
    return [sentence(text, name) for name, text in about.items() if text.strip()] + lessons


def require_a_like(reader: Reader, opinions: Opinions, lessons: list[Lesson]) -> None:
    if any(lesson.example.liked for lesson in lessons):
        return
    if opinions.with_stance(Stance.LIKE):
        cause = "none of the liked papers has a title or an abstract yet"
    else:
        cause = "it has only dislikes" if lessons else "it likes nothing yet"
    raise ProfileError(
        *opinions.warnings,
        f"{reader.place}: {cause}, so there is nothing to rank by. Add a paper under `liked:`, "
        "or a sentence under `about:`.",
    )


def _lesson(statement: Statement, today: date) -> Lesson:
    example = Example(
        liked=statement.stance is Stance.LIKE,
        interest=statement.interest,
        age_days=max((today - statement.added).days, 0) if statement.added else None,
        voted=statement.voted,
    )
    return Lesson(statement.stored.paper, example)
