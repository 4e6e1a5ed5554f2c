"""The main job on the sample that is installed with the package."""

from pathlib import Path
from tempfile import TemporaryDirectory

from recommender import sample
from recommender.profile import load_profile
from recommender.recommendation import Results
from recommender.settings import Settings
from recommender.usecases.reader.readers import open_reader
from recommender.usecases.recommending.recommend import recommend
from recommender.usecases.workspace import Progress, Workspace


def rank_sample(settings: Settings, top: int | None, progress: Progress) -> Results:
    """It has a store of its own, so that no summary ever stands in for a real abstract."""
    with TemporaryDirectory() as folder:
        apart = settings.model_copy(update={"data_dir": Path(folder), "database_url": None})
        with Workspace(apart, progress=progress) as workspace:
            reader = open_reader(workspace, load_profile(sample.PROFILE))
            return recommend(workspace, reader, top=top)
