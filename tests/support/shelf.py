"""Small made-up papers on three topics, and readers of them."""

import json
from dataclasses import replace
from datetime import date

from recommender.paper import Paper
from recommender.profile import load_profile
from recommender.reader.readers import open_reader
from recommender.store import listings
from recommender.store.deduplication import Deduplicator
from recommender.store.tables import PUBLIC

TOPICS = {
    "conformal": "conformal prediction coverage calibration quantile exchangeability intervals "
    "miscoverage nonconformity marginal validity uncertainty",
    "protein": "protein folding residue enzyme ligand binding peptide crystallography mutation "
    "docking catalytic structure",
    "robot": "robot grasping manipulation gripper locomotion actuator tactile trajectory torque "
    "quadruped teleoperation kinematics",
}
FILLER = "We show that this is so and that it can be done by more than one of those that are here"


def paper(topic, number, **fields):
    """Papers of a topic share some words, and none is a near-copy of another."""
    words = TOPICS[topic].split()
    shared = [words[(number * 5 + step) % len(words)] for step in range(6)]
    own = [f"{topic[:3]}{chr(97 + number % 26)}{chr(97 + number // 26)}x{c}" for c in "abcdefg"]
    identifier = f"2606.{list(TOPICS).index(topic) + 1}{number:04}"
    made = Paper(
        title=f"{' '.join(words[:2]).capitalize()} by {own[0]}",
        abstract=f"A study of {' '.join(shared)}. {FILLER}: {' '.join(own)}.",
        authors=(f"Author {own[1].capitalize()}",),
        url=f"https://arxiv.org/abs/{identifier}",
        identifiers=(f"arxiv:{identifier}",),
        categories=("cs.LG",),
        date=date(2026, 6, 9),
    )
    return replace(made, **fields)


def papers(each=8):
    return [paper(topic, number) for topic in TOPICS for number in range(each)]


def write_papers(path, some):
    records = (
        {"id": p.id, "title": p.title, "abstract": p.abstract, "authors": p.authors}
        if p.given_id or p.identifiers
        else {"title": p.title, "abstract": p.abstract, "authors": p.authors}
        for p in some
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def inline(*some):
    return [{"title": one.title, "abstract": one.abstract} for one in some]


def write_profile(path, **keys):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(keys, default=str))  # JSON is YAML
    return path


def reader_of(workspace, path, **keys):
    return open_reader(workspace, load_profile(write_profile(path, **keys)))


def announce(workspace, some, key="arxiv:cs.LG", owner=PUBLIC, revise=True):
    """Store papers as a fetch would have; gives their keys."""
    with workspace.store.write() as db:
        source = listings.source_for(db, owner, key, key)
        source.succeeded_at = now = workspace.clock()
        keys = Deduplicator(db, owner, now, source.id, revise).add(some)
        listings.add(db, source, some, keys, now)
    return keys


def ids(results):
    return [pick.paper.id for pick in results.papers]
