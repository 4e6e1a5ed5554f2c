"""The ranker: kernel ridge regression on a reader's likes.

    kernel = TF-IDF similarity × (cosine of embeddings + WORDS_ALONE) + MEANING / likes × cosine²

Words alone fall for a shared term in an unrelated paper, and embeddings alone for anything in the
same field; their product is high only where both agree. A raw score is a sum over the likes, and
each part of that a sum over terms, so reasons are exact. docs/ranking.md explains each part.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recommender.ranking import terms
from recommender.ranking.arrays import Floats, Integers, Mask
from recommender.ranking.copies import near_copies
from recommender.ranking.documents import Documents
from recommender.ranking.ordering import Ordering
from recommender.ranking.training import TrainingSet

# `python -m benchmarks.quality.search` chose these.
WORDS_ALONE = 0.2
MEANING = 1.0
"""It is divided by the number of likes: the fewer there are, the more the embeddings decide."""
RIDGE = 0.5
CROWDING = 0.4
"""A like in a crowd of n aims at n ** -CROWDING, so a large interest scores like a small one."""

SENTENCE, SENTENCE_GROWTH = 0.8, 0.15
"""An `about` sentence's coefficient, and the power of the number of likes that it grows by."""
LOOK_ALIKE = 0.1
"""A paper that is this much nearer to a dislike than to any like loses half its raw score."""
HALFWAY = 0.14
"""The raw score that is shown as 50."""
FLOOR = 30
"""A paper below this score is a weak match."""
WITHOUT_MODEL = 2.0
"""Puts one like's raw score by words alone on the same scale. Many likes need less."""

MOST_EXAMPLES = 500
"""The model learns from no more, which bounds its time and memory."""
SHORTLIST = 200


def score(training: TrainingSet, candidates: Documents) -> "Scores":
    """Uses embeddings if both sides have them. No score depends on the other candidates."""
    if not training.liked.any():
        raise ValueError("There is nothing to rank by: the training set holds no like.")
    if training.documents.vectors is None or candidates.vectors is None:
        training = replace(training, documents=training.documents.without_vectors())
    elif training.documents.model != candidates.model:
        raise ValueError("The vectors of two models cannot be compared.")
    used = training
    if len(training) > MOST_EXAMPLES:
        used = training.take(training.essential(MOST_EXAMPLES))

    targets = used.liked * used.weights * used.recency
    likes, sentences = (targets > 0) & ~used.sentences, (targets > 0) & used.sentences
    count = max(likes.sum(), 1)
    together = np.where(used.sentences, 1, count)
    meaning = MEANING / together
    among, kernel = _Kernel.of(used, used.documents, meaning), _Kernel.of(used, candidates, meaning)

    coefficients = SENTENCE * count**SENTENCE_GROWTH * targets * sentences
    coefficients[likes] = _regression(among.values[likes][:, likes], targets[likes])
    if used.documents.vectors is None:
        coefficients *= WITHOUT_MODEL / np.cbrt(together)
    applied = np.ones_like(kernel.values)
    if sentences.any():  # Only the best counts, or many sentences would lift every paper.
        parts = coefficients[sentences, None] * kernel.values[sentences]
        applied[sentences] = np.arange(len(parts))[:, None] == parts.argmax(axis=0)
    applied *= coefficients[:, None] * _kept_share(used, kernel)
    shares = np.maximum(coefficients, 0)
    if likes.any():  # A sentence adds something to every paper, which must not join all interests.
        shares[sentences] = shares[likes].mean() / among.values.diagonal()[sentences]
    related = np.sqrt(shares)[:, None] * np.maximum(among.values, 0)
    return Scores(training, used, candidates, applied, kernel, related)


@dataclass(frozen=True)
class _Kernel:
    """Examples by papers."""

    values: Floats
    tfidf: Floats
    per_tfidf: Floats
    """What the TF-IDF similarity was multiplied by."""

    @classmethod
    def of(cls, examples: TrainingSet, papers: Documents, meaning: Floats) -> "_Kernel":
        tfidf = examples.documents.tfidf_similarity(papers)
        cosines = examples.documents.embedding_similarity(papers)
        if cosines is None:
            factors = np.ones_like(tfidf)
            for row in np.flatnonzero(examples.sentences).tolist():
                factors[row] *= _words_met(examples.documents.words(row)[0], papers) ** 4
            return cls(tfidf * factors, tfidf, factors)
        cosines = np.maximum(cosines, 0)
        factors = cosines + WORDS_ALONE
        by_meaning = meaning.astype(np.float32)[:, None] * cosines**2
        return cls(tfidf * factors + by_meaning, tfidf, factors)


def _words_met(sentence: Integers, papers: Documents) -> Floats:
    """A sentence has a high cosine with a paper that holds just one of its words; ask for three."""
    met = np.diff(papers.tfidf.over(sentence).indptr)
    share: Floats = np.clip(met / np.clip(len(sentence), 1, 3), 0.2, 1)
    return share


def _regression(kernel: Floats, targets: Floats) -> Floats:
    crowds = np.maximum(kernel, 0).sum(axis=1) / np.maximum(kernel.diagonal(), 1e-6)
    targets = targets * np.maximum(crowds, 1) ** -CROWDING
    return np.linalg.solve(kernel + RIDGE * np.eye(len(targets)), targets)


def _kept_share(examples: TrainingSet, kernel: _Kernel) -> Floats:
    """What dislikes and silenced likes leave of each paper's raw score, from 0 to 1."""

    def nearest(values: Floats, rows: Mask) -> Floats:
        found: Floats = values[rows].max(axis=0, initial=0)
        return found

    silenced = examples.liked & (examples.weights == 0)
    wanted = examples.liked & ~silenced
    by_words = kernel.tfidf * kernel.per_tfidf
    nearer = nearest(by_words, ~examples.liked) - nearest(by_words, wanted)
    heard = nearest(kernel.values, silenced) <= nearest(kernel.values, wanted)
    kept: Floats = heard / (1 + (np.maximum(nearer, 0) / LOOK_ALIKE) ** 2)
    return kept


@dataclass(frozen=True, eq=False)
class Scores:
    _everything: TrainingSet
    training: TrainingSet
    """The votes that were learnt from: all, or the essential ones of a very large library."""
    candidates: Documents
    _coefficients: Floats
    _kernel: _Kernel
    _related: Floats

    @cached_property
    def by_example(self) -> Floats:
        """Those votes by candidates. A column's sum is the candidate's raw score."""
        return self._coefficients * self._kernel.values

    @cached_property
    def raw(self) -> Floats:
        raw: Floats = self.by_example.sum(axis=0)
        return raw

    @cached_property
    def strength(self) -> Floats:
        """From 0 to 100 on a fixed curve, so that it means the same for every profile and day."""
        odds = (np.maximum(self.raw, 0).astype(float) / HALFWAY) ** 2
        percent: Floats = 100 * odds / (1 + odds)
        return percent

    @cached_property
    def percent(self) -> Integers:
        return np.rint(self.strength).astype(int)

    @cached_property
    def weak(self) -> Mask:
        return self.strength < FLOOR

    @cached_property
    def copies(self) -> Mask:
        """The candidates that are a liked or disliked paper under another id or in other words."""
        tfidf = self._kernel.tfidf if self.training is self._everything else None
        return near_copies(self._everything, self.candidates, tfidf)

    def order(self, count: int, allowed: Mask | None = None) -> list[int]:
        """Candidates as the reader sees them. Weak ones come last."""
        allowed = np.ones(len(self.raw), bool) if allowed is None else allowed
        return self._ordering.first(count, allowed, ~self.weak, self.candidates.tfidf)

    def shortlist(self, size: int, allowed: Mask) -> list[int]:
        """The candidates worth embedding, shared among the interests as a page would be."""
        # Copies would be hidden afterwards, so they take only places that nothing else wants.
        return self._ordering.first(size, allowed, ~self.copies, page=size)

    @cached_property
    def _ordering(self) -> Ordering:
        return Ordering(self.by_example, self._related, self.training.weights)

    def by_term(self, index: int) -> dict[int, float]:
        """What each word that a candidate shares with a like adds to its raw score, by key."""
        examples, background = self.training.documents, self.candidates.background
        keys, values = self.candidates.tfidf.row(index)
        per_tfidf = self._coefficients[:, index] * self._kernel.per_tfidf[:, index]
        places, shared = terms.look_up(keys, examples.tfidf.keys)
        keys, values = keys[shared], values[shared]
        liked = (examples.tfidf.by_term @ per_tfidf)[places[shared]]
        places, known = terms.look_up(keys, background.keys)
        ordinary = background.components[places] @ (per_tfidf @ examples.lsa) * known
        parts = (values * (liked - ordinary))[liked != 0].tolist()
        in_title = terms.title_terms(self.candidates.papers[index])
        by_word: dict[int, float] = defaultdict(float)
        for key, part in zip(keys[liked != 0].tolist(), parts, strict=True):
            words = in_title.get(key, (key,))
            for word in words:
                by_word[word] += part / len(words)
        return dict(by_word)
