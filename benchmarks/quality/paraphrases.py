"""Does a profile of one sentence find the abstract that the sentence paraphrases?

The file holds 19 pasted ICML 2025 abstracts. The sentences are model-written, two for each in the
file's order, and avoid its own words where they can.
"""

import argparse
from pathlib import Path

from recommender.formats import read_file
from recommender.paper import StoredPaper
from recommender.recommend import features
from recommender.recommend.pool import Pool
from recommender.recommend.scoring import score_pool, sentence
from recommender.settings import load_settings
from recommender.store.tables import PUBLIC
from recommender.workspace import Workspace

SENTENCES = Path(__file__).with_suffix(".txt")


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.quality.paraphrases", description=__doc__
    )
    parser.add_argument("abstracts", type=Path)
    papers = read_file(parser.parse_args().abstracts).papers
    lines = SENTENCES.read_text(encoding="utf-8").splitlines()
    asked = [(row, sentence(text)) for row, line in enumerate(lines) for text in line.split(" | ")]
    with Workspace(load_settings()) as home:
        pool = Pool(home, PUBLIC, (StoredPaper(key, key, p) for key, p in enumerate(papers)))
        vectors, everything = features.vectors(home, papers), ~pool.mask([])
        ours = alone = 0
        for row, vote in asked:
            ours += score_pool(home, pool, [vote], everything).scores.order(1) == [row]
            alone += (vectors @ features.vectors(home, [vote.stored.paper])[0]).argmax() == row
    print(f"First for {ours} of {len(asked)} sentences, and for {alone} by embeddings alone.")


if __name__ == "__main__":
    main()
