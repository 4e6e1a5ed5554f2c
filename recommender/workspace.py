"""The workspace: the store, clock, HTTP client and model that all actions work with."""

import copy
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, Self

from cachetools import LRUCache

from recommender.clock import Clock, system_clock
from recommender.embedding.hub import model_key
from recommender.settings import Settings
from recommender.store.database import Store

if TYPE_CHECKING:
    from recommender.ranking.arrays import Floats
    from recommender.sources import Http

ROOM = 64 * 2**20  # bytes: the counts and vectors of some 30,000 papers


class Memory:
    """Where a read-only workspace keeps what it computes. Threads may share it."""

    def __init__(self, room: int = ROOM) -> None:
        self._items = LRUCache[tuple[str, str], bytes](room, getsizeof=len)
        self._lock = threading.Lock()

    def get(self, maker: str, hashes: Iterable[str]) -> dict[str, bytes]:
        with self._lock:
            return {key: self._items[maker, key] for key in hashes if (maker, key) in self._items}

    def put(self, maker: str, items: Mapping[str, bytes]) -> None:
        with self._lock:
            self._items.update({(maker, key): data for key, data in items.items()})


Advance = Callable[[int], None]
ProgressBar = Callable[[str, int], AbstractContextManager[Advance]]
"""Opens a bar, given its label and the number of steps (0 if unknown)."""


class Embedder(Protocol):
    def encode(
        self, texts: Sequence[str], progress: Advance | None = None, model: str | None = None
    ) -> "Floats": ...


@dataclass(frozen=True, slots=True)
class OtherModel:
    """Asks a workspace's encoder for another model than its own."""

    workspace: "Workspace"
    name: str

    def encode(
        self, texts: Sequence[str], progress: Advance | None = None, model: str | None = None
    ) -> "Floats":
        return self.workspace.encoder.encode(texts, progress, model or self.name)


@contextmanager
def no_progress(_label: str, _steps: int) -> Iterator[Advance]:
    yield lambda _done: None


class Workspace:
    """The store, the clock, the HTTP client and the model. The last two start at first use.

    A `patient` workspace waits for slow services; by default, a person is taken to be waiting.
    """

    def __init__(
        self,
        settings: Settings,
        *,
        clock: Clock = system_clock,
        sleep: Callable[[float], None] = time.sleep,
        patient: bool = False,
        encoder: Embedder | None = None,
        progress: ProgressBar = no_progress,
    ) -> None:
        self.settings, self.clock, self.progress = settings, clock, progress
        self._sleep, self._patient, self._encoder = sleep, patient, encoder
        self.store = Store.open(settings)
        self.memory: Memory | None = None
        self.model = _vector_name(settings.model)
        """The name that vectors are stored under; `None` if the settings ask for no model."""
        self._base, self._views = self, {"": self, settings.model: self}

    def with_model(self, name: str) -> "Workspace":
        """A view that embeds with a profile's `model`, or with the settings' if that is empty."""
        if name not in self._views:
            base = self._base
            view = copy.copy(base)
            view.settings = base.settings.model_copy(update={"model": name})
            view.model, view.encoder = _vector_name(name), OtherModel(base, name)
            view.http = base.http  # one client keeps one pace
            self._views[name] = view
        return self._views[name]

    def read_only(self) -> Self:
        """A view of the same store that ranks without filling its caches. It needs no closing."""
        view = copy.copy(self)
        view.memory = Memory()
        view._base, view._views = view, {"": view, self.settings.model: view}
        return view

    @cached_property
    def http(self) -> "Http":
        from recommender.sources import Http

        return Http(self.settings, self.clock, self._sleep, patient=self._patient)

    @cached_property
    def encoder(self) -> Embedder:
        from recommender.embedding.encoder import Encoder

        return self._encoder or Encoder(self.settings.model, offline=self.settings.offline)

    def close(self) -> None:
        if "http" in vars(self):
            self.http.close()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


def _vector_name(model: str) -> str | None:
    return None if model.lower() == "none" else model_key(model)
