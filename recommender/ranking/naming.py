"""Names groups of papers by the phrases that each shares and the others lack."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from recommender.paper import Paper
from recommender.ranking.phrases import Phrase, Words, phrases_of, spelling, telling, terms_of

TITLES, ABSTRACTS = 80, 6
"""So many of a group's are read, the most typical first."""
MOST_PHRASES = 6
IN_ABSTRACT = 0.4
"""What a phrase counts in a paper whose title lacks it."""
BY_LENGTH = (0.2, 1.0, 1.15, 1.1)
"""One word is seldom a subject, and is in more papers than any phrase that holds it."""
SECOND = 0.2
"""A second phrase is added if what it adds has this share of the first one's merit."""
STILL_APT = 0.35
"""A name is kept while it has this share of the best phrase's merit."""
SEPARATOR = ", "

Rarity = Callable[[str], float]
"""A term's inverse document frequency."""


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

    def merits(self, others: Sequence["Vocabulary"], rarity: Rarity) -> dict[Words, float]:
        """The best first. A phrase of one paper counts only where the papers share none."""
        shared = [words for words, uses in self.uses.items() if len(uses) > 1]
        merits = {}
        for words in shared or self.uses:
            uses = self.uses[words].values()
            times = sum(use.times for use in uses)
            whole = sum(use.ends for use in uses) / times
            whole *= (0.2 + sum(use.starts for use in uses) / times) ** 0.5
            usage = sum(1 if use.in_title else IN_ABSTRACT for use in uses)
            own = self.share(words)
            distinct = own / (own + sum(other.share(words) for other in others))
            rare = max(map(rarity, telling(words)), default=0)
            length = BY_LENGTH[min(len(words), len(BY_LENGTH)) - 1]
            repeated = (times / len(uses)) ** 0.3
            merits[words] = usage * whole**0.5 * distinct * rare * length * repeated
        return dict(sorted(merits.items(), key=lambda item: -item[1]))

    def written(self, words: Words) -> str:
        """As most of the papers spell it, in the plural if several do."""
        uses = self.uses[words].items()
        forms = Counter(spelling(use.written, self.papers[row]) for row, use in uses)
        return max(forms, key=lambda form: forms[form] * (2 if form.endswith("s") else 1))


def describe(
    groups: Sequence[Sequence[Paper]], former: Sequence[str], rarity: Rarity
) -> list[tuple[str, list[str]]]:
    """Each group's name and leading phrases. It keeps its `former` name while that still fits."""
    vocabularies = [Vocabulary(papers) for papers in groups]
    taken = {terms_of(name) for name in former}
    described = []
    for own, name in zip(vocabularies, former, strict=True):
        merits = own.merits([other for other in vocabularies if other is not own], rarity)
        leading = _unlike_each_other(merits)
        kept = max(merits.get(terms_of(part), 0) for part in name.split(SEPARATOR))
        if not name or kept < STILL_APT * max(merits.values(), default=0):
            name = _name(own, leading, merits, taken) or name or own.papers[0].heading
            taken.add(terms_of(name))
        described.append((name, [own.written(words) for words in leading[:MOST_PHRASES]]))
    return described


def _name(
    own: Vocabulary, leading: list[Words], merits: dict[Words, float], taken: set[Words]
) -> str:
    if not leading:
        return ""
    first, *rest = leading
    covered = own.uses[first].keys()

    def gain(words: Words) -> float:
        return merits[words] * len(own.uses[words].keys() - covered) / len(own.uses[words])

    alone = own.written(first)
    seconds = sorted(rest, key=gain, reverse=True)[:3]
    pairs = [alone + SEPARATOR + own.written(words) for words in seconds]
    is_enough = len(first) > 1 and max(map(gain, seconds), default=0) < SECOND * merits[first]
    names = [alone, *pairs] if is_enough else [*pairs, alone]
    return next((name for name in names if terms_of(name) not in taken), "")


def _unlike_each_other(merits: dict[Words, float]) -> list[Words]:
    """The best phrases, without those that only repeat or abbreviate a better one."""
    chosen: list[Words] = []
    for words in list(merits)[: 10 * MOST_PHRASES]:
        if not any(overlap(words, other) for other in chosen):
            chosen.append(words)
    return chosen


def overlap(one: Words, other: Words) -> bool:
    short, long = sorted((one, other), key=len)
    initials = "".join(word[:1] for word in long)
    abbreviates = len(long) > 1 and any(
        len(word) > 1 and word.removesuffix("s") in initials for word in short
    )
    shared = telling(one) & telling(other)
    return abbreviates or shared in (telling(one), telling(other)) or len(shared) > 1
