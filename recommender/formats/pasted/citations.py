"""An entry of a reading list: its links, and the title among its authors, dates and remarks."""

import re

from recommender import identifiers
from recommender.formats import markdown
from recommender.formats.fields import Fields
from recommender.formats.markdown import Inline, Span
from recommender.formats.pasted import wording
from recommender.names import split_authors
from recommender.text import sentences

_ADDRESS = re.compile(r"<?(https?://[^\s<>|]+)>?")
_COMMENT = re.compile(r" (?:#|//|<-+|←) .*| #[^\W\d].*")
_QUOTED = re.compile(r'(?:^|(?<=[\W_]))["“]([^"“”]+)["”](?!:| (?!by|in|arXiv)[a-z])')
_LINK_NAME = re.compile(
    r"(?i)(?:(?:paper|pdf|code|project|page|arxiv|link|official|web|site|video|slides|blog|post|"
    r"full|text|github|source|data|demo|google|scholar|download|here)\W*)+"
)
_EMOJI = re.compile(r"(?<![\w/]):[a-z_+][a-z\d_+-]*:|(?::[a-z_]+:){1,9}$|[☀-➿⭐⏳\ufe0f\u200d🀀-🫿]")
_LEFTOVERS = re.compile(r"[(\[][\s,;|/]*[)\]]|\[[a-z-]+(?:\.[A-Za-z-]+)?\]|(?<=\s)\.")
_EDGES = " -–—:|,;·*_\\"
# A range of years belongs to its title. A venue is an acronym, and a date stands in brackets.
_YEAR = r"(?:19|20)\d\d(?![\d–]|-\d{4})"
_VENUE = r"(?:[A-Za-z]*[A-Z][a-z]*[A-Z][\w-]*?|arXiv)"
_DATED = rf"(?:[(\[][^()\[\]]{{0,40}}?(?:(?<![\d–-]){_YEAR}|[A-Z]['’]\d\d)[^()\[\]]{{0,15}}[)\]])"
_VENUE_AND_YEAR = re.compile(rf"\W*(?:[A-Za-z-]+,? ?)?{_YEAR}\W*")
_BEFORE_TITLE = re.compile(
    rf"(?:{_DATED}|\[[^\[\]]{{1,20}}\](?!\w)|{_YEAR}(?:[./-]\d\d?)+)[-–—:,.| ]*"
)
_AFTER_TITLE = re.compile(
    rf"{_DATED}|[.,|–—-] +(?:(?:In:? )?{_VENUE} ?(?:{_YEAR}|['’]\d\d)|{_YEAR}[./-]\d|arXiv pre)"
    r"|(?<=[.,]) +(?:[^\s.,]+\.? ){1,3}et al\b"
)
_AFTER_AUTHORS = re.compile(
    rf"[ ,]*\(?{_YEAR}[a-z]?\)?[.,:]? +|(?<=[a-z]{{2}}|[ .][A-Z]|[A-Z]{{2}})\. +"
)
_SURELY_NAMES = re.compile(r"et al|\b[A-Z]\. |[a-z] [A-Z]{1,2}[.,]|,.*(?:,| and )")
_AROUND_NAMES = re.compile(rf"^\W*\d*\W+|[ ,(]*{_YEAR}.*|(?<=[a-z]{{2}})\.?[\W_]*$")
_BEFORE_JOURNAL = re.compile(r"(?<=[\w)]{2})\. |(?<=\?) (?=[A-Z][^.?]{0,60}, \d)")


def references(written: str) -> list[Fields]:
    """The papers that a line points to: none for prose, several for a row of identifiers."""
    written = _COMMENT.sub("", written)
    names = identifiers.find(written)
    if not names and "http" not in written:
        return []
    line = markdown.inline(written)
    words = _words(line)
    one_of_each = list({name.partition(":")[0]: name for name in reversed(names)}.values())[::-1]
    if len(one_of_each) < len(names) and wording.length(words) < 4:
        return [{"identifiers": [name]} for name in names]
    if len(written) > markdown.LONGEST_LINE:
        return []
    if len(several := linked_papers(written)) > 1:
        return several
    title = _marked_title(line)
    # What follows a marked title is a remark, unless it is as long as an abstract.
    is_marked = bool(title and title.start < 200 and wording.length(words) < 70)
    if _is_prose(line, words, is_marked):
        return []
    fields, urls = cited(written), links(written)
    fields["identifiers"] = one_of_each
    fields["url"] = [url for url in urls if not names or identifiers.find(url)]
    return [{name: values for name, values in fields.items() if values}] if names or urls else []


def linked_papers(written: str) -> list[Fields]:
    """The papers of a line that is nothing but titles, each linked to its paper."""
    line = markdown.inline(written)
    titled = [s for s in line.spans if s.target and _is_title(line.text[s.start : s.end])]
    if wording.length(_without(line.text, titled)) > 3 * len(titled):
        return []
    found = ({"title": [line.text[s.start : s.end]], "url": [s.target or ""]} for s in titled)
    return [fields for fields in found if identifiers.find(fields["url"][0])]


def links(written: str) -> list[str]:
    text, spans = markdown.inline(written)
    targets = [span.target for span in spans if span.target and span.target.startswith("http")]
    return targets + [address.rstrip(".,;") for address in _ADDRESS.findall(text)]


def is_navigation(written: str) -> bool:
    """Whether the line only leads to other places of its own page, as a table of contents does."""
    line = markdown.inline(written if "#" in written else "")
    inner = [span for span in line.spans if (span.target or "").startswith("#")]
    return bool(inner) and not links(written) and wording.length(_without(line.text, inner)) < 4


def cited(written: str) -> Fields:
    """The title, which is the bold, quoted or linked part if any, and the authors before it."""
    line = markdown.inline(written)
    if span := _marked_title(line):
        before, title = line.text[: span.start], _tidied(line.text[span.start : span.end])
    else:
        before, title = _split_citation(_words(line))
    trimmed = _trimmed(title)
    is_title = _is_title(trimmed) or (_is_title(title) and re.fullmatch(r"[A-Z]\w+ \w+", trimmed))
    return {"title": [trimmed], "people": _people(before)} if is_title else {}


def is_citation(written: str) -> bool:
    """Whether a line without a link marks its title, or opens with authors and gives a year."""
    line = markdown.inline(written)
    is_dated = bool(re.search(_YEAR, line.text))
    if len(written) > 600 or _is_prose(line, line.text, is_marked=False):
        return False
    if _marked_title(line):
        return is_dated or not wording.is_prose(line.text)
    return is_dated and bool(_split_citation(line.text)[0])


def shown(written: str) -> str:
    """The whole line as a title, without its marks, emoji and the names of its links."""
    return re.sub(rf" ?{_DATED}$", "", _words(markdown.inline(written)))


def _marked_title(line: Inline) -> Span | None:
    """The first marked part that could be a title. One of few words yields to a longer one."""
    text, marked = line.text, []
    quoted = [Span(*found.span(1)) for found in _QUOTED.finditer(text)]
    for span in sorted([*line.spans, *quoted], key=lambda span: (span.start, -span.end)):
        words, before = _tidied(text[span.start : span.end]), text[: span.start].rstrip('"“')
        is_within = span.target is None and (
            re.search(r"(?<!\bet a)[a-z] $", before)
            or (words.count(" ") < 2 and text.startswith(": ", span.end))
        )
        is_aside = re.fullmatch(r"[(\[].*[)\]]|.*:", text[span.start : span.end].strip())
        is_byline = ("," in words or "et al" in words) and wording.count_names(words)
        if _is_title(_trimmed(words)) and not (is_within or is_aside or is_byline):
            marked.append(span)
    return max(marked, key=lambda one: min(wording.length(text[one[0] : one[1]]), 3), default=None)


def _split_citation(words: str) -> tuple[str, str]:
    """The authors and the title of "Doe, J. (2020). Title. Journal", or else no authors."""
    year = re.search(rf"{_YEAR}[a-z]?\)?[.,:]? +", words)
    for end in reversed(list(_AFTER_AUTHORS.finditer(words, 0, year.end() if year else 400))):
        before = words[: end.end()]
        if _SURELY_NAMES.search(before) and _people(before):
            return before, _BEFORE_JOURNAL.split(words[end.end() :])[0]
    return "", words


def _people(before: str) -> list[str]:
    names = _AROUND_NAMES.sub("", before).strip(' ,:"“')
    return list(split_authors(names)) if wording.count_names(names) or "et al" in names[-7:] else []


def _trimmed(title: str) -> str:
    """The title without opening tags and dates, and without the venue or date that follows."""
    while opening := _BEFORE_TITLE.match(title):
        title = title[opening.end() :]
    title = _AFTER_TITLE.split(title)[0].strip(_EDGES)
    title = title[1:-1] if re.fullmatch('["“][^"“”]*["”]', title) else title
    return re.sub(r"(?<![A-Z.])[.,]$", "", title)


def _words(line: Inline) -> str:
    """The words beside a line's addresses, its identifiers and links such as "[pdf]"."""
    text = line.text
    named: list[Span] = []
    for span in line.spans:
        words = text[span.start : span.end]
        is_name = not _is_title(words) if span.target else _VENUE_AND_YEAR.fullmatch(words)
        if is_name and not (named and span.start < named[-1].end):
            named.append(span)
    text = _ADDRESS.sub("", _without(text, named))
    return _tidied(_without(text, [Span(*found[1:]) for found in identifiers.mentions(text)]))


def _without(text: str, spans: list[Span]) -> str:
    edges = [0, *(edge for span in spans for edge in span[:2]), len(text)]
    return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _tidied(text: str) -> str:
    text = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]+)\]\]", r"\1", _EMOJI.sub(" ", text))
    text = re.sub(r"\[([^\[\]]{10,300})\]\[\w*\]", r"\1", text)
    return " ".join(_LEFTOVERS.sub("", text).split()).strip(_EDGES)


def _is_title(words: str) -> bool:
    """Whether the words are a title, and not a link's name or a short or lower-case remark."""
    if _LINK_NAME.fullmatch(words[:60].strip("[]")) or _VENUE_AND_YEAR.fullmatch(words):
        return False
    opening = words.partition(" ")[0]
    is_long = wording.length(words) > 2 and (not opening.islower() or opening.endswith(":"))
    return is_long or wording.is_title_case(words)


def _is_prose(line: Inline, words: str, is_marked: bool) -> bool:
    text = line.text
    spans = [span[:2] for span in line.spans if span.target]
    spans += [found.span() for found in _ADDRESS.finditer(text)]
    spans += [found[1:] for found in identifiers.mentions(text)]
    start, end = min(spans, default=(len(text), len(text)))
    size = wording.length(words)
    if start < 4:
        # "2107.07511 shows that" goes on as a sentence, while "2107.07511 - shows that" is a note.
        goes_on = re.match(r",? (?!by )[a-z]", text[end:]) and wording.ends_sentence(text)
        return (size > 40 and not is_marked) or (size > 12 and bool(goes_on))
    if size <= 6:
        return False
    if wording.leads_in(text[:start]) and wording.ends_sentence(text):
        return True
    if is_marked:
        return False
    if wording.has_authors_voice(words) and not wording.is_title_case(words):
        return True
    # A citation has a year, and a title or a journal that may read like a sentence.
    allowed = 2 if re.search(_YEAR, words) else 1
    return size > 80 or sum(map(_is_full_sentence, sentences(words))) > allowed


def _is_full_sentence(text: str) -> bool:
    return wording.length(text) > 7 and not wording.is_title_case(text) and text.count(",") < 4
