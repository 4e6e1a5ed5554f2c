"""Text as LaTeX that compiles without any package, and that can do nothing but print.

A paper's text comes from strangers, and TeX can read and write files. So a formula stays a formula
only if it is well formed and made of the commands listed here. Anything else is printed as text.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

from recommender.tex import ACCENTS
from recommender.text import FORMULA, fold


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


# These may be a subscript or a superscript without braces.
_LETTERS = _commands(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi
    pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda
    Xi Pi Sigma Upsilon Phi Psi Omega infty ell prime circ dagger ddagger star ast top bot perp pm
    mp times odot oplus otimes bullet partial nabla aleph emptyset parallel"""
)
_OPERATORS = _commands(
    """cdot cdots ldots dots div le leq ge geq ne neq ll gg sim simeq approx cong equiv propto in ni
    notin subset subseteq supset supseteq cup cap setminus wedge vee land lor neg forall exists to
    gets mapsto rightarrow leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow uparrow
    downarrow longrightarrow hookrightarrow sum prod int oint bigcup bigcap mid vert Vert langle
    rangle lfloor rfloor lceil rceil hbar Re Im wp prec succ preceq succeq models vdash angle
    triangle diamond sharp flat log ln lg exp sin cos tan sinh cosh tanh min max sup inf lim det dim
    ker gcd deg arg Pr quad rm bf it cal lesssim gtrsim leqslant geqslant , ; : ! { } | % & # _ $"""
)
_SYMBOLS = _LETTERS | _OPERATORS | {"\\ "}
_FONTS = _commands("mathrm mathbf mathit mathsf mathtt mathcal mathbb mathfrak mathscr")
_ONE_ARGUMENT = _FONTS | _commands(
    "sqrt hat widehat tilde widetilde bar overline underline vec dot ddot check operatorname "
    "boldsymbol"
)
# What a document without the AMS packages gets in their place.
_SUBSTITUTES = {
    r"\mathbb": r"\mathbf", r"\mathfrak": r"\mathbf", r"\mathscr": r"\mathcal",
    r"\text": r"\textrm", r"\boldsymbol": r"\mathbf", r"\operatorname": r"\mathrm",
    r"\leqslant": r"\leq", r"\geqslant": r"\geq", r"\lesssim": r"\leq", r"\gtrsim": r"\geq",
}  # fmt: skip
# A formula's shape has a letter for each token. x can be an argument, s only a script, and o
# neither. F, A and Q take arguments, L and R are \left and \right, and W switches the font.
_KINDS = {
    **dict.fromkeys(_SYMBOLS, "o"),
    **dict.fromkeys(_LETTERS, "x"),
    **dict.fromkeys(_ONE_ARGUMENT, "A"),
    **dict.fromkeys(_FONTS, "F"),
    **dict.fromkeys(_commands("rm bf it cal"), "W"),
    r"\frac": "Q",
}
_DELIMITER = r" *(?:[()\[\]|./]|\\[{}|]|\\(?:[lr](?:angle|floor|ceil)|[vV]ert)(?![A-Za-z]))"
_WORDS = r" *\{[^\\{}^_&#$]*\}"
_TOKEN = re.compile(
    rf"(?P<L>\\left{_DELIMITER})|(?P<R>\\right{_DELIMITER})|(?P<o>\\mbox{_WORDS})"
    rf"|(?P<s>\\(?:text(?:rm|bf|it|tt|sf|sc)?|emph){_WORDS})|\\[A-Za-z]+|\\.?|\S"
)
_UP, _DOWN = r"(?:\^[xs]|'+(?:\^x)?)", "(?:_[xs])"
_SCRIPTS = f"W*(?:{_UP}W*(?:{_DOWN}W*)?|{_DOWN}W*(?:{_UP}W*)?)?"
_LIST = f"{_SCRIPTS}(?:[xso]{_SCRIPTS})*"
_REDUCTIONS = {rf"\{{{_LIST}\}}": "x", "Fx": "s", f"Ax|Qxx|L{_LIST}R": "o"}
_LONGEST_FORMULA = 500
_DEEPEST_FORMULA = 20

# BibTeX counts a brace even after a backslash, so braces go by name.
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "%&#_$"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\detokenize{^}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_ACCENT_COMMANDS = {mark: name for name, mark in ACCENTS.items() if name != "k"}
_PRINTABLE = re.compile("[ -~¡§°±µ¿À-ÏÑ-Ýß-ïñ-ýÿıŁłŒœ–—‘’“”…]")
_WITHOUT_T1 = r"\expandafter\ifx\csname\encodingdefault\string\k\endcsname\relax"
_NEEDS_T1 = "ĄąĘęĮįŲųǪǫÐðĐđÞþŊŋ«»‹›„‚˛"


def escape(text: str) -> str:
    pieces, position = [], 0
    for match in FORMULA.finditer(text):
        formula = re.sub(r"(\\.)|%", lambda sign: sign[1] or "\\%", match[0])
        formula = re.sub(r"[^ -~]", _spelt_out, formula)
        if _is_harmless(formula):
            # A style may put a title in lower case, and so make \Pr a command that is not there.
            guarded = formula if formula == formula.lower() else f"{{{formula}}}"
            pieces += [text[position : match.start()].translate(_ESCAPES), guarded]
            position = match.end()
    return "".join([*pieces, text[position:].translate(_ESCAPES)])


def escape_name(name: str) -> str:
    """A name in TeX, with each command or accented letter in a group: BibTeX cuts by bytes."""

    def grouped(match: re.Match[str]) -> str:
        if match[0].isascii():
            return f"{{{match[0].translate(_ESCAPES)}}}"
        base, *marks = list(unicodedata.normalize("NFD", match[0]))
        if base.isascii() and len(marks) == 1 and (accent := _ACCENT_COMMANDS.get(marks[0])):
            return f"{{\\{accent}{' ' if accent.isalpha() else ''}{base}}}"
        return f"{{\\relax {match[0]}}}"

    # A name in Chinese or Japanese that is one word is never shortened.
    long_signs = r"[^\0-\x7f]" if " " in name or not name[:3].isalpha() else r"[\x80-\u07ff]"
    return re.sub(rf"{long_signs}|[%&#_${{}}\\~^<>|]", grouped, name)


def definitions(source: str) -> Iterator[str]:
    """What a bare pdfLaTeX lacks to print this source. A document's own definitions stay."""
    for command in sorted(_SUBSTITUTES.keys() & set(re.findall(r"\\[A-Za-z]+", source))):
        yield f"\\providecommand{{{command}}}{{{_SUBSTITUTES[command]}}}"
    for sign in sorted(set(_PRINTABLE.sub("", source)) - {"\n"}):
        # pdfLaTeX looks a character up under this name. XeLaTeX and LuaLaTeX do not need to.
        name = f"\\csname u8:\\detokenize{{{sign}}}\\endcsname"
        if sign in _NEEDS_T1:
            yield f"{_WITHOUT_T1} \\expandafter\\def{name}{{{_substitute(sign)}}}\\fi"
        else:
            yield f"\\expandafter\\providecommand{name}{{{_substitute(sign)}}}"


def _symbol(sign: str) -> str:
    """The command for a Greek letter or a sign of mathematics, if every LaTeX has it."""
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    known = str(get_builtin_uni2latex_dict().get(ord(sign), ""))
    command = known.removeprefix("\\ensuremath").strip("{}")
    return command if command in _SYMBOLS and command not in _SUBSTITUTES else ""


def _spelt_out(sign: re.Match[str]) -> str:
    gap = " " if sign.string[sign.end()].isalpha() else ""
    return (_symbol(sign[0]) or sign[0]) + gap


def _substitute(sign: str) -> str:
    if command := _symbol(sign):
        return f"\\ensuremath{{{command}}}"
    if unicodedata.category(sign) in ("Pd", "Pi", "Pf") or sign in "−„‚":
        return "-" if unicodedata.category(sign) in ("Pd", "Sm") else "''"
    letters = fold(sign)
    if letters and letters.isascii():
        return letters.upper() if sign.isupper() else letters
    return "?"


def _is_harmless(formula: str) -> bool:
    """Whether the formula holds only allowed commands, and TeX would read it without an error."""
    # TeX reads ^^5c as a backslash, and a space ends a row of primes.
    if len(formula) > _LONGEST_FORMULA or re.search(r"[^ -~]|\^\^|' +['^]", formula):
        return False
    # BibTeX counts escaped braces too.
    depths = [0, *accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", formula))]
    dollars = 2 if formula.startswith("$$") else 1
    shape = "".join(map(_kind, _TOKEN.finditer(formula[dollars:-dollars])))
    for _ in range(_DEEPEST_FORMULA):
        for pattern, kind in _REDUCTIONS.items():
            shape = re.sub(pattern, kind, shape)
    return min(depths) == depths[-1] == 0 and bool(re.fullmatch(_LIST, shape))


def _kind(token: re.Match[str]) -> str:
    if token.lastgroup:
        return token.lastgroup
    if token[0].isalnum() or token[0] in "+-*":
        return "x"
    return _KINDS.get(token[0], token[0] if token[0][0] in "\\{}^_'&#$" else "o")
