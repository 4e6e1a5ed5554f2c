"""Deduplication: storing papers so that each is one work, however often it comes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import delete, func, update
from sqlmodel import col, select

from recommender.paper import Paper, StoredPaper
from recommender.store import fulltext, matching
from recommender.store.database import Session, chunks
from recommender.store.papers import (
    FIELDS,
    columns_of,
    fetch,
    insert_all,
    load,
    select_papers,
    stored,
    works,
)
from recommender.store.tables import PUBLIC, NameRow, PaperRow
from recommender.text import fold


@dataclass(eq=False, slots=True)
class _Row:
    key: int
    work: int
    owner: int
    paper: Paper
    is_new: bool = False
    changed: bool = False
    has_news: bool = False


@dataclass
class Deduplicator:
    """Stores papers for one owner.

    A public paper has one row, which sources revise. Each record of a reader's has a row of its
    own, which only has its gaps filled: no file changes another file's text, or a public paper.
    """

    db: Session
    owner: int
    now: datetime
    source: int = 0
    """Whose entry keys the papers carry. Only a source brings news of publication."""
    revise: bool = True
    """Whether these records may replace a public paper's text, or only fill its gaps."""
    is_feed: bool = False
    """The source is a feed, whose entries are recognised by their text as well."""

    def add(self, papers: Sequence[Paper]) -> list[int]:
        """Store the papers, merging them with known ones. Gives the key of each."""
        return [key for chunk in chunks(papers, 500) for key in _Matching(self, chunk).store()]

    def update_known(self, papers: Sequence[Paper]) -> None:
        """Take in revisions of stored papers, and pass over the rest."""
        known = {
            name
            for chunk in chunks(name for paper in papers for name in paper.identifiers)
            for name in self.db.exec(select(NameRow.name).where(col(NameRow.name).in_(chunk)))
        }
        self.add([paper for paper in papers if known.intersection(paper.identifiers)])


class _Matching:
    """Matches papers in memory against the rows that share a name with them, then writes once."""

    def __init__(self, deduplicator: Deduplicator, papers: Sequence[Paper]) -> None:
        self.deduplicator, self.db, self.owner = deduplicator, deduplicator.db, deduplicator.owner
        self.papers = [(paper, self._names_of(paper)) for paper in papers]
        self.rows: dict[int, _Row] = {}
        self.named: defaultdict[str, list[_Row]] = defaultdict(list)
        self.new_names: set[tuple[str, int, int]] = set()
        self.last_key = self.db.exec(select(func.max(PaperRow.key))).one() or 0
        self._load({name for _, names in self.papers for name in names})

    def store(self) -> list[int]:
        keys = [self._take(*self._with_own_doi(paper, names)).key for paper, names in self.papers]
        self._write()
        return keys

    def _names_of(self, paper: Paper) -> list[str]:
        exact = [] if self.owner == PUBLIC else [matching.exact_key(paper)]
        source = self.deduplicator.source
        return (
            exact
            + matching.identity_keys(paper)
            + matching.title_start_keys(paper)
            + matching.entry_keys(paper, source)
            + (matching.feed_keys(paper, source) if self.deduplicator.is_feed else [])
        )

    def _load(self, names: set[str]) -> None:
        query = select_papers(PaperRow.owner, NameRow.name).join(NameRow)
        if self.owner != PUBLIC:
            query = query.where(col(NameRow.owner).in_((PUBLIC, self.owner)))
        for chunk in chunks(names):
            for found in fetch(self.db, query.where(col(NameRow.name).in_(chunk))):
                if found.key not in self.rows:
                    paper = stored(found).paper
                    self.rows[found.key] = _Row(found.key, found.work, found.owner, paper)
                self.named[found.name].append(self.rows[found.key])

    def _with_own_doi(self, paper: Paper, names: list[str]) -> tuple[Paper, list[str]]:
        """Take a book's DOI from a chapter if another has it, since one id names one paper."""
        rows = self.named[paper.identifiers[0]] if len(paper.identifiers) == 1 else []
        rivals = [row.paper for row in rows if row.owner == self.owner]
        if not rivals or any(matching.confirms(paper.identifiers[0], paper, r) for r in rivals):
            return paper, names
        bare = replace(paper, identifiers=())
        exact = [name for name in names if name.startswith(matching.EXACT)]
        names = exact + self._names_of(bare)[len(exact) :]
        self._load(set(names) - self.named.keys())
        return bare, names

    def _take(self, paper: Paper, names: list[str]) -> _Row:
        matches = self._matches(paper, names)
        same = matches if self.owner == PUBLIC else self.named[names[0]]
        own = next((row for row in same if row.owner == self.owner), None)
        if own is None:
            own = self._create(paper)
        elif self.owner == PUBLIC:
            same_record = paper.identifiers[:1] == own.paper.identifiers[:1]
            self._merge(own, paper, self.deduplicator.revise and same_record)
        self._name(own, [*names, *map(matching.printed_key, filter(None, [paper.given_id]))])
        for other in matches:
            if other.owner == self.owner:
                self._unite(own, other)
            elif self.owner == PUBLIC:
                self._link(private=other, public=own, incoming=paper)
            else:
                self._link(private=own, public=other, incoming=other.paper)
        return own

    def _matches(self, paper: Paper, names: list[str]) -> list[_Row]:
        """The rows of the same paper, the best match first: by identifier, abstract, then title."""
        rows = (
            row
            for name in names
            for row in sorted(self.named[name], key=lambda row: row.key)
            if matching.confirms(name, paper, row.paper)
            # A cut title may begin two public papers, such as parts I and II.
            and not (name.startswith(matching.START) and row.owner == self.owner == PUBLIC)
        )
        return list(dict.fromkeys(rows))

    def _create(self, paper: Paper) -> _Row:
        self.last_key = key = self.last_key + 1
        work = key if self.owner == PUBLIC else -key
        self.rows[key] = row = _Row(key, work, self.owner, paper, is_new=True)
        return row

    def _merge(self, row: _Row, paper: Paper, revise: bool) -> None:
        result = merged(row.paper, paper, revise)
        if result != row.paper:
            from_service = self.owner == PUBLIC and bool(self.deduplicator.source)
            row.has_news |= from_service and is_news(row.paper, result)
            row.paper, row.changed = result, True
            self._name(row, matching.identity_keys(result) + matching.title_start_keys(result))

    def _link(self, private: _Row, public: _Row, incoming: Paper) -> None:
        # A reader's record that matches two public papers must not make them one.
        if private.work < 0:
            self._rename_work(private.work, public.work)
        if private.work == public.work:
            # Where the abstract was cut short, so may the title and the authors be.
            self._merge(private, incoming, private.paper.has_snippet and incoming.has_abstract)

    def _unite(self, one: _Row, other: _Row) -> None:
        winner, loser = sorted((one.work, other.work), key=lambda work: (work < 0, abs(work)))
        if winner != loser and (self.owner == PUBLIC or loser < 0):
            self._rename_work(loser, winner)
            self._merge(other, one.paper, revise=False)
            self._merge(one, other.paper, revise=False)

    def _rename_work(self, old: int, new: int) -> None:
        rows = [row for row in self.rows.values() if row.work == old]
        for row in rows:
            row.work = new
        if not all(row.is_new for row in rows):
            self.db.exec(update(PaperRow).where(col(PaperRow.work) == old).values(work=new))

    def _name(self, row: _Row, names: list[str]) -> None:
        if not row.paper.identifiers:
            names = [*names, matching.printed_key(row.paper.text_id)]
        for name in names:
            if row not in self.named[name]:
                self.named[name].append(row)
                self.new_names.add((name, row.owner, row.key))

    def _write(self) -> None:
        now = self.deduplicator.now
        insert_all(
            self.db,
            PaperRow,
            (
                columns_of(row.paper)
                | {"key": row.key, "work": row.work, "owner": row.owner, "stored_at": now}
                for row in self.rows.values()
                if row.is_new
            ),
        )
        for row in self.rows.values():
            if row.changed and not row.is_new:
                values = columns_of(row.paper) | ({"news_at": now} if row.has_news else {})
                self.db.exec(update(PaperRow).where(col(PaperRow.key) == row.key).values(values))
        names = ({"name": n, "owner": o, "paper": key} for n, o, key in sorted(self.new_names))
        insert_all(self.db, NameRow, names)
        written = (row for row in self.rows.values() if row.is_new or row.changed)
        fulltext.index(self.db, {row.key: row.paper for row in written})


PREPRINT_SERVERS = ("biorxiv", "medrxiv", "arxiv")


def merged(old: Paper, new: Paper, revise: bool) -> Paper:
    """Gaps are always filled; what is there is replaced only by a revision."""
    first, second = (new, old) if revise else (old, new)
    fields: dict[str, Any] = {
        name: getattr(first, name) or getattr(second, name) for name in FIELDS
    }
    if second.has_abstract and not first.has_abstract:
        fields["abstract"] = second.abstract
    if not revise and _is_teaser(old, new):
        fields["abstract"] = new.abstract
    if not revise and not old.abstract and new.title and fold(new.title) in fold(old.title):
        fields["title"] = new.title  # what stood beside the identifier was a whole citation
    # The first identifier stays first, so that the printed id does not change.
    fields["identifiers"] = tuple(dict.fromkeys(old.identifiers + new.identifiers))
    if not fields["published_as"] and is_preprint(old) and _is_journal_version(new, old):
        fields["published_as"] = ", ".join(filter(None, (new.venue, new.identifiers[0])))
    return replace(old, **fields)


def is_news(old: Paper, new: Paper) -> bool:
    """Whether a merge tells us that a preprint was published, or a paper withdrawn."""
    if not old.text:
        return False
    had_journal_doi = any(name.startswith("doi:") for name in old.identifiers[1:])
    published = is_preprint(old) and not had_journal_doi and not old.published_as
    return (published and bool(new.published_as)) or (new.withdrawn and not old.withdrawn)


def is_preprint(paper: Paper) -> bool:
    own_id = next(iter(paper.identifiers), "")
    return own_id.startswith(("arxiv:", "doi:10.64898/")) or paper.venue.lower().startswith(
        PREPRINT_SERVERS
    )


def _is_teaser(old: Paper, new: Paper) -> bool:
    """Whether the old abstract is a feed's line or two, and the new one the real abstract."""
    is_short = len(old.abstract.split()) < 60 or old.abstract.endswith(("…", "..."))
    is_fuller = new.has_abstract and len(new.abstract) > 1.5 * len(old.abstract)
    return is_short and is_fuller and not is_preprint(old)


def _is_journal_version(paper: Paper, preprint: Paper) -> bool:
    own_id = next(iter(paper.identifiers), None)
    is_other = own_id is not None and own_id not in preprint.identifiers[:1]
    return is_other and bool(paper.venue) and paper.kind != "preprint" and not is_preprint(paper)


def add_in_place_of(
    deduplicator: Deduplicator, papers: Sequence[Paper], previous: Collection[int]
) -> list[int]:
    """As `Deduplicator.add`, for records that replace the `previous` rows of the same reader.

    An edited entry becomes a new row. The old row loses its match keys, so a corrected DOI undoes
    its wrong merge, and takes the new row's work, so votes and sent records follow the entry.
    """
    replacements = _replacements(deduplicator.db, papers, previous)
    for old in load(deduplicator.db, replacements).values():
        _retire(deduplicator, old)
    keys = deduplicator.add(papers)
    work_of = works(deduplicator.db, (keys[index] for index in replacements.values()))
    for old_key, index in replacements.items():
        statement = update(PaperRow).where(col(PaperRow.key) == old_key)
        deduplicator.db.exec(statement.values(work=work_of[keys[index]]))
    return keys


def _replacements(
    db: Session, papers: Sequence[Paper], previous: Collection[int]
) -> dict[int, int]:
    """For each row that was edited, the index of what it became."""
    exact = col(NameRow.name).startswith(matching.EXACT)
    before = {
        name: key
        for chunk in chunks(previous)
        for name, key in db.exec(
            select(NameRow.name, NameRow.paper).where(col(NameRow.paper).in_(chunk), exact)
        )
    }
    names = [matching.exact_key(paper) for paper in papers] if before else []
    gone = {before[name] for name in before.keys() - set(names)}
    if not gone:
        return {}
    fresh = {
        clue: index
        for index, name in enumerate(names)
        if name not in before
        for clue in matching.edit_keys(papers[index])
    }
    replacements: dict[int, int] = {}
    for key, old in load(db, gone).items():
        for index in (fresh[clue] for clue in matching.edit_keys(old.paper) if clue in fresh):
            if matching.may_share_author(old.paper, papers[index]):
                replacements.setdefault(key, index)
    return replacements


def _retire(deduplicator: Deduplicator, old: StoredPaper) -> None:
    merging = ~col(NameRow.name).startswith(matching.PRINTED)
    deduplicator.db.exec(delete(NameRow).where(col(NameRow.paper) == old.key, merging))
    printed = {
        "name": matching.printed_key(old.paper.id),
        "owner": deduplicator.owner,
        "paper": old.key,
    }
    insert_all(deduplicator.db, NameRow, [printed])
