"""The recipes of five other recommenders, written from their descriptions, and two baselines.

All get the product's embeddings, so this compares recipes and not products.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from benchmarks.quality.direct import documents_of, training_set
from benchmarks.quality.tasks import Id, Question, Task
from recommender.ranking import baselines
from recommender.ranking.arrays import Floats, Integers, best_first
from recommender.ranking.documents import Documents
from recommender.ranking.training import TrainingSet
from recommender.recommend import features
from recommender.workspace import Workspace


class Corpus:
    """A task's papers with every recipe's features."""

    def __init__(self, home: Workspace, task: Task) -> None:
        self._home, self._task = home, task
        self._row = {name: row for row, name in enumerate(task.papers)}
        few = len(self._row) < 100  # too few for a word to be in five papers and in a tenth at most
        self.tfidf = TfidfVectorizer(
            ngram_range=(1, 2),
            max_features=20_000,
            min_df=1 if few else 5,
            max_df=1.0 if few else 0.1,
            sublinear_tf=True,
            stop_words="english",
            strip_accents="unicode",
        ).fit_transform(paper.text for paper in task.papers.values())

    @cached_property
    def vectors(self) -> Floats:
        return features.vectors(self._home, list(self._task.papers.values()))

    @cached_property
    def documents(self) -> Documents:
        return documents_of(self._task).with_vectors(self.vectors, "the product's")

    @cached_property
    def both(self) -> Any:
        return sparse.hstack([self.tfidf, self.vectors], format="csr")

    def ranking(self, recipe: "Recipe", question: Question) -> list[Id]:
        candidates = question.candidates
        if not question.liked or not candidates:
            return candidates
        lists = (question.liked, question.disliked, candidates)
        rows = (np.array([self._row[name] for name in names], np.intp) for names in lists)
        return [candidates[place] for place in best_first(recipe(self, Rows(*rows)))]


@dataclass(frozen=True, slots=True)
class Rows:
    liked: Integers
    disliked: Integers
    pool: Integers

    def classify(self, classifier: Any, features: Any, weights: Floats | None = None) -> Floats:
        """Train on likes against everything else, and score the pool."""
        rows = np.concatenate([self.liked, self.disliked, self.pool])
        classifier.fit(features[rows], np.arange(len(rows)) < len(self.liked), weights)
        scores: Floats = classifier.decision_function(features[self.pool])
        return scores

    @property
    def inbox_weights(self) -> Floats:
        sizes = len(self.liked), len(self.disliked), len(self.pool)
        negatives = 0.8 * sizes[1] + 0.2 * sizes[2]
        return np.repeat([1 / sizes[0], 4 / negatives, 1 / negatives], sizes)


Recipe = Callable[[Corpus, Rows], Floats]


def arxiv_sanity_lite(corpus: Corpus, rows: Rows) -> Floats:
    return rows.classify(LinearSVC(C=0.01, class_weight="balanced", random_state=0), corpus.tfidf)


def scholar_inbox(corpus: Corpus, rows: Rows) -> Floats:
    weights = rows.inbox_weights
    return rows.classify(LogisticRegression(C=0.1), corpus.vectors, weights * len(weights))


def resanity(corpus: Corpus, rows: Rows) -> Floats:
    classifier = LogisticRegression(C=100, solver="liblinear", random_state=0)
    return rows.classify(classifier, corpus.both, rows.inbox_weights)


def zotero_arxiv_daily(corpus: Corpus, rows: Rows) -> Floats:
    weights = 1 / (1 + np.log10(np.arange(len(rows.liked)) + 1))
    scores: Floats = corpus.vectors[rows.pool] @ (weights @ corpus.vectors[rows.liked])
    return scores


def zotwatch(corpus: Corpus, rows: Rows) -> Floats:
    scores: Floats = (corpus.vectors[rows.pool] @ corpus.vectors[rows.liked].T).max(axis=1)
    return scores


def _plain(baseline: Callable[[TrainingSet, Documents], Floats]) -> Recipe:
    def recipe(corpus: Corpus, rows: Rows) -> Floats:
        training = training_set(corpus.documents, rows.liked.tolist())
        return baseline(training, corpus.documents)[rows.pool]

    return recipe


RECIPES: dict[str, Recipe] = {
    "arxiv-sanity-lite": arxiv_sanity_lite,
    "Scholar Inbox": scholar_inbox,
    "Resanity": resanity,
    "zotero-arxiv-daily": zotero_arxiv_daily,
    "ZotWatch": zotwatch,
    "Embeddings alone": _plain(baselines.embeddings_alone),
    "TF-IDF alone": _plain(baselines.tfidf_alone),
}
