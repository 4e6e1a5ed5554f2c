"""Storing papers so that each is one work, however many names it comes under."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, update
from sqlmodel import col, select

from recommender.paper import Paper
from recommender.store import naming
from recommender.store.database import Session, chunks
from recommender.store.merging import is_news, merged
from recommender.store.rows import columns_of, fetch, insert_all, select_papers, stored
from recommender.store.tables import PUBLIC, NameRow, PaperRow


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
class Intake:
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

    def add(self, papers: Sequence[Paper]) -> list[int]:
        """The key of each paper."""
        return [key for chunk in chunks(papers, 500) for key in _Batch(self, chunk).store()]

    def update_known(self, papers: Sequence[Paper]) -> None:
        """Take in revisions of stored papers, and pass over the rest."""
        known = {
            name
            for chunk in chunks(name for paper in papers for name in paper.identifiers)
            for name in self.db.exec(select(NameRow.name).where(col(NameRow.name).in_(chunk)))
        }
        self.add([paper for paper in papers if known.intersection(paper.identifiers)])


class _Batch:
    """Matches papers in memory against the rows that share a name with them, then writes once."""

    def __init__(self, intake: Intake, papers: Sequence[Paper]) -> None:
        self.intake, self.db, self.owner = intake, intake.db, intake.owner
        self.papers = [(paper, self._names_of(paper)) for paper in papers]
        self.rows: dict[int, _Row] = {}
        self.named: defaultdict[str, list[_Row]] = defaultdict(list)
        self.new_names: set[tuple[str, int, int]] = set()
        self.last_key = self.db.exec(select(func.max(PaperRow.key))).one() or 0
        self._load({name for _, names in self.papers for name in names})

    def store(self) -> list[int]:
        keys = [self._take(paper, names).key for paper, names in self.papers]
        self._write()
        return keys

    def _names_of(self, paper: Paper) -> list[str]:
        exact = [] if self.owner == PUBLIC else [naming.exact_name(paper)]
        return exact + naming.identity_names(paper) + naming.entry_names(paper, self.intake.source)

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

    def _take(self, paper: Paper, names: list[str]) -> _Row:
        matches = self._matches(paper, names)
        same = matches if self.owner == PUBLIC else self.named[names[0]]
        own = next((row for row in same if row.owner == self.owner), None)
        if own is None:
            own = self._create(paper)
        elif self.owner == PUBLIC:
            same_record = paper.identifiers[:1] == own.paper.identifiers[:1]
            self._merge(own, paper, self.intake.revise and same_record)
        self._name(own, [*names, *map(naming.printed_name, filter(None, [paper.given_id]))])
        for other in matches:
            if other.owner == self.owner:
                self._unite(own, other)
            elif self.owner == PUBLIC:
                self._link(private=other, public=own, incoming=paper)
            else:
                self._link(private=own, public=other, incoming=other.paper)
        return own

    def _matches(self, paper: Paper, names: list[str]) -> list[_Row]:
        """The best match comes first: by identifier, then by abstract, then by title."""
        rows = (
            row
            for name in names
            for row in sorted(self.named[name], key=lambda row: row.key)
            if not (name.startswith("title:") and naming.are_namesakes(paper, row.paper))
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
            from_service = self.owner == PUBLIC and bool(self.intake.source)
            row.has_news |= from_service and is_news(row.paper, result)
            row.paper, row.changed = result, True
            self._name(row, naming.identity_names(result))

    def _link(self, private: _Row, public: _Row, incoming: Paper) -> None:
        # A reader's record that matches two public papers must not make them one.
        if private.work < 0:
            self._rename_work(private.work, public.work)
        if private.work == public.work:
            self._merge(private, incoming, revise=False)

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
            names = [*names, naming.printed_name(row.paper.text_id)]
        for name in names:
            if row not in self.named[name]:
                self.named[name].append(row)
                self.new_names.add((name, row.owner, row.key))

    def _write(self) -> None:
        now = self.intake.now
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
