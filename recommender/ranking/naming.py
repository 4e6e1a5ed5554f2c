"""Names groups of papers by the phrases that each shares and the others lack."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from recommender.paper import Paper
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
"""So many of a group's are read, the most typical first."""
MOST_PHRASES = 6
IN_ABSTRACT = 0.4
"""What a phrase counts in a paper whose title lacks it."""
BY_LENGTH = (0.2, 1.0, 1.15, 1.1)
"""One word is seldom a subject, and is in more papers than any phrase that holds it."""
RAREST = 5.0
"""A rarer term counts no more than this, or a name that two papers coined would win."""
SECOND = 0.2
"""A second phrase is added if what it adds has this share of the first one's merit."""
STILL_APT = 0.35
"""A name is kept while it has this share of the best phrase's merit."""
SEPARATOR = ", "

Rarity = Callable[[str], float]
"""A term's inverse document frequency."""
Merits = dict[Words, float]
"""How well each phrase names a group, the best first."""


class Vocabulary:
    """The phrases of one group of papers."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        titles = [Paper(title=p.heading) for p in papers[ABSTRACTS:TITLES]]
        self.papers = [*papers[:ABSTRACTS], *titles]
        self.uses: dict[Words, dict[int, Phrase]] = defaultdict(dict)
        for row, paper in enumerate(self.papers):
            for words, phrase in phrases_of(paper).items():
                self.uses[words][row] = phrase

    def share(self, words: Words) -> float:
        return len(self.uses.get(words, ())) / len(self.papers)

    def merits(self, others: Sequence["Vocabulary"], rarity: Rarity) -> Merits:
        """A phrase of one paper counts only where the papers share none."""
        shared = [words for words, uses in self.uses.items() if len(uses) > 1]
        merits = {}
        for words in shared or self.uses:
            uses = self.uses[words].values()
            times = sum(use.times for use in uses)
            whole = 0.01 + sum(use.ends for use in uses) / times
            whole *= (0.2 + sum(use.starts for use in uses) / times) ** 0.5
            usage = sum(1 if use.in_title else IN_ABSTRACT for use in uses)
            own = self.share(words)
            distinct = own / (own + sum(other.share(words) for other in others))
            rare = min(max(map(rarity, telling(words)), default=0), RAREST)
            length = BY_LENGTH[min(len(words), len(BY_LENGTH)) - 1]
            repeated = (times / len(uses)) ** 0.3
            merits[words] = usage**1.2 * whole**0.5 * distinct * rare * length * repeated
        return dict(sorted(merits.items(), key=lambda item: -item[1]))

    def written(self, words: Words) -> str:
        """As most abstracts spell it, but in lower case or the plural if some do."""
        uses = [(use.written, self.papers[row]) for row, use in self.uses[words].items()]
        in_prose = [(written, paper) for written, paper in uses if written in paper.abstract]
        forms = Counter(spelling(*use) for use in in_prose or uses)
        return max(forms, key=lambda f: forms[f] * (1 + f.endswith("s")) * (1 + 3 * f.islower()))


def has_subject(papers: Sequence[Paper]) -> bool:
    """Whether most of a few papers share a phrase, or a word of their titles."""
    return any(
        2 * sum(len(words) > 1 or use.in_title for use in uses.values()) > len(papers)
        for words, uses in Vocabulary(papers).uses.items()
    )


def is_apt(name: str, merits: Merits) -> bool:
    merit = max(merits.get(terms_of(part), 0) for part in name.split(SEPARATOR))
    return merit > STILL_APT * max(merits.values(), default=0)


def name(own: Vocabulary, merits: Merits, taken: Sequence[str]) -> str:
    """The best phrase, with a second if that names many of the other papers. Possibly empty."""
    in_use = {terms_of(part) for other in taken for part in other.split(SEPARATOR)}
    leading = _unlike_each_other(merits)
    if not (leading := [words for words in leading if words not in in_use]):
        return ""
    first, *rest = leading
    covered = own.uses[first].keys()

    def gain(words: Words) -> float:
        return merits[words] * len(own.uses[words].keys() - covered) / len(own.uses[words])

    second = max(rest, key=gain, default=None)
    if second and (len(first) == 1 or gain(second) >= SECOND * merits[first]):
        return own.written(first) + SEPARATOR + own.written(second)
    return own.written(first)


def leading_phrases(own: Vocabulary, merits: Merits) -> tuple[str, ...]:
    return tuple(map(own.written, _unlike_each_other(merits)[:MOST_PHRASES]))


def _unlike_each_other(merits: Merits) -> list[Words]:
    """The best phrases, without those that only repeat or abbreviate a better one."""
    chosen: list[Words] = []
    for words in list(merits)[: 5 * MOST_PHRASES]:
        if not any(overlap(words, other) for other in chosen):
            chosen.append(words)
    return chosen
