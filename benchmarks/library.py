"""How reading a BibTeX library grows with its size: `python -m benchmarks.library`."""

import random
import sys
import time
import tracemalloc

from recommender.formats import read

SIZES = (2_000, 20_000)
MOST = 12
"""Times the time and the memory, for ten times the entries."""

_ENTRY = r"""@article{{key{number},
  title = {{{title} in {{DNA}}}},
  author = {{M{{\"u}}ller, Jane and Doe, John and van Roe, Ann}},
  journal = journal,
  year = {{{year}}},
  doi = {{10.1234/{number}}},
  keywords = {{snails, gardens}},
  abstract = {{{abstract} at 95\% of $O(n^2)$.}}
}}
"""


def library(size: int) -> bytes:
    """Entries with accents, a formula and an abstract of 150 words."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghilmnoprstu", k=7)) for _ in range(5000)]
    entries = (
        _ENTRY.format(
            number=number,
            title=" ".join(chance.choices(words, k=8)),
            year=chance.randint(1990, 2025),
            abstract=" ".join(chance.choices(words, k=150)),
        )
        for number in range(size)
    )
    return ("@string{journal = {Journal of Tests}}\n" + "".join(entries)).encode()


def seconds(data: bytes) -> float:
    start = time.process_time()
    read(data, "library.bib")
    return time.process_time() - start


def megabytes(data: bytes, size: int) -> float:
    """The peak of what Python allocates while it reads."""
    tracemalloc.start()
    found = len(read(data, "library.bib").papers)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    if found != size:
        sys.exit(f"Read {found} of {size} entries.")
    return peak / 2**20


def main() -> int:
    read(library(10), "library.bib")  # so that imports are not measured
    files = [library(size) for size in SIZES]
    # The sizes take turns, so that a busy moment does not fall on one of them.
    rounds = [[seconds(data) for data in files] for _ in range(3)]
    times = [min(column) for column in zip(*rounds, strict=True)]
    peaks = [megabytes(data, size) for data, size in zip(files, SIZES, strict=True)]
    for size, took, peak in zip(SIZES, times, peaks, strict=True):
        print(f"{size:>6,} entries: {took:.2f} s, {peak:.1f} MB")
    ratios = (times[1] / times[0], peaks[1] / peaks[0])
    print(f"time × {ratios[0]:.1f}, memory × {ratios[1]:.1f} (at most {MOST})")
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
