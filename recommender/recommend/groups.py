"""A group's list, made from its members' own rankings. It shows no one's likes or votes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import numpy as np

from recommender.errors import ProfileError
from recommender.profile import FeedSource, FileSource, Profile, load_profile, profile_files
from recommender.reader.feedback import current_feedback
from recommender.reader.readers import Reader, open_reader
from recommender.reader.references import shown
from recommender.recommend.candidates import Given, gather
from recommender.recommend.inbox import has_taste
from recommender.recommend.pipeline import owned, rank
from recommender.recommend.pool import Pool
from recommender.recommendation import Reasons, Recommendation, Results
from recommender.store.outbox import Pick
from recommender.workspace import Workspace


def members_among(group: Profile, profiles: Sequence[Profile]) -> list[Profile]:
    return [one for one in profiles if one.name in group.members and not one.members]


def unknown_members(group: Profile, profiles: Sequence[Profile]) -> str:
    """The problem, if there is one."""
    missing = set(group.members).difference(one.name for one in members_among(group, profiles))
    if not missing:
        return ""
    return (
        f"{group.path}: no person's profile in this folder is called {', '.join(sorted(missing))}. "
        "Correct `members:`, and give the daemon the whole folder."
    )


def with_sources(group: Profile, profiles: Sequence[Profile]) -> Profile:
    """Besides its own, a group reads its members' sources, except one's own files and feeds."""
    if not group.members:
        return group
    users = Counter(spec for one in members_among(group, profiles) for spec in {*one.sources})
    named = (spec for one in members_among(group, profiles) if one.groups for spec in one.sources)
    theirs = (s for s in named if users[s] > 1 or not isinstance(s, FileSource | FeedSource))
    return group.model_copy(update={"sources": tuple(dict.fromkeys([*group.sources, *theirs]))})


def best(
    workspace: Workspace,
    members: Sequence[Reader],
    pool_for: Callable[[Workspace], Pool],
    count: int,
) -> list[Pick]:
    """`pool_for` gives the candidates with a model's vectors."""
    lists, news = {}, set[int]()
    for member in (member for member in members if member.profile.groups):
        own = workspace.with_model(member.profile.model)
        with suppress(ProfileError):  # it is told where their own profile is served
            feedback, pool = current_feedback(own, member), pool_for(own)
            # A name that was missing from a paper would give away a vote on it.
            blind = feedback.without(pool.row_of)
            ranked = rank(
                own, member, blind if has_taste(member, blind) else feedback, pool, count=count
            )
            picks = ranked.best(2 * count, floor=True) if ranked else []
            lists[member.name] = [(key, pick) for key, pick in picks if not pick.extra]
            unknown = {pool.stored[row].key for row in np.flatnonzero(~owned(pool, feedback))}
            news |= unknown.intersection(key for key, _ in lists[member.name])
    lists = {
        name: [one for one in picks if one[0] in news][:count] for name, picks in lists.items()
    }
    # In a group with more members than papers, another one goes first each day.
    names = list(lists)
    turn = workspace.clock().toordinal() * count % max(len(names), 1)
    return shared_out({name: lists[name] for name in names[turn:] + names[:turn]}, count)


def shared_out(lists: Mapping[str, Sequence[Pick]], count: int) -> list[Pick]:
    """Whoever has had least chooses next, and takes the paper that suits most members."""
    suits: defaultdict[int, dict[str, Recommendation]] = defaultdict(dict)
    for name, picks in lists.items():
        for key, pick in picks:
            suits[key][name] = pick
    had, chosen = dict.fromkeys(lists, 0.0), list[int]()
    while had and len(chosen) < count:
        name = min(had, key=had.__getitem__)
        if not (left := [key for key, _ in lists[name] if key not in chosen]):
            del had[name]
            continue
        chosen.append(key := max(left, key=lambda key: len(suits[key])))
        for one in had.keys() & suits[key]:
            had[one] += 1 / len(suits[key])
    picks = [(key, _for_all(suits[key])) for key in chosen]
    return sorted(picks, key=lambda pick: (-len(pick[1].members), -pick[1].score))


def _for_all(picks: Mapping[str, Recommendation]) -> Recommendation:
    first = max(picks.values(), key=lambda pick: pick.score)
    reasons, members = Reasons(sentence=first.reasons.sentence), tuple(sorted(picks))
    return Recommendation(paper=first.paper, score=first.score, reasons=reasons, members=members)


def recommend(
    workspace: Workspace,
    group: Reader,
    given: Sequence[Given],
    top: int | None,
    since: timedelta | None,
) -> Results:
    """On demand, with the members that are in the group's folder."""
    profiles = []
    for file in profile_files(group.profile.path.parent) if group.profile.path else ():
        with suppress(ProfileError):
            profiles.append(load_profile(file))
    members = [open_reader(workspace, one) for one in members_among(group.profile, profiles)]
    found = gather(
        workspace, replace(group, profile=with_sources(group.profile, profiles)), given, since
    )
    muted = found.pool.matcher.matches(group.profile.mute)
    papers = [one for row, one in enumerate(found.pool.stored) if row not in muted]
    count = top or group.profile.digest.papers
    picks = best(workspace, members, lambda own: Pool(own, group.id, papers), count)
    problems = (unknown_members(group.profile, profiles), "No paper suits a member." * (not picks))
    results = shown(workspace, group, picks, [*filter(None, problems), *found.warnings])
    return replace(results, considered=len(papers), failed=found.failed)
