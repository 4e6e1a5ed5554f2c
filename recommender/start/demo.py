"""The demo, which ranks the sample papers before and after a vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from recommender import sample
from recommender.messages.wording import nearest_like, shorten
from recommender.paper import Paper
from recommender.profile import load_profile
from recommender.reader.readers import open_reader
from recommender.recommend.pipeline import recommend
from recommender.recommendation import Recommendation, Results
from recommender.settings import Settings
from recommender.voting import votes
from recommender.workspace import ProgressBar, Workspace


@dataclass(frozen=True, slots=True)
class Demo:
    before: Results
    liked: Paper
    after: Results


def run(settings: Settings, top: int | None, progress: ProgressBar) -> Demo:
    """Rank, vote and rank again in a temporary store, so that the user's own learns nothing."""
    with TemporaryDirectory() as folder:
        apart = settings.model_copy(update={"data_dir": Path(folder), "database_url": None})
        with Workspace(apart, progress=progress) as workspace:
            reader = open_reader(workspace, load_profile(sample.PROFILE))
            before = recommend(workspace, reader, top=top)
            [liked] = votes.act_on(workspace, reader, votes.Action.LIKE, [sample.VOTE]).papers
            return Demo(before, liked.paper, recommend(workspace, reader, top=top))


def lines(demo: Demo) -> Iterator[str]:
    """Both lists in short, with the papers that only the second has marked as new."""
    yield "A reader of conformal prediction and diffusion models asks for a list."
    yield "$ recommend"
    for row, pick in enumerate(demo.before.papers, 1):
        yield _entry(row, pick, is_new=False)
    yield "\nThey like a paper on another subject, and ask again."
    yield f"$ recommend like {demo.liked.id}"
    yield f"Liked “{demo.liked.heading}”"
    yield "$ recommend"
    listed = {pick.paper.id for pick in demo.before.papers}
    for row, pick in enumerate(demo.after.papers, 1):
        yield _entry(row, pick, is_new=pick.paper.id not in listed)


def _entry(row: int, pick: Recommendation, is_new: bool) -> str:
    lead, like = nearest_like(pick)
    mark = "  <- new" if is_new else ""
    reason = f". {lead} “{shorten(like, 44)}”" if like else ""
    return f"{row:>2}. {pick.paper.heading}{mark}\n    Score {pick.score}{reason}"
