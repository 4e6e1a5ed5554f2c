"""A literature note: the one paper that it describes, without its owner's remarks."""

import re
from contextlib import suppress
from itertools import dropwhile, takewhile
from pathlib import PurePath

import yaml

from recommender import identifiers, vault
from recommender.formats import markdown
from recommender.formats.builder import ReadingBuilder
from recommender.formats.fields import COLUMNS, Fields, first
from recommender.formats.pasted import wording
from recommender.formats.reading import Reading
from recommender.names import first_last
from recommender.profile.libraries import SAVED_TAG
from recommender.text import fold

_RENAMED = {"source": "url", "paper": "url", "category": "", "date": "", "summary": ""}
"""Properties that mean something else in a note. The last three are the note's own."""
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_ABSTRACT = re.compile(
    r"(?i)[\W_]*(?:\[!\w+\]\W*)?(?:abstract(?:note)?|摘要)(?:[\W_]*$|[\]*_:：]+[-+]? )"
)
_OTHER_PART = re.compile(r"\[!\w+\]|[*_]*[\w ]{2,20}[*_]*::|\*\*[\w :]{2,20}\*\*:?$|%%")


def read(text: str, name: str) -> Reading:
    written = vault.literature_note(text)
    written["author"] = written.pop("firstauthor", []) + written.get("author", [])
    names = {key: _RENAMED.get(key, key) for key in written if key not in ("id", "description")}
    fields = COLUMNS.gather(
        (names[key], [one for value in written[key] for one in _values(value)])
        for key in names
        if COLUMNS.field(names[key])
    )
    if len(authors := fields.get("authors", [])) > 1:
        fields["authors"] = list(dict.fromkeys(map(first_last, authors)))
    if "saved" in written and "## Why it was picked" in text:
        fields["tag"] = [SAVED_TAG]
    lines = list(markdown.lines(vault.front_matter(text)[1]))
    fields["title"] = fields.get("title") or _title(lines, name)
    if not fields.keys() & {"doi", "arxiv", "pmid"}:
        fields["identifiers"] = _cited(lines, first(fields, "title"), fields.get("url", []))
    fields["abstract"] = _abstract(lines) or fields.get("abstract") or _stand_in(lines, fields)
    builder = ReadingBuilder(name, "literature note")
    builder.add(1, fields)
    return builder.close()


def _values(written: str) -> list[str]:
    """A property's texts. Whatever is not YAML for a text or a list is taken as it stands."""
    written = _WIKI_LINK.sub(r"\1", written)
    value: object = written
    if re.match(r"""\s*(?:["'\[|>]|- )""", written) and len(written) < 20_000:
        with suppress(yaml.YAMLError, ValueError, RecursionError):
            value = yaml.load(f"key: {written}", yaml.BaseLoader)["key"]
    items = value if isinstance(value, list) else [value]
    texts = (one.get("name") if isinstance(one, dict) else one for one in items)
    return [_shown(one.strip()) for one in texts if isinstance(one, str)]


def _shown(value: str) -> str:
    """A value's text, or its address if it is a link whose words are no title."""
    text, spans = markdown.inline(value)
    links = [span.target for span in spans if span.target and span.target.startswith("http")]
    return links[0] if links and len(text.split()) < 3 else text


def _title(lines: list[markdown.Line], name: str) -> list[str]:
    """The heading that opens the note, or else its file's name. A citation key is neither."""
    opening = takewhile(lambda line: not _ABSTRACT.match(line.text), lines)
    headings = [markdown.inline(line.text).text for line in opening if line.heading == 1]
    stem = PurePath(name).stem
    titles = [one for one in headings[:1] if wording.length(one) > 2 or wording.is_title_case(one)]
    return titles or [stem] * (wording.length(stem) > 2)


def _cited(lines: list[markdown.Line], title: str, urls: list[str]) -> list[str]:
    """The identifier in the paper's own citation, or on a line of links at the top."""
    for line in [] if identifiers.find(" ".join(urls)) else takewhile(_is_opening, lines[:30]):
        shown = re.sub(r"http\S+", "", markdown.inline(line.text).text)
        is_own = wording.length(shown) < 6 or (title and fold(title) in fold(shown))
        if is_own and (names := identifiers.find(line.text)):
            return names[:1]
    return []


def _is_opening(line: markdown.Line) -> bool:
    return not re.match(r"(?i)[\W_]*(?:related|see also|references|(?:my )?notes)", line.text)


def _abstract(lines: list[markdown.Line]) -> list[str]:
    """What stands under the heading, callout or label of that name."""
    below = list(dropwhile(lambda line: not _ABSTRACT.match(line.text), lines))
    if not below:
        return []
    beside = _ABSTRACT.sub("", below[0].text, count=1)
    own = takewhile(lambda line: not (line.heading or _OTHER_PART.match(line.text)), below[1:])
    found = [line for line in own if line.text.strip(".~\\")]
    if found and not below[0].heading:  # only a heading holds more than one paragraph
        paragraph = below[0].paragraph if wording.length(beside) > 3 else found[0].paragraph
        found = [one for one in found if one.paragraph == paragraph or wording.is_section(one.text)]
    texts = [beside] * (wording.length(beside) > 3) + [line.text for line in found]
    return [" ".join(markdown.inline(text).text for text in texts)] if texts else []


def _stand_in(lines: list[markdown.Line], fields: Fields) -> list[str]:
    """The first paragraph of prose, if there is no identifier to look an abstract up by."""
    named = [*fields.get("identifiers", []), *identifiers.find(" ".join(fields.get("url", [])))]
    if named or fields.keys() & {"doi", "arxiv", "pmid"}:
        return []
    paragraphs: dict[int, list[str]] = {}
    for line in takewhile(_is_opening, lines):
        if not (line.heading or line.mark or re.match(r"[\W_]*[\w ]{2,15}[*_]*[:\]]", line.text)):
            paragraphs.setdefault(line.paragraph, []).append(line.text)
    texts = map(" ".join, paragraphs.values())
    return [text for text in texts if wording.length(text) > 25][:1]
