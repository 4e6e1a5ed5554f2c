"""Sources that suit a reader, judged by where their likes appeared."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from recommender.errors import SourceError
from recommender.paper import Paper
from recommender.store.merging import is_preprint
from recommender.store.statements import Stance
from recommender.usecases.collecting.lookups import look_up_once
from recommender.usecases.reader.opinions import current_opinions, stored_opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.workspace import Workspace

MOST_PROPOSALS = 5
MOST_LOOKUPS = 50
SMALLEST_SHARE = 0.2  # of the commonest source's likes


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: str
    value: str
    reason: str = ""


def propose_sources(workspace: Workspace, reader: Reader) -> tuple[list[Proposal], list[str]]:
    """The proposals, and warnings."""
    likes = [s.stored.paper for s in current_opinions(workspace, reader).with_stance(Stance.LIKE)]
    # An export often has the abstract, but not the category or the ISSN.
    unplaced = [p.identifiers[0] for p in likes if p.identifiers and not _home(p)]
    look_up_once(workspace, unplaced[-MOST_LOOKUPS:])
    likes = [s.stored.paper for s in stored_opinions(workspace, reader).with_stance(Stance.LIKE)]
    if (found := _commonest(likes, "of your likes")) or workspace.settings.offline:
        return found, []
    from recommender.sources.arxiv.subjects import papers_about

    words = _telling_words([reader.profile.about, *(paper.heading for paper in likes)])
    try:
        papers = papers_about(workspace.http, words) if words else []
    except SourceError as error:
        return [], [str(error)]
    return _commonest(papers, "papers on your topic"), []


def _commonest(papers: Iterable[Paper], what: str) -> list[Proposal]:
    homes = [home for paper in papers if (home := _home(paper))]
    names = {(home.kind, home.value): home.reason for home in homes}
    counts = Counter((home.kind, home.value) for home in homes).most_common(MOST_PROPOSALS)
    return [
        Proposal(*key, ": ".join(filter(None, (names[key], f"{count} {what}"))))
        for key, count in counts
        if count >= SMALLEST_SHARE * counts[0][1]
    ]


def _home(paper: Paper) -> Proposal | None:
    server = paper.venue.lower()[:7]
    if paper.categories and server in ("biorxiv", "medrxiv"):
        return Proposal(server, paper.categories[0])
    if paper.categories and any(name.startswith("arxiv:") for name in paper.identifiers):
        return Proposal("arxiv", paper.categories[0])
    if paper.issn and not is_preprint(paper):
        return Proposal("journal", paper.issn, paper.venue)
    return None


def _telling_words(texts: Sequence[str]) -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = (word for text in texts for word in re.findall(r"[a-z]{3,}", text.lower()))
    return [
        word for word, _ in Counter(w for w in words if w not in ENGLISH_STOP_WORDS).most_common(8)
    ]
