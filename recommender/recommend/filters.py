"""What a reader may be shown: nothing that they have, or have muted."""

from collections.abc import Sequence

from recommender.paper import Paper
from recommender.ranking.arrays import Mask
from recommender.reader.feedback import Feedback
from recommender.reader.readers import Reader
from recommender.recommend.pool import Pool
from recommender.recommend.rules import Matcher, Rule
from recommender.store.matching import same_by_title
from recommender.store.reading_list import Saved
from recommender.text import fold
from recommender.vote import Vote


def allowed(reader: Reader, feedback: Feedback, pool: Pool, *, unsent: bool = False) -> Mask:
    """The rows that are neither owned nor muted; with `unsent`, nor sent."""
    hidden = owned(pool, feedback) | pool.mask(muted(reader, pool))
    return ~(hidden | pool.mask_of_works(feedback.sent) if unsent else hidden)


def muted(reader: Reader, papers: Pool | Sequence[Paper]) -> dict[int, Rule]:
    """By row: the rule that hides the paper from this reader."""
    matcher = papers.matcher if isinstance(papers, Pool) else Matcher(papers)
    return matcher.matches(reader.profile.mute)


def owned(pool: Pool, feedback: Feedback) -> Mask:
    """The pool's papers that the reader has voted on, saved or has in their library."""
    kept: list[Vote | Saved] = [*feedback.votes.values(), *feedback.saved.values()]
    titled = ((fold(entry.stored.paper.title), entry.stored.paper) for entry in kept)
    namesakes = (
        row
        for title, paper in titled
        for row in pool.rows_by_title.get(title, ())
        if same_by_title(paper, pool.papers[row])
    )
    return pool.mask_of_works(feedback.known) | pool.mask(namesakes)
