"""Where a read-only workspace keeps what it computes."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Mapping

ROOM = 64 * 2**20  # bytes: the counts and vectors of some 30,000 papers


class Memory:
    """Bytes by what made them and from what. The longest unused go first. Threads may share it."""

    def __init__(self, room: int = ROOM) -> None:
        self._items: OrderedDict[tuple[str, str], bytes] = OrderedDict()
        self._room = room
        self._turn = threading.Lock()

    def get(self, maker: str, hashes: Iterable[str]) -> dict[str, bytes]:
        with self._turn:
            found = {key: self._items[maker, key] for key in hashes if (maker, key) in self._items}
            for key in found:
                self._items.move_to_end((maker, key))
        return found

    def put(self, maker: str, items: Mapping[str, bytes]) -> None:
        with self._turn:
            for key, data in items.items():
                self._room += len(self._items.pop((maker, key), b"")) - len(data)
                self._items[maker, key] = data
            while self._room < 0:
                self._room += len(self._items.popitem(last=False)[1])
