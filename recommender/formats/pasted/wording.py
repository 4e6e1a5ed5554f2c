"""What the wording of a line says about it."""

import re

from recommender.text import sentences

_HANZI = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_STOP = re.compile(r"[.!?。！？…][\"'”’)\]}*_]*$")
_AUTHORS_VOICE = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study|article))\b|本文|我们")
_LIST_WORDS = re.compile(
    r"^(?:[\w'’&-]+ ){0,4}(?:papers|abstracts|references|bibliography|readings?|favou?rites|likes|"
    r"^to.?read|^to.?do|(?:reading|paper) list)"
    r"(?: (?:I|to|for|from|on|of|about|that|in|\(?\d+)\b.*)?$"
    r"|列表|清单|论文集|[:：]$|^[A-Z][A-Za-z]+ ?'?\d{2,4}$",
    re.IGNORECASE,
)
_NAME_WORD = re.compile(r"[^\W\d_a-z][\w'’.-]*|v[ao]n|de[rnl]?|d[aiu]|l[ae]")
_NO_NAME = re.compile(
    r"\b(?:The|For|With|Of|In|On|To|Via|Is|Are|Deep|Neural|Learning|Models?|Networks?|"
    r"\w{4,}(?:tion|ing|ment|ysis|ity|ics|ive|ical)s?)\b"
)
_LEADING_IN = re.compile(
    r"\b(?:at|see|in|from|of|on|to|by|and|is|as|available|code|data)[:\s(<]*$", re.IGNORECASE
)
_SECTION = re.compile(
    r"[*_]*(?:(?P<first>background|introduction|objectives?|purpose|aims?|importance|背景|目的)|"
    r"(?:materials and )?methods?|methodology|results?|conclusions?|findings|interpretation|design|"
    r"discussion|significance|setting|participants|方法|结果|结论)[\w/ ]{0,25}[*_]*[:：]",
    re.IGNORECASE,
)


def length(text: str) -> int:
    """The number of words. Two Chinese characters count as one."""
    return len(text.split()) + (0 if text.isascii() else len(_HANZI.findall(text)) // 2)


def ends_sentence(text: str) -> bool:
    return bool(_STOP.search(text[-8:]))


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    return len(words) > 1 and sum(word[0].isupper() for word in words) >= 0.75 * len(words)


def has_authors_voice(text: str) -> bool:
    return bool(_AUTHORS_VOICE.search(text))


def is_prose(text: str) -> bool:
    """Whether the text reads as an abstract, and not as a title."""
    size = length(text)
    if size > 35:
        return True
    if is_title_case(text):
        return False
    if not ends_sentence(text):
        return size > 11 and (has_authors_voice(text) or text.count(". ") > 1)
    if text.rstrip("*_").endswith(("?", "？")):
        return size > 20 and len(sentences(text)) > 1
    return size > 3


def leads_in(text: str) -> bool:
    """Whether the text ends as it would before a link that it mentions: "available at"."""
    return bool(_LEADING_IN.search(text[-30:]))


def is_section(text: str) -> bool:
    """Whether the text is one part of a structured abstract."""
    return bool(_SECTION.match(text))


def continues(above: str, text: str) -> bool:
    """Whether the prose goes on from what stands above it, and cannot start an abstract."""
    section = _SECTION.match(text)
    in_mid_sentence = text[0].islower() and is_prose(above) and not ends_sentence(above)
    return bool(section and not section["first"]) or in_mid_sentence


def without_footnotes(names: str) -> str:
    return re.sub(r"[\d*†‡¹²³⁴]|^_|_$|^[Bb]y |\([^()]*\)|(?<=[a-z]{2})\.[*_]*$", "", names)


def names_a_list(text: str) -> bool:
    """Whether the text is a heading such as "Papers to read" or "ICML 2025"."""
    return length(text) < 12 and bool(_LIST_WORDS.search(text.strip("*_ ")[:200]))


def count_names(text: str) -> int:
    """How many people the text lists, or 0 if it is anything else."""
    if len(text) > 3000:
        return 0
    text = re.sub(r",? et al\.?", "", without_footnotes(text))
    parts = [part.strip() for part in re.split(r"[,;·，、]| and | & ", text) if part.strip()]
    if _NO_NAME.search(text) or any(len(part) > 40 for part in parts):
        return 0
    is_inverted = any(re.fullmatch(r"(?:[A-Z]\.[ -]?)+", part) for part in parts)
    if is_inverted and all(len(part.split()) < 4 for part in parts):
        return len(parts) // 2
    return len(parts) if all(map(_is_name, parts)) else 0


def _is_name(text: str) -> bool:
    words = text.split()
    if len(words) == 1:
        return bool(re.fullmatch("[\u4e00-\u9fff]{2,4}", text))
    return len(words) <= 5 and all(_NAME_WORD.fullmatch(word) for word in words)
