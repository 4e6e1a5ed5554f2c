"""Which format a file is in. Its content decides, since extensions mislead."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from recommender import identifiers
from recommender.errors import FormatError
from recommender.files import decode
from recommender.formats import (
    bibtex,
    excel,
    json_files,
    limits,
    notes,
    pasted,
    pdf,
    scholar,
    tables,
    tagged,
)
from recommender.formats.fields import COLUMNS
from recommender.formats.markup import NOT_IN_XML
from recommender.formats.pasted import wording
from recommender.formats.reading import Reading
from recommender.paper import Paper
from recommender.text import TERMINAL_CODE
from recommender.vault import literature_note

_XML_MARK = re.compile(
    r"\A\s*(?><!--(?s:.{0,5000}?)-->\s*){0,5}<(?:\?xml|!doctype|"
    r"(?:html|head|body|rss|(?:\w+:)?feed|rdf:RDF|opml|svg|xml|PubmedArticleSet|OAI-PMH|collection)[\s>])",
    re.IGNORECASE,
)

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL)
_TAG = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<(/?)[A-Za-z][^<>]*?(/?)>", re.DOTALL)


def _read_xml(text: str, name: str) -> Reading:
    root = next((match[1] for match in _ROOT.finditer(text) if match[1]), "").lower()
    _refuse_other_documents(text, root, name)
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text)
    if root in ("xml", "records"):
        return tagged.read_endnote_xml(_tree(text, name), text, name)
    from recommender.formats import feed, rdf, replies

    if root == "rdf" and not re.search(r"<(?:\w+:)?(?:channel|item)[\s>]", text):
        return rdf.read(_tree(text, name), text, name)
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
            "Add it to the profile's sources as `- opml: FILE`."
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


def _tree(text: str, name: str) -> Element:
    from defusedxml import ElementTree

    try:
        return ElementTree.fromstring(NOT_IN_XML.sub(" ", text))
    except (ElementTree.ParseError, ValueError) as error:
        raise FormatError(f"{name} is broken XML ({error}). Export it again.") from None


class FileFormat(NamedTuple):
    find: Callable[[str, str], int | None]
    """Given a file's opening and name: where this format first shows in it, if it does."""
    read: Callable[[str, str], Reading]


def _marked_by(mark: re.Pattern[str]) -> Callable[[str, str], int | None]:
    return lambda opening, _: match.start() if (match := mark.search(opening)) else None


# One format can quote another, so the one that shows first wins. Pasted text is what is left.
FORMATS = (
    FileFormat(lambda opening, _: 0 if literature_note(opening) else None, notes.read),
    FileFormat(_marked_by(json_files.MARK), json_files.read),
    FileFormat(_marked_by(_XML_MARK), _read_xml),
    FileFormat(_marked_by(bibtex.MARK), bibtex.read),
    *(FileFormat(_marked_by(dialect.mark), dialect.read) for dialect in tagged.DIALECTS),
    FileFormat(_marked_by(tagged.PUBMED_TEXT_MARK), tagged.read_pubmed_text),
    FileFormat(pasted.find, pasted.read),
    FileFormat(tables.find, tables.read_text),
)

_EXPORT = "Export the list as BibTeX, RIS or CSV."
_REFUSED = (
    (rb"\xd0\xcf\x11\xe0", "an old or encrypted Office file. Save it as .xlsx, CSV or plain text."),
    (rb"\{\\rtf", "a rich text document. Save it as plain text."),
    (rb"SQLite format 3", f"a database. {_EXPORT}"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", f"an image. {_EXPORT}"),
    (rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|(?s:.{257})ustar[\0 ][0 ]",
     "an archive. Unpack it first."),
)  # fmt: skip
_MAIL = "an e-mail, and no alert from Google Scholar"
_MAIL_HEADER = r"(?:From|To|Cc|Received|Return-Path|Message-I[Dd]|MIME-Version|Delivered-To):"
_OTHER_TEXTS = (
    (rf"(?ms)\A(?:[^\n]*\n){{0,5}}?{_MAIL_HEADER}.*^(?:Subject:|{_MAIL_HEADER})", _MAIL),
    (r"\A(?:From \S+ +\w{3},? .*\n[\w-]+:|(?:ARC|DKIM|X)-[\w-]+:)", _MAIL),
    (
        r"(?m)\AScopus\nEXPORT DATE:|^ProQuest document ID:|^RECORD 1\nTITLE$|\ARecord #\d+ of ",
        "a database's report for printing",
    ),
    (r'\A(?=<)(?>(?s:.*?) class="){10}', "part of a web page"),
    (r"\ABEGIN:V[A-Z]+", "a calendar or an address book"),
    (r"(?m)^\\(?:documentclass|begin\{document)", "a LaTeX document (its .bib file is one)"),
    (r"\A(?:#!/|<\?php|%!PS)", "a program"),
    (r"\A-----BEGIN |\Assh-\w+ AAAA", "a key or a certificate"),
    (r"\A(?:diff --git|--- .*\n\+\+\+ )", "a patch"),
    (r"(?m)\AWEBVTT|^\d\d:\d\d:\d\d[,.]\d+ --> ", "subtitles"),
    (r"(?ms)\A(?=.*^liked:)(?=.*^(?:name|sources):)", "a profile (give it with --profile)"),
)
_MACHINE_LINE = re.compile(
    r"""^(?:import\ [\w.]+(?:\ as\ \w+)?$|from\ [\w.]+\ import\ |(?:def|class)\ \w+[:(]|return\b
          |\#include|(?:export\ |const\ |let\ |var\ )?[\w.\[\]"'-]+\ ?(?:=|<-|\+=)
          |\[[a-z][\w.\ -]*\]$|[\w.]+\(.*\)$|(?:if|for|while|with|else|elif|try|except)\b.*:$
          |\[?\d{4}-\d\d-\d\d[\ T]\d\d:|\w{3}\ +\d+\ \d\d:\d\d:|\d+(?:\.\d+){3}\s
          |(?=.*\d[.,]\d)[-+\d\s.,;eE]+$|[\w+/]{60,}=*$)
      | \);$ | (?:^|[\s)])\{$ | ^\}""",
    re.VERBOSE,
)
_CONTROL = re.compile("[\1-\b\x0e-\x19\x1c-\x1f]")
_OPENING = 1_000_000
_CODE_FENCE = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)
_EXPORT_NAME = re.compile(
    r"(?i)\.(?:bib(?:tex)?|ris|nbib|enw|ciw|jsonl?|xml|rdf|xlsx|pdf)(?=$|\.gz$)"
)
_GZIP = b"\x1f\x8b"


def read_any(data: bytes, name: str) -> Reading:
    data, whole = _unpacked(data, name) if data.startswith(_GZIP) else (data, True)
    if len(data) > limits.FILE_BYTES:
        raise limits.too_large(name)
    reading = _read_bytes(data, name)
    reading.truncated |= not whole
    if reading.format == "feed" and not (reading.papers or reading.skipped or reading.truncated):
        reading.warnings.append(f"{name} is a feed with no papers in it, as on a quiet day.")
    elif not reading.papers:
        raise _no_papers(reading, name)
    elif reading.format != "text" and _are_scraps(reading.papers):
        raise FormatError(
            f"{name} is not a list of papers: it has no titles or identifiers, and its texts are "
            "too short for abstracts. If a column or key holds titles, rename it to title."
        )
    if not whole:
        reading.warnings.append(f"{name} is a gzip file that breaks off. Download it again.")
    return reading


def _read_bytes(data: bytes, name: str) -> Reading:
    if pdf.MARK.match(data):
        return pdf.read(data, name)
    if scholar.MARK.match(data) and (alerts := scholar.read(data, name)):
        return alerts
    for signature, what in _REFUSED:
        if re.match(signature, data):
            raise FormatError(f"{name} is not a list of papers but {what}")
    if data.startswith((b"PK\3\4", b"PK\5\6")):
        return excel.read(data, name)
    text = decode(data, name)
    if text.count("\n") > limits.LINES:
        raise limits.too_many(name)
    if "\x1b" in text or "\0" in text:
        text = TERMINAL_CODE.sub("", text).replace("\0", "")
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if not text or text.isspace():
        raise FormatError(f"{name} is empty. Add papers to it, or export it again.")
    opening = text[:_OPENING]
    if known := _first_to_show(opening, name):
        return known.read(text, name)
    tables.refuse_without_header(opening, name)
    _refuse_other_text(opening, name)
    reading = pasted.read(text, name)
    if (export := _EXPORT_NAME.search(name)) and not any(map(_is_sure, reading.papers)):
        raise FormatError(
            f"{name} is not a list of papers: it has no entry of a {export[0]} file, and no "
            "abstract or identifier. Export it again, or name a list of titles .txt."
        )
    return reading


def _is_sure(paper: Paper) -> bool:
    """Whether it has an identifier or a real abstract. Any few words could pass for a title."""
    return bool(paper.identifiers) or wording.length(paper.abstract) >= 25


def _first_to_show(opening: str, name: str) -> FileFormat | None:
    first, place = None, len(opening)
    for known in FORMATS:
        if place and (found := known.find(opening, name)) is not None and found < place:
            first, place = known, found
    return first


def _unpacked(data: bytes, name: str) -> tuple[bytes, bool]:
    """What the gzip data holds, up to just past the limit, and whether it reached its end."""
    unpacked = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            while len(unpacked) <= limits.FILE_BYTES and (chunk := file.read1(2**20)):
                unpacked += chunk
    except EOFError:
        return bytes(unpacked), False
    except (gzip.BadGzipFile, zlib.error):
        raise FormatError(f"{name} is a damaged gzip file. Download or pack it again.") from None
    return bytes(unpacked), True


def _refuse_other_text(opening: str, name: str) -> None:
    """Raise FormatError for mail, code, logs and the like, which would pass for pasted titles."""
    lines = [line.strip()[:300] for line in opening.split("\n", 400)[:400] if line.strip()]
    start = "\n".join(lines[:80])
    kinds = [what for mark, what in _OTHER_TEXTS if re.search(mark, start)]
    if sum(map(_is_for_a_machine, lines)) > len(lines) / 2:
        kinds.append("a program, settings, a log or a table of numbers")
    if len(_CONTROL.findall(start)) > max(len(start) / 50, 2):
        kinds.append("binary data")
    if kinds:
        raise FormatError(
            f"{name} is not a list of papers but {kinds[0]}. "
            "Put titles, abstracts or identifiers in a text file, or export BibTeX, RIS or CSV."
        )


def _is_for_a_machine(line: str) -> bool:
    key = re.match(r"(?:- )?([a-z][\w.-]*):(?: |$)", line)
    is_setting = key and not COLUMNS.field(key[1]) and len(line.split()) < 5
    return bool(is_setting or _MACHINE_LINE.search(line)) and not identifiers.find(line)


def _are_scraps(papers: list[Paper]) -> bool:
    """Whether no entry has a title, an identifier or prose, as in a bank statement."""
    return not any(
        paper.title
        or paper.identifiers
        or paper.abstract.endswith((".", "。"))
        or len(paper.abstract) > 100
        for paper in papers
    )


def _no_papers(reading: Reading, name: str) -> FormatError:
    first = "".join(f" (line {skip.line}: {skip.reason})" for skip in reading.skipped[:1])
    return FormatError(
        f"{name} holds no papers{first}. A paper needs a title, an abstract, an arXiv id or a DOI."
    )
