"""PubMed's own format, saved as .nbib or .txt."""

import re

from recommender.formats import tagged
from recommender.formats.fields import Fields, Vocabulary
from recommender.formats.reading import Reading
from recommender.names import first_last

MARK = re.compile(r"^PMID ?- ?\d+\s+^[A-Z]{2,4} *- ", re.MULTILINE)

_TAGS = Vocabulary(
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


def read(text: str, name: str) -> Reading:
    return tagged.read(text, name, _NBIB)


def _fields(tags: tagged.Tags) -> Fields:
    fields = _TAGS.gather(tags.items())
    article_ids = " ".join(tags.get("LID", []) + tags.get("AID", []))
    fields["doi"] = re.findall(r"(?<!\S)(\S+) \[doi\]", article_ids)
    fields["people"] = [*map(first_last, fields.pop("authors", [])), *tags.get("CN", [])]
    # A star marks a main subject.
    fields["tag"] = [tag.replace("*", "") for tag in fields.get("tag", [])]
    return fields


_NBIB = tagged.Dialect(
    format="PubMed",
    line=re.compile(r"([A-Z]{2,4}(?= +[-–])|[A-Z]{4}) *[-–](?: |$|(?<=PMID-))(.*)"),
    first_tag="PMID",
    # Nothing closes a record, but an article ends with its citation, and a book has none.
    whole_with=frozenset({"SO", "BTI"}),
    fields=_fields,
)
