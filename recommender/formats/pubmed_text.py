"""What PubMed saves as "Abstract (text)": numbered citations, a paragraph for each part."""

import re

from recommender.formats.fields import Fields
from recommender.formats.ledger import Ledger
from recommender.formats.reading import Reading

MARK = re.compile(
    r"\A\s*1\. [^\n]{1,200}?\. \d{4}\b(?s:.{1,20000}?)\n(?:DOI: .*\n(?:PMCID: .*\n)?|\n)PMID: \d+"
)

_RECORD = re.compile(r"\S.*?(?:^PMID: \d+[^\n]*|\Z)", re.DOTALL | re.MULTILINE)
_CITATION = re.compile(r"^\d+\. ([^\n]+?)\. (\d{4}\b[^;:.]*)", re.MULTILINE)
_ASIDE = re.compile(
    r"Author information|Collaborators|Comment (?:in|on)|Erratum (?:in|for)|Update (?:in|of)|"
    r"Copyright|©|\(c\)|Published by|DOI:|PMC?ID:|\[Article in|Conflict of interest"
)


def read(text: str, name: str) -> Reading:
    ledger = Ledger(name, "PubMed text")
    line, position = 1, 0
    for record in _RECORD.finditer(text):
        # A statement of conflicts can follow the PMID of the record before.
        if citation := _CITATION.search(text, record.start(), record.end()):
            line += text.count("\n", position, citation.start())
            position = citation.start()
            if "\nPMID: " in record[0]:
                ledger.add(line, _fields(citation, text[position : record.end()]))
            else:
                ledger.cut_off(line)
    return ledger.close()


def _fields(citation: re.Match[str], record: str) -> Fields:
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
