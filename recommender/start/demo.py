"""The demo, which ranks the sample papers."""

from pathlib import Path
from tempfile import TemporaryDirectory

from recommender import sample
from recommender.profile import load_profile
from recommender.reader.readers import open_reader
from recommender.recommend.pipeline import recommend
from recommender.recommendation import Results
from recommender.settings import Settings
from recommender.workspace import ProgressBar, Workspace


def rank_sample(settings: Settings, top: int | None, progress: ProgressBar) -> Results:
    """Rank in a temporary store, so that no sample summary ever stands in for a real abstract."""
    with TemporaryDirectory() as folder:
        apart = settings.model_copy(update={"data_dir": Path(folder), "database_url": None})
        with Workspace(apart, progress=progress) as workspace:
            reader = open_reader(workspace, load_profile(sample.PROFILE))
            return recommend(workspace, reader, top=top)
