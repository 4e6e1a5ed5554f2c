"""From a reader's votes to scores: shortlist, embed, score. Every ranking takes this path."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cached_property

import numpy as np

from recommender.errors import ModelError, ProfileError
from recommender.interest import NamedInterest
from recommender.paper import Paper, StoredPaper
from recommender.ranking import authors, model, reasons
from recommender.ranking.arrays import Integers, Mask
from recommender.ranking.copies import near_copies
from recommender.ranking.documents import Background, Documents
from recommender.ranking.model import Scores
from recommender.ranking.training import TrainingSet
from recommender.reader.feedback import Feedback
from recommender.reader.readers import Reader
from recommender.reader.steering import current_interests, find_interest
from recommender.recommend import features
from recommender.recommend.pool import Pool
from recommender.recommendation import Like, Reasons, Recommendation, SharedAuthor
from recommender.text import clean
from recommender.vote import Origin, Rating, Vote
from recommender.workspace import Workspace


def like(stored: StoredPaper, origin: Origin = Origin.DIRECT, interest: str = "") -> Vote:
    """A like that serves one request, and is stored nowhere."""
    return Vote(stored, Rating.LIKE, origin, datetime.max.replace(tzinfo=UTC), interest=interest)


def sentence(text: str, interest: str = "") -> Vote:
    return like(StoredPaper(0, 0, Paper(abstract=clean(text))), Origin.SENTENCE, interest)


def examples_of(reader: Reader, feedback: Feedback) -> list[Vote]:
    """The sentences, likes and dislikes to learn from. Possibly none: see `require_a_like`."""
    profile = reader.profile
    votes = [
        vote
        for vote in feedback.votes.values()
        if vote.rating is not Rating.NEUTRAL and vote.stored.paper.text
    ]
    # In an order that does not depend on the store's history.
    votes.sort(key=lambda vote: vote.stored.paper.text)
    taught = {vote.interest for vote in votes if vote.rating is Rating.LIKE}
    # An interest with nothing under it is described by its name.
    about = {"": profile.about} | {
        name: interest.about or ("" if name in taught else name)
        for name, interest in profile.interests.items()
    }
    return [sentence(text, name) for name, text in about.items() if text.strip()] + votes


def require_a_like(reader: Reader, feedback: Feedback, examples: list[Vote]) -> None:
    if any(vote.rating is Rating.LIKE for vote in examples):
        return
    if feedback.rated(Rating.LIKE):
        cause = "none of the liked papers has a title or an abstract yet"
    else:
        cause = "it has only dislikes" if examples else "it likes nothing yet"
    raise ProfileError(
        *feedback.warnings,
        f"{reader.place}: {cause}, so there is nothing to rank by. Add a paper under `liked:`, "
        "or a sentence under `about:`.",
    )


MOST_EXAMPLES = 300  # to embed while someone waits
MOST_FAVOURED = 30
MOST_AUTHORS = 3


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
    training: TrainingSet
    candidates: Documents
    rows: Integers
    """Each place's row in the pool, ascending."""
    scores: Scores
    copies: Mask
    """The places of near-copies of what the reader voted on."""
    model_error: str
    """Why the papers were ranked without their embeddings, if they were."""
    interests: Sequence[NamedInterest]

    @property
    def warnings(self) -> list[str]:
        return [f"Ranked by TF-IDF alone. {self.model_error}"] if self.model_error else []

    @cached_property
    def silenced(self) -> Mask:
        """The places of papers whose interest is silenced."""
        silenced: Mask = self.scores.weights == 0
        return silenced

    @cached_property
    def own(self) -> Mask:
        """The places of papers that the reader wrote, which are no news to them."""
        places = authors.by_reader(self.scores.everything, self.scores.shared)
        return np.isin(np.arange(len(self.rows)), places)

    @cached_property
    def labels(self) -> list[str]:
        """By place: the interest whose likes add most to the paper."""
        labels = [one.label for one in self.interests] or [""]
        return [labels[number] for number in self.scores.interests.tolist()]

    def reweighted(self, label: str, weight: float) -> "Scored":
        """As it would be if that interest had this weight. Nothing is scored again."""
        changed = find_interest(self.interests, label)
        interests = [replace(o, weight=weight) if o is changed else o for o in self.interests]
        scores = replace(self.scores, training=self.scores.training.grouped(interests))
        return replace(self, scores=scores, interests=interests)

    def recommendation(self, place: int) -> Recommendation:
        paper, votes = self.pool.papers[self.rows[place]], self.scores.training.votes
        shared, cited = self.scores.shared.get(place, []), self.scores.cited.get(place, [])
        return Recommendation(
            paper=paper,
            score=int(self.scores.percent[place]),
            reasons=Reasons(
                likes=tuple(like_of(votes[i]) for i in reasons.leading_likes(self.scores, place)),
                words=tuple(reasons.shared_phrases(self.scores, place)),
                authors=tuple(SharedAuthor(one.name, one.likes) for one in shared[:MOST_AUTHORS]),
                cited=tuple(like_of(self.scores.everything.votes[like]) for like in cited),
                sentence=reasons.quotation(self.scores, place),
            ),
            interest=self.labels[place],
            weak=bool(self.scores.weak[place]),
        )


def score_pool(
    workspace: Workspace,
    pool: Pool,
    examples: Sequence[Vote],
    allowed: Mask,
    *,
    depth: Depth = Depth.STORED,
    count: int = 0,
    favoured: Sequence[Mask] = (),
    reader: Reader | None = None,
    interest: str | None = None,
) -> Scored:
    """A shortlist has room for `count` allowed papers, and the best of each `favoured` group.

    Examples that are a `reader`'s count by the weights of their interests. One `interest` can be
    given the whole shortlist, even if it is silenced.
    """
    used = training = training_set(workspace, examples, pool.documents().background)
    rows: Integers = np.arange(len(pool))
    candidates, model_error = pool.documents(), ""
    try:
        used = embed_training(workspace, training, depth) if workspace.model else training
    except ModelError as error:
        model_error = str(error)
    interests = []
    if reader:
        interests = current_interests(workspace, reader, training, used, keep=not model_error)
    weighted = shortlisted = interests
    if interest is not None:
        alone = find_interest(interests, interest)
        weighted = [replace(one, weight=one.weight or float(one is alone)) for one in interests]
        shortlisted = [replace(one, weight=float(one is alone)) for one in interests]
    if workspace.model and not model_error:
        try:
            if depth is not Depth.SHORTLIST and (embedded := pool.embedded()) is not None:
                candidates = embedded
            else:
                some = rows
                if depth is not Depth.EXHAUSTIVE:
                    likes = training.grouped(shortlisted)
                    some = _shortlist(likes, pool, allowed, count, favoured)
                candidates, rows = embed(workspace, candidates.take(some)), some
        except ModelError as error:
            used, model_error = training, str(error)
    scores = model.score(used.grouped(weighted), candidates)
    copies = scores.copies
    if len(used) < len(training):
        copies = copies | near_copies(training, candidates)
    return Scored(pool, used, candidates, rows, scores, copies, model_error, interests)


def training_set(
    workspace: Workspace, votes: Sequence[Vote], background: Background
) -> TrainingSet:
    papers = [vote.stored.paper for vote in votes]
    return TrainingSet.of(features.documents_of(workspace, papers, background), votes)


def embed_training(
    workspace: Workspace, training: TrainingSet, depth: Depth = Depth.STORED
) -> TrainingSet:
    """Of a very large library, only what is stored or essential."""
    papers = training.documents.papers
    too_many = len(papers) > MOST_EXAMPLES and depth is not Depth.EXHAUSTIVE
    if too_many and (
        depth is Depth.SHORTLIST or features.stored_vectors(workspace, papers) is None
    ):
        training = training.take(training.essential(MOST_EXAMPLES))
    return replace(training, documents=embed(workspace, training.documents))


def embed(workspace: Workspace, documents: Documents) -> Documents:
    if not len(documents):
        return documents
    vectors = features.vectors(workspace, documents.papers)
    return documents.with_vectors(vectors, workspace.settings.model)


def like_of(vote: Vote) -> Like:
    paper = vote.stored.paper
    return Like("" if vote.origin is Origin.SENTENCE else paper.id, paper.heading)


def _shortlist(
    training: TrainingSet, pool: Pool, allowed: Mask, count: int, favoured: Sequence[Mask]
) -> Integers:
    groups = [(allowed, max(model.SHORTLIST, count + count // 4))]
    groups += [(group, MOST_FAVOURED) for group in favoured if group.any()]
    scores = model.score(training, pool.documents())
    chosen = {row for group, size in groups for row in scores.shortlist(size, group)}
    return np.array(sorted(chosen), np.intp)
