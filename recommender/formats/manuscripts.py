"""An unpublished draft in TeX, Markdown, PDF or text: what it is about, and what it cites.

No error or warning here quotes the draft, since they are logged.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from recommender import identifiers
from recommender.errors import FormatError
from recommender.files import decode, explained, printable
from recommender.formats import limits, pdf
from recommender.formats.sections import Passage, passages
from recommender.names import given_and_family
from recommender.paper import Paper
from recommender.store.matching import word_count
from recommender.text import clean, fold, from_html, from_tex
from recommender.vault import front_matter

SUFFIXES = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".txt", ".pdf")
MOST_CHARACTERS, MOST_FILES = 5_000_000, 500
FEWEST_WORDS = 15
OPENING = 1600
"""The characters that are compared: about a long abstract, and all that the model reads."""


@dataclass
class Manuscript:
    name: str
    paper: Paper = field(repr=False)
    """Its title, and its abstract or else its opening."""
    byline: str = field(repr=False)
    """The authors, folded and with affiliations: styles differ too much to cut names out."""
    references: str = field(repr=False)
    warnings: list[str]
    passages: list[Passage] = field(default_factory=list, repr=False)

    def is_published_as(self, paper: Paper) -> bool:
        """Whether the paper is this draft, judged by its authors: equal text proves nothing."""
        same_title = bool(self.paper.title) and fold(self.paper.title) == fold(paper.title)
        places = []
        for author in paper.authors[:50]:
            given, family = map(fold, given_and_family(author))
            first = (
                rf"{given[:1]}\w*" if same_title else rf"(?:{given.partition(' ')[0]}|{given[:1]})"
            )
            name = rf"\b(?:{first} (?:\w+ ){{0,2}}{family}|{family} {first})\b" if given else family
            places += [found.start()] if family and (found := re.search(name, self.byline)) else []
        # Under another title, it takes the draft's first author and most of the paper's.
        is_team = min(places, default=99) < 8 and 2 * len(places) > len(paper.authors[:50])
        return is_team or (same_title and bool(places))

    def cites(self, paper: Paper) -> bool:
        """Whether the references hold the paper's identifier, or its title as a whole clause."""
        named, letters, stops = self._cited
        title = _letters(paper.title)
        places = re.finditer(re.escape(title), letters) if title and title in letters else ()
        return not named.isdisjoint(paper.identifiers) or any(
            {place.start(), place.end()} <= stops for place in places
        )

    @cached_property
    def _cited(self) -> tuple[set[str], str, set[int]]:
        pieces = list(map(_letters, re.split(r"""[\n.,;?!"“”'‘’=*_()\[\]。]""", self.references)))
        stops = set(accumulate(map(len, pieces), initial=0))
        return set(identifiers.find(self.references)), "".join(pieces), stops


def _letters(text: str) -> str:
    return fold(text).replace(" ", "")


@dataclass
class Files:
    """Opens a draft's files. Without a `folder`, as for an upload, it opens no other."""

    name: str
    folder: Path | None = None
    opened: list[Path] = field(default_factory=list)
    """The files that were tried, missing ones too: the draft changes when one appears."""
    warnings: list[str] = field(default_factory=list)

    def read(self, path: Path) -> bytes:
        self.opened.append(path)
        with explained(FormatError, f"{printable(path)} cannot be read", "Check its permissions."):
            if not path.is_file():  # a pipe would never end
                fault = "is not a file" if path.exists() else "does not exist"
                raise FormatError(f"{printable(path)} {fault}. Name the draft's main file.")
            if path.stat().st_size > limits.FILE_BYTES:
                raise limits.too_large(printable(path))
            return path.read_bytes()

    def include(self, name: str, suffix: str) -> str:
        """An included file's text. Each is read once, so that two may include each other."""
        name = name.strip().strip('"')
        for file in (name + suffix, name) if self.folder else ():
            path = Path(os.path.normpath(Path(self.folder or "", file)))
            if path in self.opened and os.path.isfile(path):  # noqa: PTH113 (never raises)
                return ""
            if len(self.opened) > 2 * MOST_FILES:
                raise _too_long(self.name)
            with suppress(FormatError):
                return decode(self.read(path) or b" ", file)
        remedy = "Check its path" if self.folder else "Upload the PDF if that matters"
        self.warnings.append(f"{self.name} is read without {clean(name[:80])}. {remedy}.")
        return ""

    def named_by(self, command: str, name: str) -> str:
        """The file that a class's own command includes, if it does. It may add a subfolder."""
        if _INCLUDING.search(command):
            return self._tex_files.get(name, name)
        return name if self.folder and os.path.isfile(self.folder / f"{name}.tex") else ""  # noqa: PTH113

    @cached_property
    def _tex_files(self) -> dict[str, str]:
        """The paths of the folder's TeX files by their stems. The nearest of one name wins."""
        folder, patterns = self.folder, ("*/*/*.tex", "*/*.tex", "*.tex")
        found = [file for pattern in patterns for file in folder.glob(pattern)] if folder else []
        return {file.stem: os.path.relpath(file, folder) for file in found}


def _too_long(name: str) -> FormatError:
    limit = f"{MOST_CHARACTERS:,} characters or {MOST_FILES} files"
    return FormatError(f"{name} holds more than the limit of {limit}. Name one chapter of it.")


def read(data: bytes, files: Files) -> Manuscript:
    name = files.name
    if data.startswith((b"PK\3\4", b"{\\rtf", b"\xd0\xcf\x11\xe0")):
        raise FormatError(f"{name} is not TeX, Markdown, PDF or text. Save it as a PDF.")
    is_pdf = pdf.MARK.match(data)
    if not is_pdf and len(data) > 4 * MOST_CHARACTERS:
        raise _too_long(name)
    text = pdf.text(data, name) if is_pdf else decode(data or b" ", name)
    if len(text) > MOST_CHARACTERS:
        raise _too_long(name)
    is_tex = name.lower().endswith((".tex", ".ltx")) or re.search(r"(?m)^\\documentclass", text)
    parse = _tex if is_tex and not is_pdf else _prose
    title, byline, opening, references, parts = parse(text, files)
    byline = re.sub(r"^(?:authors?|by) ", "", fold(re.sub(r"\d", " ", byline[:5000])))
    paper = Paper(title=title[:300], abstract=opening[:OPENING])
    if word_count(fold(paper.text)) < FEWEST_WORDS:
        problem = f"{name} has too little text to compare. Give it a title and an abstract."
        raise FormatError(" ".join([problem, *files.warnings[:1]]))
    return Manuscript(name, paper, byline, references, files.warnings[:5], parts)


Parts = tuple[str, str, str, str, list[Passage]]
"""The title, the byline, the abstract or opening, the references, and the sections' passages."""

_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+)\}"
_OPTIONS = r"\*?\s*+(?:\[[^\[\]]{0,500}+\]\s*+){0,2}"
_COMMENT = re.compile(
    r"(\\[\\%]|\\(?:url|href)\{[^{}\s]*\}|\\let\s*\\\w+\s*=?\s*\\iffalse)"
    r"|%[^\n]*\n?|\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)",
    re.DOTALL,
)
_INPUT = re.compile(
    r"\\(?:input|include|subfile)(?:\s*\{([^{}#]+)\}| +([\w./-]+))"
    r"|\\(?:sub)?import\*?\{([^{}]*)\}\{([^{}]+)\}"
    # Perhaps a class's own command for it, such as \includechapter{intro}.
    r"|^[ \t]*\\(?!begin|end|label|text|emph|bib|use|document|includeonly|includegraphics|"
    r"(?:chapter|addchap|(?:sub)*section|part|title|input|include|subfile|(?:sub)?import)\b)"
    r"(?P<own>[A-Za-z]+)"
    r"(?:\[[^\[\]]{0,200}\]|\{[^{}]{0,200}\}){0,2}\{(?P<file>[\w/-]+)(?:\.tex)?\}",
    re.MULTILINE,
)
_INCLUDING = re.compile(
    r"(?i)^(?:input|include)(?!enc|pdf|svg)|.(?:input|include|file|chap(?:ter)?)$"
)
_DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand|providecommand|def)\*?\{{?\\([A-Za-z]+)\}}?(\[\d\])?"
    rf"{_OPTIONS}{_GROUP}"
)
_CITE = rf"\\[A-Za-z]{{0,9}}[cC]ite[a-z]*{_OPTIONS}"
_NO_PROSE = re.compile(
    rf"(?:{_CITE}|\\(?:[a-zC]{{0,4}}ref|todo|thanks|footnote|keywords|date|affil[a-z]*|address|inst"
    rf"(?:itute)?|email|orcid[A-Za-z]*|includegraphics|(?:sub)*section|chapter|bibliography[a-z]*"
    rf"|(?:icml)?(?:title|author)[a-z]*|usepackage|documentclass){_OPTIONS}){_GROUP}"
    r"|\\(?:maketitle|tableofcontents|(?:new|clear)page|centering|printbibliography)\b"
    r"|\\begin\{(figure|table|equation|align|algorithm|thebibliography|CCSXML|lstlisting|verbatim"
    r"|minted|tikzpicture|tabular|longtable)\*?\}.*?(?:\\end\{\2\*?\}|\Z)",
    re.DOTALL,
)
_SECTION = re.compile(rf"\\(chapter|addchap|(?:sub){{0,2}}section){_OPTIONS}{_GROUP}")
_DEPTHS = {"section": 1, "subsection": 2, "subsubsection": 3}
# A line of commands with no words in their arguments, such as \frontmatter or \pagestyle{plain}.
_LAYOUT = re.compile(
    r"(?m)^[ \t]*(?:\\(?!begin|end|text|emph)([A-Za-z]+)\*?(?:\{[^{}\s]*\})*+[ \t]*)++$"
)


def _tex(text: str, files: Files) -> Parts:
    text = _with_inputs(text, files).partition("\\end{document}")[0]
    macros: dict[str, str] = {
        name: body for name, count, body in _DEFINITION.findall(text) if count in ("", "[1]")
    }
    takes_one = {name for name, count, _ in _DEFINITION.findall(text) if count == "[1]"}
    text = _DEFINITION.sub("", text)

    def arguments(command: str) -> list[str]:
        return re.findall(rf"{command}{_OPTIONS}{_GROUP}", text)

    def expanded(use: re.Match[str]) -> str:
        if use[1] in takes_one:
            return macros[use[1]][:200].replace("#1", use[2] or "", 1)
        if use[1] in macros:
            return macros[use[1]][:200] + (use[2] or "")
        if not use[2]:
            return use[0]
        return f"\\{use[1]}{{{re.sub(use.re, expanded, use[2])}}}"

    def plain(source: str) -> str:
        source = _NO_PROSE.sub("", source)[: 4 * OPENING]
        source = re.sub(r"\\\\\*?(?:\[[^\[\]]{0,20}\])?", " ", source)
        for _ in range(3):  # macros within macros
            source = re.sub(rf"\\([A-Za-z]+)(?:{_GROUP})?", expanded, source)[: 4 * OPENING]
        return re.sub(r" (?=[.,;] |\.$)", "", from_tex(source[: 4 * OPENING].replace("~", " ")))

    before, _, rest = text.partition("\\begin{abstract}")
    abstract, _, after = rest.partition("\\end{abstract}")
    opening = plain(abstract or " ".join(arguments(r"\\abstract")))
    if word_count(fold(opening)) < FEWEST_WORDS:
        body = (before + after).rpartition("\\begin{document}")[2]
        opening = plain(_LAYOUT.sub(lambda line: line[0] * (line[1] in macros), body))
    people = _NO_PROSE.sub("", ",".join(arguments(r"\\(?:icml)?[aA]uthor(?![a-z])"))[:5000])
    # Accents have short commands. All others, and the marks of affiliations, only part the names.
    people = re.sub(r"\\textsuperscript\{[^{}]*\}|\$[^$]*\$|\\[A-Za-z]{3,}", " ", people)
    listed = text.partition("\\begin{thebibliography}")[2].replace("\\newblock", ".")
    listed = re.sub(r"\\bibitem(?:\[[^\[\]]*\])?\{[^{}]*\}", ".", listed)
    keys = set(re.split(r"[\s,]+", ",".join(arguments(_CITE.removesuffix(_OPTIONS)))))
    libraries = ",".join(arguments(r"\\(?:bibliography|addbibresource)(?![a-z])"))
    references = _plain_lines(listed) + _cited_entries(libraries, keys, files)
    parts = _SECTION.split((before + after).rpartition("\\begin{document}")[2])
    depths = (_DEPTHS.get(command, 0) for command in parts[1::3])
    texts = (_NO_PROSE.sub("", part) for part in parts[3::3])
    return (
        plain(" ".join(arguments(r"\\(?:icml)?[tT]itle(?![a-z])")[:1])),
        plain(people),
        opening,
        references,
        passages(zip(depths, parts[2::3], texts, strict=True), plain),
    )


def _with_inputs(text: str, files: Files, depth: int = 0) -> str:
    """The text with its inputs and without comments. Paths start at the main file's folder."""
    size = 0

    def included(match: re.Match[str]) -> str:
        nonlocal size
        name = match[1] or match[2] or match["file"] or f"{match[3] or '.'}/{match[4]}"
        if match["own"] and not (name := files.named_by(match["own"], name)):
            return match[0]
        part = _with_inputs(files.include(name, ".tex"), files, depth + 1)
        if (size := size + len(part)) > MOST_CHARACTERS:
            raise _too_long(files.name)
        if "abstract" in (match["own"] or "").lower() and "{abstract}" not in part:
            return f"\\begin{{abstract}}{part}\\end{{abstract}}"
        # A subfile is a document of its own.
        return re.sub(r"\\(?:begin|end)\{document\}", "", part) if "subfile" in match[0] else part

    if depth > limits.NESTING or len(text) > MOST_CHARACTERS:
        raise _too_long(files.name)
    return _INPUT.sub(included, _COMMENT.sub(lambda match: match[1] or "", text))


def _cited_entries(libraries: str, keys: set[str], files: Files) -> str:
    """The text of the cited entries of the .bib files, which often hold a whole library."""
    entries = (
        entry
        for name in filter(str.strip, libraries.split(","))
        for entry in re.split(r"@\w{1,30}\s*[{(]", files.include(name, ".bib"))[1:]
    )
    cited = (one for one in entries if "*" in keys or one.partition(",")[0].strip() in keys)
    return _plain_lines("\n".join(cited))


def _plain_lines(source: str) -> str:
    return "".join(f"{from_tex(line[:2000])}\n" for line in source.splitlines())


_NUMBER = r"[#*_ \t]*+(?:[\dIVX]{1,3}\.?[ \t]+)?"
_ABSTRACT = re.compile(rf"(?im)^{_NUMBER}(?:abstract|summary|摘要)[*_ \t]*+(?:[:：.—–-][*_]*|$)")
_HEADING = re.compile(rf"(?im)^(?:#|{_NUMBER}(?:introduction\W*$|key ?words\b|index terms\b))")
_REFERENCES = re.compile(
    rf"(?im)^{_NUMBER}(?:references|bibliography|works cited|literature cited|参考文献)[*_: \t]*$"
)
_UNDERLINED = re.compile(r"(?m)(?<=\n\n)(\w.*)\n([=-])\2{2,}[ \t]*$")
_NOT_SHOWN = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|!\[[^\[\]]*\]\([^()]*\)", re.DOTALL)


def _prose(text: str, files: Files) -> Parts:
    given, text = _front_matter(_NOT_SHOWN.sub("", text).replace("\xa0", " ").strip())
    libraries, keys = given.get("bibliography", ""), set(re.findall(r"@([\w:./-]*\w)", text))
    text = _UNDERLINED.sub(lambda line: f"{'#' if line[2] == '=' else '##'} {line[1]}", text)
    text = re.sub(r"(?m) ?\[-?@[^\[\]]*\]|^[=-]{3,}[ \t]*$", "", text)
    body, *rest = _REFERENCES.split(text, maxsplit=1)
    # Appendices may follow the references, whose heading a PDF may not mark.
    ending = re.sub(r"^(?!#)", "###### ", text[len(body) :])
    references = "\n".join([*rest, *identifiers.find(body), _cited_entries(libraries, keys, files)])
    title, byline = given.get("title", ""), given.get("author") or given.get("authors", "")
    first, _, others = body.strip().partition("\n")
    # A line that runs on into the next is the start of a paragraph.
    is_title = len(first) < 250 and not _ABSTRACT.match(first)
    if not title and is_title:
        title, body = first.strip("# "), others
    if found := _ABSTRACT.search(body, 0, 4 * OPENING):
        byline, body = byline or body[: found.start()], body[found.end() :].strip()
        given.setdefault("abstract", _HEADING.split(body, maxsplit=1)[0])
    opening = given.get("abstract", "")
    if word_count(fold(opening[:OPENING])) < FEWEST_WORDS:
        opening = re.sub(r"(?m)^(?:#.*|[ \t]*[-*+>] )", "", body)
    parts = re.split(r"(?m)^(#{1,6})[ \t]+(.*)", f"{body}\n{ending}")
    headings = (re.sub(r"\{[#.-][^{}]*\}", "", one[:300]).strip("# ") for one in parts[2::3])
    return (
        from_html(title[:1000]),
        byline,
        from_html(opening.strip()[: 2 * OPENING]),
        references.strip(),
        passages(zip(map(len, parts[1::3]), headings, parts[3::3], strict=True), from_html),
    )


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    given, text = front_matter(text)
    values = (re.sub(r"(?m)^[ \t]*- (?:name:)?", ",", value) for value in given.values())
    marks = r"""^ *[|>][+-]?|["\[\]]|(?<!\w)'|'(?!\w)"""
    return dict(zip(given, (re.sub(marks, "", one).strip() for one in values), strict=True)), text
