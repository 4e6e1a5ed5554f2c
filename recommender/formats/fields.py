"""The fields of an entry, and the many names that exports give them."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from recommender.text import fold

Fields = dict[str, list[str]]
"""An entry's values as written, under the field names of `COLUMNS`.

A format whose syntax has already parted names or tags gives them as `people` and `tag`.
"""

_NUMERIC = frozenset({"doi", "arxiv", "pmid", "issn", "year", "date", "added"})
_CUMULATIVE = frozenset(
    {"identifiers", "doi", "arxiv", "pmid", "url", "note", "issn", "categories", "kind"}
    | {"tag", "tags"}
)


class FieldNames:
    """A format's names for each field, the most trusted first. Case and punctuation are free."""

    def __init__(self, **names: str) -> None:
        self._fields = {
            _key(name): (rank, field)
            for field, spellings in names.items()
            for rank, name in enumerate(spellings.split(","))
        }
        # The entries of a file mostly have the same names.
        self._plan = lru_cache(maxsize=256)(self._places)

    def field(self, name: str) -> str:
        """The field that goes by this name, or nothing."""
        return self._fields.get(_key(name), (0, ""))[1]

    def gather(self, pairs: Iterable[tuple[str, Sequence[str]]]) -> Fields:
        """Collect values under our fields. Of several names for one, the most trusted wins."""
        named = list(pairs)
        fields: Fields = {}
        for index, field in self._plan(tuple(name for name, _ in named)):
            blanks = ("",) if field == "id" else _BLANKS
            values = map(str.strip, named[index][1])
            present = [one for one in values if len(one) > 30 or one.lower() not in blanks]
            if field in _NUMERIC:
                # Chinese and Japanese keyboards type full-width digits.
                present = [unicodedata.normalize("NFKC", one) for one in present]
            if present and field not in fields:
                fields[field] = present
            elif present and field in _CUMULATIVE:
                fields[field] += present
        return fields

    def _places(self, names: tuple[str, ...]) -> list[tuple[int, str]]:
        """The place and field of each known name, the most trusted first."""
        keys = enumerate(map(_key, names))
        known = sorted((*self._fields[key], index) for index, key in keys if key in self._fields)
        return [(index, field) for _, field, index in known]


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return fold(name).replace(" ", "") if not name.startswith("%") else name


_BLANKS = frozenset(
    {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "[]", "<na>"}
    | {"[no abstract available]", "no abstract available", "no abstract available.", "no abstract"}
    | {"[no author name available]", "[anonymous]", "[no title available]"}
)


def first(fields: Fields, field: str) -> str:
    return next(iter(fields.get(field, ())), "")


# The keys of JSON files and the columns of sheets.
COLUMNS = FieldNames(
    id="id, paper id",
    title="title, article title, document title, paper title, item title, primary title, "
    "title primary, TI, T1, dc.title, work title, study title, titles, paper name, article name, "
    "paper, article, titel, titre, titulo, titolo, tytuł, название, タイトル, 제목, "
    "标题, 题名, 题目, 论文标题, 篇名, Title-题名, display name, original title",
    abstract="abstract, abstract note, abstract text, paper abstract, notes abstract, AB, N2, "
    "dc.description.abstract, abstracts, summary, description, dc.description, text, "
    "zusammenfassung, resume, resumen, resumo, аннотация, 摘要, Summary-摘要, original abstract",
    authors="author full names, AF, authors, author, author(s), author names, author name, "
    "author string, author list, authors primary, primary authors, first authors, AU, A1, "
    "authorships.author.display_name, authorships.raw_author_name, dc.contributor.author, "
    "creators, creator, dc.creator, contributors, autor, autoren, autores, autori, autorzy, "
    "auteurs, auteur, авторы, 著者, 저자, 作者, Author-作者, first author",
    identifiers="identifiers, identifier, ids, external ids",
    doi="doi, DI, DO, item doi, doi link, doi url, digital object identifier, prism.doi, "
    "dc.identifier.doi, ids.doi",
    arxiv="arxiv, arxiv id, arxiv number, eprint",
    pmid="pmid, pubmed id, PM, pubmed, medline pmid, ids.pmid",
    url="url, link, urls, links, UR, paper url, article url, document url, abs, entry id, "
    "arxiv url, arxiv link, doi/url, url/doi, full text link, external url, plink, "
    "primary_location.landing_page_url, dc.identifier.uri, pdf, pdf url, pdf link, 链接",
    note="extra, note, number, archive location",
    venue="venue, journal full, journal, "
    "container title, publication title, source title, journal/book, SO, "
    "JF, T2, JO, journal name, journal title, full journal, periodical full, periodical, "
    "source title/anthology title, primary_location.source.display_name, host_venue.display_name, "
    "publication, publication name, prism.publicationName, pub title, booktitle, "
    "proceedings title, secondary title, title secondary, parent title, conference, "
    "conference name, event title, periodical abbrev, zeitschrift, revista, revue, 期刊, "
    "Source-文献来源",
    issn="issn, eissn, SN, EI, issns, issn/isbn, primary_location.source.issn_l",
    year="year, publication year, PY, pub year, published year, year published, "
    "year of publication, jahr, annee, ano, 年份, Year-年",
    month="month, published month",
    day="day",
    date="date, issued, publication date, published, date published, published date, pub date, "
    "date of publication, published at, online date, dc.date.issued, prism.coverDate, PD, datum, "
    "fecha, 日期",
    added="added, date added, added on, added at",
    kind="kind, item type, document type, DT, doctype, doctypes, type, publication type, "
    "reference type, content type, document identifier",
    tags="tags, manual tags, automatic tags, keywords, keyword, author keywords, DE, labels, "
    "labels named, folders named, groups, 关键词, Keyword-关键词",
    categories="primary category, primary class, categories, category",
    published_as="published as, journal ref",
    withdrawn="withdrawn",
    code_url="code url",
)
