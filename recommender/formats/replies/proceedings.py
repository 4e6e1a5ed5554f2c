"""Whole proceedings: PMLR's index, the ACL Anthology's XML, and conferences' own pages."""

import html
import re
from functools import partial
from urllib.parse import urljoin

from recommender.formats import markup
from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.paper import Paper
from recommender.text import clean, from_html, tidy

ANTHOLOGY = "https://aclanthology.org"

_VOLUME = re.compile(r"- volume: *(\d+)\n(?: .*\n)*? +description: *(.*)")
_PAPER_LINK = re.compile(r"""<a [^<>]*href=["']([^"'<>]*hash/\w+-Abstract[\w-]*\.html)[^<>]*>""")
_BYLINE = re.compile(r"\s*<(?:i|span)\b[^<>]*>([^<>]*)")
_CVF_LINK = re.compile(r"""class=["']ptitle["']>[^"']{0,99}?<a href=["']([^"'<>]+)[^<>]*>""")
_CVF_AUTHOR = re.compile(r'name="query_author" value="([^"]*)"')
# An abstract may have several paragraphs, and the last may never be closed.
_ABSTRACT = re.compile(
    r"""(?:class=["']paper-abstract["']|id=["']abstract["']|<h\d[^<>]*>Abstract</h\d)\s*>"""
    r"(.*?)(?:</(?:section|div|main|body)>|<(?:h\d|footer)\b[^<>]*>|\Z)",
    re.DOTALL,
)


def pmlr_volumes(index: str) -> dict[int, str]:
    """Each volume's description. The index is not always valid YAML."""
    return {int(number): tidy(said).strip('"') for number, said in _VOLUME.findall(index)}


def read_anthology(data: bytes, name: str) -> Reading:
    """Read a collection of the ACL Anthology, without its retracted papers."""
    document = markup.split(data, name, "volume")
    collection = "".join(re.findall(r"""id=["']([\w.]+)""", document.head)[:1])
    reading = Reading(format="ACL Anthology", truncated=document.truncated)
    for volume in document.records:
        papers = markup.split(volume.text.encode(), name, "paper")
        part = "".join(re.findall(r"""id=["'](\w+)""", papers.head)[:1])
        to_paper = partial(_anthology_paper, collection, part)
        found = fields.collect_xml(papers, to_paper, reading.format)
        reading.papers += (paper for paper in found.papers if not paper.withdrawn)
        reading.skipped += found.skipped
    return reading


def _anthology_paper(collection: str, volume: str, text: str) -> Paper:
    year, _, venue = collection.partition(".")
    text = re.sub(r"</?tex-math>", "$", re.sub(r"<par\s*/>", " ", text))
    paper = markup.element(text)
    page = f"{ANTHOLOGY}/{collection}-{volume}.{paper.attrib['id']}/"
    names = (map(partial(markup.words, one), ("first", "last")) for one in paper.iter("author"))
    return Paper(
        title=clean(markup.words(paper, "title")),
        abstract=clean(markup.words(paper, "abstract")),
        authors=tuple(tidy(" ".join(parts)) for parts in names),
        url=page,
        identifiers=fields.distinct(fields.named("doi", markup.words(paper, "doi"))),
        venue=f"{venue.upper()} {year}",
        year=fields.year(year),
        kind="conference",
        withdrawn=any(paper.find(tag) is not None for tag in ("retracted", "removed")),
    )


def listed_papers(page: str, url: str) -> list[Paper]:
    """The titles and authors on a page of NeurIPS, ICLR or COLM, which lists no abstracts."""
    parts, papers = _PAPER_LINK.split(page), []
    for link, rest in zip(parts[1::2], parts[2::2], strict=True):
        title, _, after = rest.partition("</a>")
        byline = _BYLINE.match(after)
        names = from_html(html.unescape(byline[1])).split(",") if byline else []  # escaped twice
        address = urljoin(url, link)
        pdf = re.sub(r"/hash/(\w+)-Abstract(.*)html$", r"/file/\1-Paper\2pdf", address)
        authors = fields.distinct(*map(str.strip, names))
        papers.append(Paper(title=from_html(title), authors=authors, url=address, pdf_url=pdf))
    return papers


def cvf_papers(page: str, url: str) -> list[Paper]:
    """As `listed_papers`, for a meeting of the Computer Vision Foundation."""
    parts, papers = _CVF_LINK.split(page), []
    for link, rest in zip(parts[1::2], parts[2::2], strict=True):
        title, _, after = rest.partition("</a>")
        address = urljoin(url, link)
        pdf = re.sub(r"/html/([^/]+)html$", r"/papers/\1pdf", address)
        authors = fields.distinct(*map(from_html, _CVF_AUTHOR.findall(after)))
        papers.append(Paper(title=from_html(title), authors=authors, url=address, pdf_url=pdf))
    return papers


def abstract_on(page: str) -> str:
    found = _ABSTRACT.search(page)
    return from_html(found[1]) if found else ""
