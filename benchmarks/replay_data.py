"""The papers and the readers that the replay and the tuning of alerts share."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from recommender import formats
from recommender.paper import Paper
from recommender.ranking.arrays import Floats
from recommender.recommend import features
from recommender.workspace import Advance, Workspace

DATA = Path(__file__).parents[2] / "shared" / "data" / "arxiv-2026.jsonl.gz"
FIRST_MONTH = timedelta(days=30)
LIKES = 20
BUDGETS = (1, 2, 3, 5)

VISION, LANGUAGE, EVERYTHING = ("cs.CV",), ("cs.CL", "cs.AI"), ()
TOPICS = {
    VISION: (
        *("gaussian splatting", "video generation", "medical image", "object detection"),
        *("point cloud", "autonomous driving", "remote sensing", "image editing"),
    ),
    LANGUAGE: (
        *("retrieval-augmented", "multilingual", "hallucination", "multi-agent"),
        *("chain-of-thought", "speech", "translation", "knowledge graph"),
    ),
    EVERYTHING: ("reinforcement learning", "quantization", "uncertainty", "robot"),
}


@dataclass(frozen=True, slots=True)
class MadeReader:
    """Someone who likes the first papers that have a phrase in their title."""

    phrase: str
    likes: list[Paper]
    categories: tuple[str, ...]
    per_week: int

    @property
    def name(self) -> str:
        return self.phrase.replace(" ", "-")

    def reads(self, paper: Paper) -> bool:
        return not subjects(paper).isdisjoint(self.categories)

    def keys(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "liked": [{"title": like.title, "abstract": like.abstract} for like in self.likes],
            "sources": [{"arxiv": self.categories}],
        }


class KeptVectors:
    """Embeds through a store that outlasts the run, so that no text is embedded twice."""

    def __init__(self, keeper: Workspace, papers: Sequence[Paper]) -> None:
        self._keeper, self._papers = keeper, {paper.text: paper for paper in papers}

    def encode(
        self, texts: Sequence[str], progress: Advance | None = None, model: str | None = None
    ) -> Floats:
        papers = [self._papers.get(text) or Paper(abstract=text) for text in texts]
        return features.vectors(self._keeper, papers)


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("data", nargs="?", type=Path, default=DATA, help="dated arXiv papers")
    return made


def days_of(papers: Sequence[Paper]) -> list[date]:
    return sorted({paper.date for paper in papers if paper.date})


def read_papers(path: Path) -> list[Paper]:
    return [paper for paper in formats.read_file(path).papers if paper.date and paper.categories]


def readers_of(papers: Sequence[Paper]) -> list[MadeReader]:
    topics = [(phrase, group) for group, phrases in TOPICS.items() for phrase in phrases]
    everything = _covering_archives(papers)
    return [
        MadeReader(
            phrase,
            [paper for paper in papers if phrase in paper.title.lower()][:LIKES],
            categories or everything,
            BUDGETS[number % len(BUDGETS)],
        )
        for number, (phrase, categories) in enumerate(topics)
    ]


def subjects(paper: Paper) -> set[str]:
    return {*paper.categories, *(name.partition(".")[0] for name in paper.categories)}


def _covering_archives(papers: Sequence[Paper]) -> tuple[str, ...]:
    """Few archives that between them list every paper."""
    left = [{name.partition(".")[0] for name in paper.categories} for paper in papers]
    chosen = []
    while left:
        chosen.append(
            Counter(name for names in left for name in sorted(names)).most_common(1)[0][0]
        )
        left = [names for names in left if chosen[-1] not in names]
    return tuple(chosen)
