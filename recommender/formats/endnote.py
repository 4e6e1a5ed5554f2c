"""EndNote's two formats: tagged text (.enw) and XML."""

import re
from typing import TYPE_CHECKING

from recommender.formats import tagged
from recommender.formats.fields import Vocabulary
from recommender.formats.ledger import Ledger
from recommender.formats.reading import Reading

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MARK = re.compile(r"^%0 [A-Z].*\n+%\S ", re.MULTILINE)

_NAMES = Vocabulary(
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
_TAGGED = tagged.Dialect(
    format="EndNote",
    line=re.compile(r"(%\S)(?: |$)(.*)"),
    first_tag="%0",
    fields=lambda tags: _NAMES.gather(tags.items()),
)


def read(text: str, name: str) -> Reading:
    return tagged.read(text, name, _TAGGED)


def read_xml(root: "Element", text: str, name: str) -> Reading:
    ledger = Ledger(name, "EndNote XML")
    line, position = 1, 0
    for record, start in zip(root.iter("record"), re.finditer(r"<record\b", text), strict=False):
        line += text.count("\n", position, start.start())
        position = start.start()
        ledger.add(line, _NAMES.gather(_tags(record).items()))
    return ledger.close()


def _tags(record: "Element") -> tagged.Tags:
    tags: tagged.Tags = {}
    for element in record.iter():
        if _NAMES.field(element.tag):
            value = element.get("name") or "".join(element.itertext())
            tags.setdefault(element.tag, []).append(value)
    # Editors are <author> elements too.
    tags["author"] = ["".join(one.itertext()) for one in record.iterfind(".//authors/author")]
    return tags
