"""arXiv categories, preprint subjects, ISSNs, queries and feed addresses."""

import re

from recommender import identifiers
from recommender.profile.problems import nearest, shown, suggest
from recommender.profile.spelling import subjects
from recommender.profile.spelling.basics import secret, words

_CATEGORIES = {category.lower(): category for category in subjects.ARXIV}


def not_a_source(value: object) -> str:
    written = str(value).lower()
    if written in _CATEGORIES:
        return f"this source has no kind; write `arxiv: {_CATEGORIES[written]}`"
    if written.startswith(("http://", "https://")):
        return "this source has no kind; put `feed: ` before the address"
    return (
        "this source has no kind; write it like `arxiv: [cs.LG]`, `biorxiv: [neuroscience]`, "
        "`pubmed: crispr`, `journal: 1476-4687`, `feed: URL` or `file: PATH`"
    )


def arxiv_category(value: object) -> str:
    written = words(value).lower().removesuffix(".*")
    if written in _CATEGORIES:
        return _CATEGORIES[written]
    if identifiers.parse(written):
        raise ValueError(f"{shown(value)} is a paper, not a category; put it under `liked:`")
    # "cs.ML" and "LG" are nearer to the category with those letters than to a look-alike.
    ending = "." + re.split(r"[./:_]", written)[-1]
    same = [category for name, category in _CATEGORIES.items() if name.endswith(ending)]
    close = nearest(written, same, cutoff=0) or nearest(written, subjects.ARXIV)
    remedy = f"did you mean {close}?" if close else "see arxiv.org/category_taxonomy"
    raise ValueError(f"{shown(value)} is not an arXiv category; {remedy}")


def biorxiv_subject(value: object) -> str:
    return _subject(value, "bioRxiv", subjects.BIORXIV)


def medrxiv_subject(value: object) -> str:
    return _subject(value, "medRxiv", subjects.MEDRXIV)


def _subject(value: object, server: str, known: tuple[str, ...]) -> str:
    written = re.sub(r"\([^()]*\)", "", words(value).lower().replace("&", " and "))
    written = " ".join(re.split(r"[\s_/-]+", written)).strip()
    if written in (*known, "all"):
        return written
    remedy = suggest(written, known, f"write all, or some of: {', '.join(known)}")
    raise ValueError(f"{shown(value)} is not a subject of {server}; {remedy}")


def issn(value: object) -> str:
    digits = re.sub(r"^[EP]?-?ISSN:?|[\s‐-―-]", "", words(value).upper())
    if not re.fullmatch(r"[0-9]{7}[0-9X]", digits):
        raise ValueError(
            f"{shown(value)} is not an ISSN; write the journal's eight digits, "
            "like 1476-4687 (portal.issn.org finds them by name)"
        )
    total = sum(int(digit) * (8 - place) for place, digit in enumerate(digits[:7]))
    if (check := "0123456789X"[-total % 11]) != digits[7]:
        raise ValueError(
            f"the ISSN {shown(value)} fails its check digit, so a digit is mistyped; "
            f"did you mean {digits[:4]}-{digits[4:7]}{check}?"
        )
    return f"{digits[:4]}-{digits[4:]}"


def pubmed_query(value: object) -> str:
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    query = re.sub("[“”„]", '"', words(value))
    if any(query.count(one) != query.count(other) for one, other in ("()", "[]")):
        raise ValueError("a bracket in this query is not closed; close it, or remove it")
    return query


def feed_address(value: object) -> str:
    written = secret(value)
    if not re.fullmatch(r"(?i)(https?://|(?=\$\{))\S+", written):
        raise ValueError(
            "feed is not one web address; start it with https://, or use `file:` for a saved feed"
        )
    return written
