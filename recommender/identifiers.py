"""arXiv ids, DOIs and PMIDs: many spellings in, one canonical name out."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

_ARCHIVES = (
    "acc-phys|adap-org|alg-geom|ao-sci|astro-ph|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|"
    "comp-gas|cond-mat|cs|dg-ga|funct-an|gr-qc|hep-ex|hep-lat|hep-ph|hep-th|math-ph|math|mtrl-th|"
    "nlin|nucl-ex|nucl-th|patt-sol|physics|plasm-ph|q-alg|q-bio|quant-ph|solv-int|supr-con"
)
_MONTH = "(?:0[1-9]|1[0-2])"
# Four digits follow the dot through 2014, and five since: so an id that lost a zero is no id.
_NEW_ARXIV = rf"(?:0[7-9]|1[0-4]){_MONTH}\.\d{{4}}|(?:1[5-9]|[2-8]\d){_MONTH}\.\d{{5}}"
_ARXIV_PREFIX = (
    r"(?:arxiv|alphaxiv|ar5iv)\.org/(?:abs|pdf|html|format|ps|src|e-print|overview)/(?:arxiv:)?"
    r"|(?:huggingface\.co|hf\.co)/papers/|10\.48550/arxiv\.|oai:arxiv\.org:|abs/"
    r"|arxiv(?: ?id| e-prints?)?[ :./_-]{0,3}"
)
_MENTION = re.compile(
    rf"""(?<![a-z0-9])(?:
        (?:(?P<named>(?-x:{_ARXIV_PREFIX}))|(?<![./=$-]))
        (?:(?P<new>(?(named)\d{{4}}\.\d{{4,5}}|(?:{_NEW_ARXIV})))
          |(?P<archive>{_ARCHIVES})(?:\.[a-z-]{{2,20}})?/(?P<old>\d\d{_MONTH}\d{{3}}))
        (?:v\d+)?(?:\.pdf)?(?![a-z0-9%]|\.\d)
      | (?P<label>doi(?:\.org/|[ :]{{0,3}}))?
        (?P<doi>10\.(?(label)\d{{1,9}}|\d{{4,9}})(?:\.\d+)?(?:/|%2f)[!#-\[\]-z~]{{1,300}})
      | (?:pmid[ :=]{{0,3}}|pubmed(?:\ id)?:\ ?|pubmed\.ncbi\.nlm\.nih\.gov/|pubmed\.gov/
          |nih\.gov/(?:m/)?pubmed/(?:\?term=)?|europepmc\.org/(?:abstract|article)/med/|info:pmid/)
        0*(?P<pmid>[1-9]\d{{0,8}})(?!\d)
      | nature\.com/articles/
        (?P<nature>s\d{{5}}-\d{{3}}-\d{{4,5}}-\w|d\d{{5}}-\d{{3}}-\d{{5}}-\w|n[a-z]+\.?\d{{3,}})
    )""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_HINT = re.compile(r"\d(?:\.\d|\d{4})|(?i:pmid|pubmed|/med/|nature\.com)")
"""A quick test that rules out most texts before the slow pattern is tried."""
_CANONICAL = re.compile(r"arxiv:[0-9]{4}\.[0-9]{4,5}")
_URL = re.compile(r"(?:[a-z]+://|(?:[\w-]+\.)+[a-z]{2,}/)\S+", re.IGNORECASE)
_RXIV_DOI = re.compile(r"10\.(?:1101|64898)/(?:\d{4}\.\d\d\.\d\d\.)?\d{6,8}(?=v\d|\.[a-z]|$)")
_PAGE_OF_DOI = re.compile(
    r"(?:\.pdf|/(?:full|abstract|e?pdf|meta|html|fulltext(?:\.html)?|summary|references))?/?$"
)
_DOI_END = re.compile(r"\]\(|[,;](?=10\.\d{4}|http|doi)|</|[?`]|&\w+[=;]|#[a-z]")
_SUBJECT = re.compile(r" ?\[[a-zA-Z.-]+\]$")
_CLOSERS = {")": "(", "]": "[", ">": "<"}


class Mention(NamedTuple):
    identifier: str
    start: int
    end: int


def parse(text: str) -> str | None:
    """The identifier that the whole text is, or that it holds as a link. A bare integer is none."""
    if _CANONICAL.fullmatch(text):
        return text
    if text.isascii() and not _HINT.search(text):
        return None
    text = unicodedata.normalize("NFKC", text).replace("\u200b", "").replace("\\_", "_")
    text = _SUBJECT.sub("", text.strip()).lstrip("<{\"'").rstrip("}\"'")
    text = re.sub(r"^doi:? *(?=http)", "", text, flags=re.IGNORECASE)
    text = re.sub(r"^(?=\d{4}\.\d{5})", "arxiv:", text)
    found = next(mentions(text), None)
    if found is None:
        return None
    is_whole = found.start == 0 and not text[found.end :].strip(".,;/> ")
    return found.identifier if is_whole or _URL.fullmatch(text) else None


def find(text: str) -> list[str]:
    """Every identifier in free text, in order, without repeats."""
    return list(dict.fromkeys(found.identifier for found in mentions(text)))


def mentions(text: str) -> Iterator[Mention]:
    """Every identifier in free text, with its place."""
    if not _HINT.search(text):
        return
    position = 0
    while match := _MENTION.search(text, position):
        position = match.end()
        if match["new"]:
            identifier = f"arxiv:{match['new']}"
        elif match["old"]:
            identifier = f"arxiv:{match['archive'].lower()}/{match['old']}"
        elif match["pmid"]:
            identifier = f"pmid:{match['pmid']}"
        elif match["nature"]:
            identifier = f"doi:10.1038/{match['nature'].lower()}"
        else:
            written = _without_punctuation(match["doi"])
            position = match.start("doi") + len(written)
            identifier = _doi(written)
        if identifier:
            yield Mention(identifier, match.start(), position)


def link(identifier: str) -> str:
    """The identifier's page."""
    scheme, _, name = identifier.partition(":")
    return {
        "arxiv": f"https://arxiv.org/abs/{name}",
        "doi": f"https://doi.org/{quote(name, safe='/:;()')}",
        "pmid": f"https://pubmed.ncbi.nlm.nih.gov/{name}/",
    }.get(scheme, "")


def _without_punctuation(doi: str) -> str:
    """The DOI without the closing brackets and stops that belong to the sentence around it."""
    doi = _DOI_END.split(doi, maxsplit=1)[0]
    while doi[-1] in ".,;:'*!(<[" or (
        doi[-1] in _CLOSERS and doi.count(doi[-1]) > doi.count(_CLOSERS[doi[-1]])
    ):
        doi = doi[:-1]
    return doi


def _doi(written: str) -> str:
    doi = _without_punctuation(unquote(written).lower())
    if preprint := _RXIV_DOI.match(doi):
        return f"doi:{preprint[0]}"
    doi = _PAGE_OF_DOI.sub("", doi)
    # Oxford's links add an article number to the DOI.
    doi = re.sub(r"^(10\.1093/[a-z]+/[a-z]+\d+)/\d{6,}.*", r"\1", doi)
    if not re.fullmatch(r"[\d.]+/[!-~]+", doi):
        return ""
    if doi.startswith("10.48550/arxiv."):
        return parse(doi.removeprefix("10.48550/arxiv.")) or ""
    return f"doi:{doi}"
