"""A new reader's first minutes: a sentence or some papers, then a few telling questions."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from recommender import identifiers
from recommender.errors import ModelError, UsageError
from recommender.paper import StoredPaper
from recommender.ranking.teach import questions
from recommender.reader.feedback import Feedback
from recommender.reader.readers import Reader, change_settings
from recommender.recommend import filters
from recommender.recommend.groups import GroupRanked
from recommender.recommend.pipeline import Ranked
from recommender.recommend.pool import Pool
from recommender.recommend.scoring import embed_training, examples_of, training_set
from recommender.store import papers, readers
from recommender.voting import votes
from recommender.workspace import Workspace

ROUND = 10
MOST_PASTED = 100  # to look up while someone waits


def begin(workspace: Workspace, reader: Reader, sentence: str, pasted: str) -> list[str]:
    """Make the sentence the reader's `about`, and like the pasted papers; gives warnings."""
    named = _identifiers_in(pasted) + identifiers.find(sentence)
    if not _has_words(sentence):
        sentence = reader.profile.about
    if not named and not sentence:
        raise UsageError("Write a sentence on what you want to read, or paste a paper you liked.")
    if len(named) > MOST_PASTED:
        raise UsageError(
            f"That is more than {MOST_PASTED} papers. Upload them as a file under Settings."
        )
    note_beginning(workspace, reader)
    found = votes.act_on(workspace, reader, votes.Action.LIKE, named)
    note_beginning(workspace, reader)  # again, since pasted likes are no ratings of the round
    change_settings(workspace, reader, {"about": sentence})
    return found.warnings


def note_beginning(workspace: Workspace, reader: Reader, at: datetime | None = None) -> None:
    """Note that a round of questions begins, for which a first digest waits."""
    with workspace.store.write() as db:
        row = readers.get(db, reader.id)
        row.web = row.web.model_copy(update={"teach_began_at": at or workspace.clock()})


def next_question(
    workspace: Workspace,
    reader: Reader,
    feedback: Feedback,
    pool: Pool,
    ranked: Ranked | GroupRanked | None,
    asked: Collection[int],
) -> StoredPaper | None:
    """The best paper whose key is not among those `asked`; before any like, a typical one."""
    with workspace.store.read() as db:
        seen = pool.mask_of_works(found.work for found in papers.load(db, asked).values())
    if ranked:
        rows = ranked.rows[ranked.order(len(asked) + 1)].tolist()
        return next((pool.stored[row] for row in rows if not seen[row]), None)
    allowed = filters.allowed(reader, feedback, pool) & ~seen
    if not allowed.any():
        return None
    examples = examples_of(reader, feedback)
    candidates = pool.documents()
    training = training_set(workspace, examples, candidates.background)
    if workspace.model and (embedded := pool.embedded()) is not None:
        with suppress(ModelError):  # words will do, and the ranking reports the error
            training, candidates = embed_training(workspace, training), embedded
    return next((pool.stored[row] for row in questions(training, candidates, 1, allowed)), None)


def _identifiers_in(pasted: str) -> list[str]:
    named = []
    for line in filter(None, map(str.strip, pasted.splitlines())):
        if not (found := identifiers.find(line)):
            raise UsageError(
                f"“{line[:80]}” holds no identifier. Give an arXiv id, a DOI, pmid:NUMBER, "
                "or a link with one of these in it."
            )
        named += found
    return named


def _has_words(sentence: str) -> bool:
    """Whether it is more than identifiers, which people paste into the first box they see."""
    return any(not identifiers.find(word) for word in sentence.split())
