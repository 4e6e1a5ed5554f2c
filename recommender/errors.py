"""Failures that a person can mend. Any other exception is a bug, and keeps its traceback."""

from collections.abc import Iterator
from datetime import timedelta


class RecommenderError(Exception):
    """The message names what failed, the cause and the remedy, and holds no secret."""

    exit_status = 1


class UsageError(RecommenderError):
    """A wrong argument or setting."""

    exit_status = 2


class ProfileError(UsageError):
    """A profile that cannot be used, with every problem found in it."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class FormatError(RecommenderError):
    """A file from which no paper can be read."""


class PdfError(FormatError):
    """A PDF that gives no paper, and will give none until it changes."""


class SourceError(RecommenderError):
    """A service that gave no usable answer. `retry_after` is how long it asked us to stay away."""

    def __init__(self, message: str, retry_after: timedelta | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class StoreError(RecommenderError):
    """A store that cannot be opened or written."""


class ModelError(RecommenderError):
    """An embedding model that cannot be loaded."""


class DeliveryError(RecommenderError):
    """A message that its channel did not accept."""


class MailboxError(RecommenderError):
    """A mailbox that cannot be read."""


def causes_of(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and then each one that led to it."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
