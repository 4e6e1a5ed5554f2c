"""XML: saved feeds, saved replies and EndNote libraries, but neither pages nor OPML."""

import re

from recommender.errors import FormatError
from recommender.formats import endnote, limits
from recommender.formats.reading import Reading

MARK = re.compile(
    r"\A\s*(?:<!--(?s:.{0,5000}?)-->\s*){0,5}<(?:\?xml|!doctype|"
    r"(?:html|head|body|rss|feed|rdf:RDF|opml|xml|PubmedArticleSet|OAI-PMH)[\s>])",
    re.IGNORECASE,
)

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL)
_TAG = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<(/?)[A-Za-z][^<>]*?(/?)>", re.DOTALL)


def decode_declared(data: bytes) -> str:
    """The text of XML that names an encoding of its own, and keeps to it."""
    match = re.match(rb"<\?xml[^>]*encoding=[\"'](?!(?i:utf))([\w-]+)", data[:200])
    try:
        return data.decode(match[1].decode()) if match and not _is_utf8(data) else ""
    except (LookupError, ValueError):
        return ""


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def read_text(text: str, name: str) -> Reading:
    root = next((match[1] for match in _ROOT.finditer(text) if match[1]), "").lower()
    _refuse_other_documents(text, root, name)
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text)
    if root == "xml" or root == "records":
        return _read_endnote(text, name)
    from recommender.formats import feed, replies

    data = text.encode(errors="replace")
    if root in ("rss", "feed", "rdf"):
        return feed.read(data, name)
    if reply := replies.read_xml(data, name):
        return reply
    raise FormatError(
        f"{name} is XML of a kind that holds no papers (<{root}>). Export it as BibTeX, RIS or CSV."
    )


def _refuse_other_documents(text: str, root: str, name: str) -> None:
    if root in ("html", "head", "body") or re.match(r"\s*<!doctype (?:html|netscape)", text, re.I):
        raise FormatError(
            f"{name} is a web page (HTML), not a list of papers. "
            "Use the site's export or feed, or paste the abstracts in a text file."
        )
    if root == "opml":
        raise FormatError(
            f"{name} is OPML, a list of feeds and not of papers. "
            "Add each xmlUrl in it to the profile's sources, as `- feed: URL`."
        )
    if "<!ENTITY" in text:
        raise FormatError(
            f"{name} declares XML entities, which can expand without limit. Remove its DOCTYPE."
        )
    depth = 0
    for tag in _TAG.finditer(text):
        depth += -1 if tag[1] else tag[2] == ""
        if depth > limits.NESTING:
            raise limits.too_deep(name)


def _read_endnote(text: str, name: str) -> Reading:
    from defusedxml import ElementTree

    try:
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError) as error:
        raise FormatError(f"{name} is broken XML ({error}). Export it again.") from None
    return endnote.read_xml(root, text, name)
