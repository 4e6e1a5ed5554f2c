"""ORCID's list of a person's works, which has neither abstracts nor authors."""

from typing import Any

from recommender.formats.entry import kind_of
from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.paper import Paper

_PAPERS = ("article", "book", "conference", "dissertation", "paper", "preprint", "report")


def read(document: Any) -> Reading:
    return fields.collect_json(document["group"], _paper, "ORCID reply")


def _paper(group: Any) -> Paper:
    """The paper of a group, which is one work with a summary from each party that added it."""
    work = group["work-summary"][0]
    names = fields.distinct(
        *(
            fields.named(one["external-id-type"], one["external-id-value"])
            for one in fields.at(group, "external-ids", "external-id") or []
            # Any other relationship points at the journal or the book.
            if one.get("external-id-relationship") == "self"
            and one["external-id-type"] in ("doi", "arxiv", "pmid")
        )
    )
    written = fields.string(work.get("type"))
    kind = kind_of([written], "", names)
    # Software, data and older preprints are all filed as "other".
    is_preprint = any(name.startswith(("arxiv:", "doi:10.1101/")) for name in names)
    if not is_preprint and not any(word in written for word in _PAPERS):
        raise fields.NoPaper(f"is no paper (its type is {written})")
    parts = [
        fields.at(work, "publication-date", part, "value") for part in ("year", "month", "day")
    ]
    return Paper(
        title=fields.text(fields.at(work, "title", "title", "value")),
        url=fields.page_of(names) or fields.web_link(fields.at(work, "url", "value")),
        identifiers=names,
        venue=fields.text(fields.at(work, "journal-title", "value")),
        year=fields.year(parts[0]),
        date=fields.day("-".join(str(part or 1) for part in parts)),
        kind=kind,
    )
