"""A group's members and sources, and its list, which shows no one's likes or votes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from recommender.errors import ProfileError
from recommender.profile import Profile, load_profile, profile_files
from recommender.profile.sources import FeedSource, FileSource, LiveSource
from recommender.ranking.arrays import Floats, Integers, Mask
from recommender.ranking.reasons import contribution
from recommender.reader.feedback import Feedback, current_feedback, stored_feedback
from recommender.reader.readers import Reader, open_reader
from recommender.recommend.pool import Pool
from recommender.recommendation import Reasons, Recommendation
from recommender.store.outbox import Pick
from recommender.workspace import Workspace

Members = Sequence[tuple[Reader, Feedback]]


def members_among(group: Profile, profiles: Sequence[Profile]) -> list[Profile]:
    return [one for one in profiles if one.name in group.members and not one.members]


def unknown_members(group: Profile, profiles: Sequence[Profile]) -> str:
    """What to say of the names under `members:` that no profile has; empty if there are none."""
    missing = set(group.members).difference(one.name for one in members_among(group, profiles))
    if not missing:
        return ""
    return (
        f"{group.path}: no person's profile in this folder is called {', '.join(sorted(missing))}. "
        "Correct `members:`, and give the daemon the whole folder."
    )


def with_sources(group: Profile, profiles: Sequence[Profile]) -> Profile:
    """The group with its members' sources, except a file or private feed that is one's alone."""
    if not group.members:
        return group
    members = members_among(group, profiles)
    users = Counter(entry for one in members for entry in {*one.sources})
    named = (entry for one in members if one.groups for entry in one.sources)
    theirs = (entry for entry in named if users[entry] > 1 or not _is_private(entry))
    return group.model_copy(update={"sources": tuple(dict.fromkeys([*group.sources, *theirs]))})


def unread_sources(group: Profile, profiles: Sequence[Profile]) -> list[str]:
    """A warning for each member who has a source that `with_sources` has left out."""
    return [
        f"A file or private feed that only {one.name} names is not read for the group. "
        "Name it in the group's profile to have it read."
        for one in members_among(group, profiles)
        if one.groups and not set(one.sources) <= set(group.sources)
    ]


def _is_private(entry: LiveSource | FileSource) -> bool:
    if not isinstance(entry, FeedSource):
        return isinstance(entry, FileSource)
    from recommender.sources.feed import is_private

    return is_private(entry.feed)


def assemble(workspace: Workspace, reader: Reader) -> tuple[Reader, list[Reader], list[str]]:
    """The reader with their members' sources, those members, and warnings, from their folder."""
    group, profiles = reader.profile, []
    for file in profile_files(group.path.parent) if group.members and group.path else ():
        with suppress(ProfileError):
            profiles.append(load_profile(file))
    members = [open_reader(workspace, one) for one in members_among(group, profiles)]
    profiles = [member.profile for member in members]
    group = with_sources(group, profiles)
    warnings = [*filter(None, [unknown_members(group, profiles)]), *unread_sources(group, profiles)]
    return replace(reader, profile=group), members, warnings


def with_feedback(workspace: Workspace, members: Sequence[Reader], *, fetch: bool) -> Members:
    """The members who take part, each with their votes. To `fetch` is to read their libraries."""
    found, read = [], current_feedback if fetch else stored_feedback
    for member in members:
        with suppress(ProfileError):  # it is told where their own profile is served
            if member.profile.groups:
                found.append((member, read(workspace.with_model(member.profile.model), member)))
    return found


@dataclass(frozen=True)
class GroupRanked:
    """A pool as a group's members rank it. It answers as `Ranked` does, and a place is a row."""

    pool: Pool
    lists: Mapping[str, Sequence[int]]
    """By member, in the order of their turns: the rows that suit them, the best first."""
    strengths: Mapping[str, Floats]
    """By member and row."""
    eligible: Mask
    warnings: list[str]

    @property
    def considered(self) -> int:
        return int(self.eligible.sum())

    @property
    def rows(self) -> Integers:
        return np.arange(len(self.pool))

    @property
    def strength(self) -> Floats:
        highest: Floats = np.max([np.zeros(len(self.pool)), *self.strengths.values()], axis=0)
        return highest

    def order(self, count: int) -> list[int]:
        """The rows of a list of this length. Those that suit most members come first."""
        rows = shared_out(self.lists, count)
        return sorted(rows, key=lambda row: (-len(self.suited(row)), -self._score(row)))

    def best(self, count: int, *, floor: bool = True) -> list[Pick]:
        """A group's list always has a floor: a weak match suits nobody."""
        return list(map(self.pick, self.order(count)))

    def suited(self, row: int) -> tuple[str, ...]:
        return tuple(sorted(name for name, rows in self.lists.items() if row in rows))

    def pick(self, row: int) -> Pick:
        stored = self.pool.stored[row]
        return stored.key, Recommendation(
            paper=stored.paper,
            score=self._score(row),
            reasons=Reasons(sentence=contribution(stored.paper)),
            members=self.suited(row),
        )

    def _score(self, row: int) -> int:
        names = self.suited(row) or self.strengths
        return round(max((float(self.strengths[name][row]) for name in names), default=0))


def shared_out(lists: Mapping[str, Sequence[int]], count: int) -> list[int]:
    """Whoever has had least chooses next, and takes the paper that suits most members."""
    suits = defaultdict(list)
    for name, rows in lists.items():
        for row in rows:
            suits[row].append(name)
    had, chosen = dict.fromkeys(lists, 0.0), list[int]()
    while had and len(chosen) < count:
        name = min(had, key=had.__getitem__)
        if not (left := [row for row in lists[name] if row not in chosen]):
            del had[name]
            continue
        chosen.append(row := max(left, key=lambda row: len(suits[row])))
        for one in had.keys() & suits[row]:
            had[one] += 1 / len(suits[row])
    return chosen
