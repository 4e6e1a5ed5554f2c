"""Names a group of papers by phrases that most of them share and the reader's other likes lack."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from recommender.paper import Paper
from recommender.ranking import terms
from recommender.ranking.arrays import Mask, cells_of
from recommender.ranking.documents import Documents
from recommender.ranking.phrases import (
    Phrase,
    Words,
    overlap,
    phrases_of,
    spelling,
    telling,
    terms_of,
)

TITLES, ABSTRACTS = 80, 6
"""Phrases are taken from so many of a group's, the most typical first."""
CONTENDERS = 40
MOST_PHRASES, MOST_IN_NAME = 6, 3
IN_ABSTRACT = 0.4
"""What a phrase counts in a paper whose title lacks it."""
BY_LENGTH = (0.2, 1.0, 1.15, 1.1)
"""One word is seldom a subject, and is in more papers than any phrase that holds it."""
RAREST = 5.0
"""A rarer term counts no more than this, or a name that two papers coined would win."""
ENOUGH = 3.0
"""How much more a phrase is worth that makes a name true with no further one."""
STILL_FITS = 0.4
"""A name is kept while it is true of this share, so that a vote or two do not change it."""
SEPARATOR = ", "


class Vocabulary:
    """The phrases of some `rows` of a reader's likes."""

    def __init__(self, likes: Documents, rows: list[int]) -> None:
        self._likes, self._rows = likes, rows
        papers = [likes.papers[row] for row in rows[:TITLES]]
        self._papers = [*papers[:ABSTRACTS], *(Paper(title=p.heading) for p in papers[ABSTRACTS:])]
        self._uses: dict[Words, dict[int, Phrase]] = defaultdict(dict)
        for row, paper in enumerate(self._papers):
            for words, phrase in phrases_of(paper).items():
                self._uses[words][row] = phrase
        # A phrase of one paper counts only where the papers share none.
        shared = [words for words, uses in self._uses.items() if len(uses) > 1]
        contenders = sorted(shared or self._uses, key=self._usage, reverse=True)[:CONTENDERS]
        self._merits = {words: self._usage(words) * self._rarity(words) for words in contenders}
        self._best = sorted(contenders, key=lambda words: -self._merits[words])

    def still_fits(self, name: str) -> bool:
        """Whether enough of the papers have all the words of one of the name's phrases."""
        having = [self._having(terms_of(part))[self._rows] for part in name.split(SEPARATOR)]
        return bool(name) and bool(np.any(having, axis=0).mean() > STILL_FITS)

    def name(self, taken: Sequence[str]) -> str:
        """The best phrase, and as many more as make the name true of most papers. May be empty."""
        in_use = {terms_of(part) for other in taken for part in other.split(SEPARATOR)}
        having = {w: self._having(w)[self._rows] for w in self._best if w not in in_use}
        covered, chosen = np.zeros(len(self._rows), bool), list[Words]()

        def worth(words: Words) -> float:
            gain, whole = (having[words] & ~covered).mean(), (having[words] | covered).mean()
            return float(self._merits[words] * gain * (ENOUGH if whole > 0.5 else 1))

        while having and covered.mean() <= 0.5 and len(chosen) < MOST_IN_NAME:
            best = max(having, key=worth)
            covered |= having.pop(best)
            having = {words: rows for words, rows in having.items() if not overlap(words, best)}
            chosen.append(best)
        return SEPARATOR.join(map(self._written, chosen))

    def leading_phrases(self) -> tuple[str, ...]:
        """The best phrases, without those that only repeat or abbreviate a better one."""
        chosen: list[Words] = []
        for words in self._best:
            if len(chosen) < MOST_PHRASES and not any(overlap(words, other) for other in chosen):
                chosen.append(words)
        return tuple(map(self._written, chosen))

    def _usage(self, words: Words) -> float:
        """High for a whole phrase that many of the papers use often, and in their titles."""
        uses = self._uses[words].values()
        times = sum(use.times for use in uses)
        whole = 0.01 + sum(use.ends for use in uses) / times
        whole *= (0.2 + sum(use.starts for use in uses) / times) ** 0.5
        usage = sum(1 if use.in_title else IN_ABSTRACT for use in uses)
        length = BY_LENGTH[min(len(words), len(BY_LENGTH)) - 1]
        return float(usage**1.2 * whole**0.5 * length * (times / len(uses)) ** 0.3)

    def _rarity(self, words: Words) -> float:
        """High if neither ordinary papers nor the other likes have the phrase's words."""
        having, background = self._having(words), self._likes.background
        keys = np.array(list(map(terms.key, telling(words))), np.uint32)
        share = max(background.shares[background.columns(keys)].min(initial=1), 1e-6)
        return float(
            min(1 - np.log(share), RAREST) ** 2 * having[self._rows].sum() / max(having.sum(), 1)
        )

    def _having(self, words: Words) -> Mask:
        """By like: whether it has all the words."""
        keys = np.array(list(map(terms.key, terms.content_words(" ".join(words)))), np.uint32)
        having = np.ones(len(self._likes), bool)
        for column in self._likes.background.columns(keys).tolist():
            having &= (
                np.bincount(cells_of(self._likes.by_term, column)[0], minlength=len(having)) > 0
            )
        return having

    def _written(self, words: Words) -> str:
        """As most abstracts spell it, but in lower case or the plural if some do."""
        uses = [(use.written, self._papers[row]) for row, use in self._uses[words].items()]
        in_prose = [(written, paper) for written, paper in uses if written in paper.abstract]
        forms = Counter(spelling(*use) for use in in_prose or uses)
        return max(forms, key=lambda f: forms[f] * (1 + f.endswith("s")) * (1 + 3 * f.islower()))
