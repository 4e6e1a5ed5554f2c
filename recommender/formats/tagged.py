"""What RIS and its relatives share: records made of tagged lines."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from recommender.formats import limits
from recommender.formats.fields import Fields
from recommender.formats.ledger import TOO_LONG, Ledger
from recommender.formats.reading import Reading

Tags = dict[str, list[str]]
"""Each tag's values. A line without a tag is a further value of the tag above it."""


@dataclass(frozen=True, kw_only=True)
class Dialect:
    format: str
    line: re.Pattern[str]
    """A tagged line; its groups are the tag and the value."""
    first_tag: str
    last_tag: str = ""
    """Empty where records simply follow each other."""
    whole_with: frozenset[str] = frozenset()
    """Tags that show a record to be whole, where none closes it."""
    fields: Callable[[Tags], Fields]


@dataclass
class _Record:
    line: int
    lines: list[tuple[str | None, str]]
    ended: bool = False


def read(text: str, name: str, dialect: Dialect) -> Reading:
    ledger = Ledger(name, dialect.format)
    records = _records(text, dialect)
    for record in records:
        if record is records[-1] and _is_cut_off(records, dialect):
            ledger.cut_off(record.line)
        elif sum(len(value) for _, value in record.lines) > limits.ENTRY_CHARACTERS:
            ledger.skip(record.line, TOO_LONG)
        else:
            ledger.add(record.line, dialect.fields(_tags(record)))
    return ledger.close()


def _is_cut_off(records: list[_Record], dialect: Dialect) -> bool:
    """Where no record is ever closed, the file was merely typed that way."""

    def is_whole(record: _Record) -> bool:
        return record.ended or any(tag in dialect.whole_with for tag, _ in record.lines)

    return not is_whole(records[-1]) and any(map(is_whole, records))


def _records(text: str, dialect: Dialect) -> list[_Record]:
    """A record that lacks its first or last tag is still found; rispy would drop or merge it."""
    records: list[_Record] = []
    for number, line in enumerate(text.replace("\xa0", " ").split("\n"), 1):
        match = dialect.line.match(line)
        tag, value = (match[1].upper(), match[2].strip()) if match else (None, line.strip())
        is_open = bool(records) and not records[-1].ended
        if tag == dialect.last_tag:
            if is_open:
                records[-1].ended = True
        elif tag == dialect.first_tag or (records and not is_open and tag and value):
            records.append(_Record(number, [(tag, value)]))
        elif is_open and (tag or value):
            records[-1].lines.append((tag, value))
    return records


def _tags(record: _Record) -> Tags:
    tags: Tags = {}
    values: list[str] = []
    for tag, value in record.lines:
        if tag:
            values = tags.setdefault(tag, [])
        values.append(value)
    return tags
