"""Sorts a reader's likes into named interests.

A like that has settled in an interest stays there, and such interests never merge. Only the loose
likes, which fitted nowhere when they came, are placed anew each time. So new likes move nothing
that the reader knows, and taking them back restores what was.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from recommender.interest import OLD, OTHER, NamedInterest, like_key
from recommender.ranking import naming
from recommender.ranking.arrays import Floats, best_first
from recommender.ranking.clusters import cluster, halves
from recommender.ranking.training import TrainingSet
from recommender.text import fold

MOST_GROUPED = 300
"""The rest of a larger library joins the interests of these, by TF-IDF."""
LEAST, LEAST_SHARE = 3, 1 / 30
"""New likes settle in a group that has so many votes, or so many likes and this share of all."""
MOST = 10
"""Smaller groups are shown while there are no more interests than this. The rest are `OTHER`."""
FEW = 30
"""Among more likes than this, lone ones stand together under `OTHER`."""
NEAR = 0.55
"""A loose like is shown with an interest if it is this similar to its three nearest there."""
BY_WORDS = 2.4
"""Stretches similarities by words alone, which would cut one subject into many groups."""
SHORT_SENTENCE = 50
"""An `about` of no more characters names its interest better than any part of it would."""
SAME_SENTENCE = 0.3
"""An edited sentence stays in its interest if it is this similar to one of the likes there."""


def regroup(
    training: TrainingSet,
    embedded: TrainingSet,
    written: Mapping[str, float],
    former: Sequence[NamedInterest] = (),
) -> list[NamedInterest]:
    """Every like belongs to exactly one. The largest comes first, and `OTHER` last.

    `embedded` is the part of `training` that has vectors, or all of it if none has. `written`
    has the weight of each interest that the profile names.
    """
    likes = _Likes(training, embedded)
    known = _with_sentence(_with_profile(former, written, likes), likes)
    settled, loose = _settled(known, likes)
    placed = {key for one in settled for key in one.likes}
    if new := [key for key in likes.row_of if key not in placed and key not in loose]:
        settled = _settle(settled, set(new), likes)
    interests = _with_loose(settled, known, likes)
    interests = _named(_with_the_rest(interests, likes), former, likes)
    return sorted(interests, key=lambda one: (one.name == OTHER, -len(one.likes), min(one.likes)))


def halves_of(
    training: TrainingSet, embedded: TrainingSet, whole: NamedInterest
) -> list[NamedInterest]:
    """Two interests of the same weight, which the next `regroup` names."""
    members = set(whole.likes)
    own, with_vectors = (
        some.take(np.flatnonzero([like_key(vote) in members for vote in some.votes]))
        for some in (training, embedded)
    )
    likes = _Likes(own, with_vectors if len(with_vectors) > 1 else own)
    keys, side = np.array(list(likes.row_of)), halves(likes.among(list(likes.row_of.values())))
    parts = [
        NamedInterest(name="", likes=tuple(keys[half].tolist()), weight=whole.weight)
        for half in (side, ~side)
        if half.any()
    ]
    return _with_the_rest(parts, likes)


class _Likes:
    """All likes, and the `core` of them that is compared pair by pair."""

    def __init__(self, training: TrainingSet, embedded: TrainingSet) -> None:
        self.all = training.take(np.flatnonzero(training.liked))
        self.keys = {like_key(vote): row for row, vote in enumerate(self.all.votes)}
        core = embedded.take(np.flatnonzero(embedded.liked))
        self.core = core.take(core.essential(MOST_GROUPED))
        self.row_of = {like_key(vote): row for row, vote in enumerate(self.core.votes)}
        self.similarity = self.core.documents.similarity(self.core.documents)
        if self.core.documents.vectors is None:
            self.similarity = np.minimum(0.1 + BY_WORDS * (self.similarity - 0.1), 1)

    def rows(self, keys: Sequence[str]) -> list[int]:
        return [self.row_of[key] for key in keys if key in self.row_of]

    def among(self, rows: list[int]) -> Floats:
        return self.similarity[np.ix_(rows, rows)]

    def grouped(self, interests: Sequence[NamedInterest]) -> list[list[str]]:
        """The free likes that join each of these interests, and then the groups of the others."""
        placed = {key for one in interests for key in one.likes}
        key_of = {row: key for key, row in self.row_of.items() if key not in placed}
        groups = cluster(self.similarity, [self.rows(one.likes) for one in interests], [*key_of])
        return [[key_of[row] for row in group if row in key_of] for group in groups]


def _with_profile(
    former: Sequence[NamedInterest], written: Mapping[str, float], likes: _Likes
) -> list[NamedInterest]:
    """Last time's interests, then the profile's new ones. It may name one that was found."""
    known = list(former)
    for name, weight in written.items():
        same = (i for i, one in enumerate(known) if fold(name) in _names(one, written, name))
        if (place := next(same, len(known))) == len(known):
            known.append(NamedInterest(name=name))
        one = known[place]
        listed = [key for key, row in likes.keys.items() if likes.all.votes[row].interest == name]
        # Papers that joined it for what it said before may not fit what it says now.
        is_rewritten = one.written and not set(listed) & set(one.likes)
        known[place] = replace(
            one,
            name=name,
            written=True,
            renamed=one.renamed if one.name == name else "",
            likes=tuple(dict.fromkeys((*listed, *(() if is_rewritten else one.likes)))),
            weight=one.weight if one.file_weight == weight else weight,
            file_weight=weight,
        )
    return [one for one in known if not one.written or one.name in written]


def _names(interest: NamedInterest, written: Mapping[str, float], asker: str) -> set[str]:
    if interest.written and interest.name != asker and interest.name in written:
        return set()
    return {fold(interest.name), fold(interest.label)}


def _with_sentence(known: list[NamedInterest], likes: _Likes) -> list[NamedInterest]:
    """The profile's own `about` has an interest, which keeps its steering when it is edited."""
    votes, sentences = likes.core.votes, likes.core.sentences
    own = (key for key, row in likes.row_of.items() if sentences[row] and not votes[row].interest)
    if not (key := next(own, "")) or any(key in one.likes for one in known):
        return [replace(one, sentence=key if key in one.likes else "") for one in known]
    for place, one in enumerate(known):
        near = likes.similarity[likes.row_of[key], likes.rows(one.likes)]
        if one.sentence and (not len(near) or near.max() >= SAME_SENTENCE):
            edited = replace(one, sentence=key, likes=(key, *one.likes))
            return [*known[:place], edited, *known[place + 1 :]]
    fresh = NamedInterest(name="", likes=(key,), sentence=key)
    return [*(replace(one, sentence="") for one in known), fresh]


def _settled(known: list[NamedInterest], likes: _Likes) -> tuple[list[NamedInterest], set[str]]:
    """The interests with only their settled likes that are still there; and the loose likes."""
    settled, loose = [], set[str]()
    for one in known:
        # What the reader steered must stay as they saw it.
        free = set() if (one.is_steered or one.written) and one.name != OTHER else set(one.loose)
        loose |= free
        if keys := tuple(key for key in one.likes if key in likes.keys and key not in free):
            settled.append(replace(one, likes=keys, loose=()))
    return settled, loose


def _settle(interests: list[NamedInterest], new: set[str], likes: _Likes) -> list[NamedInterest]:
    """New likes join the interest that they fit, or found one if they are enough."""
    groups, least = likes.grouped(interests), max(LEAST, LEAST_SHARE * len(likes.row_of))
    found = []
    for group in groups[len(interests) :]:
        votes = sum(likes.core.votes[row].is_direct for row in likes.rows(group))
        if (keys := tuple(key for key in group if key in new)) and (
            votes >= LEAST or len(group) >= least
        ):
            found.append(NamedInterest(name="", likes=keys))
    return [
        replace(one, likes=(*one.likes, *(key for key in group if key in new)))
        for one, group in zip(interests, groups, strict=False)
    ] + found


def _with_loose(
    settled: list[NamedInterest], known: list[NamedInterest], likes: _Likes
) -> list[NamedInterest]:
    """Loose likes join an interest that is near, or stand in small interests, or under `OTHER`."""
    groups, small = list(map(tuple, likes.grouped(settled))), []
    homes = [likes.rows(one.likes) if one.weight > OLD else [] for one in settled]
    for group in sorted(groups[len(settled) :], key=lambda group: (-len(group), group)):
        similarity = likes.similarity[likes.rows(group)].mean(axis=0)
        near = [np.sort(similarity[rows])[-3:].sum() / 3 for rows in homes]
        if len(group) < LEAST and max(near, default=0) >= NEAR:
            groups[int(np.argmax(near))] += group
        else:
            small.append(group)
    interests = [
        replace(one, likes=one.likes + group, loose=group)
        for one, group in zip(settled, groups, strict=False)
    ]
    other = next((one for one in known if one.name == OTHER), NamedInterest(name=OTHER))
    room = MOST - len(settled)
    if other.is_steered:  # It keeps what the reader steered, and takes no new vote.
        shown = [group for group in small if not set(group) & set(other.likes)]
    elif len(small) <= (max(room, 1) if len(likes.keys) <= FEW else 1):
        shown = small
    else:
        shown = [group for group in small[: max(room - 1, 0)] if group[1:]]
    interests += [NamedInterest(name="", likes=group, loose=group) for group in shown]
    strays = tuple(key for group in small if group not in shown for key in group)
    return [*interests, replace(other, likes=strays, loose=strays)] if strays else interests


def _with_the_rest(interests: list[NamedInterest], likes: _Likes) -> list[NamedInterest]:
    """Likes outside the core go to the interest of their three nearest likes."""
    placed = {key for one in interests for key in one.likes}
    if not (rest := {key: row for key, row in likes.keys.items() if key not in placed}):
        return interests
    similarity = likes.core.documents.tfidf_similarity(likes.all.documents.take([*rest.values()]))
    near = [
        np.sort(similarity[likes.rows(one.likes)], axis=0)[-3:].sum(axis=0) for one in interests
    ]
    homes, keys = np.argmax(near, axis=0), np.array(list(rest))
    grown = []
    for place, one in enumerate(interests):
        more = tuple(keys[homes == place].tolist())
        loose = one.loose + more if one.loose == one.likes else one.loose
        grown.append(replace(one, likes=one.likes + more, loose=loose))
    return grown


def _named(
    interests: list[NamedInterest], former: Sequence[NamedInterest], likes: _Likes
) -> list[NamedInterest]:
    """With the most typical like first. An interest whose likes are the same keeps its words."""
    unchanged = {frozenset(one.likes): one for one in former if one.name not in ("", OTHER)}
    taken, named = [name for one in interests for name in (one.name, one.renamed) if name], []
    for place, one in enumerate(interests):
        before = unchanged.get(frozenset(one.likes))
        if before and not one.name and not before.written and before.name not in taken:
            interests[place] = replace(one, name=before.name, words=before.words)
            taken.append(before.name)
    for one in interests:
        core = [key for key in one.likes if key in likes.row_of]
        core = [core[place] for place in best_first(likes.among(likes.rows(core)).sum(axis=1))]
        one = replace(one, likes=tuple(dict.fromkeys((*core, *one.likes))))
        if core and one.name != OTHER and not (one.name and frozenset(one.likes) in unchanged):
            own, name = naming.Vocabulary(likes.core.documents, likes.rows(core)), one.name
            if not (one.written or (name and one.is_steered) or own.still_fits(name)):
                first = likes.core.documents.papers[likes.row_of[core[0]]]
                is_short = len(core) == 1 and len(first.text) <= SHORT_SENTENCE
                name = ("" if is_short else own.name(taken)) or name or first.heading
                name += f" ({len(taken)})" if name in taken and name != one.name else ""
                taken.append(name)
            one = replace(one, name=name, words=own.leading_phrases())
        named.append(one)
    return named
