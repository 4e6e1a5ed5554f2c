"""Web of Science's plain text export."""

import re

from recommender.formats import tagged
from recommender.formats.fields import COLUMNS, Fields
from recommender.formats.reading import Reading

MARK = re.compile(r"^PT [A-Z] *\n[A-Z][A-Z0-9] ", re.MULTILINE)


def read(text: str, name: str) -> Reading:
    return tagged.read(text, name, _WEB_OF_SCIENCE)


def _fields(tags: tagged.Tags) -> Fields:
    # The tags are the columns of its sheets. Only authors come one to a line.
    return COLUMNS.gather(
        (tag, values if tag in ("AU", "AF") else [" ".join(values)])
        for tag, values in tags.items()
        if tag != "ID"
    )


_WEB_OF_SCIENCE = tagged.Dialect(
    format="Web of Science",
    line=re.compile(r"(?!FN|VR)([A-Z][A-Z0-9])(?: |$)(.*)"),
    first_tag="PT",
    last_tag="ER",
    fields=_fields,
)
