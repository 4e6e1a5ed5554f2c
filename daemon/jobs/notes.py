"""The lines that head a digest: what is broken, and news of papers that the reader cares for."""

from collections.abc import Iterator
from datetime import datetime

from daemon import explanations
from daemon.jobs.desk import Desk
from recommender.paper import Paper, short_hash
from recommender.store import papers
from recommender.store.progress import Progress
from recommender.store.rows import StoredPaper
from recommender.store.statements import Stance
from recommender.store.tables import PUBLIC
from recommender.usecases.workspace import Workspace


class News:
    """Publications and withdrawals, asked for once for all who were last told at one time."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._since: dict[datetime, list[StoredPaper]] = {}

    def since(self, moment: datetime) -> list[StoredPaper]:
        if moment not in self._since:
            with self._workspace.store.read() as db:
                self._since[moment] = papers.news(db, PUBLIC, moment)
        return self._since[moment]


def gather(desk: Desk, state: Progress, news: News) -> tuple[list[str], Progress]:
    """The notes, and the progress in which they count as told."""
    since, zone = state.told_at or state.started_at, desk.member.profile.digest.zone
    live = [source.state for source in desk.member.sources if not source.file]
    standing = {short_hash(line, length=10): line for line in _standing_warnings(desk)}
    lines = [
        *(explanations.of_failure(source, zone) for source in live if source.error),
        *(source.loss for source in live if source.loss_at and source.loss_at > since),
        *(line for key, line in standing.items() if key not in state.warned),
        *_news_lines(desk, news.since(since)),
    ]
    return lines, state.but(told_at=desk.now, warned=list(standing))


def _standing_warnings(desk: Desk) -> Iterator[str]:
    """These hold from day to day, and are told once."""
    member, zone = desk.member, desk.member.profile.digest.zone
    yield from desk.opinions.warnings
    for source in member.sources:
        if source.silent_since(member.progress.started_at, desk.now):
            yield explanations.of_long_silence(source.state, zone)
        elif source.file and source.state.error:
            yield explanations.of_failure(source.state, zone)
        elif source.state.key not in member.progress.lists:  # a list has told its own
            yield from source.state.warnings or ()


def _news_lines(desk: Desk, news: list[StoredPaper]) -> Iterator[str]:
    opinions = desk.opinions
    for found in news:
        said = opinions.standing.get(found.work)
        if said and said.stance is Stance.LIKE:
            yield _news_line(found.paper, "liked")
        elif found.work in opinions.saved:
            yield _news_line(found.paper, "saved")


def _news_line(paper: Paper, tie: str) -> str:
    event = "withdrawn" if paper.withdrawn else f"published: {paper.published_as.rstrip('.')}"
    return f"“{paper.heading}” ({paper.id}), which you {tie}, has been {event}."
