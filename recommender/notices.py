"""Entries of a journal that are no papers, and papers that say that they were retracted."""

import re

from recommender.paper import Paper

NOTICE = "notice"
"""The `kind` of an entry that its service calls a correction, a retraction or front matter."""

# A word such as "Correction" also begins real titles, so what follows it must be a notice's.
_NOTICE = re.compile(
    r"""(?ix)\W*(?:
      (?:(?:author|publisher)(?:'?s)?\ |editorial\ |notice\ of\ |statement\ of\ )?
      (?:errat(?:um|a)|corrigend(?:um|a)|corrections?|retractions?|retracted|withdrawn|withdrawal
        |addendum|expression\ of\ concern)(?:\ (?:note|notice|statement|article))?
      (?:\W*$|\s*[:\]]|\ [-–—]\ |\ (?:to|for|of|on|regarding)(?::|\ ["“‘'])|\ for\ .{1,40}\ et\ al)
    | (?:errat(?:um|a)|corrigend(?:um|a)|retraction\ not(?:e|ice))\ (?:to|for)\b
    | call\ for\ (?:papers|submissions|proposals|nominations)\b
    | (?:(?:inside\ |outside\ )?(?:front|back)\ (?:cover|matter)|cover\ (?:picture|image|feature)
        |frontispiece|issue\ information|(?:table\ of\ )?contents(?:\ list)?|editorial\ board
        |masthead|(?:author|subject)\ index|in\ this\ issue
        |(?:information|instructions)\ (?:for|to)\ authors
        |list\ of\ reviewers|acknowledge?ments?\ (?:of|to)\ reviewers)(?:\W*$|\ ?[(/]|\ [-–—]\ )
    | (?:(?:front|back|inside)\ cover|cover\ (?:picture|feature)|frontispiece):
    )"""
)
_LATER = re.compile(r"(?i): call for papers\b|\[(?:retracted|withdrawn)\]|\(retracted article")


def does_not_stand(paper: Paper) -> bool:
    """Whether it is a notice, front matter or retracted. A feed says so only in the title."""
    by_title = _NOTICE.match(paper.title) or _LATER.search(paper.title)
    return paper.withdrawn or paper.kind == NOTICE or bool(by_title)
