"""Ranks through the use cases behind `recommend --profile`, in a store that is thrown away."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.quality.tasks import Id, Question
from recommender.errors import ModelError
from recommender.paper import Paper
from recommender.profile import Profile
from recommender.ranking import terms
from recommender.ranking.arrays import Floats
from recommender.ranking.documents import Background
from recommender.reader.feedback import current_feedback
from recommender.reader.readers import Reader, open_reader
from recommender.recommend import features
from recommender.recommend.groups import GroupRanked
from recommender.recommend.pipeline import Ranked, rank
from recommender.recommend.pool import Pool
from recommender.recommend.scoring import Depth
from recommender.store import listings
from recommender.store.deduplication import Deduplicator
from recommender.store.listings import Window
from recommender.store.papers import text_hash
from recommender.store.tables import PUBLIC
from recommender.voting import votes
from recommender.workspace import Advance, Workspace

LENGTH = 100


class KeptVectors:
    """An encoder that reuses, and adds to, the vectors of a lasting store."""

    def __init__(self, home: Workspace, papers: Iterable[Paper]) -> None:
        self._home, self._by_text = home, {paper.text: paper for paper in papers}

    def encode(
        self, texts: Sequence[str], progress: Advance | None = None, model: str | None = None
    ) -> Floats:
        return features.vectors(
            self._home, [self._by_text.get(t) or Paper(abstract=t) for t in texts]
        )


@contextmanager
def product(
    home: Workspace, papers: Mapping[Id, Paper], depth: Depth, others: Iterable[Paper] = ()
) -> Iterator["Product"]:
    """Stores `papers`. The `others` may come up as votes."""
    with TemporaryDirectory() as folder:
        scratch = {"data_dir": Path(folder), "database_url": None, "offline": True}
        settings = home.settings.model_copy(update=scratch)
        with Workspace(
            settings, encoder=KeptVectors(home, [*papers.values(), *others])
        ) as workspace:
            yield Product(workspace, papers, depth)


@contextmanager
def small_background(papers: Iterable[Paper], size: int) -> Iterator[None]:
    """Meanwhile the product has the background of a store with only so many of these papers."""
    sample = sorted((paper for paper in papers if paper.text), key=text_hash)[:size]
    enough = len(sample) >= Background.ENOUGH
    background = Background.fit(list(map(terms.count, sample))) if enough else Background.built_in()
    with patch.object(features, "background_for", lambda *_: background):
        yield


class Product:
    """The papers are public, as if a source had listed them. Each reader has a profile."""

    def __init__(self, workspace: Workspace, papers: Mapping[Id, Paper], depth: Depth) -> None:
        self._workspace, self._papers, self._depth = workspace, papers, depth
        self._readers: dict[Id, Reader] = {}
        self._last_pool: tuple[list[Id], Pool] | None = None
        readable = {name: paper for name, paper in papers.items() if paper.text}
        with workspace.store.write() as db:
            source, now = listings.source_for(db, PUBLIC, "task", "task"), workspace.clock()
            keys = Deduplicator(db, PUBLIC, now, source.id).add(list(readable.values()))
            listings.add(db, source, list(readable.values()), keys, now)
            by_key = {found.key: found for found in listings.listed(db, Window(source.id))}
        self._stored = {name: by_key[key] for name, key in zip(readable, keys, strict=True)}

    def ranking(self, question: Question) -> list[Id]:
        """The first hundred ids as the reader would see them, or all the rated ones."""
        ranked = self.rank(
            question, self._papers, len(question.pool) if question.rank_all else LENGTH
        )
        names: dict[int, list[Id]] = {}  # by work: the store merges papers with one abstract
        for name in question.candidates:
            if name in self._stored:
                names.setdefault(self._stored[name].work, []).append(name)
        if ranked is None:
            return question.candidates if question.rank_all else []
        works = [ranked.scored.pool.stored[row].work for row in ranked.scored.rows]
        if question.rank_all:
            placed = [
                n for place in ranked.scored.scores.order(len(works)) for n in names[works[place]]
            ]
            return list(dict.fromkeys([*placed, *question.candidates]))
        places = ranked.order(LENGTH + len(question.own))
        return [names[works[place]][0] for place in places if works[place] in names][:LENGTH]

    def like(self, reader: Id, papers: Iterable[Id]) -> None:
        """Vote as a reader who has been ranked for."""
        stored = [self._stored[name] for name in papers]
        votes.act(self._workspace, self._readers[reader], votes.Action.LIKE, stored)

    def rank(self, question: Question, library: Mapping[Id, Paper], wanted: int) -> Ranked | None:
        """`library` has the texts of the votes. `None` if nothing can be ranked.

        A reader's first question makes their profile. After that they change only by `like`.
        """
        if question.reader not in self._readers:
            name = f"reader-{len(self._readers)}"
            file = self._workspace.settings.data_dir / name
            liked = _library(file.with_suffix(".liked.jsonl"), question.liked, library)
            disliked = _library(file.with_suffix(".disliked.jsonl"), question.disliked, library)
            if not liked:
                return None
            profile = Profile.model_validate({"name": name, "liked": liked, "disliked": disliked})
            self._readers[question.reader] = open_reader(self._workspace, profile)
        reader = self._readers[question.reader]
        feedback, pool = current_feedback(self._workspace, reader), self._pool(question, reader.id)
        everything = range(len(pool)) if question.rank_all else ()
        depth = Depth.EXHAUSTIVE if question.rank_all else self._depth
        ranked = rank(
            self._workspace, reader, feedback, pool, count=wanted, depth=depth, including=everything
        )
        assert not isinstance(ranked, GroupRanked)
        if ranked and ranked.scored.warnings:  # Figures must not quietly be those of TF-IDF.
            raise ModelError(*ranked.scored.warnings)
        return ranked

    def _pool(self, question: Question, reader: int) -> Pool:
        if self._last_pool is None or self._last_pool[0] != question.pool:
            stored = (self._stored[name] for name in question.pool if name in self._stored)
            self._last_pool = question.pool, Pool(self._workspace, reader, stored)
        return self._last_pool[1]


def _library(file: Path, voted: list[Id], library: Mapping[Id, Paper]) -> list[dict[str, str]]:
    """Write the votes as a user's exported library; gives the profile's entry for it."""
    fields = ("title", "abstract", "authors", "identifiers", "categories", "year", "date")
    papers = [library[vote] for vote in voted if library[vote].text]
    records = ({name: value for name in fields if (value := getattr(p, name))} for p in papers)
    file.write_text("".join(json.dumps(record, default=str) + "\n" for record in records))
    return [{"file": str(file)}] if papers else []
