"""`$TeX$` in a title or abstract, made readable: MathML for pages, Unicode for messages."""

import html
import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from recommender.messages.wording import plain
from recommender.text import FORMULA

_LONGEST = 1000
# A macro can expand without end, and an abstract has no use for one.
_DEFINITION = re.compile(r"\\(?:[egx]?def|let|(?:re)?new[a-z]+|Declare[A-Za-z]+)(?![A-Za-z])")
_ENTITY = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
_TOKENS = frozenset({"mi", "mn", "mo", "mtext"})
_LAYOUTS = frozenset(
    {"mrow", "mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover"}
    | {"munderover", "mtable", "mtr", "mtd", "mspace"}
)
_ATTRIBUTES = frozenset({"mathvariant", "stretchy", "accent", "linethickness", "movablelimits"})
_RAISED = dict(zip("0123456789+-−=()niTkdm⊤*∗′∘†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱᵀᵏᵈᵐᵀ**′°†", strict=True))
_LOWERED = dict(zip("0123456789+-−=()aeijkmnptx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑᵢⱼₖₘₙₚₜₓ", strict=True))
_ACCENTS = {
    "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "˜": "\u0303", "¯": "\u0304", "―": "\u0304",
    "˙": "\u0307", "¨": "\u0308", "→": "\u20d7",
}  # fmt: skip


def to_html(text: str) -> Markup:
    """The text, escaped, with each formula as MathML. One that cannot be read stays as typed."""
    pieces, position = [], 0
    for match in FORMULA.finditer(text):
        if (formula := _parse(match[0])) is not None:
            mathml = tostring(formula, "unicode", short_empty_elements=False)
            pieces += [text[position : match.start()], Markup(f"<math>{mathml}</math>")]
            position = match.end()
    return Markup().join([*pieces, text[position:]])


def to_text(text: str) -> str:
    """The text with each formula in Unicode, such as `O(n²)`. It is not escaped for anything."""

    def readable(match: re.Match[str]) -> str:
        formula = _parse(match[0])
        return match[0] if formula is None else plain(_unicode(formula)) or match[0]

    return FORMULA.sub(readable, text)


@lru_cache(maxsize=1024)
def _parse(formula: str) -> Element | None:
    tex = formula.strip("$")
    if len(tex) > _LONGEST or _DEFINITION.search(tex) or _is_prose(tex):
        return None
    from latex2mathml.converter import convert_to_element

    try:
        # In an abstract, % is a percent sign and starts no comment.
        return _harmless(convert_to_element(re.sub(r"(?<!\\)%", r"\\%", tex)))
    except Exception:  # the converter's errors have no common base
        return None


def _is_prose(tex: str) -> bool:
    """Whether it is prose between two dollar signs, as in `$5 or US$ 6`."""
    return not re.search(r"[\\^_={<>]", tex) and bool(re.search(r" [A-Za-z]{2,}\b", tex))


def _harmless(element: Element) -> Element:
    """A copy of the MathML in which no link, style or other markup survives."""
    text = _ENTITY.sub(lambda match: html.unescape(match[0]), element.text or "")
    tag = element.tag if element.tag in _TOKENS | _LAYOUTS else "mrow"
    attributes = {name: value for name, value in element.items() if name in _ATTRIBUTES}
    if tag == "mspace":
        attributes = {"width": "0.2em"}
    # An author's own macro is usually a name.
    text = re.sub(r"^\\(?=[A-Za-z])", "", text)
    copy = Element(tag, attributes)
    copy.text = "".join(letter for letter in text if letter.isprintable() or letter == "\xa0")
    copy.extend(map(_harmless, element))
    return copy


def _unicode(node: Element) -> str:
    text, parts = node.text or "", [_unicode(child) for child in node]
    match node.tag, parts:
        case "mspace", _:
            return " "
        case "mi" | "mo", [] if re.fullmatch("[a-z]{2,}", text):
            return f" {text} "
        case "mover", [base, accent] if accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case "msup" | "mover", [base, upper]:
            return base.rstrip() + _script(upper, _RAISED, "^")
        case "msub" | "munder", [base, lower]:
            return base.rstrip() + _script(lower, _LOWERED, "_")
        case "msubsup" | "munderover", [base, lower, upper]:
            below = _script(lower, _LOWERED, "_").rstrip()
            return base.rstrip() + below + _script(upper, _RAISED, "^")
        case "mfrac", [upper, lower] if node.get("linethickness") == "0":
            return f"{upper} choose {lower}"
        case "mfrac", [upper, lower]:
            return f"{_grouped(upper)}/{_grouped(lower)}"
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mroot", [base, index]:
            return f"{_script(index, _RAISED, '^')}√{_grouped(base)}"
        case "mtable" | "mtr", _:
            return ("; " if node.tag == "mtable" else " ").join(parts)
    text = "".join(map(_ordinary, text)) + "".join(parts)
    return re.sub(r"(?<=[(/]) +|(?<! ) ++(?=[(),/=<>≤≥+−∈])", "", text)


def _ordinary(letter: str) -> str:
    """The plain letter for one such as 𝒪, which many phones lack and a search would miss."""
    return unicodedata.normalize("NFKC", letter) if letter >= "\U0001d400" else letter


def _script(text: str, letters: dict[str, str], sign: str) -> str:
    text = text.strip()
    if all(letter in letters for letter in text):
        return "".join(letters[letter] for letter in text)
    # The space keeps what follows out of the script.
    return f"{sign}{text if text.isalpha() else _grouped(text)} "


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"√?(?:[\d.]+|.[⁰¹²³⁴-₉]*)", text) else f"({text})"
