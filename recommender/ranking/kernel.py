"""How much a paper resembles a like: shared words, multiplied by closeness in meaning.

    likeness = ((wording + allowance) / (1 + allowance)) ** POWER × closeness

Words alone fall for a shared term in an unrelated paper, and embeddings alone for anything in the
same field. Their product is high only where both agree. The constants here were tuned with
`python -m benchmarks.quality`; docs/ranking.md says on which readers.
"""

import numpy as np

from recommender.ranking.arrays import Floats, unit_rows
from recommender.ranking.documents import Documents
from recommender.ranking.taste import Taste

POWER = 1.4
MEANING = 2.55
SUBJECT = 0.75
"""How fast closeness falls with the cosine of embeddings, and with that of themes."""
ALLOWANCE = 0.06
"""What a paper gets without sharing a word."""
ALLOWANCE_OF_ONE = 0.45
"""With embeddings, more is allowed the less text there is: this much more for one abstract."""
TERMS_OF_AN_ABSTRACT = 40
SENTENCE_IN_ABSTRACTS = 0.3
ENOUGH_WORDS = 3
"""Without embeddings, a paper must hold this many of a sentence's words to count in full."""
BLEND = 0.6
BLEND_HALVED_AT = 30
"""How far a like's vector moves towards the others, and with how many likes that is halved."""


class Kernel:
    def __init__(self, likes: Taste) -> None:
        self._likes, self._sentences = likes.documents, likes.sentences
        self._vectors = self._likes.vectors
        self.allowances = np.full(len(self._likes), ALLOWANCE, np.float32)
        self.lone_allowances = self.allowances.copy()
        if self._vectors is not None:
            self.allowances += ALLOWANCE_OF_ONE / _abstracts_known(likes)
            self.lone_allowances = np.maximum(self.allowances, ALLOWANCE + ALLOWANCE_OF_ONE)
            self._vectors = _blended(self._vectors, likes)

    def among_likes(self, wording: Floats) -> Floats:
        """Symmetric, as the regression needs it."""
        roots, scales = np.sqrt(self.allowances), np.sqrt(1 + self.allowances)
        words = (wording + np.outer(roots, roots)) / np.outer(scales, scales)
        closeness = self._closeness(self._likes, self._likes.vectors)
        np.fill_diagonal(closeness, 1)
        among: Floats = np.maximum(words, 0) ** POWER * closeness
        return among

    def closeness(self, papers: Documents) -> Floats:
        """Likes by papers, from 0 to 1."""
        closeness = self._closeness(papers, self._vectors)
        if self._vectors is None:
            for like in np.flatnonzero(self._sentences):
                closeness[like] *= self._words_met(int(like), papers) ** 4
        return closeness

    def _words_met(self, sentence: int, papers: Documents) -> Floats:
        """A short text has a high cosine with a paper that shares just one word of it."""
        keys, _ = self._likes.terms.row(sentence)
        met = np.diff(papers.terms.over(np.sort(keys)).indptr)
        share: Floats = np.clip(met / np.clip(len(keys), 1, ENOUGH_WORDS), 0.2, 1)
        return share

    def _closeness(self, papers: Documents, vectors: Floats | None) -> Floats:
        distance = SUBJECT * (1 - self._likes.subject(papers))
        if vectors is not None and papers.vectors is not None:
            distance += MEANING * (1 - vectors @ papers.vectors.T)
        closeness: Floats = np.exp(-distance)
        return closeness


def likeness(wording: Floats, closeness: Floats, allowance: Floats) -> tuple[Floats, Floats]:
    """The likeness, and how much of it each unit of wording stands for."""
    words = np.maximum(wording + allowance, 0)
    per_wording = words ** (POWER - 1) * closeness / (1 + allowance) ** POWER
    return words * per_wording, per_wording


def breadth(allowance: Floats) -> Floats:
    """The likeness of a paper that is as close as can be, and shares no word."""
    return (allowance / (1 + allowance)) ** POWER


def _abstracts_known(likes: Taste) -> Floats:
    abstracts = np.minimum(likes.documents.terms.lengths / TERMS_OF_AN_ABSTRACT, 1).sum()
    # A sentence has few words however many papers stand beside it.
    return np.where(likes.sentences, SENTENCE_IN_ABSTRACTS, max(abstracts, 1))


def _blended(vectors: Floats, likes: Taste) -> Floats:
    """Each like moved towards related likes: what a few papers share is the better guide."""
    share = BLEND / (1 + len(vectors) / BLEND_HALVED_AT)
    pull = np.exp(3 * np.minimum(vectors @ vectors.T, 0.55))
    neighbours = pull @ vectors / pull.sum(axis=1, keepdims=True)
    blended = unit_rows((1 - share) * vectors + share * neighbours)
    return np.where(likes.sentences[:, None], vectors, blended)
