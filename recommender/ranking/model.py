"""The ranker: `shortlist` by words, let the caller embed those, then `score`."""

import numpy as np

from recommender.ranking import scale
from recommender.ranking.arrays import Integers, Mask
from recommender.ranking.copies import near_copies
from recommender.ranking.dislikes import kept_share
from recommender.ranking.documents import Documents
from recommender.ranking.fit import Fit
from recommender.ranking.ordering import share_out
from recommender.ranking.scores import Scores
from recommender.ranking.selection import MOST_EXAMPLES, essential
from recommender.ranking.taste import Taste

__all__ = ["SHORTLIST", "essential", "score", "shortlist"]

SHORTLIST = 200


def shortlist(
    taste: Taste, candidates: Documents, size: int = SHORTLIST, allowed: Mask | None = None
) -> Integers:
    """The candidates worth embedding, the likeliest first. Every interest gets its share."""
    allowed = np.ones(len(candidates), bool) if allowed is None else allowed
    scores = score(taste, candidates.without_vectors())
    # Copies would be hidden afterwards, so they take only places that nothing else wants.
    merits = np.where(scores.copies, 0, scores.raw)
    return share_out(merits, scores.group_of, scores.fit.groups.overlap, allowed, size)


def score(taste: Taste, candidates: Documents) -> Scores:
    """Uses embeddings if both sides have them. No score depends on the other candidates.

    The taste must hold a like.
    """
    if not taste.liked.any():
        raise ValueError("There is nothing to rank by: the taste holds no like.")
    embedded = taste.documents.vectors is not None and candidates.vectors is not None
    if not embedded:
        taste = Taste(taste.documents.without_vectors(), taste.examples)
        candidates = candidates if candidates.vectors is None else candidates.without_vectors()
    elif taste.documents.model != candidates.model:
        raise ValueError("The vectors of two models cannot be compared.")

    rows = essential(taste, MOST_EXAMPLES)
    core = taste if len(rows) == len(taste.examples) else taste.take(rows)
    fit = Fit.of(taste, rows[core.liked])
    cosines = core.documents.terms.dot(candidates.terms)
    wording = fit.likes.documents.wording(candidates, cosines[core.liked])
    terms = fit.terms(candidates, wording)
    raw = terms.shares.sum(axis=0)
    if not core.liked.all():
        dislikes = core.take(np.flatnonzero(~core.liked))
        raw = raw * kept_share(fit.likes.documents, dislikes, candidates, wording)

    copies = near_copies(core, candidates, cosines) | _copies_of_the_rest(taste, rows, candidates)
    strength = scale.strength(raw, embedded)
    weak = strength < scale.FLOOR
    merits = scale.strength(raw * terms.unprotected, embedded)
    return Scores(fit, candidates, terms, raw, strength, merits, weak, copies)


def _copies_of_the_rest(taste: Taste, learnt: Integers, candidates: Documents) -> Mask:
    copies = np.zeros(len(candidates), bool)
    rest = np.delete(np.arange(len(taste.examples)), learnt)
    for start in range(0, len(rest), MOST_EXAMPLES):
        part = taste.take(rest[start : start + MOST_EXAMPLES])
        copies |= near_copies(part, candidates, part.documents.terms.dot(candidates.terms))
    return copies
