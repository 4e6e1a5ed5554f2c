"""The services' replies. One parser for each shape serves the live source and the saved file."""

from recommender.formats.reading import Reading


def read_json(document: object) -> Reading | None:
    """Read a service's JSON reply: `None` if it is none, and `FormatError` if it is an error."""
    from recommender.formats.replies import biorxiv, catalogues, fields, pubmed, zotero

    shapes = (
        (biorxiv.matches, biorxiv.read),
        (catalogues.is_crossref, catalogues.read_crossref),
        (catalogues.is_europepmc, catalogues.read_europepmc),
        (catalogues.is_openalex, catalogues.read_openalex),
        (catalogues.is_openreview, catalogues.read_openreview),
        (pubmed.matches, pubmed.read),
        (catalogues.is_semanticscholar, catalogues.read_semanticscholar),
        (zotero.matches, zotero.read),
    )
    for matches, read in shapes:
        try:
            if matches(document):
                return read(document)
        except (LookupError, TypeError, AttributeError):
            continue  # it only looked like this service's
    if isinstance(document, dict) and "error" in document and len(document) <= 4:
        said = document.get("message") or document["error"]
        if said and not {"title", "abstract", "papers"} & document.keys():
            raise fields.service_error("The service", said)
    return None


def read_xml(data: bytes, name: str) -> Reading | None:
    """Read a service's XML reply: `None` if it is none, and `FormatError` if it is an error."""
    from recommender.formats import markup
    from recommender.formats.replies import arxiv, proceedings, pubmed

    readers = {
        "OAI-PMH": arxiv.read_oai,
        "collection": proceedings.read_anthology,
        "PubmedArticleSet": pubmed.read_articles,
        "eFetchResult": pubmed.read_articles,
        "eSearchResult": pubmed.read_search_xml,
    }
    reader = readers.get(markup.root_name(data))
    return reader(data, name) if reader else None
