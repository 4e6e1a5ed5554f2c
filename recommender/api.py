"""The Python interface: one object for one reader."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

from recommender.errors import UsageError
from recommender.paper import Paper, PaperList
from recommender.profile import Profile, load_profile
from recommender.reader import references
from recommender.reader.feedback import papers_on
from recommender.reader.readers import open_reader
from recommender.recommend.explain import Why, why
from recommender.recommend.interests import Interest, show_or_steer
from recommender.recommend.pipeline import recommend
from recommender.recommend.scoring import Depth
from recommender.recommendation import Results
from recommender.search import search
from recommender.search.search import Found
from recommender.settings import load_settings
from recommender.voting import votes
from recommender.workspace import Workspace


class Recommender:
    """Ranks papers for one profile, and takes its votes. It shares the commands' store.

    >>> with Recommender("me.yaml") as papers:
    ...     best = papers.recommend("icml2025.bib", top=5).papers[0]
    ...     papers.like(best.paper.id)

    Keyword arguments are settings, such as `data_dir`, `model` and `offline`. Every failure that
    a person can mend is a `RecommenderError`.
    """

    def __init__(self, profile: Profile | str | Path, **settings: Any) -> None:
        loaded = profile if isinstance(profile, Profile) else load_profile(Path(profile))
        self._workspace = Workspace(load_settings(**settings))
        try:
            self._workspace = self._workspace.with_model(settings.get("model") or loaded.model)
            self._reader = open_reader(self._workspace, loaded)
        except BaseException:
            self.close()
            raise

    def recommend(
        self,
        *sources: str | Path,
        top: int | None = None,
        since: timedelta | None = None,
        exhaustive: bool = False,
        interest: str | None = None,
        unsent: bool = False,
    ) -> Results:
        """Rank the papers of these files or URLs, or else those of the profile's sources."""
        if top is not None and top < 1:
            raise UsageError(f"top is {top}; ask for at least one paper.")
        depth = Depth.EXHAUSTIVE if exhaustive else Depth.STORED
        return recommend(
            self._workspace,
            self._reader,
            given=sources,
            top=top,
            since=since,
            depth=depth,
            interest=interest,
            unsent=unsent,
        )

    def why(self, id: str, *sources: str | Path, since: timedelta | None = None) -> Why:
        """Where a paper stands in the list that `recommend` gives, or what keeps it out."""
        return why(self._workspace, self._reader, f"id:{id}", sources, since)

    def interests(self) -> list[Interest]:
        """The interests that the likes fall into."""
        return show_or_steer(self._workspace, self._reader)[0]

    def steer(
        self, name: str, *, rename: str | None = None, weight: float | None = None
    ) -> Interest:
        """Rename an interest, or set how much it counts: from 0, which silences it, to 10."""
        return show_or_steer(self._workspace, self._reader, name, rename, weight)[0][0]

    def search(self, words: str, *, top: int = 10) -> Results:
        """The stored papers that an author, an identifier, a title or a topic finds."""
        return self._shown(search.search(self._workspace, self._reader, words, top))

    def similar(self, id: str, *, top: int = 10) -> Results:
        """The stored papers that are most like this one."""
        [paper] = votes.resolve(self._workspace, self._reader, [f"id:{id}"]).papers
        return self._shown(search.similar(self._workspace, self._reader, paper, top))

    def like(self, *ids: str) -> None:
        """Ask for more papers like these, from the next ranking on."""
        self._act(votes.Action.LIKE, ids)

    def dislike(self, *ids: str) -> None:
        """Ask for fewer papers like these."""
        self._act(votes.Action.DISLIKE, ids)

    def save(self, *ids: str) -> None:
        """Put papers on the reading list."""
        self._act(votes.Action.SAVE, ids)

    def done(self, *ids: str) -> None:
        """Tick papers off the reading list."""
        self._act(votes.Action.DONE, ids)

    def forget(self, *ids: str) -> None:
        """Take back a like, a dislike or a save."""
        self._act(votes.Action.FORGET, ids)

    def reading_list(self) -> list[Paper]:
        """The papers that are saved and not yet read, the newest first."""
        return [found.paper for found in papers_on(self._workspace, self._reader, PaperList.SAVED)]

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _act(self, action: votes.Action, ids: Sequence[str]) -> None:
        votes.act_on(self._workspace, self._reader, action, [f"id:{id}" for id in ids])

    def _shown(self, found: Found) -> Results:
        return references.shown(self._workspace, self._reader, found.picks, found.warnings)
