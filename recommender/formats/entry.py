"""One entry's fields, from any format, as a paper; its type; and whether it is a paper at all."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

from recommender import identifiers, links
from recommender.formats import limits
from recommender.formats.boilerplate import without_notices
from recommender.formats.dates import year_in
from recommender.formats.fields import Fields, first
from recommender.names import first_last, split_authors
from recommender.paper import Paper
from recommender.text import clean, fold, tidy, without_tags

_FORMATTING = re.compile(
    r"</(?:\w+:[\w-]+|i|b|em|strong|su[bp]|inf|span|p|h\d|italic|bold|scp?)>|<br ?/?>"
    r"|&(?:amp|lt|gt|quot|apos|nbsp|[mn]dash|[a-z](?:uml|acute)|[lr][sd]quo|#\d+|#x[\da-f]+);",
    re.IGNORECASE,
)
_WEB_LINK = re.compile(r"https?://[^\s<>\"{}]+", re.IGNORECASE)
_ISSN = re.compile(r"(?<![\d-])(\d{4})-?(\d{3}[\dXx])(?![\d-])")
_ABOUT_ANOTHER = re.compile(
    r"\b(?i:see|also|cf|errat\w+|corr[ei][cg]\w+|retract\w+|comment\w*|repl(?:y|ies)|response|"
    r"extend\w+|overlap|supersed\w+|cit(?:e[sd]|ing)|compare|follow\w*|code|data|dataset|related|"
    r"original|updates?|reprint\w*|based|review of|companion|supplement\w*|et al)\b"
    # A name with its initial, or a year in brackets, as a reference has them.
    r"|[a-z],? [A-Z]\.[ ,A-Z]|\(\d{4}[a-z]?\)"
)
_REFERENCES = re.compile(r"\b(?:references|bibliography|works cited) ?(?::|$)", re.I | re.M)
_WITHDRAWN = ("true", "yes", "1")


def to_paper(fields: Fields, plain: Callable[[str], str] = clean) -> Paper:
    """The entry as a paper without dates, which take the whole file. `plain` removes markup."""

    def text(field: str) -> str:
        if field not in fields:
            return ""
        written = " ".join(dict.fromkeys(fields[field]))
        return plain(without_tags(written) if _has_formatting(written) else written)

    title, abstract, venue = text("title"), without_notices(text("abstract")), text("venue")
    names = _identifiers(fields)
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
        year=year_in(first(fields, "year")) or year_in(first(fields, "date")),
        categories=_items(fields.get("categories", []), r"[,;\s]+(?=[\w-]+[.-]\w)|[,;]", tidy),
        published_as=text("published_as"),
        withdrawn=first(fields, "withdrawn").lower() in _WITHDRAWN,
        pdf_url=links.pdf_among(*fields.get("url", [])[1:]),
        code_url=first(fields, "code_url"),
        references=tuple(identifiers.parse(r) or tidy(r) for r in fields.get("references", ())),
        given_id=tidy(first(fields, "id")),
        kind=kind_of(fields.get("kind", []), venue, names),
        tags=_tags(fields, plain),
    )


def _has_formatting(text: str) -> bool:
    return ("<" in text or "&" in text) and bool(_FORMATTING.search(text))


def _authors(fields: Fields, plain: Callable[[str], str]) -> tuple[str, ...]:
    """The names in `people`, and in `authors`, which has one to a value or all in one."""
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
    """The entry's identifiers, one of each scheme: a second DOI is its book's, or its data's."""
    given = [identifiers.parse(value) for value in fields.get("id", [])]
    listed = [name for value in fields.get("identifiers", []) for name in identifiers.find(value)]
    names = dict.fromkeys(filter(None, [*given, *listed]))
    schemes = {name.partition(":")[0] for name in names}
    for name in _other_identifiers(fields):
        if (scheme := name.partition(":")[0]) not in schemes:
            names[name] = None
            schemes.add(scheme)
    return tuple(names)


def _other_identifiers(fields: Fields) -> Iterator[str]:
    for value in fields.get("doi", []):
        yield from identifiers.find(f"doi:{value}")
    for value in fields.get("arxiv", []):
        yield from identifiers.find(f"arxiv:{_with_zeros(value)}")
    for value in fields.get("pmid", []):
        digits = re.sub(r"^(?i:pubmed) |\.0$|\.00$|(?<=\d)[,.'\s](?=\d{3})", "", value)
        yield from identifiers.find(f"pmid:{digits}")
    for value in (*fields.get("url", []), *fields.get("venue", [])):
        yield from identifiers.find(value)
    yield from own_identifiers("\n".join(fields.get("note", [])))


def own_identifiers(notes: str) -> list[str]:
    """The identifiers in an entry's notes, without those of works that the notes mention."""
    notes = _REFERENCES.split(notes, maxsplit=1)[0]
    names = {}
    for found in identifiers.mentions(notes):
        before = notes[max(found.start - 400, 0) : found.start]
        # A link on a line of its own may end a reference that was wrapped.
        before = re.sub(r"\nhttps?://[\w.]*$", " ", before).rpartition("\n")[2]
        if not _ABOUT_ANOTHER.search(before):
            names[found.identifier] = found.identifier.partition(":")[0]
    schemes = Counter(names.values())
    return [name for name, scheme in names.items() if schemes[scheme] == 1]


def _with_zeros(value: str) -> str:
    """An arXiv id with the zeros that a spreadsheet dropped. Its date tells how many."""
    match = re.fullmatch(r"(\d{3,4})[.,](\d{1,5})", value)
    if not match:
        return value
    month = match[1].zfill(4)
    return f"{month}.{match[2].ljust(4 if month < '1501' else 5, '0')}"


def _url(fields: Fields) -> str:
    for value in fields.get("url", []):
        value = tidy(value)
        if match := _WEB_LINK.match(f"https://{value}" if value.startswith("www.") else value):
            return match[0].rstrip(";,") if len(match[0]) <= limits.LINK_CHARACTERS else ""
    return ""


def _issn(fields: Fields) -> str:
    match = _ISSN.search(" ".join(fields["issn"])) if "issn" in fields else None
    return f"{match[1]}-{match[2].upper()}" if match else ""


def _tags(fields: Fields, plain: Callable[[str], str]) -> tuple[str, ...]:
    """The tags: one to a value in `tag`, and in `tags` lists with semicolons or else commas."""
    lists = [value if ";" in value else value.replace(",", ";") for value in fields.get("tags", [])]
    return _items([*fields.get("tag", []), *lists], "[;；\n]", plain)


def _items(values: list[str], separator: str, plain: Callable[[str], str]) -> tuple[str, ...]:
    if not values:
        return ()
    items = (plain(item) for value in values for item in re.split(separator, value))
    return tuple(dict.fromkeys(filter(None, items)))


_KINDS = {
    "article": "article, article-journal, journal article, JOUR, EJOUR, JFULL, INPR, J, review, "
    "letter, editorial, electronic article, periodical, research article, IEEE journals",
    "preprint": "preprint, posted-content, unpublished, UNPB, manuscript, unpublished work",
    "conference": "conference, inproceedings, paper-conference, conference paper, CONF, CPAPER, "
    "IEEE conferences, conference abstract, conference proceedings article, "
    "proceedings paper, proceedings-article, conference proceedings, meeting abstract, C",
    "book": "book, mvbook, booklet, collection, edited book, monograph, EBOOK, EDBOOK, B",
    "proceedings": "proceedings, mvproceedings",
    "chapter": "chapter, inbook, incollection, book section, book chapter, CHAP, ECHAP",
    "thesis": "thesis, phdthesis, mastersthesis, dissertation, THES",
    "report": "report, techreport, RPRT, manual, standard, STAND, working paper",
    "webpage": "webpage, online, electronic, www, ELEC, WEB, blog, blog post, post, post-weblog, "
    "forum post, encyclopedia article, entry-encyclopedia, ENCYC",
    "news": "news, article-newspaper, article-magazine, newspaper article, magazine article, MGZN",
    "dataset": "dataset, DATA",
    "software": "software, computer program, COMP",
    "patent": "patent, PAT",
    "image": "image, artwork, graphic, figure, ART",
    "recording": "video, video recording, audio recording, film, motion_picture, song, podcast, "
    "SOUND, MPCT",
    "attachment": "attachment, annotation",
    "other": "other, misc, GEN, generic, document",
}
_KIND_OF = {
    fold(name).replace(" ", ""): kind for kind, names in _KINDS.items() for name in names.split(",")
}
_PREPRINT_SERVER = re.compile(r"\b(?:arxiv|biorxiv|medrxiv|chemrxiv|corr)\b", re.IGNORECASE)
_BARRIER = re.compile(
    r"(?:(?:please )?(?:sign|log) ?(?:in|on)(?: (?:to|with|required|page)\b.*)?|single sign.on"
    r"|shibboleth authentication request|just a moment|attention required|access denied"
    r"|(?:error )?40[134](?: (?:not found|forbidden|error))?|(?:page )?not found|forbidden"
    r"|are you a (?:robot|human)|captcha|redirecting|loading|(?:\w+ )?snapshot"
    r"|(?:[\w.]+ ){0,2}full text(?: pdf)?|cookies? (?:absent|disabled|not supported))[.!?…]*",
    re.IGNORECASE,
)
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|tiff?|bmp)(?:$|\?| \()|\(\w+ Image, \d+", re.I)
_SCHOLARLY_LINK = re.compile(
    r"\.pdf\b|openreview|aclanthology|proceedings|papers\.n|jmlr|ieeexplore|sciencedirect|jstor|"
    r"ssrn|semanticscholar|thecvf|eprint|dl\.acm|/pmc|hal\.science|/(?:articles?|paper|abs)/"
)


@lru_cache(maxsize=1024)
def _known(written: str) -> str:
    return _KIND_OF.get(fold(written.split(";")[0]).replace(" ", ""), "")


def kind_of(written: list[str], venue: str, identifiers: tuple[str, ...]) -> str:
    """The common name of an entry's type. Exports call a preprint an article, or anything."""
    kind = next(filter(None, map(_known, written)), "other" if written else "")
    only_on_arxiv = bool(identifiers) and all(name.startswith("arxiv:") for name in identifiers)
    is_preprint = _PREPRINT_SERVER.search(venue) or (only_on_arxiv and not venue)
    return "preprint" if is_preprint and kind in ("article", "other", "webpage", "report") else kind


def why_no_paper(paper: Paper) -> str:
    """The reason to set an entry aside, if there is one."""
    if not (paper.title or paper.abstract or paper.identifiers):
        return "a link with no arXiv id or DOI" if paper.url else "no title, abstract or identifier"
    if paper.identifiers or (paper.authors and paper.abstract):
        return ""
    if not paper.authors and len(paper.abstract) < 300 and _is_barrier(paper.title):
        return "a sign-in, error or download page"
    if paper.kind == "attachment":
        return "an attachment"
    if paper.kind == "image" or _IMAGE.search(paper.title) or _IMAGE.search(paper.url):
        return "an image"
    is_page = paper.kind == "webpage" or (paper.kind == "other" and paper.url)
    if is_page and not paper.authors and not _SCHOLARLY_LINK.search(paper.url):
        return "a bookmark, with no author or identifier"
    return ""


def _is_barrier(title: str) -> bool:
    """Whether this is the title of a page that a browser saved in place of the paper."""
    parts = re.split(r" [-|–—·:] ", title)
    return any(_BARRIER.fullmatch(part) for part in (parts[0], parts[-1]))
