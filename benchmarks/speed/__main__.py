"""python -m benchmarks.speed [PART...] [--data FOLDER] [--keep FOLDER] [--scale SHARE]"""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.daily_cycle import daily_cycle
from benchmarks.speed.first_answer import first_answer
from benchmarks.speed.memory import many_cycles, memory
from benchmarks.speed.next_answer import large_store, next_answer
from benchmarks.speed.search import searching
from benchmarks.speed.stores import Corpus
from benchmarks.speed.timing import Figure

PARTS = {
    "first": first_answer,
    "next": next_answer,
    "cycle": daily_cycle,
    "search": searching,
    "memory": memory,
    "months": many_cycles,
    "large": large_store,
}
USUAL = [name for name in PARTS if name != "search"]  # which embeds every paper


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--keep", type=Path, help="keep the prepared stores here for the next run")
    parser.add_argument("--scale", type=float, default=1, help="of the lab and the large store")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    print(Figure("Work", "Ours", "Baseline", "Ratio", "Target"), Figure(*["---"] * 5), sep="\n")
    with TemporaryDirectory() as scratch:
        (kept := arguments.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        corpus = Corpus(arguments.data.absolute(), kept, arguments.scale)
        for name in arguments.parts or USUAL:
            start = time.perf_counter()
            with TemporaryDirectory() as folder:
                for figure in PARTS[name](corpus, Path(folder)):
                    print(figure, flush=True)
            print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)


main()
