"""A line that points to papers, as against an abstract that merely mentions one."""

import re

from recommender import identifiers
from recommender.formats.fields import Fields
from recommender.formats.pasted import wording
from recommender.text import sentences

_LINK = re.compile(
    r"\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*+)\]"
    r"\((?P<target>https?://(?:[^\s()]|\([^\s()]*\))++)[^()]*\)"
    r"|<?(?P<bare>https?://[^\s<>|]+)>?"
)
_COMMENT = re.compile(r" (?:#|//|<-+|←) .*| #[^\W\d].*")
_LEFTOVERS = re.compile(r"[(\[][\s,;]*[)\]]|\[[a-z-]+(?:\.[A-Za-z-]+)?\]|(?<=\s)\.")
_EDGES = ' -–—:|,;·*_"“”'
_LONGEST = 2000


def references(text: str) -> list[Fields]:
    """The papers that the text points to: none for prose, several for a row of identifiers."""
    text = _COMMENT.sub("", text)
    names = identifiers.find(text)
    if not names and "http" not in text:
        return []
    words = _beside(text)
    one_of_each = list({name.partition(":")[0]: name for name in reversed(names)}.values())[::-1]
    if len(one_of_each) < len(names) and wording.length(words) < 4:
        return [{"identifiers": [name]} for name in names]
    if len(text) > _LONGEST or _is_prose(text, words):
        return []
    urls = [(link["target"] or link["bare"]).rstrip(".,;") for link in _LINK.finditer(text)]
    fields = {
        "identifiers": one_of_each,
        "url": [url for url in urls if not names or identifiers.find(url)],
        "title": [words] if _is_title(words) else [],
    }
    return [{name: values for name, values in fields.items() if values}] if names or urls else []


def linked(text: str) -> Fields:
    """A title, with the link that it carries."""
    link = _LINK.search(text)
    if link is None:
        return {"title": [text]}
    return {"title": [_LINK.sub(r"\g<words>", text)], "url": [link["target"] or link["bare"]]}


def _beside(text: str) -> str:
    """The words beside a line's links and identifiers. Those of an opening link come first."""
    link = _LINK.match(text.lstrip("*_"))
    if link and _is_title(link["words"] or "") and len(text) < 400:
        text = link["words"]
    text = _LINK.sub(lambda link: link["words"] if _is_title(link["words"] or "") else "", text)
    edges = [0, *(at for found in identifiers.mentions(text) for at in found[1:]), len(text)]
    text = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return " ".join(_LEFTOVERS.sub("", text).strip(_EDGES).split())


def _is_title(words: str) -> bool:
    """Beside an identifier, a remark is short or begins in lower case."""
    is_long = wording.length(words) > 2
    return wording.is_title_case(words) or (is_long and not words.split()[0].islower())


def _is_prose(text: str, words: str) -> bool:
    spans = [link.span() for link in _LINK.finditer(text)]
    spans += [(found.start, found.end) for found in identifiers.mentions(text)]
    start, end = min(spans, default=(0, 0))
    size = wording.length(words)
    if start < 4:
        # "2107.07511 shows that" goes on as a sentence, while "2107.07511 - shows that" is a note.
        goes_on = re.match(r",? [a-z]", text[end:]) and wording.ends_sentence(text)
        return size > 40 or (size > 12 and bool(goes_on))
    if size <= 6:
        return False
    if wording.leads_in(text[:start]) and wording.ends_sentence(text):
        return True
    if wording.has_authors_voice(words) and not wording.is_title_case(words):
        return True
    # A citation has a year, and a title or a journal that may read like a sentence.
    allowed = 2 if re.search(r"\b(?:19|20)\d\d\b", words) else 1
    return size > 80 or sum(map(_is_full_sentence, sentences(words))) > allowed


def _is_full_sentence(text: str) -> bool:
    return wording.length(text) > 7 and not wording.is_title_case(text) and text.count(",") < 4
