"""Text as papers and people give it, made plain."""

import html
import re
import unicodedata

from recommender import tex

FORMULA = re.compile(
    r"\$\$[^$]+\$\$"
    # "$5 and $10" are prices.
    r"|\$(?<!\\\$)(?!\d[^$^_=]*[ –-]\$\d|\d[\d.,]*[kKMB]?[,.]? [a-z][^$\\]*[ (]\$)(?:\\.|[^$\\])+\$"
)
_VERBATIM = re.compile(
    rf"{FORMULA.pattern}"
    r"|\\\((?P<inline>[^$]{1,500}?)\\\)|\\\[(?P<display>[^$]{1,500}?)\\\]"
    r"|(?P<url>https?://(?:\\[_%&#~]|[^\s{}\\*`$\])])+)"
)
_PLACEHOLDER = re.compile("\0(\\d+)\1")
# Each rule starts with its mark, and looks behind afterwards: that is several times faster.
_MARKDOWN = (
    ("](", re.compile(r"\[([^\[\]]+)\]\((\x00\d+\x01)\)"), r"\1 (\2)"),
    ("**", re.compile(r"\*\*\*(?<!\w\*\*\*)(?=[^\s*])([^*]+)(?<=\S)\*\*\*"), r"\1"),
    ("**", re.compile(r"\*\*(?<![\d*]\*\*)(?=[^\s*])([^*]+)(?<=\S)\*\*(?!\d)"), r"\1"),
    ("*", re.compile(r"\*(?<![^\W_]\*)(?<!\w\*\*)(?=[^\s*.,)])([^*]+)(?<=\S)\*(?!\d)"), r"\1"),
    ("_", re.compile(r"_(?<![\w\\]_)(?=[^\W_])([^_]+)(?<=[^\s\\])_(?!\w)"), r"\1"),
    ("__", re.compile(r"__(?<!\w__)([^\W_][^_ ]* [^_]+)__(?!\w)"), r"\1"),
    ("`", re.compile(r"`(?<!``)([^`']+)`(?!`)"), r"\1"),
)
_TEX_BRACE = re.compile(rf"({FORMULA.pattern})|\\([{{}}])|[{{}}]")
TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_INVISIBLE = re.compile(
    "[\0-\b\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_DEEPEST_MARKUP = 50

_BLOCKS = (
    "p|br|hr|div|li|ul|ol|dl|dt|dd|h[1-6]|table|thead|tbody|tr|td|th|blockquote|pre|section|sec|"
    "title|abstract|list|list-item|figure|figcaption|html|head|body|article|header|footer"
)
_INLINES = (
    "a|b|i|u|s|em|strong|span|sub|sup|inf|small|big|font|code|tt|img|cite|abbr|mark|italic|bold|"
    "sc|scp|underline|monospace|ext-link|uri|xref|named-content|styled-content|inline-formula|"
    "disp-formula|tex-math|alternatives|math|mi|mo|mn|mrow|msub|msup|mtext|meta|link"
)
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*\s*/?>"""
_BLOCK_TAG = re.compile(rf"</?(?:\w+:)?(?:{_BLOCKS}){_ATTRIBUTES}", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:\w+:[\w-]+|{_INLINES}){_ATTRIBUTES}", re.IGNORECASE)
_HIDDEN = re.compile(
    r"<(script|style)\b[^<>]*>(?:(?!<\1).)*?</\1\s*>|<!--(?:(?!<!--).)*?-->|<[!?](?:doctype|xml)[^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});")

_SENTENCE_END = re.compile(r"[.!?][\"”’)\]]*\s+(?=[^\sa-z])|[。！？][”」）]*\s*")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|al|vs|cf|figs?|eqs?|refs?|sec|no|approx|resp|ca|dr|prof|st|w\.r\.t|u\.s)"
    r"|(?-i:(?<![\w-])[A-Z]))$",
    re.IGNORECASE,
)


def clean(text: str) -> str:
    """Plain text on one line: TeX and Markdown are gone, every word and `$formula$` stays."""
    text = tidy(text)
    # Removing one layer of markup can bare another.
    for _ in range(_DEEPEST_MARKUP):
        if not _has_marks(text):
            break
        before, text = text, tidy(_without_markup(text))
        if text == before:
            break
    return text


def _has_marks(text: str) -> bool:
    # Far faster than a regular expression, and nearly all text ends here.
    has_tex = "\\" in text or "--" in text or "~" in text
    return has_tex or "*" in text or "_" in text or "`" in text or "](" in text


def tidy(text: str) -> str:
    """One line, with single spaces, composed accents and no control characters."""
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", TERMINAL_CODE.sub("", text)).split())
    elif "  " in text:
        text = " ".join(text.split())
    if not text.isascii():
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = unicodedata.normalize("NFC", text)
    return text.strip()


def from_tex(text: str) -> str:
    """Like `clean`, for text that is all TeX: there, braces only group."""
    text = clean(tex.unescape_formulas(text))
    if "{" not in text and "}" not in text:
        return text
    return clean(_TEX_BRACE.sub(lambda match: match[1] or match[2] or "", text))


def from_html(text: str) -> str:
    """HTML or JATS as plain text. What is no known tag, such as `<think>` or `a<b`, stays."""
    return clean(without_tags(_HIDDEN.sub(" ", text)) if "<" in text or "&" in text else text)


def without_tags(text: str) -> str:
    """The text less its HTML and JATS tags, with its entities as characters."""
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", text))
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


def _without_markup(text: str) -> str:
    kept: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        if formula := match["inline"] or match["display"]:
            kept.append(f"${formula.strip()}$")
        else:
            kept.append(match[0].replace("\\", "") if match["url"] else match[0])
        return f"\0{len(kept) - 1}\1"

    text = tex.to_plain(_VERBATIM.sub(set_aside, text))
    if "\\$" in text and not any("$" in part for part in kept):
        # Beside a formula, a price keeps its backslash: it would pair with the wrong dollar.
        text = text.replace("\\$", "$")
    for mark, pattern, replacement in _MARKDOWN:
        if mark in text:
            text = pattern.sub(replacement, text)
    return _PLACEHOLDER.sub(lambda match: kept[int(match[1])], text)


class _Folding(dict[int, str]):
    """A table for `str.translate` that works each character out when it first meets it."""

    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        self[code] = "".join(
            _UNACCENTED.get(letter, letter) if letter.isalnum() else " "
            for letter in letters
            if unicodedata.category(letter) not in ("Mn", "Mc", "Cf")
        )
        return self[code]


_UNACCENTED = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_FOLDING = _Folding()
_ASCII_FOLDING = bytes(ord(_FOLDING[code]) for code in range(128)).ljust(256)


def fold(text: str) -> str:
    """For matching: lower case, no accents, and single spaces in place of punctuation."""
    if text.isascii():
        return " ".join(text.encode().translate(_ASCII_FOLDING).decode().split())
    return " ".join(text.translate(_FOLDING).split())


def sentences(text: str) -> list[str]:
    """The text's sentences, each an exact substring of it."""
    masked = FORMULA.sub(lambda match: "$" * len(match[0]), text)
    cuts = [
        stop.end()
        for stop in _SENTENCE_END.finditer(masked)
        if stop[0][0] != "."
        or not _ABBREVIATION.search(masked[max(stop.start() - 12, 0) : stop.start()])
    ]
    parts = (text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    return [part for part in parts if part]
