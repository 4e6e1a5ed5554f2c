"""Where a paper's PDF and its code are, as far as its record tells. No service is asked."""

import re

from recommender.paper import Paper
from recommender.text import tidy

# The page of a paper, and the address of its PDF.
_PDF_OF_PAGE = (
    (r"openreview\.net/(?:forum|pdf)\?id=([\w-]+).*", "https://openreview.net/pdf?id={}"),
    (
        r"aclanthology\.org/(\d{4}\.[\w-]+\.\d+|[A-Z]\d\d-\d{4})/?",
        "https://aclanthology.org/{}.pdf",
    ),
)
_PDF = re.compile(r"https?://\S+\.pdf(?:\?\S*)?", re.IGNORECASE)
_RXIV_DOI = re.compile(r"doi:(10\.(?:1101|64898)/(?:\d{4}\.\d\d\.\d\d\.)?(\d{6,8}))")

# It stops at the next link, and at a sentence that follows its full stop without a space.
_PATH = r"(?:(?!https?:|\.[A-Z][a-z]+[ :])[\w.~%+=?#&/-])"
_REPOSITORY = re.compile(
    r"(?<![\w.@-])(?:www\.)?((?i:git(?:hub|ee)\.com|gitlab(?:\.[a-z-]+){1,4}|bitbucket\.org"
    rf"|codeberg\.org|anonymous\.4open\.science)/[\w.-]+/\w{_PATH}*)",
    re.ASCII,
)
_LINK = re.compile(rf"https?://\w{_PATH}+", re.ASCII)
_CODE = re.compile(r"\b(?:codes?|codebase|implementations?|software)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.!?;] |https?://")
_CODE_IS_AT = re.compile(r"\b(?:available|released?|found|accessible|provided?|at)\b|: *$")


def pdf_link(paper: Paper) -> str:
    """The address of the paper's PDF, or nothing. A preprint's comes first, since it is free."""
    for name in () if paper.withdrawn else paper.identifiers:
        if name.startswith("arxiv:"):
            return f"https://arxiv.org/pdf/{name.removeprefix('arxiv:')}"
        if doi := _RXIV_DOI.fullmatch(name):
            server = "medrxiv" if len(doi[2]) == 8 else "biorxiv"
            return f"https://www.{server}.org/content/{doi[1]}.full.pdf"
    for page, pdf in _PDF_OF_PAGE:
        if found := re.fullmatch(rf"https?://(?:www\.)?{page}", paper.url):
            return pdf.format(found[1])
    return pdf_among(paper.pdf_url, paper.url)


def pdf_among(*urls: str) -> str:
    return next((url for url in map(tidy, urls) if _PDF.fullmatch(url)), "")


def code_link(paper: Paper) -> str:
    return code_in(paper.abstract) or code_in(f"Code: {paper.code_url}")


def code_in(text: str) -> str:
    """A repository that the text names, or else any page at which it says that the code is."""
    text = text.replace("\\_", "_")

    def lead_up(link: re.Match[str]) -> str:
        before = text[max(link.start() - 200, 0) : link.start()]
        return _CLAUSE_END.split(re.sub(r"https?://$", "", before))[-1]

    # A paper may name the tools that it builds on before its own code.
    if repositories := list(_REPOSITORY.finditer(text)):
        best = max(repositories, key=lambda link: bool(_CODE.search(lead_up(link))))
        return f"https://{best[1].rstrip('.?#&')}"
    for link in _LINK.finditer(text):
        words = lead_up(link)
        is_cut_off = re.fullmatch(r"https?://(www\.)?github(\.com)?\W*([\w-]*/)?", link[0])
        if _CODE.search(words) and _CODE_IS_AT.search(words) and not is_cut_off:
            return link[0].rstrip(".?#&")
    return ""
