"""From an empty store, and the embedding that dominates it."""

import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.stores import Corpus, write_profile
from benchmarks.speed.timing import Figure, environment, faster, python, recommend, run
from recommender import read_file
from recommender.ranking.encoder import Encoder
from recommender.settings import DEFAULT_MODEL

EMBED_EVERYTHING = """
import json, sys
from sentence_transformers import SentenceTransformer
SentenceTransformer(sys.argv[1], local_files_only=True).encode(json.load(open(sys.argv[2])))
"""


def first_answer(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    conference = corpus.data / "icml2025.jsonl.gz"
    texts = folder / "texts.json"
    texts.write_text(json.dumps([paper.text for paper in read_file(conference).papers]))
    profile = write_profile(folder / "me.yaml", corpus.likes(0))
    command = recommend("--profile", profile, "--from", conference)
    ours = [run(command, environment(folder / f"empty-{turn}")).seconds for turn in range(3)]
    baseline = run(python("-c", EMBED_EVERYTHING, DEFAULT_MODEL, texts))
    yield faster("First answer", statistics.median(ours), baseline.seconds, "6 or more")


def embedding(corpus: Corpus, _folder: Path) -> Iterator[Figure]:
    from sentence_transformers import SentenceTransformer

    texts = [paper.text for paper in corpus.papers[:256]]
    encoders = (Encoder(DEFAULT_MODEL), SentenceTransformer(DEFAULT_MODEL, local_files_only=True))
    seconds = []
    for encoder in encoders:
        encoder.encode(texts[:16])
        start = time.perf_counter()
        encoder.encode(texts)
        seconds.append(time.perf_counter() - start)
    yield faster("Embedding 256 abstracts", seconds[0], seconds[1], "1 or more")
