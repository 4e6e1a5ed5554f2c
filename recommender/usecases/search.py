"""Search and "more like this", over every stored paper that the reader may see."""

import heapq
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from recommender.errors import ModelError, UsageError
from recommender.paper import StoredPaper
from recommender.ranking.arrays import Floats
from recommender.ranking.interests import interests
from recommender.ranking.taste import Example
from recommender.store import outbox
from recommender.store.outbox import Pick
from recommender.store.search import MOST_WORDS, load_as_listed, vectors, word_matches
from recommender.usecases import features
from recommender.usecases.pool import Pool
from recommender.usecases.readers import Reader
from recommender.usecases.scoring import Lesson, score_pool, sentence, taste_of
from recommender.usecases.workspace import Workspace

BY_WORDS = 250
BY_MEANING = 100


@dataclass(frozen=True, slots=True)
class Found:
    picks: list[Pick]
    warnings: list[str]


def search(workspace: Workspace, reader: Reader, query: str, top: int = 10) -> Found:
    words = list(dict.fromkeys(re.findall(r"\w+", query.lower())))
    if not words:
        raise UsageError("There is nothing to search for. Give one or more words.")
    return _find(workspace, reader, sentence(query), words, top)


def similar(workspace: Workspace, reader: Reader, paper: StoredPaper, top: int = 10) -> Found:
    if not paper.paper.text:
        raise UsageError(f"{paper.paper.id} has no title or abstract yet. Try again later.")
    lesson = Lesson(paper.paper, Example(liked=True))
    background = features.latest_background(workspace, reader.id, [paper.paper])
    taste = taste_of(workspace, [lesson], background)
    words = [word for found in interests(taste) for term in found.words for word in term.split()]
    for text in (paper.paper.title, paper.paper.abstract):  # long words tend to be telling
        words += sorted(re.findall(r"\w{5,}", text.lower()), key=len, reverse=True)
    return _find(workspace, reader, lesson, list(dict.fromkeys(words)), top, paper.work)


def _find(
    workspace: Workspace,
    reader: Reader,
    lesson: Lesson,
    words: Sequence[str],
    top: int,
    but_work: int | None = None,
) -> Found:
    """Gather candidates by their words and by their vectors, then rank them as usual."""
    by_words = _by_words(workspace, reader, words[:MOST_WORDS], max(BY_WORDS, top))
    keys = {*by_words, *_by_meaning(workspace, reader, lesson)}
    with workspace.store.read() as db:
        papers = load_as_listed(db, reader.id, sorted(keys))
        sent = outbox.sent_works(db, reader.id)
    pool = Pool(workspace, reader.id, papers, features.latest_background)
    hidden = pool.mask(pool.matcher.matches(reader.profile.mute))
    allowed = ~(hidden | pool.mask_of_works([] if but_work is None else [but_work]))
    if not allowed.any():
        return Found([], ["No stored paper matches. `recommend` fetches your sources."])
    scored = score_pool(workspace, pool, [lesson], allowed, count=top)
    picks: list[Pick] = []
    # By score alone: whoever searches wants the closest papers, however alike they are.
    for place in np.argsort(-scored.scores.strength, kind="stable"):
        stored = pool.stored[scored.rows[place]]
        if allowed[scored.rows[place]] and len(picks) < top:
            pick = scored.recommendation(int(place))
            picks.append((stored.key, replace(pick, interest="", sent=stored.work in sent)))
    return Found(picks, scored.warnings)


def _by_words(workspace: Workspace, reader: Reader, words: Sequence[str], most: int) -> list[int]:
    """The papers that hold the rarest of the words; among equals, the newest."""
    with workspace.store.read() as db:
        matches = np.array(word_matches(db, reader.id, words), np.int64).reshape(-1, 2)
    holds = (matches[:, 1:] >> np.arange(len(words))) & 1
    weights = holds @ np.log1p(len(matches) / np.maximum(holds.sum(axis=0), 1))
    return [int(key) for key in matches[np.lexsort((-matches[:, 0], -weights))[:most], 0]]


def _by_meaning(workspace: Workspace, reader: Reader, lesson: Lesson) -> list[int]:
    if not workspace.model:
        return []
    try:
        wanted: Floats = features.vectors(workspace, [lesson.paper])[0]
    except ModelError:
        return []  # scoring meets the same error, and reports it
    nearest: list[tuple[float, int]] = []
    with workspace.store.read() as db:
        for keys, data in vectors(db, reader.id, workspace.model):
            cosines = (features.unpack(data, len(keys)) @ wanted).tolist()
            nearest = heapq.nlargest(BY_MEANING, [*nearest, *zip(cosines, keys, strict=True)])
    return [key for _, key in nearest]
