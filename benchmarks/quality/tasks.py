"""A ranking task: a folder with `papers.jsonl.gz` and `readers.jsonl`."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from recommender import identifiers
from recommender.errors import FormatError
from recommender.paper import Paper, short_hash
from recommender.text import clean

Id = str | int


@dataclass(frozen=True, slots=True)
class Question:
    """All that a ranker may know of a reader."""

    reader: Id
    liked: list[Id]
    disliked: list[Id]
    pool: list[Id]
    rank_all: bool = False
    """The pool is the reader's rated papers, and each must be given a place."""
    own: tuple[Id, ...] = ()
    """The papers of the pool that the reader wrote. They are not ranked."""

    @property
    def candidates(self) -> list[Id]:
        voted = set() if self.rank_all else {*self.liked, *self.disliked, *self.own}
        return [paper for paper in self.pool if paper not in voted]


@dataclass(frozen=True, slots=True)
class Answer:
    gains: dict[Id, float]
    interests: list[set[Id]]


@dataclass(frozen=True, slots=True)
class Task:
    name: str
    papers: dict[Id, Paper]
    questions: list[Question]
    answers: list[Answer]

    @property
    def people(self) -> list[int]:
        """A number for each reader. The weeks of one reading list are one person."""
        names = [re.sub(r"-week\d+$", "", str(question.reader)) for question in self.questions]
        number_of = {name: number for number, name in enumerate(dict.fromkeys(names))}
        return [number_of[name] for name in names]

    def part(self, *, held_out: bool) -> "Task":
        """Every third person is held out: no constant was chosen on them."""
        rows = [row for row, person in enumerate(self.people) if (person % 3 == 2) == held_out]
        questions, answers = [self.questions[i] for i in rows], [self.answers[i] for i in rows]
        return Task(self.name, self.papers, questions, answers)

    def sample(self, size: int) -> "Task":
        """A fixed random part of the papers, and the readers who keep a like and a find in it."""
        kept = set(sorted(self.papers, key=lambda paper: short_hash(str(paper)))[:size])

        def within(papers: list[Id]) -> list[Id]:
            return [paper for paper in papers if paper in kept]

        part = Task(self.name, {i: self.papers[i] for i in within(list(self.papers))}, [], [])
        for asked, answer in zip(self.questions, self.answers, strict=True):
            gains = {paper: gain for paper, gain in answer.gains.items() if paper in kept}
            if gains and (liked := within(asked.liked)):
                disliked, pool = within(asked.disliked), within(asked.pool)
                part.questions.append(replace(asked, liked=liked, disliked=disliked, pool=pool))
                part.answers.append(Answer(gains, [i & kept for i in answer.interests if i & kept]))
        return part


def load_task(folder: Path) -> Task:
    try:
        return _task(folder)
    except KeyError as error:
        raise FormatError(
            f"{folder}: the key or id {error} is missing. Correct the task."
        ) from None
    except (OSError, ValueError) as error:
        raise FormatError(
            f"{folder}: {error}. A task is a folder with papers.jsonl.gz and readers.jsonl."
        ) from None


def _task(folder: Path) -> Task:
    task = Task(folder.resolve().name, {}, [], [])
    pools: dict[str | None, list[Id]] = {}
    for record in records(folder, "papers"):
        task.papers[record["id"]] = paper_of(record)
        pools.setdefault(record.get("pool"), []).append(record["id"])
    by_key = {str(paper): paper for paper in task.papers}  # JSON's keys are always text
    for record in records(folder, "readers"):
        gains = {by_key[key]: float(gain or 0) for key, gain in record.get("ratings", {}).items()}
        # Shuffled, because the order in the file may give the ratings away.
        pool = sorted(gains, key=lambda paper: short_hash(str(paper)))
        rated = "ratings" in record
        liked, disliked = (
            [by_key[str(i)] for i in record.get(k, [])] for k in ("liked", "disliked")
        )
        task.questions.append(
            Question(
                record["reader"],
                liked,
                disliked,
                pool if rated else pools[record["pool"]],
                rated,
                tuple(record.get("own", ())),
            )
        )
        found = record.get("interests", [])
        interests = [set(part) for part in (found.values() if isinstance(found, dict) else found)]
        task.answers.append(
            Answer(gains or dict.fromkeys(record.get("relevant", []), 1), interests)
        )
    return task


def paper_of(record: dict[str, Any]) -> Paper:
    identifier = identifiers.parse(str(record["id"]))
    return Paper(
        title=clean(record.get("title") or ""),
        abstract=clean(record.get("abstract") or ""),
        authors=tuple(record.get("authors") or ()),
        identifiers=(identifier,) if identifier else (),
        categories=tuple(record.get("categories") or ()),
        year=int(record["year"]) if record.get("year") else None,
        date=date.fromisoformat(record["date"]) if record.get("date") else None,
        references=tuple(identifiers.parse(r) or r for r in map(str, record.get("references", ()))),
    )


def records(folder: Path, name: str) -> Iterator[dict[str, Any]]:
    plain, packed = folder / f"{name}.jsonl", folder / f"{name}.jsonl.gz"
    data = gzip.decompress(packed.read_bytes()) if packed.exists() else plain.read_bytes()
    return (json.loads(line) for line in data.splitlines() if line.strip())
