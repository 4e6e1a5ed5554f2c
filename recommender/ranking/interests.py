"""A reader's separate interests."""

from dataclasses import dataclass

import numpy as np

from recommender.ranking import terms
from recommender.ranking.taste import Taste


@dataclass(frozen=True, slots=True)
class Interest:
    label: str
    words: list[str]
    examples: list[int]


def interests(taste: Taste) -> list[Interest]:
    found = []
    for name in dict.fromkeys(e.interest for e in taste.examples if e.liked):
        members = [i for i, e in enumerate(taste.examples) if e.liked and e.interest == name]
        table = taste.documents.terms
        spelt = {
            terms.key(w): w for i in members for w in terms.words(taste.documents.papers[i].text)
        }
        best = np.argsort(-table.rows[members].sum(axis=0))[:5]
        words = [spelt[key] for key in table.keys[best].tolist() if key in spelt]
        found.append(Interest(name or ", ".join(words[:3]), words, members))
    return found
