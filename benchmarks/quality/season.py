"""The loop of reading and voting, played for eight weeks.

A reader starts with their last three picks before the season. Each week they see ten papers, and
like those that are on their list. `season.jsonl` has each `reader` with their `picks`, and the
papers are in `arxiv-2026.jsonl.gz` in the folder above it.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.quality.measures import OURS, estimate, markdown
from benchmarks.quality.peers import RECIPES, Corpus
from benchmarks.quality.product import product
from benchmarks.quality.tasks import Id, Question, Task, paper_of, records
from recommender.paper import Paper
from recommender.recommend.scoring import Depth
from recommender.workspace import Workspace

WEEKS = range(10, 18)
FIRST_LIKES, SHOWN, FIRST_WEEKS = 3, 10, 2


@dataclass(frozen=True)
class Season:
    papers: dict[Id, Paper]
    weeks: list[list[Id]]
    first_likes: dict[Id, list[Id]]
    picks: dict[Id, set[Id]]

    @classmethod
    def load(cls, file: Path) -> "Season":
        lists = {line["reader"]: line["picks"] for line in records(file.parent, file.stem)}
        papers = {r["id"]: paper_of(r) for r in records(file.resolve().parents[1], "arxiv-2026")}
        week = {name: paper.date.isocalendar().week for name, paper in papers.items() if paper.date}
        weeks = [[name for name in week if week[name] == number] for number in WEEKS]
        before = {
            r: [name for name in picks if week[name] < WEEKS[0]] for r, picks in lists.items()
        }
        first = {reader: picks[-FIRST_LIKES:] for reader, picks in before.items() if picks}
        kept = {name: papers[name] for names in (*first.values(), *weeks) for name in names}
        return cls(kept, weeks, first, {reader: set(lists[reader]) for reader in first})

    def play(
        self,
        ranking: Callable[[Question], list[Id]],
        like: Callable[[Id, list[Id]], None] = lambda *_: None,
    ) -> list[tuple[float, float]]:
        """By reader: their picks that were shown, over the most that could have been.

        The second figure is for the first weeks alone.
        """
        liked = {reader: list(first) for reader, first in self.first_likes.items()}
        found, most = np.zeros((2, len(liked), len(self.weeks)))
        for week, pool in enumerate(self.weeks):
            for row, (reader, picks) in enumerate(self.picks.items()):
                shown = ranking(Question(reader, liked[reader], [], pool))[:SHOWN]
                like(reader, hits := [name for name in shown if name in picks])
                liked[reader] = liked[reader] + hits
                found[row, week] = len(hits)
                most[row, week] = min(len(picks.intersection(pool)), SHOWN)
        whole, early = (
            found[:, :weeks].sum(axis=1) / np.maximum(most[:, :weeks].sum(axis=1), 1)
            for weeks in (None, FIRST_WEEKS)
        )
        return list(zip(whole.tolist(), early.tolist(), strict=True))


def report(home: Workspace, file: Path, depth: Depth, peers: Sequence[str]) -> str:
    """Markdown. Each peer's figures are followed by their differences from ours."""
    season = Season.load(file)
    print(f"season: {OURS}", file=sys.stderr)
    with product(home, season.papers, depth) as ours:
        results = {OURS: np.array(season.play(ours.ranking, ours.like))}
    if peers:
        corpus = Corpus(home, Task("season", season.papers, [], []))
        for name in peers:
            print(f"season: {name}", file=sys.stderr)
            results[name] = np.array(season.play(partial(corpus.ranking, RECIPES[name])))
    rows = [["season", "Found", "First two weeks", "Found, held out", "First two weeks, held out"]]
    for name, figures in results.items():
        gaps, cells = figures - results[OURS], []
        for some in (slice(None), slice(2, None, 3)):
            for values, gap in zip(figures[some].T, gaps[some].T, strict=True):
                beside = f"{np.mean(values):.3f} ({estimate(gap, sign='+')})" if len(gap) else "-"
                cells.append(estimate(values) if name == OURS else beside)
        rows.append([name, *cells])
    return markdown(rows)
