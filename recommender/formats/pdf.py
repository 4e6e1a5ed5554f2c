"""A PDF: its text, and the paper that it is."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import PurePath
from statistics import median

from recommender import identifiers
from recommender.errors import PdfError
from recommender.formats import limits
from recommender.formats.builder import ReadingBuilder
from recommender.formats.entry import own_identifiers
from recommender.formats.pdf_lines import Line, PdfContent, extract
from recommender.formats.reading import Reading
from recommender.names import split_authors
from recommender.paper import SNIPPET
from recommender.text import fold, tidy
from recommender.worker import Worker, WorkerDied

MARK = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")
_WORKER = Worker()
"""One serves every file, since starting it takes longer than reading ten."""
_SCAN = "has no text, as a scan has none. Run OCR on it, or give its arXiv id or DOI."
# TeX's older fonts print an accent and then its letter, and have ligatures among the controls.
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˚˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u030b", strict=True)
)
_LIGATURES = str.maketrans({"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"})

_ABSTRACT = re.compile(
    r"(?:(?i:a ?b ?s ?t ?r ?a ?c ?t)|Summary|SUMMARY)(?:\s*[.:—–-]+\s*|$| (?=[A-Z]))"
)
_AFTER_ABSTRACT = re.compile(
    r"(?:[1I]\.? +)?(?i:introduction|contents)$|[1I]\.? +[A-Z][^.]{2,50}$|[∗*†‡©]"
    r"|(?i:key ?words|index terms|ccs concepts|acm reference|pacs|\d{4} mathematics subject)"
)
_REFERENCES = re.compile(r"(?i:(?:\w+\.? )?(?:references|bibliography|literature cited))$|\[1\] ")
_FOOTNOTE = re.compile(r"[∗*†‡]|\[\d+\]|\d\.? ?[A-Za-z]")
# Repositories of data and code, and what the publishers' templates hold.
_NO_PAPER = re.compile(r"doi:10\.(?:5281|5061|6084|7910|17632)/|.*(?:nnnnn|xxxx|1122445\.1122456)")
_COVER = re.compile(
    r"(?i)repository copy|to cite this (?:version|article)|citation for (?:the )?published|"
    r"general rights|take.?down policy|this is (?:the|an?) .{0,40}(?:manuscript|version)|"
    r"see discussions, stats|use of the JSTOR|terms of use|(?:recommended|suggested) citation"
)
_CLOSING_DOI = re.compile(
    r"(?i)(?<=\.)(?<! al\.)(?<!\be\.g\.) [\[(]?(?:doi:? ?|https?://(?:dx\.)?doi\.org/ ?){1,2}"
    r"(10\.(?:\S*[./-] )?\S+?)[\]).]*$"
)
_WORDS = 50
"""The fewest words in a paragraph of prose."""


def read(data: bytes, name: str) -> Reading:
    """The one paper that the file is. A cover sheet or a title page may come first."""
    pages, metadata = _content(data, name, 3)
    sheets = [_title_first(page) for page in (*pages, [], [], [])[:3]]
    cover = sheets.pop(0) if _is_cover(*sheets) else []
    first, second = sheets[:2]
    blocks = _blocks(_before_references(first))
    above, abstract = _under_heading(blocks)
    abstract = abstract or _under_heading(_blocks(second))[1]
    if is_guess := not abstract:
        above, abstract = _first_paragraph(blocks)
    closing = _closing_doi(blocks, abstract)
    names = _own_names(first, second, metadata, PurePath(name).stem) or closing
    names = names or _only_one(identifiers.find(_joined(cover)))
    abstract = _CLOSING_DOI.sub("", abstract) if closing else abstract
    if is_guess and names and abstract and not closing:  # the lookup will correct it
        abstract = abstract[: SNIPPET - 1].rpartition(" ")[0] + "…"
    if not (names or abstract):
        problem = "shows no arXiv id, DOI or abstract on its first page. Give one of those."
        raise PdfError(f"{name} {problem if any(pages) else _SCAN}")
    printed = fold(_joined(first if above else cover + first))
    title = tidy(metadata["Title"])
    if len(title.split()) < 3 or fold(title) not in printed:  # often a file's name, or a template's
        title = _largest(above or _blocks(cover)) if abstract else ""
    authors = split_authors(tidy(metadata["Author"]))
    has_authors = all(" " in one and fold(one) in printed for one in authors)
    people = list(authors) if has_authors else []
    fields = {"title": [title], "abstract": [abstract], "people": people, "identifiers": names}
    builder = ReadingBuilder(name, "PDF", tidy)
    builder.add(1, fields)
    return builder.close()


def text(data: bytes, name: str) -> str:
    """A line for each paragraph, with empty lines between, as far as the limits allow.
    A heading starts with `#`, as in Markdown.

    FormatError for a scan, and for a file that is encrypted, damaged, too large or too slow.
    """
    pages = _content(data, name, limits.PDF_PAGES).pages
    blocks = [(_joined(block), block[0].size) for page in pages for block in _blocks(page)]
    if not any(words for words, _ in blocks):
        raise PdfError(f"{name} {_SCAN}")
    usual = median(line.size for page in pages for line in page for _ in line.text[::10])
    return "\n\n".join("# " * _is_heading(words, size, usual) + words for words, size in blocks)


def _is_heading(words: str, size: float, usual: float) -> bool:
    """Whether it is a short line in larger type, or one that is numbered and no footnote."""
    found = re.fullmatch(r"((?:\d\d?|[IVX]+|[A-Z](?=\.))(?:\.\d\d?)*\.? )?[A-Z][^.=]{2,100}", words)
    return found is not None and size > (0.95 if found[1] else 1.1) * usual


def _is_cover(first: list[Line], second: list[Line], third: list[Line]) -> bool:
    """Whether a repository or a publisher has put a sheet of its own before the paper."""
    above, abstract = _under_heading(_blocks(second))
    if not abstract and _under_heading(_blocks(first))[1]:
        return False
    if _COVER.search(_joined(first)) and (abstract or _under_heading(_blocks(third))[1]):
        return True
    above, abstract = (above, abstract) if abstract else _first_paragraph(_blocks(second))
    title = fold(_largest(above))
    is_repeated = len(title.split()) > 3 and title in fold(_joined(first))
    # A running head repeats the title too, but in small type.
    return bool(abstract and is_repeated) and _size(above) > 1.15 * median(s.size for s in second)


def _title_first(page: list[Line]) -> list[Line]:
    """The page with its title first, which some programs draw after the text below it."""
    blocks = _blocks(page)
    place = next((at for at, block in enumerate(blocks) if _is_prose(_joined(block))), None)
    if place is None:
        return page
    top, size = blocks[place][0].baseline, 1.1 * _size(blocks[: place + 1])
    late = {line for block in blocks[place:] for line in block if line.baseline > top}
    return sorted(page, key=lambda line: not (line in late and line.size > size))


def _size(blocks: list[list[Line]]) -> float:
    """The largest type, other than that of a short heading."""
    return max((block[0].size for block in blocks if len(_joined(block).split()) > 2), default=0)


def _closing_doi(blocks: list[list[Line]], abstract: str) -> list[str]:
    """The DOI with which some journals end an abstract, after its last sentence."""
    endings = (text for text in map(_joined, blocks) if abstract and abstract[-30:] in text)
    closing = _CLOSING_DOI.search(next(endings, abstract)[-400:])
    return _only_one(identifiers.find(closing[1].replace(" ", ""))) if closing else []


def _only_one(names: Iterable[str]) -> list[str]:
    sound = list({name: 0 for name in names if not _NO_PAPER.match(name)})
    return sound if len(sound) == 1 else []


def _own_names(
    first: list[Line], second: list[Line], about: dict[str, str], stem: str
) -> list[str]:
    """The paper's identifier, from the surest place that names exactly one."""
    notes = (about[key] for key in ("Subject", "Keywords") if not _is_prose(about[key]))
    labelled, own = (f"doi:{about['doi']}", about["arXivID"], *notes), _before_references(first)
    running = {line.text[:40] for line in second}
    places = (
        identifiers.find(" ".join(line.text for line in first if not line.size)),
        identifiers.find("\n".join(labelled)),
        own_identifiers(stem.replace("_", " ")),
        identifiers.find("\n".join(line.text for line in own if line.text[:40] in running)),
        _printed_names(_blocks(own)),
        # A file's name cannot hold the slash of a DOI, and Nature's leave out the prefix.
        identifiers.find(re.sub(r"^(10\.\d{4,9})[_@:-]", r"\1/", stem)),
        identifiers.find(f"nature.com/articles/{stem}") if re.match(r"s41\d{3}-", stem) else [],
    )
    return next(filter(None, map(_only_one, places)), [])


def _printed_names(blocks: list[list[Line]]) -> Iterator[str]:
    """The identifiers in a masthead or imprint, but none that a sentence or footnote mentions."""
    for block in blocks:
        for before, line, after in zip([None, *block], block, [*block[1:], None], strict=False):
            is_cited = before and not identifiers.parse(line.text) and _is_prose(_joined(block))
            is_cut = after and line.text.endswith((*"./-\ufffe",)) and not after.text[0].isupper()
            if is_cited or is_cut or _FOOTNOTE.match(block[0].text):
                continue
            for name in own_identifiers(_joined(filter(None, (before, line)))):
                is_own = name.startswith("doi:") or (line.text.startswith("arXiv:") and not before)
                if is_own and name in identifiers.find(line.text):
                    yield name


def _before_references(page: list[Line]) -> list[Line]:
    return list(takewhile(lambda line: not _REFERENCES.match(line.text), page))


def _under_heading(blocks: list[list[Line]]) -> tuple[list[list[Line]], str]:
    """The blocks above the abstract, and the abstract."""
    lines = [line for block in blocks for line in block]
    for place, line in enumerate(lines):
        if heading := _ABSTRACT.match(line.text):
            rest = [line._replace(text=line.text[heading.end() :]), *lines[place + 1 :]]
            body = takewhile(lambda one: not _AFTER_ABSTRACT.match(one.text), rest)
            parts = _blocks([one for one in body if one.text])
            # Its paragraphs have one size of type, and a heading or a page's number ends them.
            own = takewhile(lambda part: _continues(parts[0], part), parts)  # noqa: B023
            if len((abstract := _joined(one for part in own for one in part)).split()) >= 15:
                return _blocks(lines[:place]), abstract
    return blocks, ""


def _continues(first: list[Line], block: list[Line]) -> bool:
    is_alike = abs(block[0].size - first[-1].size) < 0.3 and block[0].baseline <= first[0].baseline
    return block is first or (is_alike and len(_joined(block).split()) > 8)


def _first_paragraph(blocks: list[list[Line]]) -> tuple[list[list[Line]], str]:
    """The blocks above the first paragraph, and that paragraph if a larger title precedes it."""
    for place, block in enumerate(blocks):
        if _is_prose(prose := _joined(block)):
            has_title = any(above[0].size > 1.15 * block[0].size for above in blocks[:place])
            return blocks[:place], prose if has_title else ""
    return blocks, ""


def _is_prose(text: str) -> bool:
    """Whether it is long and mostly in lower case, unlike a list of authors or addresses."""
    words = text.split()
    return len(words) >= _WORDS and sum(word.islower() for word in words) > 0.6 * len(words)


def _largest(blocks: list[list[Line]]) -> str:
    titles = [block for block in blocks if len(_joined(block).split()) > 1]
    return _joined(max(titles, key=lambda block: block[0].size, default=[])).rstrip("∗*†‡⋆ ")


def _content(data: bytes, name: str, pages: int) -> PdfContent:
    if len(data) > limits.FILE_BYTES:
        raise limits.too_large(name)
    try:
        content: PdfContent = _WORKER.call(
            extract, data, name, pages, limits.ENTRY_CHARACTERS, seconds=limits.PDF_SECONDS
        )
    except (TimeoutError, WorkerDied):
        raise PdfError(
            f"{name} is a PDF that cannot be read within the limit of {limits.PDF_SECONDS} "
            "seconds. Print it to a new PDF, or give its arXiv id or DOI."
        ) from None
    return content._replace(pages=list(map(_without_line_numbers, content.pages)))


def _without_line_numbers(page: list[Line]) -> list[Line]:
    """The page without the line numbers that a submission has in its left or right margin."""
    for place in (r"^(\d{1,4})(?: |$)", r" (\d{1,4})$"):
        found = [re.search(place, line.text) for line in page]
        numbers = {int(match[1]) for match in found if match}
        counted = {n + step for n in numbers if n + 1 in numbers for step in (0, 1)}
        if len(counted) >= max(len(page) / 4, 8):
            page = [
                line._replace(text=re.sub(place, "", line.text))
                if match and int(match[1]) in counted
                else line
                for line, match in zip(page, found, strict=True)
            ]
    return [line for line in page if line.text]


def _blocks(page: list[Line]) -> list[list[Line]]:
    """Paragraphs and headings. One ends at a gap, an indent or another size of type."""
    blocks: list[list[Line]] = []
    for line in (line for line in page if line.size):
        last = blocks[-1][-1] if blocks else line
        gap = last.baseline - line.baseline
        is_indented = 0.8 < (line.left - last.left) / line.size < 3 and last.text.endswith(".")
        is_apart = not -line.size < gap < 1.7 * line.size and not line.text[:1].islower()
        if not blocks or is_apart or is_indented or abs(line.size - last.size) > 0.6 < gap:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _joined(lines: Iterable[Line]) -> str:
    text = " ".join(line.text for line in lines).translate(_LIGATURES)
    text = re.sub(r"\ufffe (?=[a-z])", "", text).replace("\ufffe ", "-")
    text = re.sub(
        rf"([{''.join(_ACCENTS)}])([^\W\d])",
        lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]],
        text,
    )
    return tidy(text)
