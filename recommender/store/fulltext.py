"""The full-text index: the terms that a paper is found by, and the queries for them.

Terms are made here and not by the database, so that SQLite's FTS5 and PostgreSQL's GIN index find
the same papers. A change to them needs a migration that indexes every paper again.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from sqlalchemy import delete, insert, text
from sqlmodel import Session, col

from recommender.names import first_last, surname
from recommender.paper import Paper, short_hash
from recommender.plurals import singular
from recommender.store.tables import IndexRow, chunks
from recommender.text import fold

Query = Sequence[Sequence[str]]
"""A paper matches if it has a term of every group. `a b` asks for both, and `a*` for a prefix."""

LONGEST_WORD = 40
SHORTEST_PREFIX = 4
MOST_WORDS = 2000  # of an abstract, which may be a whole paper
# Thai, Japanese, Chinese and Korean do not mark every word off, so each character is a term.
UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7a3])")


def tokens(written: str) -> list[str]:
    """Its words in order, without case, accents or apostrophes."""
    folded = fold(written.replace("'", "").replace("’", ""))
    if not folded.isascii():
        folded = UNSPACED.sub(r" \1 ", unicodedata.normalize("NFC", folded))
    return [word[:LONGEST_WORD] for word in folded.split()]


def words(written: str) -> list[str]:
    """Its tokens in the singular. Names keep their s: Adams is not Adam."""
    return list(map(singular, tokens(written)))


def spellings(name: str) -> tuple[str, str]:
    """Müller is also written Mueller."""
    return name, unicodedata.normalize("NFD", name).replace("\u0308", "e").replace("ø", "oe")


def name_words(name: str) -> set[str]:
    return {word for spelling in spellings(name) for word in tokens(spelling)}


def title_term(title: str) -> str:
    return "title:" + short_hash(*words(title), length=12)


def name_term(name: str) -> str:
    """The same whether the family name comes first or last."""
    return "name:" + short_hash(*sorted(tokens(name)), length=12)


def initial_terms(name: str) -> list[str]:
    """What most ways to write a name share: its first initial and its surname."""
    return [
        "by:" + short_hash(fold(first_last(one))[:1], surname(one), length=12)
        for one in dict.fromkeys([name] if name.isascii() else spellings(name))
    ]


def link_term(url: str) -> str:
    page = re.sub(r"^(https?://)?(www\.)?|(\.html|\.pdf|/)?(#.*)?$", "", url.strip().lower())
    return "link:" + short_hash(page, length=12)


def in_title(word: str) -> str:
    return f"t:{word}"


def in_name(word: str) -> str:
    return f"a:{word}"


def in_heading(written: str) -> Query:
    """Each of the words is in the title or in an author's name."""
    plain, other = map(tokens, spellings(written))
    forms = zip(words(written), plain, other, strict=False)
    return [[in_title(word), *map(in_name, names)] for word, *names in forms]


def loosely(wanted: Sequence[str], in_heading: bool) -> Query:
    """Finds at least the papers of which `holds` is true, for a word with up to one hyphen."""
    field = "t:" if in_heading else ""

    def terms(word: str) -> list[str]:
        star = "*" * (len(word) >= SHORTEST_PREFIX)
        halves = [(word[:cut], word[cut:]) for cut in range(1, len(word))] if star else []
        both = (f"{field}{a} {field}{b}{'*' * (len(b) >= SHORTEST_PREFIX)}" for a, b in halves)
        return [field + word + star, *both, *[in_name(word) + star] * in_heading]

    return [terms(word) for word in wanted]


def holds(query: str, *texts: str) -> bool:
    """Whether each word of the query is in the texts or begins a word there, hyphens or not."""
    written = " ".join(texts)
    found = f" {' '.join(words(written) + words(written.replace('-', '')))} "
    return any(
        all(f" {word}{' ' * (len(word) < SHORTEST_PREFIX)}" in found for word in words(spelling))
        for spelling in (query, query.replace("-", ""))
    )


def terms_of(paper: Paper) -> set[str]:
    title = words(paper.title)
    return {
        *title,
        *words(paper.abstract)[:MOST_WORDS],
        *map(in_title, title),
        *(in_name(word) for name in paper.authors for word in name_words(name)),
        *map(name_term, paper.authors),
        *(term for name in paper.authors for term in initial_terms(name)),
        title_term(paper.title),
        *map(link_term, filter(None, [paper.url])),
    }


def index(db: Session, papers: Mapping[int, Paper]) -> None:
    """Enter new or revised papers, by their keys. A deleted paper takes its terms with it."""
    for keys in chunks(sorted(papers), 500):
        db.exec(delete(IndexRow).where(col(IndexRow.paper).in_(keys)))
        rows = [{"paper": key, "terms": " ".join(sorted(terms_of(papers[key])))} for key in keys]
        # One statement for all, since FTS5 writes a segment of its index after each.
        db.exec(insert(IndexRow).values(rows))


def matching(db: Session, query: Query, most: int) -> list[int]:
    """The keys of the newest papers that match, whoever owns them."""
    connection = db.connection()
    if connection.dialect.name == "sqlite":
        quote, prefix, both, either = '"', "*", " AND ", " OR "
        sql = "SELECT rowid FROM paper_index_fts(:query) ORDER BY rowid DESC LIMIT :most"
    else:
        quote, prefix, both, either = "'", ":*", " & ", " | "
        # The planner takes the vector for cheap, and would compute it for every row.
        connection.execute(text("SET LOCAL enable_seqscan = off"))
        sql = """SELECT paper FROM paper_index
            WHERE array_to_tsvector(string_to_array(terms, ' ')) @@ CAST(:query AS tsquery)
            ORDER BY paper + 0 DESC LIMIT :most"""

    def quoted(term: str) -> str:
        return quote + term.removesuffix("*") + quote + prefix * term.endswith("*")

    # In both databases, "and" binds more tightly than "or".
    groups = (either.join(both.join(map(quoted, one.split())) for one in group) for group in query)
    written = both.join(f"({group})" for group in groups)
    return list(connection.scalars(text(sql), {"query": written, "most": most}))
