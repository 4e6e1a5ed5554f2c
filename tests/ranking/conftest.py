"""The sample's papers, with the real model's vectors: six topics of ten papers each."""

import json
from dataclasses import replace
from importlib.resources import files

import pytest

from recommender.embedding.encoder import Encoder
from recommender.paper import Paper, StoredPaper
from recommender.ranking import terms
from recommender.ranking.documents import Background, Documents
from recommender.ranking.interests import regroup
from recommender.ranking.training import TrainingSet
from recommender.recommend.scoring import like
from recommender.settings import DEFAULT_MODEL
from recommender.vote import Origin, Rating


class Shelf:
    language, uncertainty, generative, control, graphs, quantum = (
        range(start, start + 10) for start in range(0, 60, 10)
    )

    def __init__(self, encoder, vectors):
        self.encoder, self._vectors = encoder, vectors
        lines = (files("recommender.sample") / "papers.jsonl").read_text("utf-8").splitlines()
        records = map(json.loads, lines)
        self.papers = [Paper(title=r["title"], abstract=r["abstract"]) for r in records]
        self.background = Background.built_in()
        self.all = self.documents(self.papers)

    def documents(self, papers, background=None):
        """A number stands for that paper of the sample, and a text for an abstract."""
        papers = [self.papers[p] if isinstance(p, int) else p for p in papers]
        papers = [Paper(abstract=p) if isinstance(p, str) else p for p in papers]
        texts = [paper.text for paper in papers]
        documents = Documents.of(
            papers, list(map(terms.count, papers)), background or self.background
        )
        if not (self.encoder and papers):
            return documents
        new = sorted(set(texts) - set(self._vectors))
        self._vectors.update(zip(new, self.encoder.encode(new), strict=True))
        return documents.with_vectors([self._vectors[text] for text in texts], DEFAULT_MODEL)

    def training(self, liked=(), disliked=(), about=(), background=None, each=()):
        """`each` has further fields for each vote in turn."""
        documents = self.documents([*liked, *disliked, *about], background)
        fields = [
            *[{"origin": Origin.PROFILE}] * len(liked),
            *[{"rating": Rating.DISLIKE}] * len(disliked),
            *[{"origin": Origin.SENTENCE}] * len(about),
        ]
        votes = [
            replace(like(StoredPaper(0, 0, paper)), **kind | more)
            for paper, kind, more in zip(
                documents.papers, fields, each or [{}] * len(fields), strict=True
            )
        ]
        training = TrainingSet.of(documents, votes)
        return training.grouped(regroup(training, training, {})) if liked or about else training


@pytest.fixture(scope="session")
def encoder():
    return Encoder(DEFAULT_MODEL)


@pytest.fixture(scope="session")
def embedded(encoder):
    return Shelf(encoder, {})


@pytest.fixture(scope="session", params=["embeddings", "TF-IDF alone"])
def shelf(request):
    return request.getfixturevalue("embedded") if request.param == "embeddings" else Shelf(None, {})
