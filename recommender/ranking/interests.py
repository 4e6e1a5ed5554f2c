"""Sorts a reader's likes into named interests, which change as little as the likes allow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from recommender.interest import NamedInterest, like_key
from recommender.ranking import naming, terms
from recommender.ranking.clusters import Group, cluster
from recommender.ranking.training import TrainingSet
from recommender.text import fold

MOST_GROUPED = 300
"""The rest of a larger library joins the interests of these, by TF-IDF."""
SHORT_SENTENCE = 50
"""An `about` of no more characters names its interest better than any part of it would."""


def regroup(
    training: TrainingSet,
    embedded: TrainingSet,
    written: Mapping[str, float],
    former: Sequence[NamedInterest] = (),
) -> list[NamedInterest]:
    """Every like belongs to exactly one. The largest comes first.

    `embedded` is the part of `training` that has vectors, or all of it if none has. `written`
    has the weight of each interest that the profile names.
    """
    likes = training.take(np.flatnonzero(training.liked))
    core = embedded.take(np.flatnonzero(embedded.liked))
    core = core.take(core.essential(MOST_GROUPED))
    known = _with_profile(former, written, likes)
    groups = cluster(
        core.documents.similarity(core.documents),
        _seeds(core, known, former),
        lambda rows: naming.has_subject([core.documents.papers[row] for row in rows]),
    )
    groups.sort(key=lambda group: -len(group.rows))
    home_of = {key: one for one in known for key in one.likes}
    interests = []
    for group in groups:
        listed = [core.votes[row] for row in group.rows if core.votes[row].interest in written]
        before = NamedInterest(name="") if group.origin is None else known[group.origin]
        keys = dict.fromkeys(like_key(core.votes[row]) for row in group.rows)
        interests.append(
            replace(home_of[like_key(listed[0])] if listed else before, likes=tuple(keys))
        )
    interests = _with_the_rest(interests, groups, core, likes, home_of)
    return sorted(_named(interests, groups, core), key=lambda one: -len(one.likes))


def _with_profile(
    former: Sequence[NamedInterest], written: Mapping[str, float], likes: TrainingSet
) -> list[NamedInterest]:
    """Last time's interests, then the profile's new ones. It may name one that was found."""
    known = list(former)
    for name, weight in written.items():
        same = (i for i, one in enumerate(known) if fold(name) in _names(one, written, name))
        if (place := next(same, len(known))) == len(known):
            known.append(NamedInterest(name=name))
        one = known[place]
        listed = [like_key(vote) for vote in likes.votes if vote.interest == name]
        # Papers that joined it for what it said before may not fit what it says now.
        is_rewritten = one.written and not set(listed) & set(one.likes)
        known[place] = replace(
            one,
            name=name,
            written=True,
            renamed=one.renamed if one.name == name else "",
            likes=(*listed, *(() if is_rewritten else one.likes)),
            weight=one.weight if one.file_weight == weight else weight,
            file_weight=weight,
        )
    return [replace(o, likes=()) if o.written and o.name not in written else o for o in known]


def _names(interest: NamedInterest, written: Mapping[str, float], asker: str) -> set[str]:
    if interest.written and interest.name != asker and interest.name in written:
        return set()
    return {fold(interest.name), fold(interest.label)}


def _seeds(
    core: TrainingSet, known: list[NamedInterest], former: Sequence[NamedInterest]
) -> list[Group]:
    place_of = {key: place for place, one in enumerate(known) for key in one.likes}
    seeds = [
        Group([], place if place < len(former) else None, o.written or o.is_steered, not o.weight)
        for place, o in enumerate(known)
    ]
    for row, vote in enumerate(core.votes):
        if (place := place_of.get(like_key(vote))) is not None:
            seeds[place].rows.append(row)
            seeds[place].fixed |= bool(core.sentences[row])
        elif core.sentences[row]:
            seeds.append(Group([row], fixed=True))
    return seeds


def _with_the_rest(
    interests: list[NamedInterest],
    groups: list[Group],
    core: TrainingSet,
    likes: TrainingSet,
    home_of: Mapping[str, NamedInterest],
) -> list[NamedInterest]:
    members = [list(one.likes) for one in interests]
    placed = {key for keys in members for key in keys}
    rest = {key: row for row, v in enumerate(likes.votes) if (key := like_key(v)) not in placed}
    if not rest:
        return interests
    similarity = core.documents.tfidf_similarity(likes.documents.take(list(rest.values())))
    nearest = np.argmax([np.sort(similarity[g.rows], axis=0)[-3:].mean(axis=0) for g in groups], 0)
    place_of = {one.name: place for place, one in enumerate(interests)}
    for key, place in zip(rest, nearest.tolist(), strict=True):
        members[place_of.get(home_of[key].name, place) if key in home_of else place].append(key)
    return [replace(one, likes=tuple(keys)) for one, keys in zip(interests, members, strict=True)]


def _named(
    interests: list[NamedInterest], groups: list[Group], core: TrainingSet
) -> list[NamedInterest]:
    background, papers = core.documents.background, core.documents.papers

    def rarity(term: str) -> float:
        places, known = terms.look_up(np.array([terms.key(term)], np.uint32), background.keys)
        return float(background.idf[places[0]] if known[0] else background.idf.max())

    vocabularies = [naming.Vocabulary([papers[row] for row in group.rows]) for group in groups]
    taken = [name for one in interests for name in (one.name, one.renamed) if name]
    named = []
    for one, group, own in zip(interests, groups, vocabularies, strict=True):
        merits = own.merits([other for other in vocabularies if other is not own], rarity)
        name, first = one.name, papers[group.rows[0]]
        if not (one.written or one.is_steered or naming.is_apt(name, merits)):
            is_short = len(group.rows) == 1 and len(first.text) <= SHORT_SENTENCE
            name = "" if is_short else naming.name(own, merits, taken)
            name = name or one.name or first.heading
            taken.append(name)
        named.append(replace(one, name=name, words=naming.leading_phrases(own, merits)))
    return named
