"""How much a file may hold. These are far above any real library."""

from recommender.errors import FormatError

FILE_BYTES = 256 * 2**20
"""Of a file, and of what it unpacks to."""
ENTRY_CHARACTERS = 1_000_000
TEXT_CHARACTERS = 100_000
"""Of one title or abstract."""
ENTRIES = 1_000_000
LINES = 5_000_000
NESTING = 100
COLUMNS = 500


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
