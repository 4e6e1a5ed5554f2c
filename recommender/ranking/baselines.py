"""The plain rankers that the model has to beat: the mean cosine to the likes."""

import numpy as np

from recommender.ranking.arrays import Floats
from recommender.ranking.documents import Documents
from recommender.ranking.training import TrainingSet


def embeddings_alone(training: TrainingSet, candidates: Documents) -> Floats:
    if training.documents.vectors is None or candidates.vectors is None:
        raise ValueError("This baseline needs vectors on both sides.")
    scores: Floats = candidates.vectors @ training.documents.vectors[training.liked].mean(axis=0)
    return scores


def tfidf_alone(training: TrainingSet, candidates: Documents) -> Floats:
    likes = training.documents.tfidf[np.flatnonzero(training.liked)].mean(axis=0)
    scores: Floats = candidates.tfidf @ (likes * ~candidates.background.of_title)
    return scores
