"""How much a file may hold. These are far above any real library."""

from recommender.errors import FormatError

FILE_BYTES = 256 * 2**20
"""The size of a file, and of what it unpacks to."""
ENTRY_CHARACTERS = 1_000_000
TEXT_CHARACTERS = 100_000
"""The length of one title and abstract."""
ENTRIES = 1_000_000
LINES = 5_000_000
NESTING = 100
COLUMNS = 500
LINK_CHARACTERS = 10_000
PDF_SECONDS = 20
PDF_PAGES = 100
"""The pages of a draft that are read. Its text also ends at `ENTRY_CHARACTERS`."""
EXPANSION = 10
"""How many times its own size a file may grow to by referring to one text again and again."""

LONG_ENTRY = f"longer than the limit of {ENTRY_CHARACTERS:,} characters for an entry"
LONG_TEXT = f"longer than the limit of {TEXT_CHARACTERS:,} characters for a title and abstract"


class Expansion:
    """Counts the characters that a file's references stand for, and refuses too many."""

    def __init__(self, name: str, size: int) -> None:
        self._name = name
        self._left = EXPANSION * size + 5 * ENTRY_CHARACTERS

    def add(self, characters: int) -> None:
        self._left -= characters
        if self._left < 0:
            raise FormatError(
                f"{self._name} repeats long texts (by @string, crossref or shared cells) past the "
                f"limit of {EXPANSION} times its size. Shorten them, or split the file."
            )


def too_large(name: str) -> FormatError:
    return FormatError(
        f"{name} holds more than the limit of {FILE_BYTES // 2**20} MB. Split it into parts."
    )


def too_many(name: str) -> FormatError:
    limit = f"{ENTRIES:,} entries or {LINES:,} lines"
    return FormatError(f"{name} holds more than the limit of {limit}. Split it into parts.")


def too_deep(name: str) -> FormatError:
    return FormatError(
        f"{name} is nested deeper than the limit of {NESTING} levels. Export a flat list of papers."
    )
