"""What kind of thing an entry is, and whether it is a paper at all."""

import re
from functools import lru_cache

from recommender.paper import Paper
from recommender.text import fold

_KINDS = {
    "article": "article, article-journal, journal article, JOUR, EJOUR, JFULL, INPR, J, review, "
    "letter, editorial, electronic article, periodical, research article",
    "preprint": "preprint, posted-content, unpublished, UNPB, manuscript, unpublished work",
    "conference": "conference, inproceedings, paper-conference, conference paper, CONF, CPAPER, "
    "proceedings paper, proceedings-article, conference proceedings, meeting abstract, C",
    "book": "book, mvbook, booklet, collection, edited book, monograph, EBOOK, EDBOOK, B",
    "proceedings": "proceedings, mvproceedings",
    "chapter": "chapter, inbook, incollection, book section, book chapter, CHAP, ECHAP",
    "thesis": "thesis, phdthesis, mastersthesis, dissertation, THES",
    "report": "report, techreport, RPRT, manual, standard, STAND, working paper",
    "webpage": "webpage, online, electronic, www, ELEC, WEB, blog, blog post, post, post-weblog, "
    "forum post, encyclopedia article, entry-encyclopedia, ENCYC",
    "news": "news, article-newspaper, article-magazine, newspaper article, magazine article, MGZN",
    "dataset": "dataset, DATA",
    "software": "software, computer program, COMP",
    "patent": "patent, PAT",
    "image": "image, artwork, graphic, figure, ART",
    "recording": "video, video recording, audio recording, film, motion_picture, song, podcast, "
    "SOUND, MPCT",
    "attachment": "attachment, annotation",
    "other": "other, misc, GEN, generic, document",
}
_KIND_OF = {
    fold(name).replace(" ", ""): kind for kind, names in _KINDS.items() for name in names.split(",")
}
_PREPRINT_SERVER = re.compile(r"\b(?:arxiv|biorxiv|medrxiv|chemrxiv|corr)\b", re.IGNORECASE)
_BARRIER = re.compile(
    r"(?:(?:please )?(?:sign|log) ?(?:in|on)(?: (?:to|with|required|page)\b.*)?|single sign.on"
    r"|shibboleth authentication request|just a moment|attention required|access denied"
    r"|(?:error )?40[134](?: (?:not found|forbidden|error))?|(?:page )?not found|forbidden"
    r"|are you a (?:robot|human)|captcha|redirecting|loading|(?:\w+ )?snapshot"
    r"|(?:[\w.]+ ){0,2}full text(?: pdf)?|cookies? (?:absent|disabled|not supported))[.!?…]*",
    re.IGNORECASE,
)
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|tiff?|bmp)(?:$|\?| \()|\(\w+ Image, \d+", re.I)
_SCHOLARLY_LINK = re.compile(
    r"\.pdf\b|openreview|aclanthology|proceedings|papers\.n|jmlr|ieeexplore|sciencedirect|jstor|"
    r"ssrn|semanticscholar|thecvf|eprint|dl\.acm|/pmc|hal\.science|/(?:articles?|paper|abs)/"
)


@lru_cache(maxsize=1024)
def _known(written: str) -> str:
    return _KIND_OF.get(fold(written.split(";")[0]).replace(" ", ""), "")


def kind_of(written: list[str], venue: str, identifiers: tuple[str, ...]) -> str:
    """The common name of an entry's type. Exports call a preprint an article, or anything."""
    kind = next(filter(None, map(_known, written)), "other" if written else "")
    only_on_arxiv = bool(identifiers) and all(name.startswith("arxiv:") for name in identifiers)
    is_preprint = _PREPRINT_SERVER.search(venue) or (only_on_arxiv and not venue)
    return "preprint" if is_preprint and kind in ("article", "other", "webpage", "report") else kind


def why_no_paper(paper: Paper) -> str:
    """The reason to set an entry aside, if there is one."""
    if not (paper.title or paper.abstract or paper.identifiers):
        return "a link with no arXiv id or DOI" if paper.url else "no title, abstract or identifier"
    if paper.identifiers or (paper.authors and paper.abstract):
        return ""
    if not paper.authors and len(paper.abstract) < 300 and _is_barrier(paper.title):
        return "a sign-in, error or download page"
    if paper.kind == "attachment":
        return "an attachment"
    if paper.kind == "image" or _IMAGE.search(paper.title) or _IMAGE.search(paper.url):
        return "an image"
    is_page = paper.kind == "webpage" or (paper.kind == "other" and paper.url)
    if is_page and not paper.authors and not _SCHOLARLY_LINK.search(paper.url):
        return "a bookmark, with no author or identifier"
    return ""


def _is_barrier(title: str) -> bool:
    """Whether this is the title of a page that a browser saved in place of the paper."""
    parts = re.split(r" [-|–—·:] ", title)
    return any(_BARRIER.fullmatch(part) for part in (parts[0], parts[-1]))
