"""How well the ranking works for one reader: hide some likes, and see how many come back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from recommender.errors import ModelError, UsageError
from recommender.ingest.on_demand import Given
from recommender.paper import Paper, StoredPaper
from recommender.ranking import baselines, model
from recommender.ranking.arrays import Mask, best_first
from recommender.ranking.documents import Documents
from recommender.ranking.training import TrainingSet
from recommender.reader.feedback import current_feedback
from recommender.reader.readers import Reader
from recommender.recommend import features
from recommender.recommend.candidates import gather
from recommender.recommend.scoring import MOST_EXAMPLES, embed, examples_of, training_set
from recommender.store import caches, readers
from recommender.store.papers import text_hash
from recommender.vote import Rating, Vote
from recommender.workspace import Workspace

TOP = 10
FEWEST_LIKES = 3
MOST_OTHERS = 500  # all are embedded, so that the baselines see what the ranker sees
MOST_ROUNDS = 20
OURS = "this ranker"


@dataclass(frozen=True, slots=True)
class Evaluation:
    hidden: int
    rounds: int
    others: int
    """How many other papers the hidden likes stood among."""
    found: dict[str, int]
    """By method: how many hidden likes came back in the top ten."""
    by_chance: float
    merged: int
    """Entries of the library that repeat another, and were counted once."""
    duplicates: list[str]
    """Likes that were not tested, because a near-copy of them was learnt from."""
    warnings: list[str]

    def in_words(self) -> list[str]:
        return [
            f"In {self.rounds} rounds, {self.hidden} of your likes were hidden among "
            f"{self.others} other papers. These came back in the top ten:",
            *(
                f"  {count} of {self.hidden} ({count / self.hidden:.0%}) with {method}"
                for method, count in self.found.items()
            ),
            f"  {self.by_chance:.1f} would by chance",
            f"Duplicates removed: {self.merged + len(self.duplicates)} "
            f"({self.merged} repeated entries, {len(self.duplicates)} near-copies of a like).",
            *(f"  - {title}" for title in self.duplicates),
        ]


def evaluate(
    workspace: Workspace,
    reader: Reader,
    given: Sequence[Given] = (),
    since: timedelta | None = None,
) -> Evaluation:
    stored, warnings = _other_papers(workspace, reader, given, since)
    feedback = current_feedback(workspace, reader)
    examples = _some(examples_of(reader, feedback))
    likes = [i for i, one in enumerate(examples) if one.rating is Rating.LIKE and one.stored.key]
    pool = [found.paper for found in stored if found.work not in feedback.known]
    others = sorted(pool, key=text_hash)[:MOST_OTHERS]
    _require(reader, len(likes), len(others), [*feedback.warnings, *warnings])

    background = features.background_for(workspace, reader.id, pool)
    training = training_set(workspace, examples, background)
    papers: list[Paper] = [*training.documents.papers, *others]
    documents = features.documents_of(workspace, papers, background)
    try:
        if workspace.model:
            documents = embed(workspace, documents)
            training = replace(training, documents=embed(workspace, training.documents))
    except ModelError as error:
        warnings.append(f"Ranked by TF-IDF alone. {error}")

    found: Counter[str] = Counter()
    duplicates, hidden, chance = [], 0, 0.0
    rounds = _rounds(likes)
    for held in rounds:
        rows = [*held, *range(len(examples), len(papers))]
        rest = training.take([i for i in range(len(examples)) if i not in held])
        tops, fair = _top_tens(rest, documents.take(rows))
        duplicates += [papers[row].heading for i, row in enumerate(held) if not fair[i]]
        tested = int(fair[: len(held)].sum())
        hidden, chance = hidden + tested, chance + tested * min(1, TOP / max(fair.sum(), 1))
        found.update({name: sum(i < len(held) for i in top) for name, top in tops.items()})
    if not hidden:
        raise UsageError(
            f"{reader.place}: the likes are duplicates of each other. Add other papers."
        )
    with workspace.store.read() as db:
        merged = readers.get(db, reader.id).likes_state.repeats
    return Evaluation(
        *(hidden, len(rounds), len(others), dict(found), round(float(chance), 1)),
        *(merged, duplicates, [*feedback.warnings, *warnings]),
    )


def _other_papers(
    workspace: Workspace, reader: Reader, given: Sequence[Given], since: timedelta | None
) -> tuple[list[StoredPaper], list[str]]:
    if given or reader.profile.sources:
        candidates = gather(workspace, reader, given, since)
        return candidates.pool.stored, candidates.warnings
    with workspace.store.read() as db:
        return caches.sample_public(db, MOST_OTHERS), []


def _some(examples: list[Vote]) -> list[Vote]:
    """A fixed random order, cut to what can be embedded while someone waits."""
    return sorted(examples, key=lambda one: (bool(one.stored.key), text_hash(one.stored.paper)))[
        :MOST_EXAMPLES
    ]


def _require(reader: Reader, likes: int, others: int, warnings: list[str]) -> None:
    if likes < FEWEST_LIKES:
        problem = f"it likes {likes} papers, and an evaluation needs {FEWEST_LIKES}. Add some."
    elif others <= TOP:
        problem = f"there are only {others} papers to hide the likes among. Give more with --from."
    else:
        return
    raise UsageError("\n".join([*warnings, f"{reader.place}: {problem}"]))


def _rounds(likes: list[int]) -> list[list[int]]:
    """A fifth at a time, but so few that all of them could fit into the top ten."""
    size = int(np.clip(len(likes) // 5, 1, TOP // 2))
    return [likes[start : start + size] for start in range(0, len(likes), size)][:MOST_ROUNDS]


def _top_tens(training: TrainingSet, candidates: Documents) -> tuple[dict[str, list[int]], Mask]:
    """Each method's first ten, of those candidates that repeat nothing in the training."""
    scores = model.score(training, candidates)
    fair = ~scores.copies
    plain = {"TF-IDF alone": baselines.tfidf_alone(training, candidates)}
    if candidates.vectors is not None:
        plain["embeddings alone"] = baselines.embeddings_alone(training, candidates)
    tops = {name: best_first(values, fair)[:TOP].tolist() for name, values in plain.items()}
    return {OURS: scores.order(TOP, fair)} | tops, fair
