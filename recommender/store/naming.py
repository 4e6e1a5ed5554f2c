"""The names by which a paper is recognised when it comes again."""

from recommender.names import surname
from recommender.paper import Paper, short_hash
from recommender.text import fold

TELLING_ABSTRACT = 30  # words
TELLING_TITLE = 4


def identity_names(paper: Paper) -> list[str]:
    """Two records that share one of these are one paper, wherever they come from."""
    names = list(paper.identifiers)
    abstract, title = fold(paper.abstract), fold(paper.title)
    if word_count(abstract) >= TELLING_ABSTRACT:
        names.append(f"abstract:{short_hash(abstract)}")
    if title and paper.authors and (author := surname(paper.authors[0])):
        names.append(f"title:{short_hash(title, author)}")
    return names


def entry_names(paper: Paper, source: int) -> list[str]:
    """These recognise an entry that has too little text or no identifier, such as "Editorial"."""
    if paper.identifiers:
        return []
    record = (paper.title, paper.abstract, paper.url, paper.given_id, str(paper.year))
    names = [f"record:{short_hash(*record, *paper.authors)}"]
    if paper.entry_key:
        names.append(f"entry:{short_hash(str(source), paper.entry_key)}")
    return names


def printed_name(printed_id: str) -> str:
    """Lets commands find a paper by an id that was printed. It merges nothing."""
    return f"id:{short_hash(printed_id)}"


def are_namesakes(one: Paper, other: Paper) -> bool:
    """An author's "Editorial" of May is not their "Editorial" of June."""
    if word_count(fold(one.title)) >= TELLING_TITLE:
        return False
    ours, theirs = (
        {name.partition(":")[0]: name for name in paper.identifiers} for paper in (one, other)
    )
    return any(theirs.get(scheme, name) != name for scheme, name in ours.items())


def word_count(folded: str) -> int:
    if folded.isascii():
        return folded.count(" ") + bool(folded)
    # Chinese and Japanese words are about two characters long, with no space between them.
    return len(folded.split()) + sum("\u3040" <= letter <= "\u9fff" for letter in folded) // 2
