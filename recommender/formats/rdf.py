"""A library in RDF, as Zotero exports it: Zotero RDF, or unqualified Dublin Core."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from recommender.formats.builder import ReadingBuilder
from recommender.formats.fields import FieldNames, Fields
from recommender.formats.markup import words
from recommender.formats.reading import Reading

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_NAME_PARTS = ("givenName", "givenname", "surname")
_NAMES = FieldNames(
    title="title",
    abstract="abstract",
    note="description, number",
    date="date",
    kind="itemType, type",
    tag="subject",
)


def read(root: Element, text: str, name: str) -> Reading:
    """Read the items, and pass over the journals, collections, notes and attachments."""
    builder = ReadingBuilder(name, "RDF")
    described = {node.get(f"{_RDF}about", ""): node for node in root}
    uses = Counter(link.get(f"{_RDF}resource") for link in root.iterfind("*/{*}isPartOf"))
    kind = "itemType" if root.find("*/{*}itemType") is not None else "type"
    marks = re.finditer(rf"<\w+:{kind}>", text)
    line, position = 1, 0
    for item in root.iterfind(f"*[{{*}}{kind}]"):
        if mark := next(marks, None):
            line, position = line + text.count("\n", position, mark.start()), mark.start()
        if words(item, f"{{*}}{kind}") in ("attachment", "note"):
            continue
        link = item.find("{*}isPartOf")
        shared = None if link is None else link.get(f"{_RDF}resource")
        container = described.get(shared) if shared else item.find("{*}isPartOf/*")
        builder.add(line, _fields(item, container, is_shared=bool(shared) and uses[shared] > 1))
    return builder.close()


def _fields(item: Element, container: Element | None, is_shared: bool) -> Fields:
    fields = _NAMES.gather((child.tag.rpartition("}")[2], [words(child)]) for child in item)
    fields["authors"] = _texts(item, "creator")
    own, outer = _texts(item, "identifier"), _texts(container, "identifier")
    # Zotero writes an article's DOI into the description of its journal.
    is_journal = container is not None and container.tag.endswith("Journal") and not is_shared
    fields["doi"] = [one[4:] for one in own + outer * is_journal if one.startswith("DOI ")]
    fields["url"] = [*own, item.get(f"{_RDF}about", "")]
    fields["issn"] = [one for one in outer if one.startswith("ISSN")]
    fields["venue"] = [words(container, "{*}title") or words(item, "{*}presentedAt/*/{*}title")]
    people = item.findall("{*}authors//{*}Person") or item.findall("{*}editors//{*}Person")
    fields["people"] = [
        " ".join(filter(None, (words(one, "{*}" + part) for part in _NAME_PARTS))) for one in people
    ]
    return fields


def _texts(node: Element | None, name: str) -> list[str]:
    return [] if node is None else [words(child) for child in node.iterfind("{*}" + name)]
