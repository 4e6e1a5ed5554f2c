"""Telling an identifier from a file and from prose, and what narrows a library."""

import re
from collections.abc import Mapping
from pathlib import Path

from recommender import identifiers
from recommender.profile.problems import shown
from recommender.profile.spelling.basics import listed, lower_case_keys, separated, text, words

ID_KEYS = ("id", "arxiv", "doi", "pmid")
FIRST_YEAR, LAST_YEAR = 0, 9999

_LONGEST_TITLE = 200
_LONGEST_CITATION = 300
_PATH = re.compile(
    r"(?i)(~|\.\.?)?/.*|[a-z]:\\.*|\S+/"
    r"|.*\.(bib|bibtex|ris|nbib|jsonl?|gz|[ct]sv|xlsx|txt|md|xml|rss|atom|rdf)"
)
_LINK = re.compile(r"(?i)\S*://\S*|www\.\S+|[\w.-]+\.(org|com|net|gov|edu|io)(/\S*)?")
_NEARLY_AN_ID = re.compile(
    r"(?i)[\W\d_]+$|-?(\d{3,}[.,]\w*\d|10\.\d{3,}|[a-z.-]+/\d{5,})"
    r"|-?(arxiv|doi|pmid|pmcid|pmc|isbn)[\W_]*(\d|\S*/\S*\d)"
    r"|[a-z_:-]+(19|20)\d\d[a-z_]*$|(?=.*\d)[0-9a-f]{12,}$"
)
_MONTH = "(0[1-9]|1[0-2])"
# An arXiv id without its dot or its archive, the halves of one cut at a comma, or a year.
_NO_SURE_PMID = re.compile(
    rf"0\d*|\d{{1,5}}|\d{{9,}}|9[1-9]{_MONTH}\d{{3}}|(1[0-4]|[789]){_MONTH}\d{{4}}"
)
# What BibTeX, Zotero and CSL call the kinds that a Paper has.
_KINDS = {
    "article": ("journal", "journalarticle", "articlejournal"),
    "conference": ("inproceedings", "conferencepaper", "paperconference"),
    "chapter": ("incollection", "inbook", "booksection", "bookchapter"),
    "thesis": ("phdthesis", "mastersthesis", "dissertation", "theses"),
    "report": ("techreport",),
    "webpage": ("online", "website"),
    "other": ("misc",),
    "book": (),
    "preprint": (),
}
_ID_FORMS = "write it as 2107.07511, doi:10.1038/nature14539 or pmid:26017442"


def several(value: object) -> list[object]:
    """Identifiers that stand side by side in place of a list are a list."""
    if isinstance(value, str):
        parts = separated(value, r"[,;]?\s+|[,;](?=\d{4}\.)")
        if len(parts) > 1 and all(identifiers.parse(str(part)) for part in parts):
            return parts
    return listed(value)


def entry(value: object) -> dict[str, object]:
    """A like as a mapping, with any identifier under `id`."""
    if isinstance(value, Mapping):
        return _with_id(lower_case_keys(value))
    if isinstance(value, Path):
        return {"file": value}
    if isinstance(value, float):
        raise ValueError("a number forgets its zeros; give the arXiv id as text")
    written = words(value)
    if identifiers.parse(written) or written.isdigit():
        return {"id": written}
    if re.match(r"-\S|(file|zotero|title|abstract):[^\s/]", written):
        raise ValueError("there is no space after the dash or colon; write `- key: value`")
    if _PATH.fullmatch(written) and "://" not in written and len(written) < _LONGEST_CITATION:
        return {"file": text(value)}
    _require_prose(written)
    return {"title" if len(written) <= _LONGEST_TITLE else "abstract": written}


def identifier(value: object) -> str:
    written = words(value)
    if found := identifiers.parse(written):
        # `parse` takes an arXiv id on trust; `find` checks its month and its count of digits.
        number = found.removeprefix("arxiv:")
        if number != found and not identifiers.find(number):
            raise ValueError(_not_an_identifier(number))
        return found
    if not re.fullmatch("[0-9]+", written):
        raise ValueError(_not_an_identifier(written))
    if _NO_SURE_PMID.fullmatch(written):
        raise ValueError(
            f"{shown(written)} could be a mistyped arXiv id; "
            "write that like 2107.07511, or put pmid: before a PubMed id"
        )
    return f"pmid:{written}"


def optional_identifier(value: object) -> str:
    return identifier(value) if value != "" else ""


def _with_id(written: Mapping[str, object]) -> dict[str, object]:
    given = [key for key in ID_KEYS if written.get(key)]
    if len(given) > 1:
        raise ValueError(
            f"this entry has both {given[0]} and {given[1]}; "
            "keep one, or start each paper with a dash of its own"
        )
    paper = {key: value for key, value in written.items() if key not in ID_KEYS}
    if given:
        name = words(written[given[0]])
        is_whole = given == ["id"] or identifiers.parse(name)
        return paper | {"id": name if is_whole else f"{given[0]}:{name}"}
    if set(paper) == {"url"}:
        return {"id": paper["url"]}
    return paper


def _require_prose(written: str) -> None:
    """An abstract may cite a paper or end in a link, but a short line that does so means it."""
    if written.lower().endswith(".pdf") and not _LINK.match(written):
        raise ValueError("a PDF cannot be read; give its arXiv id or DOI, or its title")
    is_short = len(written) <= _LONGEST_CITATION
    found = identifiers.find(written)
    if len(found) > 1 and (is_short or len(found) * 8 > written.count(" ")):
        raise ValueError("this entry holds several identifiers; give each a line and a dash")
    if found and is_short:
        raise ValueError(
            f"this entry mixes an identifier with other text; write `- {found[0]}`, "
            "and any remark after a #"
        )
    if _NEARLY_AN_ID.match(written) or _LINK.fullmatch(written):
        raise ValueError(_not_an_identifier(written))
    if is_short and "://" in written:
        raise ValueError("this entry mixes a link with other text; give `title:` and `url:` apart")


def _not_an_identifier(written: str) -> str:
    if _LINK.fullmatch(written):
        return (
            "this link holds no valid arXiv id, DOI or PMID; "
            "give one of those, or the paper's `title:` and `abstract:`"
        )
    if re.fullmatch(r"(?i)(arxiv:)?\d{3,4}\.\d+(v\d+)?", written):
        return (
            f"{shown(written)} is not an arXiv id; look for a lost digit or zero: "
            "ids have year and month, a dot and five digits (four until 2014)"
        )
    return (
        f"{shown(written)} is not an arXiv id, DOI or PMID; {_ID_FORMS}, "
        "or after `title:` if it is a title"
    )


def kind(value: object) -> str:
    written = words(value).lower()
    letters = re.sub(r"[\W_]", "", written)
    for name, others in _KINDS.items():
        if {letters, letters.removesuffix("s")} & {name, *others}:
            return name
    return written


def year_range(value: object) -> tuple[int, int]:
    """2020, 2018-2022, an open range such as 2020-, or `before 2015`."""
    if isinstance(value, list | tuple) and len(value) == 2:
        value = "-".join(text(year).zfill(4) for year in value)
    written = re.sub(r" ?(\.\.+|[-–—]|\bto\b) ?", "-", words(value).lower())
    first, last = FIRST_YEAR, LAST_YEAR
    if match := re.fullmatch(r"(\d{4})(?:-(\d{4}))?", written):
        first, last = int(match[1]), int(match[2] or match[1])
    elif match := re.fullmatch(r"(?:since|from|>=) ?(\d{4})|(\d{4})[-+]", written):
        first = int(match[1] or match[2])
    elif match := re.fullmatch(r"(?:until|<=|-) ?(\d{4})", written):
        last = int(match[1])
    elif match := re.fullmatch(r"(?:after|>) ?(\d{4})", written):
        first = int(match[1]) + 1
    elif match := re.fullmatch(r"(?:before|<) ?(\d{4})", written):
        last = int(match[1]) - 1
    if not match or first > last:
        raise ValueError(
            f"{shown(value)} is not a year or a range; write 2020, 2018-2022, 2020- or before 2015"
        )
    return first, last


def zotero_number(value: object) -> str:
    if re.fullmatch("[0-9]{0,12}", written := text(value)):
        return written
    raise ValueError(
        "Zotero knows users and groups by number, not by name; your user ID is at "
        "zotero.org/settings/keys, and a group's number is in its address"
    )
