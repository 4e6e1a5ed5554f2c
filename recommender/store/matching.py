"""Whether two records are the same paper: their match keys, and the checks on a match."""

import re
from collections.abc import Iterator

from recommender.names import same_person, surname
from recommender.paper import Paper, short_hash
from recommender.text import fold

# How many words it takes for equal texts to mean the same paper.
TELLING_ABSTRACT = 30
TELLING_WITHIN_FILE = 8
TELLING_TITLE = 4
TITLE_START = 5
EXACT, PRINTED, START = "exact:", "id:", "title:start:"

# A chapter's own DOI goes on after the ISBN.
_BOOK_DOI = re.compile(r"doi:.*97[89](?:[-.]?\d){10}(?:\.001\.0001)?")


def identity_keys(paper: Paper) -> list[str]:
    """The match keys that make two records one paper, wherever they come from."""
    names = list(paper.identifiers)
    abstract, title = fold(paper.abstract), fold(paper.title)
    if word_count(abstract) >= TELLING_ABSTRACT:
        names.append(f"abstract:{short_hash(abstract)}")
    if title and paper.authors and (author := surname(paper.authors[0])):
        names.append(f"title:{short_hash(title, author)}")
    return names


def title_start_keys(paper: Paper) -> list[str]:
    """The match key that joins a title that was cut short, as by Scholar, to the whole one."""
    words = fold(paper.title).split()
    if len(words) <= TITLE_START or not paper.authors:
        return []
    return [START + short_hash(*words[:TITLE_START], surname(paper.authors[0]), length=12)]


def entry_keys(paper: Paper, source: int) -> list[str]:
    """The match keys of an entry that has no identifier, such as an "Editorial"."""
    if paper.identifiers:
        return []
    record = (paper.title, paper.abstract, paper.url, paper.given_id, str(paper.year))
    names = [f"record:{short_hash(*record, *paper.authors)}"]
    if paper.entry_key:
        names.append(f"entry:{short_hash(str(source), paper.entry_key)}")
    return names


def text_key(paper: Paper) -> str:
    """Recognises a feed's entry by its text, should it have no identifier and its link change."""
    text = fold(paper.text)
    if paper.identifiers or word_count(text) < TELLING_TITLE:
        return ""
    return short_hash(text, *paper.authors)


def feed_keys(paper: Paper, source: int) -> list[str]:
    """`text_key` as a match key, which holds within one feed."""
    return [f"text:{short_hash(str(source), key)}"] if (key := text_key(paper)) else []


def printed_key(printed_id: str) -> str:
    """The key by which commands find a paper under a printed id. It merges nothing."""
    return PRINTED + short_hash(printed_id)


def exact_key(paper: Paper) -> str:
    """The match key that is equal only for the very same record."""
    plain = (paper.title, paper.abstract, paper.url, paper.venue, paper.issn, paper.published_as)
    entry = (paper.given_id, paper.entry_key, paper.kind, paper.date, paper.added, paper.year)
    lists = (paper.authors, paper.identifiers, paper.categories, paper.tags)
    return EXACT + short_hash(*plain, *map(str, (*entry, paper.withdrawn)), *map("\n".join, lists))


def may_share_author(one: Paper, other: Paper) -> bool:
    """Whether nothing says that the first authors differ. A middle name may be left out."""
    if not (one.authors and other.authors):
        return True
    ours, theirs = one.authors[0], other.authors[0]
    if surname(ours) == surname(theirs) and fold(ours).split()[:1] == fold(theirs).split()[:1]:
        return True
    return same_person(ours, theirs) or same_person(theirs, ours)


def confirms(key: str, one: Paper, other: Paper) -> bool:
    """Whether two records that share this key are one paper."""
    if key.startswith(START):
        return may_share_author(one, other) and (_is_cut(one, other) or _is_cut(other, one))
    if key.startswith("title:"):
        return not _are_namesakes(one, other)
    return not (key.startswith("doi:") and _are_parts_of_one_book(key, one, other))


def is_book_doi(identifier: str) -> bool:
    return bool(_BOOK_DOI.fullmatch(identifier))


def _is_cut(short: Paper, whole: Paper) -> bool:
    return short.title.endswith(("…", "...")) and fold(whole.title).startswith(fold(short.title))


def _are_parts_of_one_book(doi: str, one: Paper, other: Paper) -> bool:
    """Whether two records with one DOI are different chapters, and not one paper retitled."""
    ours, theirs = fold(one.title), fold(other.title)
    if ours in theirs or theirs in ours:
        return False
    if is_book_doi(doi):
        return True
    is_translated = ours.isascii() != theirs.isascii()
    if is_translated or _overlap(ours, theirs) > 0.6 or one.identifiers[0] != other.identifiers[0]:
        return False
    if one.has_abstract and other.has_abstract and _overlap(one.abstract, other.abstract) < 0.3:
        return True
    return "chapter" in (one.kind, other.kind) or not may_share_author(one, other)


def _overlap(one: str, other: str) -> float:
    """The share of the shorter text's words that the longer one has too."""
    ours, theirs = set(fold(one).split()), set(fold(other).split())
    return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)


def _are_namesakes(one: Paper, other: Paper) -> bool:
    """Whether two papers with one title and surname differ, as two "Editorials" do."""
    if not may_share_author(one, other):
        return True
    if word_count(fold(one.title)) >= TELLING_TITLE:
        return False
    if one.year and other.year and abs(one.year - other.year) > 1:
        return True
    ours, theirs = (
        {name.partition(":")[0]: name for name in paper.identifiers} for paper in (one, other)
    )
    return any(theirs.get(scheme, name) != name for scheme, name in ours.items())


def same_by_title(owned: Paper, other: Paper) -> bool:
    """Whether two papers with one title, of which one lacks authors, count as the same."""
    if owned.authors and other.authors:
        return False
    is_bare_title = not (owned.abstract or owned.authors or owned.identifiers)
    return word_count(fold(owned.title)) >= TELLING_TITLE - 1 - is_bare_title


def edit_keys(paper: Paper) -> Iterator[tuple[str, ...]]:
    """Looser keys, which find an entry again within its own file after it was edited."""
    title, abstract = fold(paper.title), fold(paper.abstract)
    if word_count(abstract) >= TELLING_WITHIN_FILE:
        yield ("abstract", abstract)
    if word_count(title) >= TELLING_TITLE - 1:
        yield ("title", title)
    if paper.authors and abstract:
        yield ("authors", abstract, *paper.authors)


def word_count(folded: str) -> int:
    if folded.isascii():
        return folded.count(" ") + bool(folded)
    # Chinese and Japanese words are about two characters long, with no space between them.
    return len(folded.split()) + sum("\u3040" <= letter <= "\u9fff" for letter in folded) // 2
