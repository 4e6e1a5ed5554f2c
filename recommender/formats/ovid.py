"""Ovid's tagged text, from MEDLINE, Embase or PsycINFO."""

import re

from recommender.formats import tagged
from recommender.formats.fields import Fields, Vocabulary
from recommender.formats.reading import Reading
from recommender.names import first_last

MARK = re.compile(r"^VN {1,2}- Ovid", re.MULTILINE)

_TAGS = Vocabulary(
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
_BETWEEN_RECORDS = re.compile(r"^(?:<\d+\.? ?>|Link to the .*)$", re.MULTILINE)


def read(text: str, name: str) -> Reading:
    return tagged.read(_BETWEEN_RECORDS.sub("", text), name, _OVID)


def _fields(tags: tagged.Tags) -> Fields:
    if "MEDLINE" in " ".join(tags.get("DB", [])):
        tags["PM"] = tags.get("UI", [])
    fields = _TAGS.gather(tags.items())
    fields["people"] = [first_last(name) for name in fields.pop("authors", [])]
    return fields


_OVID = tagged.Dialect(
    format="Ovid", line=re.compile(r"([A-Z]{2}) {1,2}- ?(.*)"), first_tag="VN", fields=_fields
)
