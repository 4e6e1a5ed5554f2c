"""From an empty store, and the embedding that dominates it."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.stores import Corpus, write_profile
from benchmarks.speed.timing import Figure, environment, faster, python, recommend, run
from recommender import read_file
from recommender.embedding.encoder import Encoder
from recommender.settings import DEFAULT_MODEL

BATCH = 32  # sentence-transformers' default
EVERY = 8
EMBED = """
import json, sys, time
from sentence_transformers import SentenceTransformer
model = SentenceTransformer(sys.argv[1], local_files_only=True)
texts = json.load(sys.stdin)
model.encode(texts[:2])
start = time.perf_counter()
model.encode(texts)
print(time.perf_counter() - start)
"""


def first_answer(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    conference = corpus.data / "icml2025.jsonl.gz"
    profile = write_profile(folder / "me.yaml", corpus.likes(0))
    command = recommend("--profile", profile, "--from", conference)
    ours = [run(command, environment(folder / f"empty-{turn}")).seconds for turn in range(3)]

    # The baseline sorts by length too, so these are batches that it would really make.
    texts = sorted((paper.text for paper in read_file(conference).papers), key=len, reverse=True)
    sample = [text for row, text in enumerate(texts) if row // BATCH % EVERY == EVERY // 2]
    start = time.perf_counter()
    sampled = _baseline(sample)
    whole = time.perf_counter() - start + sampled * (len(texts) / len(sample) - 1)
    work = f"First answer (the baseline is scaled up from {len(sample)} papers)"
    yield faster(work, statistics.median(ours), whole, "18 or more")

    encoder = Encoder(DEFAULT_MODEL, offline=True)
    encoder.encode(sample[:2])
    start = time.perf_counter()
    encoder.encode(sample)
    work = f"Embedding {len(sample)} abstracts"
    yield faster(work, time.perf_counter() - start, sampled, "2 or more")


def _baseline(texts: list[str]) -> float:
    """The seconds that sentence-transformers takes, once loaded in a process of its own."""
    command = python("-c", EMBED, DEFAULT_MODEL)
    done = subprocess.run(
        command, input=json.dumps(texts).encode(), capture_output=True, check=True
    )
    return float(done.stdout)
