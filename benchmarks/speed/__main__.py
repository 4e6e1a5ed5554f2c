"""python -m benchmarks.speed [PART...] [--data FOLDER]"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.daily_cycle import daily_cycle
from benchmarks.speed.first_answer import embedding, first_answer
from benchmarks.speed.memory import memory
from benchmarks.speed.next_answer import large_store, next_answer
from benchmarks.speed.stores import Corpus
from benchmarks.speed.timing import Figure

PARTS = {
    "first": first_answer,
    "next": next_answer,
    "cycle": daily_cycle,
    "embedding": embedding,
    "large": large_store,
    "memory": memory,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    corpus = Corpus(arguments.data.absolute())
    print(Figure("Work", "Ours", "Baseline", "Ratio", "Target"), Figure(*["---"] * 5), sep="\n")
    for name in arguments.parts or PARTS:
        with TemporaryDirectory() as folder:
            for figure in PARTS[name](corpus, Path(folder)):
                print(figure, flush=True)


main()
