"""The papers that are close to a reader's drafts.

Nothing of a draft is stored, not even its vector: the store is exported, committed and backed up.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, product
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError

from recommender.errors import FormatError, ModelError, UsageError
from recommender.files import Stamp, expanded, free_name, printable, replacing, stamp_of, unnumbered
from recommender.formats import manuscripts
from recommender.formats.manuscripts import Files, Manuscript
from recommender.identifiers import parse
from recommender.paper import Paper, StoredPaper, short_hash
from recommender.ranking import terms
from recommender.ranking.arrays import Floats, Integers, best_first
from recommender.ranking.documents import Documents
from recommender.reader.readers import Reader
from recommender.recommend import features, scoring
from recommender.recommend.pool import Pool
from recommender.recommendation import Reasons, Recommendation
from recommender.search.retrieval import CANDIDATES, chief_words, retrieve
from recommender.search.search import Found
from recommender.store import caches, outbox, readers
from recommender.store.outbox import Pick
from recommender.text import fold, sentences
from recommender.workspace import Workspace

# `python -m benchmarks.drafts` chose these two, for about one alert a month.
MARGIN = 0.08
"""A close paper is this much more similar than the draft's ordinary neighbours are."""
CLOSE_BY_TFIDF = 0.47
LOWEST, HIGHEST = 0.6, 0.9
"""Below the first, papers only share a topic. Above the second, no crowd makes one ordinary."""
CITABLE, CITABLE_BY_TFIDF = 0.7, 0.36
"""A paper that is less similar to a passage is not proposed for its section."""
PER_PASSAGE, PER_SECTION = 20, 3
CLOSE_SCORE = 75
SHORTLIST = 150
MOST_UPLOADS = 10

_JSON = TypeAdapter(Manuscript)
_read = dict[Path, tuple[dict[Path, Stamp], Manuscript | str]]()


def is_file_name(text: str) -> bool:
    """And not a paper's id, row or link."""
    if (
        "://" in text
        or not Path(text).suffix
        or (parse(text) and not text.endswith(manuscripts.SUFFIXES))
    ):
        return False
    return text.lower().endswith(manuscripts.SUFFIXES) or os.path.isfile(expanded(text))  # noqa: PTH113 (never raises)


def read(path: Path) -> Manuscript:
    """Again only if one of its files has changed."""
    stamps, outcome = _read.get(path, ({}, ""))
    if not stamps or any(stamp_of(file) != stamp for file, stamp in stamps.items()):
        files, before = Files(printable(path.name), path.parent), stamp_of(path)
        try:
            outcome = manuscripts.read(files.read(path), files)
        except FormatError as error:
            outcome = str(error)
        _read[path] = {file: stamp_of(file) for file in files.opened} | {path: before}, outcome
    if isinstance(outcome, str):
        raise FormatError(outcome)
    return outcome


def watched(workspace: Workspace, reader: Reader) -> tuple[list[Manuscript], list[str]]:
    """Those that can be read, and a warning for each of the others."""
    found, problems = uploaded(workspace, reader.id), []
    for path in reader.profile.watch.drafts:
        try:
            found.append(read(path))
        except FormatError as error:
            problems.append(f"A draft is not being watched. {error}")
    return found, problems


def upload(workspace: Workspace, reader: int, name: str, data: bytes) -> Manuscript:
    """Keep the parts of a draft that are compared, in place of an earlier version of that name."""
    draft = manuscripts.read(data, Files(name))
    others = {one.name: one.paper for one in uploaded(workspace, reader)}
    namesakes = (other for other in others if unnumbered(other) == unnumbered(name))
    earlier = next((other for other in namesakes if _is_revision(others[other], draft.paper)), "")
    draft = replace(draft, name=earlier or free_name(name, others))
    file = _file(workspace, reader, draft.name)
    if len(others) >= MOST_UPLOADS and not earlier:
        raise UsageError(f"You watch {MOST_UPLOADS} drafts, which is the most. Remove one first.")
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    with replacing(file, private=True) as partial:
        partial.write_bytes(_JSON.dump_json(draft))
    return draft


def _is_revision(old: Paper, new: Paper) -> bool:
    """Whether it kept its title, or more than half of its words."""
    ours, theirs = (set(terms.content_words(one.text)) for one in (old, new))
    kept_title = bool(old.title) and fold(old.title) == fold(new.title)
    return kept_title or 2 * len(ours & theirs) > max(len(ours), len(theirs))


def uploaded(workspace: Workspace, reader: int) -> list[Manuscript]:
    if not (workspace.settings.data_dir / "drafts").exists():  # as for most, in every cycle
        return []
    found = []
    for file in _file(workspace, reader).parent.glob("*.json"):
        with suppress(FileNotFoundError, ValidationError):  # removed meanwhile
            found.append(_JSON.validate_json(file.read_bytes()))
    return sorted(found, key=lambda draft: draft.name)


def remove(workspace: Workspace, reader: int, name: str | None = None) -> None:
    """One upload, or all."""
    if name is not None:
        _file(workspace, reader, name).unlink(missing_ok=True)
    elif (folder := _file(workspace, reader).parent).exists():
        shutil.rmtree(folder)


def _file(workspace: Workspace, reader: int, name: str = "") -> Path:
    # A reader's number alone may be another's in a store that was restored.
    with workspace.store.read() as db:
        folder = short_hash(str(reader), readers.get(db, reader).created_at.isoformat())
    return workspace.settings.data_dir / "drafts" / folder / f"{short_hash(name)}.json"


@dataclass
class Comparison:
    """A draft beside the nearest stored papers, and beside the `new` ones."""

    workspace: Workspace
    reader: Reader
    draft: Manuscript
    new: Sequence[StoredPaper] = ()
    model_error: str = ""

    def closest(self, top: int = 0) -> Iterator[tuple[int, Pick]]:
        """Each with its work, the closest first. No paper is left out but the reader's own."""
        ours = self.draft.paper
        with self.workspace.store.read() as db:
            ordinary = ordinary_rank(caches.count_public(db, 100_000))
        stored = self._near([ours], CANDIDATES + top + ordinary)
        pool = Pool(self.workspace, self.reader.id, [*self.new, *stored])
        if not len(pool):
            return
        rows, [similarity], by_words = self._compare([ours], pool, SHORTLIST + top)
        closeness = similarity / (CLOSE_BY_TFIDF if by_words else threshold(similarity, ordinary))
        for place in best_first(closeness).tolist():
            found = pool.stored[rows[place]]
            if not self.draft.is_published_as(found.paper):
                yield found.work, (found.key, self._pick(ours, found.paper, closeness[place]))

    def uncited(self) -> Iterator[tuple[int, Pick]]:
        """The close papers that the draft lacks, each once, in the order of its sections."""
        draft, ours = self.draft, [Paper(abstract=text) for _, text in self.draft.passages]
        stored = self._near(ours, PER_PASSAGE)
        title = fold(draft.paper.title) or None  # an anonymous draft is known by this alone
        known = {s.work for s in stored if draft.cites(s.paper) or fold(s.paper.title) == title}
        pool = Pool(self.workspace, self.reader.id, (s for s in stored if s.work not in known))
        if not len(pool):
            return
        rows, similarity, by_words = self._compare(ours, pool, max(SHORTLIST // len(ours), 2))
        closeness = similarity.max(axis=0) / (CITABLE_BY_TFIDF if by_words else CITABLE)
        sections: dict[str, list[tuple[int, Pick]]] = {name: [] for name, _ in draft.passages}
        for place in best_first(closeness, closeness >= 1).tolist():
            found, best = pool.stored[rows[place]], similarity[:, place].argmax()
            name = draft.passages[best][0]
            if len(sections[name]) < PER_SECTION and not draft.is_published_as(found.paper):
                pick = replace(self._pick(ours[best], found.paper, closeness[place]), section=name)
                sections[name].append((found.work, (found.key, pick)))
        yield from chain(*sections.values())

    @cached_property
    def _private(self) -> Workspace:
        """It stores no vector. The inbox's own keeps them in memory for the next visit."""
        return self.workspace if self.workspace.memory else self.workspace.read_only()

    def _near(self, ours: Sequence[Paper], each: int) -> list[StoredPaper]:
        private, reader = self._private, self.reader.id
        try:
            if private.model and ours:  # a bare abstract has no sections
                features.vectors(private, ours)  # in batches, under one progress bar
        except ModelError:  # comparing them reports it
            private = private.with_model("none")
        return [s for one in ours for s in retrieve(private, reader, one, each, chief_words(one))]

    def _compare(self, ours: list[Paper], pool: Pool, each: int) -> tuple[Integers, Floats, bool]:
        """Rows of the pool, their similarity to each text, and whether that is by words alone.

        Of papers that lack their vectors, only so many for `each` text are embedded.
        """
        papers = pool.documents()
        rows: Integers = np.arange(len(pool))
        draft = Documents.of(ours, list(map(terms.count, ours)), papers.background)
        try:
            if self.workspace.model:
                draft = scoring.embed(self._private, draft)
                if (embedded := pool.embedded()) is None:
                    rows = np.unique([best_first(row)[:each] for row in draft.similarity(papers)])
                    embedded = scoring.embed(self.workspace, papers.take(rows))
                papers = embedded
        except ModelError as error:
            rows, self.model_error = np.arange(len(pool)), str(error)
        return rows, draft.similarity(papers), papers.vectors is None

    def _pick(self, ours: Paper, paper: Paper, closeness: float) -> Recommendation:
        passage, sentence = matching_passages(ours.abstract, paper.abstract or paper.title)
        return Recommendation(
            paper=paper,
            score=min(max(int(CLOSE_SCORE * closeness), 0), 100),
            reasons=Reasons(sentence=sentence),
            weak=bool(closeness < 1),
            draft=self.draft.name,
            passage=passage,
            uncited=bool(self.draft.references) and not self.draft.cites(paper),
        )


def ordinary_rank(stored: int) -> int:
    """The rank of a draft's ordinary neighbour among so many papers."""
    return max(stored // 1000, 10)


def threshold(similarity: Floats, rank: int, margin: float = MARGIN) -> float:
    """It is higher in a crowded field, where one for all would give an alert every other day."""
    ordinary = np.sort(similarity)[-rank] if len(similarity) >= rank else 0
    return float(np.clip(ordinary + margin, LOWEST, HIGHEST))


def matching_passages(ours: str, theirs: str) -> tuple[str, str]:
    """The two sentences that have most in common. Long words tell more."""

    def parts(text: str) -> list[tuple[str, dict[int, int]]]:
        found = sentences(text[: 2 * manuscripts.OPENING]) or [""]
        return [(one, {terms.key(w): len(w) for w in terms.content_words(one)}) for one in found]

    shares = {
        (one, other): sum(a[key] for key in a.keys() & b) / (1 + len(a) * len(b)) ** 0.25
        for (one, a), (other, b) in product(parts(ours), parts(theirs))
    }
    return max(shares, key=shares.__getitem__)


def with_passages(
    workspace: Workspace, reader: Reader, picks: Sequence[Recommendation]
) -> list[Recommendation]:
    """For papers from the store, which keeps no passage: taken from the drafts as they now are."""
    is_lacking = any(pick.draft and not pick.passage for pick in picks)
    drafts = watched(workspace, reader)[0] if is_lacking else []

    def passage(pick: Recommendation) -> str:
        text = " ".join(draft.paper.abstract for draft in drafts if draft.name == pick.draft)
        return pick.passage or matching_passages(text, pick.reasons.sentence)[0]

    return [replace(pick, passage=passage(pick)) if pick.draft else pick for pick in picks]


def similar(
    workspace: Workspace, reader: Reader, draft: Manuscript, top: int, by_section: bool = False
) -> Found:
    """The `top` closest papers, and `by_section` those that each section might cite."""
    comparison = Comparison(workspace, reader, draft)
    with workspace.store.read() as db:
        sent = outbox.sent_works(db, reader.id)
    found = chain(islice(comparison.closest(top), top), comparison.uncited() if by_section else ())
    picks = [(key, replace(pick, sent=work in sent)) for work, (key, pick) in found]
    warnings = list(draft.warnings)
    if comparison.model_error:
        warnings.append(f"Ranked by TF-IDF alone. {comparison.model_error}")
    if not picks:
        warnings.append("No stored paper is like it. `recommend` fetches the profile's sources.")
    elif not draft.references:
        warnings.append(f"{draft.name} has no references, so no paper is marked as not cited.")
    return Found(picks, warnings, bool(comparison.model_error))
