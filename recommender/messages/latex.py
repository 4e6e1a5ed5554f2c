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
_TEXT_BOXES = _commands("text mbox textrm textbf textit texttt textsf textsc emph")
_SCRIPTS = _LETTERS | _FONTS | (_TEXT_BOXES - {r"\mbox"})
_DELIMITERS = {*"()[]|./", *_commands("{ } | langle rangle lfloor rfloor lceil rceil vert Vert")}
# What a document without the AMS packages gets in their place.
_SUBSTITUTES = {
    r"\mathbb": r"\mathbf", r"\mathfrak": r"\mathbf", r"\mathscr": r"\mathcal",
    r"\text": r"\textrm", r"\boldsymbol": r"\mathbf", r"\operatorname": r"\mathrm",
    r"\leqslant": r"\leq", r"\geqslant": r"\geq", r"\lesssim": r"\leq", r"\gtrsim": r"\geq",
}  # fmt: skip
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.?|\S")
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
    """BibTeX shortens a name by bytes, so a command or a letter of several must be one group."""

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
    # TeX reads ^^5c as a backslash, and a space ends a row of primes.
    if len(formula) > _LONGEST_FORMULA or re.search(r"[^ -~]|\^\^|' +['^]", formula):
        return False
    dollars = 2 if formula.startswith("$$") else 1
    tokens = _TOKEN.findall(formula[dollars:-dollars])
    try:
        _take_list(["$", *reversed(tokens)], "$", 0)
    except (ValueError, IndexError):
        return False
    # BibTeX counts escaped braces too.
    depths = accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", formula))
    return min(depths, default=0) >= 0 and formula.count("{") == formula.count("}")


def _take_list(tokens: list[str], end: str, depth: int) -> None:
    """Takes tokens off the stack up to `end`. ValueError where TeX would stop with an error."""
    scripts: list[str] = []
    previous = ""
    while (token := tokens.pop()) != end:
        if token in ("^", "_", "'"):
            script = "_" if token == "_" else "^"
            # Primes in a row, and a superscript right after them, count as one.
            if script in scripts and (previous != "'" or token == "_"):
                raise ValueError("a double script")
            scripts.append(script)
            if token != "'":
                _take_argument(tokens, depth, _LETTERS if previous == "'" else _SCRIPTS)
        else:
            # A switch of font is no base for a script.
            scripts = scripts if token in (r"\rm", r"\bf", r"\it", r"\cal") else []
            _take_atom(token, tokens, depth)
        previous = token


def _take_atom(token: str, tokens: list[str], depth: int) -> None:
    if depth > _DEEPEST_FORMULA:
        raise ValueError("too deep")
    if token == "{":
        _take_list(tokens, "}", depth + 1)
    elif token == r"\left" and tokens.pop() in _DELIMITERS:
        _take_list(tokens, r"\right", depth + 1)
        if tokens.pop() not in _DELIMITERS:
            raise ValueError("no delimiter")
    elif token in _TEXT_BOXES and tokens.pop() == "{":
        while (inner := tokens.pop()) != "}":
            if inner[0] in "\\{^_&#$":
                raise ValueError("no plain text")
    elif token in _ONE_ARGUMENT or token == r"\frac":
        for _ in range(2 if token == r"\frac" else 1):
            _take_argument(tokens, depth, _LETTERS)
    elif token not in _SYMBOLS and token[0] in "\\}^_&#$":
        raise ValueError("not on the list")


def _take_argument(tokens: list[str], depth: int, commands: frozenset[str]) -> None:
    token = tokens.pop()
    if not (token in commands or token.isalnum() or token in "{+-*"):
        raise ValueError("no argument")
    _take_atom(token, tokens, depth + 1)
