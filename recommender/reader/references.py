"""From what a person types, an id or a row number, to a stored paper."""

from collections.abc import Sequence
from dataclasses import replace

from recommender import identifiers
from recommender.errors import UsageError
from recommender.paper import Paper, StoredPaper
from recommender.reader.readers import Reader
from recommender.recommendation import Results
from recommender.store import papers, readers
from recommender.store.database import Session
from recommender.store.outbox import Pick
from recommender.store.tables import ShownPaper
from recommender.workspace import Workspace


def remember_list(workspace: Workspace, reader: Reader, shown: Sequence[tuple[int, Paper]]) -> None:
    """Make `like 3` mean the third of these, which are given as (key, paper)."""
    last_list = [ShownPaper(paper.id, key) for key, paper in shown]
    with workspace.store.read() as db:
        if not last_list or readers.get(db, reader.id).last_list == last_list:
            return
    with workspace.store.write() as db:
        readers.get(db, reader.id).last_list = last_list


def shown(
    workspace: Workspace, reader: Reader, picks: Sequence[Pick], warnings: Sequence[str]
) -> Results:
    remember_list(workspace, reader, [(key, pick.paper) for key, pick in picks])
    return Results([pick for _, pick in picks], list(dict.fromkeys(warnings)))


def find(workspace: Workspace, reader: Reader, reference: str) -> StoredPaper | None:
    """The paper that a row number or an id names, or `None` for an identifier that is not stored.

    Anything else raises `UsageError`.
    """
    reference = reference.strip()
    printed = reference.removeprefix("id:")
    identifier = identifiers.parse(printed)
    with workspace.store.read() as db:
        last_list = readers.get(db, reader.id).last_list
        if found := _in_list(db, reader, last_list, reference):
            return found
        matches = papers.by_printed_id(db, reader.id, printed)
        if identifier and not matches:
            return next(iter(papers.by_identifier(db, reader.id, identifier)), None)
    if len(matches) > 1 and not identifier:
        titles = "; ".join(match.paper.heading for match in matches[:3])
        raise UsageError(
            f"Your files give the id {printed} to several papers ({titles}). "
            "List the one you mean with `recommend search`, and give its row number."
        )
    if matches:
        return _printed_as(matches[0], printed)
    hint = f", and the last list had {len(last_list)} rows" if printed.isdecimal() else ""
    raise UsageError(
        f"No paper has the id {printed}{hint}. Give an id that was printed, a row of the last "
        "list, an arXiv id, a DOI or pmid:NUMBER."
    )


def _in_list(
    db: Session, reader: Reader, last_list: list[ShownPaper], reference: str
) -> StoredPaper | None:
    def row(number: int) -> StoredPaper | None:
        printed, key = last_list[number - 1]
        found = papers.load(db, [key]).get(key)
        return found and _printed_as(found, printed)

    name, number = reference.removeprefix("id:"), reference.removeprefix("row:")
    with_id = [place for place, (printed, _) in enumerate(last_list, 1) if printed == name]
    if number.isdecimal() and len(number) < 10 and 0 < int(number) <= len(last_list):
        found = row(int(number))
        named = papers.by_printed_id(db, reader.id, reference)
        if found and named and int(number) not in with_id:
            raise UsageError(
                f"{reference} is both a row of the last list and a paper's id. "
                f"Write row:{reference} or id:{reference}."
            )
        return found
    if len({last_list[place - 1][1] for place in with_id}) > 1:
        raise UsageError(
            f"Rows {' and '.join(map(str, with_id))} of the last list both have the id {name}. "
            f"Write row:{with_id[0]} or row:{with_id[1]}."
        )
    return row(with_id[0]) if with_id else None


def _printed_as(found: StoredPaper, printed: str) -> StoredPaper:
    if found.paper.id == printed:
        return found
    return replace(found, paper=replace(found.paper, given_id=printed))
