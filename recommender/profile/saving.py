"""Where saved papers go: Zotero libraries, and folders of notes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, ClassVar, Self

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from recommender.profile.libraries import ZoteroAccount
from recommender.profile.problems import nearest
from recommender.profile.section import Location, Section, listed, lower_case_keys


class ZoteroTarget(Section):
    """Each saved paper becomes an item in this Zotero library and collection."""

    zotero: ZoteroAccount

    @model_validator(mode="after")
    def _can_write(self) -> Self:
        if self.zotero.local or not self.zotero.key:
            raise ValueError(
                "papers are saved through zotero.org; give user or group, and a key that may "
                f"write, as in `{ZoteroAccount.EXAMPLE}`"
            )
        return self


class NotesTarget(Section):
    """Each saved paper becomes a Markdown note."""

    ALSO: ClassVar = {"note": "notes"}

    notes: Location = Field(description="A folder, relative to the profile.")


SaveTarget = ZoteroTarget | NotesTarget
_KINDS: dict[str, type[SaveTarget]] = {"zotero": ZoteroTarget, "notes": NotesTarget}


def _target(value: object, info: ValidationInfo) -> object:
    """Validate a target as the kind that its key names, so only those problems are reported."""
    if isinstance(value, Section):
        return value
    entry = lower_case_keys(value) if isinstance(value, Mapping) else {}
    for key in entry:
        if kind := nearest(key, _KINDS):
            return _KINDS[kind].model_validate(entry, context=info.context)
    raise ValueError(
        f"this is no place to save to; write `- notes: FOLDER` or `- {ZoteroAccount.EXAMPLE}`"
    )


def _several(value: object) -> list[object]:
    """The targets as a list. Both kinds may be written as keys, without dashes."""
    if isinstance(value, Mapping) and value.keys() == _KINDS.keys():
        return [{key: content} for key, content in value.items()]
    return listed(value)


SaveTargets = Annotated[
    tuple[Annotated[SaveTarget, BeforeValidator(_target)], ...], BeforeValidator(_several)
]


def by_name(targets: Iterable[SaveTarget]) -> dict[str, SaveTarget]:
    """The targets by their names in the outbox, which have a colon, unlike any channel's."""
    named, seen = {}, Counter[str]()
    for target in targets:
        kind = "notes" if isinstance(target, NotesTarget) else "zotero"
        seen[kind] += 1
        named[f"save_to: {kind}" + (f" {seen[kind]}" if seen[kind] > 1 else "")] = target
    return named
