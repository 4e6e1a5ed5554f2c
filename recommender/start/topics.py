"""Sources that suit a reader's topic, found by searching arXiv, PubMed and bioRxiv for it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice, pairwise

from recommender.paper import Paper
from recommender.sources import Http, pubmed

MOST_WORDS = 8
MOST_IN_A_QUERY = 5
MOST_HITS = 600
"""In a month. A phrase that PubMed finds more often is too broad to follow."""
_MOST_TITLES = 15


def telling_words(texts: Sequence[str]) -> list[str]:
    words = Counter(word for text in texts for run in _runs(text) for word in run)
    return [word for word, _ in words.most_common(MOST_WORDS)]


def is_biomedical(http: Http, likes: Sequence[Paper]) -> bool:
    """Whether PubMed has half of these papers, by their identifiers or a sample of the titles."""
    known = sum(any(name.startswith("pmid:") for name in like.identifiers) for like in likes)
    if likes and 2 * known >= len(likes):
        return True
    titles = [[word for run in _runs(like.title) for word in run][:7] for like in likes]
    sample = [words for words in titles if len(words) >= 4][-_MOST_TITLES:]
    query = " OR ".join(f"({' AND '.join(f'{word}[ti]' for word in words)})" for words in sample)
    return bool(sample) and 2 * pubmed.search(http, query, 0)[0] >= len(sample)


def pubmed_query(http: Http, texts: Sequence[str], today: date) -> str:
    """The commonest phrases of these texts that PubMed finds neither never nor too often."""
    pairs = Counter(
        " ".join(pair) for text in texts for run in _runs(text) for pair in pairwise(run)
    )
    least = 2 if len(texts) > 2 else 1
    phrases = [phrase for phrase, count in pairs.most_common(MOST_WORDS) if count >= least]
    terms = (f'"{phrase}"[tiab]' for phrase in phrases or telling_words(texts))
    month = today - timedelta(days=30), today
    usable = (term for term in terms if 0 < pubmed.search(http, term, 0, month)[0] <= MOST_HITS)
    return " OR ".join(islice(usable, MOST_IN_A_QUERY))


def _runs(text: str) -> Iterator[list[str]]:
    """The words of each stretch between punctuation and stop words."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = re.findall(r"\w+|[^\w\s-]", text.lower())
    marked = (
        w if w.isalnum() and len(w) > 2 and w not in ENGLISH_STOP_WORDS else "|" for w in words
    )
    return map(str.split, " ".join(marked).split("|"))
