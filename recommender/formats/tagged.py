"""Databases' text exports: RIS, PubMed's two, Ovid, Web of Science, EndNote and RefWorks."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from recommender.formats import limits
from recommender.formats.builder import ReadingBuilder
from recommender.formats.fields import COLUMNS, FieldNames, Fields
from recommender.formats.reading import Reading
from recommender.names import first_last

Tags = dict[str, list[str]]
"""Each tag's values. A line without a tag is a further value of the tag above it."""


@dataclass(frozen=True, kw_only=True)
class Dialect:
    format: str
    mark: re.Pattern[str]
    """What shows a file to be in this format."""
    line: re.Pattern[str]
    """A tagged line; its groups are the tag and the value."""
    first_tag: str
    last_tag: str = ""
    """Empty where records simply follow each other."""
    whole_with: frozenset[str] = frozenset()
    """Tags that show a record to be whole, where none closes it."""
    between: re.Pattern[str] | None = None
    """Lines between records, which belong to none."""
    fields: Callable[[Tags], Fields]

    def read(self, text: str, name: str) -> Reading:
        builder = ReadingBuilder(name, self.format)
        records = _records(self.between.sub("", text) if self.between else text, self)
        for record in records:
            if record is records[-1] and _is_cut_off(records, self):
                builder.cut_off(record.line)
            elif sum(len(value) for _, value in record.lines) > limits.ENTRY_CHARACTERS:
                builder.skip(record.line, limits.LONG_ENTRY)
            else:
                builder.add(record.line, self.fields(_tags(record)))
        return builder.close()


@dataclass
class _TaggedRecord:
    line: int
    lines: list[tuple[str | None, str]]
    has_first_tag: bool = False
    ended: bool = False


def _is_cut_off(records: list[_TaggedRecord], dialect: Dialect) -> bool:
    """Whether the last record is unclosed while others are closed."""

    def is_whole(record: _TaggedRecord) -> bool:
        return record.ended or any(tag in dialect.whole_with for tag, _ in record.lines)

    return not is_whole(records[-1]) and any(map(is_whole, records))


def _records(text: str, dialect: Dialect) -> list[_TaggedRecord]:
    """Cut the text into records, even those without a first or last tag, which rispy loses."""
    records: list[_TaggedRecord] = []
    for number, line in enumerate(text.replace("\xa0", " ").split("\n"), 1):
        match = dialect.line.match(line)
        tag, value = (match[1].upper(), match[2].strip()) if match else (None, line.strip())
        is_open = bool(records) and not records[-1].ended
        if tag == dialect.last_tag:
            if is_open:
                records[-1].ended = True
            continue
        # Where a tag ends each record, the one that should come first may stand anywhere in it.
        is_first = tag == dialect.first_tag
        opens = is_first or (dialect.last_tag and tag and value)
        if (opens and not is_open) or (is_first and records[-1].has_first_tag):
            records.append(_TaggedRecord(number, []))
        elif not is_open or not (tag or value):
            continue
        records[-1].lines.append((tag, value))
        records[-1].has_first_tag |= is_first
    return records


def _tags(record: _TaggedRecord) -> Tags:
    tags: Tags = {}
    values: list[str] = []
    for tag, value in record.lines:
        if tag:
            values = tags.setdefault(tag, [])
        values.append(value)
    return tags


_RIS_TAGS = FieldNames(
    title="TI, T1, CT, BT, ST",
    abstract="AB, N2",
    authors="AU, A1, A2, ED",
    doi="DO, DI, DOI",
    pmid="PM, PMID",
    url="UR, L2, LK, L3, L1",
    note="M3, N1, M1, AN, C7, VL, SP",
    venue="JF, T2, JO, JA, J2, J1",
    issn="SN",
    year="PY, Y1",
    kind="TY",
    tag="KW",
)


def _ris_fields(tags: Tags) -> Fields:
    if "BT" in tags and tags.keys() & {"TI", "T1"}:
        tags.setdefault("T2", tags["BT"])
    # Ovid and PubMed put the PMID among numbers that others use for their own.
    if re.search("medline|pubmed|nlm", " ".join(tags.get("DB", []) + tags.get("DP", [])), re.I):
        numbers = tags.get("AN", []) + (tags.get("ID", []) if "Ovid" in str(tags.get("DB")) else [])
        tags.setdefault("PM", [number for number in numbers if re.fullmatch(r"\d{1,8}", number)])
    elif "scopus" in " ".join(tags.get("DB", [])).lower():
        tags.setdefault("PM", tags.get("C2", []))
    if "embase.com" in " ".join(tags.get("UR", [])):
        tags.setdefault("PM", tags.get("C5", []))
    # Ovid lists the cited works under M1, which others use once, for a number.
    if len(tags.get("M1", ())) > 1:
        del tags["M1"]
    # EndNote's DA is often a day without its year.
    dates = [date for tag in ("DA", "Y1", "PY") for date in tags.get(tag, [])]
    fields = _RIS_TAGS.gather(tags.items())
    if dated := [date for date in dates if re.search(r"\d{4}|^[A-Za-z]{3,9} \d", date)]:
        fields["date"] = dated[:1]
    fields["people"] = [first_last(name) for name in fields.pop("authors", [])]
    return fields


RIS = Dialect(
    format="RIS",
    mark=re.compile(r"(?im)^[ \t]*(?:TY[ \t\xa0]{1,3}-[ \t\xa0]*[A-Z]|ER  -)"),
    line=re.compile(r"[ \t]*([A-Z][A-Z0-9]|DOI|PMID|[a-z][a-z0-9](?=  -))[ \t]{1,3}[-–](.*)"),
    first_tag="TY",
    last_tag="ER",
    fields=_ris_fields,
)


_NBIB_TAGS = FieldNames(
    title="TI, BTI, TT",
    abstract="AB, OAB",
    authors="FAU, AU",
    pmid="PMID",
    venue="JT, TA",
    issn="IS",
    date="DP",
    kind="PT",
    tag="OT, MH",
)


def _nbib_fields(tags: Tags) -> Fields:
    fields = _NBIB_TAGS.gather(tags.items())
    article_ids = " ".join(tags.get("LID", []) + tags.get("AID", []))
    fields["doi"] = re.findall(r"(?<!\S)(\S+) \[doi\]", article_ids)
    fields["people"] = [*map(first_last, fields.pop("authors", [])), *tags.get("CN", [])]
    # A star marks a main subject.
    fields["tag"] = [tag.replace("*", "") for tag in fields.get("tag", [])]
    return fields


NBIB = Dialect(
    format="PubMed",
    mark=re.compile(r"^PMID ?- ?\d+\s+^[A-Z]{2,4} *- ", re.MULTILINE),
    line=re.compile(r"([A-Z]{2,4}(?= +[-–])|[A-Z]{4}) *[-–](?: |$|(?<=PMID-))(.*)"),
    first_tag="PMID",
    # Nothing closes a record, but an article ends with its citation, and a book has none.
    whole_with=frozenset({"SO", "BTI"}),
    fields=_nbib_fields,
)


_OVID_TAGS = FieldNames(
    title="TI",
    abstract="AB",
    authors="FA, AU",
    doi="DO",
    pmid="PM",
    venue="NJ, JN",
    issn="IS",
    year="YR, YP, SO",
    kind="PT",
    tag="KW, MH",
)


def _ovid_fields(tags: Tags) -> Fields:
    if "MEDLINE" in " ".join(tags.get("DB", [])):
        tags["PM"] = tags.get("UI", [])
    fields = _OVID_TAGS.gather(tags.items())
    fields["people"] = [first_last(name) for name in fields.pop("authors", [])]
    return fields


OVID = Dialect(
    format="Ovid",
    mark=re.compile(r"^VN[ \xa0]{1,2}[-–][ \xa0]Ovid", re.MULTILINE),
    line=re.compile(r"([A-Z]{2}) {1,2}[-–] ?(.*)"),
    first_tag="VN",
    between=re.compile(r"^(?:<\d+\.? ?>[^\S\n]*|Link to the .*)$", re.MULTILINE),
    fields=_ovid_fields,
)


def _web_of_science_fields(tags: Tags) -> Fields:
    # The tags are the columns of its sheets. Only authors come one to a line.
    return COLUMNS.gather(
        (tag, values if tag in ("AU", "AF") else [" ".join(values)])
        for tag, values in tags.items()
        if tag != "ID"
    )


WEB_OF_SCIENCE = Dialect(
    format="Web of Science",
    mark=re.compile(r"^PT [A-Z] *\n[A-Z][A-Z0-9] ", re.MULTILINE),
    line=re.compile(r"(?!FN|VR)([A-Z][A-Z0-9])(?: |$)(.*)"),
    first_tag="PT",
    last_tag="ER",
    fields=_web_of_science_fields,
)


_ENDNOTE_TAGS = FieldNames(
    title="%T,title",
    abstract="%X,abstract",
    authors="%A,%E,author",
    doi="%R,electronic-resource-num",
    url="%U,url",
    note="%Z,%V,%P,notes,volume,pages",
    venue="%J,%B,secondary-title,full-title",
    issn="%@,isbn",
    year="%D,year",
    kind="%0,ref-type",
    tag="%K,keyword",
)
ENDNOTE = Dialect(
    format="EndNote",
    mark=re.compile(r"^%0 [A-Z].*\n+%\S ", re.MULTILINE),
    line=re.compile(r"(%\S)(?: |$)(.*)"),
    first_tag="%0",
    fields=lambda tags: _ENDNOTE_TAGS.gather(tags.items()),
)


def read_endnote_xml(root: Element, text: str, name: str) -> Reading:
    builder = ReadingBuilder(name, "EndNote XML")
    line, position = 1, 0
    for record, start in zip(root.iter("record"), re.finditer(r"<record\b", text), strict=False):
        line += text.count("\n", position, start.start())
        position = start.start()
        builder.add(line, _ENDNOTE_TAGS.gather(_xml_tags(record).items()))
    return builder.close()


def _xml_tags(record: Element) -> Tags:
    tags: Tags = {}
    for element in record.iter():
        if _ENDNOTE_TAGS.field(element.tag):
            value = element.get("name") or "".join(element.itertext())
            tags.setdefault(element.tag, []).append(value)
    # Editors are <author> elements too.
    tags["author"] = ["".join(one.itertext()) for one in record.iterfind(".//authors/author")]
    return tags


_REFWORKS_TAGS = FieldNames(
    title="T1",
    abstract="AB",
    authors="A1, A2",
    doi="DO",
    pmid="PMID",
    url="UL, LK",
    venue="JF, T2, JO",
    issn="SN",
    year="YR",
    date="FD",
    kind="RT",
    tags="K1",
)
REFWORKS = Dialect(
    format="RefWorks",
    mark=re.compile(r"^RT[ \xa0][A-Z].*\n+[A-Z][A-Z0-9][ \xa0]", re.MULTILINE),
    line=re.compile(r"([A-Z][A-Z0-9]|PMC?ID)(?: |$)(.*)"),
    first_tag="RT",
    fields=lambda tags: _REFWORKS_TAGS.gather(tags.items()),
)
DIALECTS = (RIS, NBIB, OVID, WEB_OF_SCIENCE, ENDNOTE, REFWORKS)


PUBMED_TEXT_MARK = re.compile(
    r"\A\s*1\. [^\n]{1,200}?\. \d{4}\b(?s:.{1,20000}?)\n(?:DOI: .*\n(?:PMCID: .*\n)?|\n)PMID: \d+"
)

_RECORD = re.compile(r"\S.*?(?:^PMID: \d+[^\n]*|\Z)", re.DOTALL | re.MULTILINE)
_CITATION = re.compile(r"^\d+\. ([^\n]+?)\. (\d{4}\b[^;:.]*)", re.MULTILINE)
_ASIDE = re.compile(
    r"Author information|Collaborators|Comment (?:in|on)|Erratum (?:in|for)|Update (?:in|of)|"
    r"Copyright|©|\(c\)|Published by|DOI:|PMC?ID:|\[Article in|Conflict of interest"
)


def read_pubmed_text(text: str, name: str) -> Reading:
    builder = ReadingBuilder(name, "PubMed text")
    line, position = 1, 0
    for record in _RECORD.finditer(text):
        # A statement of conflicts can follow the PMID of the record before.
        if citation := _CITATION.search(text, record.start(), record.end()):
            line += text.count("\n", position, citation.start())
            position = citation.start()
            if "\nPMID: " in record[0]:
                builder.add(line, _pubmed_text_fields(citation, text[position : record.end()]))
            else:
                builder.cut_off(line)
    return builder.close()


def _pubmed_text_fields(citation: re.Match[str], record: str) -> Fields:
    parts = [" ".join(part.split()) for part in re.split(r"\n\s*\n", record)[1:]]
    parts = [part for part in parts if not _ASIDE.match(part)]
    return {
        "title": parts[:1],
        "authors": [
            re.sub(r"\((?:\d+|#)\)|\.$", "", part).replace(",", ";") for part in parts[1:2]
        ],
        "abstract": parts[2:],
        "venue": [citation[1]],
        "date": [citation[2]],
        "doi": re.findall(r"^DOI: (\S+)", record, re.MULTILINE),
        "pmid": re.findall(r"^PMID: (\d+)", record, re.MULTILINE),
    }
