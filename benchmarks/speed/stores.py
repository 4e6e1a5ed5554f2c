"""The papers, profiles and stores that the measurements start from."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

from recommender import read_file
from recommender.paper import Paper
from recommender.ranking.arrays import Floats, unit_rows
from recommender.recommend import features
from recommender.settings import Settings, load_settings
from recommender.store import listings
from recommender.store.caches import VECTORS
from recommender.store.database import chunks
from recommender.store.deduplication import Deduplicator
from recommender.store.papers import text_hash
from recommender.store.tables import PUBLIC
from recommender.workspace import Workspace

SOURCE = "cs"
LIKES = 20
NEWEST = 600
DIMENSIONS = 384


class Corpus:
    """arXiv's papers, oldest first, with their days moved so that the last is today."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self._scratch = data, scratch

    @cached_property
    def papers(self) -> list[Paper]:
        read = read_file(self.data / "arxiv-2026.jsonl.gz").papers
        read.sort(key=lambda paper: paper.date or date.min)
        shift = date.today() - (read[-1].date or date.min)  # noqa: DTZ011 (a day is near enough)
        return [replace(paper, date=paper.date and paper.date + shift) for paper in read]

    @cached_property
    def vectors(self) -> Floats:
        """LSA vectors of the model's size: as costly to store and rank, and made in seconds."""
        words = TfidfVectorizer(max_features=8000, stop_words="english", sublinear_tf=True)
        rows = words.fit_transform([paper.text for paper in self.papers]).astype(np.float32)
        lsa = TruncatedSVD(DIMENSIONS, n_iter=2, random_state=0).fit(rows[::6])
        return unit_rows(lsa.transform(rows))

    def fill(self, folder: Path, all_embedded: bool = True) -> None:
        """Give `folder` a store of all the papers. The newest may be left without vectors."""
        if not (self._scratch / "data").exists():
            with Workspace(settings_in(self._scratch)) as workspace:
                store_papers(workspace, self.papers[:-NEWEST], self.vectors[:-NEWEST])
        shutil.copytree(self._scratch / "data", folder / "data")
        with Workspace(settings_in(folder)) as workspace:
            vectors = self.vectors[-NEWEST:] if all_embedded else None
            store_papers(workspace, self.papers[-NEWEST:], vectors)

    def likes(self, reader: int) -> list[Paper]:
        """Two topics of ten older papers each: a random paper and its nearest neighbours."""
        older = self.vectors[: len(self.papers) // 2]
        seeds = np.random.default_rng(reader).choice(len(older), 2)
        nearest = np.argpartition(-older[seeds] @ older.T, LIKES // 2)[:, : LIKES // 2]
        return [self.papers[row] for row in nearest.ravel()]


def settings_in(folder: Path) -> Settings:
    settings = load_settings(config_dir=folder, data_dir=folder / "data", offline=True)
    return settings.model_copy(update={"database_url": None})


def write_profile(path: Path, likes: Sequence[Paper], **more: object) -> Path:
    liked = [{"title": paper.title, "abstract": paper.abstract} for paper in likes]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"liked": liked, "sources": [{"arxiv": SOURCE}], **more}))
    return path


def store_papers(workspace: Workspace, papers: Sequence[Paper], vectors: Floats | None) -> None:
    """As the daemon would have: each listed and first seen on its day."""
    now = workspace.clock()
    with workspace.store.write() as db:
        source = listings.source_for(db, PUBLIC, f"arxiv:{SOURCE}", f"arXiv {SOURCE}")
        source.succeeded_at = now
        for day, group in groupby(papers, lambda paper: paper.date):
            seen = now - max(now.date() - (day or now.date()), timedelta(0))
            batch = list(group)
            listings.add(
                db, source, batch, Deduplicator(db, PUBLIC, seen, source.id).add(batch), seen
            )
        if vectors is not None:
            rows = (row.tobytes() for row in vectors.astype(features.STORED_TYPE))
            by_hash = dict(zip(map(text_hash, papers), rows, strict=True))
            VECTORS.put(db, workspace.model or "", by_hash)


def made_up(corpus: Corpus, count: int) -> Iterator[tuple[list[Paper], Floats]]:
    """Real papers with one word added, new ids and random vectors, from the years before."""
    random = np.random.default_rng(0)
    for numbers in chunks(range(count), 10_000):
        papers = []
        for number in numbers:
            copy, row = divmod(number, len(corpus.papers))
            real = corpus.papers[row]
            papers.append(
                replace(
                    real,
                    title=f"{real.title} copy{copy}",
                    abstract=f"{real.abstract} copy{copy}",
                    identifiers=(f"doi:10.0000/made-up.{number}",),
                    given_id="",
                    date=real.date and real.date - timedelta(days=150 * (copy + 1)),
                )
            )
        shape = (len(papers), corpus.vectors.shape[1])
        yield papers, unit_rows(random.standard_normal(shape, np.float32))
