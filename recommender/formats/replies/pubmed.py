"""PubMed's E-utilities: the ids of a search, and the articles of a fetch."""

import datetime as dt
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from recommender.errors import FormatError
from recommender.formats import markup
from recommender.formats.boilerplate import without_notices
from recommender.formats.markup import words
from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.notices import NOTICE
from recommender.paper import Paper
from recommender.text import clean, tidy

_RETRACTED = {"D016441", "RetractionIn"}
_NOTICES = {"D016440", "D016425", "RetractionOf", "ErratumFor", "ExpressionOfConcernFor"}


def matches(document: Any) -> bool:
    return isinstance(document, dict) and "esearchresult" in document


def read(document: Any) -> Reading:
    """The results of a search, as papers that have only an identifier."""
    if error := document.get("error") or document["esearchresult"].get("ERROR"):
        raise fields.service_error("PubMed", error)
    result = document["esearchresult"]
    reading = fields.collect_json(result["idlist"], _identified, "PubMed search")
    unknown = [term for terms in (result.get("errorlist") or {}).values() for term in terms]
    reading.warnings += _unknown_terms(unknown)
    return reading


def read_search_xml(data: bytes, name: str) -> Reading:
    document = markup.split(data, name, "Id")
    envelope = markup.envelope(document, name)
    if error := words(envelope, "ERROR"):
        raise fields.service_error(f"{name}: PubMed", error)
    reading = fields.collect_xml(
        document, lambda text: _identified(words(markup.element(text))), "PubMed search"
    )
    reading.warnings += _unknown_terms([words(term) for term in envelope.findall("ErrorList/*")])
    return reading


def read_articles(data: bytes, name: str) -> Reading:
    document = markup.split(data, name, "PubmedArticle|PubmedBookArticle")
    if document.root == "eFetchResult":
        raise fields.service_error(f"{name}: PubMed", words(markup.envelope(document, name)))
    if document.root != "PubmedArticleSet":
        raise FormatError(f"{name} sent something other than articles. Try again later.")
    return fields.collect_xml(document, _article, "PubMed XML")


def _unknown_terms(terms: list[str]) -> list[str]:
    return [f"PubMed does not know “{tidy(term)}”. Check the query's spelling." for term in terms]


def _identified(pmid: object) -> Paper:
    names = fields.distinct(fields.named("pmid", pmid))
    return Paper(identifiers=names, url=fields.page_of(names))


def _article(text: str) -> Paper:
    record = markup.element(text)
    is_book = record.tag == "PubmedBookArticle"
    article = record.find("BookDocument" if is_book else "MedlineCitation/Article")
    if article is None:
        raise fields.NoPaper("holds no article")
    # The paths are exact, since each cited reference has ids of its own.
    doi = words(record, "*/ArticleIdList/ArticleId[@IdType='doi']") or words(
        article, "ELocationID[@EIdType='doi']"
    )
    names = fields.distinct(fields.named("pmid", words(record, "*/PMID")), fields.named("doi", doi))
    types = {words(kind) for kind in article.findall("PublicationTypeList/*")}
    # Types are told by their codes, since their names change.
    codes = {kind.get("UI") for kind in article.findall("PublicationTypeList/*")}
    codes |= {one.get("RefType") for one in record.findall("*/CommentsCorrectionsList/*")}
    kind = "chapter" if is_book else "preprint" if "Preprint" in types else "article"
    titles = map(partial(words, article), ("ArticleTitle", "VernacularTitle", "Book/BookTitle"))
    abstract = article.findall("Abstract/AbstractText") or record.findall(
        "*/OtherAbstract[1]/AbstractText"
    )
    return Paper(
        title=clean(next((t for t in titles if t and t != "[Not Available]."), "")),
        abstract=without_notices(clean(" ".join(map(_section, abstract)))),
        authors=tuple(filter(None, map(_name, article.findall("AuthorList/Author")))),
        url=fields.page_of(names),
        identifiers=names,
        venue=tidy(words(article, "Journal/Title")),
        issn=words(article, "Journal/ISSN"),
        year=fields.year(words(article, ".//PubDate/*")),
        withdrawn=bool(codes & _RETRACTED) or "Retracted Publication" in types,
        references=fields.reference_list(
            name for one in record.iterfind(".//ReferenceList/Reference") for name in _cited(one)
        ),
        date=_listed(record),
        kind=NOTICE if codes & _NOTICES else kind,
    )


def _cited(reference: Element) -> tuple[str, ...]:
    """A reference's identifiers, or else its text."""
    found = (
        fields.named(scheme, words(reference, f"ArticleIdList/ArticleId[@IdType='{kind}']"))
        for scheme, kind in (("pmid", "pubmed"), ("doi", "doi"))
    )
    return fields.distinct(*found) or (tidy(words(reference, "Citation")),)


def _section(part: Element) -> str:
    label = part.get("Label", "")
    return f"{label}: {words(part)}" if label not in ("", "UNLABELLED") else words(part)


def _name(person: Element) -> str:
    given = words(person, "ForeName") or words(person, "Initials")
    rest = (words(person, part) for part in ("LastName", "Suffix", "CollectiveName"))
    return tidy(" ".join((given, *rest)))


def _listed(record: Element) -> dt.date | None:
    days = (record.find(f"*/History/*[@PubStatus='{status}']") for status in ("entrez", "pubmed"))
    written = ("-".join(words(day, part) for part in ("Year", "Month", "Day")) for day in days)
    return next(filter(None, map(fields.day, written)), None)
