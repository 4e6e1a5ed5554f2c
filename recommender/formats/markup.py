"""XML from strangers, read one record at a time, so that a broken record costs only itself."""

import html
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from recommender.errors import FormatError
from recommender.files import decode
from recommender.formats import limits

_PROLOG = re.compile(
    r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+", re.I | re.S
)
_ROOT = re.compile(r"<([\w:.-]+)")
NOT_IN_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_LOOSE_SIGN = re.compile(
    rf"{_CDATA}|<(?![\w/!?])|<(?=\d)"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:#\d{1,7};|#x[\da-fA-F]{1,6};|\w{1,30};)?",
    re.S,
)


class XmlRecord(NamedTuple):
    line: int
    text: str


class Document(NamedTuple):
    head: str
    """From the root's opening tag to the first record."""
    records: list[XmlRecord]
    tail: str
    """What follows the last whole record."""
    root: str
    truncated: bool
    cut_at: int
    """The line of a last record that never ends, or 0."""


def root_name(data: bytes) -> str:
    """The name of the outermost element, from the first bytes alone."""
    start = data[:4096].replace(b"\0", b"").decode("ascii", "ignore")
    match = _ROOT.match(start, _prolog_end(start))
    return match[1] if match else ""


def split(data: bytes, name: str, record: str) -> Document:
    """Cut a document at the elements whose name matches `record`."""
    text = decode(data, name)
    start = _prolog_end(text)
    if "<!ENTITY" in text[:start].upper():
        raise FormatError(
            f"{name} declares XML entities, which can expand without limit and are refused. "
            "Use a copy without its <!DOCTYPE> section."
        )
    root = match[1] if (match := _ROOT.match(text, start)) else ""
    spans = list(islice(_spans(text, start, record), limits.ENTRIES + 1))
    if len(spans) > limits.ENTRIES:
        raise limits.too_many(name)
    records, line, counted = [], 1, 0
    for begin, end in spans:
        line, counted = line + text.count("\n", counted, begin), begin
        records.append(XmlRecord(line, _mend(text[begin:end])))
    first, last = (spans[0][0], spans[-1][1]) if spans else (len(text), len(text))
    after = last if spans else start
    is_closed = re.search(rf"</{re.escape(root)}\s*>", text[after:])
    is_closed = is_closed or re.fullmatch(r"<[^<>]*/>\s*", text[start:first])
    cut = None if is_closed else re.compile(rf"<(?:{record})[\s>]").search(text, after)
    cut_at = text.count("\n", 0, cut.start()) + 1 if cut else 0
    head, tail = _mend(text[start:first]), _mend(text[last:])
    return Document(head, records, tail, root, not is_closed, cut_at)


def element(text: str) -> Element:
    """Parse without a prolog, and so without entities. Names keep their prefixes as written."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None
    return builder.close()


def envelope(document: Document, name: str) -> Element:
    """What surrounds the records. It is empty where the document breaks off."""
    try:
        return Element("") if document.truncated else element(document.head + document.tail)
    except ValueError:
        raise FormatError(f"{name} is damaged XML. Fetch it again.") from None


def is_well_formed(text: str) -> bool:
    try:
        expat.ParserCreate().Parse(text, True)
    except expat.ExpatError:
        return False
    return True


def words(parent: Element | None, path: str = ".") -> str:
    """All the text in the first element at `path`, that of inline elements included."""
    found = None if parent is None else parent.find(path)
    return "" if found is None else "".join(found.itertext()).strip()


def _prolog_end(text: str) -> int:
    match = _PROLOG.match(text)
    return match.end() if match else 0


def _spans(text: str, start: int, record: str) -> Iterator[tuple[int, int]]:
    tags = re.compile(rf"{_CDATA}|<!--.*?(?:-->|\Z)|<(/?)(?:{record})(?:\s[^<>]*)?>", re.S)
    begin = None
    for tag in tags.finditer(text, start):
        if tag[1] is None:
            continue
        if begin is not None:  # an opening tag also ends a record that was never closed
            yield begin, tag.end() if tag[1] else tag.start()
        begin = None if tag[1] else tag.start()


def _mend(text: str) -> str:
    """Mend what feeds often get wrong: control characters, a bare `&` or `<`, HTML's entities."""

    def escape(match: re.Match[str]) -> str:
        if match[0].startswith("<!"):
            return match[0]
        return html.escape(html.unescape(match[0]), quote=False)

    return NOT_IN_XML.sub(" ", _LOOSE_SIGN.sub(escape, text))
