"""A library's collections, which nest."""

from dataclasses import dataclass
from typing import Any

from recommender.errors import SourceError
from recommender.text import tidy


@dataclass(frozen=True, slots=True)
class Tree:
    nodes: dict[str, Any]

    def lineage(self, key: str) -> list[str]:
        keys: list[str] = []
        while key in self.nodes and key not in keys:
            keys.insert(0, key)
            key = self.nodes[key].get("parentCollection")
        return keys

    def path(self, key: str) -> str:
        return "/".join(tidy(self.nodes[step].get("name", "")) for step in self.lineage(key))

    def named(self, wanted: str) -> set[str]:
        """By key, by whole path (`Projects/To read`), or by name; in any letter case."""
        if wanted in self.nodes:
            return {wanted}
        name = tidy(wanted).casefold()
        paths = {key: self.path(key).casefold() for key in self.nodes}
        found = {key for key, path in paths.items() if path == name}
        found = found or {key for key, path in paths.items() if path.endswith(f"/{name}")}
        if len(found) > 1 and len({paths[key] for key in found}) > 1:
            choices = ", ".join(sorted(map(self.path, found)))
            raise SourceError(
                f"Zotero has several collections “{wanted}”. Write one of: {choices}."
            )
        return found
