"""TeX outside formulas, as plain text.

Abstracts are only partly TeX: `95%`, `R&D` and `~10` mean what they say. A real TeX parser would
drop words there, so these are substitutions, and what they do not know they leave.
"""

import re
import unicodedata
from functools import lru_cache

ACCENTS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306",
    ".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323",
    "c": "\u0327", "k": "\u0328", "b": "\u0331",
}  # fmt: skip
_LETTERS = {
    "ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ",
    "oe": "œ", "OE": "Œ", "i": "ı", "j": "ȷ", "dj": "đ", "DJ": "Đ", "dh": "ð", "th": "þ",
}  # fmt: skip
_SYMBOLS = {
    "LaTeX": "LaTeX", "TeX": "TeX", "ie": "i.e.", "eg": "e.g.", "etal": "et al.", "ldots": "…",
    "dots": "…", "times": "×", "sim": "~", "textless": "<", "textgreater": ">", "textbar": "|",
    "textquotesingle": "'", "textquotedbl": '"', "textunderscore": "_", "textasciitilde": "~",
    "textendash": "–", "textemdash": "—", "textbackslash": "\\", "par": " ", "item": " ",
    "newline": " ", "textbraceleft": "\\{", "textbraceright": "\\}",
}  # fmt: skip
_SWITCHES = (
    "em|it|bf|sc|tt|rm|sf|sl|cal|(?:it|sc|sl|up)shape|(?:bf|md)series|(?:tt|sf|rm)family|"
    "normalfont|selectfont|boldmath|tiny|small|large|Large|LARGE|huge|Huge|"
    "(?:script|footnote|normal)size|centering|raggedright|relax|protect|noindent|xspace"
)
_BASE = r"\\[ij](?![A-Za-z]) ?|[^\W\d_]"
_ACCENT = re.compile(
    rf"""(?P<open>\{{)?
    \\(?:(?P<sign>[`'^~=."])(?:\ (?=[aeiouyn]))?|(?P<name>[urHvdckb])(?:\ |(?=[{{\\])))
    (?:\{{(?P<braced>(?-x:{_BASE}))\}}|(?P<bare>(?-x:{_BASE})))(?(open)\}})""",
    re.VERBOSE,
)
_LETTER = re.compile(rf"(\{{)?\\({'|'.join(_LETTERS)})(?![A-Za-z])(?(1)\}}|(?:\{{\}}| (?=[a-z]))?)")
_UNSEEN = re.compile(
    r"\\(?:begin|end|label|[vh]space\*?|(?:text)?color|noopsort|vphantom)\{[^{}]*\}"
    r"|\\(?:fontsize|rule)\{[^{}]*\}\{[^{}]*\}|\\vskip ?-?[\d.]+ ?[a-z]{2}"
)
# The APS writes an accent twice: for use within a formula, and outside one.
_CONDITIONAL = re.compile(
    r"\\ifmmode(?![A-Za-z]).{0,80}?\\else(?![A-Za-z]) ?(.{0,80}?)\\fi(?![A-Za-z])(?:\{\}| )?"
)
_LINK = re.compile(r"\\href\{([^{}]*)\}\s*\{((?:[^{}]|\{[^{}]*\})*+)\}")
_GROUP = re.compile(rf"\{{\\(?:{_SWITCHES})(?![A-Za-z]) ?([^{{}}]*)\}}")
_COMMAND = re.compile(r"\\([A-Za-z]+)\*?\{((?:[^{}]|\{[^{}]*\})*+)\}(?:\{([^{}]+)\})?")
_MACRO = re.compile(r"(\{)?\\([A-Za-z]+)(?![A-Za-z]|\*?\{[^}])(?(1)\}|(?:\{\})?)")
_ESCAPE = re.compile(r"\{\\([%&_#])\}|\\([%&_#])")
_SPACE = re.compile(r"\\\\(?![A-Za-z])|\\[ ,;:](?!$)|~(?<=[A-Za-z.,\x01]~)(?=[\w\\(\[\x00])")
_EM_DASH = re.compile(r"---(?<!----)(?!-)")
_EN_DASH = re.compile(r"--(?:(?<=[\w%)}\x01]--)(?=[\w({\x00])|(?<= --)(?= ))")
_QUOTED = re.compile(r"(?<!`)``(?!`)([^`]{1,500}?)(?:''|\"|”)")
_GLUED_DASH = re.compile(r"\\texte[mn]dash(?=[A-Za-z])")
_BACKSLASH = r"\$\\backslash\$|\{\\textbackslash\}|\\textbackslash(?:\{\}| )?"
_ESCAPED_LINE_BREAK = re.compile(r"\$\\backslash\$[nr](?!abla|u\b|eq?\b|ho\b|ight)")
_ESCAPED_FORMULA = re.compile(r"(?:\{\\\$\}|\\\$)(?! )(.{1,300}?)(?<![ (])(?:\{\\\$\}|\\\$)(?!\d)")
_ESCAPED_SIGN = re.compile(
    rf"(?P<backslash>{_BACKSLASH})|\{{\\(?P<braced>[_{{}}%])\}}|\\(?P<bare>[_{{}}])"
    r"|(?P<caret>\{?(?:\\\^\{\}|\\textasciicircum(?:\{\})?)\}?)"
)


def unescape_formulas(text: str) -> str:
    """Restore the formulas that Zotero and Mendeley export with each sign escaped."""
    if "\\" not in text:
        return text
    text = _ESCAPED_LINE_BREAK.sub(" ", text)
    return _ESCAPED_FORMULA.sub(lambda match: f"${_ESCAPED_SIGN.sub(_sign, match[1])}$", text)


def _sign(match: re.Match[str]) -> str:
    sign = match["braced"] or match["bare"] or ("^" if match["caret"] else "\\")
    return "\\%" if sign == "%" else sign


def to_plain(text: str) -> str:
    """One round of substitutions: nested commands need as many rounds as they are deep."""
    if "--" in text:
        text = _EN_DASH.sub("–", _EM_DASH.sub("—", text))
    if "\\" in text:
        text = _CONDITIONAL.sub(_text_branch, text)
        text = _GLUED_DASH.sub(r"\g<0>{}", text).replace("{,}", ",")
        text = _ACCENT.sub(_accented, text)
        text = _LETTER.sub(lambda match: _in_place(match, _LETTERS[match[2]]), text)
        text = _UNSEEN.sub(_unseen, text)
        text = _LINK.sub(r"\2 (\1)", text)
        text = _GROUP.sub(lambda match: _in_place(match, match[1]), text)
        text = _MACRO.sub(_macro, text)
        text = _COMMAND.sub(_command, text)
        text = _ESCAPE.sub(lambda match: match[1] or match[2], text)
        text = re.sub(r"\\(?:[-/!@]|(?=~\d))", "", text)
    if "\\" in text or "~" in text:
        text = _SPACE.sub(" ", text)
    if "``" in text:
        text = _QUOTED.sub(r"“\1”", text)
    return text


def _text_branch(match: re.Match[str]) -> str:
    """The text branch of `\\ifmmode`, with `{}` to keep a last command from what follows."""
    return match[1] + ("{}" if re.search(r"\\[A-Za-z]+$", match[1]) else "")


def _accented(match: re.Match[str]) -> str:
    letter = (match["braced"] or match["bare"]).strip("\\ ")
    accent = ACCENTS[match["sign"] or match["name"]]
    return _in_place(match, unicodedata.normalize("NFC", letter + accent))


def _in_place(match: re.Match[str], symbol: str) -> str:
    """The symbol in place of the match, in braces only if those were a command's argument."""
    before = match.string[max(match.start() - 30, 0) : match.start()]
    is_argument = match[0][0] == "{" and re.search(r"\\[A-Za-z]+$", before)
    return f"{{{symbol}}}" if is_argument else symbol


def _unseen(match: re.Match[str]) -> str:
    # What follows \textcolor{red} is an argument, and needs a command to take its braces away.
    return "\\text" if match[0].startswith("\\textcolor") else ""


def _command(match: re.Match[str]) -> str:
    name, argument, second = match.groups()
    rest = f"{{{second}}}" if second else ""
    if name == "frac" and second:
        return f"{argument}/{second}"
    if name.startswith("cite"):
        return f"[{argument}]{rest}"
    if name in ("footnote", "thanks"):
        return f" ({argument}){rest}"
    if name in ("enquote", "mkbibquote"):
        return f"“{argument}”{rest}"
    return f"{_SYMBOLS.get(name, '')}{argument}{rest}"


def _macro(match: re.Match[str]) -> str:
    name = match[2]
    before = match.string[max(match.start() - 1, 0) : match.start()]
    if re.fullmatch(_SWITCHES, name):
        # The brace before a switch marks the group that the next round removes.
        return match[0] if before == "{" else ""
    if symbol := _SYMBOLS.get(name) or _symbol(name):
        return _in_place(match, symbol)
    # An author's own macro is usually the name of their method, while C:\data is a path.
    is_path = match[0][0] == "\\" and (before.isalnum() or before in (":", "\\"))
    return match[0] if is_path else _in_place(match, name)


@lru_cache(maxsize=4096)
def _symbol(name: str) -> str:
    from pylatexenc.latex2text import get_default_latex_context_db

    spec = get_default_latex_context_db().get_macro_spec(name)
    symbol = getattr(spec, "simplify_repl", None)
    return symbol if isinstance(symbol, str) and "%" not in symbol else ""
