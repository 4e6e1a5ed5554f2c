"""Authors' names: splitting a list of them, and telling whether two spellings are one person."""

import re
from functools import lru_cache
from typing import NamedTuple

from recommender.text import fold, tidy

_PARTICLES = frozenset(
    {"van", "von", "der", "den", "de", "del", "della", "di", "da", "dos", "das", "du", "la", "le"}
    | {"ter", "ten", "al", "el", "bin", "ibn", "zu"}
)
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd|4th)\.?")
_OTHERS = re.compile(r",? (?:and others|et\.? al\.?)(?=$|[,;])|^others$|…|\.\.\.")
_AND = re.compile(r",? (?:and|AND|&) ")
_GROUP = re.compile(
    r"\b(?:Collaboration|Consortium|Group|Team|Committee|Organi[sz]ation|Institutes?|University|"
    r"Society|Association|Centers?|Centre|Council|Network|Investigators|Department|Inc)\b"
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "Ö": "Oe"})


class _NameParts(NamedTuple):
    given: tuple[str, ...]
    family: tuple[str, ...]


def split_authors(text: str) -> tuple[str, ...]:
    """The names in one string, however it separates them, each as "First Last"."""
    text = _OTHERS.sub("", tidy(text.strip().replace("\n", "; ")))
    # The stop that ends PubMed's list is no initial's.
    text = re.sub(r"^([^.]*\w [A-Z]{1,3})\.$", r"\1", text)
    if re.search("[;；|]", text):
        names = [re.sub("^(?:and|&) ", "", part.strip()) for part in re.split("[;；|]", text)]
    else:
        parts = _AND.split(text)
        # "García Márquez, Gabriel José" is one person where every name in the list has its comma.
        inverted = len(parts) > 1 and all(part.count(",") == 1 for part in parts)
        names = [name for part in parts for name in _split_at_commas(part, inverted)]
    return tuple(name for name in map(first_last, names) if name)


def count_people(text: str) -> int:
    """How many people the text lists, or 0 if it does not read as a list of names."""
    words = re.findall(r"[^\s,;|&]+", _OTHERS.sub("", text[:2000]))
    others = [word for word in words if not word[0].isupper() and word not in {"and", *_PARTICLES}]
    if len(others) > len(words) / 10 or ":" in text:
        return 0
    names = split_authors(text[:2000])
    return len(names) if sum(1 < len(name.split()) < 6 for name in names) > 0.8 * len(names) else 0


def first_last(name: str) -> str:
    """One person's name in reading order: "Curie, Marie" is "Marie Curie", "Li JA" is "JA Li"."""
    parts = [part.strip() for part in tidy(name).split(",") if part.strip()]
    if _GROUP.search(name) or not parts:
        return ", ".join(parts)
    suffixes = [part for part in parts[1:] if len(parts) > 2 and _SUFFIX.fullmatch(part)]
    family = parts[0]
    given = [part for part in parts[1:] if not (suffixes and _SUFFIX.fullmatch(part))]
    if given:
        is_suffix = " " in family and _SUFFIX.fullmatch(given[0])
        return " ".join([family, *given] if is_suffix else [*given, family, *suffixes])
    words = family.split()
    if len(words) > 2 and _SUFFIX.fullmatch(words[-1]):
        suffixes.append(words.pop())
    cut = len(words)
    while cut > 1 and _is_initials(words[cut - 1]):
        cut -= 1
    # In "Wei LI" the capitals may be the surname; in "A. B. C" nothing tells.
    if _is_initials(words[0]) and len(words[0].replace(".", "")) == 1:
        cut = len(words)
    return " ".join([*words[cut:], *words[:cut], *suffixes])


def given_and_family(name: str) -> tuple[str, str]:
    """The given and the family name. A group, or a single word, is all family name."""
    words = first_last(name).split()
    cut = len(words) - 1
    while cut > 1 and (_SUFFIX.fullmatch(words[cut]) or words[cut - 1] in _PARTICLES):
        cut -= 1
    cut = 0 if _GROUP.search(name) else cut
    return " ".join(words[:cut]), " ".join(words[cut:])


def surname(name: str) -> str:
    """The folded last word of the family name, on which all spellings of a name agree."""
    family = _parse(name).family
    return family[-1] if family else ""


def same_person(rule: str, author: str) -> bool:
    """Whether `author` is the person whom `rule` names.

    An initial matches any name that it begins, but a full name never matches another one.
    A rule that is only a surname matches everyone who has it.
    """
    return any(
        _same_name(ours, theirs) for ours in _spellings(rule) for theirs in _spellings(author)
    )


def _split_at_commas(part: str, all_inverted: bool) -> list[str]:
    """Split into names, telling "A One, B Two" from "One, A., Two, B."."""
    pieces: list[str] = []
    for piece in filter(None, map(str.strip, re.split("[,，、]", part))):
        if pieces and _SUFFIX.fullmatch(piece):
            pieces[-1] += f" {piece}"
        else:
            pieces.append(piece)
    if len(pieces) == 2 and _is_inverted(pieces[0], pieces[1], all_inverted):
        return [part]
    families, givens = pieces[::2], pieces[1::2]
    if len(families) == len(givens) and all(map(_is_inverted, families, givens)):
        return [f"{family}, {given}" for family, given in zip(families, givens, strict=True)]
    names: list[str] = []
    for piece in pieces:
        if names and all(map(_is_initials, piece.split())):
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    return names


def _is_inverted(family: str, given: str, all_inverted: bool = False) -> bool:
    if re.search("[\u3400-\u9fff]", family):
        return len(family) == 1
    words = [word for word in family.split() if word.lower() not in _PARTICLES]
    if len(words) <= 1 or all(map(_is_initials, given.split())):
        return True
    if any(map(_is_initials, words)):
        return False
    return " " not in given or given.endswith(".") or all_inverted


def _is_initials(word: str) -> bool:
    letters = word.replace(".", "").replace("-", "")
    most = 4 if "." in word else 3
    return letters.isalpha() and letters.isupper() and len(letters) <= most


def _parse(name: str) -> _NameParts:
    name = re.sub(r"\([^()]*\)|['’]", "", name)
    words = first_last(name).split()
    while len(words) > 1 and _SUFFIX.fullmatch(words[-1]):
        words.pop()
    if not words:
        return _NameParts((), ())
    shouted = name.isupper()
    given = [
        " ".join(word) if _is_initials(word) and not (shouted and len(word) > 2) else word
        for word in words[:-1]
    ]
    return _NameParts(tuple(fold(" ".join(given)).split()), tuple(fold(words[-1]).split()))


@lru_cache(maxsize=65536)
def _spellings(name: str) -> frozenset[_NameParts]:
    """The ways to read a name: Müller is also Mueller, and in "Wei LI" LI may be the surname."""
    name = tidy(name)
    spellings = {name, name.translate(_UMLAUTS)}
    if re.fullmatch(r"\w+ [A-Z]{2,3}", name) and re.search("[AEIOU]", name[-2:]):
        spellings.add(name.title())
    return frozenset(map(_parse, spellings))


def _same_name(rule: _NameParts, author: _NameParts) -> bool:
    if not rule.family or rule.family[-1:] != author.family[-1:]:
        return False
    # A double surname may be written with a hyphen or without.
    size = max(len(rule.family), len(author.family))
    ours, theirs = (*rule.given, *rule.family), (*author.given, *author.family)
    if ours[-size:] != theirs[-size:]:
        return False
    if _PARTICLES.issuperset(ours[:-size]) and theirs[-len(ours) :] == ours:  # only a surname
        return True
    ours, theirs = _given_names(ours[:-size]), _given_names(theirs[:-size])
    if "".join(ours) == "".join(theirs):
        return True
    return bool(theirs) and all(map(_same_given, ours, theirs)) and _may_omit(ours, theirs)


def _given_names(words: tuple[str, ...]) -> tuple[str, ...]:
    """The given names without a closing particle, as in "Ludwig van". A lone "Bin" stays."""
    while len(words) > 1 and words[-1] in _PARTICLES:
        words = words[:-1]
    return words


def _same_given(one: str, other: str) -> bool:
    return one == other or (min(len(one), len(other)) == 1 and one[0] == other[0])


def _may_omit(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whether all that one name lacks is initials: "Wei Li" is not "Wei Ming Li"."""
    shorter, longer = sorted((ours, theirs), key=len)
    only_initials = all(len(word) == 1 for word in shorter)
    return only_initials or all(len(word) == 1 for word in longer[len(shorter) :])
