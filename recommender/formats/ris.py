"""RIS, as Zotero, EndNote, Mendeley, Scopus, Ovid and publishers write it."""

import re

from recommender.formats import tagged
from recommender.formats.fields import Fields, Vocabulary
from recommender.formats.reading import Reading
from recommender.names import first_last

MARK = re.compile(r"^[ \t]*TY[ \t\xa0]{1,3}-[ \t\xa0]*[A-Z]", re.MULTILINE | re.IGNORECASE)

_TAGS = Vocabulary(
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


def read(text: str, name: str) -> Reading:
    return tagged.read(text, name, _RIS)


def _fields(tags: tagged.Tags) -> Fields:
    if "BT" in tags and tags.keys() & {"TI", "T1"}:
        tags.setdefault("T2", tags["BT"])
    # Ovid and PubMed put the PMID among numbers that others use for their own.
    if re.search("medline|pubmed|nlm", " ".join(tags.get("DB", []) + tags.get("DP", [])), re.I):
        numbers = tags.get("AN", []) + (tags.get("ID", []) if "Ovid" in str(tags.get("DB")) else [])
        tags.setdefault("PM", [number for number in numbers if re.fullmatch(r"\d{1,8}", number)])
    # EndNote's DA is often a day without its year.
    dates = [date for tag in ("DA", "Y1", "PY") for date in tags.get(tag, [])]
    fields = _TAGS.gather(tags.items())
    if dated := [date for date in dates if re.search(r"\d{4}", date)]:
        fields["date"] = dated[:1]
    fields["people"] = [first_last(name) for name in fields.pop("authors", [])]
    return fields


_RIS = tagged.Dialect(
    format="RIS",
    line=re.compile(r"[ \t]*([A-Z][A-Z0-9]|DOI|PMID|[a-z][a-z0-9](?=  -))[ \t]{1,3}[-–](.*)"),
    first_tag="TY",
    last_tag="ER",
    fields=_fields,
)
