"""The papers, profiles and stores that the measurements start from."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

from recommender import read_file
from recommender.paper import Paper, short_hash
from recommender.ranking.arrays import Floats, unit_rows
from recommender.recommend import features
from recommender.settings import Settings, load_settings
from recommender.store import fulltext, listings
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

    def __init__(self, data: Path, kept: Path, scale: float = 1) -> None:
        """What is prepared stays in `kept`. `scale` shrinks the lab and the large store."""
        self.data, self._kept, self.scale = data, kept, scale
        store = Path(fulltext.__file__).parent
        code = (path.read_text() for path in [store / "fulltext.py", store / "tables.py"])
        self._version = short_hash(str(date.today()), *code, length=8)  # noqa: DTZ011

    @cached_property
    def papers(self) -> list[Paper]:
        read = read_file(self.data / "arxiv-2026.jsonl.gz").papers
        read.sort(key=lambda paper: paper.date or date.min)
        shift = date.today() - (read[-1].date or date.min)  # noqa: DTZ011 (a day is near enough)
        return [replace(paper, date=paper.date and paper.date + shift) for paper in read]

    @cached_property
    def vectors(self) -> Floats:
        """LSA vectors of the model's size: as costly to store and rank, and made in seconds."""
        if not (file := self._kept / "vectors.npy").exists():
            words = TfidfVectorizer(max_features=8000, stop_words="english", sublinear_tf=True)
            rows = words.fit_transform([paper.text for paper in self.papers]).astype(np.float32)
            lsa = TruncatedSVD(DIMENSIONS, n_iter=2, random_state=0).fit(rows[::6])
            np.save(file, unit_rows(lsa.transform(rows)))
        vectors: Floats = np.load(file)
        return vectors

    def copy_store(self, name: str, folder: Path, prepare: Callable[[Path], None]) -> None:
        """Give `folder` a copy of the store that `prepare` makes, once a day and store format."""
        if not (kept := self._kept / f"{name}-{self._version}").exists():
            prepare(folder)
            for stale in self._kept.glob(f"{name}-*"):
                shutil.rmtree(stale)
            shutil.copytree(folder / "data", self._kept / "partial", dirs_exist_ok=True).rename(
                kept
            )
        else:
            shutil.copytree(kept, folder / "data")

    def fill(self, folder: Path, all_embedded: bool = True) -> None:
        """Give `folder` a store of all the papers. The newest may be left without vectors."""

        def prepare(folder: Path) -> None:
            with Workspace(settings_in(folder)) as workspace:
                store_papers(workspace, self.papers[:-NEWEST], self.vectors[:-NEWEST])

        self.copy_store("usual", folder, prepare)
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
