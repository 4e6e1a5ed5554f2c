"""Keeps a reader's interests in the store, with the names and weights that they gave them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from recommender.errors import UsageError
from recommender.interest import OLD, NamedInterest, like_key
from recommender.paper import short_hash
from recommender.profile.schema import interest_weight
from recommender.ranking.interests import regroup
from recommender.ranking.training import TrainingSet
from recommender.reader.readers import Reader
from recommender.store import readers
from recommender.store.tables import InterestsRow
from recommender.text import fold, tidy
from recommender.vote import Rating
from recommender.workspace import Workspace

LONGEST_NAME = 80
GROUPING = "2"
"""Change it with the rules of grouping or naming, so that stored interests are gone over."""


def current_interests(
    workspace: Workspace,
    reader: Reader,
    training: TrainingSet,
    embedded: TrainingSet,
    *,
    keep: bool = True,
) -> list[NamedInterest]:
    """The stored interests, brought up to date if the likes or the profile's interests changed."""
    written = {name: interest.weight for name, interest in reader.profile.interests.items()}
    keys = (like_key(vote) for vote in training.votes if vote.rating is Rating.LIKE)
    made_from = short_hash(GROUPING, repr(written), *keys)
    with workspace.store.read() as db:
        before = readers.interests(db, reader.id)
    if before.made_from == made_from:
        return before.interests
    interests = regroup(training, embedded, written, before.interests)
    if keep and not workspace.memory:
        with workspace.store.write() as db:
            row = readers.interests(db, reader.id)
            if row.interests == before.interests:  # or a change made meanwhile would be lost
                row.interests, row.made_from = interests, made_from
                db.add(row)
    return interests


def find_interest(interests: Sequence[NamedInterest], named: str) -> NamedInterest:
    """By its label, its first name, or a part of either that no other has."""
    wanted = fold(named)
    matches = (
        [one for one in interests if named == one.label]
        or [one for one in interests if wanted and wanted in (fold(one.label), fold(one.name))]
        or [one for one in interests if wanted and wanted in fold(one.label)]
    )
    if len(matches) == 1:
        return matches[0]
    labels = "; ".join(f"“{one.label}”" for one in matches or interests)
    cause = "Several interests match" if matches else "You have no interest called"
    raise UsageError(f"{cause} “{named}”. Name one of these: {labels}.")


def steer(
    workspace: Workspace,
    reader: Reader,
    interests: Sequence[NamedInterest],
    named: str,
    rename: str | None = None,
    weight: str | None = None,
) -> NamedInterest:
    """Change one of the current interests. An empty name gives it its first name back.

    The weight `old` marks it as an old project.
    """
    before = find_interest(interests, named)
    changes: dict[str, Any] = {}
    if rename is not None:
        name = _checked_name(rename, [one for one in interests if one is not before])
        changes["renamed"] = "" if name == before.name else name
    if weight is not None:
        try:
            changes["weight"] = OLD if weight == "old" else interest_weight(weight)
        except ValueError as error:
            raise UsageError(f"The {error}.") from None
    with _stored(workspace, reader, interests) as row:
        row.interests = [
            replace(one, **changes) if one.name == before.name else one for one in row.interests
        ]
        return next(one for one in row.interests if one.name == before.name)


def keep_current(
    workspace: Workspace,
    reader: Reader,
    interests: Sequence[NamedInterest],
    labels: Collection[str],
) -> None:
    """Mark every interest but these as an old project. A silenced one stays silent."""
    with _stored(workspace, reader, interests) as row:
        row.interests = [
            replace(one, weight=1 if one.is_old else one.weight)
            if one.label in labels
            else replace(one, weight=min(one.weight, OLD))
            for one in row.interests
        ]


def replace_interest(
    workspace: Workspace,
    reader: Reader,
    interests: Sequence[NamedInterest],
    whole: NamedInterest,
    parts: Sequence[NamedInterest],
) -> None:
    """Store the parts of a split. They are named when the interests are next asked for."""
    with _stored(workspace, reader, interests) as row:
        row.interests = [*(one for one in row.interests if one.name != whole.name), *parts]
        row.made_from = ""


@contextmanager
def _stored(
    workspace: Workspace, reader: Reader, interests: Sequence[NamedInterest]
) -> Iterator[InterestsRow]:
    """The row to change. Its interests may have been steered since, or not be there yet."""
    with workspace.store.write() as db:
        row = readers.interests(db, reader.id)
        if {one.name for one in row.interests} != {one.name for one in interests}:
            row.interests, row.made_from = list(interests), ""
        yield row
        db.add(row)


def _checked_name(typed: str, others: Sequence[NamedInterest]) -> str:
    name = tidy(typed)
    if len(name) > LONGEST_NAME:
        raise UsageError(f"That name is too long. Use at most {LONGEST_NAME} characters.")
    if any(name.casefold() in (one.label.casefold(), one.name.casefold()) for one in others):
        raise UsageError(f"Another interest is called “{name}”. Choose a different name.")
    return name
