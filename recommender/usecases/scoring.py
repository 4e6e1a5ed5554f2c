"""From a reader's votes to scores: shortlist, embed, score. Every ranking takes this path."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

import numpy as np

from recommender.errors import ModelError, ProfileError
from recommender.paper import Paper
from recommender.ranking import model
from recommender.ranking.arrays import Integers, Mask
from recommender.ranking.background import Background
from recommender.ranking.documents import Documents
from recommender.ranking.scores import Scores
from recommender.ranking.taste import Example, Taste
from recommender.recommendation import Like, Reasons, Recommendation
from recommender.text import clean
from recommender.usecases import features
from recommender.usecases.feedback import Feedback
from recommender.usecases.pool import Pool
from recommender.usecases.readers import Reader
from recommender.usecases.workspace import Workspace
from recommender.vote import Rating, Vote


@dataclass(frozen=True, slots=True)
class Lesson:
    paper: Paper
    example: Example


def sentence(text: str, interest: str = "") -> Lesson:
    example = Example(liked=True, interest=interest, sentence=True)
    return Lesson(Paper(abstract=clean(text)), example)


def lessons_of(reader: Reader, feedback: Feedback, today: date) -> list[Lesson]:
    """Possibly none: see `require_a_like`."""
    profile = reader.profile
    lessons = [
        _lesson(vote, today)
        for vote in feedback.votes.values()
        if vote.rating is not Rating.NEUTRAL and vote.stored.paper.text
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


def require_a_like(reader: Reader, feedback: Feedback, lessons: list[Lesson]) -> None:
    if any(lesson.example.liked for lesson in lessons):
        return
    if feedback.rated(Rating.LIKE):
        cause = "none of the liked papers has a title or an abstract yet"
    else:
        cause = "it has only dislikes" if lessons else "it likes nothing yet"
    raise ProfileError(
        *feedback.warnings,
        f"{reader.place}: {cause}, so there is nothing to rank by. Add a paper under `liked:`, "
        "or a sentence under `about:`.",
    )


def _lesson(vote: Vote, today: date) -> Lesson:
    example = Example(
        liked=vote.rating is Rating.LIKE,
        interest=vote.interest,
        age_days=max((today - vote.added).days, 0) if vote.added else None,
        voted=vote.is_direct,
    )
    return Lesson(vote.stored.paper, example)


MOST_EXAMPLES = 300  # to embed while someone waits
MOST_FAVOURED = 30


class Depth(Enum):
    STORED = auto()
    """Score every paper if all have vectors already, or else a shortlist."""
    SHORTLIST = auto()
    """What a first run does, whatever is stored."""
    EXHAUSTIVE = auto()


@dataclass(frozen=True)
class Scored:
    """Scores of some of a pool's papers. A place is an index into `rows` and `scores`."""

    pool: Pool
    taste: Taste
    candidates: Documents
    rows: Integers
    """Each place's row in the pool, ascending."""
    scores: Scores
    copies: Mask
    """The places of near-copies of what the reader voted on."""
    model_error: str
    """Why the papers were ranked without their embeddings, if they were."""

    @property
    def warnings(self) -> list[str]:
        return [f"Ranked by TF-IDF alone. {self.model_error}"] if self.model_error else []

    def recommendation(self, place: int) -> Recommendation:
        explanation = self.scores.explain(place)
        return Recommendation(
            paper=self.pool.papers[self.rows[place]],
            score=int(self.scores.percent[place]),
            reasons=Reasons(
                likes=tuple(like_of(self.taste, example) for example in explanation.examples),
                words=tuple(explanation.words),
                sentence=explanation.sentence,
            ),
            interest=self.scores.interest(place),
            weak=bool(self.scores.weak[place]),
        )


def score_pool(
    workspace: Workspace,
    pool: Pool,
    lessons: Sequence[Lesson],
    allowed: Mask,
    *,
    depth: Depth = Depth.STORED,
    count: int = 0,
    favoured: Sequence[Mask] = (),
) -> Scored:
    """A shortlist has room for `count` allowed papers, and the best of each `favoured` group."""
    taste = taste_of(workspace, lessons, pool.documents().background)
    rows: Integers = np.arange(len(pool))
    model_error = ""
    used, candidates = taste, pool.documents()
    if workspace.model:
        try:
            if depth is not Depth.SHORTLIST and (embedded := pool.embedded()) is not None:
                used, candidates = embed_taste(workspace, taste, depth), embedded
            else:
                some = (
                    rows
                    if depth is Depth.EXHAUSTIVE
                    else _shortlist(taste, pool, allowed, count, favoured)
                )
                used = embed_taste(workspace, taste, depth)
                candidates, rows = embed(workspace, pool.documents().take(some)), some
        except ModelError as error:
            used, model_error = taste, str(error)
    scores = model.score(used, candidates)
    copies = scores.copies
    if len(used.examples) < len(taste.examples):
        copies = copies | model.score(taste, pool.documents().take(rows)).copies
    return Scored(pool, used, candidates, rows, scores, copies, model_error)


def taste_of(workspace: Workspace, lessons: Sequence[Lesson], background: Background) -> Taste:
    papers = [lesson.paper for lesson in lessons]
    documents = features.documents_of(workspace, papers, background)
    return Taste(documents, [lesson.example for lesson in lessons])


def embed_taste(workspace: Workspace, taste: Taste, depth: Depth = Depth.STORED) -> Taste:
    """Of a very large library, only what is stored or essential."""
    papers = taste.documents.papers
    too_many = len(papers) > MOST_EXAMPLES and depth is not Depth.EXHAUSTIVE
    if too_many and (
        depth is Depth.SHORTLIST or features.stored_vectors(workspace, papers) is None
    ):
        taste = taste.take(model.essential(taste, MOST_EXAMPLES))
    return Taste(embed(workspace, taste.documents), taste.examples)


def embed(workspace: Workspace, documents: Documents) -> Documents:
    if not len(documents):
        return documents
    vectors = features.vectors(workspace, documents.papers)
    return documents.with_vectors(vectors, workspace.settings.model)


def like_of(taste: Taste, example: int) -> Like:
    paper = taste.documents.papers[example]
    return Like("" if taste.examples[example].sentence else paper.id, paper.heading)


def _shortlist(
    taste: Taste, pool: Pool, allowed: Mask, count: int, favoured: Sequence[Mask]
) -> Integers:
    groups = [(allowed, max(model.SHORTLIST, count + count // 4))]
    groups += [(group, MOST_FAVOURED) for group in favoured if group.any()]
    chosen = [model.shortlist(taste, pool.documents(), size, group) for group, size in groups]
    return np.unique(np.concatenate(chosen))
