"""English plurals, so that ranking, search and keyword rules all take two forms for one word."""

import re

_SINGULAR = re.compile(
    r"news|series|species|gas|.*(?:alias|atlas|bias|canvas|lens|ss)|.{3,}(?:us|is)|.{0,3}"
)
"""What is no plural, though it may end in s. Of four letters, "GPUs" and "APIs" are the rule."""
_TAKES_S = re.compile(
    r"(?:.|cook|calor|mov|self|zomb)ies|(?:c|head)?aches|(?:ni|avalan)ches|(?:sh|t|d)oes|axes"
)
_TAKES_ES = re.compile(r"gases|.*(?:alias|atlas|bias|canvas|lens|ss|[cs]h|x|o|[cnprt]us)es")


def singular(word: str) -> str:
    """A lower-case word without a plural's ending."""
    if not word.endswith("s") or _SINGULAR.fullmatch(word):
        return word
    if _TAKES_S.fullmatch(word):
        return word[:-1]
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if _TAKES_ES.fullmatch(word) else word[:-1]


def forms(word: str) -> list[str]:
    """The lower-case words that have the same singular as this one."""
    one = singular(word)
    return [
        form for form in (one, f"{one}s", f"{one}es", f"{one[:-1]}ies") if singular(form) == one
    ]
