"""A task in the form that the model reads, for trials that need no store and no shortlist."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from benchmarks.quality.measures import Rankings
from benchmarks.quality.tasks import Id, Task
from recommender.interest import NamedInterest
from recommender.paper import StoredPaper
from recommender.ranking import model, terms
from recommender.ranking.documents import Background, Documents
from recommender.ranking.interests import regroup
from recommender.ranking.training import TrainingSet
from recommender.recommend.scoring import like
from recommender.store.papers import text_hash
from recommender.vote import Origin, Rating

counts_of = cache(terms.count)


def documents_of(task: Task, background: Background | None = None) -> Documents:
    """By default with the background that a store of these papers would have."""
    papers = list(task.papers.values())
    sample = sorted(papers, key=text_hash)[: Background.MOST]
    background = background or Background.fit(list(map(counts_of, sample)))
    return Documents.of(papers, list(map(counts_of, papers)), background)


def training_set(
    papers: Documents, liked: Sequence[int], disliked: Sequence[int] = ()
) -> TrainingSet:
    votes = [
        like(StoredPaper(row, row, papers.papers[row]), Origin.PROFILE)
        for row in [*liked, *disliked]
    ]
    votes[len(liked) :] = [replace(vote, rating=Rating.DISLIKE) for vote in votes[len(liked) :]]
    return TrainingSet.of(papers.take([*liked, *disliked]), votes)


def rankings(
    task: Task, papers: Documents, grouped: dict[Id, list[NamedInterest]], count: int = 15
) -> Rankings:
    """`grouped` keeps each reader's interests, for trials that do not change them."""
    row_of = {name: row for row, name in enumerate(task.papers)}
    found, pool, candidates = {}, None, papers
    for question in sorted(task.questions, key=lambda question: id(question.pool)):
        if question.pool is not pool:
            pool, candidates = question.pool, papers.take([row_of[i] for i in question.pool])
        votes = (
            [row_of[i] for i in some if task.papers[i].text]
            for some in (question.liked, question.disliked)
        )
        training = training_set(papers, *votes)
        if question.reader not in grouped:
            grouped[question.reader] = regroup(training, training, {})
        scores = model.score(training.grouped(grouped[question.reader]), candidates)
        voted = {*question.liked, *question.disliked, *question.own}
        allowed = ~scores.copies & [
            name not in voted and bool(task.papers[name].text) for name in question.pool
        ]
        found[question.reader] = [question.pool[i] for i in scores.order(count, allowed)]
    return found
