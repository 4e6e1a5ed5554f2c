"""One entry's fields, from any format, as a paper."""

import re
from collections.abc import Callable, Iterator

from recommender import identifiers
from recommender.formats.dates import year_in
from recommender.formats.fields import Fields
from recommender.formats.kinds import kind_of
from recommender.names import first_last, split_authors
from recommender.paper import Paper
from recommender.text import clean, tidy, without_tags

_FORMATTING = re.compile(
    r"</(?:\w+:[\w-]+|i|b|em|strong|su[bp]|inf|span|p|h\d|italic|bold|scp?)>|<br ?/?>"
    r"|&(?:amp|lt|gt|quot|apos|nbsp|[mn]dash|[a-z](?:uml|acute)|[lr][sd]quo|#\d+|#x[\da-f]+);",
    re.IGNORECASE,
)
_ABSTRACT_LABEL = re.compile(
    r"(?:Abstract ?[:.：—–]|ABSTRACT\b[:.]?|Abstract(?= [A-Z][a-z]* [a-z])) *"
)
_WEB_LINK = re.compile(r"https?://[^\s<>\"{}]+", re.IGNORECASE)
_ISSN = re.compile(r"(?<![\d-])(\d{4})-?(\d{3}[\dXx])(?![\d-])")
_ABOUT_ANOTHER = re.compile(
    r"\b(?:see|also|cf|errat\w+|comment\w*|reply|extends|overlap|supersed\w+|cite[sd]|compare|"
    r"follow\w*|code|data)\b",
    re.IGNORECASE,
)
_WITHDRAWN = ("true", "yes", "1")


def to_paper(fields: Fields, plain: Callable[[str], str] = clean) -> Paper:
    """Everything but the dates, which take the whole file to read. `plain` removes its markup."""

    def text(field: str) -> str:
        if field not in fields:
            return ""
        written = " ".join(dict.fromkeys(fields[field]))
        return plain(without_tags(written) if _has_formatting(written) else written)

    title, abstract, venue = text("title"), text("abstract"), text("venue")
    names = _identifiers(fields)
    if label := _ABSTRACT_LABEL.match(abstract):
        abstract = abstract[label.end() :]
    if " " not in title and (only_name := identifiers.parse(title)):
        title, names = "", tuple(dict.fromkeys((*names, only_name)))
    return Paper(
        title=title,
        abstract=abstract,
        authors=_authors(fields, plain),
        url=_url(fields) or (identifiers.link(names[0]) if names else ""),
        identifiers=names,
        venue=venue,
        issn=_issn(fields),
        year=year_in(_first(fields, "year")) or year_in(_first(fields, "date")),
        categories=_items(fields.get("categories", []), r"[,;\s]+(?=[\w-]+[.-]\w)|[,;]", tidy),
        published_as=text("published_as"),
        withdrawn=_first(fields, "withdrawn").lower() in _WITHDRAWN,
        given_id=tidy(_first(fields, "id")),
        kind=kind_of(fields.get("kind", []), venue, names),
        tags=_tags(fields, plain),
    )


def _first(fields: Fields, field: str) -> str:
    return next(iter(fields.get(field, ())), "")


def _has_formatting(text: str) -> bool:
    return ("<" in text or "&" in text) and bool(_FORMATTING.search(text))


def _authors(fields: Fields, plain: Callable[[str], str]) -> tuple[str, ...]:
    """`people` holds finished names. `authors` holds a name a value, or all in its only one."""
    written = fields.get("authors", [])
    if len(written) == 1:
        # Scopus follows each name with its number.
        listed = re.sub(r" \(\d+\)", "", written[0])
        listed = re.sub(r"(?<![,;])(?<! and)\n(?!and )", "; ", listed)
        return split_authors(plain(without_tags(listed) if "&" in listed else listed))
    together = ";".join(written)
    if written and "," not in together and plain(together) == together:
        return tuple(written)
    names = (first_last(name) if "," in name else name for name in map(plain, written))
    return tuple(filter(None, (*fields.get("people", []), *names)))


def _identifiers(fields: Fields) -> tuple[str, ...]:
    """An entry has one name of each kind: a second DOI is its book's, or its data's."""
    given = [identifiers.parse(value) for value in fields.get("id", [])]
    listed = [name for value in fields.get("identifiers", []) for name in identifiers.find(value)]
    names = dict.fromkeys(filter(None, [*given, *listed]))
    for name in _other_identifiers(fields):
        scheme = name.partition(":")[0]
        if not any(known.startswith(scheme) for known in names):
            names[name] = None
    return tuple(names)


def _other_identifiers(fields: Fields) -> Iterator[str]:
    for value in fields.get("doi", []):
        yield from identifiers.find(f"doi:{value}")
    for value in fields.get("arxiv", []):
        yield from identifiers.find(f"arxiv:{_with_zeros(value)}")
    for value in fields.get("pmid", []):
        yield from identifiers.find("pmid:" + re.sub(r"\.0+$|(?<=\d)[,.'\s](?=\d{3})", "", value))
    for value in (*fields.get("url", []), *fields.get("venue", [])):
        yield from identifiers.find(value)
    for line in "\n".join(fields.get("note", [])).splitlines():
        for found in identifiers.mentions(line):
            if not _ABOUT_ANOTHER.search(line, max(found.start - 80, 0), found.start):
                yield found.identifier


def _with_zeros(value: str) -> str:
    """A spreadsheet takes 0704.0010 for a number, and drops its zeros. The date tells how many."""
    match = re.fullmatch(r"(\d{3,4})[.,](\d{1,5})", value)
    if not match:
        return value
    month = match[1].zfill(4)
    return f"{month}.{match[2].ljust(4 if month < '1501' else 5, '0')}"


def _url(fields: Fields) -> str:
    for value in fields.get("url", []):
        value = tidy(value)
        if match := _WEB_LINK.match(f"https://{value}" if value.startswith("www.") else value):
            return match[0].rstrip(";,")
    return ""


def _issn(fields: Fields) -> str:
    match = _ISSN.search(" ".join(fields["issn"])) if "issn" in fields else None
    return f"{match[1]}-{match[2].upper()}" if match else ""


def _tags(fields: Fields, plain: Callable[[str], str]) -> tuple[str, ...]:
    """`tag` holds one tag a value. In `tags`, commas separate only where no semicolon does."""
    lists = [value if ";" in value else value.replace(",", ";") for value in fields.get("tags", [])]
    return _items([*fields.get("tag", []), *lists], "[;；\n]", plain)


def _items(values: list[str], separator: str, plain: Callable[[str], str]) -> tuple[str, ...]:
    if not values:
        return ()
    items = (plain(item) for value in values for item in re.split(separator, value))
    return tuple(dict.fromkeys(filter(None, items)))
