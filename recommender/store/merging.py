"""What a stored paper takes from another record of itself."""

from dataclasses import replace
from typing import Any

from recommender.paper import Paper
from recommender.store.rows import FIELDS
from recommender.text import fold

PREPRINT_SERVERS = ("biorxiv", "medrxiv", "arxiv")


def merged(old: Paper, new: Paper, revise: bool) -> Paper:
    """Gaps are always filled; what is there is replaced only by a revision."""
    first, second = (new, old) if revise else (old, new)
    fields: dict[str, Any] = {
        name: getattr(first, name) or getattr(second, name) for name in FIELDS
    }
    if second.has_abstract and not first.has_abstract:
        fields["abstract"] = second.abstract
    if not revise and _is_teaser(old, new):
        fields["abstract"] = new.abstract
    if not revise and not old.abstract and new.title and fold(new.title) in fold(old.title):
        fields["title"] = new.title  # what stood beside the identifier was a whole citation
    # The first identifier stays first, so that the printed id does not change.
    fields["identifiers"] = tuple(dict.fromkeys(old.identifiers + new.identifiers))
    if not fields["published_as"] and is_preprint(old) and _is_journal_version(new, old):
        fields["published_as"] = ", ".join(filter(None, (new.venue, new.identifiers[0])))
    return replace(old, **fields)


def is_news(old: Paper, new: Paper) -> bool:
    """Whether a merge tells us that a preprint was published, or a paper withdrawn."""
    if not old.text:
        return False
    had_journal_doi = any(name.startswith("doi:") for name in old.identifiers[1:])
    published = is_preprint(old) and not had_journal_doi and not old.published_as
    return (published and bool(new.published_as)) or (new.withdrawn and not old.withdrawn)


def is_preprint(paper: Paper) -> bool:
    own_id = next(iter(paper.identifiers), "")
    return own_id.startswith(("arxiv:", "doi:10.64898/")) or paper.venue.lower().startswith(
        PREPRINT_SERVERS
    )


def _is_teaser(old: Paper, new: Paper) -> bool:
    """A journal's feed may give a line or two before the real abstract can be had."""
    is_short = len(old.abstract.split()) < 60 or old.abstract.endswith(("…", "..."))
    is_fuller = new.has_abstract and len(new.abstract) > 1.5 * len(old.abstract)
    return is_short and is_fuller and not is_preprint(old)


def _is_journal_version(paper: Paper, preprint: Paper) -> bool:
    own_id = next(iter(paper.identifiers), None)
    is_other = own_id is not None and own_id not in preprint.identifiers[:1]
    return is_other and bool(paper.venue) and paper.kind != "preprint" and not is_preprint(paper)
