"""The ranker: kernel ridge regression on a reader's likes.

    kernel = words × (cosine + WORDS_ALONE) + meaning × cosine⁶ × (themes + MEANING_ALONE)

`cosine` is of the embeddings. The TF-IDF cosine is cut in two: `themes` follows from the
background's main themes, and `words` is the rest.
Words alone fall for a shared term in an unrelated paper, and embeddings alone for anything in the
same field; their product is high only where both agree. Whatever weighs a vote is measured among
its neighbours, so a vote leaves other subjects alone. A raw score is a sum over the votes, and each
part of that a sum over terms, so reasons are exact. docs/ranking.md explains each part.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommender.ranking import authors, citations, ordering
from recommender.ranking.arrays import Floats, Integers, Mask, cells_of, row_of_cells, values_at
from recommender.ranking.copies import near_copies
from recommender.ranking.documents import Documents, blend
from recommender.ranking.training import TrainingSet

# `python -m benchmarks.quality.search` tries other values of these.
WORDS_ALONE, MEANING_ALONE = 0.2, 0.12
MEANING, MEANING_SHARED = 20.0, 5.0
"""A vote's `meaning` is MEANING / (its neighbours + MEANING_SHARED)."""
NEIGHBOURS = (0.35, 0.55)
"""The similarities at which two votes begin to be neighbours, and are so fully."""
SHARED_TERMS = 0.5
"""How much more a term counts in a like whose neighbours have it too."""
RIDGE = 0.5
CROWDING = 0.9
"""A like in a crowd of n aims at n ** -CROWDING, so a large interest scores like a small one."""
DISLIKE = 0.7
"""A paper as near to a dislike as to its nearest like has its raw score divided by 1 + this."""
OTHER_FIELD = 0.35
"""A paper with no higher cosine to any like shares its words by chance, and they count less."""
SUPPORT = 3.0
"""The power of its support by which an entry of a large library counts."""
AUTHORS = 0.035
"""What the root of a paper's shared authorship adds."""

SENTENCE = 0.42
"""An `about` sentence's coefficient."""
HALFWAY = 0.075
"""The raw score that is shown as 50."""
FLOOR = 30
"""A paper below this score is a weak match."""
WITHOUT_MODEL = 0.8
"""Stands for cosine + WORDS_ALONE. As that does, it grows for papers that are alike."""

LARGE_LIBRARY = 100
"""A library of so many entries holds classics and tools besides its owner's subjects."""
MOST_EXAMPLES = 500
"""The model learns from no more of a library, which bounds its time and memory."""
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

    voted, sentences = used.documents, used.sentences
    tfidf, cosines = voted.tfidf_similarity(voted), voted.embedding_similarity(voted)
    neighbours = np.interp(blend(tfidf, cosines), NEIGHBOURS, (0, 1))
    neighbours *= used.liked[:, None] == used.liked
    np.fill_diagonal(neighbours, 1)
    meaning = (MEANING / (neighbours.sum(axis=1) + MEANING_SHARED)).astype(np.float32)
    by_themes = np.sqrt(np.outer(meaning, meaning)) * _themes(voted, voted)
    among = _Kernel.of(tfidf, cosines, by_themes, sentences)
    coefficients = _coefficients(used, among.values)

    voted = voted.with_tfidf(_stress_shared_terms(voted, neighbours))
    tfidf, cosines = voted.tfidf_similarity(candidates), voted.embedding_similarity(candidates)
    kernel = _Kernel.of(tfidf, cosines, meaning[:, None] * _themes(voted, candidates), sentences)
    kept = _kept_share(used.liked, kernel.values)
    applied = coefficients[:, None] * kept
    if cosines is None:
        for row in np.flatnonzero(sentences).tolist():
            applied[row] *= _words_met(voted.words(row)[0], candidates) ** 4
    else:
        nearest = cosines[used.liked].max(axis=0)
        applied[~sentences] *= np.clip(nearest / OTHER_FIELD, 0, 1) ** 2
    if sentences.any():  # Only the best counts, or many sentences would lift every paper.
        parts = applied[sentences] * kernel.values[sentences]
        applied[sentences] *= np.arange(len(parts))[:, None] == parts.argmax(axis=0)
    shared = authors.shared(used, candidates, blend(tfidf, cosines))
    return Scores(used, candidates, shared, training, voted, applied, kernel, kept)


@dataclass(frozen=True)
class _Kernel:
    """Votes by papers."""

    values: Floats
    tfidf: Floats
    per_tfidf: Floats
    """What the TF-IDF similarity was multiplied by."""

    @classmethod
    def of(
        cls, tfidf: Floats, cosines: Floats | None, meaning: Floats, sentences: Mask
    ) -> "_Kernel":
        if cosines is None:
            factors = np.clip(WITHOUT_MODEL + 2.5 * tfidf, WITHOUT_MODEL, 2 * WITHOUT_MODEL)
            return cls(tfidf * factors, tfidf, factors)
        cosines = np.maximum(cosines, 0)
        factors = cosines + WORDS_ALONE
        squares = cosines**2
        by_meaning = meaning * squares**2 * squares
        by_meaning[sentences] = squares[sentences]  # It has few words, and its cosines are lower.
        return cls(tfidf * factors + by_meaning, tfidf, factors)


def _themes(voted: Documents, papers: Documents) -> Floats:
    themes: Floats = np.maximum(voted.lsa @ papers.lsa.T, 0) + MEANING_ALONE
    return themes


def _coefficients(training: TrainingSet, among: Floats) -> Floats:
    """By vote: a sentence's is fixed, a dislike's is 0, and the regression gives a like's."""
    likes = training.liked & ~training.sentences
    kernel = among[likes][:, likes]
    crowds = np.maximum(kernel, 0).sum(axis=1) / np.maximum(kernel.diagonal(), 1e-6)
    targets = (training.recency * _support(training, among))[likes] / np.maximum(
        crowds, 1
    ) ** CROWDING
    coefficients = (SENTENCE * training.sentences).astype(np.float32)
    coefficients[likes] = np.linalg.solve(kernel + RIDGE * np.eye(len(targets)), targets)
    return coefficients


def _kept_share(liked: Mask, kernel: Floats) -> Floats:
    """What the dislikes leave of each paper's raw score, from 0 to 1."""
    nearness = kernel[~liked].max(axis=0, initial=0) / np.maximum(kernel[liked].max(axis=0), 1e-3)
    kept: Floats = 1 / (1 + DISLIKE * nearness**3)
    return kept


def _support(training: TrainingSet, among: Floats) -> Floats:
    """From 1 for an entry with close relatives in its library, down to little for a loner."""
    support, library = np.ones(len(training)), training.in_library
    if library.sum() >= LARGE_LIBRARY:
        entries = among[library][:, library]
        entries /= np.sqrt(np.maximum(np.outer(entries.diagonal(), entries.diagonal()), 1e-9))
        np.fill_diagonal(entries, 0)
        nearest = np.partition(entries, -3, axis=1)[:, -3:].mean(axis=1)
        support[library] = np.clip(nearest / max(np.quantile(nearest, 0.75), 1e-6), 0.1, 1)
    return support**SUPPORT


def _stress_shared_terms(voted: Documents, neighbours: Floats) -> csr_array:
    """The TF-IDF rows, with more weight on what neighbours share and ordinary papers lack."""
    rows, row = voted.tfidf, row_of_cells(voted.tfidf)
    terms, term = np.unique(rows.indices, return_inverse=True)
    has = csr_array((np.ones(rows.nnz, np.float32), term, rows.indptr), (len(voted), len(terms)))
    others = np.maximum((has.T @ neighbours.T.astype(np.float32))[term, row] - 1, 0)
    by_chance = neighbours.sum(axis=1)[row] * voted.background.shares[rows.indices]
    values = rows.data * (1 + SHARED_TERMS * np.log1p(others / (by_chance + 0.15)))
    # A row's product with its own paper stays what it was.
    values *= np.bincount(row, rows.data**2)[row] / np.bincount(row, rows.data * values)[row]
    return csr_array((values.astype(np.float32), rows.indices, rows.indptr), rows.shape)


def _words_met(sentence: Integers, papers: Documents) -> Floats:
    """A sentence has a high cosine with a paper that holds just one of its words; ask for three."""
    met = np.bincount(papers.by_term[sentence].indices, minlength=len(papers))
    share: Floats = np.clip(met / np.clip(len(sentence), 1, 3), 0.2, 1)
    return share


@dataclass(frozen=True, eq=False)
class Scores:
    training: TrainingSet
    """The votes that were learnt from: all, or the essential ones of a very large library."""
    candidates: Documents
    shared: dict[int, list[authors.Shared]]
    """By candidate: the authors that it shares with likes."""
    everything: TrainingSet
    _voted: Documents
    _coefficients: Floats
    _kernel: _Kernel
    _kept: Floats

    @cached_property
    def interests(self) -> Integers:
        """By candidate: the interest whose likes add most to it."""
        members = self.training.members
        # Squared, or many distant likes of a large interest would outweigh a few near ones.
        parts = members @ np.maximum(self._coefficients * self._kernel.values, 0) ** 2
        best: Integers = (parts - ~members.any(axis=1, keepdims=True)).argmax(axis=0)
        return best

    @cached_property
    def weights(self) -> Floats:
        """By candidate: its interest's. Apart from 0, a weight changes places and no score."""
        return self.training.weights[self.interests]

    @cached_property
    def by_example(self) -> Floats:
        """Votes by candidates: what the text of each adds to a raw score."""
        return self._coefficients * self._kernel.values * ~self.training.silenced[:, None]

    @cached_property
    def raw(self) -> Floats:
        raw: Floats = self.by_example.sum(axis=0)
        for row, shared in self.shared.items():
            raw[row] += self._kept[row] * AUTHORS * sum(one.strength for one in shared) ** 0.5
        return raw * (self.weights > 0)

    @cached_property
    def strength(self) -> Floats:
        """From 0 to 100 on a fixed curve, so that it means the same for every profile and day."""
        odds = (np.maximum(self.raw, 0).astype(float) / HALFWAY) ** 1.5
        percent: Floats = 100 * odds / (1 + odds)
        return percent

    @cached_property
    def percent(self) -> Integers:
        return np.rint(self.strength).astype(int)

    @cached_property
    def weak(self) -> Mask:
        return self.strength < FLOOR

    @cached_property
    def cited(self) -> dict[int, list[int]]:
        """By candidate: the likes that it cites, as rows of `everything`. They add to no score."""
        return citations.cited(self.everything, self.candidates)

    @cached_property
    def copies(self) -> Mask:
        """The candidates that are a liked or disliked paper under another id or in other words."""
        tfidf = self._kernel.tfidf if self.training is self.everything else None
        return near_copies(self.everything, self.candidates, tfidf)

    @cached_property
    def _places(self) -> ordering.Places:
        shares = (self.training.members @ self.by_example).T
        return ordering.Places(self.raw, shares, self.interests, self.weights)

    def order(self, count: int, allowed: Mask | None = None) -> list[int]:
        """Candidates as the reader sees them. Weak ones come last."""
        allowed = np.ones(len(self.raw), bool) if allowed is None else allowed
        return self._places.first(count, allowed, ~self.weak, self.candidates.tfidf)

    def shortlist(self, size: int, allowed: Mask) -> list[int]:
        """The candidates worth embedding, shared among the interests as a page would be."""
        places = replace(self._places, page=size)
        # Copies would be hidden afterwards, so they take only places that nothing else wants.
        return places.first(size, allowed, ~self.copies & (self.raw > 0))

    def by_term(self, index: int, columns: Integers) -> Floats:
        """What each of these terms of a candidate adds to its raw score; 0 if no vote has it."""
        voted, own = self._voted, self.candidates.tfidf
        per_tfidf = self._coefficients[:, index] * self._kernel.per_tfidf[:, index]
        per_tfidf *= ~self.training.silenced
        terms, term, row = self._cells
        totals = np.bincount(term, voted.tfidf.data * per_tfidf[row]).astype(float)
        in_votes = values_at(terms, totals, columns)
        ordinary = voted.background.components_at(columns) @ (per_tfidf @ voted.lsa)
        parts: Floats = values_at(*cells_of(own, index), columns) * (in_votes - ordinary)
        return np.where(in_votes != 0, parts, 0)

    @cached_property
    def _cells(self) -> tuple[Integers, Integers, Integers]:
        """The votes' terms; and for each of their TF-IDF values, its term and its vote."""
        terms, term = np.unique(self._voted.tfidf.indices, return_inverse=True)
        return terms, term, row_of_cells(self._voted.tfidf)
