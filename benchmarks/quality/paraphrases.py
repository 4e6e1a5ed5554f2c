"""Does a profile of one sentence find the abstract that the sentence paraphrases?

The file holds 19 pasted ICML 2025 abstracts. The sentences are model-written, two for each in the
file's order, and avoid its own words where they can.
"""

import argparse
from pathlib import Path

from recommender.formats import read_file
from recommender.paper import StoredPaper
from recommender.settings import load_settings
from recommender.store.tables import PUBLIC
from recommender.usecases import features
from recommender.usecases.pool import Pool
from recommender.usecases.scoring import score_pool, sentence
from recommender.usecases.workspace import Workspace

SENTENCES = """
merging snapshots from one run makes fitting faster | taking the mean of saved parameters
agents that never stop learning should not be tuned on their whole life | unfair hyperparameter \
search in lifelong control research
undoing rotations and lighting changes at inference so vision is robust | turning a picture to its \
most typical view before recognising it
training a classifier so that its guaranteed label sets are small | tighter uncertainty sets by \
nested optimisation
protecting a network from poisoned examples without trusted data | removing hidden triggers planted \
in a training set
why equivariant networks can approximate any function | a proof of expressive power from group theory
quickly recovering the noise behind a photo in order to alter it | few-step picture editing with a \
generative model
correcting a bias from isomorphic actions when sampling molecules | drawing graphs in proportion to \
a reward
keeping a vision-language model general after prompt tuning | avoiding overfitting when adapting CLIP
routing tokens to specialists in an image generator | sparse scaling of denoising transformers
making synthetic examples so that graph classifiers transfer better | more training data for message \
passing networks
how adversarial online guarantees relate to coverage of intervals | swap regret and calibrated sets
a slow planner over a fast evolved controller for robots | replacing hand-tuned PD gains by \
neuroevolution
choosing which measurement to take next for each patient | deciding which costly inputs to collect
compressing messages differently for each layer in distributed training | cheaper communication for \
solving games on many GPUs
helping chatbots plan over long horizons with value estimates | language agents that judge their own \
actions
do big pretrained EEG networks beat small ones | adapting large models for brain-computer interfaces
companies should disclose whether benchmarks leaked into their data | transparency about contamination
reasoning aloud hurts models where it also hurts people | when deliberation makes answers worse
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.quality.paraphrases", description=__doc__
    )
    parser.add_argument("abstracts", type=Path)
    papers = read_file(parser.parse_args().abstracts).papers
    lines = SENTENCES.strip().splitlines()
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
