"""How close must a paper be to a draft, for about one alert a month?

Papers of six weeks serve as drafts, and the others of those weeks as the new papers. Half of the
drafts choose the threshold, and the other half are reported on. A version of a draft is caught if
it passes that threshold. The rewordings in drafts.txt are model-written. They are of papers drawn
by a hash of their id, have new titles, and drop the names that the papers coined.
"""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.replay_data import parser, read_papers
from recommender.paper import Paper, short_hash
from recommender.ranking import terms
from recommender.ranking.arrays import Floats
from recommender.ranking.documents import Background, Documents
from recommender.recommend import scoring
from recommender.search import drafts
from recommender.settings import load_settings
from recommender.text import sentences
from recommender.workspace import Workspace

WEEKS = (14, 15, 17, 20, 22, 24)  # of 2026: those of the `stream` task, whose vectors they share
MONTHS = len(WEEKS) * 7 / 30.4
DRAFTS = 1000


def rewordings(papers: list[Paper]) -> list[tuple[Paper, Paper]]:
    by_id = {paper.id: paper for paper in papers}
    lines = (
        line.split(" | ") for line in Path(__file__).with_suffix(".txt").read_text().splitlines()
    )
    return [(by_id[f"arxiv:{id}"], Paper(title=title, abstract=text)) for id, title, text in lines]


def shortened(paper: Paper, share: float) -> Paper:
    """Its opening sentences, without the title."""
    parts = sentences(paper.abstract)
    return Paper(abstract=" ".join(parts[: max(round(share * len(parts)), 1)]))


def main() -> None:
    papers = read_papers(parser(__doc__).parse_args().data)
    new = [paper for paper in papers if (paper.date or date.min).isocalendar().week in WEEKS]
    new.sort(key=lambda paper: short_hash(paper.id))
    background = Background.fit([terms.count(paper) for paper in new[-Background.MOST :]])
    reported = new[DRAFTS : DRAFTS + 200]
    versions = {
        "reworded": rewordings(papers),
        "first half, no title": [(paper, shortened(paper, 1 / 2)) for paper in reported],
        "first quarter, no title": [(paper, shortened(paper, 1 / 4)) for paper in reported],
    }
    with Workspace(load_settings()) as workspace:

        def documents(some: list[Paper]) -> Documents:
            counted = Documents.of(some, [terms.count(paper) for paper in some], background)
            return scoring.embed(workspace, counted)

        pool = documents(new)
        pairs = {
            name: [documents(list(s)) for s in zip(*v, strict=True)] for name, v in versions.items()
        }
    print(f"{len(new)} papers, {len(new) / MONTHS:.0f} a month")
    close = partial(drafts.threshold, rank=drafts.ordinary_rank(len(new)))
    print("With the model")
    report(pool, pairs, lambda row, margin: close(row, margin=margin), drafts.MARGIN)
    print("By TF-IDF alone")
    plain = {name: [one.without_vectors() for one in pair] for name, pair in pairs.items()}
    report(pool.without_vectors(), plain, lambda _, limit: limit, drafts.CLOSE_BY_TFIDF)


def report(
    pool: Documents,
    pairs: dict[str, list[Documents]],
    threshold: Callable[[Floats, float], float],
    in_use: float,
) -> None:
    similarity = pool.take(range(2 * DRAFTS)).similarity(pool)
    np.fill_diagonal(similarity, 0)
    nearest = np.sort(similarity, axis=1)[:, -100:]

    def alerts(rows: Floats, constant: float) -> Floats:
        return np.array([(row >= threshold(row, constant)).sum() / MONTHS for row in rows])

    values = np.arange(0, 0.7, 0.01)
    chosen = min(values, key=lambda value: abs(alerts(nearest[:DRAFTS], value).mean() - 1))
    found = alerts(nearest[DRAFTS:], in_use)
    print(
        f"  chosen {chosen:.2f}, in use {in_use}\n  alerts a month: mean {found.mean():.2f}, "
        f"90th percentile {np.quantile(found, 0.9):.1f}, most {found.max():.0f}"
    )
    for version, (originals, changed) in pairs.items():
        limits = [threshold(row, in_use) for row in changed.similarity(pool)]
        caught = changed.similarity(originals).diagonal() >= limits
        print(f"  {version}: {caught.sum()} of {len(caught)} caught")


if __name__ == "__main__":
    main()
